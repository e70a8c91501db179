"""Lays a variable's observations out as entities by periods, and refuses any that is given twice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from joulecast.data.entities import Names, spelling_key
from joulecast.data.reading.grid import Grid, Indices
from joulecast.data.reading.ledger import Ledger, quoted
from joulecast.data.reading.observations import MOST_FAULTS, Observations
from joulecast.data.series import Joint, Series
from joulecast.data.totals import totals_by_name
from joulecast.errors import Problem, UserError, listing
from joulecast.periods import Frequency
from joulecast.spec.datasets import Dataset, Variable

MAX_SERIES_CELLS = 100_000_000
_BLOCK = 1 << 15  # rows at a time, so that their positions stay in the processor's cache


class _Positions(NamedTuple):
    """Where observations go in the flattened values. Negative for a span of periods."""

    part: Observations
    by_entity: Indices
    by_period: Indices

    def of(self, rows: slice) -> Indices:
        entities, periods = self.part.entity.codes[rows], self.part.time.codes[rows]
        return self.by_entity.take(entities) + self.by_period.take(periods)


def assembled(
    name: str,
    variable: Variable,
    parts: Sequence[Observations],
    dataset: Dataset,
    aliases: Names,
    ledger: Ledger,
) -> Series:
    frequency = dataset.frequency
    renamed = _entity_names(parts, aliases, ledger)
    entities = tuple(sorted(set(renamed.values())))
    row_of = {entity: row for row, entity in enumerate(entities)}
    start = min(int(part.dates.first.min()) for part in parts)
    length = max(int(part.dates.last.max()) for part in parts) - start + 1
    if len(entities) * length > MAX_SERIES_CELLS:
        what = (
            f"{name} has {len(entities):,} entities from {frequency.span_label(start, start + length - 1)}, "
            f"past the limit of {MAX_SERIES_CELLS:,} values."
        )
        raise UserError(parts[0].table.grid.problem(what, "Check `entity` and the periods, or use `where`."))
    values = np.full((len(entities), length), np.nan)
    spans, positions = [], []
    for part in parts:
        rows = np.array([row_of[renamed[label]] for label in part.entity.labels])
        is_span = (part.dates.first < part.dates.last) & (not variable.year_to_date)
        for at in np.flatnonzero(is_span[part.time.codes]).tolist() if is_span.any() else ():
            code, entity = part.time.codes[at], entities[rows[part.entity.codes[at]]]
            total = Joint(
                entity, int(part.dates.first[code]), int(part.dates.last[code]), float(part.values[at])
            )
            spans.append((total, part, at))
        positions.append(
            _Positions(part, rows * length, np.where(is_span, -values.size, part.dates.last - start))
        )
        for low in range(0, len(part.values), _BLOCK):
            places, amounts = positions[-1].of(slice(low, low + _BLOCK)), part.values[low : low + _BLOCK]
            if spans:
                places, amounts = places[places >= 0], amounts[places >= 0]
            values.reshape(-1)[places] = amounts
    is_unstated = not dataset.fiscal_year and any(part.dates.is_fiscal for part in parts)
    series = Series(
        name, frequency, entities, start, values, variable.aggregate,
        replace(dataset.release_lag, early=12 - dataset.year_ends),
        fill=variable.fill, year_ends=None if is_unstated else dataset.year_ends,
    )  # fmt: skip
    if np.count_nonzero(np.isfinite(values)) < sum(len(part.values) for part in parts) - len(spans):
        raise UserError(*_duplicates(series, parts, [each.of(slice(None)) for each in positions]))
    series = _with_spans(series, spans, ledger) if spans else series
    return _without_totals(series, parts[0].table.grid, ledger)


def _without_totals(series: Series, grid: Grid, ledger: Ledger) -> Series:
    """A row called Total that adds the others up is no entity. A system's peak is, even near their sum."""
    kept = np.ones(len(series.entities), dtype=bool)
    for total in totals_by_name(series) if series.aggregate != "max" else ():
        if total.times:
            kept &= ~total.rows
            ledger.note(
                grid, f"left out '{total.name}', which is the sum of the other entities.", series.name
            )
    return series.for_entities(series.entities_where(kept))


def _entity_names(parts: Sequence[Observations], aliases: Names, ledger: Ledger) -> dict[str, str]:
    """Each label's name in the results. Spellings of one name are merged if they never share a period."""
    renamed = {label: aliases.name_of(label) for part in parts for label in part.entity.labels}
    alike: dict[str, list[str]] = {}
    for label, name in renamed.items():
        alike.setdefault(spelling_key(name), []).append(label)
    for labels in alike.values():
        if len(labels) < 2 or len({renamed[label] for label in labels}) < 2:
            continue
        periods = {label: np.concatenate([_periods_of(label, part) for part in parts]) for label in labels}
        together = np.concatenate([np.unique(own) for own in periods.values()])
        shown, grid = listing(map(quoted, labels)), parts[0].table.grid
        if len(np.unique(together)) < len(together):
            ledger.note(grid, f"{shown} look alike but share periods, so they are kept apart.", warning=True)
            continue
        name = renamed[max(sorted(labels), key=lambda label: len(periods[label]))]
        renamed |= dict.fromkeys(labels, name)
        ledger.note(grid, f"{shown} were read as one entity, '{name}'.")
    return renamed


def _periods_of(label: str, part: Observations) -> Indices:
    return part.dates.last[part.time.codes[part.entity.where(label.__eq__)]]


def _with_spans(series: Series, spans: list[tuple[Joint, Observations, int]], ledger: Ledger) -> Series:
    """A total such as January and February's is kept for what its periods do not give one by one."""
    row_of = series.rows_by_entity
    joint: list[Joint] = []
    unused = []
    for total, part, at in sorted(spans, key=lambda span: span[0]):
        own = series.values[row_of[total.entity], total.first - series.start : total.last - series.start + 1]
        unknown = np.flatnonzero(np.isnan(own))
        if series.aggregate != "sum" or not len(unknown) or np.ptp(unknown) >= len(unknown):
            unused.append(series.frequency.span_label(total.first, total.last))
        elif joint and joint[-1].entity == total.entity and joint[-1].last >= total.first:
            row = part.table.grid.rows[part.position(at)]
            what = f"Row {row}: {quoted(part.time.labels[part.time.codes[at]])} overlaps another span."
            fix = "If the values accumulate, state `year_to_date: true`. Otherwise remove one."
            raise UserError(part.table.grid.problem(what, fix, row))
        else:
            first, last = total.first + int(unknown[0]), total.first + int(unknown[-1])
            joint.append(Joint(total.entity, first, last, total.total - float(np.nansum(own))))
    if unused:
        why = (
            "their periods are given one by one"
            if series.aggregate == "sum"
            else "it has no `aggregate: sum`"
        )
        text = f"left out {series.name}'s values for {listing(dict.fromkeys(unused))}, since {why}."
        ledger.note(spans[0][1].table.grid, text, series.name, warning=series.aggregate is None)
    for entity, first, last, amount in joint:
        if first == last:
            series.values[row_of[entity], first - series.start] = amount
    return replace(series, joint=tuple(total for total in joint if total.first < total.last))


def _duplicates(series: Series, parts: Sequence[Observations], places: Sequence[Indices]) -> list[Problem]:
    everywhere = np.concatenate(places)
    counts = np.bincount(everywhere[everywhere >= 0])
    repeated = np.flatnonzero(counts > 1)
    bounds = np.cumsum([0, *map(len, places)])
    problems = []
    for place in repeated[: MOST_FAULTS if len(repeated) <= MOST_FAULTS else 1]:
        row, step = divmod(int(place), series.values.shape[-1])
        both = np.flatnonzero(everywhere == place)[:2]
        owners = np.searchsorted(bounds, both, "right") - 1
        cells = [(parts[owner], int(at - bounds[owner])) for owner, at in zip(owners, both, strict=True)]
        entity = f" for '{series.entities[row]}'" if series.entities[row] else ""
        subject = f"The period {series.frequency.label(series.start + step)}{entity}"
        others = f" So are {len(repeated) - 1:,} more." if len(repeated) > MOST_FAULTS else ""
        problems.append(_duplicate(subject, others, series.frequency, *cells))
    return problems


def _duplicate(subject: str, others: str, frequency: Frequency, *cells: tuple[Observations, int]) -> Problem:
    (earlier, _), (later, _) = cells
    table, grid = later.table, later.table.grid
    rows = [part.table.grid.rows[part.position(at)] for part, at in cells]
    spellings = [part.time.labels[part.time.codes[at]] for part, at in cells]
    where, fix = f"in rows {rows[0]} and {rows[1]}", "Correct or remove one."
    if earlier is not later:
        where = f"in row {rows[1]} and in row {rows[0]} of {earlier.table.grid.title}"
    elif rows[0] == rows[1]:
        where = f"in two columns of row {rows[0]}"
    else:
        one, other = grid.take(np.array([part.position(at) for part, at in cells])).records()
        used = {*table.time, *table.entity, *table.values.values()}
        differing = [
            at for at, name in enumerate(grid.names) if name and at not in used and one[at] != other[at]
        ]
        if others and differing:
            names = listing((f"'{grid.names[at]}' ({one[at]}, {other[at]})" for at in differing), 3)
            fix = f"The rows differ in {names}: pick one with `where`, or add the column to `entity`."
    if spellings[0] != spellings[1]:
        where += f" (as {quoted(spellings[0])} and {quoted(spellings[1])})"
        fix += f" If the file is finer than {frequency}, state its own `frequency`, or sum it with `sql`."
    return grid.problem(f"{subject} is given twice, {where}.{others}", fix, rows[1])
