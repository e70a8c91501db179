"""Catches an unquoted 1,234 whose second half falls into a column with room for it."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from joulecast.data.reading.grid import Column, Grid
from joulecast.data.reading.header import HEAD_ROWS, is_note
from joulecast.data.reading.numbers import NumberStyle, read_numbers
from joulecast.data.series import Flags
from joulecast.errors import UserError

_NUMBER = r"^[-+($€£]*\d[\d.,]*\)?$"
_LEADING, _GROUP = r"^[-+$€£]*[1-9]\d{0,2}$", r"^\d{3}(\.\d*)?$"
_WHOLE, _DIGITS = r"^[-+]?\d+$", r"^\d+$"
_FOR_WORDS = re.compile(r"^$|\b(foot)?notes?\b|comment|remark|\bflags?\b|备注", re.IGNORECASE)
_LIKE = 5  # the factor within which a rejoined number passes for one of its column


def refuse_split_numbers(grid: Grid, values: Collection[int]) -> None:
    """`values` are the columns that are read as numbers."""
    if grid.separator != "," or grid.widths is None:
        return
    for at, rows in (*_in_longer_rows(grid, max(values, default=0)), *_in_spare_columns(grid, values)):
        suspects = grid.take(np.flatnonzero(rows)[:HEAD_ROWS])
        for row, record in zip(suspects.rows, suspects.records(), strict=True):
            if not is_note(record):
                what = (
                    f"Row {row}, column '{grid.names[at]}': {record[at]},{record[at + 1]} looks like "
                    "one number that its comma has split into two fields."
                )
                fix = 'Quote such numbers, or save them without it. If they are two, state `separator: ","`.'
                raise UserError(grid.problem(what, fix, row))


def _in_longer_rows(grid: Grid, last_value: int) -> Iterator[tuple[int, Flags]]:
    """Rows with one more field, if only an empty one, and a pair that the others lack."""
    assert grid.widths is not None
    named = max((at + 1 for at, name in enumerate(grid.names) if name), default=0)
    is_longer = grid.widths > grid.widths[grid.widths >= named].min(initial=len(grid.columns))
    if not is_longer.any():
        return
    longer, usual = (grid.take(np.flatnonzero(rows)[:HEAD_ROWS]) for rows in (is_longer, ~is_longer))
    longer = longer.take(np.array([any(record[1:]) and not is_note(record) for record in longer.records()]))
    places = range(min(last_value + 1, len(grid.columns) - 1))
    is_odd = _pairs(longer, places)
    for at in np.flatnonzero(is_odd.any(axis=1) & (_pairs(usual, places).mean(axis=1) > 0.1)).tolist():
        # Such pairs are common here, so its size must tell.
        is_odd[at] &= _rejoins(longer.columns[at].filter(is_odd[at]), usual.columns[at])
    is_empty = ~usual.matching(_NUMBER, _next(places)).any(axis=1, keepdims=True)
    is_odd |= is_empty & _pairs(longer, places, _WHOLE, _DIGITS)  # a decimal comma, too
    if is_odd.any() and is_odd.any(axis=0).mean() > 0.5:  # otherwise they merely end in a comma
        at = int(is_odd.any(axis=1).argmax())
        yield at, np.isin(grid.rows, longer.rows[is_odd[at]])


def _in_spare_columns(grid: Grid, values: Collection[int]) -> Iterator[tuple[int, Flags]]:
    places = sorted(set(values) - {len(grid.columns) - 1})
    for rows in (slice(10), slice(HEAD_ROWS), slice(None)):  # the first rows rule most columns out
        places = _before_spare(grid.take(rows), places) if places else []
    for at, is_pair in zip(places, _pairs(grid, places), strict=True):
        if not is_pair.any():
            continue
        column, has_padding = grid.columns[at], grid.matching("^0", [at + 1])[0, is_pair].any()
        is_for_words = _FOR_WORDS.search(grid.names[at + 1])
        if has_padding or is_for_words or _rejoins(column.filter(is_pair), column.filter(~is_pair)):
            yield at, is_pair


def _before_spare(grid: Grid, places: Sequence[int]) -> list[int]:
    """Those whose next column holds no number but what could be the rest of theirs."""
    is_its_own = grid.matching(_NUMBER, _next(places)) & ~_pairs(grid, places)
    return [places[at] for at in np.flatnonzero(~is_its_own.any(axis=1)).tolist()]


def _rejoins(halves: Column, others: Column) -> bool:
    """Whether a thousand times these first halves is of the size that their column has in other rows."""
    numbers = (read_numbers(column, NumberStyle()).values for column in (halves, others))
    first, whole = (abs(each[np.isfinite(each)]) for each in numbers)
    return bool(
        len(first) and len(whole) and 1 / _LIKE < np.median(whole) / (1000 * np.median(first)) < _LIKE
    )


def _pairs(grid: Grid, places: Sequence[int], left: str = _LEADING, right: str = _GROUP) -> Flags:
    """(place, row): where a cell and the next could be the halves of one number."""
    return grid.matching(left, places) & grid.matching(right, _next(places))


def _next(places: Sequence[int]) -> list[int]:
    return [at + 1 for at in places]
