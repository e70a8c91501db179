"""Moves a series to another frequency."""

from dataclasses import replace

import numpy as np

from joulecast.data.gaps import carried_forward, latest_marked, observed_mean
from joulecast.data.series import Floats, Series
from joulecast.periods import Frequency, Ordinals

# Weekends and public holidays leave gaps of up to this many days in a complete daily series.
LONGEST_DAILY_GAP = 4


def at_frequency(series: Series, frequency: Frequency) -> Series:
    """Rolls a faster series up, or gives each period its slower period's value (a share, for a sum)."""
    if series.frequency == frequency:
        return series
    if series.frequency.per_year > frequency.per_year:
        return roll_up(series, frequency)
    steps = frequency.per_year // series.frequency.per_year
    values = np.repeat(series.values, steps, axis=-1) / (steps if series.aggregate == "sum" else 1)
    return replace(series, frequency=frequency, start=series.start * steps, values=values, joint=())


def roll_up(series: Series, frequency: Frequency) -> Series:
    """Aggregates to a slower frequency. A period that is not fully covered is missing, not low."""
    if series.frequency is Frequency.WEEKLY:
        series = _weeks_as_days(series)
    own = series.frequency
    first, last = (int(frequency.containing(own.first_day(end))) for end in (series.start, series.end))
    if not series.values.shape[-1]:
        return replace(series, frequency=frequency, start=first, joint=())
    edges = own.containing(frequency.first_day(np.arange(first, last + 2)))
    if series.aggregate == "sum":
        return replace(series, frequency=frequency, start=first, values=_sums(series, edges), joint=())
    values = series.window(int(edges[0]), int(edges[-1]) - 1)
    pieces = np.split(values, edges[1:-1] - edges[0], axis=-1)
    rolled = np.stack([_aggregated(piece, series) for piece in pieces], axis=-1)
    return replace(series, frequency=frequency, start=first, values=rolled, joint=())


def _sums(series: Series, edges: Ordinals) -> Floats:
    """Between each edge and the next. A joint total counts where it lies wholly inside."""
    values = series.values.copy() if series.joint else series.values
    row_of = series.rows_by_entity
    for entity, low, high, total in series.joint:
        if np.searchsorted(edges, low, "right") == np.searchsorted(edges, high, "right"):
            span = slice(low - series.start, high - series.start + 1)
            values[..., row_of[entity], span] = total / (high - low + 1)
    sums = np.add.reduceat(values, np.maximum(edges[:-1] - series.start, 0), axis=-1)
    return np.where((edges[:-1] >= series.start) & (edges[1:] <= series.end + 1), sums, np.nan)


def _aggregated(values: Floats, series: Series) -> Floats:
    if series.frequency is not Frequency.DAILY:
        if series.aggregate == "last":
            return values[..., -1]
        return values.max(axis=-1) if series.aggregate == "max" else values.mean(axis=-1)
    covered = np.arange(values.shape[-1]) - latest_marked(np.isfinite(values)) <= LONGEST_DAILY_GAP
    if series.aggregate == "last":
        return np.where(covered[..., -1], carried_forward(values)[..., -1], np.nan)
    result = np.fmax.reduce(values, axis=-1) if series.aggregate == "max" else observed_mean(values)
    return np.where(covered.all(axis=-1), result, np.nan)


def _weeks_as_days(series: Series) -> Series:
    values = np.repeat(series.values, 7, axis=-1) / (7 if series.aggregate == "sum" else 1)
    # A month's last week may end six days after the month does, and is not published before that.
    lag = replace(series.release_lag, days=series.release_lag.days + 6)
    start = int(Frequency.WEEKLY.first_day(series.start))
    return replace(series, frequency=Frequency.DAILY, start=start, values=values, release_lag=lag)
