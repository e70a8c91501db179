"""Inputs are put on the target's own years. The data are simulated."""

import numpy as np
import pandas as pd
import pytest
import yaml

import joulecast
from joulecast.data.load import load_datasets
from joulecast.data.panel import build_panel
from joulecast.errors import UserError
from joulecast.spec.load import load_spec
from joulecast.tabulate.snapshot import saved_warehouse

MARCH = {"fiscal_year": {"ends": "March"}}
CODES = {"daily": "D", "monthly": "M", "quarterly": "Q", "annual": "Y"}


def series(frequency):
    periods = pd.period_range("2000-01-01", "2020-12-31", freq=CODES[frequency])
    return pd.Series(np.random.default_rng(len(periods)).uniform(5, 30, len(periods)), periods)


def by_year_to_march(values):
    return values.groupby(values.index.asfreq("Y-MAR").year).sum()


def written(folder, goal, given, labels=None, **spec):
    """`goal` and `given` are a frequency and more keys for the datasets of `y` and `x`."""
    datasets = {}
    for name, (frequency, keys) in {"y": goal, "x": given}.items():
        values = series(frequency)
        table = pd.DataFrame({"t": values.index.astype(str), name: values.to_numpy() + 100 * (name == "y")})
        table.assign(t=(labels or {}).get(name, table["t"])).to_csv(folder / f"{name}.csv", index=False)
        own = {"path": f"{name}.csv", "frequency": frequency, "time": "t"}
        datasets[name] = own | {"variables": {name: {"aggregate": "sum"}}} | keys
    whole = {"datasets": datasets, "target": "y", "drivers": ["x"]} | spec
    (folder / "spec.yaml").write_text(yaml.safe_dump(whole))
    return folder / "spec.yaml"


def panel(*arguments, **options):
    spec = load_spec(written(*arguments, **options)).spec
    return build_panel(spec, load_datasets(spec), "y")


def at(found, period):
    return found.window(period, period).item()


@pytest.mark.parametrize("frequency", ["daily", "monthly", "quarterly"])
def test_faster_inputs_are_rolled_up_over_the_fiscal_year(tmp_path, frequency):
    history = panel(tmp_path, ("annual", MARCH), (frequency, {})).history
    expected = by_year_to_march(series(frequency))
    assert history.inputs["x"].window(2001, 2020)[0] == pytest.approx(expected.loc[2001:2020])
    assert history.at(2010).inputs["x"].end == 2010


def test_unrolled_inputs_end_with_the_fiscal_year_less_their_lag(tmp_path):
    seen = panel(tmp_path, ("annual", MARCH), ("monthly", {"release_lag": "1 month"})).history.at(2010)
    assert seen.faster["x"].values[0, -1] == pytest.approx(series("monthly")["2010-02"])
    assert seen.faster["x"].end == 12 * 2010 + 10
    assert seen.inputs["x"].end == 2009


def test_degree_days_from_temperature(tmp_path):
    daily = ("daily", {"variables": {"x": {"aggregate": "mean"}}})
    history = panel(tmp_path, ("annual", MARCH), daily, drivers=[], weather={"temperature": "x"}).history
    expected = by_year_to_march((series("daily") - 22).clip(lower=0))
    assert at(history.inputs["x (cooling degree days)"], 2012) == pytest.approx(expected[2012])


@pytest.mark.parametrize("driver", ["x", "z"])
def test_projections_formulas_and_masks(tmp_path, driver):
    found = panel(
        tmp_path,
        ("annual", MARCH),
        ("monthly", {"actual_until": "2018-06"}),
        drivers=[driver],
        derived={"z": {"formula": "x", "frequency": "annual"}},
        masking=[
            {"variable": name, "periods": "2010-05", "reason": "A fault of the meter"} for name in ("x", "y")
        ],
    )
    expected, known = by_year_to_march(series("monthly")), found.history.inputs[driver]
    assert (known.end, at(known, 2010)) == (2018, pytest.approx(expected[2010]))
    assert at(found.projections[driver], 2019) == pytest.approx(expected[2019])
    for each in (known, found.history.target):
        assert [year for year in range(2001, 2019) if np.isnan(at(each, year))] == [2011]


def test_a_calendar_year_goes_with_the_fiscal_year_that_it_mostly_covers(tmp_path):
    found = panel(tmp_path, ("annual", MARCH), ("annual", {"release_lag": "3 months"}))
    seen = found.history.at(2010).inputs["x"]
    assert (seen.end, at(seen, 2010)) == (2010, pytest.approx(series("annual")["2009"]))
    assert any(each.warning and "2019 goes with 2019/20" in each.text for each in found.notices)


@pytest.mark.parametrize(("ends", "month", "year"), [("March", 3, 2009), ("September", 9, 2010)])
def test_a_fiscal_driver_of_a_monthly_target_is_known_once_published(tmp_path, ends, month, year):
    keys = {"fiscal_year": {"ends": ends}, "release_lag": "2 months"}
    history = panel(tmp_path, ("monthly", {}), ("annual", keys)).history
    published = 12 * 2010 + month - 1 + 2
    assert history.at(published - 1).inputs["x"].end == year - 1
    assert at(history.at(published).inputs["x"], year) == pytest.approx(series("annual")["2010"])


def test_what_cannot_be_aligned_is_refused(tmp_path):
    spans = {"y": [f"{year - 1}/{year}" for year in range(2000, 2021)]}
    with pytest.raises(UserError, match="State `fiscal_year`"):
        panel(tmp_path, ("annual", {}), ("monthly", {}), spans)
    with pytest.raises(UserError, match="Supply 'x' by month"):
        panel(tmp_path, ("annual", MARCH), ("annual", {}), drivers=[], weather={"cooling": "x"})
    with pytest.raises(UserError, match="need the same `fiscal_year`"):
        panel(
            tmp_path, ("annual", MARCH), ("annual", {}), target=None, targets={"y": {}, "x": {"drivers": []}}
        )


def test_a_saved_run_keeps_its_fiscal_years(tmp_path):
    spec = written(tmp_path, ("annual", MARCH), ("monthly", {}), models={"m": {"kind": "midas"}})
    results = joulecast.run(spec)
    assert not results.record.failures
    rebuilt = build_panel(load_spec(spec).spec, saved_warehouse(results), "y").history
    assert at(rebuilt.inputs["x"], 2010) == pytest.approx(by_year_to_march(series("monthly"))[2010])
    assert (
        results["source_data"].query("variable == 'y' and period == '2010'")["published"].item()
        == "2010-03-31"
    )


def test_a_scenarios_files_and_months_fall_in_fiscal_years(tmp_path):
    months = pd.period_range("2019-04", "2024-03", freq="M")
    later = pd.DataFrame({"t": months.astype(str), "x": 15 + (months.asfreq("Y-MAR").year - 2020)})
    later.to_csv(tmp_path / "later.csv", index=False)
    file = {"path": "later.csv", "frequency": "monthly", "time": "t", "variables": ["x"]}
    added = {"plant": {"add": {"2022-10": 12}, "per": "year", "reason": "A new plant"}}
    scenarios = {"one": {"drivers": {"x": {"file": file}}, "adjustments": added}}
    options = {"scenarios": scenarios, "forecast": {"until": 2024}, "models": {"m": {"kind": "linear"}}}
    results = joulecast.run(written(tmp_path, ("annual", MARCH), ("monthly", {}), **options))
    assert results["drivers"].query("period == '2023'")["value"].item() == pytest.approx(12 * 18)
    assert results.forecast["adjustment"].tolist() == pytest.approx([0, 0, 6, 12])


def test_a_month_names_the_fiscal_year_that_holds_it(tmp_path):
    options = {"backtest": {"origins": ["2017-03"]}, "forecast": {"until": "2022-06"}, "models": ["naive"]}
    target = joulecast.run(written(tmp_path, ("annual", MARCH), ("monthly", {}), **options)).record.targets[
        "y"
    ]
    assert (target.backtest_origins, target.until) == (("2017",), "2023")
