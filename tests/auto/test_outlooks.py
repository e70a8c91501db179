"""Long-run behaviour against a known truth. All data here are simulated."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting import estimates, explanation, forecast, growing, walk
from joulecast.data.projection import project
from joulecast.models.kinds.auto import Auto
from joulecast.models.kinds.elasticity import Elasticity
from joulecast.models.kinds.factor import Factor
from simulated import history, series

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
YEARS = np.arange(30)


def annual(rng, demand, **drivers):
    inputs = [series(name, values, "1990") for name, values in drivers.items()]
    return history(demand * rng.lognormal(0, 0.005, demand.shape), "1990", inputs)


def elasticity(panel, name, model=None):
    return estimates(explanation(model or Auto(), panel), name)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("truth", [0, -0.05])
def test_a_lone_volatile_driver_gets_a_small_elasticity(seed, truth):
    rng = np.random.default_rng(seed)
    price = walk(rng, 30, 0, 0.15)
    panel = annual(rng, price**truth * np.exp(0.01 * YEARS), price=price)
    assert elasticity(panel, "price") == pytest.approx(truth, abs=0.04)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("trend", [-0.02, 0.08])
def test_a_clear_trend_is_not_credited_to_the_driver(seed, trend):
    rng = np.random.default_rng(seed)
    gdp = walk(rng, 30, 0.025)
    panel = annual(rng, gdp**0.8 * np.exp(trend * YEARS), gdp=gdp)
    assert elasticity(panel, "gdp") == pytest.approx(0.8, abs=0.15)
    told = {"gdp": growing(panel.inputs["gdp"], 0.025, 20)}
    path = forecast(Elasticity(coefficients={"gdp": 0.8}), panel, 20, told)[0]
    assert np.log(path[-1] / path[0]) / 19 == pytest.approx(0.8 * np.log(1.025) + trend, abs=0.002)


@pytest.mark.parametrize("seed", range(8))
def test_people_are_not_blamed_for_a_falling_demand(seed):
    rng = np.random.default_rng(seed)
    panel = annual(rng, walk(rng, 30, -0.03, 0.01), people=walk(rng, 30, 0.007, 0.002))
    assert elasticity(panel, "people") > 0


def test_a_rebased_driver_keeps_its_elasticity_and_is_named():
    rng = np.random.default_rng(0)
    gdp = walk(rng, 30, 0.025)
    step = np.where(YEARS >= 26, 0.7, 1)
    rebased, real = (annual(rng, demand**0.8, gdp=gdp * step) for demand in (gdp, gdp * step))
    for panel, warnings in ((rebased, ["'gdp' leaps around 2016"]), (real, [])):
        assert elasticity(panel, "gdp") == pytest.approx(0.8, abs=0.15)
        assert [each.text[:23] for each in explanation(Auto(), panel).notices if each.warning] == warnings


def test_a_tariff_that_leapt_once_is_no_rebasing():
    rng = np.random.default_rng(0)
    tariff = walk(rng, 30, 0, 0.003) * np.where(YEARS > 20, 1.4, 1)
    assert elasticity(annual(rng, tariff**-0.3, tariff=tariff), "tariff") == pytest.approx(-0.3, abs=0.05)


def test_classes_that_answer_differently_keep_their_own_elasticities():
    found = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        output = np.tile(walk(rng, 168, 0.001, 0.015), (4, 1))
        demand = output ** np.array([[0], [1], [0], [1]]) * rng.lognormal(0, 0.02, output.shape)
        found.append(elasticity(history(demand, inputs=[series("output", output)]), "output"))
    assert np.mean(found, axis=0) == pytest.approx([0, 1, 0, 1], abs=0.25)


@pytest.mark.parametrize("months", [170, 200, 230])
def test_a_rate_that_cycles_is_not_projected_along_its_latest_slope(months):
    steps = np.arange(months)
    rate = 6 * np.exp(0.4 * np.sin(steps * np.pi / 45) + np.random.default_rng(0).normal(0, 0.002, months))
    panel = history(np.ones(months), inputs=[series("jobless", rate)])
    assert 2 < project(panel, 240).inputs["jobless"].values[0, 0, -1] < 15


def test_a_peak_grows_in_step_with_the_energy_forecast_that_drives_it():
    rng = np.random.default_rng(0)
    growth, heat = np.exp(0.01 * YEARS), rng.lognormal(0, 0.02, 30)
    energy = series("energy", growth * heat, "1990", aggregate="sum", is_forecast=True)
    panel = history(growth * heat**2 * rng.lognormal(0, 0.01, 30), "1990", [energy])
    panel = replace(panel, target=replace(panel.target, aggregate="max"))
    low, high = (forecast(Auto(), panel, 12, {"energy": growing(energy, rate, 12)}) for rate in (0, 0.01))
    assert high[0, -1] / low[0, -1] == pytest.approx(1.01**12, abs=0.01)


@pytest.mark.parametrize("step", [0.6, 1.15])
def test_two_years_at_a_new_level_are_believed_and_one_is_flagged(step):
    rng = np.random.default_rng(0)
    two, one = (
        annual(rng, 1.015**YEARS * np.where(first <= YEARS, step**power, 1))
        for first, power in ((28, 1), (29, 2))
    )
    assert forecast(Auto(), two, 1)[0] == pytest.approx(step * 1.015**30, rel=0.04)
    assert [[n.period for n in explanation(Auto(), each).notices if n.warning] for each in (two, one)] == [
        [],
        ["2019"],
    ]


@pytest.mark.parametrize("recovered", [1, 2])
def test_a_slump_that_has_ended_is_not_carried_forward(recovered):
    values = np.random.default_rng(0).lognormal(0, 0.015, 144)
    values[-4 - recovered : -recovered] *= 0.8
    assert forecast(Auto(), history(values), 24).mean() == pytest.approx(1, abs=0.04)


def test_a_closed_entity_stays_closed():
    steps = np.arange(144)
    values = 1.002**steps * np.random.default_rng(0).lognormal(0, 0.015, (2, 144))
    values[0, -12:] = 0
    closed, going = forecast(Auto(), history(values), 240)
    assert (closed == 0).all() and (going > 1).all()


def test_the_factor_model_does_not_count_a_drivers_growth_twice():
    rng = np.random.default_rng(0)
    gdp = series("gdp", walk(rng, 144, 0.025 / 12, 0.002))
    panel = history(gdp.values**0.8 * rng.lognormal(0, 0.01, 144), inputs=[gdp])
    path = forecast(Factor(), panel, 240, {"gdp": growing(gdp, 0.025, 20)})[0]
    assert path[-12:].sum() / panel.target.values[0, -12:].sum() == pytest.approx(1.025**16, rel=0.1)
