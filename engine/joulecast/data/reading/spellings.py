"""What one spelling of a period can mean. Which meaning holds is for its whole column to decide."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from joulecast.data.reading.month_names import folded, month_number

FIRST_YEAR, LAST_YEAR = 1700, 2299
CENTURY_PIVOT = 50
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_UNIX_DAY_ZERO = datetime(1970, 1, 1)
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)", re.ASCII)
_NOTE = re.compile(r"(?<=.{4})(?: ?\[[^\]]*\]| ?\([a-z. ]+\)| ?[*†]+|(?<=\d) ?[pref])$")
_CLOCK = re.compile(
    r"[t ,]+(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[a-z]{3,4}|[-+]\d\d(?::?\d\d)?)?$"
)
_FILLER = frozenset(
    {
        *("年", "月", "日", "份", "月份", "第", "至", "년", "월", "일"),
        *("de", "of", "del", "г", "года", "to", "bis"),
        *("st", "nd", "rd", "th", "er", "y", "yr", "cy", "year", "m", "month", "d"),
        *("mon", "tue", "wed", "thu", "fri", "sat", "sun"),
        *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    }
)
_MARKERS = {
    **dict.fromkeys(("q", "qtr", "quarter", "quartal", "t", "trim", "trimestre", "k", "kwartaal"), "Q"),
    **dict.fromkeys(("季度", "분기", "四半期", "кв", "квартал"), "Q"),
    **dict.fromkeys(("w", "wk", "week", "kw", "周"), "W"),
    **dict.fromkeys(("fy", "年度"), "F"),
}
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "一": "1", "二": "2", "三": "3", "四": "4"}
_TOKEN = re.compile(r"\d+|年度|季度|四半期|[一二三四五六七八九十]+月|[年月日份第至]|[一二三四]|[^\W\d_]+")


class Meaning(NamedTuple):
    unit: str
    """day, week, month, quarter or year."""
    year: int
    first: int = 0
    """The month, quarter or week. For a day, its month."""
    last: int = 0
    """The end of a span of months or quarters. For a day, its number in the month."""
    fiscal: str = ""
    """`span` for 2019/20, whose `year` is the one it ends in; `named` for FY2020."""
    has_century: bool = True
    is_off_midnight: bool = False
    """A UTC time late in the day, which is midnight of the next day further east."""


Meanings = dict[str, Meaning]
"""By the convention under which each holds. The convention '' needs no choice."""


@lru_cache(maxsize=1 << 16)
def meanings(spelling: str) -> Meanings:
    if len(spelling) > 60:
        return {}
    if iso := _ISO_DAY.fullmatch(spelling):
        day = Meaning("day", int(iso[1]), int(iso[2]), int(iso[3]))
        return {"": day} if _exists(day) else {}
    text = _NOTE.sub("", folded(re.sub("[¹²³]", "*", spelling)).strip()).removeprefix("x")  # R's X2015
    text = re.sub(r"(?<![\d.:])(\d+)\.0(?!\S)", r"\1", text)  # whole numbers that passed through floats
    if re.fullmatch(r"-?[0-9]+", text):
        return _valid(_of_number(text))
    is_late = False
    if clock := _CLOCK.search(text):
        text = text[: clock.start()]
        is_utc = bool(re.fullmatch("z|utc|gmt|[-+][0:]+", clock[4] or ""))
        is_late = is_utc and _is_late(int(clock[1]), int(clock[2]))
    found = _of_words(text)
    return _valid({how: meaning._replace(is_off_midnight=is_late) for how, meaning in found.items()})


def formatted(spelling: str, time_format: str) -> Meanings:
    """The meaning under a strptime format."""
    try:
        moment = datetime.strptime(spelling, time_format.replace("%q", "%m"))
    except (ValueError, re.error):
        return {}
    if re.search("%[djuw]", time_format):
        return _valid({"": _day(moment)._replace(is_off_midnight=False)})
    unit = "quarter" if "%q" in time_format else "month" if re.search("%[mbB]", time_format) else "year"
    return _valid({"": Meaning(unit, moment.year, moment.month, moment.month)})


def _of_number(digits: str) -> Meanings:
    number, year, rest = int(digits), int(digits[:4].strip("-") or 0), digits[4:]
    if len(digits) >= 9 or number == 0:
        seconds = number / 1000 if len(digits.lstrip("-")) > 10 else number
        is_time = seconds % 900 == 0 and abs(seconds) < 1e10
        return {"count": _day(_UNIX_DAY_ZERO + timedelta(seconds=seconds))} if is_time else {}
    if number < 0 or len(digits) not in (4, 5, 6, 8):
        return {}
    if len(digits) == 4:
        return {"": Meaning("year", year)}
    if len(digits) == 5:
        serial = {"count": _day(_EXCEL_DAY_ZERO + timedelta(number))} if number < 73_050 else {}
        return serial | {"quarter number": Meaning("quarter", year, int(rest), int(rest))}
    if len(digits) == 6:
        return {
            "": Meaning("month", year, int(rest), int(rest)),
            "week number": Meaning("week", year, int(rest)),
        }
    return {"": Meaning("day", year, int(rest[:2]), int(rest[2:]))}


def _of_words(text: str) -> Meanings:
    shape, numbers, digits = "", [], []
    for token in _TOKEN.findall(text):
        token = _NUMERALS.get(token, token)
        if token in _MARKERS:
            shape += _MARKERS[token]
        elif token.isdecimal() and len(token) in (1, 2, 4):
            shape += "Y" if len(token) == 4 else "n"
            numbers.append(int(token))
            digits.append(token)
        elif token not in _FILLER:
            if not (month := month_number(token)):
                return {}
            shape += "M"
            numbers.append(month)
            digits.append(token)
    if re.search(r"(?<![a-z])i[iv]*\b", text) and "Q" not in shape:
        shape += "Q"
    is_fiscal, shape = "F" in shape, shape.replace("F", "")
    found = _of_shape(shape, numbers, digits, text)
    if is_fiscal and shape == "n":
        return {"": Meaning("year", _full_year(numbers[0]), fiscal="named", has_century=False)}
    if is_fiscal:
        found = {"": found["year span"]} if "year span" in found else found
        # A fiscal month 1 could be January or the year's first, so a month must be named.
        return {
            how: meaning._replace(fiscal=meaning.fiscal or "named")
            for how, meaning in found.items()
            if meaning.unit != "month" or "M" in shape
        }
    return found


def _of_shape(shape: str, numbers: list[int], digits: list[str], text: str) -> Meanings:
    """`shape` has Y for four digits, n for one or two, M for a month's name, and the markers Q and W."""
    parts = re.sub("[QW]", "", shape)
    marker = next((unit for letter, unit in (("Q", "quarter"), ("W", "week")) if letter in shape), "")
    spans_years = parts[:2] in ("Yn", "YY") and len(digits[1]) > 1 and (numbers[1] - numbers[0]) % 100 == 1
    if spans_years and (
        (len(parts) == 2 and not marker) or parts[2:] == "M" or (parts[2:] == "n" and marker == "quarter")
    ):
        unit, season = marker or ("month" if parts[2:] else "year"), numbers[-1] if parts[2:] else 0
        span = Meaning(unit, numbers[0] + 1, season, season, "span")
        if parts != "Yn" or not re.fullmatch(r"(fy ?)?\d+ ?[-/–] ?\d+", text):
            return {"": span} if parts != "Yn" else _of_year_and_number(numbers[0], digits[1], text)
        return {"year span": span} | _of_year_and_number(numbers[0], digits[1], text)
    if parts.count("Y") == 1:
        year = numbers[parts.index("Y")]
        rest = [number for number, letter in zip(numbers, parts, strict=True) if letter != "Y"]
        return _with_year(year, rest, parts, marker, digits, text)
    if parts in ("nn", "nM", "Mn") and marker != "week" and (marker or "M" in parts):
        season_at = parts.index("M") if "M" in parts else int(len(digits[0]) == 2)
        season, short = numbers[season_at], digits[1 - season_at]
        meaning = Meaning(marker or "month", _full_year(int(short)), season, season, has_century=False)
        return {"": meaning} if len(short) == 2 else {}
    orders = {
        "nnn": {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)},
        "nMn": {"": (2, 1, 0)},
        "Mnn": {"": (2, 0, 1)},
    }.get(shape, {})
    return {
        how: Meaning("day", _full_year(numbers[year]), numbers[month], numbers[day], has_century=False)
        for how, (year, month, day) in orders.items()
        if len(digits[year]) == 2
    }


def _with_year(year: int, rest: list[int], parts: str, marker: str, digits: list[str], text: str) -> Meanings:
    if not rest:
        return {} if marker else {"": Meaning("year", year)}
    if len(rest) > 2:
        return {}
    is_month_span = parts.count("M") == 2 or re.search(r"\d ?月? ?[-–—~至] ?\d+ ?月", text[4:])
    if marker or is_month_span or parts in ("YM", "MY"):
        return {"": Meaning(marker or "month", year, rest[0], rest[-1])}
    if len(rest) == 1:
        return _of_year_and_number(year, digits[parts.index("n")], text)
    if parts == "nnY":
        day_first = {"day first": Meaning("day", year, rest[1], rest[0])}
        return day_first | {"month first": Meaning("day", year, rest[0], rest[1])}
    if re.fullmatch(r"\d{4} \d+ ?[-–—~] ?\d+", text):  # a month column that says 1-2
        return {"": Meaning("month", year, rest[0], rest[1])}
    month, day = rest[::-1] if parts in ("nMY", "YnM") else rest
    return {"": Meaning("day", year, month, day)}


def _of_year_and_number(year: int, digits: str, text: str) -> Meanings:
    number = int(digits)
    month = Meaning("month", year, number, number)
    if re.search("[m月월]", text):
        return {"": month}
    found = {"week number": Meaning("week", year, number)}
    if len(digits) == 1:
        found["quarter number"] = Meaning("quarter", year, number, number)
    if text == f"{year}.1":
        return found | {"month 1": month, "month 10": Meaning("month", year, 10, 10)}
    return found | {"": month}


def _full_year(two_digits: int) -> int:
    return two_digits + (2000 if two_digits < CENTURY_PIVOT else 1900)


def _day(moment: datetime) -> Meaning:
    return Meaning(
        "day", moment.year, moment.month, moment.day, is_off_midnight=_is_late(moment.hour, moment.minute)
    )


def _is_late(hour: int, minute: int) -> bool:
    return hour >= 10 and minute % 15 == 0 and (hour, minute) != (12, 0)


def _valid(found: Meanings) -> Meanings:
    return {how: meaning for how, meaning in found.items() if _exists(meaning)}


def _exists(meaning: Meaning) -> bool:
    if not FIRST_YEAR <= meaning.year <= LAST_YEAR:
        return False
    try:
        if meaning.unit == "day":
            date(meaning.year, meaning.first, meaning.last)
        elif meaning.unit == "week":
            date.fromisocalendar(meaning.year, meaning.first, 1)
    except ValueError:
        return False
    most = {"month": 12, "quarter": 4}.get(meaning.unit)
    return not most or 1 <= meaning.first <= meaning.last <= most
