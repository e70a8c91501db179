"""The Diebold-Mariano test of equal accuracy, for panels."""

import math

import numpy as np

from joulecast.data.series import Floats


def diebold_mariano(differences: Floats, horizon: int) -> tuple[float, float]:
    """The statistic and its two-sided p-value, or NaN for both where there are too few periods.

    `differences` has one mean loss difference per period. Averaging over entities first lets their errors be
    correlated in any way. The small-sample correction is Harvey, Leybourne and Newbold's.
    """
    from scipy.special import stdtr

    count = len(differences)
    if count <= max(2 * horizon, 3):
        return math.nan, math.nan
    centred = differences - differences.mean()
    covariances = np.array([centred[lag:] @ centred[: count - lag] / count for lag in range(horizon)])
    variance = covariances[0] + 2 * covariances[1:].sum()
    if variance <= 0:  # Bartlett's weights cannot give a negative variance
        variance = covariances[0] + 2 * covariances[1:] @ (1 - np.arange(1, horizon) / horizon)
    if variance <= 0:
        return math.nan, math.nan
    correction = math.sqrt((count + 1 - 2 * horizon + horizon * (horizon - 1) / count) / count)
    statistic = float(correction * differences.mean() / math.sqrt(variance / count))
    return statistic, float(2 * stdtr(count - 1, -abs(statistic)))
