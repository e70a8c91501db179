"""Amounts that are stated for a few periods and hold for all."""

from collections.abc import Mapping

import numpy as np

from joulecast.data.fiscal import placed
from joulecast.data.series import Floats, Series
from joulecast.periods import Frequency, Ordinals, Period


def ramp(points: Mapping[Period, float] | float, like: Series, periods: Ordinals, before: float) -> Floats:
    """`before` until the first point, linear between points and constant after the last.

    The line is drawn in the points' own periods, so that an amount stated for a year is that year's mean.
    """
    if not isinstance(points, Mapping):
        return np.full(len(periods), points, dtype=np.float64)
    points = {placed(period, like.year_ends): amount for period, amount in points.items()}
    finest = max((period.frequency for period in points), key=lambda each: each.per_year)
    finest = Frequency.MONTHLY if finest.per_year > 12 else finest
    anchors = {
        at: amount for period, amount in points.items() for at in (period.first(finest), period.last(finest))
    }
    places, amounts = zip(*sorted(anchors.items()), strict=True)
    return np.interp(
        months_of(like.frequency, periods) // (12 // finest.per_year), places, amounts, left=before
    ).mean(-1)


def months_of(frequency: Frequency, periods: Ordinals) -> Ordinals:
    """(period, month within it)."""
    length = 12 // frequency.per_year
    return periods[:, None] * length + np.arange(length)
