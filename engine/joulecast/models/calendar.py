"""Moving holidays, month length and working days, as arrays over the periods from `first` to `last`."""

from datetime import date
from functools import cache
from typing import get_args

import numpy as np

from joulecast.data.history import History
from joulecast.data.series import Floats, Series
from joulecast.errors import Notice, Problem, UserError
from joulecast.periods import EPOCH, Frequency, Ordinals
from joulecast.spec.calendar import Calendar, Weekday

DAYS_PER_YEAR = 365.25
TABULATED_YEARS = range(1925, 2101)


def holiday_shares(calendar: Calendar, frequency: Frequency, first: int, last: int) -> dict[str, Floats]:
    """The share of each window's days that falls in each period, by names such as `easter_during`."""
    edges = frequency.first_day(np.arange(first, last + 2))
    shares = {}
    for name, holiday in sorted(calendar.holidays.items()):
        dates = np.array([day.ordinal for day in holiday.dates] or _built_in_dates(name, edges))
        windows = holiday.windows(name)
        starts = (-windows.before, 0, windows.during)
        for window, start, length in zip(windows._fields, starts, windows, strict=True):
            if length:
                elapsed = np.clip(edges[:, None] - (dates + start), 0, length).sum(axis=-1)
                shares[f"{name}_{window}"] = np.diff(elapsed) / length
    return shares


def working_days(calendar: Calendar, frequency: Frequency, first: int, last: int) -> Ordinals:
    edges = frequency.first_day(np.arange(first, last + 2)).astype("datetime64[D]")
    week = [day not in calendar.weekend for day in get_args(Weekday)]
    years = range(first // frequency.per_year, last // frequency.per_year + 1) if calendar.country else ()
    days_off = [day for year in years for day in _public_holidays(calendar.country, year)]
    return np.busday_count(edges[:-1], edges[1:], weekmask=week, holidays=days_off)


def period_lengths(history: History, first: int, last: int) -> Floats:
    """What to divide the target by: each period's length against the average, or 1 where it plays no part."""
    frequency = history.frequency
    if history.calendar.month_length and history.target.aggregate == "sum" and frequency.per_year > 1:
        return frequency.days(np.arange(first, last + 1)) * frequency.per_year / DAYS_PER_YEAR
    return np.ones(last - first + 1)


def daily_rate(history: History) -> Series:
    """The target as if every period had the average length."""
    target = history.target.with_joint_shared()
    return target.with_values(target.values / period_lengths(history, target.start, target.end))


def calendar_regressors(calendar: Calendar, frequency: Frequency, first: int, last: int) -> dict[str, Floats]:
    """The holiday shares and `working_days`, the share of days that are worked. None for annual data."""
    if frequency.per_year == 1:
        return {}
    regressors = holiday_shares(calendar, frequency, first, last)
    if calendar.working_days:
        days = frequency.days(np.arange(first, last + 1))
        regressors["working_days"] = working_days(calendar, frequency, first, last) / days
    return regressors


def calendar_notices(history: History) -> list[Notice]:
    """A user's own holiday whose dates end with the history is absent from every forecast."""
    end = int(history.frequency.last_day(history.origin))
    return [
        Notice("calendar", f"'{name}' has no date after {holiday.dates[-1]}, so no forecast includes it.")
        for name, holiday in history.calendar.holidays.items()
        if holiday.dates and holiday.dates[-1].ordinal <= end
    ]


def _built_in_dates(name: str, edges: Ordinals) -> list[int]:
    first, last = Frequency.ANNUAL.containing([edges[0], edges[-1] - 1]).tolist()
    if first not in TABULATED_YEARS or last not in TABULATED_YEARS:
        known = f"{TABULATED_YEARS[0]} to {TABULATED_YEARS[-1]}"
        what = f"The dates of '{name}' are built in for {known}, and {first} to {last} are needed."
        raise UserError(Problem(what, "List its `dates`.", key=("calendar", "holidays", name)))
    return _tabulated(name)


@cache
def _tabulated(name: str) -> list[int]:
    from dateutil.easter import easter
    from holidays.calendars import _ChineseLunisolar, _HinduLunisolar, _IslamicLunar

    if name == "easter":
        return [(easter(year) - EPOCH).days - 2 for year in TABULATED_YEARS]
    if name == "ramadan":  # it can begin twice in one year
        found = {day for year in TABULATED_YEARS for day, _ in _IslamicLunar().ramadan_beginning_dates(year)}
    else:
        of_year = (
            _HinduLunisolar().diwali_date if name == "diwali" else _ChineseLunisolar().lunar_new_year_date
        )
        found = {day for year in TABULATED_YEARS if (day := of_year(year)[0])}
    return sorted((day - EPOCH).days for day in found)


@cache
def _public_holidays(country: str, year: int) -> tuple[date, ...]:
    from holidays import country_holidays

    return tuple(country_holidays(country, years=year))
