"""A source's cells, with the row numbers that its user sees."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, zip_longest
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from joulecast.data.series import Flags
from joulecast.errors import Problem, UserError, nearest

MAX_CELLS = 200_000_000
MAX_COLUMNS = 50_000
_BLOCK = 1 << 18
Column: TypeAlias = pa.ChunkedArray
Indices = NDArray[np.integer]


class Coded(NamedTuple):
    """Text as its distinct spellings, so that each is parsed once."""

    codes: Indices
    labels: list[str]

    def where(self, test: Callable[[str], object]) -> Flags:
        passes = np.array([bool(test(label)) for label in self.labels], dtype=bool)
        return np.ones(len(self.codes), dtype=bool) if passes.all() else passes[self.codes]

    def only(self, chosen: Indices | Flags | slice) -> "Coded":
        """The chosen cells, without the spellings that none of them uses."""
        if isinstance(chosen, slice):
            return self
        codes, is_used = self.codes[chosen], np.zeros(len(self.labels), dtype=bool)
        is_used[codes] = True
        return Coded(codes, self.labels).compacted(is_used)

    def compacted(self, is_used: Flags) -> "Coded":
        if is_used.all():
            return self
        renumbered = (np.cumsum(is_used) - 1).astype(self.codes.dtype)
        return Coded(renumbered[self.codes], list(compress(self.labels, is_used)))


@dataclass(frozen=True, eq=False)
class Grid:
    file: str
    columns: Sequence[Column]
    """Text, unless the source types its columns."""
    rows: Indices
    names: tuple[str, ...] = ()
    """Empty until the header is found."""
    sheet: str = ""
    """Or the table, or the list in a JSON file."""
    separator: str = ""
    widths: Indices | None = None
    """How many fields each line of a text file has, where they differ."""
    typed_numbers: frozenset[str] = frozenset()
    """Cells that the source holds as numbers, whose point is therefore a decimal point."""
    rows_are_lines: bool = True

    @classmethod
    def of_rows(cls, file: str, records: Sequence[Sequence[str]], rows: Iterable[int]) -> "Grid":
        refuse_oversized(file, len(records), max(map(len, records), default=0))
        columns = [pa.chunked_array([cells], pa.string()) for cells in zip_longest(*records, fillvalue="")]
        return cls(file, columns, np.fromiter(rows, np.int64))

    @classmethod
    def of_table(cls, file: str, table: pa.Table) -> "Grid":
        rows = np.arange(1, table.num_rows + 1, dtype=np.int32)
        return cls(file, table.columns, rows, tuple(table.column_names), rows_are_lines=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def title(self) -> str:
        """The source as a report may name it: without the folders of the machine it was read on."""
        return PurePath(self.file).name + (f", {self.sheet}" if self.sheet else "")

    def take(self, chosen: slice | Flags | Indices) -> "Grid":
        if not isinstance(chosen, slice) and not len(chosen):
            chosen = slice(0)
        if isinstance(chosen, slice):
            columns = [column[chosen] for column in self.columns]
        elif chosen.dtype == bool:
            if chosen.all():
                return self
            columns = [column.filter(pa.array(chosen)) for column in self.columns]
        else:
            columns = [column.take(chosen) for column in self.columns]
        widths = None if self.widths is None else self.widths[chosen]
        return replace(self, columns=columns, rows=self.rows[chosen], widths=widths)

    def records(self) -> list[tuple[str, ...]]:
        return list(zip(*(as_text(column).to_pylist() for column in self.columns), strict=True))

    def stacked(self, positions: Iterable[int]) -> Column:
        """These columns one under another, as text if their types differ."""
        cells = [self.columns[at] for at in positions]
        if len({column.type for column in cells}) > 1:
            cells = [column if column.type == pa.string() else as_text(column) for column in cells]
        chunks = [chunk for column in cells for chunk in column.chunks]
        return pa.chunked_array(chunks, cells[0].type if cells else pa.string())

    def matching(self, pattern: str, positions: Sequence[int]) -> Flags:
        """(column, row). In one piece, since Arrow compiles the pattern again for each."""
        found = pc.match_substring_regex(as_text(self.stacked(positions)).combine_chunks(), pattern)
        return np.asarray(found, dtype=bool).reshape(len(positions), len(self))

    def column(self, name: str) -> Column:
        return self.columns[self.position(name)]

    def position(self, name: str) -> int:
        found = positions(name, self.names)
        if len(found) > 1:
            what = f"{len(found)} columns are named '{name}'."
            raise UserError(self.problem(what, "Rename one, or name all columns yourself with `header`."))
        if not found:
            raise UserError(
                self.problem(f"There is no column '{name}'.", nearest(name, filter(None, self.names)))
            )
        return found[0]

    def problem(self, what: str, fix: str, row: int | np.integer | None = None) -> Problem:
        sheet = f"In '{self.sheet}': " if self.sheet else ""
        line = int(row) if row is not None and self.rows_are_lines else None
        return Problem(sheet + what, fix, file=self.file, line=line)


def refuse_oversized(file: str, rows: int, columns: int, limit: int = MAX_CELLS) -> None:
    if rows * columns > limit or columns > MAX_COLUMNS:
        what = (
            f"The table spans {rows:,} rows and {columns:,} columns, "
            f"past the limit of {limit:,} cells or {MAX_COLUMNS:,} columns."
        )
        raise UserError(Problem(what, "Delete stray cells, or split the table.", file=file))


def positions(name: str, names: Sequence[str]) -> list[int]:
    """The columns with this name or, failing that, with this name spelled another way."""
    key = name_key(name)
    return [at for at, other in enumerate(names) if other == name] or [
        at for at, other in enumerate(names) if key and name_key(other) == key
    ]


def name_key(name: str) -> str:
    return re.sub(r"[\s_\u200b\ufeff-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def as_text(column: Column | pa.Array) -> Column:
    """Trimmed text, empty where the source has nothing."""
    try:
        text = column.cast(pa.string())
    except pa.ArrowException:  # lists, structures and bytes
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        text = pa.chunked_array([cells], pa.string())
    return pc.utf8_trim_whitespace(pc.fill_null(text, ""))


def coded(columns: Sequence[Column], join: Callable[[Sequence[str]], str] = " ".join) -> Coded:
    """The distinct combinations of the columns' cells."""
    parts = [_coded(column) for column in columns]
    if len(parts) == 1:
        return parts[0]
    codes = parts[0].codes
    for part in parts[1:]:
        codes = pa.array(codes.astype(np.int64) * len(part.labels) + part.codes).dictionary_encode().indices
        codes = np.asarray(codes)
    example = np.zeros(codes.max(initial=-1) + 1, dtype=np.int64)
    example[codes] = np.arange(len(codes))
    return Coded(codes, [join([part.labels[part.codes[row]] for part in parts]) for row in example])


def _coded(column: Column) -> Coded:
    """Block by block into the narrowest codes, since fresh memory is most of what a large file costs."""
    if pa.types.is_nested(column.type) or (column.null_count and pa.types.is_dictionary(column.type)):
        column = as_text(column)
    if not len(column):
        return Coded(np.zeros(0, dtype=np.int8), [])
    is_dictionary = pa.types.is_dictionary(column.type)
    chunks = [chunk for chunk in column.chunks if len(chunk)]
    distinct = pa.chunked_array([chunk.dictionary for chunk in chunks] if is_dictionary else chunks).unique()
    codes: Indices = np.empty(len(column), dtype=np.int16 if len(distinct) < 1 << 15 else np.int32)
    is_used, at = np.zeros(len(distinct), dtype=bool), 0
    for chunk in chunks:
        own = pc.index_in(chunk.dictionary, distinct).to_numpy() if is_dictionary else None
        for low in range(0, len(chunk), _BLOCK):
            block = chunk[low : low + _BLOCK]
            found = (
                pc.index_in(block, distinct).to_numpy() if own is None else own.take(block.indices.to_numpy())
            )
            codes[at : at + len(block)], is_used[found] = found, True
            at += len(block)
    labels = [" ".join(label.replace("\0", " ").split()) for label in as_text(distinct).to_pylist()]
    return Coded(codes, labels).compacted(is_used)
