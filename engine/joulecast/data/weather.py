"""Degree days and normal weather."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.resample import at_frequency
from joulecast.data.series import Floats, Series
from joulecast.periods import Frequency
from joulecast.spec.weather import Normal, Weather


def weather_inputs(
    weather: Weather, series: dict[str, Series], units: dict[str, str], frequency: Frequency
) -> dict[str, Series]:
    """The declared weather variables and those derived from them, no faster than `frequency`."""
    inputs = {}
    for role in ("temperature", "heating", "cooling"):
        if name := getattr(weather, role):
            inputs[name] = at_frequency(replace(series[name], role=role), frequency)
    return inputs


def normal_weather(series: Series, normal: Normal, first: int, last: int) -> Floats:
    """Normal values from `first` to `last`, as (entity, period), from the latest years in `series`."""
    per_year = series.frequency.per_year
    end = int(series.last_observed().max())
    recent = series.window(end - normal.years * per_year + 1, end)
    by_season = observed_mean(recent.reshape(len(recent), -1, per_year), axis=1)
    return by_season[:, (np.arange(first, last + 1) - end - 1) % per_year]
