"""How the target's growth over years follows its drivers' growth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Flags, Floats
from joulecast.models.demand.regression import Prior, Shrunk, shrunk_regression
from joulecast.models.demand.windows import fading_mean, lagged, recency, trailing_mean

Bounds = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)
_PRIOR_TOTAL = 0.6  # demand grows this much with all its drivers together, until the data say otherwise
_PRIOR_SPREAD = 0.4
_TREND_SPREAD = (0.02, 0.003)  # without drivers that could account for growth, and with them
_LARGEST_ELASTICITY = 3
_HALF_LIFE_YEARS = 10
_LONGEST_SPAN = 2
_MOMENTUM_KEPT = 0.65


@dataclass(frozen=True)
class LongRun:
    elasticities: Floats
    """(entity, driver), including the immediate effect."""
    errors: Floats
    trend: Floats
    """(entity, 1): yearly growth that no driver accounts for."""
    trend_bounds: Bounds

    def unexplained_growth(self, residual: Floats, seasons: int, horizon: int) -> Floats:
        """Recent growth of what the drivers leave, fading into the lasting trend."""
        recent = fading_mean(residual - lagged(residual, seasons), 6 * seasons)[:, -1:]
        momentum = np.nan_to_num(recent - self.trend) * _MOMENTUM_KEPT ** (
            np.arange(1, horizon + 1) / seasons
        )
        return np.clip(self.trend + momentum, *self.trend_bounds).cumsum(axis=-1) / seasons


def fit_long_run(
    levels: Floats,
    trainable: Flags,
    drivers: Floats,
    seasons: int,
    immediate: Shrunk,
    proportional: Flags,
    stated: Mapping[int, Bounds],
    trend_bounds: Bounds,
) -> LongRun:
    """`drivers` is (driver, entity, period), and `levels` still holds their effects."""
    yearly = trailing_mean(np.concatenate([levels[None], drivers]), seasons)
    whole = trailing_mean(np.isfinite(levels) * 1.0, seasons) * (np.arange(levels.shape[-1]) >= seasons - 1)
    yearly[0, whole < 1] = np.nan
    ends = np.arange(levels.shape[-1] - 1, -1, -seasons)[::-1]
    span = int(np.clip(len(ends) // 4, 1, _LONGEST_SPAN))
    growth = (yearly[..., ends] - lagged(yearly[..., ends], span)) / span
    typical = np.nan_to_num(observed_mean(growth[1:]))[..., None]
    rates = np.moveaxis(np.where(np.isfinite(growth[1:]), growth[1:], typical), 0, -1)
    terms = np.concatenate([rates, np.ones((*rates.shape[:2], 1))], axis=-1)
    weights = trainable[:, ends] * recency(len(ends), _HALF_LIFE_YEARS) / span

    # What is estimated is the part beyond the immediate effect, so that entities keep their differences.
    target = growth[0] - np.einsum("etk,ek->et", rates, immediate.each)
    spread = np.append(np.full(len(drivers), _PRIOR_SPREAD), _TREND_SPREAD[bool(proportional.any())])
    free = shrunk_regression(terms, target, weights, Prior(np.zeros(len(spread)), spread))
    sign = _signs(growth[0], rates, immediate, free)
    # The mean of a coefficient known to have one sign lies about half its standard error from zero.
    least = np.where(proportional, free.common_error[:-1] / 2, -np.inf)
    most = np.where(proportional, _LARGEST_ELASTICITY, np.inf)
    low, high = np.sort(sign * np.stack([least, most]), axis=0)
    for at, (least_stated, most_stated) in stated.items():  # an open side keeps its default where it can
        low[at] = least_stated if np.isfinite(least_stated) or low[at] > most_stated else low[at]
        high[at] = most_stated if np.isfinite(most_stated) or high[at] < least_stated else high[at]
    unclaimed = max(_PRIOR_TOTAL - np.abs(immediate.common[proportional]).sum(), 0)
    prior = Prior(
        np.append(sign * proportional * unclaimed / max(proportional.sum(), 1), 0),
        spread,
        np.append(low - immediate.common, trend_bounds[0]),
        np.append(high - immediate.common, trend_bounds[1]),
    )
    fit = shrunk_regression(terms, target, weights, prior)
    elasticities = np.clip(immediate.each + fit.each[:, :-1], low, high)
    return LongRun(elasticities, fit.each_error[:, :-1] * (low < high), fit.each[:, -1:], trend_bounds)


def _signs(growth: Floats, rates: Floats, immediate: Shrunk, free: Shrunk) -> Floats:
    """A driver raises demand unless, like a price, it moves against it both alone and beside the others.

    Correlated drivers such as GDP and employment would otherwise trade large coefficients of opposite sign.
    """
    own = growth - observed_mean(growth)[:, None]
    products = (own[..., None] * (rates - rates.mean(axis=1, keepdims=True))).reshape(own.size, -1)
    alone = np.nansum(products, axis=0) < -np.sqrt(np.nansum(products**2, axis=0))
    total = immediate.common + free.common[:-1]
    clear = (
        (total < -3 * free.common_error[:-1]) & (immediate.common <= 0) & (np.nansum(products, axis=0) < 0)
    )
    at_once = immediate.common < -3 * immediate.common_error
    return np.where((total < 0) & (alone | at_once) | clear, -1.0, 1.0)
