"""DuckDB, SQLite and PostgreSQL sources.

A database is only ever asked for whole tables. A spec's `sql` then runs on those copies in the
sandbox, so it has one dialect and never reaches a server.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from joulecast.data.reading.files import refusing_unreadable
from joulecast.data.reading.grid import Grid, refuse_oversized
from joulecast.data.reading.sql import (
    MAX_SECONDS,
    Query,
    TableName,
    fetched,
    identifier,
    sandbox,
    table_named,
)
from joulecast.errors import Key, Problem, Problems, UserError, missing_extra, nearest

POSTGRES_PREFIX = "JOULECAST_POSTGRES_"
_SQLITE_MARK = b"SQLite format 3\0"
_CONNECTION_FAULTS = (
    "authentication failed", "no password supplied", "does not exist", "refused", "timeout", "SSL",
)  # fmt: skip
_USER_TABLES = """
    SELECT table_schema, table_name FROM information_schema.tables
    WHERE table_schema NOT IN ('pg_catalog', 'information_schema')
    ORDER BY table_schema <> current_schema(), 1, 2
"""


@dataclass(frozen=True)
class Database:
    name: str
    tables: list[TableName]
    fetch: Callable[[TableName], pa.Table]

    def read(self, table: str | None, sql: str | None, key: Key) -> Grid:
        if sql:
            with sandbox((*key, "sql")) as connection:
                query = Query.parse(connection, sql, (*key, "sql"))
                copies = {written: self.fetch(name) for written, name in query.tables(self.tables).items()}
                return Grid.of_table(f"{self.name} after `sql`", query.run(connection, copies))
        names = [name[-1] for name in self.tables]
        if not table and len(names) != 1:
            what = f"The database holds {len(names)} tables, and `table` does not say which to read."
            raise UserError(Problem(what, nearest("", names), key))
        written = table or names[0]
        found = table_named((written,), self.tables) or table_named(tuple(written.split(".")), self.tables)
        if not found:
            raise UserError(
                Problem(f"There is no table '{table}'.", nearest(written, names), (*key, "table"))
            )
        return replace(Grid.of_table(self.name, self.fetch(found)), sheet=found[-1])


def is_database(first_bytes: bytes) -> bool:
    return first_bytes == _SQLITE_MARK or (first_bytes[8:12] == b"DUCK" and first_bytes.endswith(b"\0"))


def is_database_file(path: Path, name: Path | str) -> bool:
    with refusing_unreadable(name), path.open("rb") as file:
        return is_database(file.read(16))


def database_file(path: Path, name: str, key: Key) -> AbstractContextManager[Database]:
    with path.open("rb") as file:
        return (_sqlite if file.read(16) == _SQLITE_MARK else _duckdb)(path, name, key)


@contextmanager
def _duckdb(path: Path, name: str, key: Key) -> Iterator[Database]:
    with sandbox(key, path) as connection:  # a view in the file may hold any SQL
        tables = connection.execute(_USER_TABLES).fetchall()
        yield Database(name, tables, lambda table: fetched(connection.sql(f"FROM {identifier(table)}"), key))


@contextmanager
def _sqlite(path: Path, name: str, key: Key) -> Iterator[Database]:
    deadline = time.monotonic() + MAX_SECONDS
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000_000)
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            listed = "SELECT 'main', name FROM sqlite_master WHERE type IN ('table', 'view')"
            tables = [row for row in connection.execute(listed) if not row[1].startswith("sqlite_")]
            yield Database(name, sorted(tables), lambda table: _copied(connection.cursor(), table, name))
    except sqlite3.Error as error:
        fix = f"Check that it is whole, and that its views run within {MAX_SECONDS} seconds."
        raise UserError(Problem(f"The database cannot be read: {error}.", fix, key)) from None


@contextmanager
def postgres(name: str, key: Key) -> Iterator[Database]:
    """The server and the password both come from one variable, so a spec cannot send one elsewhere."""
    variable, at = POSTGRES_PREFIX + name.upper(), (*key, "postgres")
    Problems(missing_extra("postgres", "PostgreSQL", "psycopg", key=at)).raise_any()
    import psycopg

    if not os.environ.get(variable):
        fix = "Set it to a connection string, like postgresql://user:password@host/database."
        raise UserError(Problem(f"The environment variable {variable} is not set.", fix, at))
    try:
        connection = psycopg.connect(os.environ[variable], connect_timeout=15)
    except (psycopg.Error, UnicodeError) as error:  # its own words may quote the connection string
        cause = next((f" ({cause})" for cause in _CONNECTION_FAULTS if cause in str(error)), "")
        fix = f"Check the host, database, user and password in {variable}."
        raise UserError(Problem(f"Connecting to PostgreSQL failed{cause}.", fix, at)) from None
    title = f"PostgreSQL {name}"
    try:
        with closing(connection):
            connection.read_only = True
            connection.execute(f"SET statement_timeout = {MAX_SECONDS * 1000}")
            tables = connection.execute(_USER_TABLES).fetchall()
            yield Database(title, tables, lambda table: _copied(connection.cursor("copy"), table, title))
    except psycopg.Error as error:
        what = f"PostgreSQL refused to read: {error.diag.message_primary or type(error).__name__}."
        raise UserError(Problem(what, "Check the table and the user's rights.", key)) from None


def _copied(cursor: Any, table: TableName, name: str) -> pa.Table:
    with closing(cursor):
        cursor.execute(f"SELECT * FROM {identifier(table)}")
        names = [column[0] for column in cursor.description]
        chunks: list[list[pa.Array]] = [[] for _ in names]
        count = 0
        while rows := cursor.fetchmany(50_000):
            count += len(rows)
            refuse_oversized(name, count, len(names))
            for column, cells in zip(chunks, zip(*rows, strict=True), strict=True):
                column.append(_array(cells))
    return pa.table([_joined(column) for column in chunks], names=names)


def _array(cells: tuple[Any, ...]) -> pa.Array:
    try:
        array = pa.array(cells)
    except (pa.ArrowException, TypeError, OverflowError):  # SQLite lets a column mix numbers and text
        return pa.array([None if cell is None else str(cell) for cell in cells])
    return array.cast(pa.string()).cast(pa.float64()) if pa.types.is_decimal(array.type) else array


def _joined(chunks: list[pa.Array]) -> pa.ChunkedArray:
    tables = [pa.table({"cells": chunk}) for chunk in chunks]
    try:
        return pa.concat_tables(tables, promote_options="permissive")["cells"]
    except pa.ArrowException:
        return pa.chunked_array([chunk.cast(pa.string()) for chunk in chunks], pa.string())
