"""Invented figures in the layouts of statistics offices."""

import csv
import io
from datetime import date
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from joulecast.data.load import load_datasets
from joulecast.data.reading import delimited
from joulecast.errors import UserError
from joulecast.spec.datasets import DataSpec
from small_files import MONTHLY, load, refusal, said, values, workbook, written

WIDE = {"layout": "wide", "time": []}


def test_world_bank(tmp_path):
    text = (
        '\ufeff"Data Source","Invented",\r\n\r\n"Last Updated Date","2025-12-04",\r\n\r\n'
        '"Country Name","Country Code","1999","2000","2001",\r\n'
        '"Yemen, Rep.","YEM","","2001","1.5",\r\n"Nowhere","NA","3","4","",\r\n'
    )
    warehouse = load(written(tmp_path, text), **WIDE, frequency="annual", entity="Country Code")
    assert values(warehouse) == {"NA 1999": 3, "NA 2000": 4, "YEM 2000": 2001, "YEM 2001": 1.5}
    assert "4 rows (1-4): above the header" in said(warehouse)


def test_bea(tmp_path):
    text = (
        "GeoFIPS,GeoName,LineCode,Description,1950:Q1,1950:Q2\n"
        ' "02000","Alaska *",1,"Income (millions, adjusted)",(NA),3.5\n "02000","Alaska *",2,"Persons",7,8\n'
        '"Note: See the footnote file."\n"Last updated: March 24, 2021"\n'
    )
    options = WIDE | {"frequency": "quarterly", "entity": "GeoFIPS"}
    warehouse = load(written(tmp_path, text), **options, variables={"sales": {"where": "LineCode = 1"}})
    assert values(warehouse) == {"02000 1950Q2": 3.5}
    assert "2 rows (4-5)" in said(warehouse) and "row 3: not where LineCode = 1" in said(warehouse)


def test_eurostat(tmp_path):
    text = (
        "freq,unit,geo\\TIME_PERIOD\t2009 \t2008 \nA,GWH,NO\t5 b\t: \nA,TJ,NO\t18 \t9 \nA,GWH,AT\t7 ep\t6 \n"
    )
    warehouse = load(written(tmp_path, text), **WIDE, frequency="annual", entity="geo", where="unit = 'GWH'")
    assert values(warehouse) == {"AT 2008": 6, "AT 2009": 7, "NO 2009": 5}
    assert "flags b (1), ep (1)" in said(warehouse)


def test_eia_workbook_with_a_unit_row(tmp_path):
    rows = [["Invented review"], [], ["Month", "Sales"], [None, "(Trillion Btu)"], [date(1973, 1, 1), 7.039]]
    warehouse = load(workbook(tmp_path, {"Notes": [["About"]], "Monthly Data": rows}))
    assert values(warehouse) == {"1973-01": 7.039}
    assert "row 4: titles, units or notes" in said(warehouse) and "did not read Notes" in said(warehouse)


def test_two_sheets_that_both_fit_are_not_chosen_between(tmp_path):
    path = workbook(
        tmp_path, {name: [["month", "sales"], ["2020-01", value]] for name, value in [("Old", 1), ("New", 2)]}
    )
    assert "Old, New" in refusal(path)
    assert values(load(path, sheet="new")) == {"2020-01": 2}
    assert "Did you mean 'New'" in refusal(path, sheet="Neww")


def test_nbs_descending_in_gbk(tmp_path):
    text = "数据库：月度数据\n地区,2021年3月,2021年2月,2021年1月\n北京市,137.0,93.7,\n数据来源：国家统计局\n"
    path = written(tmp_path, text.encode("gbk"))
    warehouse = load(path, **WIDE, entity="地区", variables={"sales": {"year_to_date": True}})
    assert values(warehouse) == {"北京市 2021-03": 43.3}


def test_destatis(tmp_path):
    text = (
        "Tabelle: 1;;;\nStrom, Wärme, Monate;;;\n;;;MWh\n2002;Februar;Kohle;9\n2002;März;Insgesamt;40\n"
        '2002;März;Kohle;8\n______;;;\n"Ab 2013:\nnur eingeschränkt vergleichbar.";;;\nStand: 09.04.2024;;;\n'
    )
    options = {
        "header": ["year", "month", "fuel", "sales"],
        "time": ["year", "month"],
        "where": "fuel = 'Kohle'",
    }
    assert values(load(written(tmp_path, text.encode("cp1252")), **options)) == {"2002-02": 9, "2002-03": 8}


def test_years_down_and_months_across(tmp_path):
    path = written(tmp_path, "Year,Jan,Feb,Annual\n2020,1,2,3\n2021,4,,4\n")
    assert values(load(path, layout="wide", time="Year")) == {"2020-01": 1, "2020-02": 2, "2021-01": 4}


def test_years_merged_above_their_quarters(tmp_path):
    rows = [["state", 2020, None, 2021], [None, "Q3", "Q4", "Q1"], ["A", 1, 2, 3]]
    path = workbook(tmp_path, {"S": rows}, merged=["B1:C1", "A1:A2"])
    found = values(load(path, **WIDE, frequency="quarterly", entity="state"))
    assert found == {"A 2020Q3": 1, "A 2020Q4": 2, "A 2021Q1": 3}


def test_entities_across(tmp_path):
    path = written(tmp_path, "month,SE,NO,comment\n2020-01,1,2,cold\n2020-02,3,,\nTotal,4,2,\n")
    assert values(load(path, layout="entities_across")) == {"NO 2020-01": 2, "SE 2020-01": 1, "SE 2020-02": 3}


def test_a_total_row_is_no_entity_if_it_is_the_sum(tmp_path):
    text = "s,2020-01,2020-02\nA,1,2\nB,3,\nTotal,{},2\n"
    summed, other = (load(written(tmp_path, text.format(first)), **WIDE, entity="s") for first in (4, 9))
    assert summed.series["sales"].entities == ("A", "B") and "left out 'Total'" in said(summed)
    assert "Total" in other.series["sales"].entities


def test_a_year_given_once_and_a_merged_entity(tmp_path):
    rows = [
        ["state", "year", "month", "sales"],
        ["A", 2020, "Dec", 1],
        [None, 2021, "Jan", 2],
        [None, None, "Feb", 3],
    ]
    path = workbook(tmp_path, {"S": rows}, merged=["A2:A4"])
    found = values(load(path, time=["year", "month"], entity="state"))
    assert found == {"A 2020-12": 1, "A 2021-01": 2, "A 2021-02": 3}


def test_faults_in_a_wide_table_name_the_heading(tmp_path):
    bad_value = written(tmp_path, "state,2020-01,2020-02\nA,1,2\nB,3,oops\n")
    assert "Row 3, column '2020-02'" in refusal(bad_value, **WIDE, entity="state")
    bad_heading = written(tmp_path, "state,2020-01,2020-2O,2020-03\nA,1,2,3\n")
    assert "'2020-2O' is not a period" in refusal(bad_heading, **WIDE, entity="state")


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (
            "month,sales,price\n2020-01,1,50\n\nmonth,price,sales\n2020-02,99,2\n",
            {},
            "Row 4 starts another table",
        ),
        (
            "s,2020-01,2020-02\nA,1,2\ns,2021-01,2021-02\nB,3,4\n",
            WIDE | {"entity": "s"},
            "Row 3 starts another",
        ),
        ("s,2020-01,2020-02\nA,1,2\nB,#REF!,#REF!\n", WIDE | {"entity": "s"}, "'#REF!' is not a number"),
        ("month,sales,\n2020-01,1,5\n", {}, "Row 2 has more fields"),
        ("month,sales\n2020-01,1\nFebuary,2\n", {}, "'Febuary' is not a period"),
    ],
)
def test_what_could_pass_for_data_or_for_a_note_is_refused(tmp_path, text, options, words):
    assert words in refusal(written(tmp_path, text), **options)


@pytest.mark.parametrize(
    "text",
    [
        "month,sales,note\n2020-01,1,a;b\n2020-02,2,c;d\n",
        "month,sales\t\n2020-01,1\t\n2020-02,2\t\n",
        "Sales, monthly\nmonth;sales\n2020-01;1,0\n2020-02;2,0\n",
        "month,sales\n202001,1\n202013,3\n202002,2\nRows exported,3\n",
    ],
)
def test_what_only_looks_like_a_separator_or_a_month(tmp_path, text):
    assert values(load(written(tmp_path, text))) == {"2020-01": 1, "2020-02": 2}


CLEAN = "state,month,sales\n" + "".join(
    f"{state},{2000 + at // 12}-{at % 12 + 1:02},{at}.5\n"
    for state in ("Zürich", "Genève")
    for at in range(150)
)
SAVED_AS = {
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252 with decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\r\n\r\n"),
    "rows of separators": CLEAN + ",,\n" * 3,
    "separator line": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles and footnotes": f"Sales, by state\nSource: invented, 2020\n\n{CLEAN}\n"
    "Total,,9.5\n1/ Revised, see A, B, C, D.\n",
    "other letter case": CLEAN.replace("state,month,sales", "STATE , Month,Sales "),
    "quotes and spaces": CLEAN.replace("\nGenève,", '\n "Genève", '),
    "repeated header": CLEAN.replace("Genève,2000-01", "state,month,sales\nGenève,2000-01"),
    "Ctrl-Z": CLEAN + "\x1a",
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, variant):
    clean = values(load(written(tmp_path, CLEAN), entity="state"))
    assert len(clean) == 300
    assert values(load(written(tmp_path, SAVED_AS[variant]), entity="state")) == clean


@pytest.mark.parametrize("line", [5, 250, 301])
@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Bern,2020-13,1.5", "column 'month': '2020-13' is not a period"),
        ("Bern,,1.5", "The period is empty"),
        (",2020-01,1.5", "column 'state'"),
        ("Bern,2020,1.5", "is a year, but the dataset is monthly"),
        ("Bern,2020-01,1,234.5", "more fields"),
        ('"Bern,2020-01,1.5\nBern,2020-02,1.5', "quotation mark"),
    ],
)
def test_a_bad_row_is_located_wherever_it_is(tmp_path, line, row, words):
    lines = CLEAN.replace("Zürich,2000-02", "\nZürich,2000-02").splitlines()
    lines.insert(line - 1, row)
    message = refusal(written(tmp_path, "\n".join(lines)), entity="state")
    assert f"data.csv:{line}:" in message and words in message


def test_irregular_lines_deep_in_a_file_are_split_as_the_csv_module_splits_them(monkeypatch):
    monkeypatch.setattr(delimited, "_SMALLEST_PIECE", 100)
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 1500)
    odd = [
        "",
        "a note",
        '"two\nlines",1,2',
        'a,"b,""c""",3',
        '5" pipe,1,2',
        "1,2,3,4",
        ' "a",1,2',
        'a,1,"\n\n"',
    ]
    random = Random(0)
    text = "".join(
        f"{random.choice(odd) if random.random() < 0.02 else f'é{at},{at},x'}\r\n" for at in range(6000)
    )
    reader, expected, line = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True), {}, 1
    for record in reader:
        expected[line], line = (
            tuple(cell.strip() for cell in [*record, "", "", "", ""][:4]),
            reader.line_num + 1,
        )
    grid = delimited.split_text(text.encode(), "data.csv")
    assert dict(zip(grid.rows, grid.records(), strict=True)) == expected


def test_line_numbers_count_the_lines_inside_quotes(tmp_path):
    text = CLEAN.replace("Genève,2010-01", '"Ge\nnève",2010-01') + "Bern,2020-01,bad\n"
    assert "data.csv:303:" in refusal(written(tmp_path, text), entity="state")


def test_a_duplicate_in_the_101st_series_is_named(tmp_path):
    rows = [f"S{series},2020-{month:02},1" for series in range(1, 102) for month in (1, 2, 3)]
    message = refusal(
        written(tmp_path, "\n".join(["state,month,sales", *rows, "S101,2020-02,2"])), entity="state"
    )
    assert "data.csv:305: The period 2020-02 for 'S101' is given twice, in rows 303 and 305" in message


def test_duplicates_point_to_the_column_that_tells_them_apart(tmp_path):
    rows = [f"2020-{month:02},{fuel},1" for month in range(1, 9) for fuel in ("coal", "gas")]
    assert "'fuel' (coal, gas)" in refusal(written(tmp_path, "\n".join(["month,fuel,sales", *rows])))


def test_entities_stay_text_and_keys_cross(tmp_path):
    names = ("01", "1", "41_10_1", "NA", "NO")
    path = written(
        tmp_path, "state,class,month,sales\n" + "".join(f"{name},a/b,2020-01,1\n" for name in names)
    )
    assert load(path, entity="state").series["sales"].entities == names
    assert load(path, entity=["state", "class"]).series["sales"].entities[0] == "01/a-b"


def test_all_datasets_problems_come_at_once(tmp_path):
    path = written(tmp_path, "month,sales\n2020-01,bad\n")
    datasets = {
        "a": MONTHLY | {"path": path},
        "b": MONTHLY | {"path": path, "variables": ["sale"]},
        "c": MONTHLY | {"path": tmp_path / "dta.csv", "variables": ["other"]},
    }
    with pytest.raises(UserError) as error:
        load_datasets(DataSpec.model_validate({"datasets": datasets}))
    assert all(
        words in str(error.value) for words in ("'bad'", "Did you mean 'sales'", "Did you mean 'data.csv'")
    )


CELLS = [
    "month",
    "sales",
    "2020-01",
    "2020",
    "1.5",
    "1,5",
    "..",
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "\0",
    "é",
    "[",
    "{",
]


@settings(max_examples=400)
@given(
    st.sampled_from(["", "month,sales\n", "month,2020-01\n"]),
    st.lists(st.sampled_from(CELLS), max_size=14).map("".join).map(str.encode) | st.binary(max_size=20),
    st.sampled_from(
        [{}, WIDE, {"layout": "entities_across"}, {"header": ["month", "sales"]}, {"header_row": 2}]
    ),
)
def test_any_file_gives_values_or_a_located_error(tmp_path_factory, header, body, options):
    path = written(tmp_path_factory.getbasetemp(), header.encode() + body)
    try:
        assert values(load(path, **options))
    except UserError as error:
        assert all(problem.file or problem.key for problem in error.problems)
