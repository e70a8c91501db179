"""Whatever was unpublished at an origin may change, and that origin's as-known output may not."""

import shutil

import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast.api import opened_cache
from joulecast.data.load import load_datasets
from joulecast.periods import Frequency
from joulecast.plan.execute import Runner
from joulecast.plan.plan import make_plan
from joulecast.plan.study import prepare
from joulecast.spec.load import load_spec
from joulecast.spec.models import kind_names
from simulated import economy, pick, write_economy

ORIGIN = "2007-03"
LAST_PUBLISHED = {Frequency.MONTHLY: ORIGIN, Frequency.QUARTERLY: "2006Q4", Frequency.ANNUAL: "2006"}
QUICK = {
    "lstm": {"epochs": 2, "seeds": 1},
    "gru": {"epochs": 2, "seeds": 1, "lookback": 12},
    "ensemble": {"members": ["drift", "seasonal_naive"]},
    "arima": {"train_from": 2004},
}
MODELS = {kind: {"kind": kind, **QUICK.get(kind, {})} for kind in kind_names()}
MODELS |= {method: {"kind": "linear", "decompose": method} for method in ("stl", "x13")}


def with_another_future(tables, rng):
    """Later values scaled up to 1,000 times, some of them gone, and an entity that had not begun."""
    changed = {}
    for frequency, table in tables.items():
        later, values = table["period"] > LAST_PUBLISHED[frequency], table.columns[2:]
        table = table.copy()
        table.loc[later, values] *= rng.choice([1000, 0.001, -1, np.nan], (later.sum(), len(values)))
        newcomer = tables[frequency][later & (table["region"] == "E0")].assign(region="A newcomer")
        changed[frequency] = pd.concat([table, newcomer]).query("period < '2009'")
    return changed


def as_known(folder, tables, **sections):
    """Builds the plan as a run does, and executes only the fold that is compared."""

    backtest = {"origins": ["2006-12", ORIGIN], "horizon": 6, "mode": "as_known", "refit_every": "never"}
    spec = load_spec(write_economy(folder, tables, backtest=backtest, intervals=False, **sections)).spec
    with opened_cache(keep=False) as cache:
        (plan,) = make_plan(prepare(spec, load_datasets(spec), None)).models["demand"].values()
        outcome = list(plan.folds.values())[-1].outcome
        return Runner(cache, jobs=1).execute([outcome])[outcome].values[0, -3:]


@pytest.mark.parametrize("name", MODELS)
def test_no_kind_can_see_the_future(tmp_path, name):
    if name == "x13" and not shutil.which("x13as_ascii"):
        pytest.skip("X-13 is not installed")
    seed = sum(name.encode())
    tables = economy(seed=seed)
    real = as_known(tmp_path, tables, models={"m": MODELS[name]})
    other = as_known(
        tmp_path, with_another_future(tables, np.random.default_rng(seed)), models={"m": MODELS[name]}
    )
    assert np.isfinite(real).all()
    np.testing.assert_array_equal(real, other)


@pytest.mark.parametrize("sections", [{}, {"hierarchy": {"reconcile": "mint"}}], ids=["plain", "mint"])
def test_a_whole_runs_forecasts_and_intervals_cannot_either(tmp_path, sections):
    tables = economy()
    later = {
        f: t.assign(**{c: t[c].where(t["period"] <= LAST_PUBLISHED[f], t[c] * 1000) for c in t.columns[2:]})
        for f, t in tables.items()
    }
    sections = sections | {
        "backtest": {"origins": [ORIGIN, "2008-03"], "horizon": 6},
        "models": {"a": "auto", "m": "linear"},
    }
    real, other = (
        joulecast.run(write_economy(tmp_path, each, **sections), cache=False).backtest
        for each in (tables, later)
    )
    columns = ["value", "lo80", "hi80", "lo95", "hi95"]
    before, after = (pick(each, origin=ORIGIN, mode="as_known")[columns] for each in (real, other))
    assert before.notna().all(axis=None)
    pd.testing.assert_frame_equal(before, after, check_exact=True)
    told, told_otherwise = (pick(each, origin=ORIGIN, mode="actual")["value"] for each in (real, other))
    assert not np.allclose(told, told_otherwise)


def test_the_last_published_value_does_count(tmp_path):
    tables = economy()
    before = as_known(tmp_path, tables)
    quarterly = tables[Frequency.QUARTERLY]
    quarterly.loc[quarterly["period"] == "2006Q4", "gdp"] *= 1.05
    assert not np.allclose(before, as_known(tmp_path, tables))


def test_a_masked_driver_stays_hidden_beside_its_publishers_projection(tmp_path):
    def forecast(factor):
        tables = economy(years=13)
        tables[Frequency.MONTHLY] = tables[Frequency.MONTHLY].query("period < '2009'")
        annual = tables[Frequency.ANNUAL]
        annual.loc[annual["period"] == "2009", "people"] *= factor
        masking = [{"variable": "people", "periods": [2009], "reason": "Test"}]
        spec = write_economy(tmp_path, tables, masking=masking, intervals=False, backtest={"origins": []})
        spec.write_text(
            spec.read_text().replace("path: annual.csv", "path: annual.csv\n    actual_until: 2009")
        )
        return joulecast.run(spec).forecast["value"]

    np.testing.assert_array_equal(forecast(1), forecast(1000))


def test_a_mask_that_reaches_no_model_says_so(tmp_path):
    masking = [{"variable": "people", "periods": [2005], "reason": "Census"}]
    notices = joulecast.check(write_economy(tmp_path, drivers=["gdp"], masking=masking))
    assert [each.variable for each in notices if "hides nothing" in each.text] == ["people"]
