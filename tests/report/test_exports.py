import json

import duckdb
import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from joulecast.report.exports import excel
from joulecast.report.exports.iamc import write_iamc
from joulecast.report.outputs import write_outputs
from joulecast.results.tables import Results
from joulecast.spec.report import Report


def workbook(results, folder):
    write_outputs(results, folder, Report(), ["excel"])
    return openpyxl.load_workbook(folder / "results.xlsx")


def only(results, *names, **tables):
    kept = ("forecast", "annual", "growth_rates", "annual_history", *names)
    return Results({name: results[name] for name in kept} | tables, results.record)


def test_parquet_and_duckdb_hold_every_table_exactly(outlook, tmp_path):
    empty = pd.DataFrame({"target": pd.Series(dtype=object)})
    results = Results(outlook.tables | {"empty": empty}, outlook.record)
    write_outputs(results, tmp_path, Report(), ["parquet", "duckdb"])
    with duckdb.connect(tmp_path / "results.duckdb", read_only=True) as database:
        for name, table in results.items():
            for copy in (pd.read_parquet(tmp_path / f"{name}.parquet"), database.table(name).df()):
                assert copy.to_csv(index=False) == table.to_csv(index=False), name
        assert database.table("empty").types == ["VARCHAR"]
        assert json.loads(database.table("run").fetchall()[0][0])["title"] == "Simulated demand"
    assert all(path.is_file() for path in tmp_path.iterdir())


def test_iamc_has_one_row_for_each_series_from_history_into_forecast(outlook, tmp_path):
    write_outputs(outlook, tmp_path, Report(), ["iamc"])
    table = pd.read_csv(tmp_path / "iamc.csv", index_col=list(range(5)))
    assert table.index.names == ["Model", "Scenario", "Region", "Variable", "Unit"]
    assert list(table.columns) == [str(year) for year in range(2000, 2015)]
    assert table.index.is_unique
    assert len(table) == 2 * 3 * 4
    past = outlook.annual_history.query("entity == 'E1'").value
    future = outlook.annual.query("entity == 'E1' and scenario == 'boom' and model == 'mlr'").value
    assert list(table.loc["Joulecast mlr", "boom", "E1", "demand", "GWh"]) == pytest.approx([*past, *future])


def test_iamc_names_are_never_read_as_missing(outlook, tmp_path):
    tables = {
        name: outlook[name].replace({"entity": {"E0": "NA", "E1": ""}}) for name in ("forecast", "annual")
    }
    write_iamc(Results(tables, outlook.record), tmp_path / "iamc.csv")
    assert set(pd.read_csv(tmp_path / "iamc.csv").Region) == {"NA_", "Total", "E2", "All"}


def test_the_workbook_opens_on_the_answer_and_holds_real_numbers(outlook, tmp_path):
    book = workbook(only(outlook, "history"), tmp_path)
    assert book.sheetnames[:2] == ["Summary", "Contents"]
    assert "history" not in book.sheetnames  # a name that Excel keeps for itself
    assert book["Summary"]["A4"].value.startswith("In the steady scenario")
    last = next(row for row in book["Summary"].values if row[0] == "2014")
    ends = outlook.annual.query("entity == 'All' and period == '2014' and model == 'mlr'").value
    assert last[2:5] == pytest.approx(list(ends))
    headings, *rows = book["annual"].values
    assert list(headings) == list(outlook.annual.columns)
    assert [row[5] for row in rows] == pytest.approx(list(outlook.annual.value))
    assert book["annual"].freeze_panes == "A2"
    assert book["annual"]["F2"].number_format.startswith("#,##0")
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "results.xlsx"}


def test_text_stays_text_in_the_workbook(outlook, tmp_path):
    texts = ["=1+1", "{=A1}", "+SUM(A1)", "@x", "007", "https://example.org", "<r><t>x</t></r>"]
    book = workbook(only(outlook, notes=pd.DataFrame({"=heading": texts})), tmp_path)
    cells = book["notes"]["A"]
    assert [cell.value for cell in cells] == ["=heading", *texts]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_a_table_past_the_row_limit_runs_on_or_says_where_it_is(outlook, tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "ROWS_IN_A_SHEET", 100)
    book = workbook(only(outlook, long=pd.DataFrame({"n": range(250)})), tmp_path)
    assert [n for name in ("long", "long 2", "long 3") for (n,) in list(book[name].values)[1:]] == list(
        range(250)
    )
    assert ("forecast", len(outlook.forecast), "Too long for this workbook: see forecast.csv") in book[
        "Contents"
    ].values


def test_awkward_cells_read_back_as_they_were(outlook, tmp_path):
    columns = {
        "text": ["a & b <c>", " padded ", "bell\x07", "_x0041_", "电力\r\n", "", None],
        "number": [1e-300, -0.1 - 0.2, 1.5e300, 3.0, float("nan"), float("inf"), 0.0],
        "flag": [True, False] * 3 + [True],
    }
    write_outputs(only(outlook, notes=pd.DataFrame(columns)), tmp_path, Report(), ["excel"])
    book = CalamineWorkbook.from_path(tmp_path / "results.xlsx")
    sheet = book.get_sheet_by_name("notes", load_merged_cells=False)
    texts, numbers, flags = (list(column[1:]) for column in zip(*sheet.to_python(), strict=True))
    assert texts == [*columns["text"][:-1], ""]
    assert numbers == [*columns["number"][:4], "", "", 0]
    assert flags == columns["flag"]
    assert openpyxl.load_workbook(tmp_path / "results.xlsx", read_only=True)["notes"].max_row == 8
