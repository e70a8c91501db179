"""Robust regressions that lean on a prior, so that they give an answer however few rows there are."""

from typing import NamedTuple

import numpy as np

from joulecast.data.series import Floats
from joulecast.data.trailing import observed_median

SMALLEST_PANEL = 5
_TYPICAL_NOISE = 0.02
_DEGREES_OF_FREEDOM = 5
_ROUNDS = 6
_FIRST_FREEDOM = 100
_SHARED_CORRELATION = 0.7
_SMALLEST_SHOCK = 1e-3
_PINNED = 1e14


class Prior(NamedTuple):
    """One value per term."""

    mean: Floats
    spread: Floats
    low: Floats | float = -np.inf
    high: Floats | float = np.inf


class Shrunk(NamedTuple):
    common: Floats
    common_error: Floats
    each: Floats
    """(entity, term)"""
    each_error: Floats


def noise_of(residuals: Floats) -> Floats:
    """(entity, 1): a robust standard deviation, never zero."""
    count = np.isfinite(residuals).sum(axis=-1)
    own = 1.48 * np.nan_to_num(observed_median(np.abs(residuals)))
    return ((count * own + 2 * _TYPICAL_NOISE) / (count + 2))[:, None]


def shrunk_regression(
    terms: Floats,
    target: Floats,
    weights: Floats,
    prior: Prior,
    shared_shocks: bool = False,
    free_start: bool = False,
) -> Shrunk:
    """Each entity's coefficients, drawn toward the panel's as far as the entities turn out to agree.

    `terms` is (entity, row, term) and `target` (entity, row), NaN for a row to skip. Errors are Student's t.
    With `shared_shocks`, each row also has an error that all entities share, so that one recession in
    fifty states is not taken for fifty pieces of evidence. With `free_start`, the first round hardly pools:
    on few rows, an entity that differs from the rest would otherwise pass for a noisy one.
    """
    count, _, width = terms.shape
    known, filled = np.isfinite(target), np.nan_to_num(target)
    each = np.tile(prior.mean, (count, 1))
    between = np.diag((prior.spread / 2) ** 2)
    shocks, crowded = np.zeros(target.shape[1]), known.sum(axis=0) >= SMALLEST_PANEL
    for round_ in range(_ROUNDS):
        misfit = target - (terms @ each[..., None])[..., 0]
        residuals = misfit - shocks
        noise = noise_of(residuals)
        # The first round is least squares, or one large step that a term explains would pass for an outlier.
        surprise = np.nan_to_num(residuals / noise) ** 2 if round_ else 1
        weight = known * weights * (_DEGREES_OF_FREEDOM + 1) / (_DEGREES_OF_FREEDOM + surprise) / noise**2
        weighted = (terms * weight[..., None]).swapaxes(1, 2)
        information, evidence = weighted @ terms, weighted @ filled[..., None]
        is_free = free_start and not round_
        pull = np.linalg.inv(_FIRST_FREEDOM * between if is_free else between)
        doubt = np.linalg.inv(information + pull)
        pooled = (pull @ doubt @ information).sum(axis=0) + np.diag(prior.spread**-2.0)
        pooled_evidence = (pull @ doubt @ evidence).sum(axis=0)[:, 0] + prior.mean / prior.spread**2
        if shared_shocks and round_ and crowded.any():
            # The shocks are solved for jointly with the common coefficients, by block elimination.
            variance = np.mean(observed_median(misfit[:, crowded], 0) ** 2) + _SMALLEST_SHOCK**2
            absorbed = doubt @ weighted
            link = (pull @ absorbed).sum(axis=0)
            system = np.diag(weight.sum(axis=0) + 1 / variance)
            system -= np.tensordot(weighted, absorbed, ((0, 1), (0, 1)))
            alone = np.linalg.solve(system, (weight * filled).sum(axis=0) - (absorbed * evidence).sum((0, 1)))
            rivalry = np.linalg.solve(system, link.T)
            pooled -= link @ rivalry
            common = _within_bounds(pooled, pooled_evidence - link @ alone, prior)
            shocks = alone - rivalry @ common
            evidence -= weighted @ shocks[:, None]
        else:
            common = _within_bounds(pooled, pooled_evidence, prior)
        each = _within_bounds(information + pull, evidence[..., 0] + pull @ common, prior)
        if not is_free:
            apart = each - common
            between = (apart.T @ apart + doubt.sum(axis=0) + np.diag((prior.spread / 10) ** 2)) / (count + 1)
            between *= _SHARED_CORRELATION + (1 - _SHARED_CORRELATION) * np.eye(width)
    common_doubt, shared = np.linalg.inv(pooled), doubt @ pull
    each_doubt = doubt + shared @ common_doubt @ shared.swapaxes(1, 2)
    return Shrunk(
        common, np.sqrt(np.abs(common_doubt.diagonal())), each, np.sqrt(np.abs(each_doubt.diagonal(0, 1, 2)))
    )


def _within_bounds(information: Floats, evidence: Floats, prior: Prior) -> Floats:
    """Solves, pins the coefficient furthest past a bound, and solves again for the others."""
    width = evidence.shape[-1]
    pinned, pinned_at = np.zeros(evidence.shape, dtype=bool), np.zeros(evidence.shape)
    for _ in range(width + 1):
        firmness = _PINNED * pinned
        system = information + firmness[..., None] * np.eye(width)
        free = np.linalg.solve(system, (evidence + firmness * pinned_at)[..., None])[..., 0]
        bounded = np.where(pinned, pinned_at, np.clip(free, prior.low, prior.high))
        excess = np.abs(free - bounded) * ~pinned
        if not excess.any():
            break
        pinned |= (excess > 0) & (excess == excess.max(axis=-1, keepdims=True))
        pinned_at = bounded
    return bounded


def median_regression(
    terms: Floats, target: Floats, weights: Floats, prior: Floats, penalty: float
) -> Floats:
    """Close to least absolute errors, with a ridge toward `prior`. Rows are in units of their noise."""
    coefficients = prior
    for _ in range(4):
        size = np.abs(target - terms @ coefficients)
        weighted = terms.T * (weights / np.maximum(size, 0.5) / np.maximum(size / 6, 1))
        system = weighted @ terms + penalty * np.eye(len(prior))
        coefficients = np.linalg.solve(system, weighted @ target + penalty * prior)
    return coefficients
