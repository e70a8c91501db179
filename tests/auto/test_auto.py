"""All data here are simulated."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from forecasting import estimates, explanation, forecast, growing, holdout_error, walk
from joulecast.data.history import Futures
from joulecast.data.projection import project
from joulecast.data.series import Joint
from joulecast.models.calendar import holiday_shares
from joulecast.models.kinds.auto import Auto
from joulecast.models.kinds.structural import Structural
from joulecast.periods import Frequency
from joulecast.spec.calendar import Calendar
from simulated import history, series

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
STARTS = ["2000", "2000Q1", "2000-01"]


def seasonal(rng, entities=6, months=120, noise=0.01):
    steps = np.arange(months)
    shape = 0.002 * steps + 0.15 * np.cos(steps * np.pi / 6) + rng.normal(0, noise, (entities, months))
    return np.exp(shape) * Frequency.MONTHLY.days(24000 + steps)


@pytest.mark.parametrize("start", STARTS)
def test_twenty_sevens_give_seven(start):
    drivers = [series("flat", [3] * 20, start), series("rising", np.arange(1, 21), start)]
    assert forecast(Auto(), history([7] * 20, start, drivers), 30) == pytest.approx(7, abs=1e-9)


@pytest.mark.parametrize("start", STARTS)
def test_counting_goes_on(start):
    assert forecast(Auto(), history(np.arange(1, 101), start), 2)[0] == pytest.approx([101, 102])


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("length", [1, 2, 4, 7, 13, 25])
def test_short_series_stay_near_their_level(start, length):
    rng = np.random.default_rng(length)
    drivers = [series(name, walk(rng, length, 0.01), start) for name in "abcd"]
    short = history(walk(rng, length, 0.01, 0.01), start, drivers)
    assert forecast(Auto(), short, 3) == pytest.approx(short.target.values[0, -1], rel=0.15)
    assert explanation(Auto(), short).tables["members"]["weight"].sum() == pytest.approx(1)


def test_zeros_and_negatives():
    rng = np.random.default_rng(0)
    wave = np.cos(np.arange(108) * np.pi / 6)
    truth = np.array([50 * wave, np.maximum(50 * wave, 0), 0 * wave, -100 + 10 * wave])
    noisy = truth[:, :96] * rng.normal(1, 0.02, (4, 96))
    predicted = forecast(Auto(), history(noisy), 12)
    assert predicted == pytest.approx(truth[:, 96:], abs=3)
    assert (predicted[1:3] >= 0).all()


def test_gaps_late_starts_early_ends_and_joint_totals():
    truth = seasonal(np.random.default_rng(1), entities=7, months=132)
    values = truth[:, :120].copy()
    values[0, [5, 50, 51, 52, 118]] = values[1, :90] = values[2, 100:] = values[3, :115] = np.nan
    joint = tuple(
        Joint("E4", 24000 + at, 24001 + at, values[4, at : at + 2].sum()) for at in range(0, 120, 12)
    )
    values[4, 0::12] = values[4, 1::12] = values[5] = np.nan
    ragged = history(values)
    ragged = replace(ragged, target=replace(ragged.target, joint=joint))
    prediction = Auto().predict(Auto().fit(ragged), ragged, project(ragged, 12))
    assert list(prediction.failures) == ["E5"]
    errors = np.abs(prediction.values[0] / truth[:, 120:] - 1).mean(axis=-1)
    assert (errors[[0, 1, 2, 4, 6]] < 0.025).all()
    assert errors[3] < 0.035  # five months old, so it borrows the others' season


def test_an_outlier_is_listed_and_barely_moves_the_forecast():
    values = seasonal(np.random.default_rng(2))
    clean = forecast(Auto(), history(values), 12)
    values[2, 119] *= 3.7
    values[3, 60] = 0
    spiked = history(values)
    assert forecast(Auto(), spiked, 12) == pytest.approx(clean, rel=0.025)
    listed = {
        (each.entity, each.period) for each in explanation(Auto(), spiked).notices if each.topic == "outlier"
    }
    assert {("E2", "2009-12"), ("E3", "2005-01")} <= listed
    assert len(listed) < 8
    assert spiked.target.values[2, 119] == values[2, 119]


def test_a_level_shift_is_followed():
    values = seasonal(np.random.default_rng(3), entities=1, months=132)
    values[:, 112:] *= 1.4
    assert holdout_error(Auto(), history(values), 12) < 3


def test_planted_weather_and_holiday_effects_are_found_and_normalised_away():
    rng = np.random.default_rng(4)
    days = Frequency.MONTHLY.days(24000 + np.arange(144))
    usual = 12 + 8 * np.cos(np.arange(144) * np.pi / 6)
    heating = usual + rng.normal(0, 1.5, (6, 144))
    calendar = Calendar(holidays=["spring_festival"])
    festival = holiday_shares(calendar, Frequency.MONTHLY, 24000, 24143)["spring_festival_during"]
    slopes = np.linspace(0.01, 0.03, 6)
    calm = seasonal(rng, months=144, noise=0.004) * np.exp(-0.1 * festival)
    weather = series("hdd", heating * days, role="heating", aggregate="sum")
    panel = history(calm * np.exp(slopes[:, None] * (heating - usual)), inputs=[weather], calendar=calendar)
    explained = explanation(Auto(), panel)
    assert estimates(explained, "hdd") == pytest.approx(slopes, abs=0.002)
    assert estimates(explained, "spring_festival_during") == pytest.approx(-0.1, abs=0.015)
    assert np.abs(explained.normalised / calm - 1).mean() < 0.01
    assert holdout_error(Auto(), panel, 12) < 1 < holdout_error(Auto(), panel, 12, told=False)


def test_a_planted_policy_effect_is_found():
    rng = np.random.default_rng(5)
    index = 6.0 * (np.arange(120) >= rng.integers(40, 100, (6, 1)))
    inputs = [series("policy", index, role="policy"), series("none", 0 * index, role="policy")]
    explained = explanation(Auto(), history(seasonal(rng) * np.exp(-0.01 * index), inputs=inputs))
    assert estimates(explained, "policy") == pytest.approx(-0.01, abs=0.003)
    assert explained.ignored_inputs == ("none",)


def test_peak_follows_energy_and_peak_day_temperature():
    rng = np.random.default_rng(6)
    energy, hottest = seasonal(rng, 1, noise=0.04), rng.normal(30, 3, (1, 120))
    inputs = [
        series("energy", energy, aggregate="sum"),
        series("hot", hottest, role="temperature", aggregate="max"),
    ]
    panel = history(energy * np.exp(0.015 * hottest + rng.normal(0, 0.005, 120)), inputs=inputs)
    assert holdout_error(Auto(), replace(panel, target=replace(panel.target, aggregate="max")), 12) < 1.2


def test_stale_and_absent_drivers_are_left_out_with_a_notice():
    rng = np.random.default_rng(7)
    steel = walk(rng, (6, 120))
    steel[0, 60:] = steel[1] = np.nan
    panel = history(seasonal(rng) * np.nan_to_num(steel, nan=100) ** 0.5, inputs=[series("steel", steel)])
    notices = {each.entity: each.text for each in explanation(Auto(), panel).notices if each.topic == "input"}
    assert "out of date" in notices["E0"]
    assert "no values" in notices["E1"]
    told = {"steel": series("steel", np.full((6, 132), 500))}
    moved = forecast(Auto(), panel, 12, told) / forecast(Auto(), panel, 12)
    assert moved[:2] == pytest.approx(1)
    assert (moved[2:] > 1.2).all()


@pytest.mark.parametrize(("start", "seasons"), list(zip(STARTS, (1, 4, 12), strict=True)))
@pytest.mark.parametrize("entities", [1, 8])
def test_twenty_years_out_it_follows_the_drivers(start, seasons, entities):
    rng = np.random.default_rng(8)
    shape = (entities, 25 * seasons)
    gdp = series("gdp", walk(rng, shape, 0.025 / seasons, 0.02 / seasons**0.5), start)
    price = series("price", walk(rng, shape, 0, 0.08 / seasons**0.5), start)
    panel = history(gdp.values**0.8 * price.values**-0.3 * rng.normal(1, 0.005, shape), start, [gdp, price])

    def yearly(gdp_growth, price_growth):
        told = {"gdp": growing(gdp, gdp_growth, 20), "price": growing(price, price_growth, 20)}
        return forecast(Auto(), panel, 20 * seasons, told).reshape(entities, 20, seasons).sum(axis=(0, 2))

    boom = yearly(0.05, 0)
    assert np.diff(np.log(boom))[2:] == pytest.approx(0.8 * np.log(1.05), abs=0.01)
    assert np.log(yearly(0.05, 0.02)[-1] / boom[-1]) == pytest.approx(-0.3 * 20 * np.log(1.02), abs=0.04)


def test_shifting_a_driver_whose_current_year_is_unpublished_moves_the_forecast():
    rng = np.random.default_rng(10)
    people = series("people", walk(rng, (6, 11), 0.01), "2000")
    panel = history(
        (seasonal(rng, months=132) * np.repeat(people.values, 12, axis=1))[:, :126], inputs=[people]
    )
    panel = panel.at(panel.origin)
    path = project(panel, 36).inputs["people"]
    told = {"people": path.with_values(path.values[0] * 1.1)}
    moved = (forecast(Auto(), panel, 36, told) / forecast(Auto(), panel, 36))[:, -1]
    assert moved == pytest.approx(1.1 ** estimates(explanation(Auto(), panel), "people"))
    assert (moved > 1.05).all()


def test_the_panel_steadies_noisy_seasons_and_keeps_its_two_kinds_apart():
    rng = np.random.default_rng(11)
    truth = seasonal(rng, 30, 36, noise=0)
    truth[::2] *= np.exp(0.2 * (np.arange(36) % 12 == 7))
    panel = history(truth[:, :24] * rng.lognormal(0, 0.04, (30, 24)))
    errors = [np.log(forecast(model, panel, 12) / truth[:, 24:]) for model in (Auto(), Structural())]
    assert errors[0].std(axis=-1).mean() < 0.75 * errors[1].std(axis=-1).mean()
    assert errors[0][::2, 7].mean() == pytest.approx(errors[0][1::2, 7].mean(), abs=0.05)


@pytest.mark.parametrize("moved", [0, 0.04])
def test_use_that_a_late_bill_moves_is_expected_back_next_month(moved):
    rng = np.random.default_rng(15)
    values = seasonal(rng, 60, 121, noise=0.005) * walk(rng, (60, 121), 0, 0.005)
    early = rng.normal(0, moved, (60, 122))
    panel = history(values * np.exp(np.diff(early)))
    errors = [holdout_error(model, panel, 1) for model in (Auto(), Structural())]
    assert errors[0] < (0.9 if moved else 1.05) * errors[1]


def test_a_young_series_does_not_take_shared_shocks_for_its_season():
    rng = np.random.default_rng(12)
    truth = seasonal(rng, 8, 132, noise=0)
    values = truth[:, :120] * rng.lognormal(0, 0.04, 120) * rng.lognormal(0, 0.002, (8, 120))
    values[0, :-20] = np.nan
    errors = np.log(forecast(Structural(), history(values), 12) / truth[:, 120:]).std(axis=-1)
    assert errors[0] < 1.15 * errors[1:].mean()


@pytest.mark.parametrize("pull", [0, 0.01])
def test_entities_that_use_little_per_head_catch_up_only_if_they_have_been(pull):
    rng = np.random.default_rng(13)
    people = walk(rng, (20, 30), 0.01, 0.005) * rng.lognormal(0, 1, (20, 1))
    distance = np.linspace(-1.5, 1.5, 20)[:, None] * (1 - pull) ** np.arange(30)
    demand = people * np.exp(distance) * walk(rng, (20, 30), 0, 0.005)
    trend = estimates(
        explanation(Auto(), history(demand, "1990", [series("people", people, "1990")])), "trend"
    )
    assert trend == pytest.approx(-pull * distance[:, -1], abs=0.003)


def test_wild_unrelated_drivers_take_little_credit_from_a_calm_one_in_a_short_series():
    rng, found = np.random.default_rng(14), []
    for _ in range(10):
        people = series("people", walk(rng, 10, 0.02, 0.005), "2000")
        inputs = [people, *(series(name, walk(rng, 10, 0.1, 0.15), "2000") for name in "abc")]
        explained = explanation(Auto(), history(people.values * walk(rng, 10, 0, 0.02), "2000", inputs))
        found.append([estimates(explained, each.name)[0] for each in inputs])
    calm, *wild = np.abs(found).mean(axis=0)
    assert calm > 4 * np.mean(wild)


def test_a_ramp_up_does_not_explode():
    path = forecast(Auto(), history([10, 35, 80, 170, 290, 460], "2015"), 20)[0]
    assert path[0] > 500
    assert 1 < path[-1] / path[-2] < 1.13


def test_a_forecast_depends_on_neither_the_horizon_nor_the_batch():
    rng = np.random.default_rng(9)
    gdp = series("gdp", walk(rng, (6, 39), 0.01), "2000Q1")
    panel = history(seasonal(rng), inputs=[gdp])
    fitted = pickle.loads(pickle.dumps(Auto().fit(panel.at(panel.origin - 7))))
    far = project(panel, 60)
    alone = Auto().predict(fitted, panel, far).values
    assert Auto().predict(fitted, panel, project(panel, 2)).values == pytest.approx(alone[..., :2])
    path = far.inputs["gdp"]
    both = path.with_values(
        np.concatenate([path.values, path.values * np.where(path.periods > 8040, 1.1, 1)])
    )
    batch = Auto().predict(fitted, panel, Futures(60, {"gdp": both}, 2)).values
    assert batch[0] == pytest.approx(alone[0])
    assert (batch[1, :, -1] > alone[0, :, -1]).all()


def test_a_missing_extra_is_reported_only_when_it_is_needed(monkeypatch):
    monkeypatch.setattr("joulecast.errors.find_spec", lambda name: None)
    assert Auto().problems(history([1, 2])) == []
    (problem,) = Auto(pretrained=True).problems(history([1, 2]))
    assert "pip install 'joulecast[pretrained]'" in problem.fix


def test_a_driver_that_vanishes_takes_only_its_share_of_demand():
    rng = np.random.default_rng(20)
    steel = series("steel", walk(rng, (8, 40), 0.02, 0.1), "1980")
    panel = history(steel.values**0.2 * rng.normal(1, 0.003, (8, 40)), "1980", [steel])
    held, halved, closed = (
        forecast(Auto(), panel, 6, {"steel": growing(steel, rate, 6)})[:, -1]
        for rate in (0, 0.5 ** (1 / 6) - 1, -1)
    )
    assert halved / held == pytest.approx(0.5**0.2, abs=0.02)
    assert closed / held == pytest.approx(0.8, abs=0.05)


def test_one_recession_in_many_entities_is_one_piece_of_evidence():
    """Shared shocks that happen to move with a national driver must not pass for a sure elasticity."""
    surprises = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        gdp = series("gdp", np.tile(walk(rng, 16, 0.02), (40, 1)), "2000")
        demand = gdp.values**0.5 * walk(rng, 16, 0, 0.02) * walk(rng, (40, 16), 0, 0.004)
        table = explanation(Auto(), history(demand, "2000", [gdp])).tables["coefficients"]
        row = table[table["term"] == "gdp"].iloc[0]
        surprises.append(abs(row["estimate"] - 0.5) / row["std_error"])
    assert np.median(surprises) < 1.5


def test_a_jagged_season_is_kept_although_smooth_ones_are_expected():
    steps = np.arange(108)
    billed_every_other_month = np.exp(0.2 * (steps % 2) + 0.1 * np.cos(steps * np.pi / 6))
    noise = np.random.default_rng(21).normal(1, 0.002, (4, 108))
    assert holdout_error(Auto(), history(billed_every_other_month * noise), 12) < 0.25
