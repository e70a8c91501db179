"""Documents' dates, each as precise as it was written: a day, a month or only a year."""

from collections.abc import Sequence
from pathlib import Path

from joulecast.data.reading.dating import UnclearPeriods, date_order, meaning_under
from joulecast.data.reading.ledger import quoted
from joulecast.data.reading.spellings import Meaning, meanings
from joulecast.errors import Problem, Problems, UserError
from joulecast.periods import Period

_UNKNOWN = ("", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "unknown", "undated", "n.d.", "不详")
_MOST_PROBLEMS = 10


def read_dates(
    cells: Sequence[str], lines: Sequence[int], field: str, file: Path | None
) -> list[Period | None]:
    """01/02/2020 is read in the order that the column's other dates allow."""
    options = [meanings(cell) for cell in cells]

    def periods_in(order: str) -> list[Period | None]:
        chosen = (meaning_under(found, (order, "", "count")) for found in options)
        return [_period(meaning) if meaning else None for meaning in chosen]

    def problem(at: int, what: str) -> Problem:
        fix = "Write it like 2021-07-31, 2021-07 or 2021."
        return Problem(f"The {field} {what}", fix, file=file, line=lines[at] or None)

    try:
        periods = periods_in(date_order(cells, options, periods_in))
    except UnclearPeriods as unclear:
        raise UserError(problem(unclear.position, unclear.what)) from None
    bad = [at for at, cell in enumerate(cells) if not periods[at] and cell.lower() not in _UNKNOWN]
    Problems(problem(at, f"{quoted(cells[at])} is not a date.") for at in bad[:_MOST_PROBLEMS]).raise_any()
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
