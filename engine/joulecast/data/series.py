"""One variable as a dense array of entities by periods. NaN is missing, and missing is never zero."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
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


def keys_of(entities: Sequence[str]) -> list[tuple[str, ...]]:
    """For each of the crossed keys, every entity's name under it. Plain names are one key."""
    parts = [entity.split(KEY_SEPARATOR) for entity in entities]
    return list(zip(*parts, strict=True)) if len({*map(len, parts)}) == 1 else [tuple(entities)]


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
    year_ends: int | None = 12
    """The real month in which its years end. None for years like 2019/20 whose end is not stated."""
    is_forecast: bool = False
    """Whether this input is another target, whose forecast is its future."""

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

    @cached_property
    def rows_by_entity(self) -> dict[str, int]:
        """Kept, like `_totals`, so that splitting a panel into blocks is not quadratic."""
        return {entity: row for row, entity in enumerate(self.entities)}

    @cached_property
    def _totals(self) -> dict[str, list[Joint]]:
        by_entity: dict[str, list[Joint]] = {}
        for total in self.joint:
            by_entity.setdefault(total.entity, []).append(total)
        return by_entity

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
        seen = np.isfinite(self.values).any(axis=tuple(range(self.values.ndim - 1)))
        totals = (total.first for total in self.joint if total.last <= last)
        return self.between(int(min([last + 1, *self.periods[seen][:1], *totals])), last)

    def known_on(self, day: int) -> "Series":
        return self.until(self.release_lag.last_published(self.frequency, day))

    def with_values(self, values: Floats, start: int | None = None) -> "Series":
        return replace(self, values=values, start=self.start if start is None else start, joint=())

    def for_entities(self, entities: Sequence[str], sources: Sequence[str] | None = None) -> "Series":
        """One row per entity, copied from the row named in `sources`, or NaN where there is none."""
        if sources is None and tuple(entities) == self.entities:
            return self
        sources = sources or (NO_ENTITY * len(entities) if self.entities == NO_ENTITY else entities)
        rows = np.array([self.rows_by_entity.get(source, -1) for source in sources], dtype=np.int64)
        values = np.where((rows >= 0)[:, None], self.values[..., rows, :], np.nan)
        joint = tuple(
            total._replace(entity=entity)
            for entity, source in zip(entities, sources, strict=True)
            for total in self._totals.get(source, ())
        )
        return replace(self, entities=tuple(entities), values=values, joint=joint)

    def first_observed(self) -> Ordinals:
        """Each entity's earliest period with a value, or `end + 1`."""
        never = self.end + 1
        return np.where(np.isfinite(self.values), self.periods, never).min(axis=-1, initial=never)

    def last_observed(self) -> Ordinals:
        """Each entity's latest period with a value, or `start - 1`."""
        never = self.start - 1
        return np.where(np.isfinite(self.values), self.periods, never).max(axis=-1, initial=never)

    def with_joint_shared(self) -> "Series":
        """Estimates the periods of each joint total by their share of its days."""
        if not self.joint:
            return self
        values, days = self.values.copy(), self.frequency.days(self.periods)
        for entity, first, last, total in self.joint:
            if last > first:  # a total of one period is a revision, not an amount
                span = slice(first - self.start, last - self.start + 1)
                values[..., self.rows_by_entity[entity], span] = total * days[span] / days[span].sum()
        return self.with_values(values)
