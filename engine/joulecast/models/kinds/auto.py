"""The default model: members that share one response to weather, calendar and drivers, weighted on folds."""

from dataclasses import replace
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd

from joulecast.cache import remember
from joulecast.data.history import History
from joulecast.data.series import Flags, Floats
from joulecast.errors import Notice, Problem
from joulecast.models.base import Explanation
from joulecast.models.demand.folds import Fold, earned_weights, inner_folds, mean_errors
from joulecast.models.demand.member import Fitted, Member
from joulecast.models.demand.response import Cleaned, fit_response
from joulecast.models.demand.shapes import seasonal_correction
from joulecast.models.demand.surprises import surprise_correction
from joulecast.models.kinds.chronos import Chronos
from joulecast.models.kinds.elasticity import Elasticity
from joulecast.models.kinds.pooled import Pooled
from joulecast.models.kinds.structural import Structural

NEAR_YEARS, FAR_YEARS = 1, 4
_YOUNG_YEARS = 3
_LARGEST_PRETRAINED_PANEL = 2000

# Each member's weight before the folds: (near, far) for annual data, and for faster data.
_PRIORS = {
    "structural": ((1, 1), (6, 2)),
    "pooled": ((1, 1), (1, 1)),
    "elasticity": ((1.5, 2), (1, 3)),
    "chronos": ((0.7, 0.5), (3, 1)),
}


class Combination(NamedTuple):
    members: list[Member]
    learnt: list[Any]
    errors: Floats
    """(band, member), for the near and the far band."""
    weights: Floats
    folds: int


class Auto(Member):
    kind: Literal["auto"] = "auto"
    pretrained: bool = False
    """Add Chronos-2, from the `pretrained` extra."""
    fits_like_the_smoother: ClassVar[bool] = True

    def learn(self, cleaned: Cleaned, trainable: Flags) -> Combination:
        members: list[Member] = [Structural(), Pooled(), Elasticity()]
        if self.pretrained and len(trainable) <= _LARGEST_PRETRAINED_PANEL:
            members.append(Chronos())
        folds = [fold for fold in inner_folds(cleaned.history) if self.trainable(fold.history).any()]
        by_fold = [self._errors(members, fold) for fold in folds]
        near = (2 if cleaned.seasons == 1 else NEAR_YEARS) * cleaned.seasons
        errors = np.array(
            [mean_errors(by_fold, len(members), band) for band in (slice(near), slice(near, None))]
        )
        priors = np.array([_PRIORS[member.kind][cleaned.seasons > 1] for member in members]).T
        weights = np.array([earned_weights(*band) for band in zip(priors, errors, strict=True)])
        learnt = [member.learn(cleaned, trainable) for member in members]
        return Combination(members, learnt, errors, weights, len(folds))

    def _errors(self, members: list[Member], fold: Fold) -> Floats:
        trainable = self.trainable(fold.history)
        response = fit_response(fold.history, trainable, self.constraints())
        cleaned = Cleaned(response, fold.history, fold.futures.horizon)
        forecasts = [member.extrapolate(member.learn(cleaned, trainable), cleaned) for member in members]
        return np.array([fold.errors(cleaned.restored(each, fold.futures)[0]) for each in forecasts])

    def extrapolate(self, learnt: Combination, cleaned: Cleaned) -> Floats:
        """No future enters here, so both modes and all scenarios share one result."""
        inputs = self, learnt, cleaned.response, cleaned.history, cleaned.horizon
        return remember(inputs, lambda: self._combined(learnt, cleaned))

    def _combined(self, learnt: Combination, cleaned: Cleaned) -> Floats:
        years = np.arange(1, cleaned.horizon + 1) / cleaned.seasons
        far = np.interp(years, (NEAR_YEARS, FAR_YEARS), (0, 1))
        weights = np.outer(learnt.weights[0], 1 - far) + np.outer(learnt.weights[1], far)
        forecasts = [
            member.extrapolate(own, cleaned)
            for member, own in zip(learnt.members, learnt.learnt, strict=True)
        ]
        # In its first years a series has shown too little of its seasons for the members that learn them.
        combined = np.einsum("meh,mh->eh", np.array(forecasts), weights)
        combined = np.where(cleaned.years < _YOUNG_YEARS, forecasts[0], combined)
        return combined + seasonal_correction(cleaned) + surprise_correction(cleaned)

    def tables(self, learnt: Combination) -> dict[str, pd.DataFrame]:
        columns = {
            "member": [member.kind for member in learnt.members],
            "weight": learnt.weights[0],
            "inner_error": 100 * learnt.errors[0],
            "long_run_weight": learnt.weights[1],
            "long_run_inner_error": 100 * learnt.errors[1],
            "folds": learnt.folds,
        }
        return {"members": pd.DataFrame(columns)}

    def explain(self, fitted: Fitted, history: History) -> Explanation:
        explanation = super().explain(fitted, history)
        if self.pretrained and len(history.entities) > _LARGEST_PRETRAINED_PANEL:
            text = f"Chronos-2 is left out: it is too slow for more than {_LARGEST_PRETRAINED_PANEL} series."
            return replace(explanation, notices=(Notice("members", text, warning=True), *explanation.notices))
        return explanation

    def problems(self, history: History) -> list[Problem]:
        return [replace(each, key=("pretrained",)) for each in Chronos().problems(history) if self.pretrained]
