"""Puts series whose years end in different months on one footing.

A fiscal year has the ordinal of the calendar year in which it ends. An input joins it by moving along
its own axis, so that April is the first month of every year. Its `Lag` keeps the real publication days.
"""

from dataclasses import replace

from joulecast.data.resample import roll_up
from joulecast.data.series import Series
from joulecast.errors import Key, Notice, Problem, UserError
from joulecast.periods import Frequency, Period
from joulecast.spec.datasets import MONTHS

_STATE_IT = "State `fiscal_year` for its dataset, as in `fiscal_year: {ends: March}`."


def in_years_ending(series: Series, month: int | None) -> Series:
    """`series` counted in years that end in `month`. Days and weeks become months first."""
    if month is None or series.year_ends in (None, month):
        return series
    if series.frequency.per_year > 12:
        series = roll_up(series, Frequency.MONTHLY)
    steps, lag = _steps(series.frequency, series.year_ends, month), series.release_lag
    return replace(
        series,
        start=series.start + steps,
        joint=tuple(each._replace(first=each.first + steps, last=each.last + steps) for each in series.joint),
        release_lag=replace(lag, early=lag.early + steps * 12 // series.frequency.per_year),
        year_ends=month,
    )


def moved(period: Period, old: int | None, new: int | None) -> Period:
    """Where `in_years_ending` takes a period, from years that end in the month `old`."""
    if old != new and period.frequency.per_year > 12:
        period = Period(Frequency.MONTHLY, period.last(Frequency.MONTHLY))
    return replace(period, ordinal=period.ordinal + _steps(period.frequency, old, new))


def placed(period: Period, month: int | None) -> Period:
    """A period that a spec states, among years that end in `month`. A year is taken to be one of those."""
    return period if period.frequency is Frequency.ANNUAL else moved(period, 12, month)


def _steps(frequency: Frequency, old: int | None, new: int | None) -> int:
    """The nearest whole number of periods. A tie pairs a year with the earlier of the two that it meets."""
    months = 12 // min(frequency.per_year, 12)
    return (old - new + months // 2) // months if old and new else 0


def pairing(series: Series, name: str, month: int | None, key: Key) -> list[Notice]:
    """How `series` joins the years of `name`, which end in `month`. Raises where that cannot be known."""
    own, frequency = series.year_ends, series.frequency
    if own == month:
        return []
    if own is None or month is None:
        unknown, other = (series.name, name) if own is None else (name, series.name)
        what = f"'{unknown}' has years like 2019/20, and '{other}' cannot be joined to it without their end."
        raise UserError(Problem(what, _STATE_IT, key))
    if frequency.per_year >= 12 or (own - month) % (12 // frequency.per_year) == 0:
        text = f"{series.name} is rolled up over the years of {name}, {_months(month)}."
        return [Notice("fiscal", text, series.name)]
    if frequency is Frequency.QUARTERLY:
        what = f"The years of '{name}' run {_months(month)}, which splits a quarter of '{series.name}'."
        paired = "Each year takes the four quarters that cover most of it."
    else:
        what = f"The years of '{name}' run {_months(month)}, and those of '{series.name}' {_months(own)}."
        example = _span(2020 - _steps(frequency, own, month), own)
        paired = (
            f"Each is paired with the one that covers most of it: {example} "
            f"goes with {_span(2020, month)}, and is called 2020 in scenarios and results."
        )
    fix = f"Supply '{series.name}' by month, or for the same years."
    if series.is_weather and frequency is Frequency.ANNUAL:  # one year's weather says nothing of the next's
        raise UserError(Problem(what, fix, key))
    return [Notice("fiscal", f"{what} {paired} {fix}", series.name, warning=True)]


def _months(ends: int) -> str:
    return f"{MONTHS[ends % 12].title()} to {MONTHS[ends - 1].title()}"


def _span(year: int, ends: int) -> str:
    return str(year) if ends == 12 else f"{year - 1}/{year % 100}"
