"""Long-run behaviour against a known truth. All data here are simulated."""

from dataclasses import replace

import numpy as np
import pytest

from forecasting import estimates, explanation, forecast, growing, walk
from joulecast.data.history import History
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
def test_two_years_at_a_new_level_are_believed(step):
    panel = annual(np.random.default_rng(0), 1.015**YEARS * np.where(YEARS >= 28, step, 1))
    assert forecast(Auto(), panel, 1)[0] == pytest.approx(step * 1.015**30, rel=0.04)


@pytest.mark.parametrize("years", [8, 30])
def test_an_incomplete_last_year_is_mostly_set_aside_with_a_warning(years):
    panel = annual(np.random.default_rng(0), np.append(np.ones(years - 1), 0.4))
    assert forecast(Auto(), panel, 1)[0] > 0.85
    assert [each.period for each in explanation(Auto(), panel).notices if each.warning] == [str(1989 + years)]


def test_one_low_month_does_not_undo_an_old_shift():
    values = np.random.default_rng(0).lognormal(0, 0.015, 144)
    values[-22:-1] *= 1.3
    assert forecast(Auto(), history(values), 12).mean() == pytest.approx(1.3, rel=0.04)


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


@pytest.mark.parametrize("seed", range(3))
def test_a_fast_growing_driver_invents_no_falling_trend(seed):
    rng = np.random.default_rng(seed)
    panel = annual(rng, walk(rng, 18, 0, 0.02), cars=walk(rng, 18, 0.26, 0.02))
    assert forecast(Auto(), panel, 20)[0, -1] == pytest.approx(panel.target.values[0, -1], rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_noise_in_a_stock_that_has_just_left_zero_is_not_multiplied(seed):
    rng = np.random.default_rng(seed)
    panel = annual(rng, walk(rng, 30, 0, 0.01), cars=np.maximum(YEARS - 23, 0) ** 2.0)
    told = {"cars": growing(panel.inputs["cars"], 0.2, 20)}
    assert forecast(Auto(), panel, 20, told)[0, -1] == pytest.approx(panel.target.values[0, -1], rel=0.25)


def test_a_driver_that_starts_at_zero_in_some_entities_has_one_meaning_in_all():
    rng = np.random.default_rng(0)
    solar = np.maximum(YEARS - 15, 0) ** 2 * rng.uniform(0.5, 1, (8, 1)) + np.arange(8)[:, None] % 2 / 2
    panel = annual(rng, np.exp(-0.001 * solar), solar=solar)
    assert elasticity(panel, "solar").mean() == pytest.approx(-0.001, rel=0.1)


def test_crossed_entities_are_pooled_within_their_class():
    rng = np.random.default_rng(0)
    gdp, names = np.repeat(walk(rng, (6, 20), 0.02, 0.01), 2, axis=0), ("homes", "works")
    entities = tuple(f"R{region}/{name}" for region in range(6) for name in names)
    demand = gdp ** np.tile([0, 1], 6)[:, None] * walk(rng, gdp.shape, 0, 0.02)
    panel = History(series("y", demand, "1990", entities), {"gdp": series("gdp", gdp, "1990", entities)})
    homes, works = elasticity(panel, "gdp").reshape(6, 2).T
    assert homes.max() < 0.3 and works.min() > 0.75
