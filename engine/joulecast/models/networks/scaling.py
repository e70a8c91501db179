"""Puts each entity's values on a scale on which entities of any size can share a network."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import carried_forward, interpolated, observed_mean
from joulecast.data.scale import Scale
from joulecast.data.series import Floats, Series

LEAST_SPREAD = 1e-6  # below this a variable is constant, and what is left is rounding


def relative_scale(series: Series, logs: bool = True) -> Scale:
    """A scale on which a difference is a relative change, where that has a meaning."""
    scale = Scale.of(series.values)
    if series.is_weather or series.role == "policy":  # a degree or a point is the same for every entity
        return Scale(np.zeros_like(scale.logged), np.ones_like(scale.size), scale.floor)
    return replace(scale, logged=scale.logged & logs)


def spread(deviations: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The mean absolute deviation, which outliers move less than they move a standard deviation."""
    return np.fmax(observed_mean(np.abs(deviations), axis), LEAST_SPREAD)


def bridged(values: Floats, fill: str | None) -> Floats:
    """Applies a variable's `fill`. After the last value there is nothing to lean toward, so it is held."""
    if fill is None:
        return values
    return carried_forward(interpolated(values) if fill == "linear" else values)
