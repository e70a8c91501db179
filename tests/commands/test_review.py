import numpy as np
import pytest

import joulecast
from joulecast.periods import Frequency
from joulecast.spec.load import load_spec
from joulecast.tabulate.snapshot import saved_warehouse
from joulecast.terminal import summarise_diff, summarise_outturn
from simulated import economy, pick, values_of, write_economy, write_single

X = np.array([10.0, 12, 15, 16, 20])


def filed(folder, name, slope=2, level=30, model="linear", years=5, **sections):
    x = np.append(X, 25)[:years]
    scenarios = {"s": {"drivers": {"x": {"reach": {2006: level}}}}}
    sections = {"models": {"m": model}, "forecast": {"until": 2006, "accept_ignored": ["x"]}} | sections
    joulecast.run(
        write_single(folder, {"y": slope * x, "x": x}, scenarios=scenarios, **sections), folder / name
    )
    return folder / name


def parts(review, period="2006"):
    return pick(review["diff"], period=period)[["data", "assumptions", "model"]].to_numpy()[0]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [0, 0, 0]),
        ({"title": "Only a label"}, [0, 0, 0]),
        ({"slope": 3}, [30, 0, 0]),
        ({"level": 40}, [0, 20, 0]),
        ({"model": "naive"}, [0, 0, -20]),
        ({"slope": 3, "level": 40}, [30, 30, 0]),
        ({"slope": 3, "level": 40, "model": "naive"}, [30, 30, -60]),
    ],
)
def test_diff_puts_each_change_under_its_cause(tmp_path, changes, expected):
    old, new = filed(tmp_path, "old"), filed(tmp_path, "new", **changes)
    (tmp_path / "data.csv").unlink()  # the folders are enough
    review = joulecast.diff(old, new, tmp_path / "diff")
    assert parts(review) == pytest.approx(expected, abs=1e-9)
    assert set(review["changes"]["kind"]) == {
        kind for kind, gap in zip(("data", "assumptions", "model"), expected, strict=True) if gap
    }
    assert (tmp_path / "diff/diff.html").stat().st_size


def test_a_year_that_has_happened_since_is_all_data(tmp_path, capsys):
    review = joulecast.diff(filed(tmp_path, "old"), filed(tmp_path, "new", years=6, level=40))
    assert parts(review, "2005") == pytest.approx([50 - 2 * np.sqrt(20 * 30), 0, 0])
    summarise_diff(review)
    assert "y: 1 added, 2005" in capsys.readouterr().out


def test_diff_does_not_write_over_a_run(tmp_path):
    old = filed(tmp_path, "old")
    with pytest.raises(joulecast.UserError, match="holds a run"):
        joulecast.diff(old, old, old)


def test_a_run_folder_holds_its_data_exactly(tmp_path):
    from joulecast.data.load import load_datasets
    from joulecast.fingerprint import fingerprint

    tables = economy()
    monthly = tables[Frequency.MONTHLY]
    monthly["heating"] = monthly.groupby(["region", monthly["period"].str[:4]])["heating"].cumsum()
    monthly.loc[monthly["period"] == "2003-01", "heating"] = np.nan
    spec = write_economy(tmp_path, tables)
    spec.write_text(
        spec.read_text().replace("heating:\n        aggregate: sum", "heating: {year_to_date: true}")
    )
    joulecast.run(spec, tmp_path / "out")
    saved, loaded = (
        saved_warehouse(joulecast.open_results(tmp_path / "out")),
        load_datasets(load_spec(spec).spec),
    )
    assert saved.series["heating"].joint == loaded.series["heating"].joint != ()
    for name, series in loaded.series.items():
        np.testing.assert_array_equal(saved.series[name].values, series.values)
    assert fingerprint(saved.series["gdp"]) == fingerprint(loaded.series["gdp"])


def test_score_sets_an_old_run_against_what_happened(tmp_path, capsys):
    tables = economy()
    earlier = {frequency: table.query("period < '2009'") for frequency, table in tables.items()}
    old = joulecast.run(write_economy(tmp_path, earlier, backtest=None, hierarchy={}), tmp_path / "old")
    with pytest.raises(joulecast.UserError, match=r"no actual .* after 2008-12"):
        joulecast.score(tmp_path / "old", tmp_path / "spec.yaml")
    review = joulecast.score(tmp_path / "old", write_economy(tmp_path, tables))
    actual = tables[Frequency.MONTHLY].query("period > '2009'")["demand"].to_numpy()
    forecast = values_of(old.forecast.query("period < '2010' and entity != 'Total'"))
    overall = pick(review["outturn_scores"], entity="")
    assert overall["mape"].item() == pytest.approx(100 * np.mean(abs(forecast / actual - 1)))
    assert pick(review["outturn"], entity="Total")["actual"].sum() == pytest.approx(actual.sum())
    summarise_outturn(review)
    assert "demand, Total in 2009-12" in capsys.readouterr().out


def test_a_new_edition_of_a_path_file_is_never_put_down_to_data(tmp_path):
    def run(name, slope, level, file):
        (tmp_path / file).write_text(f"year,x\n2006,{level}\n")
        path = {"file": {"path": file, "time": "year", "variables": ["x"]}}
        sections = {"models": {"m": "linear"}, "forecast": {"until": 2006}}
        spec = write_single(
            tmp_path, {"y": slope * X, "x": X}, scenarios={"s": {"drivers": {"x": path}}}, **sections
        )
        joulecast.run(spec, tmp_path / name)
        return tmp_path / name

    old = run("old", 2, 30, "april.csv")
    assert parts(joulecast.diff(old, run("new", 3, 40, "october.csv"))) == pytest.approx([30, 30, 0])
    with pytest.raises(joulecast.UserError, match="has changed since the run"):
        joulecast.diff(old, run("overwritten", 3, 40, "april.csv"))


def test_other_origins_for_mint_are_a_change_of_model(tmp_path):
    for origin in ("2006-12", "2008-12"):
        spec = write_economy(
            tmp_path, hierarchy={"reconcile": "mint"}, backtest={"origins": [origin]}, intervals=False
        )
        joulecast.run(spec, tmp_path / origin)
    gaps = joulecast.diff(tmp_path / "2006-12", tmp_path / "2008-12")["diff"]
    assert gaps["model"].all()
    assert not gaps[["data", "assumptions"]].any(axis=None)


def test_folders_that_cannot_be_compared(tmp_path):
    old = filed(tmp_path, "old")
    joulecast.diff(old, old, tmp_path / "diff")
    with pytest.raises(joulecast.UserError, match="holds no forecast"):
        joulecast.diff(old, tmp_path / "diff")
    joulecast.run(write_single(tmp_path, {"y": X}, models={"m": "naive"}), tmp_path / "new")
    with pytest.raises(joulecast.UserError, match="old scenarios are s; the new are baseline"):
        joulecast.diff(old, tmp_path / "new")


def test_a_new_mask_on_a_new_group_is_data(tmp_path):
    mask = {"variable": "demand", "periods": [2005], "entities": ["West"], "reason": "Test"}
    changes = {"old": {}, "new": {"hierarchy": {"groups": {"West": ["E0", "E1"]}}, "masking": [mask]}}
    for name, sections in changes.items():
        joulecast.run(write_economy(tmp_path, intervals=False, **sections), tmp_path / name)
    gaps = pick(joulecast.diff(tmp_path / "old", tmp_path / "new")["diff"], entity="Total")
    assert gaps["data"].all()
    assert gaps["data"].to_numpy() == pytest.approx(gaps["new"] - gaps["old"])
