"""The target's own past as the LSTM meets it: a robust baseline, and the departures from it."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from joulecast.data.gaps import carried_forward
from joulecast.data.series import Floats, Series
from joulecast.data.trailing import observed_median
from joulecast.models.networks.seasons import YEARS, seasonal_profile, steady_slope
from joulecast.models.networks.windows import usual_by_season
from joulecast.periods import Ordinals

LEVEL_MONTHS = 5
LATEST_WEIGHT = 0.4
"""The level is this much the latest value, and otherwise the median of the last few months."""


@dataclass(frozen=True)
class Past:
    """Arrays end in (entity, origin, step), on the target's relative scale."""

    values: Floats
    profile: Floats
    """The seasonal profile, starting with the season that comes next."""
    slope: Floats
    """The usual change from one period to the next."""

    @classmethod
    def of(cls, values: Floats, per_year: int, lookback: int) -> "Past":
        years = values[..., -YEARS * per_year :]
        return cls(
            values[..., -max(lookback, 2 * per_year + 1) :],
            seasonal_profile(years, per_year),
            steady_slope(years, per_year),
        )

    def followed_by(self, value: Floats) -> "Past":
        kept = np.broadcast_to(self.values[..., 1:], (*value.shape, self.values.shape[-1] - 1))
        values = np.concatenate([kept, value[..., None]], axis=-1)
        return Past(values, np.roll(self.profile, -1, axis=-1), self.slope)

    def baseline(self, origins: Ordinals) -> tuple[Floats, Floats]:
        """The next period's expected value, and the past less its season, slope and latest level."""
        per_year, ago = self.profile.shape[-1], np.arange(-self.values.shape[-1], 0)
        flat = self.values - (self.profile[..., ago % per_year] + self.slope * ago)
        recent = carried_forward(flat)[..., -ceil(per_year * LEVEL_MONTHS / 12) :]
        level = LATEST_WEIGHT * recent[..., -1] + (1 - LATEST_WEIGHT) * observed_median(recent, -1)
        return level + self.profile[..., 0], flat - level[..., None]


@dataclass(frozen=True)
class Line:
    """A level, season and slope for each entity, fixed at the end of training."""

    usual: Floats
    slope: Floats
    middle: float
    """The period at which the level holds."""

    @classmethod
    def of(cls, scaled: Series) -> "Line":
        per_year = scaled.frequency.per_year
        slope = steady_slope(scaled.window(scaled.end - YEARS * per_year + 1, scaled.end), per_year)
        return cls(usual_by_season(scaled), slope, scaled.end - (per_year - 1) / 2)

    def followed_by(self, value: Floats) -> "Line":
        return self

    def baseline(self, origins: Ordinals) -> tuple[Floats, None]:
        periods = origins + 1
        return self.usual[:, periods % self.usual.shape[1]] + self.slope * (periods - self.middle), None
