"""`decompose` on simulated series with planted parts."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from joulecast.cache import Cache
from joulecast.data.projection import project
from joulecast.data.series import Joint
from joulecast.errors import UserError
from joulecast.models import running
from joulecast.models.calendar import holiday_shares
from joulecast.models.decomposition import parts, x13
from joulecast.models.kinds.drift import Drift
from joulecast.models.kinds.naive import Naive
from joulecast.periods import Frequency
from joulecast.spec.calendar import Calendar
from simulated import history

needs_x13 = pytest.mark.skipif(not shutil.which("x13as_ascii"), reason="X-13 (x13as_ascii) is not on PATH")
either = pytest.mark.parametrize("method", ["stl", pytest.param("x13", marks=needs_x13)])
FESTIVAL = Calendar(holidays=["spring_festival"])
START = 12 * 2000


def demand(months=156, calendar=FESTIVAL, noise=0.003):
    """Demand per day with a trend, a season and a fall of 15% for each of the holiday's windows."""
    steps = np.arange(months)
    holiday = -0.15 * sum(holiday_shares(calendar, Frequency.MONTHLY, START, START + months - 1).values())
    logs = 0.001 * steps + 0.1 * np.sin(steps * np.pi / 6) + holiday
    return Frequency.MONTHLY.days(START + steps) * np.exp(
        logs + np.random.default_rng(0).normal(0, noise, months)
    )


def forecast(model, known, horizon=12):
    return running.predict(model, running.fit(model, known), known, project(known, horizon))


@either
@pytest.mark.parametrize("size", [1e-8, 1, 1e10])
def test_forecasts_the_planted_season_and_holiday_at_any_size(method, size):
    truth = size * demand()
    values = forecast(Drift(decompose=method), history(truth[:120], calendar=FESTIVAL), 36).values
    np.testing.assert_allclose(values[0, 0], truth[120:], rtol=0.02)


@either
def test_a_holiday_left_out_of_the_calendar_is_missed(method):
    truth = demand()
    assert (
        np.abs(forecast(Drift(decompose=method), history(truth[:120]), 36).values / truth[120:] - 1).max()
        > 0.05
    )


@either
def test_a_holiday_whose_dates_end_with_the_history(method):
    dates = [f"{year}-{('03', '04', '04')[year % 3]}-10" for year in range(2000, 2010)]
    calendar = Calendar(holidays={"fair": {"dates": dates, "during": 5}})
    truth = demand(132, calendar)
    values = forecast(Drift(decompose=method), history(truth[:120], calendar=calendar)).values
    np.testing.assert_allclose(values[0, 0], truth[120:], rtol=0.02)


@either
@pytest.mark.parametrize("way", ["adjusted", "each"])
def test_the_table_adds_up_and_skips_gaps(method, way):
    values = np.array([demand(120), demand(120) - 30, demand(120)])
    values[0, 50:53] = values[2, :20] = values[2, -3:] = np.nan
    model, known = Naive(decompose={"method": method, "parts": way}), history(values, calendar=FESTIVAL)
    table = running.explain(model, running.fit(model, known), known).tables["decomposition"]
    assert list(table) == ["entity", "period", "observed", "holiday", "trend", "seasonal", "irregular"]
    np.testing.assert_array_equal(table.observed, values[np.isfinite(values)])
    np.testing.assert_allclose(
        table.holiday + table.trend + table.seasonal + table.irregular, table.observed, atol=1e-9
    )
    sizes = table[["irregular", "seasonal"]].abs().groupby(table.entity).mean()
    assert (sizes.irregular < 0.25 * sizes.seasonal).all()
    assert np.isfinite(forecast(model, known).values).all()


@either
def test_each_part_is_forecast_and_the_forecasts_are_added(method):
    model, known = (
        Naive(decompose={"method": method, "parts": "each"}),
        history(demand(120), calendar=Calendar(working_days=False)),
    )
    np.testing.assert_allclose(forecast(model, known).values, known.target.values[0, -1])


@either
@pytest.mark.parametrize(("start", "length"), [("2000-01", 48), ("2000Q2", 20)])
def test_series_without_noise(method, start, length):
    line = np.arange(length + 2.0)
    known = history([np.full(length, 7), np.zeros(length), line[:-2]], start)
    known = replace(known, target=replace(known.target, aggregate="mean"))
    values = forecast(Drift(decompose=method), known, 2).values[0]
    np.testing.assert_allclose(values, [[7, 7], [0, 0], line[-2:]], atol=0.05)


@either
def test_a_history_longer_than_x13_holds(method):
    truth = demand(912, Calendar())
    np.testing.assert_allclose(
        forecast(Drift(decompose=method), history(truth[:900])).values[0, 0], truth[900:], rtol=0.02
    )


def test_a_series_that_stops_at_zero_is_not_forecast_below_it():
    steps = np.arange(96)
    values = np.maximum(20 - 0.2 * steps + 10 * np.sin(steps * np.pi / 6), 0)
    assert forecast(Drift(decompose="stl"), history(values)).values.min() == 0


@either
def test_january_and_february_known_only_together(method):
    truth = demand(132, Calendar())
    values = truth[:120].copy()
    totals = tuple(
        Joint("", START + at, START + at + 1, values[at : at + 2].sum()) for at in range(0, 120, 12)
    )
    values[0::12] = values[1::12] = np.nan
    known = history(values)
    ahead = forecast(
        Drift(decompose=method), replace(known, target=replace(known.target, joint=totals))
    ).values[0, 0]
    np.testing.assert_allclose([ahead[:2].sum(), *ahead[2:]], [truth[120:122].sum(), *truth[122:]], rtol=0.02)


def test_a_short_entity_fails_alone():
    values = np.array([demand(60), demand(60)])
    values[0, :40] = np.nan
    prediction = forecast(Naive(decompose="stl"), history(values))
    assert "needs 36 months with a value, and there are 20" in prediction.failures.pop("E0")
    assert not prediction.failures
    assert np.isnan(prediction.values[0, 0]).all()
    np.testing.assert_allclose(
        prediction.values[0, 1], forecast(Naive(decompose="stl"), history(values[1])).values[0, 0]
    )
    assert list(forecast(Naive(decompose="stl"), history(values[0])).failures) == [""]


def test_an_entity_is_split_once_per_origin_whatever_the_model_panel_or_horizon(tmp_path, monkeypatch):
    calls, stl = [], parts._stl
    monkeypatch.setattr(parts, "_stl", lambda *arguments: calls.append(1) or stl(*arguments))
    values = np.array([demand(72), 2 * demand(72)])
    values[1, :7] = np.nan
    known = history(values, calendar=FESTIVAL)
    with Cache(tmp_path).activated():
        forecast(Naive(decompose="stl"), known, 1)
        forecast(Drift(decompose="stl"), known.at(known.origin, ["E1"]), 30)
        assert len(calls) == 2
        forecast(Naive(decompose="stl"), known.at(known.origin - 1))
        assert len(calls) == 4


def test_an_annual_target_is_refused():
    (problem,) = running.problems(Naive(decompose="stl"), history(np.arange(30), "1990"))
    assert problem.key == ("decompose",)


def test_check_reports_a_missing_program_and_stl_is_not_swapped_in(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv(x13.SETTING, raising=False)
    model, known = Naive(decompose="x13"), history(demand(60))
    assert "conda-forge x13as" in str(*running.problems(model, known))
    with pytest.raises(UserError, match="not on PATH"):
        running.fit(model, known)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    def install(script):
        path = tmp_path / "x13"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv(x13.SETTING, str(path))

    return install


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("exec sleep 30", "did not finish within"),
        ("true", "no usable output"),
        ("echo a > series.d12", "no usable output"),
    ],
)
def test_a_program_that_hangs_or_writes_nothing(stand_in, monkeypatch, script, message):
    stand_in(script)
    if "sleep" in script:
        monkeypatch.setattr(x13, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(UserError, match=message):
        running.fit(Naive(decompose="x13"), history(demand(60)))


@pytest.mark.parametrize(
    "script",
    [
        "echo ' ERROR: Too odd.' > series.err",
        "echo '<p><strong>ERROR:</strong> &nbsp; Too odd.</p>' > series_err.html",
    ],
)
def test_either_builds_complaint_is_that_entitys_failure(stand_in, script):
    stand_in(script)
    assert (
        "refused this series: Too odd." in forecast(Naive(decompose="x13"), history(demand(60))).failures[""]
    )
