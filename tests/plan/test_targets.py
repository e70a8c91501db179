import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast.periods import Frequency
from simulated import economy, pick, values_of, write_economy, write_spec

YEARS = np.arange(2000, 2020)
ENTITIES = [(region, kind) for region in ("North", "South") for kind in ("homes", "shops")]


def utility(folder, **sections):
    """Customers follow people, homes' use follows income, shops' use drifts, and the peak follows sales."""
    rng = np.random.default_rng(0)
    people, income = (
        100 + np.cumsum(rng.uniform(0, 3, (2, 20)), axis=1),
        50 + np.cumsum(rng.uniform(0, 2, 20)),
    )
    rows = [
        pd.DataFrame(
            {
                "year": YEARS,
                "region": region,
                "kind": kind,
                "customers": people[row // 2] * (row + 1),
                "use": 0.2 * income if kind == "homes" else 30.0 + YEARS - 2000,
            }
        )
        for row, (region, kind) in enumerate(ENTITIES)
    ]
    classes = pd.concat(rows)
    sales = (classes["customers"] * classes["use"]).groupby(classes["year"]).sum().to_numpy()
    classes.to_csv(folder / "classes.csv", index=False)
    pd.DataFrame(
        {"year": np.tile(YEARS, 2), "region": np.repeat(["North", "South"], 20), "people": people.ravel()}
    ).to_csv(folder / "regions.csv", index=False)
    pd.DataFrame({"year": YEARS, "income": income, "peak": sales * 1000 / 8760 / 0.5}).to_csv(
        folder / "system.csv", index=False
    )
    annual = {"frequency": "annual", "time": "year"}
    spec = {
        "datasets": {
            "classes": annual
            | {
                "path": "classes.csv",
                "entity": ["region", "kind"],
                "variables": {"customers": {"aggregate": "sum"}, "use": {"aggregate": "mean"}},
            },
            "regions": annual | {"path": "regions.csv", "entity": "region", "variables": ["people"]},
            "system": annual
            | {"path": "system.csv", "variables": {"income": {}, "peak": {"unit": "MW", "aggregate": "max"}}},
        },
        "targets": {
            "customers": {"drivers": ["people"], "model": "mlr"},
            "use": {
                "drivers": ["income"],
                "model": "mlr",
                "classes": {"shops": {"drivers": [], "model": "line"}},
            },
            "sales": {"product": ["customers", "use"], "unit": "GWh"},
            "generation": {"product": ["sales"], "losses": "20%"},
            "peak": {"drivers": ["sales"], "model": "mlr", "load_factor": "sales"},
        },
        "hierarchy": {"total": "System"},
        "models": {"mlr": "linear", "line": "drift"},
        "backtest": {"origins": [2015], "horizon": 3},
        "forecast": {"until": 2023},
        "scenarios": {
            "base": {"drivers": {"people": {"growth": "1%"}, "income": {"growth": "0%"}}},
            "rich": {"extends": "base", "drivers": {"income": {"growth": "5%"}}},
        },
    }
    return write_spec(folder, spec | sections)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("utility")
    return joulecast.run(utility(folder), folder / "out", jobs=1, cache=False)


def headline(results, target, **wanted):
    model = results.record.targets[target].headline
    return values_of(results.forecast, target=target, model=model, **{"scenario": "rich"} | wanted)


def test_crossed_keys_add_up_both_ways(results):
    part = {
        entity: headline(results, "sales", entity=entity) for entity in results.forecast["entity"].unique()
    }
    np.testing.assert_allclose(part["North"], part["North/homes"] + part["North/shops"])
    np.testing.assert_allclose(part["homes"], part["North/homes"] + part["South/homes"])
    np.testing.assert_allclose(part["System"], part["homes"] + part["shops"])
    assert results.record.targets["use"].aggregates == ()


def test_each_class_has_its_own_model_and_drivers(results):
    assert headline(results, "use", entity="North/shops") == pytest.approx([50, 51, 52, 53])
    homes = headline(results, "use", entity="North/homes")
    assert homes[1:] / homes[:-1] == pytest.approx(1.05)


def test_products_and_line_losses(results):
    customers, use, sales, generation = (
        headline(results, name, entity="South/homes") for name in ("customers", "use", "sales", "generation")
    )
    np.testing.assert_allclose(sales, customers * use)
    np.testing.assert_allclose(generation, sales / 0.8)


def test_a_peak_follows_the_energy_forecast_and_implies_its_load_factor(results):
    assert headline(results, "peak") == pytest.approx(
        headline(results, "sales", entity="System") * 1000 / 8760 / 0.5
    )
    assert values_of(results.load_factor, scenario="rich", period="2023") == pytest.approx([50])
    gap = headline(results, "peak")[-1] - headline(results, "peak", scenario="base")[-1]
    assert values_of(results.attribution, target="peak", cause="income", period="2023") == pytest.approx(
        [gap]
    )


def test_as_known_a_driven_target_gets_the_forecast_of_its_driver_not_the_truth(results):
    sales = values_of(results.backtest, target="sales", mode="as_known", entity="System")
    as_known, told = (pick(results.backtest, target="peak", mode=mode) for mode in ("as_known", "actual"))
    np.testing.assert_allclose(as_known["value"], sales * 1000 / 8760 / 0.5)
    np.testing.assert_allclose(told["value"], told["actual"])
    assert not np.allclose(as_known["value"], as_known["actual"], rtol=1e-4)


def test_a_load_factor_that_leaves_its_history_is_warned_of(tmp_path, results):
    plant = {"target": "peak", "multiply": {2020: 1.25}, "reason": "Test"}
    scenarios = {"base": {}, "peaky": {"adjustments": {"plant": plant}}}
    ledger = joulecast.run(utility(tmp_path, scenarios=scenarios, intervals=False), jobs=1).ledger
    (warning,) = pick(ledger, topic="load_factor").itertuples()
    assert (warning.variable, warning.scenario, warning.warning) == ("peak", "peaky", True)
    assert "load factor of 40%" in warning.text
    assert "against 50% to 50%" in warning.text
    assert not [each for each in results.record.notices if each.topic == "load_factor"]


def test_targets_cannot_drive_each_other_in_a_circle(tmp_path):
    targets = {
        "customers": {"drivers": ["use"], "model": "mlr"},
        "use": {"drivers": ["customers"], "model": "mlr"},
    }
    with pytest.raises(joulecast.UserError, match="in a circle"):
        joulecast.check(utility(tmp_path, targets=targets, scenarios={}))


def test_a_national_row_in_the_data_does_not_count_twice(tmp_path):
    tables = economy()
    monthly = tables[Frequency.MONTHLY]
    nation = monthly.groupby("period", as_index=False)[["demand", "heating"]].sum().assign(region="Nation")
    tables[Frequency.MONTHLY] = pd.concat([monthly, nation])
    results = joulecast.run(write_economy(tmp_path, tables, models={"m": "seasonal_naive"}))
    assert values_of(results.total_forecast) == pytest.approx(values_of(results.forecast, entity="Nation"))
    assert pick(results.ledger, topic="total")["entity"].tolist() == ["Nation"]


def test_a_hierarchy_over_a_target_that_does_not_add_up_is_refused(tmp_path):
    targets = {"use": {"drivers": ["income"], "model": "mlr"}}
    with pytest.raises(joulecast.UserError, match="hierarchy: There is nothing to total"):
        joulecast.check(utility(tmp_path, targets=targets, scenarios={}))


def test_an_amount_in_a_products_history_is_refused_since_it_would_count_twice(tmp_path):
    plant = {
        "target": "sales",
        "entities": ["North/shops"],
        "add": {2015: 9},
        "per": "year",
        "reason": "Test",
    }
    with pytest.raises(joulecast.UserError, match="only what is new after 2019"):
        joulecast.check(utility(tmp_path, scenarios={"s": {"adjustments": {"plant": plant}}}))


def test_an_entity_that_is_about_half_of_the_whole_is_still_a_part(tmp_path):
    tables = economy()
    noise = np.random.default_rng(0).normal(1, 0.005, 360)
    tables[Frequency.MONTHLY]["demand"] = np.repeat([100, 200, 300], 120) * noise
    results = joulecast.run(write_economy(tmp_path, tables, models={"m": "naive"}, intervals=False))
    assert values_of(results.total_forecast) == pytest.approx(600, rel=0.02)


def test_a_masked_panel_shows_as_masked_in_the_single_series_that_it_drives(tmp_path):
    mask = {"variable": "customers", "periods": [2010], "entities": ["North/homes"], "reason": "Recount"}
    targets = {"customers": {"model": "line"}, "peak": {"drivers": ["customers"], "model": "mlr"}}
    results = joulecast.run(
        utility(tmp_path, targets=targets, masking=[mask], scenarios={"base": {}}), jobs=1
    )
    masked = pick(results.availability, target="peak", status="masked")
    assert masked[["variable", "first", "last"]].values.tolist() == [["customers", "2010", "2010"]]
