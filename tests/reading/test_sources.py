import gzip
import hashlib
import io
import json
import sqlite3
import zipfile
from contextlib import closing

import duckdb
import pandas as pd
import pytest
import xlwt

from joulecast.data.reading.files import read_bytes, unzipped
from joulecast.data.reading.table import read_table
from joulecast.errors import UserError
from small_files import load, refusal, values, workbook, written

CSV = "month,sales\n2020-01,1.234\n2020-02,2\n"
EXPECTED = {"2020-01": 1.234, "2020-02": 2}
FRAME = pd.read_csv(io.StringIO(CSV))
RECORDS = FRAME.to_dict("records")


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def ods():
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in [FRAME.columns, *FRAME.values]
    )
    sheet = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    body = f"<office:body>{sheet}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def xls():
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("S")
    for row, cells in enumerate([FRAME.columns, *FRAME.values]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(content)
    return content.getvalue()


FORMATS = {
    "xls": xls(),
    "gzip": gzip.compress(CSV.encode()),
    "zip": zipped({"a/data.csv": CSV, "Metadata_a.csv": "x", "__MACOSX/._data.csv": "x"}),
    "ods": ods(),
    "parquet": FRAME.to_parquet(),
    "typed parquet": FRAME.assign(
        month=pd.to_datetime(FRAME.month).dt.tz_localize("Asia/Tokyo"), sales=FRAME.sales.astype("float32")
    ).to_parquet(),
    "parquet of periods": FRAME.assign(month=pd.PeriodIndex(FRAME.month, freq="M"))
    .set_index("month")
    .to_parquet(),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json api": json.dumps({"response": {"total": 2, "data": RECORDS}, "notes": ["a"]}),
    "json after a preamble": json.dumps([{"page": 1}, RECORDS]),
    "json rows": json.dumps([list(FRAME), *FRAME.values.tolist()]),
    "json columns": json.dumps(FRAME.to_dict("list")),
    **{
        f"pandas {orient}": FRAME.to_json(orient=orient)
        for orient in ("records", "split", "columns", "index", "table")
    },
}


@pytest.mark.parametrize("kind", FORMATS)
def test_a_format_is_told_by_its_content(tmp_path, kind):
    assert values(load(written(tmp_path, FORMATS[kind], "data.dat"))) == EXPECTED


@pytest.mark.parametrize("kind", ["gzip", "zip", "ods", "xls", "parquet", "json api"])
def test_half_a_file_is_refused(tmp_path, kind):
    content = FORMATS[kind]
    assert "half.dat" in refusal(written(tmp_path, content[: len(content) // 2], "half.dat"))


def test_the_hash_is_the_files(tmp_path):
    assert load(written(tmp_path, CSV)).hashes == {"d": hashlib.sha256(CSV.encode()).hexdigest()}


def test_a_pattern_reads_files_whose_columns_and_styles_differ(tmp_path):
    folder = tmp_path / "new [1]"
    folder.mkdir()
    written(folder, "month,sales\n2020-01,1.5\n", "a.csv")
    written(folder, "sales;Month\n2,5;Feb 2020\n", "b.csv")
    assert values(load(folder / "*.csv")) == {"2020-01": 1.5, "2020-02": 2.5}
    written(folder, "month,sales\n\n2020-01,9\n", "c.csv")
    assert "c.csv:3: The period 2020-01 is given twice, in row 3 and in row 2 of a.csv" in refusal(
        folder / "*.csv"
    )


def test_an_archive_of_several_files_needs_a_member(tmp_path):
    path = written(tmp_path, zipped({"a.csv": CSV, "b.csv": "month,sales\n2020-03,3\n"}), "data.zip")
    assert "a.csv, b.csv" in refusal(path)
    assert values(load(path, member="b.csv")) == {"2020-03": 3}
    assert len(values(load(path, member="*.csv"))) == 3


def test_unpacking_stops_at_the_limit(tmp_path):
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_bytes(written(tmp_path, gzip.compress(bytes(2_000_000))), limit=1_000_000)
    with pytest.raises(UserError, match="limit of 1 MB"):
        unzipped(zipped({"a": bytes(2_000_000)}), "a.zip", limit=1_000_000)


def test_a_sheet_with_one_far_cell_is_refused(tmp_path):
    from openpyxl import load_workbook

    path = workbook(tmp_path, {"S": [["month", "sales"]]})
    book = load_workbook(path)
    book.active["XFD1048576"] = 1
    book.save(path)
    assert "limit" in refusal(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            '{"month": "2020-01", "sales": 1}\n\n{"month": "2020-02", "sales": true}',
            "data.csv:3: Row 3, column 'sales'",
        ),
        (
            '{"month": "2020-01", "sales": 1}\n{"month": "2020-02", "sales": 1, "sales": 2}',
            "data.csv:2: The key 'sales'",
        ),
        ("[" * 100_000, "nested too deeply"),
        ("<!DOCTYPE html><html>Log in</html>", "web page"),
        ("", "no rows"),
    ],
    ids=range(5),
)
def test_what_is_no_table_says_why(tmp_path, text, words):
    assert words in refusal(written(tmp_path, text))


@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect])
def test_a_database_file_is_read_and_left_as_it_was(tmp_path, connect):
    path = tmp_path / "my data.db"
    with closing(connect(path)) as connection:
        connection.execute("CREATE TABLE bills (month TEXT, kind INT, sales DOUBLE)")
        connection.execute(
            "INSERT INTO bills VALUES ('2020-01', 1, 1.234), ('2020-02', 1, 2), ('2020-02', 2, 5)"
        )
        connection.execute("CREATE TABLE kinds AS SELECT 2 AS kind, 10 AS factor")
        connection.commit()
    before = path.read_bytes()
    assert values(load(path, table="Bills", where="kind = 1")) == EXPECTED
    joined = "SELECT month, sum(sales * factor) AS sales FROM main.bills JOIN kinds USING (kind) GROUP BY ALL"
    assert values(load(path, sql=joined)) == {"2020-02": 50}
    assert "bills, kinds" in refusal(path)
    assert "only reads" in refusal(path, sql="DELETE FROM bills")
    assert path.read_bytes() == before


def test_read_table_finds_its_header_and_keeps_text(tmp_path):
    table = read_table(
        written(tmp_path, "My list\n\nFile;Date;Code\na.pdf;2020;01\n;;\nb.pdf;;NA\n"), expected=["file"]
    )
    assert table.to_dict("index") == {
        4: {"file": "a.pdf", "Date": "2020", "Code": "01"},
        6: {"file": "b.pdf", "Date": "", "Code": "NA"},
    }
