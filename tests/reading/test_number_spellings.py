import math

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from joulecast.data.reading.numbers import NumberStyle, read_numbers
from small_files import load, refusal, said, values, workbook, written


def column(folder, cells, separator=";"):
    rows = [f'2020-{at + 1:02}{separator}"{cell}"' for at, cell in enumerate(cells)]
    return written(folder, "\n".join([f"month{separator}sales", *rows]))


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1,5", "2,000"], [1.5, 2]),
        (["1 234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567", "1e3", "+.5"], [1234567, 1000, 0.5]),
        (["−5", "(6)", "7-", "８"], [-5, -6, -7, 8]),
        (["5 b", "6 ep", "7*", "8 (p)", "9²"], [5, 6, 7, 8, 9]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["5,2 %", "6%"], [5.2, 6]),
    ],
)
def test_spellings(tmp_path, cells, numbers):
    assert list(values(load(column(tmp_path, cells))).values()) == numbers


def test_marks_for_missing_are_missing_and_counted(tmp_path):
    warehouse = load(
        column(tmp_path, ["1", "..", ":", ".", "--", "(NA)", "", ": c", "-999", "0"]), missing=["-999"]
    )
    assert values(warehouse) == {"2020-01": 1, "2020-10": 0}
    assert "missing in 8 cells" in said(warehouse) and "8 rows (3-10)" in said(warehouse)


@pytest.mark.parametrize("cell", ["1.234", "1,234"])
def test_a_mark_that_could_be_either_is_refused_until_stated(tmp_path, cell):
    path = column(tmp_path, ["987", cell])
    assert "Row 3, column 'sales'" in refusal(path) and "`decimal" in refusal(path)
    assert values(load(path, decimal=cell[1]))["2020-02"] == 1.234


@pytest.mark.parametrize(
    "cell", ["abc", "12k", "3b", "inf", "1e999", "1_000", "#DIV/0!", "1,5", "5%", "1.2.3", "1 2", "<5"]
)
def test_a_bad_value_is_an_error_with_its_row_and_column(tmp_path, cell):
    message = refusal(column(tmp_path, ["1.5", "2.5", cell, "4.5"], ","))
    assert f"data.csv:4: Row 4, column 'sales': '{cell}'" in message


def test_a_workbooks_own_numbers_do_not_speak_for_its_text(tmp_path):
    rows = [["month", "sales"], ["2020-01", 1.234], ["2020-02", "2.345,5"], ["2020-03", "3.456"]]
    assert list(values(load(workbook(tmp_path, {"S": rows}))).values()) == [1.234, 2345.5, 3456]


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_are_read_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert NumberStyle(marks[1]).parse(text) == cents / 100


@settings(max_examples=500)
@given(st.text("0123456789.,-+e( )naif", max_size=8) | st.text(max_size=6), st.sampled_from([".", ",", None]))
def test_any_cell_is_read_alike_alone_and_in_bulk(cell, decimal):
    style = NumberStyle(decimal)
    alone, bulk = style.parse(cell), read_numbers(pa.chunked_array([[cell]]), style).values[0]
    if alone is None:
        assert math.isinf(bulk) and all(style.fault(cell))
    else:
        assert alone == bulk or (math.isnan(alone) and math.isnan(bulk))
