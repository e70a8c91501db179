"""Runs a spec's SQL where it can see the tables that it is handed and nothing else."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from joulecast.data.reading.grid import MAX_CELLS
from joulecast.errors import Key, Problem, UserError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

MAX_SECONDS = 60
MAX_MEMORY = "2GB"
MAX_RESULT_BYTES = 2_000_000_000
_TABLE_FUNCTIONS = {"range", "generate_series", "unnest"}
# These tell about the machine, or make the same spec give other numbers on another day.
_BARRED_FUNCTION = re.compile(
    r"current_\w+|get_current_\w+|pg_\w+|json_\w*serialize\w*|getenv|getvariable|sleep_ms|write_log"
    r"|random|setseed|\w*uuid\w*|now|today|ago|transaction_timestamp"
)
# These build one value of any size in a single step, which neither limit interrupts.
_UNBOUNDED_FUNCTIONS = {"repeat", "range", "generate_series", "list_resize", "array_resize", "bitstring"}
_MOST_PADDING = 1000
TableName = tuple[str, ...]


@contextmanager
def sandbox(key: Key, database: Path | None = None) -> Iterator["DuckDBPyConnection"]:
    """A connection with no files, network or extensions, and with limits that its SQL cannot lift."""
    import duckdb

    config: dict[str, Any] = {
        "enable_external_access": False,
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "allow_persistent_secrets": False,
        "memory_limit": MAX_MEMORY,
        "temp_directory": "",
        "threads": 1,  # sums of floats then add up in the same order every time
    }
    try:
        with duckdb.connect(database or ":memory:", read_only=bool(database), config=config) as connection:
            connection.execute(
                f"SET python_enable_replacements = false; SET max_execution_time = {MAX_SECONDS * 1000:.0f};"
                "SET TimeZone = 'UTC'; SET enable_progress_bar = false; SET lock_configuration = true"
            )
            yield connection
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        reason = " ".join(re.split(r"\n+LINE \d+:|\n\n|Candidate functions", str(error))[0].split())
        reason = "it adds up rows, where only one is in view" if "position__" in reason else reason
        fix = f"Correct it. It is DuckDB's dialect, within {MAX_SECONDS} seconds and {MAX_MEMORY} of memory."
        raise UserError(Problem(f"The SQL failed: {reason.rstrip('.')}.", fix, key)) from None


@dataclass(frozen=True)
class Query:
    """One SELECT that has passed inspection."""

    text: str
    key: Key
    nodes: list[dict[str, Any]]

    @classmethod
    def parse(cls, connection: "DuckDBPyConnection", text: str, key: Key) -> "Query":
        try:
            tree = json.loads(connection.execute("SELECT json_serialize_sql(?)", [text]).fetchall()[0][0])
            query = cls(text, key, list(_nodes(tree)))
        except RecursionError:
            raise UserError(Problem("The SQL is nested too deeply.", "Simplify it.", key)) from None
        if tree.get("error_type") == "parser":
            raise query.refusal(
                f"This is not valid SQL: {tree['error_message'].splitlines()[0]}.", "Correct it."
            )
        if tree["error"] or len(tree["statements"]) != 1:
            raise query.refusal("SQL in a spec is one SELECT, which only reads.", "Remove everything else.")
        for node in query.nodes:
            query._inspect(node)
        sources = [id(node["function"]) for node in query.nodes if node.get("type") == "TABLE_FUNCTION"]
        for node in query.nodes:
            name = str(node.get("function_name")).lower()
            if name in _UNBOUNDED_FUNCTIONS and id(node) not in sources:
                raise query.refusal(f"{name}() can build a value of any size.", "Leave it out.")
        return query

    @classmethod
    def of_expression(cls, connection: "DuckDBPyConnection", text: str, key: Key) -> "Query":
        """A value for each row of the table `source`, from that row alone."""
        query = cls.parse(connection, f"SELECT ({text}\n) AS result, position__ FROM source", key)
        kinds = [node.get("type") for node in query.nodes if isinstance(node.get("type"), str)]
        looks_further = any(node.get("class") in ("WINDOW", "SUBQUERY", "STAR") for node in query.nodes)
        selects = [node for node in query.nodes if node.get("type") == "SELECT_NODE"]
        if looks_further or len(selects) > 1 or "JOIN" in kinds or len(selects[0]["select_list"]) != 2:
            what = "This must be one expression over the values of a single row."
            raise query.refusal(what, "Use the dataset's `sql` for a whole query.")
        return query

    def _inspect(self, node: dict[str, Any]) -> None:
        kind, function = node.get("type"), str(node.get("function_name", "")).lower()
        if kind == "TABLE_FUNCTION" and node["function"].get("function_name") not in _TABLE_FUNCTIONS:
            what = f"SQL reads its dataset only, so {node['function'].get('function_name')}() is refused."
            raise self.refusal(what, "Declare the other source as a dataset.")
        if kind == "SHOW_REF" or (
            str(kind).endswith("_NODE") and not re.match("SELECT|SET_OP|.*CTE", str(kind))
        ):
            raise self.refusal("SQL in a spec is one SELECT, which only reads.", "Remove everything else.")
        if function in ("lpad", "rpad") and not _pads_little(node):
            what = f"{function}() can build a value of any size."
            raise self.refusal(what, f"Write its length as a number up to {_MOST_PADDING:,}.")
        column = str(node.get("column_names", [""])[0]).lower()
        word = function or (column if column in ("current_date", "current_timestamp") else "")
        if _BARRED_FUNCTION.fullmatch(word) or node.get("sample"):
            what = f"{word or 'SAMPLE'} depends on the machine, the clock or chance."
            raise self.refusal(what, "Write the value itself.")

    def tables(self, available: list[TableName]) -> dict[TableName, TableName]:
        """Each table name as the query writes it, with the one of `available` that it means."""
        own = {
            entry["key"].lower() for node in self.nodes for entry in node.get("cte_map", {}).get("map", ())
        }
        found = {}
        for node in self.nodes:
            if node.get("type") != "BASE_TABLE":
                continue
            written = tuple(filter(None, (node["catalog_name"], node["schema_name"], node["table_name"])))
            is_internal = re.match("(?i)duckdb_|pg_|sqlite_|pragma_", written[0])
            if match := table_named(written, available):
                found[written] = match
            elif is_internal or ".".join(written).lower() not in own:
                names = ", ".join(name[-1] for name in available[:25])
                what = f"'{'.'.join(written)}' is not a table of this dataset."
                raise self.refusal(what, f"Select from: {names}.")
        return found

    def columns(self) -> list[str]:
        names = (node["column_names"][-1] for node in self.nodes if node.get("class") == "COLUMN_REF")
        return [name for name in dict.fromkeys(names) if name != "position__"]

    def run(self, connection: "DuckDBPyConnection", tables: Mapping[TableName, pa.Table]) -> pa.Table:
        for at, (name, table) in enumerate(tables.items()):
            connection.register(f"table_{at}__", _in_local_time(table))
            if name[1:]:
                connection.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(name[:-1])}")
            connection.execute(f"CREATE OR REPLACE VIEW {identifier(name)} AS FROM table_{at}__")
        return fetched(connection.sql(self.text), self.key)

    def refusal(self, what: str, fix: str) -> UserError:
        return UserError(Problem(what, fix, self.key))


def _pads_little(call: dict[str, Any]) -> bool:
    length = call["arguments"][-2:][0]["expression"].get("literal", {}) if call["arguments"] else {}
    return length.get("kind") == "INTEGER" and float(length["text"]) <= _MOST_PADDING


def fetched(relation: "DuckDBPyRelation", key: Key) -> pa.Table:
    reader = relation.to_arrow_reader(100_000)
    batches, cells, size = [], 0, 0
    for batch in reader:
        batches.append(batch)
        cells, size = cells + batch.num_rows * batch.num_columns, size + batch.nbytes
        if cells > MAX_CELLS or size > MAX_RESULT_BYTES:
            what = f"The result passes the limit of {MAX_CELLS:,} cells or {MAX_RESULT_BYTES / 1e9:g} GB."
            raise UserError(Problem(what, "Select less.", key))
    return pa.Table.from_batches(batches, reader.schema)


def table_named(written: TableName, available: list[TableName]) -> TableName | None:
    """The first that ends with the name as written, or else with it in another letter case."""
    for spelling in (str, str.lower):
        for name in available:
            if [*map(spelling, name[-len(written) :])] == [*map(spelling, written)]:
                return name
    return None


def identifier(name: TableName) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in name)


def _in_local_time(table: pa.Table) -> pa.Table:
    """A month begins at midnight where it was measured, not in UTC."""
    columns = [
        pc.local_timestamp(each) if pa.types.is_timestamp(each.type) else each for each in table.columns
    ]
    return pa.table(columns, names=table.column_names)


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(child)
