"""The model interface. A model is its frozen options; what it learns is plain, picklable data."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from joulecast.data.history import Futures, History
from joulecast.data.series import Flags, Floats
from joulecast.errors import Notice, Problem
from joulecast.fingerprint import fingerprint
from joulecast.spec.models import ModelOptions


class CannotFit(Exception):
    """The data do not allow this model. The message says why and what to change."""


@dataclass(frozen=True)
class Prediction:
    values: Floats
    """(batch, entity, horizon), NaN for an entity that failed. A batch of 1 stands for every future."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why, by entity."""
    by_seed: Floats | None = None
    """(seed, batch, entity, horizon), for a model whose `values` are a mean over seeds."""


@dataclass(frozen=True)
class Explanation:
    """What a fitted model tells the report."""

    fitted: Floats | None = None
    """(entity, period) like the history's target: its fit to the periods it trained on, NaN elsewhere."""
    normalised: Floats | None = None
    """(entity, period): the target as it would have been in normal weather."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Each is saved as NAME.csv, behind `target` and `model` columns. Periods are written as labels."""
    notices: tuple[Notice, ...] = ()
    ignored_inputs: tuple[str, ...] = ()
    """Inputs that it was offered and that move none of its forecasts."""


class Model(ModelOptions):
    """Import heavy libraries inside the methods: reading a spec imports the module of each kind."""

    uses_drivers: ClassVar[bool] = True
    uses_weather: ClassVar[bool] = True
    uses_own_history: ClassVar[bool] = True
    """Whether the target's past is an input when `inputs` is not given."""
    pools_entities: ClassVar[bool] = True
    """If not, each entity's result stands alone and the plan may split the panel into blocks."""
    block_size: ClassVar[int] = 32
    """The entities in such a block. A quick model takes more, since each task has its overhead."""

    @abstractmethod
    def fit(self, history: History) -> Any:
        """Learns parameters for any horizon. `history` holds only the inputs that the model may use."""

    @abstractmethod
    def predict(self, fitted: Any, history: History, futures: Futures) -> Prediction:
        """Forecasts from `history.origin`, which may be later than the fit's. The entities are the same."""

    def explain(self, fitted: Any, history: History) -> Explanation:
        return Explanation()

    def problems(self, history: History) -> list[Problem]:
        """What `check` can tell without fitting, such as a missing extra. Keys start inside the model."""
        return []

    def input_names(self, history: History) -> list[str]:
        return [
            name
            for name, series in history.inputs.items()
            if (self.uses_weather if series.is_weather else self.uses_drivers)
            and (self.inputs is None or name in self.inputs or series.derived_from in self.inputs)
        ]

    def sees_own_history(self, history: History) -> bool:
        return self.uses_own_history if self.inputs is None else history.target.name in self.inputs

    def trainable(self, history: History) -> Flags:
        """(entity, period): the target values that the model may learn to predict."""
        first = self.train_from.first(history.frequency) if self.train_from else history.target.start
        return history.observed & (history.target.periods >= first)

    def seed(self, history: History, *parts: object) -> int:
        """Depends on the options and the origin, never on the model's name or its place in the spec."""
        options = self.model_dump(mode="json", exclude_defaults=True, exclude={"inputs"})
        return int(fingerprint(options, self.kind, history.seed, history.origin, parts)[:7], 16)
