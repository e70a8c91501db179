"""Yearly values of a forecast, including the year that has already begun."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import seasonally_interpolated
from joulecast.data.resample import at_frequency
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
        recent = actuals.with_joint_shared().window(actuals.end + 1 - _BRIDGED_YEARS * per_year, actuals.end)[
            gappy
        ]
        both = [np.broadcast_to(recent, (*values.shape[:-2], *recent.shape)), values[..., gappy, :per_year]]
        bridged = seasonally_interpolated(np.concatenate(both, axis=-1), per_year)
        past = past.copy()
        past[..., gappy, :] = bridged[..., recent.shape[-1] - len(begun.periods) : recent.shape[-1]]
    whole = replace(begun, values=np.concatenate([past, values], axis=-1))
    return at_frequency(whole, Frequency.ANNUAL).values[..., : len(forecast_years(actuals, values.shape[-1]))]


def whole_years(actuals: Series) -> Series:
    """The history by year, to the last year that has ended."""
    yearly = at_frequency(actuals, Frequency.ANNUAL)
    return yearly.between(yearly.start, (actuals.end + 1) // actuals.frequency.per_year - 1)
