"""Puts each entity in units where 0.01 is about one percent: logs, or multiples of its usual size."""

from dataclasses import dataclass

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Flags, Floats

_RARE = 0.02
_LARGEST_LOG = 200


@dataclass(frozen=True)
class Scale:
    """Each field is (entity, 1)."""

    logged: Flags
    size: Floats
    floor: Floats

    @classmethod
    def of(cls, values: Floats) -> "Scale":
        """A stray zero does not cost a series its logs, unless it is the latest value."""
        seen, unloggable = np.isfinite(values), values <= 0
        is_latest = seen & (seen[:, ::-1].cumsum(axis=-1)[:, ::-1] == 1)
        logged = (unloggable.sum(axis=-1) <= _RARE * seen.sum(axis=-1)) & ~(unloggable & is_latest).any(
            axis=-1
        )
        size = observed_mean(np.abs(values))
        floor = np.where((values < 0).any(axis=-1), -np.inf, 0)
        usual = np.median(size[size > 0]) if (size > 0).any() else 1
        return cls(logged[:, None], np.where(size > 0, size, usual)[:, None], floor[:, None])

    def levels(self, values: Floats) -> Floats:
        relative = values / self.size
        logs = np.log(np.where(relative <= 0, 1e-3, relative))
        return logs if self.logged.all() else np.where(self.logged, logs, relative)

    def past_levels(self, values: Floats) -> Floats:
        """As `levels`, but a zero that has no log is missing if the series recovered from it."""
        recovered = np.logical_or.accumulate(values[:, ::-1] > 0, axis=-1)[:, ::-1]
        return self.levels(np.where(self.logged & recovered & (values <= 0), np.nan, values))

    def values(self, levels: Floats) -> Floats:
        grown = np.exp(np.minimum(levels, _LARGEST_LOG))
        return self.size * (
            grown if self.logged.all() else np.where(self.logged, grown, np.maximum(levels, self.floor))
        )
