"""How the target's growth over years follows its drivers' growth."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.series import Flags, Floats
from joulecast.data.trailing import lagged, observed_median, recency, trailing_mean
from joulecast.models.demand.regression import Prior, Shrunk, noise_of, shrunk_regression

Bounds = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)
_PRIOR_TOTAL = 0.6  # demand grows this much with all its drivers together, until the data say otherwise
_PRIOR_SPREAD = 0.4
_TREND_SPREAD = (0.02, 0.003)  # without drivers that could account for growth, and with them
_LARGEST_ELASTICITY = 3
_HALF_LIFE_YEARS = 10
_LONGEST_SPAN = 2
_CATCH_UP_SPREAD = 0.008  # yearly growth for each unit of log distance from the panel
_FURTHEST = 3


@dataclass(frozen=True)
class LongRun:
    elasticities: Floats
    """(entity, driver), including the immediate effect."""
    errors: Floats
    trend: Floats
    """(entity, 1): yearly growth that no driver accounts for."""


def fit_long_run(
    levels: Floats,
    trainable: Flags,
    drivers: Floats,
    ratios: Floats,
    seasons: int,
    immediate: Shrunk,
    proportional: Flags,
    stated: Mapping[int, Bounds],
    trend_bounds: Bounds,
) -> LongRun:
    """`drivers` is (driver, entity, period), and `levels` still holds their effects.

    `ratios` is (driver, entity, 1): the log of the target's unit over the driver's, NaN without logs.
    """
    yearly = trailing_mean(np.concatenate([levels[None], drivers]), seasons)
    whole = trailing_mean(np.isfinite(levels) * 1.0, seasons) * (np.arange(levels.shape[-1]) >= seasons - 1)
    yearly[0, whole < 1] = np.nan
    ends = np.arange(levels.shape[-1] - 1, -1, -seasons)[::-1]
    span = int(np.clip(len(ends) // 4, 1, _LONGEST_SPAN))
    growth = (yearly[..., ends] - lagged(yearly[..., ends], span)) / span
    typical = np.nan_to_num(observed_mean(growth[1:]))[..., None]
    rates = np.moveaxis(np.where(np.isfinite(growth[1:]), growth[1:], typical), 0, -1)
    # An entity that uses less per head, or per unit of any driver, than the panel may be catching up.
    intensity = (yearly[:1] - yearly[1:])[..., ends] + ratios
    distance = (intensity - observed_median(intensity, 1)[:, None]).clip(-_FURTHEST, _FURTHEST)
    distance = np.nan_to_num(carried_forward(distance)) * (trend_bounds == UNBOUNDED)
    earlier = np.moveaxis(np.nan_to_num(lagged(distance, span)), 0, -1)
    terms = np.concatenate([rates, np.ones((*rates.shape[:2], 1)), earlier], axis=-1)
    weights = trainable[:, ends] * recency(len(ends), _HALF_LIFE_YEARS) / span

    # What is estimated is the part beyond the immediate effect, so that entities keep their differences.
    target = growth[0] - np.einsum("etk,ek->et", rates, immediate.each)
    count, trend_spread = len(drivers), _TREND_SPREAD[bool(proportional.any())]
    calm = _calmness(growth)
    spread = np.array([*(_PRIOR_SPREAD * calm), trend_spread] + [_CATCH_UP_SPREAD] * count)
    free = shrunk_regression(terms, target, weights, Prior(np.zeros(len(spread)), spread), shared_shocks=True)
    sign = _signs(growth[0], rates, immediate, Shrunk(*(part[..., :count] for part in free)))
    # The mean of a coefficient known to have one sign lies about half its standard error from zero.
    least = np.where(proportional, free.common_error[:count] / 2, -np.inf)
    most = np.where(proportional, _LARGEST_ELASTICITY, np.inf)
    low, high = np.sort(sign * np.stack([least, most]), axis=0)
    for at, (least_stated, most_stated) in stated.items():  # an open side keeps its default where it can
        low[at] = least_stated if np.isfinite(least_stated) or low[at] > most_stated else low[at]
        high[at] = most_stated if np.isfinite(most_stated) or high[at] < least_stated else high[at]
    unclaimed = max(_PRIOR_TOTAL - np.abs(immediate.common[proportional]).sum(), 0)
    shares = calm * proportional / ((calm * proportional).sum() or 1)
    prior = Prior(
        np.append(sign * shares * unclaimed, np.zeros(count + 1)),
        spread,
        np.append(low - immediate.common, [trend_bounds[0]] + [-np.inf] * count),
        np.append(high - immediate.common, [trend_bounds[1]] + [0] * count),
    )
    fit = shrunk_regression(terms, target, weights, prior, shared_shocks=True)
    elasticities = np.clip(immediate.each + fit.each[:, :count], low, high)
    trend = fit.each[:, count] + np.einsum("ek,ke->e", fit.each[:, count + 1 :], distance[..., -1])
    return LongRun(elasticities, fit.each_error[:, :count] * (low < high), trend[:, None])


def _calmness(growth: Floats) -> Floats:
    """The target's swings over each driver's, at most 1. One that swings far more has a small elasticity."""
    swings = np.array([np.median(noise_of(each - observed_mean(each)[:, None])) for each in growth])
    return np.minimum(swings[0] / swings[1:], 1)


def _signs(growth: Floats, rates: Floats, immediate: Shrunk, free: Shrunk) -> Floats:
    """A driver raises demand unless, like a price, it moves against it both alone and beside the others.

    Correlated drivers such as GDP and employment would otherwise trade large coefficients of opposite sign.
    """
    own = growth - observed_mean(growth)[:, None]
    products = (own[..., None] * (rates - rates.mean(axis=1, keepdims=True))).reshape(own.size, -1)
    alone = np.nansum(products, axis=0) < -np.sqrt(np.nansum(products**2, axis=0))
    total = immediate.common + free.common
    clear = (total < -3 * free.common_error) & (immediate.common <= 0) & (np.nansum(products, axis=0) < 0)
    at_once = immediate.common < -3 * immediate.common_error
    return np.where((total < 0) & (alone | at_once) | clear, -1.0, 1.0)
