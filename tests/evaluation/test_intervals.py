import numpy as np
import pytest
from scipy import stats

import joulecast
from joulecast.periods import Frequency
from simulated import frame, pick, series, write_economy

STEP = 0.02


def random_walks(folder, shared, entities=40):
    """Log random walks whose steps have `shared` of their variance in common, forecast by `naive`."""
    rng = np.random.default_rng(1)
    steps = np.sqrt(shared) * rng.normal(size=360) + np.sqrt(1 - shared) * rng.normal(size=(entities, 360))
    tables = {
        Frequency.MONTHLY: frame(series("demand", 100 * np.exp(STEP * steps.cumsum(axis=1)), "1990-01"))
    }
    backtest = {
        "origins": {"first": "2005-12", "last": "2018-12", "every": 12},
        "horizon": 12,
        "mode": "as_known",
    }
    sections = {"drivers": None, "weather": None, "models": {"m": "naive"}, "hierarchy": {}}
    return joulecast.run(
        write_economy(folder, tables, backtest=backtest, forecast={"until": 2029}, **sections)
    )


def width(rows):
    return np.log(rows["hi80"] / rows["lo80"]).to_numpy()


def test_intervals_cover_as_they_say_and_widen_as_a_random_walk_does(tmp_path):
    results = random_walks(tmp_path, shared=0)
    overall = pick(results.scores, entity="").iloc[0]
    assert overall.coverage80 == pytest.approx(80, abs=4)
    assert overall.coverage95 == pytest.approx(95, abs=2.5)
    widths = width(results.forecast[results.forecast["entity"] != "Total"]).reshape(40, -1)
    assert (np.diff(widths) > 0).all()
    np.testing.assert_allclose(
        widths.mean(axis=0), 2 * stats.norm.ppf(0.9) * STEP * np.sqrt(np.arange(1, 121)), rtol=0.15
    )
    assert results.bands[["horizon", "backtested"]].to_numpy().tolist() == [[120, 24]]


@pytest.mark.parametrize(("shared", "low", "high"), [(0, 0.12, 0.3), (0.9, 0.85, 1.05)])
def test_a_totals_band_reflects_how_its_parts_err_together(tmp_path, shared, low, high):
    month = pick(random_walks(tmp_path, shared).forecast, period="2020-12").set_index("entity")
    summed_bounds = (month["hi80"] - month["lo80"]).drop("Total").sum()
    assert low < (month["hi80"] - month["lo80"])["Total"] / summed_bounds < high


def test_a_years_band_is_that_of_the_mean_of_a_walk(tmp_path):
    annual = pick(random_walks(tmp_path, shared=0).annual, period="2020")
    deviation = STEP * np.sqrt((np.arange(1, 13) ** 2).sum()) / 12
    assert width(annual)[:-1].mean() == pytest.approx(2 * stats.norm.ppf(0.9) * deviation, rel=0.15)


def test_intervals_can_be_turned_off_without_changing_a_forecast(tmp_path):
    with_them, without = (joulecast.run(write_economy(tmp_path, intervals=on)) for on in (True, False))
    for name in ("forecast", "backtest"):
        assert with_them[name]["lo80"].notna().all()
        assert without[name]["lo80"].isna().all()
        np.testing.assert_allclose(with_them[name]["value"], without[name]["value"], rtol=1e-12)


def test_quiet_noisy_and_new_entities_each_get_bands_of_their_own_size(tmp_path):
    steps = np.tile([0.002, 0.01, 0.05], 40)[:, None]
    values = 100 * np.exp((steps * np.random.default_rng(2).normal(size=(120, 120))).cumsum(axis=1))
    values[60:, :-30] = np.nan
    tables = {Frequency.MONTHLY: frame(series("demand", values, "2000-01"))}
    sections = {"drivers": None, "weather": None, "models": {"m": "naive"}, "forecast": {"horizon": 1}}
    forecast = joulecast.run(write_economy(tmp_path, tables, **sections)).forecast.set_index("entity")
    widths = width(forecast.loc[[f"E{row}" for row in range(120)]]) / (2 * stats.norm.ppf(0.9) * steps[:, 0])
    by_age_and_noise = widths.reshape(2, 20, 3).mean(axis=1)
    assert by_age_and_noise.min() > 0.8
    assert by_age_and_noise.max() < 2


def test_far_out_a_totals_band_keeps_what_lasts_and_is_shared(tmp_path):
    """Monthly noise is each entity's own and cancels in a year. The walk is common, and does not."""
    rng = np.random.default_rng(3)
    values = np.exp(0.01 * rng.normal(size=360).cumsum() + 0.03 * rng.normal(size=(10, 360)))
    tables = {Frequency.MONTHLY: frame(series("demand", values, "1990-01"))}
    backtest = {"origins": {"first": "1999-12", "last": "2018-12", "every": 12}, "mode": "as_known"}
    sections = {"drivers": None, "weather": None, "models": {"m": "structural"}, "hierarchy": {}}
    results = joulecast.run(
        write_economy(tmp_path, tables, backtest=backtest, forecast={"until": 2029}, **sections)
    )
    year, month = (
        width(pick(rows, entity=entity, period=period))
        for rows, entity, period in ((results.annual, "Total", "2029"), (results.forecast, "E0", "2029-06"))
    )
    assert 0.8 < year / month < 1


def test_a_band_goes_below_zero_only_if_the_series_has(tmp_path):
    values = np.random.default_rng(4).normal(0.5, 1, (2, 120))
    values[0] = np.maximum(values[0], 0)
    tables = {Frequency.MONTHLY: frame(series("demand", values, "2000-01"))}
    results = joulecast.run(
        write_economy(tmp_path, tables, drivers=None, weather=None, models={"m": "naive"})
    )
    for rows in (results.forecast, results.annual):
        lowest = rows.groupby("entity")["lo95"].min()
        assert lowest["E1"] < lowest["E0"] == 0
