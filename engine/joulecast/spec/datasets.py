"""The `datasets` section: where the numbers are and how to read them."""

from typing import Literal

from joulecast.periods import Frequency, Lag
from joulecast.spec.fields import Aggregate, ByName, Many, Name, Options, SpecLag, SpecPath, SpecPeriod, Text


class Variable(Options):
    column: Name | None = None
    """The file's column. By default the variable's name."""
    unit: Text = ""
    aggregate: Aggregate | None = None
    """How the variable rolls up in time."""
    prices: Literal["real", "nominal"] | None = None
    year_to_date: bool = False
    """Values accumulate from the start of each year."""
    fill: Literal["linear", "previous"] | None = None
    """Interpolate gaps and the empty steps of a slower variable instead of masking them."""


class Dataset(Options):
    path: SpecPath
    frequency: Frequency
    time: Many[Name] = ()
    entity: Many[Name] = ()
    release_lag: SpecLag = Lag()
    """How long after a period's end its value is published."""
    actual_until: SpecPeriod | None = None
    """Where the file's history ends and its publisher's projections begin."""
    variables: ByName[Variable]
