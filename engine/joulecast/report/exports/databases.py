"""Every table as Parquet, or in one DuckDB file."""

from pathlib import Path

import pandas as pd

from joulecast.results.csv import column_types
from joulecast.results.tables import Results


def write_parquet(results: Results, folder: Path) -> None:
    for name, table in results.items():
        _typed(table).to_parquet(folder / f"{name}.parquet", index=False)


def write_duckdb(results: Results, path: Path) -> None:
    """The inputs are the table `source_data`, and run.json is the one row of `run`."""
    import duckdb

    try:
        with duckdb.connect(path) as database:
            for name, table in results.items():
                database.from_df(_typed(table)).create(name)
            database.execute(
                "CREATE TABLE run AS SELECT ?::JSON AS record", [results.record.model_dump_json()]
            )
    except duckdb.IOException as error:
        raise OSError(str(error)) from None


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    """Text stays text in a table with no rows to tell it from."""
    return table.astype(
        {name: "string[pyarrow]" for name, kind in column_types(table).items() if kind == "text"}
    )
