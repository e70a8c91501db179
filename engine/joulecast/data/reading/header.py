"""Finds the row that names a table's columns, below any titles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from joulecast.data.reading.grid import Grid, as_text, name_key
from joulecast.errors import UserError

HEAD_ROWS = 200
Record = tuple[str, ...]
_NOTE = re.compile(
    r"[#*©†]|\(?[\da-z][)/] |[^\W\d]{0,4}(?:注|来源|说明)"
    r"|(?:(?:data )?sources?|notes?|footnotes?|quelle|stand|fuente|fonte|bron) ?[:：]"
    r"|(?:last updated?|generated|exported|downloaded|retrieved|extracted|copyright)\b",
    re.IGNORECASE,
)


def head_of(grid: Grid) -> list[Record]:
    return grid.take(slice(HEAD_ROWS)).records()


def names_found(record: Sequence[str], wanted: Sequence[str]) -> int:
    keys = {name_key(part) for cell in record for part in _packed_names(cell) or [cell]}
    return sum(name_key(name) in keys for name in wanted)


def header_position(head: Sequence[Record], wanted: Sequence[str]) -> int:
    """The first row with the most of the wanted names. Failing that, the first as full as the table."""
    found = []
    for record in head if wanted else ():
        found.append(names_found(record, wanted))
        if found[-1] == len(wanted):
            break
    if any(found):
        return found.index(max(found))
    filled = [sum(map(bool, record)) for record in head]
    usual = max(Counter(count for count in filled if count > 1).most_common(1), default=(1, 0))[0]
    return next((at for at, count in enumerate(filled) if count >= max(usual - 1, min(usual, 3))), 0)


def under_header(grid: Grid, position: int, names: Sequence[str]) -> Grid:
    """The rows below `position`, with these column names."""
    body = grid.take(slice(position + 1, None))
    width = len(names) if grid.widths is None or position < 0 else int(grid.widths[position])
    width = max(width, len([*filter(None, names)]))
    if body.widths is not None and len(body.columns) > width:
        _refuse_extra_fields(body.take(body.widths > width), width)
    named = max((at + 1 for at, name in enumerate(names) if name), default=width)
    # Catches 1,5 under a header that ends in a comma.
    if body.separator == "," and 0 < named < min(width, len(body.columns)):
        digits = [pc.utf8_is_digit(as_text(column)) for column in body.columns[named - 1 : named + 1]]
        _refuse_extra_fields(body.take(np.asarray(pc.and_(*digits))), named)
    padded = (*names, *[""] * len(body.columns))[: len(body.columns)]
    return unpacked(replace(body, names=padded))


def _refuse_extra_fields(long_rows: Grid, width: int) -> None:
    """An unquoted separator shifts the cells after it. In a footnote it is harmless."""
    extra = [np.asarray(pc.not_equal(as_text(column), "")) for column in long_rows.columns[width:]]
    suspects = long_rows.take(np.flatnonzero(np.any(extra, axis=0))[:HEAD_ROWS])
    for row, record in zip(suspects.rows, suspects.records(), strict=True):
        if any(re.fullmatch(r"[-+\d.,]+", cell) for cell in record) and not is_note(record):
            what = f"Row {row} has more fields than the {width} that the header names."
            fix = f"Quote the cells that hold '{long_rows.separator}', or name the extra column."
            raise UserError(long_rows.problem(what, fix, row))


def second_table(grid: Grid, row: int | np.integer) -> UserError:
    what = f"Row {row} starts another table, with other columns."
    return UserError(grid.problem(what, "Move it to a file or sheet of its own.", row))


def is_note(record: Sequence[str]) -> bool:
    return bool(_NOTE.match(next(filter(None, record), "")))


def unpacked(grid: Grid) -> Grid:
    """Splits Eurostat's first column, `unit,geo\\time`, into its keys."""
    names = _packed_names(grid.names[0]) if grid.names else []
    if not names:
        return grid
    padded = pc.binary_join_element_wise(as_text(grid.columns[0]), "," * len(names), "")
    keys = [pc.list_element(pc.split_pattern(padded, ","), at) for at in range(len(names))]
    return replace(grid, names=(*names, *grid.names[1:]), columns=[*keys, *grid.columns[1:]])


def _packed_names(cell: str) -> list[str]:
    packed = re.fullmatch(r"(\w+(?:,\w+)*)\\\w+", cell)
    return packed[1].split(",") if packed else []
