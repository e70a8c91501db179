"""The engine's own paths for inputs whose future nobody has stated."""

from collections.abc import Mapping

import numpy as np

from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats, Series
from joulecast.data.weather import normal_weather
from joulecast.periods import Period

TREND_YEARS = 10


def project(history: History, horizon: int, told: Mapping[str, Series] | None = None) -> Futures:
    """One future. Values in `told` stand where the history has none; the engine projects the rest."""
    inputs = {}
    for name, series in history.inputs.items():
        last = Period(history.frequency, history.origin + horizon).last(series.frequency)
        path = projected(series, history, last, (told or {}).get(name))
        inputs[name] = path.with_values(path.values[None])
    return Futures(horizon, inputs)


def projected(series: Series, history: History, last: int, told: Series | None = None) -> Series:
    """`series` continued to `last`, from the end of each entity's own data."""
    known = series.with_joint_shared()
    first = min(known.start, last)
    values = known.window(first, last)
    if told is not None:
        stated = told.for_entities(series.entities).with_joint_shared().window(first, last)
        values = np.where(np.isfinite(values), values, stated)
    path = series.with_values(values, first)
    open_ended = path.periods > path.last_observed()[:, None]
    if not open_ended.any():
        return path
    if series.is_weather:
        continuation = normal_weather(series, history.normal, first, last)
    elif series.role == "policy":
        continuation = carried_forward(values)
    else:
        continuation = _trend(path)
    return path.with_values(np.where(open_ended, continuation, values))


def _trend(series: Series) -> Floats:
    """Each season's latest value, moved on at the typical yearly change of the recent past."""
    per_year = series.frequency.per_year
    positive = ~(series.values <= 0).any(axis=-1, keepdims=True)
    levels = np.where(positive, np.log(np.where(positive, series.values, 1)), series.values)
    ends = series.last_observed()[:, None] - series.start
    positions = ends + np.arange(1 - (TREND_YEARS + 1) * per_year, 1)
    recent = np.where(positions >= 0, np.take_along_axis(levels, np.maximum(positions, 0), axis=-1), np.nan)
    yearly = np.nan_to_num(observed_mean(recent[:, per_year:] - recent[:, :-per_year]))[:, None]
    ahead = np.maximum(np.arange(levels.shape[-1]) - ends - 1, 0)
    last_year = carried_forward(recent)[:, -per_year:]
    path = np.take_along_axis(last_year, ahead % per_year, axis=-1) + yearly * (ahead // per_year + 1)
    return np.where(positive, np.exp(np.where(positive, path, 0)), path)
