"""Periods as consecutive integers, so that a lag is a subtraction and a gap stays a gap.

An annual ordinal is the year, a quarterly one `4 * year + quarter - 1` and a monthly one
`12 * year + month - 1`. Days count from 1970-01-01, and weeks are ISO weeks, Monday to Sunday.
"""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ordinals = NDArray[np.int64]
EPOCH = date(1970, 1, 1)
_EPOCH_MONTH = 12 * EPOCH.year
_EPOCH_WEEKDAY = EPOCH.weekday()


class Frequency(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    MONTHLY = "monthly"
    QUARTERLY = "quarterly"
    ANNUAL = "annual"

    @property
    def per_year(self) -> int:
        return {"daily": 365, "weekly": 52, "monthly": 12, "quarterly": 4, "annual": 1}[self]

    @property
    def noun(self) -> str:
        nouns = {"daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter"}
        return nouns.get(self, "year")

    def first_day(self, ordinals: ArrayLike) -> Ordinals:
        periods = np.asarray(ordinals, dtype=np.int64)
        if self is Frequency.DAILY:
            return periods
        if self is Frequency.WEEKLY:
            return periods * 7 - _EPOCH_WEEKDAY
        months = periods * (12 // self.per_year) - _EPOCH_MONTH
        return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)

    def last_day(self, ordinals: ArrayLike) -> Ordinals:
        return self.first_day(np.asarray(ordinals) + 1) - 1

    def days(self, ordinals: ArrayLike) -> Ordinals:
        return self.last_day(ordinals) - self.first_day(ordinals) + 1

    def containing(self, days: ArrayLike) -> Ordinals:
        """The period that holds each day."""
        numbers = np.asarray(days, dtype=np.int64)
        if self is Frequency.DAILY:
            return numbers
        if self is Frequency.WEEKLY:
            return (numbers + _EPOCH_WEEKDAY) // 7
        months = numbers.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) + _EPOCH_MONTH
        return months // (12 // self.per_year)

    def label(self, ordinal: int | np.integer) -> str:
        if self in (Frequency.DAILY, Frequency.WEEKLY):
            day = EPOCH + timedelta(int(self.first_day(ordinal)))
            return day.isoformat() if self is Frequency.DAILY else day.strftime("%G-W%V")
        year, season = divmod(int(ordinal), self.per_year)
        return {1: f"{year}", 4: f"{year}Q{season + 1}", 12: f"{year}-{season + 1:02}"}[self.per_year]

    def labels(self, ordinals: ArrayLike) -> NDArray[Any]:
        distinct, positions = np.unique(np.asarray(ordinals, dtype=np.int64), return_inverse=True)
        return np.array([self.label(ordinal) for ordinal in distinct], dtype=object)[positions]

    def span_label(self, first: int, last: int) -> str:
        return self.label(first) if first == last else f"{self.label(first)} to {self.label(last)}"


@dataclass(frozen=True)
class Period:
    """A period as a spec writes it, which may be coarser or finer than the series it refers to."""

    frequency: Frequency
    ordinal: int

    @classmethod
    def parse(cls, text: str) -> "Period":
        """Reads 2021, 2021Q3, 2021-07 (also 2021.07 and 2021M07), 2021-W27 and 2021-07-31."""
        match = re.fullmatch(
            r"(?P<year>[12]\d{3})(?:[-: ]?Q(?P<quarter>[1-4])|-W(?P<week>\d\d)"
            # 2020.1 is refused: it is what a tool that takes 2020.10 for a number writes back.
            r"|(?:[-/M]|\.(?!1$))(?P<month>1[0-2]|0?[1-9])(?:[-/.](?P<day>\d\d?))?)?",
            text.strip(),
            re.IGNORECASE | re.ASCII,
        )
        if not match:
            fix = "Write it like 2021, 2021Q3, 2021-07 or 2021-07-31."
            if re.fullmatch(r"(?i)FY ?\d+.*|\d{4}[-/](\d\d|\d{4})", text.strip()):
                fix += " A fiscal year goes by the calendar year in which it ends."
            raise ValueError(f"'{text}' is not a period. {fix}")
        year, quarter, week, month, day = (int(part) if part else None for part in match.groups())
        assert year is not None
        if week is not None:
            monday = date.fromisocalendar(year, week, 1)
            return cls(Frequency.WEEKLY, int(Frequency.WEEKLY.containing((monday - EPOCH).days)))
        if month and day is not None:
            return cls(Frequency.DAILY, (date(year, month, day) - EPOCH).days)
        if month:
            return cls(Frequency.MONTHLY, 12 * year + month - 1)
        if quarter:
            return cls(Frequency.QUARTERLY, 4 * year + quarter - 1)
        return cls(Frequency.ANNUAL, year)

    def first(self, frequency: Frequency) -> int:
        """The period of `frequency` in which this one begins."""
        return int(frequency.containing(self.frequency.first_day(self.ordinal)))

    def last(self, frequency: Frequency) -> int:
        """The period of `frequency` in which this one ends."""
        return int(frequency.containing(self.frequency.last_day(self.ordinal)))

    @property
    def looks_fiscal(self) -> bool:
        """2009-10 is October, but beside annual data it is more likely the year that ends in 2010."""
        year, month = divmod(self.ordinal, 12)
        return self.frequency is Frequency.MONTHLY and (year + 1) % 100 == month + 1

    def __str__(self) -> str:
        return self.frequency.label(self.ordinal)


@dataclass(frozen=True)
class Lag:
    """How long after a period's end its value is published."""

    months: int = 0
    days: int = 0
    early: int = 0
    """Months by which a period really ends before its ordinal does: 9 for a fiscal year to March."""

    @classmethod
    def parse(cls, text: str) -> "Lag":
        if text.strip() == "0":
            return cls()
        match = re.fullmatch(r"(\d{1,3}) *(day|week|month|quarter|year)s?", text.strip().lower())
        if not match:
            raise ValueError(f"'{text}' is not a length of time. Write it like '45 days' or '3 months'.")
        count, unit = int(match[1]), match[2]
        if unit in ("day", "week"):
            return cls(days=count * (7 if unit == "week" else 1))
        return cls(months=count * {"month": 1, "quarter": 3, "year": 12}[unit])

    def published(self, frequency: Frequency, ordinals: ArrayLike) -> Ordinals:
        """The day on which each period's value becomes known. A month's end maps to a month's end."""
        monthly = Frequency.MONTHLY
        day_after = frequency.last_day(ordinals) + 1
        month = monthly.containing(day_after)
        due = month + self.months - self.early
        into_month = np.minimum(day_after - monthly.first_day(month), monthly.days(due))
        return monthly.first_day(due) + into_month - 1 + self.days

    def last_published(self, frequency: Frequency, day: int) -> int:
        """The latest period whose value is known on `day`."""
        earliest = int(frequency.containing(day - 31 * (self.months + abs(self.early)) - self.days)) - 2
        candidates = np.arange(earliest, int(frequency.containing(day + 31 * abs(self.early))) + 1)
        return int(candidates[self.published(frequency, candidates) <= day].max())

    def __str__(self) -> str:
        parts = [(self.months, "month"), (self.days, "day")]
        stated = [f"{count} {unit}{'s' * (count != 1)}" for count, unit in parts if count]
        return " and ".join(stated) or "0 days"
