"""Intervals: an entity's straight from its errors, and any total's from joint paths."""

from collections.abc import Iterator

import numpy as np

from joulecast.data.hierarchy import Tree
from joulecast.data.series import Floats, Series
from joulecast.evaluation.annual import by_year
from joulecast.evaluation.errors import NORMAL_QUANTILES, ErrorModel, sorted_quantiles

BOUNDS = ("lo80", "hi80", "lo95", "hi95")
_PROBABILITIES = (0.1, 0.9, 0.025, 0.975)
_MOST_PATHS, _FEWEST_PATHS = 1000, 200
_PATH_CELLS, _CHUNK_CELLS = 50_000_000, 2_000_000


def intervals(
    errors: ErrorModel | None, values: Floats, certain: Floats, tree: Tree, actuals: Series | None = None
) -> tuple[Floats, Floats]:
    """Bounds by period (bound, node, horizon) and, given `actuals`, by year (bound, node, year).

    `values` is (batch, entity, horizon). Several futures in the batch are pooled, which makes a fan.
    `certain` is the part of them that adjustments added, which carries no error of the model's.
    """
    years = by_year(values[0], actuals).shape[-1] if actuals else 0
    by_period = np.full((len(BOUNDS), len(tree.nodes), values.shape[-1]), np.nan)
    yearly = np.full((len(BOUNDS), len(tree.nodes), years), np.nan)
    if errors is None and len(values) == 1:
        return by_period, yearly
    count, uncertain = len(tree.entities), values - certain
    if errors:
        sides = (errors.quantiles[:, None] * [-1, 1]).reshape(-1, 1, 1)
        by_period[:, :count] = values[0] + errors.bases(uncertain[0]) * errors.shares(sides, values.shape[-1])
    is_annual = actuals is not None and actuals.frequency.per_year == 1 and len(values) == 1
    if tree.aggregates or (actuals and not is_annual):
        totals, annual = [], []
        for paths in _paths(errors, values, uncertain) if errors else [values]:
            totals.append(tree.totals(paths))
            annual += [tree.summed(by_year(paths, actuals))] if actuals else []
        by_period[:, count:] = _bounds(np.concatenate(totals), tree.totals(values))
        if actuals and years:
            yearly = _bounds(np.concatenate(annual), tree.summed(by_year(values, actuals)))
    if errors:
        signed = errors.can_be_negative | (values < 0).any(axis=(0, 2))
        floor = tree.summed(np.where(signed, -np.inf, 0)[:, None])
        by_period, yearly = np.maximum(by_period, floor), np.maximum(yearly, floor)
    return by_period, by_period if is_annual else yearly


def _bounds(paths: Floats, centres: Floats) -> Floats:
    if not paths.size:
        return np.empty((len(BOUNDS), *paths.shape[1:]))
    *bounds, middle = sorted_quantiles(paths, (*_PROBABILITIES, 0.5))
    # Skewed errors add up to more than the sum of the forecasts, but the band belongs around that sum.
    return np.array(bounds) + (np.median(centres, axis=0) - middle)


def _paths(errors: ErrorModel, values: Floats, uncertain: Floats) -> Iterator[Floats]:
    """The same draws for every scenario, so that their bands differ only as their forecasts do."""
    cells, horizon, bases = values[0].size, values.shape[-1], errors.bases(uncertain)
    count = int(np.clip(_PATH_CELLS // cells, _FEWEST_PATHS, _MOST_PATHS))
    size = max(_CHUNK_CELLS // cells // 2, 1)
    random = np.random.default_rng(0)
    for first in range(0, count // 2, size):
        standard = _standard_errors(errors, random, min(size, count // 2 - first), horizon)
        futures = np.arange(first, first + len(standard)) % len(values) if len(values) > 1 else 0
        for sign in (1, -1):
            yield values[futures] + bases[futures] * errors.shares(sign * standard, horizon)


def _standard_errors(errors: ErrorModel, random: np.random.Generator, count: int, horizon: int) -> Floats:
    """(path, entity, horizon), with the measured quantiles and correlations."""
    _, factors, entities = errors.loadings.shape
    # Single precision halves the time, and its rounding is far below the noise of a thousand draws.
    loadings, spread = errors.loadings.astype(np.float32), errors.spread(horizon).astype(np.float32)
    own = np.sqrt(np.maximum(1 - (loadings**2).sum(axis=1), 0))[..., None]
    draws = random.standard_normal((2, count, factors + entities, horizon), dtype=np.float32)
    steps, passing = (
        shared.T @ each[:, :factors] + alone * each[:, factors:]
        for shared, alone, each in zip(loadings, own, draws, strict=True)
    )
    steps *= np.sqrt(np.maximum(np.diff(spread**2, prepend=np.float32(errors.passing)), 0))
    normal = (np.cumsum(steps, axis=-1) + errors.passing**0.5 * passing) / spread
    (inner, outer), (near, far) = errors.quantiles.tolist(), NORMAL_QUANTILES.tolist()
    tail = (outer - inner) / (far - near) - inner / near
    return normal * (inner / near) + tail * (normal - np.clip(normal, -near, near))
