"""Finds the rows that add up to a given one, where chance could not have made them do so."""

import math

import numpy as np

from joulecast.data.series import Floats
from joulecast.periods import Ordinals

_TOLERANCES = (1e-3, 1e-4, 1e-5, 1e-7)  # of the whole: how far rounding may have moved it from the sum
_BEAM = 64
_ENOUGH_PATTERNS = 5
_LEAST_EVIDENCE = 20  # the log of the odds against chance


def parts_of(whole: Floats, rows: Floats) -> Ordinals | None:
    """The positions in `rows` (row, period) that sum to `whole`. The rows are in falling order of size.

    Some choice among many rows comes near any sum, so the tolerance tightens until a fit is evidence.
    """
    step = _last_digit(rows) / float(np.median(whole))
    for tolerance in dict.fromkeys(max(each, step) for each in _TOLERANCES):
        shares = rows / whole / tolerance
        visible = np.flatnonzero(np.linalg.norm(shares, axis=-1) > 1)[::-1]
        width = len(visible)
        # Least squares with each row's weight drawn toward a half, which costs the same at 0 and at 1.
        wanted = np.append(np.full(len(whole), 1 / tolerance), np.ones(width))
        terms = np.vstack([shares[visible].T, 2 * np.eye(width)])
        triangle = np.asarray(np.linalg.qr(np.column_stack([terms, wanted]), mode="r"))
        allowed = len(wanted) - triangle[-1, -1] ** 2
        if allowed < 0:
            break
        chosen = _nearest_choice(triangle[:-1, :-1], triangle[:-1, -1], allowed)
        sharpness = np.log(abs(triangle.diagonal()[:-1]) / 2)
        # Rows made of a few patterns, as allocated or invented data are, add up in all sorts of ways.
        is_varied = (sharpness > 1).sum() > min(width / 2, len(whole) / 2, _ENOUGH_PATTERNS)
        if (
            chosen is not None
            and is_varied
            and sharpness.sum() - math.log(math.comb(width, len(chosen))) > _LEAST_EVIDENCE
        ):
            return visible[chosen]
    return None


def _last_digit(values: Floats) -> float:
    """Rounded numbers often match exactly, so a fit closer than their last digit is no more evidence."""
    steps = (
        step
        for step in 10.0 ** np.arange(3, -7, -1)
        if np.allclose(values / step, (values / step).round(), 0, 1e-4)
    )
    return next(steps, 0.0)


def _nearest_choice(triangle: Floats, wanted: Floats, allowed: float) -> Ordinals | None:
    """A beam search, from the last column back, for those that sum to `wanted` within a squared error."""
    choices, left, costs = np.zeros((1, len(wanted)), dtype=bool), wanted[None], np.zeros(1)
    for column in reversed(range(len(wanted))):
        options = costs[:, None] + (left[:, column, None] - [0, triangle[column, column]]) ** 2
        best = np.argsort(options, axis=None, kind="stable")[: min(_BEAM, (options <= allowed).sum())]
        if not len(best):
            return None
        earlier, taken = np.divmod(best, 2)
        choices, costs = choices[earlier], options.ravel()[best]
        choices[:, column] = taken
        left = left[earlier] - np.outer(taken, triangle[:, column])
    return np.flatnonzero(choices[0])
