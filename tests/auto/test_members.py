"""The members and comparators, on simulated data and against independent implementations."""

from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from forecasting import estimates, explanation, forecast, growing, holdout_error, walk
from joulecast.data.kalman import Dynamics, filtered
from joulecast.data.projection import project
from joulecast.data.resample import roll_up
from joulecast.errors import UserError
from joulecast.models.kinds.chronos import Chronos, _pipeline
from joulecast.models.kinds.drift import Drift
from joulecast.models.kinds.elasticity import Elasticity
from joulecast.models.kinds.ensemble import Ensemble
from joulecast.models.kinds.factor import Factor
from joulecast.models.kinds.grey import Grey
from joulecast.models.kinds.midas import Midas
from joulecast.models.kinds.naive import Naive
from joulecast.models.kinds.pooled import Pooled
from joulecast.models.kinds.trees import Trees
from joulecast.periods import Frequency
from simulated import history, series

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_filter_matches_statsmodels():
    from statsmodels.tsa.statespace.structural import UnobservedComponents

    values = np.cumsum(np.random.default_rng(0).normal(2e-4, 5e-4, 60))  # too calm to hold an outlier
    values[[20, 21, 40]] = np.nan
    ours = filtered(values[None, None], [Dynamics(0.5, 0.01, 0.3, 0, 1, 0.6, 1e6)], 1).expected.ravel()
    theirs = UnobservedComponents(values, "lltrend", autoregressive=1).filter([1, 0.5, 0.01, 0.3, 0.6])
    assert ours[5:] == pytest.approx(theirs.fittedvalues[5:], abs=1e-7)


def test_a_projection_keeps_growth_and_season_from_each_entitys_own_end():
    steps = np.arange(60)
    truth = np.exp(0.01 * steps + 0.1 * (steps % 4 == 3)) * np.ones((2, 1))
    known = truth[:, :48] * np.random.default_rng(0).normal(1, 0.002, (2, 48))
    known[1, 41:] = np.nan
    path = project(history(truth[:, :48], "2000Q1", [series("gdp", known, "2000Q1")]), 12).inputs["gdp"]
    assert path.values[0] == pytest.approx(truth, rel=0.025)


def autoregression(rng, shape, kept):
    values = rng.normal(0, 0.02, shape)
    for step in range(1, shape[-1]):
        values[..., step] += kept * values[..., step - 1]
    return values


@pytest.mark.parametrize("model", [Pooled(), Trees(), Factor()], ids=lambda model: model.kind)
def test_momentum_is_learnt_from_the_panel(model):
    growth = 0.02 + autoregression(np.random.default_rng(1), (60, 50), 0.85)
    panel = history(np.exp(growth.cumsum(axis=-1)), "1950")
    assert holdout_error(model, panel, 1) < 0.8 * holdout_error(Drift(), panel, 1)


@pytest.mark.parametrize("model", [Pooled(), Trees()], ids=lambda model: model.kind)
def test_growth_does_not_flatten_past_the_training_range(model):
    path = forecast(model, history(walk(np.random.default_rng(2), (10, 40), 0.04, 0.01), "1970"), 20)
    assert np.diff(np.log(path)).mean(axis=0)[-5:] == pytest.approx(0.035, abs=0.01)


def test_the_factor_model_matches_statsmodels():
    from statsmodels.tsa.statespace.dynamic_factor import DynamicFactor

    rng = np.random.default_rng(3)
    common = autoregression(rng, (150,), 0.8)
    common[-1] = 0.05
    growth = np.linspace(0.5, 1.5, 5)[:, None] * common + rng.normal(0, 0.004, (5, 150))
    levels = growth.cumsum(axis=-1)
    ours = np.log(forecast(Factor(factors=1), history(np.exp(levels), "1850"), 3)) - levels[:, -1:]
    mean = growth.mean(axis=-1)
    fit = DynamicFactor(100 * (growth.T - mean), k_factors=1, factor_order=1).fit(disp=False, maxiter=200)
    assert ours == pytest.approx((fit.forecast(3) / 100 + mean).T.cumsum(axis=-1), rel=0.15)


def test_grey_matches_the_textbook_formulas():
    values = np.array([2.874, 3.278, 3.337, 3.390, 3.679])
    totals = values.cumsum()
    a, b = np.linalg.lstsq(np.column_stack([-(totals[1:] + totals[:-1]) / 2, np.ones(4)]), values[1:])[0]
    expected = np.diff((values[0] - b / a) * np.exp(-a * np.arange(8)) + b / a)
    assert forecast(Grey(), history(values, "2000"), 3)[0] == pytest.approx(expected[4:])


def test_grey_names_what_it_cannot_fit():
    panel = history([[1, 2, -1, 3, 4], [np.nan, np.nan, 1, 2, 3]], "2000")
    failures = Grey().predict(Grey().fit(panel), panel, project(panel, 1)).failures
    assert "positive" in failures["E0"]
    assert "needs 4 values, and 3" in failures["E1"]


def test_midas_recovers_planted_weights_on_a_faster_driver():
    rng = np.random.default_rng(4)
    orders = series("orders", walk(rng, 720, 0, 0.05), "1950-01", aggregate="mean")
    weights = np.exp(-5 * np.arange(12) / 11)
    weights *= 0.7 / weights.sum()
    demand = np.exp(np.log(orders.values).reshape(60, 12)[:, ::-1] @ weights + rng.normal(0, 0.001, 60))
    rolled = history(demand, "1950", [roll_up(orders, Frequency.ANNUAL)])
    mixed = replace(rolled, faster={"orders": orders})
    explained = explanation(Midas(), mixed)
    assert [estimates(explained, f"orders (lag {lag})")[0] for lag in range(12)] == pytest.approx(
        weights, abs=0.01
    )
    nowcast = replace(mixed, target=mixed.target.until(2008))  # the driver is known for the year ahead
    assert forecast(Midas(), nowcast, 1)[0, 0] == pytest.approx(demand[-1], rel=0.005)
    high, low = (
        forecast(Midas(), mixed, 5, {"orders": growing(rolled.inputs["orders"], rate, 5)})
        for rate in (0.05, 0)
    )
    assert np.log(high / low)[0, -1] == pytest.approx(0.7 * 5 * np.log(1.05), rel=0.1)


@pytest.fixture(scope="module")
def economy():
    rng = np.random.default_rng(5)
    gdp, people = (series(name, walk(rng, (5, 30), 0.02), "1990") for name in ("gdp", "people"))
    return history(
        gdp.values**0.6 * people.values**0.3 * rng.normal(1, 0.002, (5, 30)), "1990", [gdp, people]
    )


def test_elasticities_are_recovered_bounded_and_fixed(economy):
    assert estimates(explanation(Elasticity(), economy), "gdp") == pytest.approx(0.6, abs=0.05)
    capped = explanation(Elasticity(coefficients={"gdp": {"max": 0.4}}), economy)
    assert estimates(capped, "gdp") == pytest.approx(0.4, abs=0.02)
    assert (estimates(capped, "gdp") <= 0.4).all()
    stated = explanation(Elasticity(coefficients={"people": 1}, trend={"min": "1%"}), economy)
    assert estimates(stated, "people") == pytest.approx(1)
    assert (estimates(stated, "trend") >= np.log(1.01) - 1e-9).all()


def test_fixed_coefficients_give_that_growth(economy):
    model = Elasticity(coefficients={"gdp": 0.8, "people": 0}, trend="-1%")
    path = forecast(model, economy, 10, {"gdp": growing(economy.inputs["gdp"], 0.05, 10)})
    assert path[:, 1:] / path[:, :-1] == pytest.approx(1.05**0.8 * 0.99, abs=1e-3)


def test_a_misspelt_coefficient_is_a_problem(economy):
    assert Elasticity(coefficients={"gpd": 1}).problems(economy)[0].fix == "Did you mean 'gdp'?"


def test_an_ensemble_combines_its_members(economy):
    naive, drift, grey = (forecast(model, economy, 4) for model in (Naive(), Drift(), Grey()))
    weighted = Ensemble(members=["naive", "drift"], weights=[1, 3])
    assert forecast(weighted, economy, 4) == pytest.approx((naive + 3 * drift) / 4)
    median = Ensemble(members=["naive", "drift", "grey"], weights="median")
    assert forecast(median, economy, 4) == pytest.approx(np.median([naive, drift, grey], axis=0))
    with pytest.raises(ValidationError, match="one weight for each"):
        Ensemble(members=["naive", "drift"], weights=[1])


def test_inner_folds_favour_the_better_member(economy):
    members = explanation(Ensemble(members=["naive", "elasticity"], weights="inner_folds"), economy).tables[
        "members"
    ]
    assert members["weight"][1] > 0.95


def test_chronos_follows_a_season():
    pytest.importorskip("chronos")
    try:
        _pipeline()
    except UserError as error:
        pytest.skip(str(error))
    values = np.exp(
        0.2 * np.cos(np.arange(132) * np.pi / 6) + np.random.default_rng(6).normal(0, 0.01, (2, 132))
    )
    assert holdout_error(Chronos(), history(values), 12) < 3
