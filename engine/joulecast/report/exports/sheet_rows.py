"""Adds the rows of long tables to a finished workbook.

XlsxWriter makes a dozen Python calls for each cell. Arrow makes the same XML a column at a time.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_col_to_name, xl_range

_ROWS_AT_ONCE = 8192
_LONGEST_TEXT = 32_767  # Excel's limit
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Body(NamedTuple):
    """What goes under a sheet's row of headings."""

    table: pd.DataFrame
    styles: Sequence[int]
    """The index of each column's format."""


def write_with_rows(workbook: IO[bytes], bodies: Mapping[int, Body], path: Path) -> None:
    """`bodies` are by the sheet's position."""
    by_part = {f"xl/worksheets/sheet{position + 1}.xml": body for position, body in bodies.items()}
    with (
        ZipFile(workbook) as source,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as target,
        TemporaryDirectory(dir=path.parent) as scratch,
    ):
        for name in source.namelist():
            # By way of a file, whose size tells whether the archive needs its 64-bit form.
            with (part := Path(scratch, "part")).open("wb") as file:
                content = source.read(name)
                file.writelines(_sheet(content.decode(), by_part[name]) if name in by_part else [content])
            target.write(part, name)


def _sheet(xml: str, body: Body) -> Iterator[bytes]:
    table, (head, end, tail) = body.table, xml.partition("</sheetData>")
    extent = xl_range(0, 0, len(table), len(table.columns) - 1)
    yield re.sub('(?<=<dimension ref=")[^"]*', extent, head, count=1).encode()
    for first in range(0, len(table), _ROWS_AT_ONCE):
        rows = table[first : first + _ROWS_AT_ONCE]
        numbers = pa.array(np.arange(len(rows)) + first + 2).cast(pa.string())
        cells = [
            _joined(f'<c r="{xl_col_to_name(place)}', numbers, f'" s="{style}"', _contents(column), "</c>")
            for place, ((_, column), style) in enumerate(zip(rows.items(), body.styles, strict=True))
        ]
        lines = _joined('<row r="', numbers, '">', *(cell.fill_null("") for cell in cells), "</row>")
        yield "".join(lines.to_pylist()).encode()
    yield (end + tail).encode()


def _contents(column: pd.Series) -> pa.Array:
    """Each cell from its type to its value, or null for an empty one. Text is never a formula or a link."""
    if column.dtype.kind in "fiu":
        return _joined("><v>", pa.array(column, mask=~np.isfinite(column)).cast(pa.string()), "</v>")
    if column.dtype.kind == "b":
        return _joined(' t="b"><v>', pa.array(column.astype(int)).cast(pa.string()), "</v>")
    codes, texts = pd.factorize(column.where(column != ""))
    written = pa.array([_escaped(str(text)) for text in texts], pa.string()).take(
        pa.array(codes, mask=codes < 0)
    )
    return _joined(' t="inlineStr"><is><t xml:space="preserve">', written, "</t></is>")


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_LONGEST_TEXT]))


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
