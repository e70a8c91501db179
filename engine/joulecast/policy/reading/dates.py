"""Documents' dates, each as precise as it was written: a day, a month or only a year."""

from collections.abc import Sequence
from pathlib import Path

from joulecast.data.reading.spellings import Meaning, meanings
from joulecast.errors import Problem, Problems
from joulecast.periods import Period

_UNKNOWN = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "n.d.", "不详")
_ORDERS = {"day first", "month first", "year first"}
_MOST_PROBLEMS = 10


def read_dates(
    cells: Sequence[str], lines: Sequence[int], field: str, file: Path | None
) -> list[Period | None]:
    """01/02/2020 is read in the order that the column's other dates allow."""
    options = [meanings(cell) for cell in cells]
    orders = _ORDERS.intersection(*(found for found in options if _ORDERS & found.keys()))
    periods, problems = [], Problems()
    for cell, found, line in zip(cells, options, lines, strict=True):
        readings = {_period(meaning) for how, meaning in found.items() if how in ("", "count", *orders)}
        if len(readings) != 1 and cell.lower() not in _UNKNOWN:
            fault = "could be day first or month first" if _ORDERS & found.keys() else "is not a date"
            what = f"The {field} '{cell[:60]}' {fault}."
            problems.append(
                Problem(what, "Write it like 2021-07-31, 2021-07 or 2021.", file=file, line=line or None)
            )
        periods.append(next(iter(readings), None))
    Problems(problems[:_MOST_PROBLEMS]).raise_any()
    return periods


def _period(meaning: Meaning) -> Period:
    year, first, last = meaning.year, meaning.first, meaning.last
    spellings = {
        "day": f"{year}-{first}-{last}",
        "week": f"{year}-W{first:02}",
        "month": f"{year}-{last}",
        "quarter": f"{year}Q{last}",
        "year": f"{year}",
    }
    return Period.parse(spellings[meaning.unit])
