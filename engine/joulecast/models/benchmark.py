"""The base of the rules of thumb that other models have to beat."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from joulecast.data.gaps import carried_forward
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats, Series
from joulecast.models.base import Explanation, Model, Prediction


class Benchmark(Model):
    uses_drivers: ClassVar[bool] = False
    uses_weather: ClassVar[bool] = False

    @abstractmethod
    def extrapolate(self, fitted: Any, target: Series, horizon: int) -> Floats:
        """(entity, horizon), from the end of `target`."""

    def fit(self, history: History) -> Any:
        return None

    def predict(self, fitted: Any, history: History, futures: Futures) -> Prediction:
        values = self.extrapolate(fitted, history.target.with_joint_shared(), futures.horizon)
        lacking = history.target.entities_where(np.isnan(values).any(axis=-1))
        reason = f"There are too few values for `{self.kind}`. Supply a longer history."
        return Prediction(values[None], dict.fromkeys(lacking, reason))

    def explain(self, fitted: Any, history: History) -> Explanation:
        target = history.target.with_joint_shared()
        steps = [
            self.extrapolate(fitted, target.between(target.start, end), 1) for end in target.periods[:-1]
        ]
        one_step = np.concatenate([np.full((len(target.entities), 1), np.nan), *steps], axis=-1)
        return Explanation(np.where(self.trainable(history), one_step, np.nan))


def last_values(target: Series) -> Floats:
    return carried_forward(target.values)[:, -1:]
