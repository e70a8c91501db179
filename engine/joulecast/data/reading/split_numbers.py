"""Catches an unquoted 1,234 whose second half falls into a column with room for it."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow.compute as pc

from joulecast.data.reading.grid import Column, Grid, as_text
from joulecast.data.reading.header import HEAD_ROWS, is_note
from joulecast.data.reading.numbers import NumberStyle, read_numbers
from joulecast.data.series import Flags
from joulecast.errors import UserError

_NUMBER = r"^[-+($€£]*\d[\d.,]*\)?$"
_LEADING, _GROUP = r"^[-+($€£]*[1-9]\d{0,2}$", r"^\d{3}(\.\d*)?\)?$"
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
    odd = {}
    for at in range(min(last_value + 1, len(grid.columns) - 1)):
        is_odd = _pairs(longer, at)
        if is_odd.any() and _pairs(usual, at).mean() > 0.1:  # such pairs are common, so its size must tell
            is_odd &= _rejoins(longer.take(is_odd), usual, at)
        if not _matches(usual.columns[at + 1], _NUMBER).any():  # a decimal comma, too
            is_odd |= _pairs(longer, at, _WHOLE, _DIGITS)
        if is_odd.any():
            odd[at] = is_odd
    if odd and np.any([*odd.values()], axis=0).mean() > 0.5:  # otherwise they merely end in a comma
        yield from ((at, np.isin(grid.rows, longer.rows[is_odd])) for at, is_odd in odd.items())


def _in_spare_columns(grid: Grid, values: Collection[int]) -> Iterator[tuple[int, Flags]]:
    """Columns that hold no number but what could be the rest of the one before."""
    head = grid.take(slice(HEAD_ROWS))
    for at in sorted(set(values) - {len(grid.columns) - 1}):
        if not (_is_spare(head, at) and _is_spare(grid, at) and (is_pair := _pairs(grid, at)).any()):
            continue
        pairs = grid.take(is_pair)
        has_padding = _matches(pairs.columns[at + 1], "^0").any()
        if has_padding or _FOR_WORDS.search(grid.names[at + 1]) or _rejoins(pairs, grid.take(~is_pair), at):
            yield at, is_pair


def _is_spare(grid: Grid, at: int) -> bool:
    return bool(_pairs(grid.take(_matches(grid.columns[at + 1], _NUMBER)), at).all())


def _rejoins(pairs: Grid, others: Grid, at: int) -> bool:
    """Whether a thousand times their first halves is of the size that the column has in other rows."""
    halves, wholes = (abs(read_numbers(each.columns[at], NumberStyle()).values) for each in (pairs, others))
    halves, wholes = halves[np.isfinite(halves)], wholes[np.isfinite(wholes)]
    if not (len(halves) and len(wholes)):
        return False
    return bool(1 / _LIKE < np.median(wholes) / (1000 * np.median(halves)) < _LIKE)


def _pairs(grid: Grid, at: int, left: str = _LEADING, right: str = _GROUP) -> Flags:
    return _matches(grid.columns[at], left) & _matches(grid.columns[at + 1], right)


def _matches(column: Column, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(as_text(column), pattern), dtype=bool)
