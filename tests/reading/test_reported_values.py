import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from joulecast.data.resample import roll_up
from joulecast.periods import Frequency
from joulecast.spec.datasets import DataSpec
from small_files import MONTHLY, load, refusal, said, values, written

YEAR_TO_DATE = {"sales": {"year_to_date": True}}
SUMMED = {"sales": {"aggregate": "sum"}}


def monthly(folder, amounts, first="2020-01"):
    months = pd.period_range(first, periods=len(amounts), freq="M")
    return written(
        folder, "month,sales\n" + "".join(f"{m},{a}\n" for m, a in zip(months, amounts, strict=True))
    )


def years(warehouse):
    return roll_up(warehouse.series["sales"], Frequency.ANNUAL).values[0].tolist()


def test_year_to_date_with_no_january_gives_the_year_but_neither_month(tmp_path):
    warehouse = load(monthly(tmp_path, ["", *range(20, 130, 10), 7, 15]), variables=YEAR_TO_DATE)
    found = values(warehouse)
    assert "2020-01" not in found and "2020-02" not in found
    assert (found["2020-03"], found["2021-01"], found["2021-02"]) == (10, 7, 8)
    assert years(warehouse)[0] == 120
    assert "only as a total over 2020-01 to 2020-02" in said(warehouse)


def test_a_fall_is_a_revision_that_is_masked_and_listed(tmp_path):
    warehouse = load(monthly(tmp_path, [10, 20, 15, *range(30, 120, 10)]), variables=YEAR_TO_DATE)
    assert "2020-03" not in values(warehouse) and values(warehouse)["2020-04"] == 15
    assert years(warehouse) == [110]
    assert [(notice.topic, notice.period) for notice in warehouse.notices] == [("revision", "2020-03")]


def test_year_to_date_restarts_with_the_fiscal_year(tmp_path):
    warehouse = load(
        monthly(tmp_path, [100, 110, 120, 9, 19]), variables=YEAR_TO_DATE, fiscal_year={"ends": 3}
    )
    assert values(warehouse) == {"2020-02": 10, "2020-03": 10, "2020-04": 9, "2020-05": 10}


def test_january_and_february_in_one_row(tmp_path):
    rows = "".join(f"2020年{month}月,10\n" for month in ["1-2", *range(3, 13)])
    warehouse = load(written(tmp_path, "month,sales\n" + rows), variables=SUMMED)
    assert min(values(warehouse)) == "2020-03" and years(warehouse) == [110]


def test_spans_from_january_are_year_to_date_or_refused(tmp_path):
    path = written(tmp_path, "month,sales\n2020年1-2月,20\n2020年1-3月,31\n")
    assert "year_to_date" in refusal(path, variables=SUMMED)
    assert values(load(path, variables=YEAR_TO_DATE)) == {"2020-03": 11}


def test_february_that_includes_january(tmp_path):
    path = monthly(tmp_path, ["", 20, *[10] * 10, 4, 5])
    warehouse = load(path, variables={"sales": {"february_includes_january": True}})
    assert "2020-02" not in values(warehouse) and values(warehouse)["2021-02"] == 5
    assert years(warehouse)[0] == 120


@pytest.mark.parametrize(("kind", "offset"), [("percent", 100), ("index", 0)])
def test_changes_on_the_year_chain_to_the_level_they_came_from(tmp_path, kind, offset):
    level = np.r_[np.full(12, 100.0), np.random.default_rng(0).uniform(90, 150, 30)]
    path = monthly(tmp_path, 100 * level[12:] / level[:-12] - offset)
    found = values(load(path, variables={"sales": {"change_on_year": kind}}))
    assert list(found.values()) == pytest.approx(level[12:]) and min(found) == "2020-01"


def test_a_broken_chain_is_masked_not_guessed(tmp_path):
    warehouse = load(
        monthly(tmp_path, [5, "", *[5] * 13]), variables={"sales": {"change_on_year": "percent"}}
    )
    assert "2021-02" not in values(warehouse) and values(warehouse)["2021-03"] == pytest.approx(110.25)
    assert any(notice.warning and notice.period == "2021-02" for notice in warehouse.notices)


def test_changes_in_year_to_date_totals(tmp_path):
    path = written(tmp_path, "month,sales\n2020Q1,10\n2020Q2,15\n")
    options = {"sales": {"change_on_year": "percent", "year_to_date": True}}
    assert values(load(path, frequency="quarterly", variables=options)) == {"2020Q1": 110, "2020Q2": 120}


def test_a_missing_march_is_reported_and_keeps_its_place(tmp_path):
    path = monthly(tmp_path, range(24))
    warehouse = load(written(tmp_path, path.read_text().replace("2020-03,2\n", "")))
    series = warehouse.series["sales"].values[0]
    assert np.isnan(series[2]) and series[15] - series[3] == 12
    assert [(notice.topic, notice.period) for notice in warehouse.notices] == [("gap", "2020-03")]


def test_gaps_in_many_series_are_grouped(tmp_path):
    kept = np.random.default_rng(0).random((2000, 12)) > 0.2
    rows = "".join(f"S{row},2020-{month + 1:02},1\n" for row, month in zip(*np.nonzero(kept), strict=True))
    assert 1 < len(load(written(tmp_path, "state,month,sales\n" + rows), entity="state").notices) <= 61


def test_release_lag_and_a_publishers_projections(tmp_path):
    warehouse = load(monthly(tmp_path, [1, 2, 3, 4, 5]), actual_until="2020Q1", release_lag="1 month")
    assert warehouse.series["sales"].values.tolist() == [[1, 2, 3]]
    assert warehouse.projections["sales"].values.tolist() == [[4, 5]]
    assert warehouse.long_table().published.tolist()[:2] == ["2020-02-29", "2020-03-31"]
    assert len(warehouse.long_table()) == 5


@pytest.mark.parametrize("aggregate", ["sum", "mean", "max", "last"])
def test_days_roll_up_as_pandas_does_and_a_half_full_month_is_missing(tmp_path, aggregate):
    days = pd.date_range("2019-12-20", "2020-04-15", name="day")
    table = pd.DataFrame({"sales": np.random.default_rng(0).random(len(days))}, days)
    warehouse = load(
        written(tmp_path, table.to_csv()),
        frequency="daily",
        time="day",
        variables={"sales": {"aggregate": aggregate}},
    )
    rolled = roll_up(warehouse.series["sales"], Frequency.MONTHLY).values[0]
    assert rolled[1:-1] == pytest.approx(table.sales.resample("MS").agg(aggregate).to_numpy()[1:-1])
    assert np.isnan(rolled[-1]) and np.isnan(rolled[0]) == (aggregate != "last")


def test_weeks_are_shared_among_months_by_their_days(tmp_path):
    rows = "".join(f"2020-W{week:02},7\n" for week in range(1, 11))
    warehouse = load(written(tmp_path, "month,sales\n" + rows), frequency="weekly", variables=SUMMED)
    assert roll_up(warehouse.series["sales"], Frequency.MONTHLY).values[0, 1:3].tolist() == [31, 29]


@pytest.fixture
def two_datasets(tmp_path):
    output = "state,month,sales\n" + "".join(
        f"{s},2020Q{q},{q}\n" for s in ("AK", "AL") for q in (1, 2, 3, 4)
    )
    people = written(tmp_path, "name,year,people\nAlaska *,2020,5\nAlabama,2020,0\n", "people.csv")
    return {
        "d": MONTHLY
        | {
            "path": written(tmp_path, output),
            "frequency": "quarterly",
            "entity": "state",
            "variables": SUMMED,
        },
        "p": {
            "path": people,
            "frequency": "annual",
            "time": "year",
            "entity": "name",
            "variables": ["people"],
            "release_lag": "3 months",
        },
    }


def test_a_derived_variable_joins_rolls_up_and_waits_for_its_last_operand(two_datasets):
    warehouse = load(
        top={"datasets": two_datasets, "derived": {"each": "sales / people", "twice": "2 * each"}}
    )
    assert values(warehouse, "twice") == {"AK 2020": 4}
    assert str(warehouse.series["twice"].release_lag) == "3 months"
    assert "each in AL has no value in 2020" in said(warehouse)


@pytest.mark.parametrize(
    "formula",
    ["lead(sales) over ()", "sales / sum(sales)", "sales / (select max(sales) from source)", "sales / peple"],
)
def test_a_formula_sees_only_its_own_period(two_datasets, formula):
    assert "derived.x.formula" in refusal(top={"datasets": two_datasets, "derived": {"x": formula}})


def test_a_formula_cannot_spread_a_year_over_its_months(two_datasets):
    derived = {"x": {"formula": "people", "frequency": "monthly"}}
    assert "cannot be monthly" in refusal(top={"datasets": two_datasets, "derived": derived})


def test_a_name_is_declared_once(two_datasets):
    with pytest.raises(ValidationError, match="both 'd' and 'e'"):
        DataSpec.model_validate({"datasets": two_datasets | {"e": two_datasets["d"]}})
    with pytest.raises(ValidationError, match="both in a dataset and derived"):
        DataSpec.model_validate({"datasets": two_datasets, "derived": {"sales": "people"}})
