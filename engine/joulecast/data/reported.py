"""Turns values as offices report them, such as year to date, into each period's own."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import latest_marked
from joulecast.data.series import Flags, Floats, Joint, Series
from joulecast.periods import Frequency, Ordinals

BASE_LEVEL = 100.0


def differenced(series: Series, year_ends: int = 12) -> tuple[Series, Flags]:
    """Each period's own amount from year-to-date values, and where they fell: a revision, which is masked."""
    series = series.between(series.start - series.frequency.per_year - 1, series.end)
    steps = np.arange(series.values.shape[-1])
    year_start = _year_starts(series, year_ends)
    seen = np.isfinite(series.values)
    before = np.pad(latest_marked(seen)[:, :-1], ((0, 0), (1, 0)), constant_values=-1)
    earlier = np.where(before >= year_start, np.take_along_axis(series.values, before, axis=-1), 0)
    first = np.maximum(before + 1, year_start)
    amounts = _without_float_dust(series.values - earlier, series.values)
    alone = (first == steps) & (amounts >= 0)
    rows, lasts = np.nonzero(seen & ~alone & ((amounts >= 0) | (first == steps)))
    joint = tuple(
        Joint(series.entities[row], series.start + int(low), series.start + int(last), float(total))
        for row, low, last, total in zip(rows, first[rows, lasts], lasts, amounts[rows, lasts], strict=True)
    )
    return replace(series, values=np.where(alone, amounts, np.nan), joint=joint), amounts < 0


def chained(series: Series, is_percent: bool, year_ends: int | None = None) -> tuple[Series, Flags]:
    """A level from changes on the year before, and the values that no chain reaches.

    Each period of the year before an entity's first value is 100. With `year_ends`, the changes are
    in year-to-date totals, and so is the result.
    """
    season = series.frequency.per_year
    series = series.between(series.start - season, series.end)
    ratios = series.values / 100 + is_percent
    steps = np.arange(ratios.shape[-1])
    first = np.isfinite(ratios).argmax(axis=-1)[:, None]
    base = BASE_LEVEL * (1 if year_ends is None else steps - _year_starts(series, year_ends) + 1)
    levels = np.full_like(ratios, np.nan)
    for step in steps[season:]:
        year_before = np.where(
            step < first[:, 0] + season, np.broadcast_to(base, steps.shape)[step], levels[:, step - season]
        )
        levels[:, step] = year_before * np.where(ratios[:, step] > 0, ratios[:, step], np.nan)
    return series.with_values(levels), np.isfinite(ratios) & np.isnan(levels)


def with_january_in_february(series: Series) -> Series:
    series = series.between(series.start - 1, series.end)
    values = series.values
    has_no_january = ~(np.abs(np.roll(values, 1, axis=-1)) > 0)  # empty, or filled with a zero
    rows, steps = np.nonzero((series.periods % 12 == 1) & np.isfinite(values) & has_no_january)
    joint = tuple(
        Joint(series.entities[row], int(february) - 1, int(february), float(total))
        for row, february, total in zip(rows, series.start + steps, values[rows, steps], strict=True)
    )
    values[rows, steps] = values[rows, steps - 1] = np.nan
    return replace(series, joint=series.joint + joint)


def _year_starts(series: Series, year_ends: int) -> Ordinals:
    """For each step, the step at which its year began."""
    middle = (series.frequency.first_day(series.periods) + series.frequency.last_day(series.periods)) // 2
    years = (Frequency.MONTHLY.containing(middle) - year_ends) // 12
    return np.arange(len(years)) if series.frequency is Frequency.ANNUAL else np.searchsorted(years, years)


def _without_float_dust(differences: Floats, operands: Floats) -> Floats:
    """357.4 - 328.9 is 28.5, not 28.499999999999993."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(13 - np.ceil(np.log10(np.abs(operands))), 0, 22)
        return np.where(np.abs(operands) < 1e13, np.round(differences * scale) / scale + 0.0, differences)
