"""Splits CSV, TSV and their relatives into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from joulecast.data.reading.grid import Column, Grid, refuse_oversized
from joulecast.errors import Problem, UserError

SEPARATORS = ("\t", ";", "|", ",")  # on a tie, the comma is the one more likely to be inside a cell
MAX_FIELD_CHARACTERS = 20_000_000
_HEAD_RECORDS = 200
_BATCH_RECORDS = 50_000
_BLOCK_BYTES = 1 << 22


def split_text(content: bytes, file: str, separator: str | None = None) -> Grid:
    """Every record of UTF-8 text. Irregular lines, such as titles, go through Python; the rest, Arrow."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD_CHARACTERS))
    separator = separator or _separator(_whole_lines(content[:200_000]).decode(errors="ignore"))
    lines = _Lines(content)
    records = _records(lines, separator, file)
    parts = [_batch(file, list(islice(records, _HEAD_RECORDS)))]
    rest = _regular_rest(content, lines, separator, parts[0]) if len(parts[0]) == _HEAD_RECORDS else None
    while rest is None and (batch := list(islice(records, _BATCH_RECORDS))):
        parts.append(_batch(file, batch))
    return replace(_stacked(parts, rest or pa.table({}), lines.count), separator=separator)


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

    def __init__(self, content: bytes) -> None:
        self._text = io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
        self.count = self.offset = 0
        self.of_record: list[str] = []

    def __next__(self) -> str:
        line = next(self._text)
        self.count += 1
        self.offset += len(line.encode())
        self.of_record.append(line)
        return line


def _records(lines: _Lines, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    first = 1
    try:
        for record in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if lines.count > first:  # a stray quote would otherwise swallow the rows after it
                trimmed = [line.rstrip() for line in lines.of_record]
                next(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
            yield first, record
            first = lines.count + 1
            lines.of_record.clear()
    except csv.Error as error:
        what = f"A quotation mark opens on this line and does not close properly ({error})."
        raise UserError(Problem(what, "Close it or remove it.", file=file, line=first)) from None


def _batch(file: str, numbered: list[tuple[int, list[str]]]) -> Grid:
    records = [record for _, record in numbered]
    grid = Grid.of_rows(file, records, (line for line, _ in numbered))
    return replace(grid, widths=np.fromiter(map(len, records), np.int32))


def _regular_rest(content: bytes, lines: _Lines, separator: str, head: Grid) -> pa.Table | None:
    """The remaining lines, if each is one record as wide as those before."""
    assert head.widths is not None
    types = {str(at): _type_for(head.columns[at]) for at in range(np.bincount(head.widths).argmax())}
    has_quotes = content.find(b'"', lines.offset) >= 0
    if not types or (has_quotes and content.find(b' "', lines.offset) >= 0):
        return None
    options = (
        pyarrow.csv.ReadOptions(column_names=list(types), block_size=_BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator, ignore_empty_lines=False, newlines_in_values=has_quotes
        ),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types),
        pa.system_memory_pool(),
    )
    try:
        pieces = _pieces(content, lines.offset)
        table = pa.concat_tables([pyarrow.csv.read_csv(pa.BufferReader(piece), *options) for piece in pieces])
    except pa.ArrowInvalid:
        return None
    if has_quotes and len(table) != content.count(b"\n", lines.offset) + (not content.endswith(b"\n")):
        return None
    return table


def _pieces(content: bytes, start: int) -> Iterator[pa.Buffer]:
    """Whole lines, a few blocks for each core. Given everything, Arrow would hold a second copy of it."""
    while start < len(content):
        end = content.find(b"\n", start + 2 * _BLOCK_BYTES * pa.cpu_count() - 1000) + 1 or len(content)
        yield pa.py_buffer(content).slice(start, end - start)
        start = end


def _type_for(head: Column) -> pa.DataType:
    """Text either way, but periods and entities repeat, and take far less memory as a dictionary."""
    numbers = head.filter(pc.match_substring_regex(head, r"^[-+]?[\d.,]+$"))
    return pa.string() if len(numbers.unique()) > len(head) / 4 else pa.dictionary(pa.int32(), pa.string())


def _stacked(parts: list[Grid], rest: pa.Table, lines_before_rest: int) -> Grid:
    width, count = max(len(part.columns) for part in parts), sum(map(len, parts))
    refuse_oversized(parts[0].file, count + len(rest), width)
    columns = []
    for at in range(width):
        blocks = [
            part.columns[at].chunk(0) if at < len(part.columns) else pa.repeat("", len(part))
            for part in parts
        ]
        last = rest.column(at).chunks if at < rest.num_columns else [pa.repeat("", len(rest))]
        if pa.types.is_dictionary(last[0].type):
            blocks = [block.dictionary_encode() for block in blocks]
        columns.append(pa.chunked_array([block for block in blocks + last if len(block)], last[0].type))
    rows = np.arange(lines_before_rest + 1 - count, lines_before_rest + 1 + len(rest), dtype=np.int32)
    rows[:count] = np.concatenate([part.rows for part in parts])
    widths = np.full(len(rows), rest.num_columns, dtype=np.min_scalar_type(width + 1))
    widths[:count] = np.concatenate([part.widths for part in parts if part.widths is not None])
    return Grid(parts[0].file, columns, rows, widths=widths)
