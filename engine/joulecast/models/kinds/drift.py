"""The last value, moved on at the average change per period."""

from typing import Literal

import numpy as np

from joulecast.data.history import History
from joulecast.data.series import Floats, Series
from joulecast.models.benchmark import Benchmark, last_values


class Drift(Benchmark):
    kind: Literal["drift"] = "drift"

    def fit(self, history: History) -> Floats:
        """The slope from the value before the first change that may be learnt to the last value."""
        target = history.target
        learnt_from = self.train_from.first(history.frequency) - 1 if self.train_from else target.start
        usable = history.observed & (target.periods >= learnt_from)
        first = usable.argmax(axis=-1)[:, None]
        span = np.where(usable.any(axis=-1), target.last_observed() - target.start, 0)[:, None] - first
        rise = last_values(target) - np.take_along_axis(target.values, first, axis=-1)
        return np.where(span > 0, rise / np.maximum(span, 1), np.nan)

    def extrapolate(self, fitted: Floats, target: Series, horizon: int) -> Floats:
        steps = (target.end - target.last_observed())[:, None] + np.arange(1, horizon + 1)
        return last_values(target) + fitted * steps
