"""Finds the rows that add up to a given one, where chance could not have made them do so."""

import math

import numpy as np

from joulecast.data.series import Floats
from joulecast.periods import Ordinals

_TOLERANCES = (1e-3, 1e-4, 1e-5, 1e-7)  # of the whole: how far rounding may have moved it from the sum
_BEAM = 64
_LEAST_EVIDENCE = 20  # the log of the odds against chance


def parts_of(whole: Floats, rows: Floats) -> Ordinals | None:
    """The positions in `rows` (row, period) that sum to `whole`. The rows are in falling order of size.

    Some choice among many rows comes near any sum, so the tolerance tightens until a fit is evidence.
    """
    for tolerance in _TOLERANCES:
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
        sharpness = np.log(abs(triangle.diagonal()[:-1]) / 2).sum()
        if chosen is not None and sharpness - math.log(math.comb(width, len(chosen))) > _LEAST_EVIDENCE:
            return visible[chosen]
    return None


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
