"""A description of a model's past errors: their size by entity and horizon, tails and correlation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Flags, Floats, Series
from joulecast.data.trailing import lagged, recency

LEVELS = np.array([0.8, 0.95])
NORMAL_QUANTILES = np.array([1.2815515655446004, 1.959963984540054])
_PRIOR_FOLDS = 8.0  # an entity's own errors outweigh what the panel implies once it has this many folds
_ROUGHNESS_HALF_LIFE_YEARS = (18, 6)  # of annual data, and of faster data
_PRIOR_PERIODS = 4
_ROUNDING = 1e-10
_FACTORS = 8
_MOST_PASSING = 0.8  # of a one-step error's variance: few folds can hide a lasting part altogether
_INDEPENDENT_ENTITIES = 5  # entities err together, so a large panel is worth only a few series


@dataclass(frozen=True, eq=False)
class ErrorModel:
    relative: Flags
    """(entity,): errors are log ratios for a positive series, and otherwise multiples of `level`."""
    can_be_negative: Flags
    level: Floats
    size: Floats
    """(entity,)"""
    growth: Floats
    """(backtested horizon,), rising."""
    quantiles: Floats
    """Of an absolute error divided by `size` and `growth`, at LEVELS."""
    loadings: Floats
    """(part, factor, entity): what the lasting and the passing parts of entities' errors have in common."""
    passing: float
    """The variance, in squared units of `growth`, that does not carry into later periods."""
    count: int

    def among(self, present: Flags) -> "ErrorModel":
        """For a longer list of entities, of which those `present` are described here."""

        def placed(values: NDArray[Any], absent: float) -> NDArray[Any]:
            whole = np.full((*values.shape[:-1], len(present)), absent, dtype=values.dtype)
            whole[..., present] = values
            return whole

        return replace(
            self,
            relative=placed(self.relative, False),
            can_be_negative=placed(self.can_be_negative, True),
            level=placed(self.level, np.nan),
            size=placed(self.size, np.nan),
            loadings=placed(self.loadings, 0),
        )

    def spread(self, horizon: int) -> Floats:
        """By horizon. Past the backtest it keeps widening, at least as fast as a random walk's."""
        known = len(self.growth)
        power = np.log(self.growth[-1] / self.growth[-2]) / np.log(known / (known - 1)) if known > 1 else 0
        beyond = self.growth[-1] * (np.arange(known + 1, horizon + 1) / known) ** np.clip(power, 0.5, 1)
        return np.concatenate([self.growth[:horizon], beyond])

    def bases(self, values: Floats) -> Floats:
        """What the errors of `values` (..., entity, horizon) are shares of."""
        return np.where(self.relative[:, None], abs(values), self.level[:, None])

    def shares(self, standard: Floats, horizon: int) -> Floats:
        """The errors, given standardised ones that broadcast against (entity, horizon)."""
        errors = standard * (self.size[:, None] * self.spread(horizon)).astype(standard.dtype)
        return np.expm1(np.minimum(errors, 50), out=errors, where=self.relative[:, None])


def describe_errors(forecasts: Sequence[Floats], origins: Sequence[int], known: Series) -> ErrorModel | None:
    """`forecasts` are (entity, horizon), from `origins`. Only the actuals in `known` are compared."""
    relative = (known.values <= 0).sum(axis=-1) == 0
    level = np.nan_to_num(observed_mean(abs(known.values)))
    level = np.where(level > 0, level, 1)
    errors = np.full(
        (len(forecasts), len(level), max((each.shape[-1] for each in forecasts), default=0)), np.nan
    )
    for fold, (forecast, origin) in enumerate(zip(forecasts, origins, strict=True)):
        actual = known.window(origin + 1, origin + forecast.shape[-1])
        ratio = np.where(relative[:, None], forecast / np.where(actual > 0, actual, np.nan), 1)
        errors[fold, :, : forecast.shape[-1]] = np.where(
            relative[:, None], -np.log(np.clip(ratio, 0.05, 20)), (actual - forecast) / level[:, None]
        )
        errors[fold] /= _youth(known, origin)[:, None]
    seen = np.isfinite(errors)
    if not seen.any():
        return None
    errors = errors[seen.any(axis=(1, 2)), :, : np.flatnonzero(seen.any(axis=(0, 1)))[-1] + 1]
    errors[abs(errors) < _ROUNDING] = 0
    growth = _growth(abs(errors) / _nonzero(observed_mean(abs(errors), (0, 2)))[:, None])
    flat = errors / growth
    size, size_without_fold = _sizes(abs(flat), _roughness(known, relative, level))
    standard = flat / _nonzero(size_without_fold)[..., None]
    unit = np.nan_to_num(flat / _nonzero(np.sqrt(observed_mean(flat**2, (0, 2))))[:, None])
    seen = np.isfinite(errors)
    return ErrorModel(
        relative,
        (known.values < 0).sum(axis=-1) > 0,
        level,
        size * _youth(known, known.end),
        growth,
        _quantiles(standard),
        np.stack(
            [_loadings(*each) for each in (_by_year(unit, seen, known.frequency.per_year), (unit, seen))]
        ),
        _passing(unit, seen, growth),
        int(seen.sum()),
    )


def sorted_quantiles(values: Floats, probabilities: ArrayLike) -> Floats:
    """Along the first axis. NumPy sorts several times faster than it selects from unsorted values."""
    return np.quantile(np.sort(values, axis=0), np.asarray(probabilities), axis=0, overwrite_input=True)


def _nonzero(values: Floats) -> Floats:
    return np.where(values > 0, values, 1)


def _growth(absolute: Floats) -> Floats:
    """The best-fitting mix of a constant variance and one that grows with a power of the horizon."""
    totals, counts = np.nansum(absolute, axis=(0, 1)), np.isfinite(absolute).sum(axis=(0, 1))
    steps = np.arange(1, len(totals) + 1)
    curves = np.array(
        [
            np.sqrt(1 - share + share * steps**power)
            for power in (1, 1.5, 2)
            for share in np.geomspace(0.01, 1, 15)
        ]
    )
    misfit = counts.sum() * np.log(_nonzero((totals / curves).sum(axis=1))) + np.log(curves) @ counts
    return curves[misfit.argmin()]


def _youth(known: Series, origin: int) -> Floats:
    """How much more an entity errs for having shown little of its season and trend by `origin`."""
    years = (
        np.isfinite(known.values[:, : max(origin + 1 - known.start, 0)]).sum(axis=-1)
        / known.frequency.per_year
    )
    return np.sqrt(1 + 2 / np.maximum(years, 1) ** 2)


def _roughness(known: Series, relative: Flags, level: Floats) -> Floats:
    """How much each entity's yearly growth jumps about, against the panel's typical entity."""
    seasons = known.frequency.per_year
    logs = np.log(np.where(known.values > 0, known.values, np.nan))
    levels = np.where(relative[:, None], logs, known.values / level[:, None])
    growth = levels - lagged(levels, seasons)
    jumps = abs(growth - lagged(growth, 1))
    weights = np.isfinite(jumps) * recency(
        levels.shape[-1], _ROUGHNESS_HALF_LIFE_YEARS[seasons > 1] * seasons
    )
    totals, counts = np.nansum(jumps * weights, axis=-1), weights.sum(axis=-1)
    moves = totals > _ROUNDING * counts
    typical = np.median(totals[moves] / counts[moves]) if moves.any() else 1
    return (totals / typical + _PRIOR_PERIODS) / (counts + _PRIOR_PERIODS)


def _sizes(absolute: Floats, roughness: Floats) -> tuple[Floats, Floats]:
    """Each entity's mean error, drawn toward that of entities as rough; and the same with each fold left out.

    Tails are measured against the second, since a size that has seen an error makes it look small.
    """
    weights = np.isfinite(absolute).mean(axis=-1) ** 0.5
    totals = np.nan_to_num(observed_mean(absolute)) * weights
    own = totals.sum(axis=0) / _nonzero(weights.sum(axis=0))
    implied = roughness * np.median((own / roughness)[weights.any(axis=0)])

    def shrunk(total: Floats, weight: Floats) -> Floats:
        return (total + _PRIOR_FOLDS * implied) / (weight + _PRIOR_FOLDS)

    total, weight = totals.sum(axis=0), weights.sum(axis=0)
    is_exact = (total == 0) & (weight > 0)
    return np.where(is_exact, 0, shrunk(total, weight)), np.where(
        is_exact, np.nan, shrunk(total - totals, weight - weights)
    )


def _quantiles(standard: Floats) -> Floats:
    from scipy.special import stdtrit

    seen, absolute = np.isfinite(standard), abs(standard)
    moving = np.asarray((absolute > 0).any(axis=(0, 2)))
    if not moving.any():
        return np.zeros(len(LEVELS))
    measured = sorted_quantiles(absolute[seen & moving[:, None]], LEVELS)
    # Few errors show too little of their tails, so the quantiles widen as Student's t does.
    independent = seen.any(axis=(1, 2)).sum() * min(moving.sum(), _INDEPENDENT_ENTITIES)
    quantiles = measured * stdtrit(independent + 1, (1 + LEVELS) / 2) / NORMAL_QUANTILES
    return np.array(
        [quantiles[0], max(quantiles[1], quantiles[0] * NORMAL_QUANTILES[1] / NORMAL_QUANTILES[0])]
    )


def _loadings(unit: Floats, seen: Flags) -> Floats:
    rows = unit.swapaxes(1, 2)[seen.any(axis=1)]
    rows = rows / _nonzero(np.linalg.norm(rows, axis=0))
    if len(rows) > rows.shape[1]:
        strengths, directions = np.linalg.eigh(rows.T @ rows)
        factors = (directions * np.sqrt(np.maximum(strengths, 0))).T[-_FACTORS:]
    else:
        factors = np.linalg.eigh(rows @ rows.T)[1].T[-_FACTORS:] @ rows
    return np.pad(factors, ((min(_FACTORS, rows.shape[1]) - len(factors), 0), (0, 0)))


def _by_year(unit: Floats, seen: Flags, seasons: int) -> tuple[Floats, Flags]:
    """Sums over each year of the horizon, in which the passing part of an error cancels."""
    starts = np.arange(0, unit.shape[-1], seasons)
    return np.add.reduceat(unit, starts, axis=-1), np.logical_or.reduceat(seen, starts, axis=-1)


def _passing(unit: Floats, seen: Flags, growth: Floats) -> float:
    """How far the errors' covariance between horizons falls short of a random walk's."""
    rows, present = unit.reshape(-1, len(growth)), seen.reshape(-1, len(growth)).astype(np.float64)
    pairs, counts = np.triu_indices(len(growth), 1), present.T @ present
    # Of the nearer error's variance, so that far horizons do not drown the others.
    share = 1 / growth[:, None] ** 2
    shortfall = (counts - rows.T @ rows * growth / growth[:, None])[pairs].sum()
    return float(
        np.clip(shortfall / ((counts * share)[pairs].sum() or np.inf), 0, _MOST_PASSING * growth[0] ** 2)
    )
