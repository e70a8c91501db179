"""Cuts a variable into windows that hold only what was published at their own origin."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.history import History
from joulecast.data.scale import Scale
from joulecast.data.series import Floats, Series
from joulecast.data.weather import normal_weather, per_day
from joulecast.models.networks.scaling import bridged, relative_scale
from joulecast.models.networks.seasons import YEARS, seasonal_profile
from joulecast.periods import Ordinals


def gathered(series: Series, periods: Ordinals) -> Floats:
    """The values at an array of periods, NaN where the series does not reach."""
    first = int(periods.min())
    return series.window(first, int(periods.max()))[..., periods - first]


def during(series: Series, history: History, periods: Ordinals) -> Floats:
    """The value that holds in each of the target's `periods`."""
    return gathered(series, series.frequency.containing(history.frequency.first_day(periods)))


def ending_at(ends: Ordinals, steps: int) -> Ordinals:
    return ends[:, None] + np.arange(1 - steps, 1)


def usual_by_season(scaled: Series, seasonal: bool = True) -> Floats:
    """(entity, season): the level of the latest year, with the seasonal profile of the latest few."""
    per_year, end = scaled.frequency.per_year, scaled.end
    profile = seasonal_profile(scaled.window(end - YEARS * per_year + 1, end), per_year)
    profile = np.roll(profile, end + 1, axis=-1) * seasonal
    levels = scaled.with_values(carried_forward(scaled.values - profile[:, scaled.periods % per_year]))
    return profile + observed_mean(levels.window(end - per_year + 1, end))[:, None]


@dataclass(frozen=True)
class Baseline:
    """A variable's scale and its usual value in each season at the end of training, by entity."""

    relative: Scale
    usual: Floats
    """(entity, season)"""

    @classmethod
    def of(cls, series: Series, history: History) -> "Baseline":
        relative, per_year = relative_scale(series), series.frequency.per_year
        scaled = series.with_values(relative.levels(series.with_joint_shared().values))
        if series.is_weather:
            normal = series.with_values(
                normal_weather(series, history.normal, series.end + 1, series.end + per_year), series.end + 1
            )
            return cls(relative, np.roll(per_day(normal), normal.start, axis=-1))
        return cls(relative, usual_by_season(scaled, seasonal=series.role != "policy"))

    def departures(self, series: Series) -> Series:
        values = self.relative.levels(per_day(series) if series.is_weather else series.values)
        return series.with_values(values - self.usual[:, series.periods % series.frequency.per_year])


def latest_published(series: Series, history: History, origins: Ordinals) -> Ordinals:
    """For each origin, the variable's latest published period, up to the one that is to be predicted."""
    days = history.target.release_lag.published(history.frequency, origins)
    predicted = series.frequency.containing(history.frequency.first_day(origins + 1))
    first = min(series.release_lag.last_published(series.frequency, int(days[0])), predicted[0])
    dates = series.release_lag.published(series.frequency, np.arange(first, predicted[-1] + 1))
    return np.minimum(first - 1 + np.searchsorted(dates, days, "right"), predicted)


def published_windows(series: Series, history: History, origins: Ordinals, lookback: int) -> Floats:
    """(..., origin, step), ending with the latest period that each origin knows.

    A variable with a `fill` comes at the target's frequency instead, bridged within each window.
    """
    own, target = series.frequency, history.frequency
    known, steps = latest_published(series, history, origins), target.per_year // own.per_year
    if series.fill is None:
        return gathered(series, ending_at(known, max(ceil(lookback / steps), 2)))
    # A value sits in the last step of its period. The window first reaches back for one to start from.
    periods = ending_at(origins, lookback + 2 * target.per_year)
    stands = (periods % steps == steps - 1) & (periods // steps <= known[:, None])
    return bridged(np.where(stands, gathered(series, periods // steps), np.nan), series.fill)[..., -lookback:]
