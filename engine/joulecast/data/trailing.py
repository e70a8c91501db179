"""Lags and averages along the last axis that look only backwards and skip gaps."""

import numpy as np

from joulecast.data.series import Floats


def lagged(values: Floats, steps: int) -> Floats:
    """Negative `steps` look ahead."""
    length = values.shape[-1]
    moved = np.full(values.shape, np.nan)
    if abs(steps) < length:
        source = slice(max(-steps, 0), length - max(steps, 0))
        moved[..., max(steps, 0) : length + min(steps, 0)] = values[..., source]
    return moved


def trailing_sum(values: Floats, width: int) -> Floats:
    totals = np.cumsum(values, axis=-1)
    totals[..., width:] -= totals[..., :-width].copy()
    return totals


def trailing_mean(values: Floats, width: int) -> Floats:
    count = trailing_sum(np.isfinite(values) * 1.0, width)
    return trailing_sum(np.nan_to_num(values), width) / np.where(count > 0, count, np.nan)


def fading_mean(values: Floats, half_life: float, stride: int = 1) -> Floats:
    """The mean of every `stride`th value so far, at half the weight for each `half_life` strides of age."""
    sums = np.stack([np.nan_to_num(values), np.isfinite(values)])
    for at in range(stride, values.shape[-1], stride):
        block = sums[..., at : at + stride]
        block += 0.5 ** (1 / half_life) * sums[..., at - stride : at - stride + block.shape[-1]]
    return sums[0] / np.where(sums[1] > 0, sums[1], np.nan)


def recency(length: int, half_life: float) -> Floats:
    return 0.5 ** (np.arange(length)[::-1] / half_life)


def observed_median(values: Floats, axis: int = -1) -> Floats:
    """`np.nanmedian`, several times faster and without its warning."""
    if not values.shape[axis]:
        return np.full(values.sum(axis=axis).shape, np.nan)
    count = np.isfinite(values).sum(axis=axis, keepdims=True)
    middle = np.concatenate([np.maximum(count - 1, 0) // 2, count // 2], axis=axis)
    return np.take_along_axis(np.sort(values, axis=axis), middle, axis=axis).mean(axis=axis)
