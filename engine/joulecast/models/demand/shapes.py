"""Draws each entity's seasonal shape toward the kinds of shape that the panel shows."""

import numpy as np

from joulecast.data.series import Floats
from joulecast.models.demand.regression import SMALLEST_PANEL, noise_of
from joulecast.models.demand.response import Cleaned

_PASSING_SHARE = 0.7  # of a one-step error's variance: the part that blurs a season and is not a new level
_REMEMBERED_YEARS = 6
_LEAST_VARIETY = 1e-5


def seasonal_correction(cleaned: Cleaned) -> Floats:
    """(entity, horizon) to add to a forecast. It is largest for a young or noisy series.

    The panel's shapes give a normal prior, so a pattern that many share stays and a lone wiggle fades.
    """
    known = cleaned.years[:, 0] >= 1
    correction = np.zeros(cleaned.smoothed.season.shape)
    if known.sum() >= SMALLEST_PANEL:
        shapes = cleaned.smoothed.season[known]
        apart = shapes - shapes.mean(axis=0)
        variety, patterns = np.linalg.eigh(apart.T @ apart / len(apart))
        years = np.minimum(cleaned.years[known], _REMEMBERED_YEARS)
        doubt = _PASSING_SHARE * noise_of(cleaned.smoothed.surprises[known]) ** 2 / years
        correction[known] = -(apart @ patterns * doubt / (doubt + variety + _LEAST_VARIETY)) @ patterns.T
    return correction[:, np.arange(cleaned.horizon) % cleaned.seasons]
