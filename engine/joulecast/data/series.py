"""One variable as a dense array of entities by periods. NaN is missing, and missing is never zero."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from joulecast.errors import listing
from joulecast.periods import Frequency, Lag, Ordinals
from joulecast.spec.fields import Aggregate, Fill

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Role = Literal["target", "driver", "policy", "temperature", "heating", "cooling"]
WEATHER_ROLES = ("temperature", "heating", "cooling")
NO_ENTITY = ("",)
KEY_SEPARATOR = "/"  # joins crossed keys, as in North/residential


class Joint(NamedTuple):
    """A total of periods that are not known one by one, such as January and February together."""

    entity: str
    first: int
    last: int
    total: float


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    frequency: Frequency
    entities: tuple[str, ...]
    start: int
    values: Floats
    """(entity, period). In `Futures` there is one more axis in front: the batch."""
    aggregate: Aggregate | None = None
    release_lag: Lag = field(default_factory=Lag)
    role: Role = "driver"
    joint: tuple[Joint, ...] = ()
    fill: Fill | None = None
    derived_from: str = ""
    """The declared variable whose place in a model's `inputs` also admits this one."""

    @property
    def end(self) -> int:
        return self.start + self.values.shape[-1] - 1

    @property
    def periods(self) -> Ordinals:
        return np.arange(self.start, self.end + 1)

    @property
    def is_weather(self) -> bool:
        return self.role in WEATHER_ROLES

    @property
    def has_values(self) -> Flags:
        """By entity."""
        return np.asarray(np.isfinite(self.values).any(axis=-1))

    def rows_by_entity(self) -> dict[str, int]:
        return {entity: row for row, entity in enumerate(self.entities)}

    def entities_where(self, chosen: ArrayLike) -> list[str]:
        return [self.entities[row] for row in np.flatnonzero(np.asarray(chosen))]

    def naming(self, chosen: ArrayLike) -> str:
        """For a message: ' in A, B and 3 more', or nothing for a single series."""
        names = listing(filter(None, self.entities_where(chosen)))
        return f" in {names}" if names else ""

    def window(self, first: int, last: int) -> Floats:
        """A copy of the values from `first` to `last`, NaN where the series does not reach."""
        values = np.full((*self.values.shape[:-1], max(last - first + 1, 0)), np.nan)
        low, high = max(first, self.start), min(last, self.end) + 1
        if low < high:
            values[..., low - first : high - first] = self.values[..., low - self.start : high - self.start]
        return values

    def between(self, first: int, last: int) -> "Series":
        joint = tuple(total for total in self.joint if first <= total.first and total.last <= last)
        return replace(self, start=first, values=self.window(first, last), joint=joint)

    def until(self, last: int) -> "Series":
        """From the first observation to exactly `last`. Not even its shape depends on later values."""
        cut = self.between(min(self.start, last + 1), last)
        seen = cut.periods[np.isfinite(cut.values).any(axis=tuple(range(cut.values.ndim - 1)))]
        return cut.between(int(min([last + 1, *seen[:1], *(total.first for total in cut.joint)])), last)

    def known_on(self, day: int) -> "Series":
        return self.until(self.release_lag.last_published(self.frequency, day))

    def with_values(self, values: Floats, start: int | None = None) -> "Series":
        return replace(self, values=values, start=self.start if start is None else start, joint=())

    def for_entities(self, entities: Sequence[str], sources: Sequence[str] | None = None) -> "Series":
        """One row per entity, copied from the row named in `sources`, or NaN where there is none."""
        if sources is None and tuple(entities) == self.entities:
            return self
        sources = sources or (NO_ENTITY * len(entities) if self.entities == NO_ENTITY else entities)
        row_of = self.rows_by_entity()
        rows = np.array([row_of.get(source, -1) for source in sources], dtype=np.int64)
        values = np.where((rows >= 0)[:, None], self.values[..., rows, :], np.nan)
        totals_of: dict[str, list[Joint]] = {}
        for total in self.joint:
            totals_of.setdefault(total.entity, []).append(total)
        joint = tuple(
            total._replace(entity=entity)
            for entity, source in zip(entities, sources, strict=True)
            for total in totals_of.get(source, ())
        )
        return replace(self, entities=tuple(entities), values=values, joint=joint)

    def last_observed(self) -> Ordinals:
        """Each entity's latest period with a value, or `start - 1`."""
        never = self.start - 1
        return np.where(np.isfinite(self.values), self.periods, never).max(axis=-1, initial=never)

    def with_joint_shared(self) -> "Series":
        """Estimates the periods of each joint total by their share of its days."""
        values = self.values.copy()
        row_of = self.rows_by_entity()
        days = self.frequency.days(self.periods)
        for entity, first, last, total in self.joint:
            if last > first:  # a total of one period is a revision, not an amount
                span = slice(first - self.start, last - self.start + 1)
                values[..., row_of[entity], span] = total * days[span] / days[span].sum()
        return self.with_values(values)
