"""One robust regression per horizon, across all entities, on the cleaned target's own past."""

from typing import Literal

import numpy as np

from joulecast.data.series import Flags, Floats
from joulecast.models.demand.features import PRIOR, Features
from joulecast.models.demand.member import Member, continued, direct_horizon
from joulecast.models.demand.regression import median_regression
from joulecast.models.demand.response import Cleaned

_PENALTY = 30


class Pooled(Member):
    kind: Literal["pooled"] = "pooled"

    def learn(self, cleaned: Cleaned, trainable: Flags) -> list[Floats]:
        features, coefficients = Features(cleaned), []
        for ahead in range(1, direct_horizon(cleaned.seasons) + 1):
            rows = features.training(trainable, ahead)
            overlap = max(ahead / cleaned.seasons, 1)  # rows that share years are not separate evidence
            coefficients.append(
                median_regression(rows.features, rows.target, rows.weights, PRIOR, _PENALTY * overlap)
            )
        return coefficients

    def extrapolate(self, learnt: list[Floats], cleaned: Cleaned) -> Floats:
        features, direct = Features(cleaned), []
        for ahead, coefficients in enumerate(learnt[: cleaned.horizon], start=1):
            naive, columns, unit = features.latest(ahead)
            direct.append(naive + unit * (columns @ coefficients))
        return continued(np.stack(direct, axis=-1), cleaned)
