"""Tells a file's format from its content, and reads its tables."""

import io
import re
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa

from joulecast.data.reading.delimited import split_text
from joulecast.data.reading.files import ZIP_MARK, decode, zip_members
from joulecast.data.reading.grid import Grid, refuse_oversized
from joulecast.data.reading.json_records import json_tables
from joulecast.data.reading.workbooks import sheets
from joulecast.errors import Problem, UserError

_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_archive(content: bytes, file: str) -> bool:
    return content.startswith(ZIP_MARK) and _WORKBOOK_MEMBERS.isdisjoint(zip_members(content, file))


def tables_in(
    content: bytes,
    file: str,
    part: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
) -> Iterable[Grid]:
    """A file's tables: its sheets, the lists in its JSON, or the only one. `part` names the one wanted."""
    if content.startswith((ZIP_MARK, _OLD_OFFICE_MARK)):
        return sheets(content, file, part)
    if (content.startswith(b"PAR1") and b"\0" in content[-8:]) or file.lower().endswith(".parquet"):
        return [_parquet(content, file)]
    if encoding or not content.isascii() or b"\0" in content[:1000]:
        content = decode(content, file, encoding).encode(errors="replace")
    content = content.removesuffix(b"\x1a")  # old Windows programs end a file with Ctrl-Z
    if re.match(rb'\s*(\{\s*["}]|\[\s*[\[\]{])', content) or re.search(r"(?i)\.(nd)?jsonl?(\.gz)?$", file):
        return json_tables(content.decode(), file, part)
    if re.match(rb"(?i)\s*(<[!?]|<html|<table|%PDF)", content):
        what = "This is a web page, XML or PDF, not a table."
        raise UserError(Problem(what, "Download the data itself, or save it as CSV or xlsx.", file=file))
    if content.startswith(b"version https://git-lfs"):
        raise UserError(Problem("This is a Git LFS pointer, not the data.", "Run `git lfs pull`.", file=file))
    return [split_text(content, file, {"tab": "\t", "space": " "}.get(separator or "", separator))]


def _parquet(content: bytes, file: str) -> Grid:
    import pyarrow.parquet

    try:
        metadata = pyarrow.parquet.read_metadata(pa.BufferReader(content))
        refuse_oversized(file, metadata.num_rows, metadata.num_columns)
        text = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
        reader = pyarrow.parquet.ParquetFile(pa.BufferReader(content), read_dictionary=text)
        table = reader.read()
        for at, field in enumerate(table.schema):
            is_period = (field.metadata or {}).get(b"ARROW:extension:name") == b"pandas.period"
            if is_period or isinstance(field.type, pa.BaseExtensionType):
                cells = pd.read_parquet(io.BytesIO(content), columns=[field.name]).reset_index()[field.name]
                table = table.set_column(at, field.name, pa.array(cells.astype(str).where(cells.notna(), "")))
        return Grid.of_table(file, table)
    except (pa.ArrowException, OSError, ValueError) as error:
        what = f"The file cannot be read as Parquet: {str(error).strip().rstrip('.')}."
        raise UserError(Problem(what, "Export it again.", file=file)) from None
