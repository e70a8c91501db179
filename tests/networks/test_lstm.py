"""The LSTM on simulated panels. Fits share few shapes, so that the suite compiles little."""

from dataclasses import replace

import numpy as np
import pytest

from joulecast.data.projection import project
from joulecast.models import running
from joulecast.models.kinds.lstm import Lstm
from joulecast.periods import Lag, Period
from simulated import history, series

MODEL = Lstm(lookback=12, units=8, seeds=1)
OWN = Lstm(lookback=12, units=8, seeds=1, inputs=["demand"])
ENTITIES, YEARS = 24, 12
MONTHS = np.arange(12 * YEARS)
ORIGIN = Period.parse("2009-12").ordinal


def planted(quarterly=0.0, annual=0.0, contemporary=0.0):
    """Demand answers to the latest published GDP and population, or to the GDP of its own quarter."""
    rng = np.random.default_rng(0)
    gdp, people = rng.normal(0, 0.05, (ENTITIES, 4 * YEARS)), rng.normal(0, 0.05, (ENTITIES, YEARS))
    gdp = np.cumsum(0.01 + gdp / 3, axis=1) if contemporary else gdp
    logs = rng.normal(5, 1, (ENTITIES, 1)) + 0.1 * np.sin(MONTHS * np.pi / 6)
    logs += (
        quarterly * gdp[:, np.maximum((MONTHS - 4) // 3, 0)]
        + annual * people[:, np.maximum((MONTHS - 15) // 12, 0)]
    )
    logs += contemporary * gdp[:, MONTHS // 3] + rng.normal(0, 0.004, logs.shape)
    inputs = [
        series("gdp", np.exp(gdp), "2000Q1", release_lag=Lag(months=1)),
        series("people", np.exp(people), "2000", release_lag=Lag(months=3)),
    ]
    return history(np.exp(logs), inputs=inputs)


def one_step(model, fitted, known):
    return running.predict(model, fitted, known, project(known, 1)).values[0, :, 0]


def with_latest_raised(known, name, factor):
    values = known.inputs[name].values.copy()
    values[:, -1] *= factor
    return replace(known, inputs=known.inputs | {name: known.inputs[name].with_values(values)})


@pytest.fixture(scope="module")
def lagged():
    whole = planted(quarterly=0.6, annual=-0.8)
    return whole, running.fit(MODEL, whole.at(ORIGIN))


@pytest.mark.parametrize(
    ("name", "published", "effect"), [("gdp", "2010-07", 0.6), ("people", "2010-03", -0.8)]
)
def test_recovers_a_planted_effect_when_its_cause_is_published(lagged, name, published, effect):
    whole, fitted = lagged
    known = whole.at(Period.parse(published).ordinal)
    ratio = one_step(MODEL, fitted, with_latest_raised(known, name, 1.05)) / one_step(MODEL, fitted, known)
    assert np.log(ratio).mean() / np.log(1.05) == pytest.approx(effect, rel=0.25)


def test_drivers_that_matter_beat_own_history(lagged):
    whole, fitted = lagged

    def error(model, fit):
        values = np.array([one_step(model, fit, whole.at(ORIGIN + step)) for step in range(24)])
        return np.abs(values.T / whole.target.window(ORIGIN + 1, ORIGIN + 24) - 1).mean()

    assert error(MODEL, fitted) < 0.75 * error(OWN, running.fit(OWN, whole.at(ORIGIN)))


def test_fitted_values_are_the_forecasts_of_their_own_origins():
    known = planted().at(ORIGIN)
    fitted = running.fit(OWN, known)
    explanation = running.explain(OWN, fitted, known)
    np.testing.assert_allclose(
        explanation.fitted[:, -1], one_step(OWN, fitted, known.at(ORIGIN - 1)), rtol=1e-6
    )
    assert np.isnan(explanation.fitted[:, :12]).all()


@pytest.mark.parametrize("inputs", [None, ["gdp", "people"]])
def test_a_scenario_moves_a_far_forecast_by_the_planted_elasticity(inputs):
    model, known = MODEL.model_copy(update={"inputs": inputs}), planted(contemporary=0.7).at(ORIGIN)
    fitted, futures = running.fit(model, known), project(known, 120)
    gdp = futures.inputs["gdp"]
    faster = np.array([1, 1.02])[:, None, None] ** (np.maximum(gdp.periods - known.inputs["gdp"].end, 0) / 4)
    both = replace(futures, inputs=futures.inputs | {"gdp": gdp.with_values(gdp.values * faster)}, size=2)
    usual, high = running.predict(model, fitted, known, both).values
    assert np.log(high / usual)[:, -1].mean() / np.log(1.02**10) == pytest.approx(0.7, rel=0.2)
    np.testing.assert_allclose(usual, running.predict(model, fitted, known, futures).values[0], rtol=1e-5)


def test_constant_growing_short_and_zero_series_share_a_panel():
    truth = np.tile(100 * 1.05 ** (np.arange(240) / 12), (ENTITIES, 1))
    truth[0], truth[1] = 7, 0
    values = truth[:, :120].copy()
    values[2, :90] = values[3, 110:] = values[4, 50:55] = values[5, :] = values[6, :-5] = np.nan
    known = history(values)
    known = replace(known, target=replace(known.target, aggregate="mean"))
    prediction = running.predict(OWN, running.fit(OWN, known), known, project(known, 120))
    assert list(prediction.failures) == ["E5", "E6"]
    truth[5:7] = np.nan
    np.testing.assert_allclose(prediction.values[0], truth[:, 120:], rtol=0.005, atol=0.001)


def test_real_weather_is_used_and_a_policy_that_never_moved_is_not():
    rng = np.random.default_rng(0)
    heating = 300 + 200 * np.cos(MONTHS * np.pi / 6) + rng.normal(0, 30, (2, len(MONTHS)))
    inputs = [series("heating", heating, role="heating"), series("policy", 0 * heating, role="policy")]
    whole = history(
        np.exp(np.array([[0.001], [0]]) * heating + rng.normal(5, 0.003, heating.shape)), inputs=inputs
    )
    known = whole.at(ORIGIN)
    fitted = running.fit(MODEL, known)
    told = whole.inputs | {"policy": whole.inputs["policy"].with_values(heating)}
    values = running.predict(MODEL, fitted, known, project(known, 12, told)).values[0]
    np.testing.assert_allclose(values, whole.target.window(ORIGIN + 1, ORIGIN + 12), rtol=0.02)
    assert running.explain(MODEL, fitted, known).ignored_inputs == ("policy",)
