"""Learns how far the latest surprises carry on or reverse, as when a late bill moves a month's use."""

import numpy as np

from joulecast.data.series import Floats
from joulecast.data.trailing import lagged, observed_median, recency
from joulecast.models.demand.regression import SMALLEST_PANEL, noise_of
from joulecast.models.demand.response import Cleaned

_YEARS, _HALF_LIFE_YEARS = 15, 4
_LARGEST = 4  # standard deviations
_PENALTY, _SEASON_PENALTY = 300, 200
_KEPT_MONTHLY = 0.6


def surprise_correction(cleaned: Cleaned) -> Floats:
    """(entity, horizon) to add to a forecast. It fades within months.

    A ridge regression of each surprise on the entity's last two and the panel's last. Its coefficients
    are the panel's, plus a part for the coming season, plus a part for the entity.
    """
    seasons, noise = cleaned.seasons, noise_of(cleaned.smoothed.surprises)
    past = np.clip(cleaned.smoothed.surprises[:, -_YEARS * seasons :] / noise, -_LARGEST, _LARGEST)
    surprises = np.pad(past, ((0, 0), (0, 1)), constant_values=np.nan)
    seen, (count, length) = np.isfinite(surprises), surprises.shape
    shared = np.where(seen.sum(axis=0) >= SMALLEST_PANEL, observed_median(surprises, 0), 0)
    own, shared = surprises - shared, np.broadcast_to(shared, surprises.shape)
    terms = np.nan_to_num(np.stack([lagged(own, 1), lagged(own, 2), lagged(shared, 1)], axis=-1))
    weights = seen * recency(length, _HALF_LIFE_YEARS * seasons)
    # All entities see the same shared surprise, so more of them are no more evidence about it.
    pooled, single = np.diag([1, 1, max(count / 4, 1)]), np.diag([1, 1, 8])
    coming = slice((length - 1) % seasons, None, seasons)

    surprises = np.nan_to_num(surprises)
    common = _ridge(terms, surprises, weights, _PENALTY * pooled)
    left = surprises - terms @ common
    of_season = _ridge(terms[:, coming], left[:, coming], weights[:, coming], _SEASON_PENALTY * pooled)
    of_entity = _ridge(terms, left, weights, _PENALTY * single, together=False)
    next_one = (terms[:, -1] * (common + of_season + of_entity)).sum(axis=-1, keepdims=True)
    return next_one * noise * _KEPT_MONTHLY ** (np.arange(cleaned.horizon) * 12 / seasons)


def _ridge(terms: Floats, target: Floats, weights: Floats, penalty: Floats, together: bool = True) -> Floats:
    weighted = (terms * weights[..., None]).swapaxes(1, 2)
    information, evidence = weighted @ terms, weighted @ target[..., None]
    if together:
        information, evidence = information.sum(axis=0), evidence.sum(axis=0)
    return np.linalg.solve(information + penalty, evidence)[..., 0]
