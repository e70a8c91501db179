"""Unquoted commas in numbers, where the row has room for the extra field."""

import numpy as np
import pytest

from small_files import load, refusal, values, written


def table(header, *rows):
    return "\n".join([header, *(f"2020-{at:02},{row}" for at, row in enumerate(rows, 1))]) + "\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (table("month,sales,note", "950,", "1,234,", "990,cold"), 3),
        (table("month,sales,note", "950", "1,234", "990"), 3),
        (table("month,sales,note", "1,234", "1,250.5", "1,300"), 2),
        (table("month,sales,note", "9.5,", "9,6,", "9.7,"), 3),
        (table("month,sales,", "950.5,", "1,234.5", "990.5,"), 3),
        (table("month,sales,price", "950,", "1,234", "990,"), 3),
        (table("month,sales,price", "950,4.5", "21,234.5,", "990,4.6"), 3),
        (table("month,sales,price", "950,120", "1,234,,", "990,130"), 3),
        (table("month,sales,price", "1,234,", "1,050,", "1,300,"), 2),
        (table("month,sales,a,b", "950,,", "1,234,567,,", "990,,"), 3),
        (table("month,peak,sales,note", "950,7,", "1,234,8,", "990,9,"), 3),
    ],
)
def test_a_split_number_is_refused_at_its_row(tmp_path, text, line):
    message = refusal(written(tmp_path, text))
    assert f"data.csv:{line}:" in message and "its comma has split" in message


def test_in_a_wide_table_it_would_shift_the_later_periods(tmp_path):
    text = "s,2020-01,2020-02,2020-03\nA,50.5,60.5,70.5\nB,1,234,990,\n"
    assert "1,234 looks like" in refusal(written(tmp_path, text), layout="wide", time=[], entity="s")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("month,sales,price", "5,120", "6,130", "7,140"), [5, 6, 7]),
        (table("month,sales,price", "5,120,", "6,130,", "7,140,"), [5, 6, 7]),
        (table("month,sales,price", "5,120", "6,130,", "7,140"), [5, 6, 7]),
        (table("month,sales,outages", "950,", "940,120", "990,"), [950, 940, 990]),
        (table("month,sales,outages", "950", "940,120", "990"), [950, 940, 990]),
        (table("month,sales,note", "950,", "940,1", "990,2"), [950, 940, 990]),
        (table("month,sales,note", "950,", '"1,234",', "990,"), [950, 1234, 990]),
        (table("month,sales,note", "950,", "940,") + "Note: 1,234,567 customers,\n", [950, 940]),
    ],
)
def test_two_numbers_side_by_side_are_two(tmp_path, text, expected):
    assert list(values(load(written(tmp_path, text))).values()) == expected


def test_a_stated_separator_is_trusted(tmp_path):
    path = written(tmp_path, table("month,sales,note", "950,", "940,101"))
    assert '`separator: ","`' in refusal(path)
    assert values(load(path, separator=",")) == {"2020-01": 950, "2020-02": 940}


def test_clean_tables_of_any_sizes_with_gaps_raise_no_alarm(tmp_path):
    rng = np.random.default_rng(0)
    for _ in range(150):
        numbers = (10 ** rng.uniform(0, 4, 3) * rng.lognormal(0, 0.3, (12, 3))).round().astype(int)
        cells = np.where(rng.random((12, 3)) < [0, rng.random(), rng.random()], "", numbers.astype(str))
        path = written(tmp_path, table("month,sales,a,b", *map(",".join, cells)))
        assert list(values(load(path)).values()) == numbers[:, 0].tolist()
