"""What was known at an origin, and the futures that a model is asked about. Models see nothing else."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from joulecast.data.series import Flags, Series
from joulecast.periods import Frequency, Ordinals
from joulecast.spec.calendar import Calendar
from joulecast.spec.weather import Normal


@dataclass(frozen=True, eq=False)
class History:
    target: Series
    """Ends exactly at the origin. An entity may start late, have gaps and stop early."""
    inputs: dict[str, Series] = field(default_factory=dict)
    """Sorted by name, with the target's entities, at the target's frequency or a slower one.

    Each has its own start and end: before the origin if it is published late, after it if early.
    """
    calendar: Calendar = field(default_factory=Calendar)
    normal: Normal = field(default_factory=Normal)
    seed: int = 0
    faster: dict[str, Series] = field(default_factory=dict)
    """The monthly and quarterly drivers that `inputs` holds rolled up, at their own frequency."""

    @property
    def origin(self) -> int:
        return self.target.end

    @property
    def frequency(self) -> Frequency:
        return self.target.frequency

    @property
    def entities(self) -> tuple[str, ...]:
        return self.target.entities

    @property
    def drivers(self) -> dict[str, Series]:
        return {name: series for name, series in self.inputs.items() if not series.is_weather}

    @property
    def weather(self) -> dict[str, Series]:
        return {name: series for name, series in self.inputs.items() if series.is_weather}

    @property
    def names(self) -> set[str]:
        """What a model's `inputs` can refer to: the target, the inputs, and what those are derived from."""
        sources = (series.derived_from for series in self.inputs.values() if series.derived_from)
        return {self.target.name, *self.inputs, *sources}

    @property
    def observed(self) -> Flags:
        return np.isfinite(self.target.values)

    def day_known(self, origin: int) -> int:
        """The day on which the target's value for `origin` is published."""
        return int(self.target.release_lag.published(self.frequency, origin))

    def at(self, origin: int, entities: Sequence[str] | None = None) -> "History":
        """The view from an earlier origin: by default, of the entities that had begun by then."""
        if entities is None:
            entities = self.target.entities_where(self.target.between(self.target.start, origin).has_values)
        chosen, day = self.for_entities(entities), self.day_known(origin)
        return chosen._changed(chosen.target.until(origin), lambda series: series.known_on(day))

    def for_entities(self, entities: Sequence[str]) -> "History":
        return self._changed(self.target.for_entities(entities), lambda series: series.for_entities(entities))

    def keeping(self, names: Collection[str]) -> "History":
        inputs, faster = ({n: s for n, s in own.items() if n in names} for own in (self.inputs, self.faster))
        return replace(self, inputs=inputs, faster=faster)

    def _changed(self, target: Series, change: Callable[[Series], Series]) -> "History":
        inputs, faster = ({n: change(s) for n, s in own.items()} for own in (self.inputs, self.faster))
        return replace(self, target=target, inputs=inputs, faster=faster)

    def future_periods(self, horizon: int) -> Ordinals:
        return np.arange(self.origin + 1, self.origin + horizon + 1)


@dataclass(frozen=True, eq=False)
class Futures:
    """A batch of possible futures: scenarios, sweeps, attribution and draws are all such batches."""

    horizon: int
    inputs: dict[str, Series] = field(default_factory=dict)
    """Each input's past and its path to the end of the horizon, as (batch, entity, period).

    The batch axis has length 1 where every future shares the path. Gaps in the past stay NaN, and so
    does an entity that never had the variable.
    """
    size: int = 1

    @property
    def distinct(self) -> int:
        """How many forecasts a model has to make. Without inputs, one stands for every future."""
        return self.size if self.inputs else 1

    def keeping(self, names: Collection[str]) -> "Futures":
        return replace(self, inputs={name: series for name, series in self.inputs.items() if name in names})

    def for_entities(self, entities: Sequence[str]) -> "Futures":
        return self.mapped(lambda series: series.for_entities(entities))

    def mapped(self, change: Callable[[Series], Series]) -> "Futures":
        return replace(self, inputs={name: change(series) for name, series in self.inputs.items()})
