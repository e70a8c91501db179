"""Tables as CSV in which text stays text, in a spreadsheet too."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# A spreadsheet runs a cell that starts like this, unless it is a number. A leading apostrophe makes it text.
_FORMULA = r"'*(?:[=@\t\r]|[-+].*[^0-9.])"
_ROWS = 65_536  # at a time, so that the texts of a long table are never all spelt out
_LONGEST_ROW = 2**26  # bytes. A row may hold the whole text of a law
_CODED = pa.dictionary(pa.int32(), pa.string())
_TYPES = {"text": _CODED, "number": pa.float64(), "whole": pa.int64(), "flag": pa.bool_()}


def write_csv(table: pd.DataFrame, stream: IO[bytes]) -> None:
    header, columns, needs_quotes = io.StringIO(), [], False
    csv.writer(header, lineterminator="\n").writerow(
        _defused(pa.array(map(str, table), pa.string())).to_pylist()
    )
    for name, kind in column_types(table).items():
        if kind == "text":
            parts = [_coded(table[name].iloc[first : first + _ROWS]) for first in range(0, len(table), _ROWS)]
            needs_quotes |= any(
                pc.any(pc.match_substring_regex(part.dictionary, '[",\r\n]')).as_py() for part in parts
            )
            columns.append(pa.chunked_array(parts, _CODED))
        else:
            columns.append(pa.array(table[name], from_pandas=True))
    stream.write(header.getvalue().encode())
    # Arrow quotes every text or none, so a table that needs no quotes gets none.
    options = pyarrow.csv.WriteOptions(
        include_header=False, batch_size=_ROWS // 8, quoting_style="needed" if needs_quotes else "none"
    )
    pyarrow.csv.write_csv(pa.table(columns, names=list(map(str, table))), stream, options)


def read_csv(path: Path, types: Mapping[str, str]) -> pd.DataFrame:
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(column_names=list(types), skip_rows_after_names=1, block_size=_LONGEST_ROW),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types={name: _TYPES[kind] for name, kind in types.items()}),
    ).to_pandas()
    texts = {name: _restored(table[name]) for name, kind in types.items() if kind == "text"}
    return pd.DataFrame({**table, **texts}, copy=False)


def column_types(table: pd.DataFrame) -> dict[str, str]:
    kinds = {"f": "number", "i": "whole", "u": "whole", "b": "flag"}
    return {str(name): kinds.get(dtype.kind, "text") for name, dtype in table.dtypes.items()}


def _coded(texts: pd.Series) -> pa.DictionaryArray:
    coded = pa.array(texts, from_pandas=True).cast(pa.string()).dictionary_encode()
    return pa.DictionaryArray.from_arrays(coded.indices, _defused(coded.dictionary))


def _restored(coded: pd.Series) -> np.ndarray:
    texts = coded.cat.categories.astype(str).str.replace(f"(?s)^'(?={_FORMULA})", "", regex=True)
    return texts.to_numpy(object)[coded.cat.codes]


def _defused(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, f"(?s)^({_FORMULA})", r"'\1", max_replacements=1)
