"""Totals over entities that start late, report late or close. The data are simulated."""

import numpy as np
import pandas as pd
import pytest
import yaml

import joulecast
from joulecast.data.hierarchy import Tree
from joulecast.data.roster import Roster
from simulated import pick, series, values_of

MONTHS = pd.period_range("2010-01", "2019-12", freq="M").astype(str)


def sales(**spans):
    """A, B and C sell 100, 60 and 40 a month on average, within the spans given as queries."""
    random = np.random.default_rng(0)
    tables = [
        pd.DataFrame(
            {"e": name, "t": MONTHS, "sales": level * random.uniform(0.97, 1.03, len(MONTHS))}
        ).query(spans.get(name, "t > '0'"))
        for name, level in {"A": 100, "B": 60, "C": 40}.items()
    ]
    return pd.concat(tables)


def written(folder, table, dataset=None, **overrides):
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "d.csv", index=False)
    own = {"path": "d.csv", "frequency": "monthly", "time": "t", "entity": "e"}
    spec = {
        "datasets": {"d": own | {"variables": {"sales": {"aggregate": "sum"}}} | (dataset or {})},
        "target": "sales",
        "hierarchy": {"total": "All"},
        "models": {"same": {"kind": "naive"}},
        "backtest": {"mode": "as_known"},
        "forecast": {"until": 2021},
        "intervals": False,
    }
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec | overrides))
    return folder / "spec.yaml"


def run(*arguments, **options):
    return joulecast.run(written(*arguments, **options))


def test_a_late_entity_adds_nothing_before_it_begins(tmp_path):
    table = sales(C="t >= '2019-03'")
    results = run(tmp_path, table)
    yearly = table.groupby(table["t"].str[:4])["sales"].sum()
    assert values_of(results["history"], entity="All") == pytest.approx(table.groupby("t")["sales"].sum())
    assert values_of(results["annual_history"], entity="All") == pytest.approx(yearly)
    assert pick(results["growth_rates"], entity="All")["first_value"].item() == pytest.approx(yearly["2019"])
    assert len(pick(results["growth_split"], entity="All"))
    tested = pick(results.backtest, entity="All", period="2019-06")
    assert tested["value"].item() == pytest.approx(pick(table, t="2018-12")["sales"].sum())
    assert tested["actual"].item() == pytest.approx(pick(table, t="2019-06")["sales"].sum())
    warned = results.ledger[results.ledger["warning"]]
    assert set(zip(warned["topic"], warned["entity"], strict=True)) == {
        ("late_start", "C"),
        ("base_year", "All"),
    }


def test_a_small_arrival_is_only_noted_and_a_gap_is_not_a_zero(tmp_path):
    table = sales(B="t != '2012-05'", C="t >= '2019-03'")
    results = run(tmp_path, table.assign(sales=table["sales"].where(table["e"] != "C", 0.5)))
    assert pick(results.ledger, topic="late_start")["warning"].tolist() == [False]
    assert pick(results.ledger, topic="base_year").empty
    assert set(MONTHS) - set(pick(results["history"], entity="All")["period"]) == {"2012-05"}
    assert pick(results["annual_history"], entity="All", period="2012").empty


def test_an_arrival_in_the_year_that_has_begun_counts_for_its_months(tmp_path):
    table = sales(C="t >= '2019-03'").query("t < '2019-10'")
    results = run(tmp_path, table)
    expected = table.query("t > '2019'")["sales"].sum() + values_of(results.forecast, entity="All")[:3].sum()
    assert values_of(results.annual, entity="All", period="2019") == pytest.approx([expected])


def test_a_failed_member_leaves_the_total_missing(tmp_path):
    results = run(tmp_path, sales(C="t >= '2019-12'"), models={"line": {"kind": "linear"}})
    assert set(results.forecast["entity"]) == {"A", "B"}


def test_an_entity_that_ended_long_ago_is_left_out_unless_overruled(tmp_path):
    table = sales(C="t < '2014'").query("t < '2019-07'")
    groups = {"total": "All", "groups": {"Gone": ["C"]}}
    results = run(tmp_path, table, hierarchy=groups)
    assert set(results.forecast["entity"]) == {"A", "B", "All"}
    assert values_of(results.forecast, entity="All") == pytest.approx(pick(table, t="2019-06")["sales"].sum())
    assert values_of(results["history"], entity="All") == pytest.approx(table.groupby("t")["sales"].sum())
    assert "closed_after_years: 6" in pick(results.ledger, topic="closed", entity="C")["text"].item()
    kept = run(tmp_path, table, {"closed_after_years": 6})
    assert values_of(kept.annual, entity="All") == pytest.approx([2400] * 3, rel=0.03)


def test_a_late_reporter_is_bridged(tmp_path):
    results = run(tmp_path, sales(C="t < '2018'"))
    assert values_of(results.annual, entity="All") == pytest.approx([2400] * 2, rel=0.03)
    assert pick(results["history"], entity="All")["period"].max() == "2017-12"


def test_a_backtest_does_not_know_that_an_entity_will_stay_silent(tmp_path):
    backtest = {"origins": ["2013-06", "2015-06", "2017-06"], "horizon": 1, "mode": "as_known"}
    results = run(tmp_path, sales(C="t < '2014'"), backtest=backtest)
    assert values_of(results.backtest, entity="All") == pytest.approx([200, 200, 160], rel=0.03)


@pytest.mark.parametrize("spans", [{"C": "t >= '2017-03'"}, {"C": "t < '2012'"}, {"C": "t < '2016-07'"}])
def test_score_has_the_same_totals_as_a_later_history(tmp_path, spans):
    table = sales(**spans)
    joulecast.run(written(tmp_path / "old", table.query("t < '2016'")), out=tmp_path / "run")
    outturn = joulecast.score(tmp_path / "run", written(tmp_path / "new", table))["outturn"]
    expected = table.query("t > '2016'").groupby("t")["sales"].sum()
    assert pick(outturn, entity="All")["actual"].tolist() == pytest.approx(expected)
    partly = joulecast.score(tmp_path / "run", written(tmp_path / "new", pick(table, e="A")))["outturn"]
    assert set(partly["entity"]) == {"A"}


@pytest.mark.parametrize("span", ["t >= '2019-03'", "t < '2016-07'"])
def test_a_backtested_total_lies_inside_its_own_band(tmp_path, span):
    backtest = {"origins": ["2015-12"], "mode": "as_known"}
    total = pick(run(tmp_path, sales(C=span), backtest=backtest, intervals=True).backtest, entity="All")
    assert len(total) == 12
    assert total["value"].between(total["lo80"], total["hi80"]).all()


@pytest.mark.parametrize(("span", "expected"), [("t >= '2019-03'", 160), ("t < '2014'", 200)])
def test_a_total_that_drives_another_target_keeps_its_past(tmp_path, span, expected):
    spec = yaml.safe_load(written(tmp_path, sales(C=span)).read_text())
    peak = {"entity": [], "where": "e = 'A'", "variables": {"peak": {"column": "sales", "aggregate": "max"}}}
    datasets = spec["datasets"] | {"p": spec["datasets"]["d"] | peak}
    targets = {"sales": {"model": "same"}, "peak": {"drivers": ["sales"], "model": "same"}}
    results = run(tmp_path, sales(C=span), datasets=datasets, target=None, targets=targets)
    past = values_of(results["inputs"], variable="sales", period="2012-01")
    assert past == pytest.approx([expected], rel=0.03)


@pytest.mark.parametrize("span", ["t < '2016-07'", "t >= '2019-03'"])
def test_mint_does_not_see_a_later_closure_or_arrival(tmp_path, span):
    options = {
        "hierarchy": {"total": "All", "reconcile": "mint"},
        "models": {"m": {"kind": "structural"}},
        "backtest": {"origins": ["2014-12"], "mode": "as_known"},
    }
    table = sales(C=span)
    now, then = (
        run(tmp_path / name, rows, **options)
        for name, rows in (("now", table), ("then", table.query("t < '2016'")))
    )
    assert values_of(now.backtest, entity="A") == pytest.approx(
        values_of(then.backtest, entity="A"), rel=1e-9
    )
    assert values_of(now.forecast, entity="A") == pytest.approx(100, rel=0.1)


def test_mint_ignores_a_total_that_stopped_with_a_late_member(tmp_path):
    table = sales(C="t < '2018'")
    table["sales"] *= np.where(table["t"] >= "2018-06", 1.3, 1)
    results = run(tmp_path, table, hierarchy={"total": "All", "reconcile": "mint"})
    assert values_of(results.forecast, entity="A") == pytest.approx(130, rel=0.04)


def test_an_adjustment_to_a_closed_entity_is_refused(tmp_path):
    scenarios = {
        "s": {"adjustments": {"reopen": {"entities": ["A", "c"], "multiply": {2021: 2}, "reason": "Why"}}}
    }
    with pytest.raises(joulecast.UserError, match="'C' is taken to have closed"):
        joulecast.check(written(tmp_path, sales(C="t < '2014'"), scenarios=scenarios))


def test_what_a_model_saw_of_a_total_does_not_change_when_a_member_reopens():
    values = np.array([np.ones(20), np.where((np.arange(20) < 5) | (np.arange(20) > 17), 1, np.nan)])
    whole, tree = series("sales", values, "2000"), Tree(("E0", "E1"), {"All": np.arange(2)})
    now, then = (Roster(tree, each, 3).as_known(each).values[-1] for each in (whole, whole.until(2015)))
    np.testing.assert_array_equal(then, [2] * 5 + [np.nan] * 2 + [1] * 9)
    np.testing.assert_array_equal(now[:16], then)
