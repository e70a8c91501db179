"""Estimates how much passing causes, such as moving holidays or unusual weather, move one series."""

import numpy as np

from joulecast.data.series import Floats

USUAL_EFFECT = 0.06
"""The prior standard deviation of a coefficient, as a share of the period's demand."""
HUBER_LIMIT = 1.345
ROUNDS = 12


def passing_effects(values: Floats, regressors: Floats, per_year: int) -> Floats:
    """One coefficient per column of `regressors`, for `values` on a relative scale. Gaps are skipped.

    A Huber regression beside a fixed season and a trend that may bend twice a year. Ten years give a
    holiday only ten observations, and regressors overlap, so coefficients shrink toward 0 as noise grows.
    """
    steps, seen = np.arange(len(values)), np.isfinite(values)
    if not regressors.shape[1] or seen.sum() <= 2 * per_year:
        return np.zeros(regressors.shape[1])
    spacing = max(per_year // 2, 4)
    trend = np.maximum(1 - np.abs(steps[:, None] - np.arange(0, len(values) + spacing, spacing)) / spacing, 0)
    design = np.hstack([regressors, np.eye(per_year)[steps % per_year], trend])[seen]
    is_effect = np.arange(design.shape[1]) < regressors.shape[1]
    wanted, weights, noise = values[seen] - values[seen].mean(), np.ones(len(design)), 0.0
    for _ in range(ROUNDS):
        penalty = np.diag(is_effect * (noise / USUAL_EFFECT) ** 2 + 1e-8)
        coefficients = np.linalg.solve(design.T * weights @ design + penalty, design.T * weights @ wanted)
        errors = np.abs(wanted - design @ coefficients)
        noise = max(np.median(errors) / 0.6745, 1e-6) / np.sqrt(max(1 - design.shape[1] / len(design), 0.1))
        weights = 1 / np.maximum(errors / (HUBER_LIMIT * noise), 1)
    return coefficients[is_effect]
