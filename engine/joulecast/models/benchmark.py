"""The base of the rules of thumb that other models have to beat."""

from typing import ClassVar

import numpy as np

from joulecast.data.gaps import latest_marked
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.models.base import Explanation, Model, Prediction


class Benchmark(Model):
    """Repeats the latest value that lies a whole number of cycles back, moved along a slope."""

    uses_drivers: ClassVar[bool] = False
    uses_weather: ClassVar[bool] = False

    def cycle(self, history: History) -> int:
        return 1

    def fit(self, history: History) -> Floats:
        """Each entity's slope."""
        return np.zeros(len(history.entities))

    def predict(self, fitted: Floats, history: History, futures: Futures) -> Prediction:
        values = self._expected(fitted, history, futures.horizon)[:, -futures.horizon :].copy()
        lacking = history.target.entities_where(np.isnan(values).any(axis=-1))
        reason = f"There are too few values for `{self.kind}`. Supply a longer history."
        return Prediction(values[None], dict.fromkeys(lacking, reason))

    def explain(self, fitted: Floats, history: History) -> Explanation:
        return Explanation(np.where(self.trainable(history), self._expected(fitted, history, 0), np.nan))

    def _expected(self, slopes: Floats, history: History, horizon: int) -> Floats:
        """(entity, period) to the end of the horizon, each from the values before it."""
        target, cycle = history.target.with_joint_shared(), self.cycle(history)
        length = len(target.periods) + horizon
        cycles, first = -(-length // cycle), target.start - cycle
        before = target.window(first, first + cycles * cycle - 1).reshape(-1, cycles, cycle).swapaxes(1, 2)
        latest = np.maximum(latest_marked(np.isfinite(before)), 0)
        values = np.take_along_axis(before, latest, axis=-1)
        values += slopes[:, None, None] * cycle * (np.arange(1, cycles + 1) - latest)
        return values.swapaxes(1, 2).reshape(len(slopes), -1)[:, :length]
