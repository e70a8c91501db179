"""Boosted trees across all entities. They correct the pooled regression, so they never flatten."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from joulecast.data.series import Flags, Floats
from joulecast.models.base import CannotFit
from joulecast.models.demand.features import Features
from joulecast.models.demand.member import Member, continued
from joulecast.models.demand.response import Cleaned
from joulecast.models.kinds import pooled

_FEWEST_ROWS = 40
_MOST_ROWS = 30_000
_LARGEST_CORRECTION = 4  # in units of an entity's noise


class Trees(Member):
    kind: Literal["trees"] = "trees"
    trees: int = Field(80, ge=1, le=5000)
    learning_rate: float = Field(0.06, gt=0, le=1)
    leaves: int = Field(12, ge=2, le=1024)

    def learn(self, cleaned: Cleaned, trainable: Flags) -> Any:
        from sklearn.ensemble import HistGradientBoostingRegressor

        features, parts = Features(cleaned), []
        linear = pooled.Pooled().learn(cleaned, trainable)
        for ahead, coefficients in enumerate(linear, start=1):
            rows = features.training(trainable, ahead)
            columns = _columns(rows.features, ahead, rows.season)
            parts.append((columns, rows.target - rows.features @ coefficients, rows.weights))
        columns, target, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
        if len(target) < _FEWEST_ROWS:
            raise CannotFit(
                f"Trees need {_FEWEST_ROWS} examples, and the history gives {len(target)}. Use `auto`."
            )
        seed = self.seed(cleaned.history)
        # Drawing recent rows more often does the work of weights, at a fraction of the cost.
        order = np.argsort(np.random.default_rng(seed).exponential(size=len(target)) / weights)[:_MOST_ROWS]
        booster = HistGradientBoostingRegressor(
            max_iter=self.trees,
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=_FEWEST_ROWS,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        return linear, booster.fit(
            columns[order], np.clip(target[order], -_LARGEST_CORRECTION, _LARGEST_CORRECTION)
        )

    def extrapolate(self, learnt: Any, cleaned: Cleaned) -> Floats:
        features, direct = Features(cleaned), []
        linear, booster = learnt
        for ahead, coefficients in enumerate(linear[: cleaned.horizon], start=1):
            naive, columns, unit = features.latest(ahead)
            season = features.season_of(np.full(len(naive), cleaned.length - 1 + ahead))
            direct.append(
                naive + unit * (columns @ coefficients + booster.predict(_columns(columns, ahead, season)))
            )
        return continued(np.stack(direct, axis=-1), cleaned)


def _columns(features: Floats, ahead: int, season: Floats) -> Floats:
    return np.column_stack([features, np.full(len(season), ahead), season])
