"""Reads a column of period spellings at a declared frequency."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain

import numpy as np

from joulecast.data.reading.ledger import quoted
from joulecast.data.reading.spellings import CENTURY_PIVOT, Meaning, Meanings, formatted, meanings
from joulecast.data.series import Flags
from joulecast.periods import EPOCH, Frequency, Ordinals
from joulecast.spec.datasets import FiscalYear

FREQUENCY_OF_UNIT = {frequency.noun: frequency for frequency in Frequency}
_DATE_ORDERS = {"day first": "%d{0}%m{0}{1}", "month first": "%m{0}%d{0}{1}", "year first": "{1}{0}%m{0}%d"}


class UnclearPeriods(Exception):
    """A column that can be read in more than one way."""

    def __init__(self, position: int, what: str, fix: str) -> None:
        self.position, self.what, self.fix = position, what, fix


@dataclass(frozen=True)
class Dates:
    """One entry per spelling."""

    first: Ordinals
    last: Ordinals
    """Later than `first` for a span, such as January and February together."""
    is_read: Flags
    units: list[str]
    """What the spelling names, whether or not that suits the frequency. Empty if it names nothing."""
    assumed: list[str]
    is_fiscal: bool = False
    """Whether they are years that are spelt as fiscal ones."""


def meanings_of(spelling: str, time_format: str | None) -> Meanings:
    return formatted(spelling, time_format) if time_format else meanings(spelling)


def read_dates(
    spellings: Sequence[str],
    frequency: Frequency,
    time_format: str | None = None,
    fiscal: FiscalYear | None = None,
) -> Dates:
    options = [meanings_of(text, time_format) for text in spellings]
    conventions = _conventions(spellings, options, frequency)

    @cache
    def dates_in(order: str) -> Dates:
        chosen = [meaning_under(found, (*conventions, order, "")) for found in options]
        return _dates(chosen, frequency, fiscal)

    return dates_in(
        date_order(spellings, options, lambda order: dates_in(order).last.tolist(), distinct=True)
    )


def date_order(
    spellings: Sequence[str],
    options: Sequence[Meanings],
    periods_in: Callable[[str], Sequence[Hashable]],
    distinct: bool = False,
) -> str:
    """Whether 01/02/2020 is day or month first: the order that reads the most of its column.

    With `distinct`, a tie goes to the order under which more spellings are periods of their own.
    """
    counts = Counter(chain.from_iterable(options))
    merit = {
        order: (counts[order], len(set(periods_in(order))) if distinct else 0)
        for order in _DATE_ORDERS
        if counts[order]
    }
    best, *rivals = [order for order in merit if merit[order] == max(merit.values())] or [""]
    for rival in rivals:
        pairs = enumerate(zip(periods_in(best), periods_in(rival), strict=True))
        at = next((at for at, (one, other) in pairs if one != other), None)
        # Points mean day first.
        if at is not None and not (best == "day first" and re.match(r"\d+\.\d+\.", spellings[at])):
            raise _two_orders(at, spellings[at], best, rival)
    return best


def _two_orders(position: int, spelling: str, *orders: str) -> UnclearPeriods:
    mark = re.findall(r"\D|$", spelling)[0]
    year = "%Y" if re.search(r"\d{4}", spelling) else "%y"
    formats = " or ".join(f'`time_format: "{_DATE_ORDERS[order].format(mark, year)}"`' for order in orders)
    what = f"{quoted(spelling)} can be read {' or '.join(orders)}, and no other date shows which."
    return UnclearPeriods(position, what, f"State {formats} for the dataset.")


def _conventions(spellings: Sequence[str], options: Sequence[Meanings], frequency: Frequency) -> list[str]:
    """The conventions that the column as a whole bears out."""
    options = [found for found in options if found]
    counts = Counter(chain.from_iterable(options))

    def share(convention: str) -> float:
        return counts[convention] / max(len(options), 1)

    conventions = []
    if frequency is Frequency.ANNUAL and share("year span") > 0.5:
        conventions.append("year span")
    if frequency is Frequency.QUARTERLY and share("quarter number") == 1:
        conventions.append("quarter number")
    if frequency is Frequency.WEEKLY:
        conventions.append("week number")
    if share("count") > 0.5 or all(found[""].unit == "day" for found in options if "" in found):
        conventions.append("count")
    if share("month 1"):
        # A spreadsheet writes 2020.10 back as 2020.1, and only the other months show whether it did.
        has_short_months = any(re.fullmatch(r"\d{4}\.(10|[2-9])", text) for text in spellings)
        has_padded_months = any(re.fullmatch(r"\d{4}\.0\d", text) for text in spellings)
        if has_short_months != has_padded_months:
            conventions.append("month 1" if has_short_months else "month 10")
    return conventions


def meaning_under(found: Meanings, conventions: Sequence[str]) -> Meaning | None:
    for convention in conventions:
        if convention in found:
            return found[convention]
    return None


def _dates(chosen: Sequence[Meaning | None], frequency: Frequency, fiscal: FiscalYear | None) -> Dates:
    assumed = _assumptions(chosen, frequency, fiscal)
    units = [meaning.unit if meaning else "" for meaning in chosen]
    fitting = {unit for unit, own in FREQUENCY_OF_UNIT.items() if own.per_year >= frequency.per_year}
    is_read = np.array([unit in fitting for unit in units], dtype=bool)
    bounds = np.array([_bounds(meaning, fiscal) if meaning else (0, 0) for meaning in chosen], dtype=np.int64)
    bounds = bounds.reshape(-1, 2)
    by_month = np.array([unit in ("month", "quarter", "year") for unit in units], dtype=bool)
    days = np.where(by_month[:, None], Frequency.MONTHLY.first_day(bounds), bounds)
    if frequency is Frequency.ANNUAL:
        is_fiscal = any(meaning and meaning.fiscal for meaning in chosen)
        # A fiscal year goes by the year in which it ends, so that it is never known before it is over.
        months = Frequency.MONTHLY.containing(days[:, 1]) + 12 - (fiscal.ends if fiscal else 12)
        return Dates(months // 12, months // 12, is_read, units, assumed, is_fiscal)
    return Dates(frequency.containing(days[:, 0]), frequency.containing(days[:, 1]), is_read, units, assumed)


def _bounds(meaning: Meaning, fiscal: FiscalYear | None) -> tuple[int, int]:
    """The first and last month of a month, quarter or year. For a day or a week, its first day twice."""
    if meaning.unit in ("day", "week"):
        calendar = date if meaning.unit == "day" else date.fromisocalendar
        day = calendar(meaning.year, meaning.first, meaning.last if meaning.unit == "day" else 1)
        return (day - EPOCH).days, (day - EPOCH).days
    ends = fiscal.ends if fiscal else 12
    is_named_by_start = bool(fiscal and fiscal.named_by == "start" and meaning.fiscal != "span" and ends < 12)
    start = 12 * (meaning.year + is_named_by_start - 1) + ends
    if meaning.unit == "year":
        return start, start + 11
    if meaning.unit == "quarter":
        return start + 3 * meaning.first - 3, start + 3 * meaning.last - 1
    if meaning.fiscal:
        return start + (meaning.first - 1 - ends) % 12, start + (meaning.last - 1 - ends) % 12
    return 12 * meaning.year + meaning.first - 1, 12 * meaning.year + meaning.last - 1


def _may_be_next_period(meaning: Meaning, frequency: Frequency) -> bool:
    if not meaning.is_off_midnight or meaning.unit != "day":
        return False
    day = _bounds(meaning, None)[0]
    return bool(frequency.containing(day) != frequency.containing(day + 1))


def _assumptions(
    chosen: Sequence[Meaning | None], frequency: Frequency, fiscal: FiscalYear | None
) -> list[str]:
    """What a reader should be told. Raises for what cannot be assumed."""
    assumed = []
    known = {at: meaning for at, meaning in enumerate(chosen) if meaning}
    for at, meaning in known.items():
        if meaning.fiscal and not fiscal and (meaning.unit, meaning.fiscal) != ("year", "span"):
            fix = "State it for the dataset, as in `fiscal_year: {ends: March, named_by: end}`."
            raise UnclearPeriods(
                at, "The periods are fiscal, and the spec does not say when the year ends.", fix
            )
    if frequency is Frequency.ANNUAL and (fiscal or any(meaning.fiscal for meaning in known.values())):
        assumed.append("each fiscal year is labelled with the calendar year in which it ends")
    if short := {meaning.year: at for at, meaning in known.items() if not meaning.has_century}:
        if 1900 + CENTURY_PIVOT in short and 1999 + CENTURY_PIVOT in short:
            what = "Years have two digits, and their century is unclear."
            raise UnclearPeriods(short[1900 + CENTURY_PIVOT], what, "Write them with four.")
        assumed.append(f"years of two digits were read as {min(short)} to {max(short)}")
    if known and all(_may_be_next_period(meaning, frequency) for meaning in known.values()):
        what = "Every time is late in a UTC day, so it may be midnight of the next day where it was measured."
        fix = "Write plain dates, convert them with `sql`, or state a `time_format` to take them as written."
        raise UnclearPeriods(min(known), what, fix)
    return assumed
