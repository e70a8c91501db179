"""The engine's own paths for inputs whose future nobody has stated."""

from collections.abc import Mapping

import numpy as np

from joulecast.cache import remember
from joulecast.data.gaps import carried_forward, observed_mean, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.scale import Scale
from joulecast.data.series import Floats, Series
from joulecast.data.smoothing import FASTEST_GROWTH, Smoothed, exact_sequel, smoothed
from joulecast.data.trailing import lagged
from joulecast.data.weather import latest_years, normal_weather
from joulecast.periods import Period

_YEARS_OF_MEMORY = (40, 15)  # of annual data, and of faster data
_HORIZON_STEP_YEARS = 4
_LEAST_PERSISTENCE = 0.3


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
    # All later values are looked at, so that whether a gap is an end does not depend on `last`.
    first, end = min(known.start, last), max(last, known.end, told.end if told is not None else last)
    values = known.window(first, end)
    if told is not None:
        stated = told.for_entities(series.entities).with_joint_shared().window(first, end)
        values = np.where(np.isfinite(values), values, stated)
    path = series.with_values(values, first)
    open_ended = path.periods > path.last_observed()[:, None]
    to_come = path.periods >= Period(history.frequency, history.origin + 1).first(series.frequency)
    wanted = (open_ended | to_come & np.isnan(values)) & (path.periods <= last)
    if not wanted.any():
        return path.between(first, last)
    if series.is_weather:
        filling = normal_weather(series, history.normal, first, end)
    elif series.role == "policy":
        filling = carried_forward(values)
    else:
        filling = _trend(path) if (wanted & open_ended).any() else values
        if (wanted & ~open_ended).any():
            filling = np.where(
                open_ended, filling, seasonally_interpolated(values, series.frequency.per_year)
            )
    return path.with_values(np.where(wanted, filling, values)).between(first, last)


def _trend(series: Series) -> Floats:
    """Each entity's damped trend and season, from its own last value on."""
    seasons = series.frequency.per_year
    ahead = series.periods - series.last_observed()[:, None] - 1
    recent = latest_years(series, _YEARS_OF_MEMORY[seasons > 1]).reshape(len(ahead), -1)
    # Folds, modes and models ask for the same paths, to horizons that differ by a little.
    step = _HORIZON_STEP_YEARS * seasons
    arguments = recent, seasons, (int(ahead.max()) // step + 1) * step
    path = remember(("trend", arguments), lambda: _continued(*arguments))
    return np.take_along_axis(path, np.maximum(ahead, 0), axis=-1)


def _continued(recent: Floats, seasons: int, horizon: int) -> Floats:
    scale = Scale.of(recent)
    fit = smoothed(scale.past_levels(recent), seasons, horizon)
    path = scale.values(fit.without_growth + _settling(fit, seasons))
    exact = exact_sequel(recent, seasons, horizon)
    return np.where(np.isfinite(exact), exact, path)


def _settling(fit: Smoothed, seasons: int) -> Floats:
    """The filters' growth, which may be that of a boom or a slump, returning to the history's steady growth.

    It returns as fast as past swings did. A rate that only cycles, like unemployment, has none to return to.
    """
    yearly = fit.softened - lagged(fit.softened, seasons)
    mean = np.nan_to_num(observed_mean(yearly))[:, None]
    swings = yearly - mean
    variance = np.nan_to_num(observed_mean(swings**2))[:, None] + 1e-12
    persistence = np.nan_to_num(observed_mean(swings * lagged(swings, seasons)))[:, None] / variance
    years = np.maximum(np.isfinite(yearly).sum(axis=-1, keepdims=True) / seasons, 1)
    steady = mean * mean**2 / (mean**2 + variance / years)
    steady = steady.clip(-FASTEST_GROWTH, FASTEST_GROWTH)
    steps = np.diff(fit.growth, prepend=0)
    lasting = np.clip(steps, *np.sort([steady, steady / 2], axis=0) / seasons)
    kept = persistence.clip(_LEAST_PERSISTENCE, 1) ** (np.arange(steps.shape[-1]) / seasons)
    return np.cumsum(lasting + (steps - lasting) * kept, axis=-1)
