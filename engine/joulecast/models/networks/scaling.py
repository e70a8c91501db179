"""Puts each entity's values on a scale on which entities of any size can share a network."""

from dataclasses import dataclass

import numpy as np

from joulecast.data.gaps import carried_forward, interpolated, observed_mean
from joulecast.data.series import Flags, Floats, Series

LEAST_SPREAD = 1e-6  # below this a variable is constant, and what is left is rounding


@dataclass(frozen=True)
class Relative:
    """A scale on which a difference is a relative change. Arrays end in (entity, period).

    It is the logarithm for an entity whose values were all positive, and a share of their mean size for
    any other. Far below the least value seen the logarithm goes on as a line, so a later 0 is a value too.
    """

    logged: Flags
    unit: Floats

    @classmethod
    def of(cls, series: Series, logs: bool = True) -> "Relative":
        values = series.values
        least = np.fmin.reduce(values, axis=-1, initial=np.inf)[:, None]
        if series.is_weather or series.role == "policy":  # a degree or a point is the same for every entity
            return cls(np.zeros(least.shape, bool), np.ones(least.shape))
        logged = logs & (least > 0) & np.isfinite(least)
        size = observed_mean(np.abs(values))[:, None]
        # An entity that has no value yet has no scale, and its later values stay masked.
        return cls(logged, np.where(logged, least / 100, np.where(size == 0, 1, size)))

    def apply(self, values: Floats) -> Floats:
        shares = values / self.unit
        return np.where(self.logged & (shares > 1), 1 + np.log(np.maximum(shares, 1)), shares)

    def undo(self, scaled: Floats) -> Floats:
        curved = self.logged & (scaled > 1)
        return self.unit * np.where(curved, np.exp(np.where(curved, scaled, 1) - 1), scaled)

    def as_share(self, values: Floats) -> Floats:
        """The relative error that a small error of 1 on this scale makes at each value."""
        return np.where(self.logged, 1, self.unit / np.where(values == 0, np.nan, np.abs(values)))


def spread(deviations: Floats, axis: int | tuple[int, ...]) -> Floats:
    """The mean absolute deviation, which outliers move less than they move a standard deviation."""
    return np.fmax(observed_mean(np.abs(deviations), axis), LEAST_SPREAD)


def bridged(values: Floats, fill: str | None) -> Floats:
    """Applies a variable's `fill`. After the last value there is nothing to lean toward, so it is held."""
    if fill is None:
        return values
    return carried_forward(interpolated(values) if fill == "linear" else values)
