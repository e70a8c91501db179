"""All five frequencies in one spec, on simulated data."""

import numpy as np
import pandas as pd
import pytest

import joulecast
from simulated import pick, values_of, write_spec

DAYS = pd.date_range("2000-01-03", "2015-12-27")
CODES = {"monthly": "M", "quarterly": "Q", "annual": "Y"}


def mixed(folder, frequency, changed_after="2100", **sections):
    """Demand is exactly 2 x mean daily price + 3 x summed weekly output + quarterly and annual terms."""
    rng = np.random.default_rng(0)
    price = pd.Series(50 + rng.normal(size=len(DAYS)).cumsum() / 3, DAYS)
    weekly = pd.Series(rng.uniform(70, 140, len(DAYS) // 7), DAYS[6::7])
    output = pd.Series(np.repeat(weekly.to_numpy() / 7, 7), DAYS)
    people = pd.Series(rng.uniform(10, 20, 16), pd.period_range("2000", periods=16, freq="Y"))
    periods = DAYS.to_period(CODES[frequency])
    demand = (2 * price.groupby(periods).mean() + 3 * output.groupby(periods).sum()).iloc[1:-1]
    demand += 5 * people[demand.index.asfreq("Y")].to_numpy()
    datasets = {}
    for name, values, own, aggregate in (
        ("demand", demand, frequency, "sum"),
        ("price", price, "daily", "mean"),
        ("output", weekly, "weekly", "sum"),
        ("people", people, "annual", "mean"),
    ):
        ends = values.index if own in ("daily", "weekly") else values.index.end_time.normalize()
        values = values.where(ends <= changed_after, values * 1000)
        pd.DataFrame({"when": values.index.astype(str), name: values.to_numpy()}).to_csv(
            folder / f"{name}.csv", index=False
        )
        datasets[name] = {
            "path": f"{name}.csv",
            "frequency": own,
            "time": "when",
            "variables": {name: {"aggregate": aggregate}},
        }
    spec = {
        "datasets": datasets,
        "target": "demand",
        "drivers": ["price", "output", "people"],
        "models": {"m": "linear"},
    }
    return joulecast.run(
        write_spec(folder, spec | {"backtest": {"origins": [2013], "horizon": 1}} | sections)
    )


@pytest.mark.parametrize("frequency", CODES)
def test_faster_variables_roll_up_and_slower_ones_reach_every_period(tmp_path, frequency):
    results = mixed(tmp_path, frequency)
    found = results.coefficients.set_index("term")["estimate"]
    assert found[["price", "output", "people"]].tolist() == pytest.approx([2, 3, 5])
    assert pick(results.scores, mode="actual")["mape"].item() == pytest.approx(0, abs=1e-6)


def test_a_week_that_ends_after_the_origin_is_not_seen(tmp_path):
    real, other = (mixed(tmp_path, "monthly", after).backtest for after in ("2100", "2013-12-31"))
    assert values_of(real, mode="as_known") == values_of(other, mode="as_known")


def test_a_year_to_date_target_with_no_january(tmp_path):
    months = pd.period_range("2010-01", "2016-06", freq="M")
    demand = pd.Series(months.days_in_month * 10.0, months)
    running = demand.groupby(months.year).cumsum()[months.month != 1]
    pd.DataFrame({"month": running.index.astype(str), "y": running}).to_csv(tmp_path / "y.csv", index=False)
    dataset = {
        "path": "y.csv",
        "frequency": "monthly",
        "time": "month",
        "variables": {"y": {"year_to_date": True}},
    }
    results = joulecast.run(write_spec(tmp_path, {"datasets": {"d": dataset}, "target": "y"}))
    assert not results.backtest["period"].str.endswith(("-01", "-02")).any()
    assert values_of(results.annual_history, period="2015") == pytest.approx([3650])
    assert values_of(results.annual) == pytest.approx([3660, 3650], rel=0.002)
