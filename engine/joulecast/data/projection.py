"""The engine's own paths for inputs whose future nobody has stated."""

from collections.abc import Mapping

import numpy as np

from joulecast.data.gaps import carried_forward
from joulecast.data.history import Futures, History
from joulecast.data.scale import Scale
from joulecast.data.series import Floats, Series
from joulecast.data.smoothing import exact_sequel, smoothed
from joulecast.data.weather import latest_years, normal_weather
from joulecast.periods import Period

_YEARS_OF_MEMORY = (40, 15)  # of annual data, and of faster data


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
    """Each entity's damped trend and season, from its own last value on."""
    seasons = series.frequency.per_year
    ahead = series.periods - series.last_observed()[:, None] - 1
    horizon = int(ahead.max()) + 1
    recent = latest_years(series, _YEARS_OF_MEMORY[seasons > 1]).reshape(len(ahead), -1)
    scale = Scale.of(recent)
    path = scale.values(smoothed(scale.past_levels(recent), seasons, horizon).forecast)
    exact = exact_sequel(recent, seasons, horizon)
    return np.take_along_axis(np.where(np.isfinite(exact), exact, path), np.maximum(ahead, 0), axis=-1)
