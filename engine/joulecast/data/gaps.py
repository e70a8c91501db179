"""Bridges gaps along the last axis, for the methods that cannot skip them."""

import numpy as np
from numpy.typing import NDArray

from joulecast.data.series import Flags, Floats


def carried_forward(values: Floats) -> Floats:
    if np.isfinite(values).all():
        return values.copy()
    return np.take_along_axis(values, np.maximum(latest_marked(np.isfinite(values)), 0), axis=-1)


def carried_back(values: Floats) -> Floats:
    return carried_forward(values[..., ::-1])[..., ::-1]


def latest_marked(marks: Flags) -> NDArray[np.intp]:
    """For each step, the latest one so far that is marked, or -1."""
    return np.maximum.accumulate(np.where(marks, np.arange(marks.shape[-1]), -1), axis=-1)


def first_to_last(marks: Flags) -> Flags:
    """Every step from the first that is marked to the last."""
    begun = np.maximum.accumulate(marks, axis=-1)
    return begun & np.maximum.accumulate(marks[..., ::-1], axis=-1)[..., ::-1]


def interpolated(values: Floats) -> Floats:
    """Linear between observations. Nothing is made up before the first or after the last."""
    if np.isfinite(values).all():
        return values.copy()
    steps = np.arange(values.shape[-1], dtype=np.float64)
    seen_at = np.where(np.isfinite(values), steps, np.nan)
    before, after = carried_forward(seen_at), carried_back(seen_at)
    share = (steps - before) / np.maximum(after - before, 1)
    low = carried_forward(values)
    return low + share * (carried_back(values) - low)


def seasonally_interpolated(values: Floats, season_length: int) -> Floats:
    """As `interpolated`, but a gap keeps the typical shape of its season."""
    if season_length == 1 or np.isfinite(values).all():
        return interpolated(values)
    length = values.shape[-1]
    padding = [(0, 0)] * (values.ndim - 1) + [(0, -length % season_length)]
    years = np.pad(values, padding, constant_values=np.nan).reshape(*values.shape[:-1], -1, season_length)
    shape = np.nan_to_num(observed_mean(years - observed_mean(years, -1)[..., None], -2))
    seasonal = shape[..., np.arange(length) % season_length]
    return np.where(np.isfinite(values), values, interpolated(values - seasonal) + seasonal)


def observed_mean(values: Floats, axis: int | tuple[int, ...] = -1) -> Floats:
    """`np.nanmean` without its warning for a slice that has no value."""
    count = np.isfinite(values).sum(axis=axis)
    return np.where(count > 0, np.nansum(values, axis=axis) / np.maximum(count, 1), np.nan)
