import sqlite3
from contextlib import closing

import duckdb
import pandas as pd
import pytest

from joulecast.data.reading import databases, sql
from joulecast.data.reading.filters import rows_where
from joulecast.errors import UserError
from small_files import load, refusal, values, written

TABLE = pd.DataFrame(
    {
        "draft": ["true", "", "False"],
        "line": ["1", "2", "10"],
        "code": ["01", "02", "10"],
        "flag": ["e", "", "p"],
        "day": ["2020-01-31", "2021-01-01", ""],
        "Sent On": ["31/01/2020", "01/01/2021", ""],
    }
)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("not draft", [1, 2]),
        ("line > 2", [2]),
        ("line like '1%'", [0, 2]),
        ("code = '01' or CODE = 10", [0, 2]),
        ("flag <> 'e'", [1, 2]),
        ("flag is null", [1]),
        ("year(day) = 2021 -- a comment", [1]),
        ("\"sent on\" = '31/01/2020'", [0]),
    ],
)
def test_conditions_on_text(where, rows):
    assert TABLE.index[rows_where(TABLE, where, ("where",))].tolist() == rows


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("drafft", "Did you mean 'draft'"),
        ("\"Sent On\" > '01/06/2020'", "no order"),
        ("len(repeat(flag, 5)) > 0", "any size"),
        ("lpad(flag, 2000, 'x') > ''", "any size"),
        ("rpad(flag, len(flag), 'x') > ''", "any size"),
        ("lpad(flag, 2, '0')", "not a condition"),
        ("flag", "not a condition"),
        ("line in (select 1)", "single row"),
        ("true) AS result, 1 FROM source; SELECT (1", "one SELECT"),
    ],
)
def test_conditions_that_are_refused(where, words):
    with pytest.raises(UserError, match=words):
        rows_where(TABLE, where, ("where",))


def test_a_query_sums_hours_to_months(tmp_path):
    path = written(
        tmp_path, "Meter export\nhour;kwh\n2020-01-01 00:00;1,5\n2020-01-01 01:00;2\n2020-02-01 00:00;4\n"
    )
    query = (
        "WITH h AS (FROM source) SELECT date_trunc('month', hour) AS month, sum(kwh) sales FROM h GROUP BY 1"
    )
    assert values(load(path, sql=query)) == {"2020-01": 3.5, "2020-02": 4}


BEYOND_THE_DATASET = [
    "COPY source TO '{folder}/out.csv'",
    "SELECT 1; COPY source TO '{folder}/out.csv'",
    "ATTACH '{folder}/out.db'",
    "INSTALL spatial",
    "SET enable_external_access = true",
    "SELECT * FROM read_csv('{folder}/other.csv')",
    "SELECT * FROM '{folder}/other.csv'",
    "SELECT * FROM query('SELECT 1')",
    "SELECT * FROM duckdb_tables",
    "SELECT month, current_setting('home_directory') AS sales FROM source",
    "SELECT month, random() AS sales FROM source",
    "WITH x AS (FROM (WITH \"{folder}/other.csv\" AS (SELECT 1) SELECT 1)) FROM '{folder}/other.csv'",
]


@pytest.mark.parametrize("query", BEYOND_THE_DATASET)
def test_sql_reads_its_dataset_and_does_nothing_else(tmp_path, query):
    path = written(tmp_path, "month,sales\n2020-01,1\n")
    other = written(tmp_path, "month,sales\n2020-01,987654\n", "other.csv")
    message = refusal(path, sql=query.format(folder=tmp_path))
    assert message.startswith("datasets.d.sql") and "987654" not in message
    assert set(tmp_path.iterdir()) == {path, other}


def test_a_view_in_a_database_file_cannot_read_other_files(tmp_path):
    other = written(tmp_path, "month,sales\n2020-01,1\n", "other.csv")
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        connection.execute(f"CREATE VIEW sales AS FROM read_csv('{other}')")
    assert "disabled" in refusal(tmp_path / "a.duckdb")


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) AS sales FROM n"


def test_endless_sql_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(sql, "MAX_SECONDS", 0.3)
    monkeypatch.setattr(databases, "MAX_SECONDS", 0.1)
    assert "within 0.3 seconds" in refusal(written(tmp_path, "month,sales\n2020-01,1\n"), sql=ENDLESS)
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        connection.execute(f"CREATE VIEW sales AS {ENDLESS}")
    assert "interrupted" in refusal(tmp_path / "a.db")


def test_a_result_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sql, "MAX_CELLS", 1000)
    assert "limit of 1,000 cells" in refusal(
        written(tmp_path, "month,sales\n2020-01,1\n"), sql="FROM range(1000000000000)"
    )
