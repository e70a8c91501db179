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

_FEWEST_ROWS = 20
_MOST_ROWS = 8000
_LARGEST_CORRECTION = 3  # in units of an entity's noise


class Trees(Member):
    kind: Literal["trees"] = "trees"
    trees: int = Field(50, ge=1, le=5000)
    learning_rate: float = Field(0.05, gt=0, le=1)
    leaves: int = Field(12, ge=2, le=1024)

    def learn(self, cleaned: Cleaned, trainable: Flags) -> tuple[list[Floats], dict[int, Any]]:
        features, linear = Features(cleaned), pooled.Pooled().learn(cleaned, trainable)
        bands: dict[int, list[tuple[Floats, Floats, Floats]]] = {}
        for ahead, coefficients in enumerate(linear, start=1):
            rows = features.training(trainable, ahead)
            columns = _columns(rows.features, ahead, rows.season)
            bands.setdefault(_band(ahead), []).append(
                (columns, rows.target - rows.features @ coefficients, rows.weights)
            )
        examples = {
            band: [np.concatenate(part) for part in zip(*parts, strict=True)] for band, parts in bands.items()
        }
        if (count := min(len(columns) for columns, _, _ in examples.values())) < _FEWEST_ROWS:
            raise CannotFit(
                f"`trees` needs {_FEWEST_ROWS} examples per range of horizons, and {count} are present. "
                "Supply more periods or entities, or use `pooled`."
            )
        seed = self.seed(cleaned.history)
        return linear, {band: self._boosted(seed, *parts) for band, parts in examples.items()}

    def _boosted(self, seed: int, columns: Floats, target: Floats, weights: Floats) -> Any:
        from sklearn.ensemble import HistGradientBoostingRegressor

        # Drawing recent rows more often does the work of weights, at a fraction of the cost.
        drawn = np.argsort(np.random.default_rng(seed).exponential(size=len(target)) / weights)[:_MOST_ROWS]
        booster = HistGradientBoostingRegressor(
            max_iter=self.trees,
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=_FEWEST_ROWS,
            max_bins=63,
            early_stopping=False,
            random_state=seed,
        )
        return booster.fit(columns[drawn], np.clip(target[drawn], -_LARGEST_CORRECTION, _LARGEST_CORRECTION))

    def extrapolate(self, learnt: tuple[list[Floats], dict[int, Any]], cleaned: Cleaned) -> Floats:
        features, direct = Features(cleaned), []
        linear, boosters = learnt
        for ahead, coefficients in enumerate(linear[: cleaned.horizon], start=1):
            naive, columns, unit = features.latest(ahead)
            season = features.season_of(np.full(len(naive), cleaned.length - 1 + ahead))
            correction = boosters[_band(ahead)].predict(_columns(columns, ahead, season))
            direct.append(naive + unit * (columns @ coefficients + correction))
        return continued(np.stack(direct, axis=-1), cleaned)


def _band(ahead: int) -> int:
    """Near horizons get trees of their own, or the larger errors of far ones would drown them."""
    return min(ahead // 2, 2)


def _columns(features: Floats, ahead: int, season: Floats) -> Floats:
    return np.column_stack([features, np.full(len(season), ahead), season])
