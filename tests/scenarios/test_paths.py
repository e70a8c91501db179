import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast import UserError
from joulecast.periods import Frequency
from simulated import economy, pick, values_of, write_economy, write_single, write_spec

X = np.array([100.0, 110, 99, 104, 130, 136.5])  # 2000 to 2005
SEASON = 1 + 0.3 * np.sin(np.arange(12))


def annual(folder, drivers, until=2009, **scenarios):
    columns = {"y": 2 * X + 3 * X[::-1] + [1, -1, 0, 1, 0, -1], "x": X, "z": X[::-1]}
    scenarios = {"s": {"drivers": drivers}} | scenarios
    return joulecast.run(
        write_single(folder, columns, models={"m": "linear"}, scenarios=scenarios, forecast={"until": until})
    )


def monthly(folder, path, months=48):
    x = (np.tile(SEASON, 4) * np.repeat([100, 105, 108, 120], 12))[:months]
    sections = {
        "models": {"m": "linear"},
        "scenarios": {"s": {"drivers": {"x": path}}},
        "forecast": {"until": 2006},
    }
    results = joulecast.run(write_single(folder, {"y": 2 * x, "x": x}, "2000-01", **sections))
    return np.concatenate([x, values_of(results.drivers, variable="x")]).reshape(-1, 12)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ({"growth": "10%"}, 136.5 * 1.1 ** np.arange(1, 5)),
        ({"growth": "latest"}, 136.5 * 1.05 ** np.arange(1, 5)),
        ({"growth": "min_nonnegative"}, 136.5 * 1.05 ** np.arange(1, 5)),
        ({"growth": "mean"}, 136.5 * np.mean(X[1:] / X[:-1]) ** np.arange(1, 5)),
        ({"growth": {2003: "10%", 2008: "0%"}}, [150.15, 165.165, 165.165, 165.165]),
        ({"reach": {2013: 273}}, 136.5 * 2 ** (np.arange(1, 5) / 8)),
        ({"reach": {2007: 546, 2009: -54}}, [273, 546, 246, -54]),
        (
            {"values": {2005: 1, 2006: 140, 2007: 154}, "then": {"growth": "latest"}},
            [140, 154, 169.4, 186.34],
        ),
        ({"values": {2006: 140}, "then": "hold"}, [140] * 4),
        (
            {"growth": "0%", "shocks": [{"periods": {"first": 2007, "last": 2007}, "change": "-10%"}]},
            [136.5, 122.85, 136.5, 136.5],
        ),
        ({"growth": "0%", "shift": {2007: 10, 2009: 30}}, [136.5, 146.5, 156.5, 166.5]),
    ],
)
def test_annual_paths(tmp_path, path, expected):
    assert values_of(annual(tmp_path, {"x": path}).drivers, variable="x") == pytest.approx(expected)


def test_a_child_modifies_or_replaces_its_parents_path_and_a_follower_follows(tmp_path):
    results = annual(
        tmp_path,
        {"x": {"growth": "10%"}, "z": {"follows": {"driver": "x", "elasticity": 2}}},
        doubled={"extends": "s", "drivers": {"x": {"multiply": 2, "shift": 1}}},
        flat={"extends": "doubled", "drivers": {"x": {"growth": "0%"}}},
    )
    path = {
        (s, v): values_of(results.drivers, scenario=s, variable=v)
        for s in ("s", "doubled", "flat")
        for v in "xz"
    }
    assert path["s", "z"] == pytest.approx(100 * 1.21 ** np.arange(1, 5))
    assert path["doubled", "x"] == pytest.approx(2 * path["s", "x"] + 1)
    assert path["flat", "x"] == pytest.approx([136.5] * 4)
    assert path["flat", "z"] == pytest.approx([100] * 4)


@pytest.mark.parametrize(
    ("drivers", "message"),
    [
        (
            {"x": {"values": {2006: 1, 2007: 2}}},
            r"spec.yaml:\d+: scenarios.s.drivers.x: .*2008 to 2009.*`then`",
        ),
        ({"x": {"values": {2006: 1, 2009: 2}}}, "2007 to 2008.*`reach`"),
        ({"x": {"growth": {2008: "1%"}}}, "2006 to 2007"),
        ({"x": {"values": {"2006-03": 1}}}, "shorter than a year"),
        ({"x": {"follows": {"driver": "z"}}, "z": {"follows": {"driver": "x"}}}, "in a circle"),
    ],
)
def test_paths_that_cannot_be_followed(tmp_path, drivers, message):
    with pytest.raises(UserError, match=message):
        annual(tmp_path, drivers)


def test_a_driver_that_is_left_out_is_projected_and_said_to_be(tmp_path):
    results = annual(tmp_path, {"x": {"growth": "1%"}})
    assert set(pick(results.drivers, variable="z")["source"]) == {"projected"}
    assert pick(results.ledger, topic="projection")["variable"].tolist() == ["z"]


def test_monthly_growth_is_per_year_and_keeps_the_seasons(tmp_path):
    years = monthly(tmp_path, {"growth": "5%"})
    np.testing.assert_allclose(years[4:] / years[3:-1], 1.05)


def test_a_driver_without_seasons_grows_evenly_to_the_same_yearly_totals(tmp_path):
    tables, scenarios = economy(), {"s": {"drivers": {"gdp": {"growth": "2%"}}}}
    drivers = joulecast.run(write_economy(tmp_path, tables, scenarios=scenarios, intervals=False)).drivers
    path = values_of(drivers, variable="gdp").reshape(3, 12)
    last_year = tables[Frequency.QUARTERLY]["gdp"].to_numpy().reshape(3, -1)[:, -4:].sum(axis=1)
    np.testing.assert_allclose(path[:, 1:] / path[:, :-1], 1.02**0.25)
    np.testing.assert_allclose(path[:, :4].sum(axis=1), 1.02 * last_year)


def test_annual_values_for_a_monthly_driver_count_the_months_already_known(tmp_path):
    years = monthly(
        tmp_path, {"values": {2003: 1600, 2004: 1700}, "then": {"reach": {2006: 2000}}}, months=41
    )
    assert years.sum(axis=1)[[3, 4, 6]] == pytest.approx([1600, 1700, 2000])
    np.testing.assert_allclose(years[3, :5], 120 * SEASON[:5])


def test_exceptions_for_an_entity_and_a_group(tmp_path):
    path = {"growth": "1%", "entities": {"E1": {"growth": "3%"}, "West": {"growth": "2%"}}}
    sections = {
        "hierarchy": {"groups": {"West": ["E1", "E2"]}},
        "scenarios": {"s": {"drivers": {"people": path}}},
    }
    drivers = joulecast.run(write_economy(tmp_path, intervals=False, **sections)).drivers
    people = values_of(drivers, variable="people").reshape(3, -1)
    assert people[:, 1] / people[:, 0] == pytest.approx([1.01, 1.03, 1.02])


def test_known_values_stand_in_every_scenario_and_are_listed(tmp_path):
    tables = economy()
    tables[Frequency.MONTHLY] = tables[Frequency.MONTHLY].query("period < '2009'")
    scenarios = {"s": {"drivers": {"gdp": {"growth": "50%"}}}}
    results = joulecast.run(write_economy(tmp_path, tables, scenarios=scenarios, backtest={"origins": []}))
    known = pick(tables[Frequency.QUARTERLY], region="E0")["gdp"].to_numpy()[-4:]
    path = values_of(results.drivers, variable="gdp", entity="E0")
    assert [*path[:4], path[4:8].sum()] == pytest.approx([*known, 1.5 * known.sum()])
    assert pick(results.ledger, topic="override")["period"].tolist() == ["2009Q1 to 2009Q4"]


def test_paths_from_a_file_in_levels_or_in_other_units(tmp_path):
    pd.DataFrame({"year": [2005, 2007, 2009], "same": [136.5, 546, 546], "other": [1, 4, 4]}).to_csv(
        tmp_path / "un.csv", index=False
    )

    def from_file(column, **options):
        file = {"path": "un.csv", "time": "year", "variables": [column], **options}
        return values_of(annual(tmp_path, {"x": {"file": file}}).drivers, variable="x")

    assert from_file("same") == pytest.approx([273, 546, 546, 546])
    assert from_file("other", use="growth") == pytest.approx([273, 546, 546, 546])
    with pytest.raises(UserError, match="units seem to differ"):
        from_file("other")
    with pytest.raises(UserError, match=r"un.csv.*Did you mean 'other'"):
        from_file("othre")


def test_a_publishers_projection_is_the_default_path_and_never_history(tmp_path):
    spec = write_single(
        tmp_path, {"y": [*2 * X, 1, 1], "x": [*X, 500, 600]}, models={"m": "linear"}, forecast={"until": 2007}
    )
    spec.write_text(spec.read_text().replace("time: period", "time: period\n    actual_until: 2005"))
    results = joulecast.run(spec)
    assert values_of(results.forecast) == pytest.approx([1000, 1200])
    assert set(results.drivers["source"]) == {"publisher"}


def test_weather_cases(tmp_path):
    tables = economy(years=12)
    scenarios = {
        "normal": {"weather": "normal"},
        "named": {"weather": {"year": 2003}},
        "cold": {"weather": {"one_in": 12, "extreme": "cold"}},
        "warming": {"weather": {"warming": 2}},
    }
    spec = write_economy(tmp_path, tables, scenarios=scenarios, forecast={"until": 2014}, intervals=False)
    drivers = joulecast.run(spec).drivers
    past = pick(tables[Frequency.MONTHLY], region="E0")["heating"].to_numpy().reshape(-1, 12)
    last = {
        name: values_of(drivers, scenario=name, variable="heating", entity="E0")[-12:] for name in scenarios
    }
    assert last["named"] == pytest.approx(past[3])
    assert last["cold"].sum() == pytest.approx(past.sum(axis=1).max(), rel=0.01)
    assert last["warming"].sum() < last["normal"].sum() == pytest.approx(past.sum(axis=1).mean(), rel=0.01)


def test_a_driver_far_outside_its_range_is_flagged_beside_the_forecast(tmp_path):
    results = annual(tmp_path, {"x": {"values": {2006: 120, 2007: 900}}, "z": {"growth": "0%"}}, until=2007)
    assert results.forecast["outside_range"].tolist() == ["", "x"]
    assert results.extrapolation[["variable", "period", "far"]].to_numpy().tolist() == [["x", "2007", True]]


def test_changing_a_driver_that_the_headline_ignores_needs_acceptance(tmp_path):
    sections = {
        "models": {"flat": "naive", "mlr": "linear"},
        "scenarios": {"s": {"drivers": {"gdp": {"growth": "1%"}}}},
    }
    with pytest.raises(UserError, match=r"scenarios.s.drivers.gdp: .*'flat' ignores.*accept_ignored"):
        joulecast.check(write_economy(tmp_path, forecast={"model": "flat"}, **sections))
    accepted = write_economy(tmp_path, forecast={"model": "flat", "accept_ignored": ["gdp"]}, **sections)
    assert joulecast.run(accepted).record.targets["demand"].models["flat"].ignored == ("gdp",)


def test_the_default_headline_is_the_best_that_answers_to_the_scenarios(tmp_path):
    rng = np.random.default_rng(0)
    columns = {"y": np.arange(30) + 100.0, "x": rng.uniform(1, 2, 30)}
    sections = {"models": {"mlr": "linear", "line": "drift"}, "backtest": {"origins": [2024]}}
    assert joulecast.run(write_single(tmp_path, columns, **sections)).record.targets["y"].headline == "line"
    sections["scenarios"] = {"s": {"drivers": {"x": {"growth": "1%"}}}}
    assert joulecast.run(write_single(tmp_path, columns, **sections)).record.targets["y"].headline == "mlr"


def test_an_entitys_change_replaces_the_wider_change_of_that_name(tmp_path):
    exceptions = {"E1": {"multiply": 1.2}, "E2": {"shift": 0}}
    paths = {
        "base": {"growth": "0%"},
        "s": {"growth": "0%", "multiply": 1.1, "shift": 5, "entities": exceptions},
    }
    scenarios = {name: {"drivers": {"people": path}} for name, path in paths.items()}
    drivers = joulecast.run(write_economy(tmp_path, intervals=False, scenarios=scenarios)).drivers
    base, changed = (values_of(drivers, variable="people", period="2012", scenario=name) for name in paths)
    assert changed == pytest.approx(base * [1.1, 1.2, 1.1] + [5, 5, 0])


@pytest.mark.parametrize(
    "sections",
    [
        {"sweep": {"drivers": {"x": {"growth": ["-150%"]}}}},
        {"scenarios": {"s": {"drivers": {"x": {"growth": "-150%"}}}}},
        {"scenarios": {"s": {"drivers": {"x": {"extra_growth": "-150%"}}}}},
    ],
)
def test_no_rate_is_below_minus_100_percent(tmp_path, sections):
    with pytest.raises(UserError, match="below -100%"):
        joulecast.run(write_single(tmp_path, {"y": 2 * X, "x": X}, models={"m": "linear"}, **sections))


def test_a_shock_in_the_history_is_listed_as_overridden(tmp_path):
    shock = {"periods": {"first": 2004, "last": 2004}, "change": "-10%"}
    results = annual(tmp_path, {"x": {"growth": "0%", "shocks": [shock]}})
    assert pick(results.ledger, topic="override")["period"].tolist() == ["2004 to 2005"]


def test_a_change_of_policy_needs_the_corpus_among_the_drivers(tmp_path):
    sections = {
        "policies": {"acts": {"path": "acts.jsonl"}},
        "scenarios": {"s": {"policies": {"acts": {"repeal": {"first": 2007}}}}},
    }
    with pytest.raises(UserError, match="changes 'acts', which is no target's driver"):
        joulecast.check(write_single(tmp_path, {"y": X}, **sections))


def test_a_rate_cannot_start_inside_a_drivers_period(tmp_path):
    with pytest.raises(UserError, match="2007-07 is shorter than a year"):
        annual(tmp_path, {"x": {"growth": {2006: "1%", "2007-07": "10%"}}})


def panel_path(folder, path, tables=None):
    spec = write_economy(folder, tables, scenarios={"s": {"drivers": {"gdp": path}}}, intervals=False)
    return values_of(joulecast.run(spec).drivers, variable="gdp", period="2012Q4")


@pytest.mark.parametrize(
    "path",
    [
        {"reach": {"2012Q4": 900}},
        {"values": {2010: 900}, "then": "hold", "entities": {"E0": {"growth": "1%"}}},
        {"file": {"path": "nation.csv", "time": "year", "variables": ["gdp"]}},
    ],
)
def test_one_level_for_unlike_entities_is_refused(tmp_path, path):
    (tmp_path / "nation.csv").write_text("year,gdp\n2012,900\n")
    tables = economy()
    tables[Frequency.QUARTERLY].loc[lambda rows: rows["region"] == "E1", "gdp"] *= 10
    with pytest.raises(UserError, match=r"every entity the same 'gdp'.*entities: \{all"):
        panel_path(tmp_path, path, tables)


def test_one_level_is_taken_where_it_is_meant_or_the_entities_are_alike(tmp_path):
    course = {"reach": {"2012Q4": 900}}
    assert panel_path(tmp_path, {"entities": {"all": course}}) == pytest.approx([900] * 3)
    tables = economy()
    gdp = tables[Frequency.QUARTERLY]
    gdp["gdp"] *= 500 / gdp.groupby("region")["gdp"].transform("last")
    assert panel_path(tmp_path, course, tables) == pytest.approx([900] * 3)


def test_weather_that_never_has_a_december_takes_its_neighbours(tmp_path):
    tables = economy()
    monthly = tables[Frequency.MONTHLY]
    monthly.loc[monthly["period"].str.endswith("-12"), "heating"] = np.nan
    results = joulecast.run(write_economy(tmp_path, tables, intervals=False))
    heating = values_of(results.drivers, variable="heating", entity="E0")[-24:]
    assert heating[11] == pytest.approx(heating[[10, 12]].mean())
    assert heating[23] == heating[22]


@pytest.mark.parametrize(("extreme", "year"), [("hot", 2), ("cold", 4)])
def test_a_peaks_extreme_year_is_the_one_with_the_worst_day(tmp_path, extreme, year):
    degrees = np.tile(15 - 15 * np.cos(np.arange(12) * np.pi / 6), (6, 1))
    degrees[1] += 3  # a long summer and a long winter, without a record
    degrees[3] -= 3
    degrees[2, 6], degrees[4, 0] = 36, -6
    path = write_single(tmp_path, {"peak": 100 + abs(degrees.ravel() - 15), "t": degrees.ravel()}, "2000-01")
    child = {
        "extends": path.name,
        "datasets": {"data": {"variables": {name: {"aggregate": "max"} for name in ("peak", "t")}}},
        "drivers": [],
        "weather": {"temperature": "t"},
        "models": ["linear"],
        "scenarios": {"s": {"weather": {"one_in": 6, "extreme": extreme}}},
    }
    results = joulecast.run(write_spec(tmp_path, child, "peak.yaml"))
    assert values_of(results.drivers, variable="t") == pytest.approx(degrees[year])
