"""A dynamic factor model: a few principal components of all series' yearly growth, moved on by a VAR."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from joulecast.data.gaps import carried_back, observed_mean
from joulecast.data.series import Flags, Floats
from joulecast.data.trailing import lagged
from joulecast.models.base import CannotFit
from joulecast.models.demand.member import Member, continued, direct_horizon
from joulecast.models.demand.response import Cleaned

_FILLING_ROUNDS = 10
_LARGEST_ROOT = 0.98


class Factors(NamedTuple):
    mean: Floats
    spread: Floats
    loadings: Floats
    """(series, factor)"""
    transition: Floats
    """Of the factors and their lags, stacked."""
    persistence: Floats
    """Of what the factors leave of each series."""


class Factor(Member):
    kind: Literal["factor"] = "factor"
    factors: int = Field(2, ge=1, le=20)
    lags: int = Field(1, ge=1, le=12)

    def learn(self, cleaned: Cleaned, trainable: Flags) -> Factors:
        growth = _yearly_growth(cleaned)[:, trainable.any(axis=0).argmax() :]
        growth = growth[:, np.isfinite(growth).any(axis=0)]
        count = min(self.factors, len(growth))
        if growth.shape[-1] < (needed := (count + 1) * self.lags + 2):
            raise CannotFit(
                f"`factor` needs {needed} periods after the first year, and {growth.shape[-1]} are present. "
                "Supply more, or lower `factors` or `lags`."
            )
        mean = np.nan_to_num(observed_mean(growth))[:, None]
        spread = np.sqrt(np.nan_to_num(observed_mean((growth - mean) ** 2)))[:, None] + 1e-9
        standard = (growth - mean) / spread
        common = np.zeros(standard.shape)
        for _ in range(_FILLING_ROUNDS if np.isnan(standard).any() else 1):
            filled = np.where(np.isnan(standard), common, standard)
            directions = np.linalg.eigh(filled.T @ filled)[1][:, -count:]
            loadings, paths = filled @ directions, directions.T
            common = loadings @ paths
        stacked = self._with_lags(paths)[:, self.lags - 1 :]
        transition = np.eye(len(stacked), k=-count)
        transition[:count] = np.linalg.lstsq(stacked[:, :-1].T, stacked[:count, 1:].T)[0].T
        transition *= _LARGEST_ROOT / max(np.abs(np.linalg.eigvals(transition)).max(), _LARGEST_ROOT)
        own = np.nan_to_num(standard - common)
        persistence = (own[:, 1:] * own[:, :-1]).sum(axis=-1) / ((own**2).sum(axis=-1) + 1e-9)
        return Factors(mean, spread, loadings, transition, persistence)

    def extrapolate(self, learnt: Factors, cleaned: Cleaned) -> Floats:
        latest = np.nan_to_num((_yearly_growth(cleaned)[:, -self.lags :] - learnt.mean) / learnt.spread)
        paths = np.linalg.lstsq(learnt.loadings, latest, rcond=1e-8)[0]
        state, own = self._with_lags(paths)[:, -1], latest[:, -1] - learnt.loadings @ paths[:, -1]
        entities, seasons = len(cleaned.levels), cleaned.seasons
        levels = list(carried_back(cleaned.smoothed.softened)[:, -seasons:].T)
        for _ in range(min(cleaned.horizon, direct_horizon(seasons))):
            state, own = learnt.transition @ state, own * learnt.persistence
            growth = learnt.mean[:, 0] + learnt.spread[:, 0] * (learnt.loadings @ state[: len(paths)] + own)
            levels.append(levels[-seasons] + growth[:entities])
        return continued(np.stack(levels[seasons:], axis=-1), cleaned)

    def _with_lags(self, paths: Floats) -> Floats:
        return np.concatenate([lagged(paths, lag) for lag in range(self.lags)])


def _yearly_growth(cleaned: Cleaned) -> Floats:
    """(series, period): each entity's target, then each driver of each entity."""
    levels = np.concatenate([cleaned.smoothed.softened, *cleaned.design.driver_levels[..., : cleaned.length]])
    return levels - lagged(levels, cleaned.seasons)
