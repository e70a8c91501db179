"""Splits CSV, TSV and their relatives into cells."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from joulecast.data.reading.grid import Column, Grid, Indices, refuse_oversized
from joulecast.errors import Problem, UserError

SEPARATORS = ("\t", ";", "|", ",")  # on a tie, the comma is the one more likely to be inside a cell
MAX_FIELD_CHARACTERS = 20_000_000
_HEAD_RECORDS = 200
_SMALLEST_PIECE = 1 << 18
_BLOCK_BYTES = 1 << 22


class _Piece(NamedTuple):
    columns: Sequence[Column]
    size: int
    lines: Indices | int
    """Each record's line, or the first of consecutive ones."""
    widths: Indices | int


def split_text(content: bytes, file: str, separator: str | None = None) -> Grid:
    """Every record of UTF-8 text. Arrow splits the regular stretches, and Python the titles and footnotes."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARACTERS))
    separator = separator or _separator(_whole_lines(content[:200_000]).decode(errors="ignore"))
    lines = _Lines(content, 0, 0)
    pieces = [_by_python(file, islice(_records(lines, separator, file), _HEAD_RECORDS))]
    usual_width = int(np.bincount(pieces[0].widths, minlength=1).argmax())
    types = [_type_for(column) for column in pieces[0].columns[:usual_width]]
    # Given everything at once, Arrow would hold a second copy of it.
    size = largest = 2 * _BLOCK_BYTES * pa.cpu_count() - 1000
    while lines.offset < len(content):
        end = content.find(b"\n", lines.offset + size) + 1 or len(content)
        if table := _by_arrow(content, lines.offset, end, separator, types):
            pieces.append(_Piece(table.columns, len(table), lines.count + 1, len(types)))
            lines, size = _Lines(content, end, lines.count + len(table)), min(2 * size, largest)
        elif min(size, end - lines.offset) > _SMALLEST_PIECE:
            size = max(size // 4, _SMALLEST_PIECE)
        else:
            pieces.append(_by_python(file, _records(lines, separator, file, end)))
    return replace(_stacked(file, pieces, types), separator=separator)


def _whole_lines(content: bytes) -> bytes:
    return content[: content.rfind(b"\n") + 1] if content.count(b"\n") > 2 else content


def _separator(head: str) -> str:
    """The one that splits the most lines into the same number of fields."""
    if stated := re.match(r'"?sep=(.)"?\s', head):
        return stated[1]

    widths = {separator: _widths(head, separator) for separator in SEPARATORS}
    scores = {
        each: max((n for width, n in widths[each].items() if width > 1), default=0) for each in SEPARATORS
    }
    # Decimal commas and commas in titles can make the comma look a little more regular than the truth,
    # so it wins only by a margin, or where it alone splits every line alike.
    if scores[","] == widths[","].total() and scores[","] > max(scores[each] for each in SEPARATORS[:-1]):
        return ","
    return next(each for each in SEPARATORS if each == "," or scores[each] > max(scores.values()) * 0.6)


def _widths(head: str, separator: str) -> Counter[int]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    filled = (row for row in islice(rows, 1000) if any(row))
    return Counter(len(row) if any(row[1:]) or separator == "," else 1 for row in filled)


class _Lines(Iterator[str]):
    """Physical lines, keeping count of how far they reach."""

    def __init__(self, content: bytes, offset: int, count: int) -> None:
        stream = io.BytesIO(content)
        stream.seek(offset)
        self._text = io.TextIOWrapper(stream, "utf-8", newline="")
        self.offset, self.count = offset, count
        self.of_record: list[str] = []

    def __next__(self) -> str:
        line = next(self._text)
        self.count += 1
        self.offset += len(line.encode())
        self.of_record.append(line)
        return line


def _records(
    lines: _Lines, separator: str, file: str, end: float = math.inf
) -> Iterator[tuple[int, list[str]]]:
    """Each record with its first line, until one reaches the offset `end`."""
    first = lines.count + 1
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if lines.count > first:  # a stray quote would otherwise swallow the rows after it
                trimmed = [line.rstrip() for line in lines.of_record]
                next(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
            lines.of_record.clear()
            yield first, record
            if lines.offset >= end:
                return
            first = lines.count + 1
    except csv.Error as error:
        what = f"A quotation mark opens on this line and does not close properly ({error})."
        raise UserError(Problem(what, "Close it or remove it.", file=file, line=first)) from None


def _by_python(file: str, records: Iterable[tuple[int, list[str]]]) -> _Piece:
    numbered = list(records)
    grid = Grid.of_rows(file, [record for _, record in numbered], (line for line, _ in numbered))
    return _Piece(
        grid.columns, len(grid), grid.rows, np.array([len(record) for _, record in numbered], np.int32)
    )


def _by_arrow(
    content: bytes, start: int, end: int, separator: str, types: list[pa.DataType]
) -> pa.Table | None:
    """These lines, if each is one record of the usual width."""
    has_quotes = content.find(b'"', start, end) >= 0
    if not types or (
        has_quotes and (content.find(b' "', start, end) >= 0 or content.count(b'"', start, end) % 2)
    ):
        return None
    names = [str(at) for at in range(len(types))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(content).slice(start, end - start)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, newlines_in_values=has_quotes
            ),
            pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict(zip(names, types, strict=True))),
            pa.system_memory_pool(),
        )
    except pa.ArrowInvalid:
        return None
    return None if has_quotes and len(table) != content.count(b"\n", start, end - 1) + 1 else table


def _type_for(head: Column) -> pa.DataType:
    """Text either way, but periods and entities repeat, and take far less memory as a dictionary."""
    numbers = head.filter(pc.match_substring_regex(head, r"^[-+]?[\d.,]+$"))
    return pa.string() if len(numbers.unique()) > len(head) / 4 else pa.dictionary(pa.int32(), pa.string())


def _stacked(file: str, pieces: list[_Piece], types: list[pa.DataType]) -> Grid:
    width, count = max(len(piece.columns) for piece in pieces), sum(piece.size for piece in pieces)
    refuse_oversized(file, count, width)
    columns = []
    for at, kind in enumerate([*types, *[pa.string()] * (width - len(types))]):
        cells = (
            piece.columns[at].chunks if at < len(piece.columns) else [pa.repeat("", piece.size)]
            for piece in pieces
        )
        blocks = [
            each if each.type == kind else each.dictionary_encode() for each in chain(*cells) if len(each)
        ]
        columns.append(pa.chunked_array(blocks, kind))
    rows, widths = np.empty(count, np.int32), np.empty(count, np.min_scalar_type(width + 1))
    for piece, end in zip(pieces, accumulate(piece.size for piece in pieces), strict=True):
        lines = (
            np.arange(piece.lines, piece.lines + piece.size) if isinstance(piece.lines, int) else piece.lines
        )
        rows[end - piece.size : end], widths[end - piece.size : end] = lines, piece.widths
    return Grid(file, columns, rows, widths=widths)
