"""Extrapolates each series by a bank of Kalman filters, weighted by their one-step errors on that series."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.kalman import BLOCK, LEVEL, PASSING, SEASONS, SLOPE, Dynamics, filtered
from joulecast.data.series import Flags, Floats

DAMPED_YEARS = 10  # after which growth holds steady, so that a long outlook does not flatten
FASTEST_GROWTH = 0.15  # a year. Anything faster is a ramp-up, and the excess halves every year
_MEMORY_YEARS = 6
_SELECTIVITY = 25

_MONTHLY = (
    Dynamics(0.5, 1e-5, 1, 0.2, 0.995, 0.8, 0.01, first_season=30),
    Dynamics(0.1, 3e-6, 0.3, 0.02, 0.995, 0.7, 0.01, season_smoothness=0.8, first_season=30),
    Dynamics(3, 7e-5, 3, 1, 0.995, 0.8, 0.05),
    Dynamics(0.2, 1e-5, 3, 0.2, 0.995, 0.9, 0.01, first_season=30),
    Dynamics(0.5, 1e-5, 1, 0.05, 0.995, 0.5, 0.01, season_smoothness=0.8),
    Dynamics(0.005, 1e-6, 0.05, 5e-4, 0.999, 0.5, 0.1),  # a steady trend and season under noise
    Dynamics(0.05, 1e-5, 0.1, 0, 0.998, 0.5, 0.03, first_season=0.02),  # no season
    Dynamics(30, 0.1, 1, 0.02, 0.995, 0.5, 10),  # smooth, like employment
)
_RARITY = np.array([[0.1], [0.02], [0.002]])  # the last three have to earn their place
_ANNUAL = (
    Dynamics(10, 0.1, 3, 0, 0.97, 0.6, 30),
    Dynamics(10, 0.5, 0, 0, 0.96, 0.6, 30),
    Dynamics(10, 0.02, 1, 0, 0.98, 0.6, 30),
    Dynamics(10, 3, 0, 0, 0.96, 0.6, 300),  # smooth, like population
    Dynamics(0.3, 0.01, 0.3, 0, 0.99, 0.5, 10),  # a steady trend under noise
)


def bank_for(seasons: int) -> tuple[Dynamics, ...]:
    """The first is the most typical."""
    if seasons == 1:
        return _ANNUAL
    months = 12 / seasons
    return tuple(
        each._replace(
            level=each.level * months,
            slope=each.slope * months**3,
            season=each.season * months,
            slope_kept=each.slope_kept**months,
            passing_kept=each.passing_kept**months,
            first_slope=each.first_slope * months**2,
        )
        for each in _MONTHLY
    )


@dataclass(frozen=True)
class Smoothed:
    """All arrays are (entity, period). The first three look ahead, and the rest describe the past."""

    without_growth: Floats
    growth: Floats
    season: Floats
    """The seasonal part of the coming year, whatever the horizon."""
    softened: Floats
    """The values with outliers drawn in and gaps filled. NaN before the first value."""
    surprises: Floats
    """Each value less its one-step forecast. NaN in the first year."""
    trust: Floats
    """1 for an ordinary value, and less for an outlier."""
    shifted: Flags

    @property
    def forecast(self) -> Floats:
        return self.without_growth + self.growth


def smoothed(levels: Floats, seasons: int, horizon: int) -> Smoothed:
    """`levels` is (entity, period) in logs or like units, with any gaps. An empty row gets NaN."""
    seen = np.isfinite(levels)
    order = np.lexsort(np.packbits(seen, axis=-1).T)  # puts entities with the same gaps in one block
    blocks = [
        _smoothed(levels[order[at : at + BLOCK]], seasons, horizon) for at in range(0, len(order), BLOCK)
    ]
    return Smoothed(*(np.concatenate(parts)[order.argsort()] for parts in zip(*blocks, strict=True)))


def _smoothed(levels: Floats, seasons: int, horizon: int) -> tuple[Any, ...]:
    bank = bank_for(seasons)
    result = filtered(levels[None], bank, seasons)
    surprises = np.where(np.isfinite(result.variances), levels.T[:, None] - result.expected[:, 0], np.nan)
    weights = _weights(np.abs(surprises), seasons)
    state, dynamics = result.state[:, 0, :, :, None], Dynamics(*np.array(bank).T[..., None, None])
    ahead = np.arange(horizon)
    year = np.moveaxis(np.roll(state[SEASONS:, ..., 0], -levels.shape[-1], axis=0), 0, -1)
    season = year[..., ahead % seasons]
    one_step = state[SLOPE] / dynamics.slope_kept  # the state is already a period ahead
    without_growth = state[LEVEL] - one_step + state[PASSING] * dynamics.passing_kept**ahead + season
    lasting = np.clip(one_step, -FASTEST_GROWTH / seasons, FASTEST_GROWTH / seasons)
    steps = lasting * dynamics.slope_kept ** np.minimum(ahead, DAMPED_YEARS * seasons)
    growth = np.cumsum(steps + (one_step - lasting) * 0.5 ** ((ahead + 1) / seasons), axis=-1)
    without_growth[:, ~np.isfinite(levels).any(axis=-1)] = np.nan
    expected = np.einsum("de,tde->et", weights, result.expected[:, 0])
    expected[~np.logical_or.accumulate(np.isfinite(levels), axis=-1)] = np.nan
    trust = 1 - np.einsum("de,tde->et", weights, (1 - result.trust) * ~result.shifted)
    return (
        np.einsum("de,deh->eh", weights, without_growth),
        np.einsum("de,deh->eh", weights, growth),
        np.einsum("de,deh->eh", weights, year),
        expected + np.nan_to_num(levels - expected) * trust,
        np.einsum("de,tde->et", weights, surprises),
        trust,
        np.einsum("de,tde->et", weights, result.shifted) > 0.5,
    )


def _weights(errors: Floats, seasons: int) -> Floats:
    """(dynamics, entity), from (period, dynamics, entity)."""
    recency = 0.5 ** (np.arange(len(errors))[::-1] / (_MEMORY_YEARS * seasons))
    capped = np.nan_to_num(np.minimum(errors, 6 * observed_mean(errors, 0).min(axis=0)))
    loss = np.log(np.tensordot(recency, capped, 1) + 1e-12)
    evidence = recency @ np.isfinite(errors[:, 0])
    weights = np.exp(-_SELECTIVITY * evidence / (evidence + 24) * (loss - loss.min(axis=0)))
    if seasons > 1:
        weights[-3:] *= _RARITY
    return weights / weights.sum(axis=0)


def exact_sequel(values: Floats, seasons: int, horizon: int) -> Floats:
    """Continues rows that change by one amount or one rate every period or year. NaN for the others."""
    by_amount = _steady_sequel(values, seasons, horizon)
    by_amount[~(values < 0).any(axis=-1, keepdims=True) & (by_amount < 0)] = 0
    logs = np.log(np.where((values <= 0).any(axis=-1, keepdims=True), np.nan, values))
    return np.where(np.isfinite(by_amount), by_amount, np.exp(_steady_sequel(logs, seasons, horizon)))


def _steady_sequel(values: Floats, seasons: int, horizon: int) -> Floats:
    sequel = np.full((len(values), horizon), np.nan)
    length, ahead = values.shape[-1], np.arange(horizon)
    for lag in (seasons, 1):
        if length <= lag:
            continue
        changes = values[:, lag:] - values[:, :-lag]
        change = observed_mean(changes)[:, None]
        uneven = np.abs(changes - change) > 1e-9 * observed_mean(np.abs(values))[:, None]
        steady = ~uneven.any(axis=-1) & (
            (np.isfinite(changes).sum(axis=-1) >= 3) | (change[:, 0] == 0) & (lag == 1)
        )
        years = np.pad(values[steady], ((0, 0), (-length % lag, 0)), constant_values=np.nan)
        years = years.reshape(len(years), -(-length // lag), lag)
        latest = observed_mean(years + change[steady, None] * np.arange(years.shape[1])[::-1, None], 1)
        sequel[steady] = latest[:, ahead % lag] + change[steady] * (ahead // lag + 1)
    return sequel
