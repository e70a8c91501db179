"""A robust seasonal profile of the years before an origin. A network learns what departs from it."""

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Floats
from joulecast.data.trailing import observed_median

YEARS = 5


def yearly_changes(values: Floats, per_year: int) -> Floats:
    return values[..., per_year:] - values[..., :-per_year]


def steady_slope(recent: Floats, per_year: int) -> Floats:
    """(..., 1): the change per period. Steady growth counts in full, and erratic growth hardly."""
    changes = yearly_changes(recent, per_year)
    growth = np.nan_to_num(observed_median(changes, -1))[..., None]
    doubt = 2 * np.nan_to_num(observed_median(np.abs(changes - growth), -1))[..., None]
    return growth**3 / np.maximum(growth**2 + doubt**2, 1e-30) / per_year


def seasonal_profile(recent: Floats, per_year: int) -> Floats:
    """From whole years (..., year * season) to (..., season), starting with the season that comes next."""
    if per_year == 1:
        return np.zeros((*recent.shape[:-1], 1))
    growth = np.nan_to_num(observed_median(yearly_changes(recent, per_year), -1))
    flat = recent - growth[..., None] * np.arange(recent.shape[-1]) / per_year
    years = flat.reshape(*recent.shape[:-1], -1, per_year)
    profile = observed_median(years - observed_mean(years)[..., None], -2)
    departures = years - observed_median(years - profile[..., None, :], -1)[..., None]
    # A mean is steadier than a median, once outliers are pulled in to the usual scatter.
    centre = observed_median(departures, -2)[..., None, :]
    scatter = observed_mean(np.abs(departures - centre), (-2, -1))[..., None, None]
    profile = centre[..., 0, :] + observed_mean(np.clip(departures - centre, -2 * scatter, 2 * scatter), -2)
    profile = np.nan_to_num(profile - observed_mean(profile)[..., None])
    # What noise alone would produce is shrunk away, as it all is for a series that is already adjusted.
    noise = np.nan_to_num(2 * scatter[..., 0] ** 2 / years.shape[-2])
    return profile * np.maximum(1 - noise / np.maximum((profile**2).mean(-1, keepdims=True), 1e-30), 0)
