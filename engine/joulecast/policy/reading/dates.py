"""Documents' dates, each as precise as it was written: a day, a month or only a year."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

from dateutil import parser

from joulecast.errors import Problem, Problems
from joulecast.periods import Period

_UNKNOWN = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "n.d.", "不详")
_TIME = re.compile(r"[T ]\d\d?:\d\d.*$")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_MOST_PROBLEMS = 10


def read_dates(
    cells: Sequence[str], lines: Sequence[int], field: str, file: Path | None
) -> list[Period | None]:
    texts = [_TIME.sub("", unicodedata.normalize("NFKC", cell[:60]).strip()) for cell in cells]
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _YEAR_LAST.fullmatch(text))]
    day_first, month_first = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    order = day_first if day_first != month_first else None
    periods, problems = [], Problems()
    for cell, text, line in zip(cells, texts, lines, strict=True):
        try:
            periods.append(None if text.lower() in _UNKNOWN else _period(text, order))
        except (ValueError, OverflowError):
            unclear = order is None and _YEAR_LAST.fullmatch(text)
            fault = "could be day first or month first" if unclear else "is not a date"
            what = f"The {field} '{cell[:60]}' {fault}."
            problems.append(
                Problem(what, "Write it like 2021-07-31, 2021-07 or 2021.", file=file, line=line or None)
            )
    Problems(problems[:_MOST_PROBLEMS]).raise_any()
    return periods


def _period(text: str, day_first: bool | None) -> Period:
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = found.groups()
        if day_first is None and int(first) != int(second):
            raise ValueError(text)
        return Period.parse(f"{year}-{second}-{first}" if day_first else f"{year}-{first}-{second}")
    if re.fullmatch(r"[2-6]\d{4}", text):
        return Period.parse(str(_SPREADSHEET_EPOCH + timedelta(int(text))))
    if re.search("[A-Za-z]{3}", text):
        # Whatever the text leaves out differs between two readings with different defaults.
        one, other = (parser.parse(text, default=datetime(*parts)) for parts in ((2000, 1, 1), (2004, 3, 2)))
        if one.year != other.year or str(one.year) not in text:
            raise ValueError(text)
        return Period.parse(one.strftime("%Y-%m-%d" if one.day == other.day else "%Y-%m"))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)?$", lambda parts: "-".join(filter(None, parts.groups())), text)
    text = re.sub(r"^(\d\d?)[-/.](\d{4})$", r"\2-\1", text)
    return Period.parse(re.sub(" ?[年月日] ?", "-", text).rstrip("-").removesuffix(".0"))
