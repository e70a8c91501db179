from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from joulecast.data.reading.dating import UnclearPeriods, read_dates
from joulecast.periods import Frequency
from joulecast.spec.datasets import FiscalYear
from small_files import load, refusal, said, values, workbook, written


def labels(spellings, frequency, **options):
    frequency = Frequency(frequency)
    dates = read_dates(spellings, frequency, **options)
    return [
        frequency.label(last) if is_read else None
        for last, is_read in zip(dates.last, dates.is_read, strict=True)
    ]


SPELLINGS = {
    (
        "annual",
        "2015",
    ): "2015|2015.0|2015年|2015 [YR2015]|Y2015|2015p|2015*|2015 (est.)|2015-12-31|2014/15|2014-2015",
    (
        "quarterly",
        "2015Q3",
    ): "2015Q3|Q3 2015|2015:Q3|2015-q3|3Q15|Q3-15|2015 T3|2015年第三季度|2015 III|20153|2015 3"
    "|2015-07-01|2015-09-30|2015-08|Jul-Sep 2015|3. Quartal 2015|3rd quarter 2015",
    (
        "monthly",
        "2015-03",
    ): "2015M03|201503|201503.0|Mar 2015|MARCH, 2015|2015 Mar|2015年3月|2015年03月份|2015-03|2015/3|03/2015"
    "|2015.03|Mar-15|15-Mar|März 2015|Mrz 2015|mars 2015|marzo de 2015|março/2015|март 2015|2015 三月"
    "|2015년 3월|２０１５－０３"
    "|42064|2015-03-31|20150331|31.03.2015|3/31/2015|31-Mar-15"
    "|Tuesday, March 31, 2015|2015-03-01T00:00:00+08:00"
    "|2015-03-31 23:59:59|3/31/2015 12:00:00 AM|1425168000|1425168000000",
    ("weekly", "2015-W10"): "2015-W10|2015W10|2015-03-02|2015-03-08|201510|KW 10 2015",
    ("daily", "2015-03-31"): "2015-03-31|2015/3/31|31/03/2015|2015年3月31日|31 mars 2015|2015 3 31",
}


@pytest.mark.parametrize(("frequency", "label"), SPELLINGS)
def test_each_spelling_is_read_by_the_declared_frequency(frequency, label):
    spellings = SPELLINGS[frequency, label].split("|")
    assert {each: labels([each], frequency)[0] for each in spellings} == dict.fromkeys(spellings, label)


@pytest.mark.parametrize(
    "text",
    [
        "2015-13",
        "2015-02-30",
        "2015Q5",
        "2015",
        "2015Q1",
        "Mat 2015",
        "15",
        "0215-01",
        "2020.1",
        "2015-03 x1",
        "",
    ],
)
def test_what_is_no_month_is_not_read_as_one(text):
    assert labels([text], "monthly") == [None]


def test_the_one_reading_that_gives_distinct_months_is_taken():
    months = ["2020-01", "2020-02", "2020-03"]
    assert labels(["01/01/2020", "01/02/2020", "01/03/2020"], "monthly") == months
    assert labels(["01/01/2020", "02/01/2020", "03/01/2020"], "monthly") == months


def test_dates_that_read_both_ways_ask_for_a_format(tmp_path):
    path = written(tmp_path, "month,sales\n01/02/2020,1\n03/04/2020,2\n")
    message = refusal(path)
    assert "data.csv:2" in message and "%d/%m/%Y" in message and "%m/%d/%Y" in message
    assert values(load(path, time_format="%m/%d/%Y")) == {"2020-01": 1, "2020-03": 2}


def test_a_quarter_has_its_own_format_code():
    assert labels(["2020-02"], "quarterly", time_format="%Y-%q") == ["2020Q2"]


def test_october_that_a_spreadsheet_shortened_is_told_from_january():
    assert labels(["2020.01", "2020.09", "2020.1"], "monthly")[2] == "2020-10"
    assert labels(["2020.1", "2020.2", "2020.10"], "monthly")[0] == "2020-01"


def test_a_stray_number_among_years_is_not_a_serial_date():
    assert labels(["2019", "2020", "22021"], "annual") == ["2019", "2020", None]


def test_local_midnights_written_in_utc_are_not_put_in_the_month_before():
    with pytest.raises(UnclearPeriods):
        labels(["2019-12-31T23:00:00Z", "2020-01-31T23:00:00Z"], "monthly")


def test_first_and_last_day_stamps_and_excel_dates_are_the_same_month(tmp_path):
    rows = [["month", "sales"], [date(2020, 1, 1), 1], [datetime(2020, 2, 29, 8), 2], ["2020-03-31", 3]]
    assert values(load(workbook(tmp_path, {"S": rows}))) == {"2020-01": 1, "2020-02": 2, "2020-03": 3}


def test_fiscal_years_are_never_known_before_they_end(tmp_path):
    path = written(tmp_path, "year,sales\n2010-11,1\n2011-12,2\n2012-13,3\n")
    warehouse = load(path, frequency="annual", time="year")
    assert values(warehouse) == {"2011": 1, "2012": 2, "2013": 3}
    assert warehouse.long_table().published[0] >= "2011-03-31"
    assert "calendar year in which it ends" in said(warehouse)


@pytest.mark.parametrize(
    ("text", "frequency", "named_by", "label"),
    [
        ("FY2020", "annual", "end", "2020"),
        ("FY20", "annual", "end", "2020"),
        ("2019年度", "annual", "start", "2020"),
        ("2019-04-01", "annual", "end", "2020"),
        ("FY2020 Q1", "quarterly", "end", "2019Q2"),
        ("2019-20 Q4", "quarterly", "start", "2020Q1"),
        ("2019/20 April", "monthly", "end", "2019-04"),
        ("2019/20 March", "monthly", "end", "2020-03"),
    ],
)
def test_fiscal_periods_go_to_their_calendar_place(text, frequency, named_by, label):
    assert labels([text], frequency, fiscal=FiscalYear(ends="March", named_by=named_by)) == [label]


def test_months_beside_a_column_of_fiscal_years(tmp_path):
    path = written(tmp_path, "Fiscal Year,month,sales\n2020,Jul,1\n2020,Jan,2\n")
    assert "fiscal_year" in refusal(path, time=["fiscal year", "month"])
    assert values(load(path, time=["fiscal year", "month"], fiscal_year={"ends": "June"})) == {
        "2019-07": 1,
        "2020-01": 2,
    }


def test_fiscal_quarters_need_the_years_end(tmp_path):
    assert "fiscal_year" in refusal(written(tmp_path, "month,sales\nFY2020 Q1,1\n"), frequency="quarterly")


@given(
    st.lists(st.dates(date(1951, 1, 1), date(2048, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%Y%m%d", "%d-%b-%y"]
    ),
)
def test_days_are_read_back_as_written_or_refused(days, pattern):
    try:
        found = labels([day.strftime(pattern) for day in days], "daily")
    except UnclearPeriods:
        assert "/" in pattern and all(day.day <= 12 for day in days)
    else:
        assert found == [day.isoformat() for day in days]


PIECES = [
    "2020",
    "20",
    "1",
    "01",
    "13",
    "0",
    "9999",
    "Q",
    "W",
    "M",
    "FY",
    "Jan",
    "iv",
    "-",
    "/",
    ".",
    " ",
    "年",
    "月",
    "T10:00Z",
    "٣",
    "²",
]


@settings(max_examples=600)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=12), max_size=3),
    st.sampled_from(Frequency),
    st.sampled_from([None, FiscalYear(ends=6)]),
)
def test_any_text_gives_a_period_or_is_marked_as_none(spellings, frequency, fiscal):
    try:
        dates = read_dates(spellings, frequency, fiscal=fiscal)
    except UnclearPeriods as error:
        assert 0 <= error.position < len(spellings)
    else:
        years = Frequency.ANNUAL.containing(frequency.first_day(dates.last[dates.is_read]))
        assert np.all((years >= 1698) & (years <= 2301))
