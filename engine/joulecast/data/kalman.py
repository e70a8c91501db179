"""A robust Kalman filter for level + damped slope + passing deviation + drifting season + noise.

Gains depend only on which periods are missing, so entities with the same gaps share them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from joulecast.data.series import Flags, Floats

LEVEL, SLOPE, PASSING, SEASONS = 0, 1, 2, 3
BLOCK = 512  # entities filtered together
ANY_SEASON = 2e4
_UNKNOWN = 1e6
_CLIP = 3.1  # mean absolute surprises: 2.5 standard deviations
_SMALLEST_OUTLIER = 0.01
_ROUGH = 0.04  # the variance of a month's own part of a season, against the smooth part's
_FEWEST_SURPRISES, _WARM_UP = 4, 9
_SCALE_MEMORY = 48
_RUN_OF_A_SHIFT = 3
_PLAIN = 2  # times the limit: of annual data, two such years running are a shift
_RETURN_YEARS = 3


class Dynamics(NamedTuple):
    """Variances per period, as multiples of the noise's, and how much carries over to the next period."""

    level: float
    slope: float
    passing: float
    season: float
    slope_kept: float
    passing_kept: float
    first_slope: float
    season_smoothness: float = 0.5
    """The share of seasonal drift that neighbouring months have in common."""
    first_season: float = ANY_SEASON
    """The variance of a smooth seasonal shape before any value is seen."""


class Filtered(NamedTuple):
    expected: Floats
    """(period, column, dynamics, entity): one-step forecasts."""
    variances: Floats
    """(period, dynamics, entity): of their errors. NaN in gaps and the first year."""
    trust: Floats
    """(period, dynamics, entity): the share of each surprise that was accepted."""
    shifted: Flags
    """(period, dynamics, entity): where a run of outliers was accepted as a new level."""
    state: Floats
    """(state, column, dynamics, entity), for the period after the last."""


def filtered(columns: Floats, bank: Sequence[Dynamics], seasons: int) -> Filtered:
    """Filters (column, entity, period) in logs or like units. The first column decides what is an outlier."""
    values = np.moveaxis(columns, -1, 0)
    seen = np.isfinite(values[:, 0])
    values = np.nan_to_num(values)[:, :, None]
    (length, count), dynamics = seen.shape, Dynamics(*np.array(bank).T[..., None])
    patterns, pattern_of = np.unique(np.packbits(seen, axis=0), axis=1, return_inverse=True)
    gains, variances = _gains(np.unpackbits(patterns, axis=0, count=length) > 0, dynamics, seasons)
    variances = variances[..., pattern_of]
    spreads = np.sqrt(variances)
    informative = np.isfinite(spreads)
    counts = informative.cumsum(axis=0)
    rates = informative / np.clip(counts, 1, _SCALE_MEMORY)
    # The first few surprises say little of the rest.
    caution = np.maximum((_WARM_UP / np.maximum(counts, 1)) ** 2, 1)
    reach = np.where(informative & (counts >= _FEWEST_SURPRISES), _CLIP * spreads * caution, np.nan)
    spreads = np.nan_to_num(spreads, nan=1)

    state = np.zeros((SEASONS + seasons, len(columns), len(bank), count))
    state[LEVEL] = values[seen.argmax(axis=0), :, 0, np.arange(count)].T[:, None]
    expected = np.empty((length, *state.shape[1:]))
    trust, shifted = np.ones(variances.shape), np.zeros(variances.shape, dtype=bool)
    runs = np.zeros((length + seasons, len(bank), count))  # signed length of the run of outliers
    scale, leap, leapt_at = np.zeros((3, len(bank), count))
    for step in range(length):
        expected[step] = state[LEVEL] + state[PASSING] + state[SEASONS + step % seasons]
        surprise = (values[step] - expected[step]) * seen[step]
        size = np.abs(surprise[0])
        limit = np.maximum(reach[step] * scale, _SMALLEST_OUTLIER)
        if (outlying := size > limit).any():
            sign = np.sign(surprise[0]) * outlying
            run = sign * (np.maximum(runs[step - 1] * sign, 0) + 1)
            needed = _RUN_OF_A_SHIFT - (size > _PLAIN * limit) * (seasons == 1)
            # A return to the old level needs less proof, and least when the slump or surge was brief.
            age = step - leapt_at
            is_back = (np.abs(surprise[0] + leap) < size / 2) & (age <= _RETURN_YEARS * seasons)
            shifted[step] = np.abs(run) >= np.where(is_back, 1 + (age > max(seasons // 3, 1)), needed)
            leap, leapt_at = (
                np.where(shifted[step], surprise[0], leap),
                np.where(shifted[step], step, leapt_at),
            )
            runs[step] = run * ~shifted[step]
            recurring = (runs[step - seasons] * sign > 0) & (seasons > 1)
            trust[step] = np.where(outlying & ~recurring, limit / np.maximum(size, _SMALLEST_OUTLIER), 1)
            state[LEVEL] += surprise * shifted[step]
            surprise = surprise * trust[step] * ~shifted[step]
        scale += (np.fmin(size, 1.5 * limit) / spreads[step] - scale) * rates[step]
        gain = gains[step] if gains.shape[-1] == 1 else gains[step][..., pattern_of]
        state += gain[:, None] * surprise
        _advance(state, dynamics)
    return Filtered(expected, variances, trust, shifted, state)


def _advance(state: Floats, dynamics: Dynamics) -> None:
    state[LEVEL] += state[SLOPE]
    state[SLOPE] *= dynamics.slope_kept
    state[PASSING] *= dynamics.passing_kept


def _gains(seen: Flags, dynamics: Dynamics, seasons: int) -> tuple[Floats, Floats]:
    size, bank = SEASONS + seasons, np.size(dynamics.level)
    centred = np.eye(seasons) - 1 / seasons
    apart = np.abs(np.arange(seasons)[:, None] - np.arange(seasons))
    nearness = centred @ np.exp(-((np.minimum(apart, seasons - apart) * 8 / seasons) ** 2) / 2) @ centred
    drift, doubt = np.zeros((size, size, bank, 1)), np.zeros((size, size, bank, seen.shape[1]))
    drift[LEVEL, LEVEL], drift[SLOPE, SLOPE], drift[PASSING, PASSING] = dynamics[:SEASONS]
    drift[SEASONS:, SEASONS:] = dynamics.season * (
        np.multiply.outer(centred, 1 - dynamics.season_smoothness)
        + np.multiply.outer(nearness, dynamics.season_smoothness)
    )
    doubt[LEVEL, LEVEL], doubt[SLOPE, SLOPE] = _UNKNOWN, dynamics.first_slope
    doubt[PASSING, PASSING] = dynamics.passing / (1 - dynamics.passing_kept**2)
    doubt[SEASONS:, SEASONS:] = np.multiply.outer(nearness + _ROUGH * centred, dynamics.first_season)

    gains, variances = np.empty((len(seen), *doubt.shape[1:])), np.empty((len(seen), *doubt.shape[2:]))
    for step, present in enumerate(seen):
        season = SEASONS + step % seasons
        shared = doubt[LEVEL] + doubt[PASSING] + doubt[season]
        variance = variances[step] = shared[LEVEL] + shared[PASSING] + shared[season] + 1
        gain = gains[step] = shared * (present / variance)
        doubt -= gain[:, None] * shared
        _advance(doubt, dynamics)
        _advance(doubt.swapaxes(0, 1), dynamics)
        doubt += drift
    return gains, np.where(_seen_a_year_before(seen, seasons)[:, None], variances, np.nan)


def _seen_a_year_before(seen: Flags, seasons: int) -> Flags:
    years = np.pad(seen, ((0, -len(seen) % seasons), (0, 0))).reshape(-1, seasons, seen.shape[1])
    repeated = (years.cumsum(axis=0) > 1).reshape(-1, seen.shape[1])[: len(seen)]
    return seen & repeated
