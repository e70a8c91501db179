from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import joulecast
from joulecast.scenarios.shapley import shapley_design
from simulated import economy, pick, values_of, write_economy, write_single

QUICK = {"intervals": False, "backtest": {"origins": []}}


def adjusted(folder, adjustment, **sections):
    scenarios = {
        "base": {},
        "more": {"extends": "base", "adjustments": {"load": adjustment | {"reason": "Test"}}},
    }
    results = joulecast.run(write_economy(folder, scenarios=scenarios, **QUICK | sections))
    base, more = (values_of(results.forecast, scenario=name).reshape(-1, 36) for name in scenarios)
    return results, base, more


def test_shapley_values_match_the_mean_over_all_orders():
    def worth(taken):
        return np.prod(1 + np.array([0.5, -0.2, 2, 0.1]) * taken)

    expected = np.zeros(4)
    for order in permutations(range(4)):
        for place, cause in enumerate(order):
            before, after = (np.isin(np.arange(4), order[:end]) for end in (place, place + 1))
            expected[cause] += (worth(after) - worth(before)) / 24
    members, weights = shapley_design(4)
    assert weights @ [worth(row) for row in members] == pytest.approx(expected)


def test_sampled_shares_add_up_exactly_and_are_exact_for_pairs():
    members, weights = shapley_design(12)
    anything = np.random.default_rng(0).normal(size=len(members))
    assert len(members) < 400
    assert (weights @ anything).sum() == pytest.approx(anything[-1] - anything[0], abs=1e-12)
    assert weights @ (6.0 * members[:, 0] * members[:, 1] + members[:, 2]) == pytest.approx(
        [3, 3, 1] + [0] * 9
    )


RATES = st.integers(-5, 9).map("{}%".format)


@settings(max_examples=8)
@given(
    RATES,
    RATES,
    st.sampled_from(["linear", "svr", "auto"]),
    st.sampled_from(["bottom_up", "mint"]),
    st.sampled_from([1, 9]),
    st.sampled_from([2008, 2011]),
)
def test_totals_equal_their_parts_and_causes_equal_the_gap(
    tmp_path_factory, gdp, people, kind, reconcile, loads, since
):
    adjustments = {
        f"load {n}": {"entities": ["E1"], "add": {2011: n}, "per": "year", "reason": "Test"}
        for n in range(1, loads + 1)
    }
    adjustments["savings"] = {"multiply": {since: 0.99, 2012: 0.9}, "reason": "Test"}
    child = {
        "extends": "base",
        "drivers": {"gdp": {"growth": gdp}, "people": {"growth": people}},
        "weather": {"year": 2004},
    }
    spec = write_economy(
        tmp_path_factory.mktemp("case"),
        models={"m": kind},
        hierarchy={"total": "All", "groups": {"West": ["E0", "E1"]}, "reconcile": reconcile},
        scenarios={"base": {}, "child": child | {"adjustments": adjustments}},
        **QUICK,
    )
    results = joulecast.run(spec)
    for table in (results.forecast, results.annual):
        wide = table.pivot(index=["scenario", "period"], columns="entity", values="value")
        np.testing.assert_allclose(wide["All"], wide[["E0", "E1", "E2"]].sum(axis=1), rtol=1e-9)
        np.testing.assert_allclose(wide["West"], wide["E0"] + wide["E1"], rtol=1e-9)
    annual = results.annual.pivot(index=["entity", "period"], columns="scenario", values="value")
    causes = results.attribution.groupby(["entity", "period"])["value"].sum()
    np.testing.assert_allclose(causes, annual["child"] - annual["base"], rtol=1e-6, atol=1e-9)
    last_actual = pick(results.annual_history, period="2009").set_index("entity")["value"]
    growth = pick(results.growth_split, scenario="child").groupby(["entity", "period"])["value"].sum()
    np.testing.assert_allclose(growth, annual["child"].sub(last_actual, level="entity"), rtol=1e-6)


def test_a_linear_models_shares_and_elasticities_are_its_coefficients(tmp_path):
    x, z = np.random.default_rng(0).uniform(50, 100, (2, 12))
    paths = [{"x": {"reach": {2012: a}}, "z": {"reach": {2012: b}}} for a, b in ((100, 100), (110, 80))]
    scenarios = {"base": {"drivers": paths[0]}, "other": {"extends": "base", "drivers": paths[1]}}
    sections = {"models": {"m": "linear"}, "scenarios": scenarios, "forecast": {"until": 2012}}
    results = joulecast.run(write_single(tmp_path, {"y": 2 * x + 3 * z, "x": x, "z": z}, **sections))
    assert values_of(results.attribution) == pytest.approx([20, -60])
    assert results.elasticities["elasticity"].tolist() == pytest.approx([0.4, 0.6])
    assert results.tornado[["low", "value", "high"]].to_numpy()[0] == pytest.approx([498, 500, 502])


def test_an_added_load_is_zero_then_linear_then_constant(tmp_path):
    results, base, more = adjusted(
        tmp_path, {"entities": ["E1"], "add": {"2010-06": 0, "2011-06": 120}, "per": "month"}
    )
    assert (more - base)[1] == pytest.approx([0] * 6 + list(range(10, 121, 10)) + [120] * 18)
    assert (more[[0, 2]] == base[[0, 2]]).all()
    assert values_of(results.adjustments, entity="Total", period="2012") == pytest.approx([1440])


def test_amounts_stated_by_year_are_those_years_totals(tmp_path):
    _, base, more = adjusted(tmp_path, {"entities": ["E0"], "add": {2010: 60, 2012: 180}, "per": "year"})
    assert (more - base)[0].reshape(3, 12).sum(axis=1) == pytest.approx([60, 120, 180])


def test_an_s_curve_rises_from_a_tenth_to_nine_tenths_in_its_years(tmp_path):
    curve = {"start": "2010-03", "midpoint": "2011-06", "ceiling": 100, "years": 2}
    _, base, more = adjusted(tmp_path, {"entities": "all", "s_curve": curve, "per": "month"})
    assert (more - base)[2, [1, 5, 17, 29]] == pytest.approx([0, 10, 50, 90])


def test_an_amount_for_a_whole_panel_must_say_who_gets_it(tmp_path):
    with pytest.raises(joulecast.UserError, match="Each of the 3 entities would get this whole amount"):
        adjusted(tmp_path, {"add": {2010: 1}, "per": "year"})


def test_an_amount_in_the_history_never_counts_twice(tmp_path):
    adjustments = {"plant": {"add": {2008: 50}, "per": "year", "reason": "Test"}}
    columns = {"y": 100 + np.arange(10) + np.where(np.arange(10) >= 8, 50, 0)}
    sections = {
        "models": {"m": "drift"},
        "scenarios": {"s": {"adjustments": adjustments}},
        "forecast": {"horizon": 2},
    }
    assert values_of(joulecast.run(write_single(tmp_path, columns, **sections)).forecast) == pytest.approx(
        [160, 161]
    )


def test_each_point_of_a_sweep_is_the_scenario_with_those_assumptions(tmp_path):
    sweep = {
        "drivers": {
            "gdp": {"growth": {"first": "0%", "last": "4%", "steps": 3}},
            "people": {"multiply": [1, 1.1]},
        }
    }
    scenarios = {"base": {}, "point": {"drivers": {"gdp": {"growth": "2%"}, "people": {"multiply": 1.1}}}}
    results = joulecast.run(write_economy(tmp_path, sweep=sweep, scenarios=scenarios, **QUICK))
    assert list(results.sweep) == ["gdp.growth", "people.multiply", "target", "entity", "period", "value"]
    assert len(results.sweep) == 6 * 3 * 3
    swept = values_of(results.sweep, **{"gdp.growth": 2, "people.multiply": 1.1})
    assert swept == pytest.approx(values_of(results.annual, scenario="point"))


def test_a_fan_has_the_quantiles_of_an_uncertain_driver(tmp_path):
    x = 100 * 1.02 ** np.arange(20) + np.sin(np.arange(20))
    scenarios = {"s": {"drivers": {"x": {"growth": "0%", "uncertainty": {"uniform": ["-5%", "5%"]}}}}}
    sections = {"models": {"m": "linear"}, "scenarios": scenarios, "forecast": {"horizon": 10}}
    last = joulecast.run(write_single(tmp_path, {"y": 2 * x, "x": x}, **sections)).fan.iloc[-1]
    assert [last.lo80, last.hi80] == pytest.approx(2 * x[-1] * np.array([0.96, 1.04]) ** 10, rel=0.01)


def test_a_fan_is_wider_than_the_models_own_band(tmp_path):
    scenarios = {"s": {"drivers": {"gdp": {"growth": "2%", "uncertainty": {"normal": "5%"}}}}}
    results = joulecast.run(write_economy(tmp_path, economy(), scenarios=scenarios))
    fan, band = (pick(table, entity="E0", period="2012").iloc[0] for table in (results.fan, results.annual))
    assert fan.lo80 < band.lo80 < band.hi80 < fan.hi80


def test_an_amount_in_the_history_leaves_other_entities_joint_totals_alone(tmp_path):
    tables = economy()
    monthly = next(iter(tables.values()))
    monthly["demand"] = monthly.groupby(["region", monthly["period"].str[:4]])["demand"].cumsum()
    monthly.loc[monthly["period"].str.endswith("-01") & (monthly["period"] > "2005"), "demand"] = np.nan
    plant = {"entities": ["E1"], "add": {2008: 12}, "per": "year", "reason": "Test"}
    scenarios = {"base": {}, "more": {"adjustments": {"plant": plant}}}
    spec = write_economy(tmp_path, tables, scenarios=scenarios, **QUICK)
    spec.write_text(
        spec.read_text().replace("demand:\n        aggregate: sum", "demand: {year_to_date: true}")
    )
    forecast = joulecast.run(spec).forecast
    base, more = (values_of(forecast, scenario=name, entity="E0") for name in scenarios)
    assert more == pytest.approx(base, rel=1e-9)


def test_a_child_drops_an_adjustment_only_by_its_right_name(tmp_path):
    def run(name):
        parent = {"adjustments": {"plant": {"add": {2010: 50}, "per": "year", "reason": "Test"}}}
        scenarios = {"with": parent, "without": {"extends": "with", "adjustments": {name: None}}}
        sections = {"models": {"m": "naive"}, "scenarios": scenarios, "forecast": {"horizon": 1}}
        return joulecast.run(write_single(tmp_path, {"y": [100] * 10}, **sections))

    assert values_of(run("plant").forecast) == pytest.approx([150, 100])
    with pytest.raises(joulecast.UserError, match=r"none called 'plants'.*'plant'"):
        run("plants")


def test_a_sweep_over_a_driver_that_the_model_ignores_is_refused(tmp_path):
    sweep = {"drivers": {"gdp": {"growth": ["1%", "2%"]}}}
    with pytest.raises(joulecast.UserError, match="The sweep changes gdp, which the headline model ignores"):
        joulecast.check(write_economy(tmp_path, sweep=sweep, models={"m": "drift"}))


def test_a_sweep_needs_a_whole_year(tmp_path):
    sweep = {"drivers": {"gdp": {"growth": ["1%", "2%"]}}}
    with pytest.raises(joulecast.UserError, match="completes no year"):
        joulecast.check(write_economy(tmp_path, sweep=sweep, forecast={"horizon": 6}))


@pytest.mark.parametrize("entities", [["West"], ["West", "E0"]])
def test_an_amount_cannot_go_to_a_group(tmp_path, entities):
    adjustment = {"entities": entities, "add": {2010: 1}, "per": "year"}
    with pytest.raises(joulecast.UserError, match="'West' stands for 2 entities"):
        adjusted(tmp_path, adjustment, hierarchy={"groups": {"West": ["E0", "E1"]}})
