"""The base of the kinds that forecast the cleaned target. They differ only in how they extrapolate it."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from joulecast.data.history import Futures, History
from joulecast.data.series import Flags, Floats
from joulecast.models.base import CannotFit, Explanation, Model, Prediction
from joulecast.models.demand.explanation import explained
from joulecast.models.demand.response import Cleaned, Constraints, Response, fit_response

DIRECT_YEARS = (10, 2)  # of annual data, and of faster data: how far a direct method is trained to look


class Fitted(NamedTuple):
    response: Response
    learnt: Any


class Member(Model):
    fits_like_the_smoother: ClassVar[bool] = False
    """Whether the smoother's one-step forecasts may stand as this kind's fit to the history."""

    def constraints(self) -> Constraints:
        return Constraints()

    def learn(self, cleaned: Cleaned, trainable: Flags) -> Any:
        return None

    @abstractmethod
    def extrapolate(self, learnt: Any, cleaned: Cleaned) -> Floats:
        """(entity, horizon), in the units of `cleaned.levels`."""

    def tables(self, learnt: Any) -> dict[str, pd.DataFrame]:
        return {}

    def fit(self, history: History) -> Fitted:
        trainable = self.trainable(replace(history, target=history.target.with_joint_shared()))
        if not trainable.any():
            raise CannotFit("There is no value to learn from. Check `train_from`, `masking` and the origin.")
        response = fit_response(history, trainable, self.constraints())
        return Fitted(response, self.learn(Cleaned(response, history, 0), trainable))

    def predict(self, fitted: Fitted, history: History, futures: Futures) -> Prediction:
        cleaned = Cleaned(fitted.response, history, futures.horizon)
        values = cleaned.restored(self.extrapolate(fitted.learnt, cleaned), futures)
        empty = np.flatnonzero(~np.isfinite(cleaned.levels).any(axis=-1))
        return Prediction(
            values, {history.entities[row]: "It has no values to forecast from." for row in empty}
        )

    def explain(self, fitted: Fitted, history: History) -> Explanation:
        explanation = explained(Cleaned(fitted.response, history, 0))
        shown = self.trainable(history) & self.fits_like_the_smoother
        fit = np.where(shown, np.asarray(explanation.fitted), np.nan) if shown.any() else None
        return replace(explanation, fitted=fit, tables=explanation.tables | self.tables(fitted.learnt))


def direct_horizon(seasons: int) -> int:
    return DIRECT_YEARS[seasons > 1] * seasons


def continued(direct: Floats, cleaned: Cleaned) -> Floats:
    """Past a direct method's reach, its last year repeats with the smoother's growth."""
    ahead, reach = np.arange(cleaned.horizon), direct.shape[-1]
    source = np.where(ahead < reach, ahead, reach - cleaned.seasons + (ahead - reach) % cleaned.seasons)
    return direct[:, source] + cleaned.smoothed.growth - cleaned.smoothed.growth[:, source]
