from dataclasses import replace

import numpy as np
import pytest

from joulecast.data.series import Series
from joulecast.data.weather import normal_weather, ranked_year, warmed, weather_inputs, weather_year
from joulecast.errors import UserError
from joulecast.periods import Frequency
from joulecast.spec.weather import Normal, Weather

MONTHLY, START = Frequency.MONTHLY, 12 * 2000


def monthly(values, role="temperature", aggregate="mean"):
    values = np.atleast_2d(np.asarray(values, dtype=float))
    return Series("air", MONTHLY, tuple("ab"[: len(values)]), START, values, aggregate, role=role)


def derived(series, unit="celsius", **options):
    inputs = weather_inputs(Weather(temperature="air", **options), {"air": series}, {"air": unit}, MONTHLY)
    return {each.role: each for each in inputs.values()}


def test_daily_temperatures_give_exact_degree_days_and_a_part_month_gives_none():
    days = np.random.default_rng(0).normal(18, 6, 31 + 29 + 10)
    series = Series("air", Frequency.DAILY, ("a",), int(MONTHLY.first_day(START)), days[None], "mean")
    found = derived(series, heating_base=18)
    assert found["heating"].values[0, 0] == pytest.approx(np.maximum(18 - days[:31], 0).sum())
    assert found["cooling"].values[0, 1] == pytest.approx(np.maximum(days[31:60] - 22, 0).sum())
    assert np.isnan(found["heating"].values[0, 2])
    assert found["heating"].derived_from == "air"


@pytest.mark.parametrize("mean", [-10, 13, 15.5, 19, 40])
def test_monthly_means_give_the_degree_days_of_simulated_days(mean):
    days = np.random.default_rng(0).normal(mean, 3, 200_000)
    expected = 31 * np.maximum(15.5 - days, 0).mean()
    assert derived(monthly([mean]))["heating"].values[0, 0] == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize("unit", ["fahrenheit", "°F", "degF", "℉", ""])
def test_fahrenheit_is_celsius_rescaled(unit):
    celsius = np.linspace(-5, 30, 12)
    found = derived(monthly(celsius * 1.8 + 32), unit, cooling_base=71.6)["cooling"].values
    assert found == pytest.approx(1.8 * derived(monthly(celsius))["cooling"].values)


@pytest.mark.parametrize(("unit", "value"), [("celsius", 80), ("kelvin", 290), ("", 290)])
def test_a_wrong_unit_is_refused(unit, value):
    with pytest.raises(UserError, match="celsius or fahrenheit"):
        derived(monthly([value]), unit)


def test_the_normal_is_each_entitys_last_years():
    values = np.tile(np.repeat(np.arange(6.0), 12) + np.tile(np.arange(12), 6), (2, 1))
    values[1, -12:] = np.nan
    normal = normal_weather(monthly(values), Normal(years=3), START + 74, START + 75)
    assert normal == pytest.approx(np.array([[6, 7], [5, 6]]))


def test_a_trending_normal_continues_a_planted_warming():
    truth = 10 * np.cos(np.arange(360) * np.pi / 6) + 0.003 * np.arange(360)
    normal = normal_weather(monthly(truth[:245]), Normal(trend=True), START + 245, START + 359)
    assert normal[0] == pytest.approx(truth[245:])


def test_the_ranked_year_is_replayed_for_each_entity():
    yearly = np.array([np.arange(19.0), np.arange(19.0)[::-1]])
    cooling = monthly(np.repeat(yearly, 12, axis=1), "cooling", "sum")
    years = ranked_year({"air": cooling}, 10, "hot")
    assert years.tolist() == [2017, 2001]
    assert weather_year(cooling, years, 12 * 2030, 12 * 2031 + 11) == pytest.approx(17)
    with pytest.raises(UserError, match="there are 19"):
        ranked_year({"air": cooling}, 50, "hot")


@pytest.mark.parametrize("role", ["heating", "cooling"])
def test_warming_degree_days_equals_deriving_them_from_warmed_temperatures(role):
    air = monthly(15 - 12 * np.cos(np.arange(240) * np.pi / 6))
    expected = derived(warmed(air, 1, START + 11))[role].values
    path = derived(air)[role]
    assert warmed(path, 1, START + 11).values == pytest.approx(expected, abs=0.05)
    batch = warmed(replace(path, values=path.values[None]), 1, START + 11).values[0]
    assert (batch[:, :12] == path.values[:, :12]).all()
