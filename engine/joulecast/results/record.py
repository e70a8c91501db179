"""run.json: everything about a run that is not a table."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from joulecast.errors import Notice
from joulecast.periods import Frequency, Lag
from joulecast.spec.fields import Aggregate

FORMAT_VERSION = 1


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class ModelRecord(_Record):
    kind: str
    inputs: tuple[str, ...]
    """The declared variables that it was given, with the target's name if it sees its own past."""
    ignored: tuple[str, ...]
    """What the scenarios change and this model does not answer to."""


class TargetRecord(_Record):
    frequency: Frequency
    unit: str
    aggregate: Aggregate | None
    origin: str
    """The last period with data."""
    until: str
    entities: tuple[str, ...]
    aggregates: tuple[str, ...]
    """Groups and totals. The last is the grand total."""
    headline: str
    chosen_by: str
    """`spec`, `only` (there is one model), `first` (there is no backtest), or the score that ranked them."""
    models: dict[str, ModelRecord]
    backtest_origins: tuple[str, ...]
    backtest_horizon: int


class VariableRecord(_Record):
    frequency: Frequency
    unit: str = ""
    prices: str = ""
    release_lag: str = ""
    lag: Lag = Lag()
    """`release_lag` in months and days, for programs."""
    aggregate: Aggregate | None = None
    fill: Literal["linear", "previous"] | None = None
    actual_until: str = ""
    """The last period before a publisher's projection, if there is one."""


class ScenarioRecord(_Record):
    extends: str | None
    description: str
    owner: str
    source: str


class Failure(_Record):
    target: str
    model: str
    entities: tuple[str, ...]
    origins: tuple[str, ...]
    reason: str
    in_data: bool
    """True if the user's data are the cause, False if the engine is."""


class SavedFile(_Record):
    sha256: str
    columns: dict[str, str] = {}
    """A table's column types."""


class RunRecord(_Record):
    format: int = FORMAT_VERSION
    title: str
    description: str = ""
    created: str
    spec: dict[str, JsonValue]
    """Resolved: parents and libraries merged in, and defaults written out."""
    spec_files: dict[str, str]
    """The text of the spec, its parents and its libraries, by path from the spec's folder."""
    data_hashes: dict[str, str]
    versions: dict[str, str]
    seed: int
    timings: dict[str, float] = {}
    """Seconds by stage."""
    tasks: dict[str, int] = {}
    """`total`, `cached`, and `fitted`: how many fits this run had to make."""
    targets: dict[str, TargetRecord] = {}
    variables: dict[str, VariableRecord] = {}
    scenarios: dict[str, ScenarioRecord] = {}
    notices: tuple[Notice, ...] = ()
    failures: tuple[Failure, ...] = ()
    files: dict[str, SavedFile] = {}
    """What the run wrote beside run.json."""
