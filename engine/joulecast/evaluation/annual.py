"""Yearly values of a forecast, including the year that has already begun."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import seasonally_interpolated
from joulecast.data.resample import at_frequency
from joulecast.data.roster import Roster
from joulecast.data.series import Floats, Series
from joulecast.periods import Frequency, Ordinals

_BRIDGED_YEARS = 4


def forecast_years(actuals: Series, horizon: int) -> Ordinals:
    """The years that the forecast completes."""
    per_year = actuals.frequency.per_year
    return np.arange((actuals.end + 1) // per_year, (actuals.end + horizon + 1) // per_year)


def by_year(values: Floats, actuals: Series) -> Floats:
    """From (..., entity, horizon) to (..., entity, year). Gaps in the year that has begun are bridged."""
    per_year = actuals.frequency.per_year
    begun = actuals.between((actuals.end + 1) // per_year * per_year, actuals.end)
    past = np.broadcast_to(begun.values, (*values.shape[:-1], len(begun.periods)))
    if (gappy := np.isnan(begun.with_joint_shared().values).any(axis=-1)).any():
        known = actuals.with_joint_shared()
        # The bridge starts from each entity's last value, however long ago that was.
        first = min(actuals.end + 1 - _BRIDGED_YEARS * per_year, int(known.last_observed().min()))
        recent = known.window(first, actuals.end)[gappy]
        both = [np.broadcast_to(recent, (*values.shape[:-2], *recent.shape)), values[..., gappy, :per_year]]
        bridged = seasonally_interpolated(np.concatenate(both, axis=-1), per_year)
        past = past.copy()
        past[..., gappy, :] = bridged[..., recent.shape[-1] - len(begun.periods) : recent.shape[-1]]
        if actuals.aggregate == "sum":  # an entity adds nothing before it has begun
            past[..., (begun.periods >= known.start) & (begun.periods < known.first_observed()[:, None])] = 0
    whole = replace(begun, values=np.concatenate([past, values], axis=-1))
    return at_frequency(whole, Frequency.ANNUAL).values[..., : len(forecast_years(actuals, values.shape[-1]))]


def whole_years(actuals: Series, roster: Roster | None = None) -> Series:
    """The history by year, to the last year that has ended. With a `roster`, its totals too."""
    yearly = (roster.summed if roster else at_frequency)(actuals, Frequency.ANNUAL)
    return yearly.between(yearly.start, (actuals.end + 1) // actuals.frequency.per_year - 1)
