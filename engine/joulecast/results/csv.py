"""Tables as CSV in which text stays text, in a spreadsheet too."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO

import duckdb
import pandas as pd

# A spreadsheet runs a cell that starts like this. A leading apostrophe makes it text.
_FORMULA = r"'*(?:[=@\t\r]|[-+](?![\d.]*$))"


def defused(table: pd.DataFrame) -> pd.DataFrame:
    changed = {}
    for name in table.select_dtypes(["object", "string", "category"]):
        distinct = pd.Series(table[name].unique(), dtype="string")
        if len(risky := distinct[distinct.str.match(_FORMULA).fillna(False)]):
            changed[name] = table[name].astype(object).replace({text: f"'{text}" for text in risky})
    return table.assign(**changed)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    with duckdb.connect() as database:
        rows = database.from_df(defused(table))
        # DuckDB writes an empty text as "", to tell it from a missing one. Here they are the same.
        columns = [
            f"nullif({_quoted(name)}::VARCHAR, '') AS {_quoted(name)}" if kind == "text" else _quoted(name)
            for name, kind in column_types(table).items()
        ]
        try:
            rows.project(", ".join(columns)).write_csv(str(path))
        except duckdb.IOException as error:
            raise OSError(str(error)) from None


def print_csv(table: pd.DataFrame, stream: IO[str]) -> None:
    defused(table).to_csv(stream, index=False, lineterminator="\n", float_format="%.15g")


def read_csv(path: Path, types: Mapping[str, str]) -> pd.DataFrame:
    texts = [name for name, kind in types.items() if kind == "text"]
    numbers = {name: [""] for name in types if name not in texts}
    table = pd.read_csv(
        path,
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,
        na_values=numbers,
        float_precision="round_trip",
    )
    return table.assign(
        **{name: table[name].str.replace(f"^'(?={_FORMULA})", "", regex=True) for name in texts}
    )


def column_types(table: pd.DataFrame) -> dict[str, str]:
    kinds = {"f": "number", "i": "number", "u": "number", "b": "flag"}
    return {str(name): kinds.get(dtype.kind, "text") for name, dtype in table.dtypes.items()}


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
