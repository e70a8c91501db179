"""Looks in loaded data for what would spoil a forecast."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from joulecast.data.cell_notices import gap_cells, notices_about
from joulecast.data.entities import join
from joulecast.data.fiscal import in_years_ending
from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.reading.ledger import counted
from joulecast.data.resample import at_frequency
from joulecast.data.series import NO_ENTITY, Flags, Floats, Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Notice, listing
from joulecast.periods import Ordinals

TOPIC = "quality"
UNIT_JUMP = 7  # a little under ten, to allow for growth and season
LONE_JUMP = 50  # for a single value, which noise moves further than it moves a level
STALE_DAYS = 100
COPY_CORRELATION = 0.9995
FEWEST_COMPARED = 8


def quality_notices(warehouse: Warehouse, target: str, inputs: Sequence[str]) -> list[Notice]:
    goal = warehouse.series[target]
    notices = [*_gaps(goal), *_zeros(goal)]
    for name in dict.fromkeys([target, *inputs]):
        series = warehouse.series[name]
        if not series.values.size:
            continue
        if series.entities != NO_ENTITY:
            series = join(series, goal.entities)[0]
        notices += _accumulation(series) or _unit_jumps(series)
        if name != target and goal.values.size:
            notices += [] if name in warehouse.projections else _staleness(series, goal)
            notices += _copy(series, goal)
    return notices


def accumulates(series: Series) -> Flags:
    """For each entity, whether it rises all through a year and then starts again near zero."""
    season = series.frequency.per_year
    if season not in (4, 12) or series.values.shape[-1] <= season:
        return np.zeros(len(series.entities), dtype=bool)
    now, before = series.values[:, 1:], carried_forward(series.values)[:, :-1]
    known = np.isfinite(now) & (before > 0)
    resets = known & (now < before * (0.45 if season == 4 else 0.3))
    rises = known & (now > before)
    years = np.maximum(_years_spanned(series) - 1, 1)
    is_yearly = (resets.sum(axis=-1) >= 0.8 * years) & (resets.sum(axis=-1) <= 1.2 * (years + 1))
    return is_yearly & (rises.sum(axis=-1) >= np.maximum(0.92 * (known & ~resets).sum(axis=-1), season - 2))


def _years_spanned(series: Series) -> Ordinals:
    seen = np.isfinite(series.values)
    return (series.last_observed() - series.start - seen.argmax(axis=-1) + 1) // series.frequency.per_year


def _warning(series: Series, text: str, rows: ArrayLike = ()) -> list[Notice]:
    names = series.entities_where(rows)
    entity = names[0] if len(names) == 1 else ""
    return [Notice(TOPIC, f"{series.name}{series.naming(rows)} {text}", series.name, entity, warning=True)]


def _gaps(target: Series) -> list[Notice]:
    gaps = gap_cells(target)
    if not gaps.any():
        return []
    periods = listing(target.frequency.labels(target.periods[gaps.any(axis=0)]))
    text = f"lacks {counted(gaps.sum(), 'value')} within its history ({periods})."
    if gaps.sum() > np.isfinite(target.values).sum():
        text += f" That is most of them: check that the data are {target.frequency}."
    return _warning(target, text, gaps.any(axis=-1))


def _zeros(target: Series) -> list[Notice]:
    zeros = target.values == 0
    others = np.where(zeros, np.nan, target.values)
    is_far_from_zero = np.fmin.reduce(others, axis=-1, initial=np.inf) > 0.3 * np.abs(observed_mean(others))
    text = "is 0 in {periods} and far from it otherwise. If 0 means missing, list it under `missing`."
    return notices_about(target, zeros & is_far_from_zero[:, None], TOPIC, text, warning=True)


def _accumulation(series: Series) -> list[Notice]:
    revisions = sum(total.first == total.last for total in series.joint)
    if revisions > max(0.25 * np.isfinite(series.values).sum(), 3):
        return _warning(
            series, "is declared `year_to_date`, but often falls within a year. Check that it is."
        )
    rows = accumulates(series)
    text = "rises through each year and then starts again. If it is year to date, state `year_to_date: true`."
    return _warning(series, text, rows) if rows.any() else []


def _unit_jumps(series: Series) -> list[Notice]:
    """A step to a level far from all of the year before, or one value far from all around it."""
    width = min(max(series.frequency.per_year, 3), 30)
    filled = carried_forward(series.values)
    with np.errstate(all="ignore"):
        steps = np.abs(np.log(series.values[:, 1:] / filled[:, :-1]))
    is_amount = ~(series.values < 0).any(axis=-1, keepdims=True)  # ratios of temperatures mean nothing
    rows, columns = np.nonzero(is_amount & np.isfinite(steps) & (steps > np.log(UNIT_JUMP / 2)))
    padded = np.pad(series.values, ((0, 0), (width, width + 1)), constant_values=np.nan)
    around = padded[rows[:, None], columns[:, None] + 1 + np.arange(2 * width + 1)]
    before, value, after = around[:, :width], around[:, width : width + 1], around[:, width:-1]
    is_level = (_apart(before, after) > UNIT_JUMP / 2.5) & (np.isfinite(before).sum(axis=-1) >= 3)
    with np.errstate(all="ignore"):
        ratio = observed_mean(after) / observed_mean(before)
    is_level &= (np.maximum(ratio, 1 / ratio) > UNIT_JUMP) & (_apart(before, after) > _range(before) / 2)
    is_level &= (np.isfinite(after).sum(axis=-1) >= 3) | (_range(before) < 3)
    others = np.delete(around, width, axis=-1)
    is_lone = ~is_level & (_apart(others, value) > np.maximum(LONE_JUMP, _range(others)))
    texts = {
        "steps to a level many times higher or lower in {periods}. Check its unit there.": is_level,
        "is many times higher or lower in {periods} than before and after. Check its unit there.": is_lone,
    }
    notices = []
    for text, found in texts.items():
        cells = np.zeros(series.values.shape, dtype=bool)
        cells[rows[found], columns[found] + 1] = True
        notices += notices_about(series, cells, TOPIC, text, warning=True)
    return notices


def _apart(one: Floats, other: Floats) -> Floats:
    """The factor between the nearest values of two groups, or NaN unless all are positive."""
    (low, high), (other_low, other_high) = _extremes(one), _extremes(other)
    return np.maximum(low / other_high, other_low / high)


def _range(values: Floats) -> Floats:
    low, high = _extremes(values)
    return high / low


def _extremes(values: Floats) -> tuple[Floats, Floats]:
    low, high = np.fmin.reduce(values, axis=-1), np.fmax.reduce(values, axis=-1)
    return np.where(low > 0, low, np.nan), np.where(low > 0, high, np.nan)


def _staleness(series: Series, target: Series) -> list[Notice]:
    own, last = series.frequency, series.last_observed()
    day = int(target.release_lag.published(target.frequency, target.end))
    due = series.release_lag.last_published(own, day)
    is_stale = (
        (due - last > 1) & (own.last_day(due) - own.last_day(last) > STALE_DAYS) & (last >= series.start)
    )
    if series.entities == target.entities:  # an entity whose target stops too is no fault of the driver
        is_stale &= target.frequency.last_day(target.last_observed()) > own.last_day(last + 1)
    notices = []
    if is_stale.any():
        ends = own.span_label(last[is_stale].min(), last[is_stale].max())
        text = f"is stale: it ends in {ends}, and {target.name} in {target.frequency.label(target.end)}."
        notices += _warning(series, f"{text} Update it, or state its `release_lag`.", is_stale)
    width = max(own.per_year, 4)
    changes = np.diff(series.window(series.start, min(due, series.end)), axis=-1)
    if changes.shape[-1] >= 2 * width:
        had_moved = observed_mean(np.where(np.isfinite(changes), changes != 0, np.nan)[:, :-width]) > 0.5
        is_frozen = had_moved & (changes[:, -width:] == 0).all(axis=-1)
        text = "is stale: it repeats one value over its latest periods, as if it had been filled forward."
        notices += _warning(series, text, is_frozen) if is_frozen.any() else []
    return notices


def _copy(series: Series, target: Series) -> list[Notice]:
    rows = is_copy(series, target)
    text = f"is a copy of {target.name}, up to scale and timing. It flatters the backtest: remove it."
    return _warning(series.for_entities(target.entities), text, rows) if rows.any() else []


def is_copy(series: Series, target: Series) -> Flags:
    """For each of the target's entities, whether the series has its changes, at once or ahead of time."""
    series = in_years_ending(replace(series, aggregate=series.aggregate or "sum"), target.year_ends)
    slower = min(series.frequency, target.frequency, key=lambda frequency: frequency.per_year)
    driver, goal = (
        at_frequency(replace(each, aggregate=each.aggregate or "sum"), slower)
        for each in (series.for_entities(target.entities), target)
    )
    changes = np.diff(goal.values, axis=-1)
    found = np.zeros(len(target.entities), dtype=bool)
    for lead in {0, 1, slower.per_year}:
        own = np.diff(driver.window(goal.start - lead, goal.end - lead), axis=-1)
        both = np.isfinite(own) & np.isfinite(changes)
        x, y = (_centred(np.where(both, each, np.nan)) for each in (own, changes))
        with np.errstate(all="ignore"):
            correlation = observed_mean(x * y) / np.sqrt(observed_mean(x * x) * observed_mean(y * y))
        found |= (np.abs(correlation) > COPY_CORRELATION) & (both.sum(axis=-1) >= FEWEST_COMPARED)
        found |= ((own == changes) | ~both).all(axis=-1) & ((both & (changes != 0)).sum(axis=-1) >= 3)
    return found


def _centred(values: Floats) -> Floats:
    return values - observed_mean(values)[:, None]
