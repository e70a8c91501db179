"""Turns values as offices report them, such as year to date, into each period's own."""

from dataclasses import replace

import numpy as np

from joulecast.data.series import Joint, Series
from joulecast.periods import Frequency


def differenced(series: Series) -> Series:
    """Each period's own amount from year-to-date values. A fall is a revision, and is masked."""
    frequency = series.frequency
    year = Frequency.ANNUAL.containing(frequency.first_day(series.start))
    series = series.between(int(frequency.containing(Frequency.ANNUAL.first_day(year))), series.end)
    steps = np.arange(series.values.shape[-1])
    years = Frequency.ANNUAL.containing(frequency.first_day(series.periods))
    year_start = np.searchsorted(years, years)
    seen = np.isfinite(series.values)
    latest = np.maximum.accumulate(np.where(seen, steps, -1), axis=-1)
    before = np.pad(latest[:, :-1], ((0, 0), (1, 0)), constant_values=-1)
    earlier = np.where(before >= year_start, np.take_along_axis(series.values, before, axis=-1), 0)
    first = np.maximum(before + 1, year_start)
    amounts = series.values - earlier
    alone = (first == steps) & (amounts >= 0)
    rows, lasts = np.nonzero(seen & ~alone & ((amounts >= 0) | (first == steps)))
    joint = tuple(
        Joint(series.entities[row], series.start + int(low), series.start + int(last), float(total))
        for row, low, last, total in zip(rows, first[rows, lasts], lasts, amounts[rows, lasts], strict=True)
    )
    return replace(series, values=np.where(alone, amounts, np.nan), joint=joint).until(series.end)
