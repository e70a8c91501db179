"""Numbers as people write them: decimal commas, thousands marks, flags and marks for missing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from joulecast.data.reading.grid import Column, Grid, as_text
from joulecast.data.reading.ledger import quoted
from joulecast.data.series import Floats

MISSING_MARKS = frozenset(
    {
        *("", ".", "..", "...", ":", "-", "--", "---", "/", "*", "x", "w", "nm", "nd", "n.d.", "\\n"),
        *("na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "null", "none", "missing"),
        *("(na)", "(d)", "(l)", "(nm)", "(s)", "(t)", "(x)", "(z)", "[c]", "[x]", "[z]"),
        *("not available", "not applicable", "no data", "no data reported", "withheld"),
    }
)
# Eurostat's letters follow a space. Letters that touch a number may be a scale, as in 3b, and are refused.
_FLAG = re.compile(r"(?<=[\d:%])(?: [bcdefnprsuz]{1,3}| ?[(\[][a-z]{1,2}[)\]]| ?[*†‡]{1,4})$", re.IGNORECASE)
_UNIT = re.compile(r"(?:US)?[$€£¥₹%]")
_SHAPES = {
    mark: re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}([ '’{other}])\d{{3}}(?:\1\d{{3}})*|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}})?"
        rf"(?:{point}\d*)?(?:[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, point, other in ((".", r"\.", ","), (",", ",", r"\."))
}
_DASHES = str.maketrans("−–—‐", "----")
_VOTES = 200
_SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class NumberStyle:
    decimal: str | None = "."
    """None where the table does not show which: 1.234 is then refused."""
    missing: tuple[str, ...] = ()
    typed: frozenset[str] = frozenset()
    unit: str = ""
    """What every cell of the column carries beside its number."""

    @classmethod
    def of(
        cls, grid: Grid, columns: Sequence[Column], decimal: str | None, missing: Sequence[str]
    ) -> "NumberStyle":
        """The style that most cells show, unless `decimal` states it."""
        style = cls(decimal, tuple(mark.casefold() for mark in missing), grid.typed_numbers)
        if decimal:
            return style
        votes = Counter(vote for column in columns for vote in islice(style._votes(column), _VOTES))
        # A file that separates its fields with commas, as JSON does, is taken not to use them as decimals.
        return replace(
            style, decimal=max(votes, key=votes.__getitem__, default="." if grid.separator == "," else None)
        )

    def _votes(self, column: Column) -> Iterator[str]:
        readers = [replace(self, decimal=mark) for mark in ".,"]
        for cell in islice(_sample(column, "[.,]"), _SAMPLE_CELLS // 10):
            if cell not in self.typed:
                fitting = [
                    str(each.decimal) for each in readers if each.parse(_UNIT.sub("", cell)) is not None
                ]
                yield from fitting if len(fitting) == 1 else ()

    def for_column(self, column: Column, declared_unit: str = "") -> "NumberStyle":
        """Accepts a currency, a percent sign or the declared unit, if the first number carries it."""
        for cell in islice(_sample(column, r"\d", 1000), 50):
            symbol = _UNIT.search(cell)
            for unit in ("", symbol[0] if symbol else "", declared_unit):
                if replace(self, unit=unit, decimal=self.decimal or ".").parse(cell) is not None:
                    return replace(self, unit=unit)
        return self

    def parse(self, cell: str) -> float | None:
        """NaN for a mark of a missing value, and None for what is no number."""
        text = _FLAG.sub("", _plain(cell))
        if text.casefold() in MISSING_MARKS or cell.strip().casefold() in self.missing:
            return math.nan
        if self.unit:
            if _plain(self.unit) not in text:
                return None
            text = text.replace(_plain(self.unit), "", 1).strip()
        marks = "." if cell in self.typed else self.decimal or ".,"
        readings = {_number(text, mark) for mark in marks} - {None}
        number = readings.pop() if len(readings) == 1 else None
        return math.nan if number in self.missing_numbers else number

    @cached_property
    def missing_numbers(self) -> list[float]:
        return [number for mark in self.missing if (number := _number(mark, ".")) is not None]

    def fault(self, cell: str) -> tuple[str, str]:
        """What is wrong with a cell that `parse` refused, and how to fix it."""
        fitting = [mark for mark in ".," if replace(self, decimal=mark).parse(cell) is not None]
        if len(fitting) == 2:
            what = (
                f"{quoted(cell)} may hold a decimal mark or a thousands mark, and no other cell shows which."
            )
            return what, 'State `decimal: "."` or `decimal: ","` for the dataset.'
        if fitting:
            what = f"{quoted(cell)} does not fit a table whose decimal mark is '{self.decimal}'."
            return what, "Correct it, or state the dataset's `decimal`."
        what = f"{quoted(cell)} is not a number" + (f" in {self.unit}." if self.unit else ".")
        return what, "Correct it, or list it under `missing` if it marks a missing value."


class Numbers(NamedTuple):
    values: Floats
    """NaN where the cell is missing and infinite where it is no number."""
    flags: Counter[str]


def is_number(cell: str) -> bool:
    """In any style."""
    numbers = (NumberStyle(mark).parse(_UNIT.sub("", cell)) for mark in ".,")
    return any(number is not None and math.isfinite(number) for number in numbers)


def read_numbers(column: Column, style: NumberStyle) -> Numbers:
    """Plain blocks of cells are cast at once. In the others, each distinct spelling is parsed."""
    ends = np.cumsum([len(chunk) for chunk in column.chunks])
    flags: list[Counter[str]] = [Counter() for _ in ends]
    if column.num_chunks == 1:
        values = np.asarray(_chunk_values(column.chunk(0), style, flags[0]), dtype=np.float64)
    else:
        values = np.empty(len(column))

        def fill(chunk: pa.Array, end: int, counts: Counter[str]) -> None:
            values[end - len(chunk) : end] = _chunk_values(chunk, style, counts)

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            list(pool.map(fill, column.chunks, ends, flags))
    if style.missing_numbers:
        values = np.where(np.isin(values, style.missing_numbers), np.nan, values)
    return Numbers(values, sum(flags, Counter()))


def _chunk_values(chunk: pa.Array, style: NumberStyle, flags: Counter[str]) -> Floats:
    if pa.types.is_float64(chunk.type) or pa.types.is_integer(chunk.type):
        return chunk.to_numpy(zero_copy_only=False)
    if not pa.types.is_string(chunk.type):  # decimals and single precision keep the digits that they show
        style = style if is_text(chunk.type) else replace(style, decimal=".")
        chunk = as_text(pa.chunked_array([chunk])).combine_chunks()
    if not style.unit and (plain := _cast(chunk, style)) is not None:
        return plain
    encoded = pc.fill_null(chunk, "").dictionary_encode()
    cells, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    for cell, count in zip(cells, np.bincount(codes).tolist(), strict=True):
        if flag := _FLAG.search(cell.strip()):
            flags[flag[0].strip()] += count
    return np.array([math.inf if (number := style.parse(cell)) is None else number for cell in cells])[codes]


def _cast(chunk: pa.Array, style: NumberStyle) -> Floats | None:
    """The cells as they are or, failing that, trimmed and without the marks for missing."""
    if (values := _as_floats(chunk, style.decimal)) is not None:
        return values
    trimmed = pc.utf8_trim_whitespace(chunk)
    is_mark = pc.is_in(pc.ascii_lower(trimmed), pa.array([*MISSING_MARKS, *style.missing]))
    return _as_floats(pc.if_else(is_mark, pa.scalar(None, pa.string()), trimmed), style.decimal)


def _as_floats(cells: pa.Array, decimal: str | None) -> Floats | None:
    if decimal != "." and pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if decimal == ",":
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _plain(cell: str) -> str:
    if cell.isascii():
        return cell.strip()
    # NFKC would turn a superscript footnote into one more digit.
    return (
        unicodedata.normalize("NFKC", re.sub("[⁰¹²³⁴-⁹]+", "*", cell))
        .translate(_DASHES)
        .strip(" \t\r\n\u200b")
    )


def _number(text: str, decimal: str) -> float | None:
    sign = 1
    if text[:1] in "+-":
        sign, text = (-1 if text[:1] == "-" else 1), text[1:].lstrip()
    elif text[:1] + text[-1:] == "()":
        sign, text = -1, text[1:-1].strip()
    elif text.endswith("-"):
        sign, text = -1, text[:-1]
    if not _SHAPES[decimal].fullmatch(text):
        return None
    try:
        number = float(re.sub(rf"[^\deE+{decimal}-]", "", text).replace(",", "."))
    except ValueError:
        return None
    return sign * number if math.isfinite(number) else None


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)


def _sample(column: Column, pattern: str, cells: int = _SAMPLE_CELLS) -> Iterator[str]:
    """Distinct cells that match, from the top of each block of a text column."""
    for chunk in column.chunks if is_text(column.type) else ():
        text = as_text(chunk[: cells // column.num_chunks + 1])
        yield from (cell.as_py() for cell in text.filter(pc.match_substring_regex(text, pattern)).unique())
