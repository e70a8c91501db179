"""The GRU on simulated annual data. Fits share one shape, so that the suite compiles little."""

import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from joulecast.data.projection import project
from joulecast.models import running
from joulecast.models.base import CannotFit
from joulecast.models.kinds.gru import Gru
from simulated import history, series

MODEL = Gru(lookback=[1, 3], units=8, seeds=2)
OWN = Gru(lookback=[1, 3], units=8, seeds=2, inputs=["demand"])


def economy(years=60, seed=0):
    rng = np.random.default_rng(seed)
    gdp = np.exp(np.cumsum(rng.normal(0.04, 0.03, years)))
    return history(50 * gdp**0.8 * np.exp(rng.normal(0, 0.002, years)), "1960", [series("gdp", gdp, "1960")])


def forecast(model, known, horizon, told=None):
    return running.predict(model, running.fit(model, known), known, project(known, horizon, told))


@pytest.fixture(scope="module")
def fitted():
    return running.fit(MODEL, economy().at(2011))


def test_follows_the_drivers_of_the_forecast_year(fitted):
    whole = economy()
    known = whole.at(2011)
    prediction = running.predict(MODEL, fitted, known, project(known, 8, whole.inputs))
    np.testing.assert_allclose(prediction.values[0], whole.target.window(2012, 2019), rtol=0.02)
    assert prediction.by_seed.shape == (2, 1, 1, 8)
    assert not np.array_equal(*prediction.by_seed)
    np.testing.assert_allclose(prediction.by_seed.mean(axis=0), prediction.values)


def test_keeps_growing_far_past_its_training_range_and_tells_futures_apart(fitted):
    known = economy().at(2011)
    futures = project(known, 10)
    gdp = futures.inputs["gdp"]
    grown = known.inputs["gdp"].values[0, -1] * np.array([1.02, 1.05])[:, None, None] ** (gdp.periods - 2011)
    paths = gdp.with_values(np.where(gdp.periods > 2011, grown, gdp.values))
    values = running.predict(MODEL, fitted, known, replace(futures, inputs={"gdp": paths}, size=2)).values[
        :, 0
    ]
    np.testing.assert_allclose(values[:, -1] / values[:, -2], np.array([1.02, 1.05]) ** 0.8, atol=0.004)


def test_reads_no_later_target_values_unless_they_are_listed(fitted):
    later = economy().at(2015)
    doubled = replace(later, target=later.target.with_values(later.target.values * 2))
    first, second = (
        running.predict(MODEL, fitted, each, project(later, 2)).values for each in (later, doubled)
    )
    np.testing.assert_array_equal(first, second)
    np.testing.assert_allclose(first[0, 0, 0], economy().target.window(2016, 2016), rtol=0.08)


def test_train_from_limits_the_fitted_periods():
    model, known = MODEL.model_validate(MODEL.model_dump() | {"train_from": "2000"}), economy().at(2011)
    values = running.explain(model, running.fit(model, known), known).fitted[0]
    np.testing.assert_array_equal(np.isfinite(values), known.target.periods >= 2000)
    np.testing.assert_allclose(values[-12:], known.target.values[0, -12:], rtol=0.05)


@pytest.mark.parametrize("scaling", ["growth", "log", "minmax"])
def test_constants_give_the_constant(scaling):
    known = history([7] * 20, "2000", [series("gdp", [3] * 20, "2000")])
    model = MODEL.model_copy(update={"scaling": scaling})
    fit = running.fit(model, known)
    told = {"gdp": series("gdp", [30] * 3, "2020")}
    np.testing.assert_allclose(
        running.predict(model, fit, known, project(known, 3, told)).values, 7, rtol=1e-4
    )
    assert running.explain(model, fit, known).ignored_inputs == ("gdp",)


def test_own_history_keeps_the_season_of_a_panel_with_gaps():
    months = np.arange(132)
    truth = np.array([[10], [5000]]) * np.exp(0.003 * months + 0.2 * np.sin(months * np.pi / 6))
    values = (truth * np.random.default_rng(0).lognormal(0, 0.005, truth.shape))[:, :120]
    values[0, :30] = values[1, 112] = np.nan
    np.testing.assert_allclose(forecast(OWN, history(values), 12).values[0], truth[:, 120:], rtol=0.06)


@pytest.mark.parametrize(
    ("model", "values", "message"),
    [
        (OWN, [1, 2, 3], "at least 3 years"),
        (MODEL, range(1, 20), "has no input"),
        (OWN.model_copy(update={"loss": "mape"}), [0, 0, 100] * 5, "undefined where the target is 0"),
    ],
)
def test_says_why_it_cannot_fit(model, values, message):
    with pytest.raises(CannotFit, match=message):
        running.fit(model, history(list(values), "2000"))


def test_a_saved_fit_forecasts_without_tensorflow(fitted):
    known = economy().at(2011)
    script = (
        "import pickle, sys; model, *arguments = pickle.load(sys.stdin.buffer); "
        "print(model.predict(*arguments).values.item(), 'tensorflow' in sys.modules)"
    )
    work = (MODEL, fitted, known, project(known, 1))
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(work), capture_output=True, check=True
    )
    assert done.stdout.decode().split() == [str(running.predict(*work).values.item()), "False"]
