"""Tables as CSV in which text stays text, in a spreadsheet too."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# A spreadsheet runs a cell that starts like this, unless it is a number. A leading apostrophe makes it text.
_FORMULA = r"'*(?:[=@\t\r]|[-+].*[^0-9.])"
_ROWS = 65_536  # at a time, so that the texts of a long table are never all spelt out
_TYPES = {"text": "str", "number": "float64", "whole": "int64", "flag": "bool"}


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
            columns.append(pa.chunked_array(parts, pa.dictionary(pa.int32(), pa.string())))
        else:
            columns.append(pa.array(table[name], from_pandas=True))
    stream.write(header.getvalue().encode())
    # Arrow quotes every text or none, so a table that needs no quotes gets none.
    options = pyarrow.csv.WriteOptions(
        include_header=False, batch_size=_ROWS // 8, quoting_style="needed" if needs_quotes else "none"
    )
    pyarrow.csv.write_csv(pa.table(columns, names=list(map(str, table))), stream, options)


def read_csv(path: Path, types: Mapping[str, str]) -> pd.DataFrame:
    table = pd.read_csv(
        path,
        header=0,
        names=list(types),
        dtype={name: _TYPES[kind] for name, kind in types.items()},
        keep_default_na=False,
        na_values={name: [""] for name, kind in types.items() if kind == "number"},
        float_precision="round_trip",
    )
    for name in (name for name, kind in types.items() if kind == "text"):
        if (marked := table[name].str.startswith("'")).any():
            table.loc[marked, name] = table.loc[marked, name].str.replace(
                f"(?s)^'(?={_FORMULA})", "", regex=True
            )
    return table


def column_types(table: pd.DataFrame) -> dict[str, str]:
    kinds = {"f": "number", "i": "whole", "u": "whole", "b": "flag"}
    return {str(name): kinds.get(dtype.kind, "text") for name, dtype in table.dtypes.items()}


def _coded(texts: pd.Series) -> pa.DictionaryArray:
    coded = pa.array(texts, from_pandas=True).cast(pa.string()).dictionary_encode()
    return pa.DictionaryArray.from_arrays(coded.indices, _defused(coded.dictionary))


def _defused(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, f"(?s)^({_FORMULA})", r"'\1", max_replacements=1)
