from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import joulecast
from forecasting import explanation
from joulecast.data.history import Futures, History
from joulecast.data.series import Series
from joulecast.models.kinds.drift import Drift
from joulecast.models.kinds.naive import Naive
from joulecast.models.kinds.seasonal_naive import SeasonalNaive
from joulecast.periods import Frequency
from simulated import economy, pick, values_of, write_economy, write_single, write_spec

ROOT = Path(__file__).parents[2]
KINDS = ["naive", "drift", "seasonal_naive", "linear", "svr", "arima", "ets", "theta"]


@pytest.fixture(scope="module")
def annual_study(tmp_path_factory):
    """The shipped spec, less its networks."""
    text = (ROOT / "specs/paper-annual.yaml").read_text().replace("../warehouse", str(ROOT / "warehouse"))
    text = text[: text.index("  gru_all_years")] + text[text.index("\nbacktest") :].replace(
        "model: gru", "model: mlr"
    )
    return joulecast.run(write_spec(tmp_path_factory.mktemp("study"), text), jobs=1, cache=False)


def test_the_annual_studys_regressions(annual_study):
    mlr, svr = (pick(annual_study.scores, model=name, mode="actual").iloc[0] for name in ("mlr", "svr"))
    assert [round(mlr[key], 2) for key in ("train_mape", "mape", "train_rmse", "rmse")] == [
        5.56,
        12.84,
        26.4,
        392.85,
    ]
    assert svr.mape == pytest.approx(9.17, abs=0.1)


@pytest.mark.parametrize(
    ("scenario", "variable", "published"),
    [
        ("slowdown", "gdp", 1454.54),
        ("slowdown", "population", 1412.87),
        ("shrinking_trade", "population", 1391.92),
        ("shrinking_trade", "exports", 2180.22),
        ("booming_trade", "imports", 5111.95),
        ("booming_trade", "exports", 5938.85),
        ("flat_trade", "imports", 2239.57),
        ("flat_trade", "exports", 2512.60),
    ],
)
def test_the_annual_studys_driver_paths(annual_study, scenario, variable, published):
    found = values_of(annual_study.drivers, scenario=scenario, variable=variable, period="2021")
    assert found == pytest.approx([published], rel=1e-3)


def test_coefficients_match_statsmodels_and_an_odd_sign_is_flagged(annual_study):
    table = pd.read_csv(ROOT / "warehouse/china-annual/table1.csv")
    expected = sm.OLS(table.energy, sm.add_constant(table[["exports", "gdp", "imports", "population"]])).fit()
    found = pick(annual_study.coefficients, model="mlr")
    wanted = [expected.params, expected.bse, expected.tvalues, expected.pvalues]
    np.testing.assert_allclose(found[["estimate", "std_error", "t", "p"]].T, wanted, rtol=1e-6)
    scaled = expected.model.exog / [1, *expected.model.exog[:, 1:].std(axis=0)]
    assert dict(pick(annual_study.diagnostics, model="mlr")[["statistic", "value"]].values) == pytest.approx(
        {
            "rows": expected.nobs,
            "r_squared": expected.rsquared,
            "adjusted_r_squared": expected.rsquared_adj,
            "f_test_p": expected.f_pvalue,
            "durbin_watson": sm.stats.durbin_watson(expected.resid),
            "jarque_bera_p": sm.stats.jarque_bera(expected.resid)[1],
            "condition_number": np.linalg.cond(scaled),
        },
        abs=0,
        rel=1e-6,
    )
    flagged = pick(annual_study.ledger, topic="sign", model="mlr")["variable"]
    assert set(flagged) == {name for name, value in expected.params[1:].items() if value < 0} != set()


@pytest.mark.parametrize("kind", KINDS)
def test_twenty_sevens_and_a_constant_driver_give_seven(tmp_path, kind):
    spec = write_single(tmp_path, {"y": [7] * 20, "x": [3] * 20}, models={"m": kind}, intervals=True)
    forecast = joulecast.run(spec).forecast
    np.testing.assert_allclose(forecast[["value", "lo95", "hi95"]], 7)


@pytest.mark.parametrize("model", ["drift", "arima", "ets", {"kind": "linear", "inputs": ["y"]}])
def test_a_straight_line_goes_on(tmp_path, model):
    spec = write_single(tmp_path, {"y": range(1, 101)}, "1900", models={"m": model}, forecast={"horizon": 2})
    assert values_of(joulecast.run(spec).forecast) == pytest.approx([101, 102], abs=0.01)


def test_too_few_rows_for_least_squares(tmp_path):
    columns = dict(zip("yabcd", np.random.default_rng(0).uniform(1, 2, (5, 4)), strict=True))
    with pytest.raises(joulecast.UserError, match=r"models.m: .*needs 6 complete rows .* 4 are present"):
        joulecast.run(write_single(tmp_path, columns, models={"m": "linear"}))


def test_a_missing_march_leaves_lag_twelve_a_calendar_year(tmp_path):
    months = np.arange(24.0) + 100
    months[14] = np.nan
    spec = write_single(
        tmp_path, {"y": months}, "2019-01", models={"m": "seasonal_naive"}, forecast={"horizon": 4}
    )
    assert values_of(joulecast.run(spec).forecast).tolist() == [112, 113, 102, 115]


def test_the_period_after_june_is_july(tmp_path):
    spec = write_single(tmp_path, {"y": range(18)}, "2019-01", models={"m": "naive"}, forecast={"horizon": 1})
    assert joulecast.run(spec).forecast["period"].tolist() == ["2020-07"]


@pytest.mark.parametrize("kind", ["drift", "linear", "svr", "ets"])
def test_train_from_forgets_an_earlier_regime(tmp_path, kind):
    x = np.arange(1.0, 41)
    forecasts = []
    for early in (500 - 9 * x, 300 + x):
        columns = {"y": np.where(x < 20, early, 2 * x + np.sin(x)), "x": x}
        spec = write_single(tmp_path, columns, "1981", models={"m": {"kind": kind, "train_from": 2001}})
        forecasts.append(values_of(joulecast.run(spec).forecast))
    np.testing.assert_allclose(*forecasts)
    assert forecasts[0][0] == pytest.approx(82, abs=3)


@pytest.mark.parametrize("kind", ["linear", "svr"])
def test_regressions_use_quarterly_and_annual_drivers_on_a_monthly_panel(tmp_path, kind):
    models = {"all": {"kind": kind}, "weather_only": {"kind": kind, "inputs": ["heating"]}}
    scores = joulecast.run(write_economy(tmp_path, models=models, intervals=False)).scores
    everything, weather = (pick(scores, model=name, mode="actual", entity="").mape.item() for name in models)
    assert everything < min(3, weather / 3)


def test_between_refits_statsforecast_keeps_its_parameters_and_sees_new_data(tmp_path):
    from statsforecast.models import AutoETS

    tables = economy(entities=2)
    backtest = {"origins": ["2007-12", "2008-06"], "horizon": 3, "refit_every": "never", "mode": "as_known"}
    results = joulecast.run(
        write_economy(tmp_path, tables, models={"m": "ets"}, backtest=backtest, intervals=False)
    )
    demand = pick(tables[Frequency.MONTHLY], region="E1")["demand"].to_numpy()
    expected = AutoETS(season_length=12).fit(demand[:96]).forward(demand[:102], 3)["mean"]
    assert values_of(results.backtest, entity="E1", origin="2008-06") == pytest.approx(expected)


@pytest.mark.parametrize(("model", "cycle"), [(Naive(), 1), (SeasonalNaive(), 4), (Drift(), 1)])
def test_rules_of_thumb_match_a_plain_loop_across_gaps(model, cycle):
    random = np.random.default_rng(0)
    values = np.where(random.random((6, 23)) < 0.3, np.nan, random.normal(size=(6, 23)))
    history = History(Series("y", Frequency.QUARTERLY, tuple("abcdef"), 8001, values, role="target"))
    expected = np.full((6, 23 + 9), np.nan)
    for row, own in enumerate(values):
        seen = np.flatnonzero(np.isfinite(own))
        slope = (own[seen[-1]] - own[seen[0]]) / (seen[-1] - seen[0]) * (model.kind == "drift")
        for period in range(23 + 9):
            for earlier in seen[(seen < period) & ((period - seen) % cycle == 0)][-1:]:
                expected[row, period] = own[earlier] + slope * (period - earlier)
    ahead = model.predict(model.fit(history), history, Futures(9)).values[0]
    np.testing.assert_allclose(ahead, expected[:, 23:])
    np.testing.assert_allclose(explanation(model, history).fitted, expected[:, :23] + 0 * values)
