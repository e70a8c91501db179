"""`where` conditions and `sql` over cells that are still text."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from joulecast.data.reading.grid import Column, Grid, as_text, name_key, positions
from joulecast.data.reading.ledger import quoted
from joulecast.data.reading.numbers import NumberStyle, is_text, read_numbers
from joulecast.data.reading.sql import Query, sandbox
from joulecast.data.series import Flags
from joulecast.errors import Key, nearest

if TYPE_CHECKING:
    import pandas as pd

_TRUE, _FALSE = ["true", "yes"], ["false", "no", ""]
_ORDERING = re.compile("COMPARE_(LESS|GREATER|BETWEEN|NOT_BETWEEN)")


def rows_where(table: "pd.DataFrame | Grid", where: str, key: Key, style: NumberStyle | None = None) -> Flags:
    """The rows that meet a SQL condition. Text counts as numbers, dates or true and false where it all is."""
    import duckdb

    names = list(table.names) if isinstance(table, Grid) else [str(name) for name in table.columns]
    with sandbox(key) as connection:
        query = Query.of_expression(connection, where, key)
        cells = {}
        for name in query.columns():
            if not (found := positions(name, names)):
                hint = nearest(name, filter(None, names))
                raise query.refusal(f"There is no column '{name}'.", f"{hint} Text goes in single quotes.")
            cells[name] = (
                table.column(name) if isinstance(table, Grid) else _frame_column(table.iloc[:, found[0]])
            )
        # Empty text stays comparable, so that `flag <> 'e'` keeps the rows without a flag.
        has_nulls = bool(re.search(r"(?i)\b(null|coalesce|ifnull)\b", where))
        columns = {name: typed(column, style or NumberStyle(), has_nulls) for name, column in cells.items()}
        _refuse_ordering_of_text(query, columns)
        position = {"position__": pa.nulls(len(table), pa.int8())}
        try:
            result = query.run(connection, {("source",): pa.table(columns | position)})["result"]
        except (duckdb.BinderException, duckdb.ConversionException):  # such as LIKE on codes made of digits
            columns = {name: as_text(column) for name, column in cells.items()}
            _refuse_ordering_of_text(query, columns)
            result = query.run(connection, {("source",): pa.table(columns | position)})["result"]
    if not pa.types.is_boolean(result.type) and not pa.types.is_integer(result.type):
        raise query.refusal(
            "This is not a condition.", "Write one that is true or false, like `fuel = 'coal'`."
        )
    return np.asarray(pc.fill_null(result.cast(pa.bool_()), False))


def typed(column: Column, style: NumberStyle, has_nulls: bool = True) -> Column:
    """The column as the type that all of its cells have."""
    if not is_text(column.type):
        return pc.fill_null(column, False) if pa.types.is_boolean(column.type) else column
    text = as_text(column)
    distinct = pa.chunked_array([text.unique()])
    return _typed_text(distinct, style, has_nulls).take(pc.index_in(text, distinct))


def _typed_text(text: Column, style: NumberStyle, has_nulls: bool) -> Column:
    lower = pc.utf8_lower(text)
    filled = pc.if_else(pc.equal(text, ""), pa.scalar(None, pa.string()), text)
    # Capitals alone may be codes: NO is Norway.
    if _all(pc.is_in(lower, pa.array(_TRUE + _FALSE))) and not _all(pc.equal(text, "NO")):
        return pc.is_in(lower, pa.array(_TRUE))
    for kind in (pa.date32(), pa.timestamp("us")):
        with suppress(pa.ArrowInvalid):
            return filled.cast(kind)
    is_code = pc.any(pc.match_substring_regex(text, r"^0\d|^\d{16,}$")).as_py()
    if not is_code and not np.isinf(read_numbers(text[:100], style).values).any():
        values = read_numbers(text, style).values
        if np.isfinite(values).any() and not np.isinf(values).any():
            numbers = pa.chunked_array([pa.array(values, from_pandas=True)])
            with suppress(pa.ArrowInvalid):
                return numbers.cast(pa.int64())
            return numbers
    return filled if has_nulls else text


def queried(grids: Sequence[Grid], styles: Sequence[NumberStyle], text: str, key: Key) -> Grid:
    """The result of a SELECT over files, stacked by column name as the table `source`."""
    spelled: dict[str, str] = {}
    tables = []
    for grid, style in zip(grids, styles, strict=True):
        columns = {spelled.setdefault(name_key(name), name): grid.column(name) for name in grid.names if name}
        tables.append({name: typed(column, style) for name, column in columns.items()})
    with sandbox(key) as connection:
        query = Query.parse(connection, text, key)
        source = pa.concat_tables(map(pa.table, tables), promote_options="permissive")
        result = query.run(connection, dict.fromkeys(query.tables([("source",)]), source))
    return Grid.of_table(f"{grids[0].file} after `sql`", result)


def _refuse_ordering_of_text(query: Query, columns: dict[str, Column]) -> None:
    """Text is ordered letter by letter, which is right only for codes and periods of one width."""
    for node in query.nodes:
        for side in ("left", "right", "input") if _ORDERING.match(str(node.get("type"))) else ():
            name = (node.get(side) or {}).get("column_names", [""])[-1]
            if name in columns and is_text(columns[name].type):
                cells = [cell for cell in columns[name].unique().to_pylist() if cell]
                is_iso = all(re.fullmatch(r"\d{4}(-\d\d){0,2}", cell) for cell in cells)
                odd = [
                    c
                    for c in cells
                    if not re.fullmatch(r"\d+|\d{4}[-/:.\dQMW]+", c) or len(c) != len(cells[0])
                ]
                if odd and not is_iso:
                    what = f"'{name}' holds text such as {quoted(odd[0])}, so it has no order."
                    fix = f"Convert it, as in `try_cast({name} AS DOUBLE)` or `strptime({name}, '%d/%m/%Y')`."
                    raise query.refusal(what, fix)


def _frame_column(cells: "pd.Series") -> Column:
    return pa.chunked_array([cells.astype(str).where(cells.notna(), "")], pa.string())


def _all(flags: Column) -> bool:
    return bool(pc.all(flags).as_py())
