"""Degree days, normal weather, and the weather of scenarios."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from joulecast.data.gaps import observed_mean
from joulecast.data.resample import at_frequency
from joulecast.data.series import Floats, Role, Series
from joulecast.errors import Problem, UserError
from joulecast.periods import Frequency, Ordinals
from joulecast.spec.weather import Normal, Weather

CLIMATE_YEARS = 30
_BASES = {"heating": (15.5, 60.0), "cooling": (22.0, 72.0)}  # Celsius, Fahrenheit
_SIGN = {"temperature": 1, "heating": -1, "cooling": 1}
_HOTTEST_CELSIUS = 55  # no year of air temperatures in Celsius goes above this

# The standard deviation of daily temperatures within one period, in Celsius degrees.
_SPREAD = {Frequency.WEEKLY: 2.0, Frequency.MONTHLY: 3.0, Frequency.QUARTERLY: 4.5, Frequency.ANNUAL: 8.0}
# The mean excess of a standard normal variable over -z, tabulated so that it can also be inverted.
_Z = np.linspace(-6, 6, 2401)
_CDF = np.cumsum(np.exp(-(_Z**2) / 2)) - np.exp(-(_Z**2) / 2) / 2
_EXCESS = _Z * _CDF / _CDF[-1] + np.exp(-(_Z**2) / 2) / np.sqrt(2 * np.pi)
_EXCESS = np.maximum.accumulate(np.maximum(_EXCESS - _EXCESS[0], 0))


def weather_inputs(
    weather: Weather, series: dict[str, Series], units: dict[str, str], frequency: Frequency
) -> dict[str, Series]:
    """The declared weather variables and those derived from them, no faster than `frequency`."""
    found = []
    for role in ("temperature", "heating", "cooling"):
        if name := getattr(weather, role):
            aggregate = series[name].aggregate or ("mean" if role == "temperature" else "sum")
            found.append(replace(series[name], role=role, aggregate=aggregate))
    if weather.temperature and found[0].frequency is not Frequency.ANNUAL:
        fahrenheit = _in_fahrenheit(found[0], units.get(weather.temperature, ""))
        bases: dict[Role, float | None] = {"heating": weather.heating_base, "cooling": weather.cooling_base}
        for role, base in bases.items():
            if not getattr(weather, role):
                base = _BASES[role][fahrenheit] if base is None else base
                found.append(_degree_days(found[0], role, base, fahrenheit, frequency))
    return {
        each.name: at_frequency(each, frequency) if each.frequency.per_year > frequency.per_year else each
        for each in found
    }


def _stated_fahrenheit(unit: str) -> bool | None:
    match = re.search(r"(?<![a-z])(?:deg)?(celsius|centigrade|fahrenheit|c|f)(?![a-z])|[℃℉]", unit.lower())
    return None if match is None else (match[1] or match[0])[0] in "f℉"


def _in_fahrenheit(temperature: Series, unit: str) -> bool:
    # Only the first year is looked at, so that later values cannot change an earlier forecast.
    first = temperature.until(temperature.end).start
    hottest = np.fmax.reduce(temperature.window(first, first + temperature.frequency.per_year - 1), axis=None)
    stated = _stated_fahrenheit(unit)
    if (unit and stated is None) or hottest > (_HOTTEST_CELSIUS if stated is False else 135):
        what = f"'{temperature.name}' reaches {hottest:g} {unit}, which is not air temperature in °C or °F."
        fix = "Set its `unit` to celsius or fahrenheit, and convert the values if they are in neither."
        raise UserError(Problem(what, fix, key=("weather", "temperature")))
    return bool(hottest > _HOTTEST_CELSIUS) if stated is None else stated


def _degree_days(temperature: Series, role: Role, base: float, fahrenheit: bool, target: Frequency) -> Series:
    gap = _SIGN[role] * (temperature.values - base)
    name = f"{temperature.name} ({role} degree days)"
    derived = replace(temperature, name=name, role=role, aggregate="mean", derived_from=temperature.name)
    derived = derived.with_values(_mean_excess(gap, _spread(temperature.frequency, fahrenheit)))
    if derived.frequency.per_year > target.per_year:  # as a mean, so that a missing day loses no month
        derived = at_frequency(derived, target)
    return replace(derived, values=derived.values * derived.frequency.days(derived.periods), aggregate="sum")


def _spread(frequency: Frequency, fahrenheit: bool | None) -> float:
    return _SPREAD.get(frequency, 0) * (1.8 if fahrenheit else 1)


def _mean_excess(gap: Floats, spread: float) -> Floats:
    """The mean of max(day, 0) over days that scatter normally around `gap` (Thom's method)."""
    if not spread:
        return np.maximum(gap, 0)
    return np.maximum(gap, spread * np.interp(gap / spread, _Z, _EXCESS))


def per_day(series: Series) -> Floats:
    return (
        series.values / series.frequency.days(series.periods) if series.aggregate == "sum" else series.values
    )


def _per_period(daily: Floats, series: Series, periods: Ordinals) -> Floats:
    """The way back from `per_day`."""
    return daily * series.frequency.days(periods) if series.aggregate == "sum" else daily


def normal_weather(series: Series, normal: Normal, first: int, last: int) -> Floats:
    """Normal values from `first` to `last`, as (entity, period), from each entity's latest years."""
    per_year, periods = series.frequency.per_year, np.arange(first, last + 1)
    daily = series.with_values(per_day(series))
    ahead = periods - series.last_observed()[:, None] - 1
    recent = latest_years(daily, normal.years)
    values = np.take_along_axis(observed_mean(recent, axis=1), ahead % per_year, axis=-1)
    if normal.trend:
        age = observed_mean(np.where(np.isfinite(recent), np.arange(-normal.years, 0)[:, None], np.nan), 1)
        years_on = ahead // per_year - np.take_along_axis(age, ahead % per_year, axis=-1)
        climate = latest_years(daily, max(normal.years, CLIMATE_YEARS))
        change = _yearly_change(climate)[:, None] * years_on
        if series.role == "temperature":
            values = values + change
        else:  # degree days change in proportion, so that July gains no heating
            typical = observed_mean(climate, (1, 2))[:, None]
            values = values * np.maximum(1 + change / np.where(typical > 0, typical, np.inf), 0)
    return _per_period(values, series, periods)


def latest_years(series: Series, years: int) -> Floats:
    """(entity, year, season): the years that end with each entity's last value."""
    per_year = series.frequency.per_year
    padded = series.window(series.start - years * per_year, series.end)
    positions = series.last_observed()[:, None] - series.start + 1 + np.arange(years * per_year)
    return np.take_along_axis(padded, positions, axis=-1).reshape(len(padded), years, per_year)


def _yearly_change(years: Floats) -> Floats:
    time = np.where(np.isfinite(years), np.arange(years.shape[1])[:, None], np.nan)
    time -= observed_mean(time, 1)[:, None]
    return np.nansum(time * years, axis=(1, 2)) / np.maximum(np.nansum(time**2, axis=(1, 2)), 1)


def ranked_year(inputs: Mapping[str, Series], one_in: int, extreme: Literal["hot", "cold"]) -> Ordinals:
    """Each entity's year whose summer or winter one in `one_in` matches or exceeds; 0 without weather."""
    by_role = {series.role: series for series in inputs.values() if series.is_weather}
    order = (
        ("cooling", "temperature", "heating") if extreme == "hot" else ("heating", "temperature", "cooling")
    )
    series = next(by_role[role] for role in order if role in by_role)
    per_year = series.frequency.per_year
    years = np.arange(series.start // per_year, series.end // per_year + 1)
    totals = series.window(years[0] * per_year, (years[-1] + 1) * per_year - 1)
    severity = totals.reshape(len(totals), -1, per_year).sum(axis=-1) * _SIGN[series.role]
    severity *= 1 if extreme == "hot" else -1
    from_end = np.isfinite(severity)[:, ::-1].cumsum(axis=-1)[:, ::-1]
    severity[from_end > max(CLIMATE_YEARS, one_in)] = np.nan
    count = np.isfinite(severity).sum(axis=-1)
    if (short := series.has_values & (count < one_in)).any():
        row = int(short.argmax())
        where = f" for {series.entities[row]}" if series.entities[row] else ""
        what = (
            f"A 1-in-{one_in} year needs {one_in} whole years of weather, and there are {count[row]}{where}."
        )
        raise UserError(Problem(what, "Lower `one_in`, or supply a longer weather history."))
    rank = np.maximum(np.rint((count + 1) / one_in).astype(np.int64), 1).clip(max=np.maximum(count, 1))
    ordered = np.argsort(-severity, axis=-1, kind="stable")
    return np.where(series.has_values, years[ordered[np.arange(len(rank)), rank - 1]], 0)


def weather_year(series: Series, year: ArrayLike, first: int, last: int) -> Floats:
    """(entity, period): the weather of `year`, one or one per entity, repeated from `first` to `last`."""
    per_year, periods = series.frequency.per_year, np.arange(first, last + 1)
    years = np.broadcast_to(np.asarray(year), len(series.entities))
    positions = years[:, None] * per_year + periods % per_year - series.start
    inside = (positions >= 0) & (positions < series.values.shape[-1])
    values = np.where(inside, np.take_along_axis(per_day(series), positions * inside, axis=-1), np.nan)
    return _per_period(values, series, periods)


def warmed(path: Series, per_decade: float, since: int, unit: str = "") -> Series:
    """`path` with temperatures rising after period `since`, in the variable's own degrees."""
    degrees = per_decade * np.maximum(path.periods - since, 0) / (10 * path.frequency.per_year)
    if path.role == "temperature":
        return path.with_values(path.values + degrees)
    spread, before = _spread(path.frequency, _stated_fahrenheit(unit)), per_day(path)
    gap = np.where(before > spread * _EXCESS[-1], before, spread * np.interp(before / spread, _EXCESS, _Z))
    change = _mean_excess(gap + _SIGN[path.role] * degrees, spread) - _mean_excess(gap, spread)
    added = _per_period(np.where(before > 0, change, 0), path, path.periods)
    return path.with_values(np.maximum(path.values + added, 0))
