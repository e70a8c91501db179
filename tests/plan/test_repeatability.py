import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast.api import tasks
from joulecast.cache import Cache
from joulecast.models.kinds.linear import Linear
from joulecast.periods import Frequency
from simulated import economy, pick, values_of, write_economy

MODELS = {"mlr": {"kind": "linear"}, "auto": {"kind": "auto"}}


def assert_same(one, other, models=MODELS):
    for name in ("forecast", "backtest", "annual"):
        for model in models:
            left, right = (pick(each[name], model=model).reset_index(drop=True) for each in (one, other))
            assert len(left)
            pd.testing.assert_frame_equal(left, right, check_exact=True)


def test_order_company_and_jobs_change_no_number(tmp_path):
    first = joulecast.run(write_economy(tmp_path, models=MODELS), cache=False)
    others = {"line": {"kind": "drift"}, **dict(reversed(MODELS.items()))}
    assert_same(
        first, joulecast.run(write_economy(tmp_path, models=others, drivers=["people", "gdp"]), jobs=2)
    )


def test_only_what_changed_is_done_again(tmp_path):
    def run(**sections):
        return joulecast.run(write_economy(tmp_path, **sections)).record.tasks

    planned = tasks(write_economy(tmp_path))
    first = run()
    assert first == {
        "total": len(planned),
        "cached": 0,
        "fitted": sum(task.action == "fit" for task, _ in planned),
    }
    assert all(cached for _, cached in tasks(write_economy(tmp_path)))
    assert run(title="Another title", models={"renamed": "linear"}) == first | {
        "cached": first["total"],
        "fitted": 0,
    }
    scenario = run(scenarios={"high": {"drivers": {"gdp": {"growth": "9%"}}}}, forecast={"until": 2015})
    assert scenario["fitted"] == 0 < scenario["total"] - scenario["cached"]


def test_new_data_refit_only_the_folds_that_see_them(tmp_path):
    tables = economy()
    joulecast.run(write_economy(tmp_path, tables))
    tables[Frequency.MONTHLY].loc[119, "demand"] += 1
    assert joulecast.run(write_economy(tmp_path, tables)).record.tasks["fitted"] == 1


def test_damaged_cache_entries_are_made_again(tmp_path):
    spec = write_economy(tmp_path)
    first = joulecast.run(spec)
    for position, (path, status) in enumerate(Cache(Path(os.environ["JOULECAST_CACHE"])).files()):
        content = path.read_bytes()
        path.write_bytes([b"", content[: status.st_size // 2], content[:-9] + b"123456789"][position % 3])
    again = joulecast.run(spec)
    assert again.record.tasks["fitted"] == first.record.tasks["fitted"]
    assert_same(first, again, ["mlr"])


def test_the_cache_drops_the_least_recently_used_first(tmp_path):
    cache = Cache(tmp_path)
    for age, key in enumerate("abc"):
        cache[key] = bytes(1000)
        os.utime(cache.path(key), (age, age))
    assert cache["a"] == bytes(1000)
    cache.trim(2500)
    assert [key in cache for key in "abc"] == [True, False, True]


def test_fit_until_keeps_the_filed_parameters(tmp_path):
    tables = economy()
    frozen = joulecast.run(write_economy(tmp_path, tables, forecast={"until": 2012, "fit_until": "2007-12"}))
    tables[Frequency.MONTHLY].loc[lambda rows: rows["period"] > "2008", "demand"] *= 2
    later = joulecast.run(write_economy(tmp_path, tables, forecast={"until": 2012, "fit_until": "2007-12"}))
    assert frozen.forecast["period"].iloc[0] == "2010-01"
    np.testing.assert_array_equal(values_of(frozen.forecast), values_of(later.forecast))


def test_a_model_that_fails_for_one_entity_is_named_and_not_replaced(tmp_path):
    tables = economy()
    tables[Frequency.QUARTERLY] = tables[Frequency.QUARTERLY].query("region != 'E1'")
    results = joulecast.run(write_economy(tmp_path, tables, models={"mlr": "linear", "flat": "naive"}))
    assert set(pick(results.forecast, model="mlr")["entity"]) == {"E0", "E2"}
    assert set(pick(results.forecast, model="flat")["entity"]) == {"E0", "E1", "E2"}
    assert set(results.total_forecast["model"]) == {"flat"}
    assert {(each.model, each.entities) for each in results.record.failures} == {("mlr", ("E1",))}
    assert "no data for gdp" in results.record.failures[0].reason


def test_a_crash_is_reported_and_never_cached(tmp_path, monkeypatch):
    spec = write_economy(tmp_path, models={"mlr": "linear", "flat": "naive"})
    with monkeypatch.context() as broken:
        broken.setattr(Linear, "solve", lambda *_: 1 / 0)
        failures = joulecast.run(spec).record.failures
    assert failures
    assert all("ZeroDivisionError" in each.reason and not each.in_data for each in failures)
    again = joulecast.run(spec)
    assert not again.record.failures
    assert again.forecast["lo80"].notna().all()


def test_series_of_unequal_length_and_a_year_that_has_begun(tmp_path):
    tables = economy()
    whole = tables[Frequency.MONTHLY]
    tables[Frequency.MONTHLY] = whole.query(
        "period < '2009-09' and (region != 'E1' or '2003' < period < '2009-06')"
    )
    results = joulecast.run(write_economy(tmp_path, tables, backtest=None))
    begun = pick(whole, region="E0").query("'2009' < period < '2009-09'")["demand"].sum()
    rest = values_of(results.forecast, entity="E0")[:4].sum()
    assert values_of(results.annual, entity="E0", period="2009") == pytest.approx([begun + rest])
    truth = pick(whole, region="E1").query("period > '2009'")["demand"].sum()
    assert values_of(results.annual, entity="E1", period="2009") == pytest.approx([truth], rel=0.03)
    assert pick(results.ledger, topic="early_end")["entity"].tolist() == ["E1"]


def test_reordered_groups_keep_their_own_intervals(tmp_path):
    groups = [("One", ["E0"]), ("Two", ["E1", "E2"])]
    first, second = (
        joulecast.run(write_economy(tmp_path, hierarchy={"groups": dict(order)})).annual
        for order in (groups, groups[::-1])
    )
    assert pick(second, entity="One")["hi80"].tolist() == pick(first, entity="One")["hi80"].tolist()


def test_turning_intervals_off_changes_no_reconciled_forecast(tmp_path):
    sections = {"hierarchy": {"reconcile": "mint"}, "backtest": {"origins": ["2008-12"], "horizon": 6}}
    on, off = (joulecast.run(write_economy(tmp_path, intervals=each, **sections)) for each in (True, False))
    np.testing.assert_array_equal(values_of(on.forecast), values_of(off.forecast))


def test_an_entity_with_only_empty_cells_is_named(tmp_path):
    tables = economy()
    tables[Frequency.MONTHLY].loc[lambda rows: rows["region"] == "E1", "demand"] = np.nan
    warnings = [notice.text for notice in joulecast.check(write_economy(tmp_path, tables)) if notice.warning]
    assert any("demand has no value at all for E1" in text for text in warnings)
