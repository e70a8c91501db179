"""The last value, moved on at the average change per period."""

from typing import Literal

import numpy as np

from joulecast.data.history import History
from joulecast.data.series import Floats
from joulecast.models.benchmark import Benchmark


class Drift(Benchmark):
    kind: Literal["drift"] = "drift"

    def fit(self, history: History) -> Floats:
        """The slope from the value before the first change that may be learnt to the last value."""
        target = history.target
        learnt_from = self.train_from.first(history.frequency) - 1 if self.train_from else target.start
        usable = history.observed & (target.periods >= learnt_from)
        first, last = usable.argmax(axis=-1), np.maximum(target.last_observed() - target.start, 0)
        span, rows = np.where(usable.any(axis=-1), last - first, 0), np.arange(len(first))
        rise = target.values[rows, last] - target.values[rows, first]
        return np.where(span > 0, rise / np.maximum(span, 1), np.nan)
