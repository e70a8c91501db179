"""How the target's growth over years follows its drivers' growth."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.series import Flags, Floats, keys_of
from joulecast.data.trailing import lagged, observed_median, recency, trailing_mean
from joulecast.models.demand.regression import Prior, Shrunk, noise_of, shrunk_regression
from joulecast.periods import Ordinals

Bounds = tuple[float, float]
UNBOUNDED = (-np.inf, np.inf)
_PRIOR_TOTAL = 0.6  # demand grows this much with all its drivers together, until the data say otherwise
_PRIOR_SPREAD = 0.4
_FREE_TREND, _SLIGHT_TREND = 0.02, 0.003  # the spread of yearly growth beyond the drivers'
_CLEAR, _CLEAR_RISE = 2, 6  # standard errors
_LEAP = 4  # standard deviations of a driver's growth
_LARGEST_ELASTICITY = 3
_HALF_LIFE_YEARS = 10
_LONGEST_SPAN = 2
_CATCH_UP_SPREAD = 0.008  # yearly growth for each unit of log distance from the panel
_FURTHEST = 3
_MOST_CLASSES = 12
_ORDINARY_GROWTH = 0.02
_regression = partial(shrunk_regression, shared_shocks=True, free_start=True)


class LongRun(NamedTuple):
    elasticities: Floats
    """(entity, driver), including the immediate effect."""
    errors: Floats
    trend: Floats
    """(entity, 1): yearly growth that no driver accounts for."""
    breaks: Flags
    """(entity, year, driver): leaps that demand did not follow. The last year ends with the history."""


def by_class(entities: Sequence[str], fit: Callable[[Ordinals], LongRun]) -> LongRun:
    """Classes answer to drivers differently. Of crossed keys, the class is the one with the fewest names."""
    keys = keys_of(entities)
    fewest = min(reversed(keys), key=lambda key: len(set(key)))
    labels = (
        np.array(fewest) if len(keys) > 1 and len(set(fewest)) <= _MOST_CLASSES else np.zeros(len(entities))
    )
    classes = [np.flatnonzero(labels == name) for name in np.unique(labels)]
    order = np.concatenate(classes).argsort()
    return LongRun(*(np.concatenate(parts)[order] for parts in zip(*map(fit, classes), strict=True)))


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
    count, calm = len(drivers), _calmness(growth)
    unclaimed = max(_PRIOR_TOTAL - np.abs(immediate.common[proportional]).sum(), 0)
    expected = np.zeros(2 * count + 1)
    expected[:count] = unclaimed * calm * proportional / max((calm * proportional).sum(), 1)
    spread = np.array([*(_PRIOR_SPREAD * calm), _FREE_TREND] + [_CATCH_UP_SPREAD] * count)
    breaks = np.zeros(rates.shape, dtype=bool)
    if proportional.any():
        loose, breaks = _fit_without_leaps(terms, target, weights, Prior(expected, spread), proportional)
        weights = weights * ~breaks.any(axis=-1)
        is_constrained = stated or trend_bounds != UNBOUNDED
        spread[count] = np.hypot(
            _FREE_TREND if is_constrained else _SLIGHT_TREND, _proven_trend(loose, count)
        )
    free = _regression(terms, target, weights, Prior(np.zeros(len(spread)), spread))
    sign = _signs(growth[0], rates, immediate, Shrunk(*(part[..., :count] for part in free)))
    # The mean of a coefficient known to have one sign lies about half its standard error from zero.
    least = np.where(proportional, free.common_error[:count] / 2, -np.inf)
    most = np.where(proportional, _LARGEST_ELASTICITY, np.inf)
    low, high = np.sort(sign * np.stack([least, most]), axis=0)
    for at, (least_stated, most_stated) in stated.items():  # an open side keeps its default where it can
        low[at] = least_stated if np.isfinite(least_stated) or low[at] > most_stated else low[at]
        high[at] = most_stated if np.isfinite(most_stated) or high[at] < least_stated else high[at]
    prior = Prior(
        np.append(sign * expected[:count], expected[count:]),
        spread,
        np.append(low - immediate.common, [trend_bounds[0]] + [-np.inf] * count),
        np.append(high - immediate.common, [trend_bounds[1]] + [0] * count),
    )
    fit = _regression(terms, target, weights, prior)
    elasticities = np.clip(immediate.each + fit.each[:, :count], low, high)
    trend = fit.each[:, count] + np.einsum("ek,ke->e", fit.each[:, count + 1 :], distance[..., -1])
    return LongRun(elasticities, fit.each_error[:, :count] * (low < high), trend[:, None], breaks)


def _fit_without_leaps(
    terms: Floats, target: Floats, weights: Floats, prior: Prior, proportional: Flags
) -> tuple[Shrunk, Flags]:
    """A fit with any trend, on ordinary years, and the leaps (entity, year, driver) that contradict it.

    One rebased index would otherwise outweigh all other years. A price that leapt once contradicts nothing.
    """
    count = len(proportional)
    apart = terms[..., :count] - np.median(terms[..., :count], axis=1, keepdims=True)
    usual = np.stack([noise_of(each) for each in np.moveaxis(apart, -1, 0)], axis=-1)
    leaps = (np.abs(apart) > _LEAP * usual) & proportional
    centre = prior.mean.copy()
    centre[count] = np.nan_to_num(
        observed_median(np.where(weights > 0, target - terms @ centre, np.nan).ravel())
    )
    ordinary = weights * ~leaps.any(axis=-1)
    spread = np.hypot(prior.spread, 3 * (centre - prior.mean))  # or that centre would pass for evidence
    fit = _regression(terms, target, ordinary, Prior(centre, spread))
    misfit = np.where(weights > 0, target - np.einsum("etk,ek->et", terms, fit.each), np.nan)
    effects = apart * fit.each[:, None, :count]
    doubt = np.hypot(apart * fit.each_error[:, None, :count], noise_of(misfit)[..., None])
    is_ignored = np.abs(misfit[..., None] + effects) < np.abs(effects) / 3
    return fit, leaps & is_ignored & (np.abs(effects) > _CLEAR * doubt)


def _proven_trend(fit: Shrunk, at: int) -> float:
    """Growth is credited to the drivers, except for what is clearly beyond them.

    Noise in a growing driver lowers its elasticity and leaves a false upward trend, so that needs more proof.
    """
    trend, error = fit.each[:, at].mean(), min(fit.common_error[at], fit.each_error[:, at].mean())
    return np.sqrt(max(trend**2 - ((_CLEAR_RISE if trend > 0 else _CLEAR) * error) ** 2, 0))


def _calmness(growth: Floats) -> Floats:
    """At most 1. A driver that swings or grows far more than the target has a small elasticity."""
    swings = np.array([np.median(noise_of(each - observed_mean(each)[:, None])) for each in growth])
    pace = np.maximum(np.nan_to_num(observed_median(np.abs(observed_mean(growth)))), _ORDINARY_GROWTH)
    return np.minimum(np.minimum(swings[0] / swings[1:], 2 * pace[0] / pace[1:]), 1)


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
    return np.where((total < -free.common_error / 2) & alone | (total < 0) & at_once | clear, -1.0, 1.0)
