"""The `calendar` section."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, field_validator, model_validator

from joulecast.errors import nearest
from joulecast.periods import Frequency, Period
from joulecast.spec.fields import ByName, Many, Name, Options, SpecPeriod

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Days = Annotated[int, Field(ge=0, le=366)]


class Windows(NamedTuple):
    """Lengths in days. `during` starts on the holiday's date, and the others adjoin it."""

    before: int
    during: int
    after: int


BUILT_IN = {
    "spring_festival": Windows(5, 10, 15),
    "easter": Windows(0, 4, 0),  # from Good Friday
    "ramadan": Windows(0, 30, 3),
    "diwali": Windows(7, 5, 0),
}


class Holiday(Options):
    dates: Many[SpecPeriod] = ()
    """Its first day each time, past and future. A built-in holiday needs none."""
    before: Days | None = None
    """Days of run-up."""
    during: Days | None = None
    """Days that it lasts."""
    after: Days | None = None
    """Days of recovery."""

    @field_validator("dates")
    @classmethod
    def _are_days(cls, dates: tuple[Period, ...]) -> tuple[Period, ...]:
        for date in dates:
            if date.frequency is not Frequency.DAILY:
                raise ValueError(f"'{date}' is not a day. Write it like 2024-02-10.")
        return tuple(sorted(set(dates), key=lambda date: date.ordinal))

    def windows(self, name: str) -> Windows:
        stated = self.model_dump(include=set(Windows._fields), exclude_none=True)
        return BUILT_IN.get(name, Windows(0, 1, 0))._replace(**stated)


class Calendar(Options):
    holidays: ByName[Holiday] = Field(default_factory=dict)
    """Moving holidays: spring_festival, easter, ramadan, diwali, or any name with its own `dates`."""
    month_length: bool = True
    """Model a summed target per day, so that month length and leap years are exact."""
    working_days: bool = True
    """Estimate the effect of each period's share of working days."""
    weekend: Many[Weekday] = ("sat", "sun")
    country: Name | None = None
    """An ISO 3166 code such as US, whose public holidays are not working days."""

    def __hash__(self) -> int:
        """pydantic's own fails on `holidays`, which is a dict."""
        return hash((frozenset(self.holidays), self.country))

    @field_validator("holidays")
    @classmethod
    def _have_dates_and_days(cls, holidays: dict[str, Holiday]) -> dict[str, Holiday]:
        for name, holiday in holidays.items():
            if not holiday.dates and name not in BUILT_IN:
                raise ValueError(
                    f"'{name}' is not a built-in holiday. {nearest(name, BUILT_IN)} "
                    f"For one of your own, write {name}: {{dates: [2024-02-10, 2025-01-29]}}."
                )
            if not any(holiday.windows(name)):
                raise ValueError(f"'{name}' lasts no days. Set `during` to 1 or more.")
        return holidays

    @field_validator("country")
    @classmethod
    def _is_known(cls, country: str | None) -> str | None:
        if country is None:
            return None
        from holidays.registry import COUNTRIES

        codes = {code: names[1] for names in COUNTRIES.values() for code in names[:3]}
        if known := codes.get(country) or codes.get(country.upper()):
            return known
        raise ValueError(f"'{country}' is not a country's ISO code, such as US or CN.")

    @model_validator(mode="after")
    def _has_a_working_day(self) -> "Calendar":
        if len(set(self.weekend)) == 7:
            raise ValueError("`weekend` lists every day. Leave a working day, or set `working_days: false`.")
        return self
