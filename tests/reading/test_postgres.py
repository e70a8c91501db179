"""Against a real server, which listens only on a socket in its own temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from pydantic import ValidationError

from joulecast.spec.datasets import Dataset
from small_files import MONTHLY, load, refusal, values

psycopg = pytest.importorskip("psycopg")
PASSWORD = "invented-password"
INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
pytestmark = pytest.mark.skipif(not INITDB, reason="PostgreSQL's server programs are not installed")


@pytest.fixture(scope="module")
def address():
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are too long for a socket
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, f"{folder}/password") if user else ():
            shutil.chown(path, user)

        def run(program, *arguments):
            command = [Path(INITDB).resolve().with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-U",
            "analyst",
            "-A",
            "scram-sha-256",
            f"--pwfile={folder}/password",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        )
        run(
            "pg_ctl",
            "-w",
            "-l",
            f"{folder}/log",
            "-o",
            f"-k {folder} -c listen_addresses='' -c timezone=Asia/Tokyo",
            "start",
        )
        try:
            address = f"postgresql://analyst:{PASSWORD}@/postgres?host={folder}"
            with psycopg.connect(address) as connection:
                connection.execute(
                    """
                    CREATE SCHEMA billing;
                    CREATE TABLE billing."Sales" (state text, month timestamptz, sales numeric);
                    INSERT INTO billing."Sales" VALUES
                        ('NO', '2020-01-01', 1.234), ('NO', '2020-02-01', NULL), ('01', '2020-01-01', 5);
                    CREATE SEQUENCE counter;
                    CREATE VIEW counting AS SELECT '2020-01' AS month, nextval('counter') AS sales
                    """
                )
            yield address
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(autouse=True)
def environment(address, monkeypatch):
    monkeypatch.setenv("JOULECAST_POSTGRES_BILLS", address)


def test_a_table_and_a_query():
    warehouse = load(postgres="bills", table="billing.Sales", entity="state")
    assert values(warehouse) == {"01 2020-01": 5, "NO 2020-01": 1.234}
    assert PASSWORD not in repr(warehouse) and "analyst" not in repr(warehouse)
    query = "SELECT month, sum(sales) AS sales FROM billing.sales GROUP BY 1"
    assert values(load(postgres="bills", sql=query)) == {"2020-01": 6.234}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"sql": 'DELETE FROM billing."Sales"'}, "only reads"),
        ({"sql": "SELECT * FROM pg_catalog.pg_roles"}, "not a table of this dataset"),
        ({"sql": "SELECT pg_read_file('PG_VERSION')"}, "pg_read_file"),
        ({"table": "counting"}, "read-only"),
        ({"table": 'Sales"; DROP TABLE x; --'}, "There is no table"),
    ],
)
def test_the_server_is_only_read(options, words):
    assert words in refusal(postgres="bills", **options)


def test_errors_never_quote_the_connection_string(address, monkeypatch):
    for wrong in (address.replace(PASSWORD, f"{PASSWORD}-2"), f"{PASSWORD} is no connection string"):
        monkeypatch.setenv("JOULECAST_POSTGRES_BILLS", wrong)
        message = refusal(postgres="bills", table="Sales")
        assert "JOULECAST_POSTGRES_BILLS" in message and PASSWORD not in message and "analyst" not in message


def test_a_spec_names_neither_a_host_nor_any_other_variable(address, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", address)
    assert "JOULECAST_POSTGRES_DATABASE_URL is not set" in refusal(postgres="DATABASE_URL")
    with pytest.raises(ValidationError, match="Give a name"):
        Dataset.model_validate(MONTHLY | {"postgres": address})
