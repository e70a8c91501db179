"""Brings every layout to one: a row for each entity and period."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from joulecast.data.gaps import first_to_last
from joulecast.data.reading.dating import FREQUENCY_OF_UNIT, meanings_of
from joulecast.data.reading.grid import Grid, as_text, name_key, positions, refuse_oversized
from joulecast.data.reading.header import (
    Record,
    head_of,
    header_position,
    is_note,
    names_found,
    second_table,
    under_header,
)
from joulecast.data.reading.ledger import Ledger, quoted
from joulecast.data.reading.numbers import NumberStyle, is_text
from joulecast.data.series import Flags
from joulecast.errors import UserError, listing
from joulecast.spec.datasets import Dataset

_ANY_YEAR = "2000"
_WIDE_HEAD_ROWS = 40
_DIGIT, _WORD = r"\p{Nd}", r"\pL{3}"


@dataclass(frozen=True)
class Long:
    grid: Grid
    time: list[int]
    entity: list[int]
    values: dict[str, int]
    """Each variable's column."""
    across: int | None = None
    """The column that says under which heading of the file each value stood."""

    def heading(self, column: int, row: int) -> str:
        if self.across is None or (column not in self.values.values() and column != self.across):
            return self.grid.names[column]
        return str(self.grid.columns[self.across][row].as_py())


def wanted_names(dataset: Dataset) -> list[str]:
    values = [variable.column or name for name, variable in dataset.variables.items()]
    return [*dataset.time, *dataset.entity, *(values if dataset.layout == "long" else ())]


def value_columns(grid: Grid, dataset: Dataset) -> set[int]:
    """Those that may be read as numbers, as far as the header tells."""
    keys, wanted = (
        {at for name in names for at in positions(name, grid.names)}
        for names in ((*dataset.time, *dataset.entity), wanted_names(dataset))
    )
    return (wanted if dataset.layout == "long" and not dataset.sql else set(range(len(grid.names)))) - keys


def chosen_table(tables: Iterable[Grid], dataset: Dataset, ledger: Ledger) -> Grid | None:
    """Of a file's sheets or lists, the one that has the dataset's columns."""
    filled = [grid for grid in tables if len(grid) and grid.columns]
    if len(filled) < 2:
        return filled[0] if filled else None

    def fit(grid: Grid) -> tuple[int, bool]:
        head = [grid.names] if grid.names else head_of(grid)[:_WIDE_HEAD_ROWS]
        has_periods = dataset.layout == "wide" and _period_row(head, dataset) is not None
        return max(names_found(record, wanted_names(dataset)) for record in head), has_periods

    fits = [fit(grid) for grid in filled]
    best, *rivals = (grid for grid, own in zip(filled, fits, strict=True) if own == max(fits))
    if rivals:
        what = f"The data could be in any of: {listing((grid.sheet for grid in (best, *rivals)), 20)}."
        key = "sheet" if best.rows_are_lines else "table"
        raise UserError(replace(best, sheet="").problem(what, f"Name one as the dataset's `{key}`."))
    others = listing(grid.sheet for grid in filled if grid is not best)
    ledger.note(best, f"did not read {others}, which lacked the dataset's columns.")
    return best


def named(grid: Grid, dataset: Dataset, ledger: Ledger) -> Grid:
    """The rows below the header, with their columns' names."""
    if grid.names:
        return replace(grid, names=(*dataset.header, *grid.names[len(dataset.header) :])[: len(grid.names)])
    head = head_of(grid)
    position, names = header_position(head, wanted_names(dataset)), None
    if dataset.header_row:
        position = int(np.searchsorted(grid.rows, dataset.header_row))
        if position >= len(grid):
            raise UserError(grid.problem(f"There is no row {dataset.header_row}.", "Correct `header_row`."))
        head = grid.take(slice(position + 1)).records()
    if dataset.layout == "wide":
        skip = max(position - 1, 0) if dataset.header_row else 0
        if found := _period_row(head[skip:][:_WIDE_HEAD_ROWS], dataset):
            position, names = skip + found[0], found[1]
    elif dataset.header and not dataset.header_row:
        position, names = -1, ()
    names = head[position] if names is None else names
    ledger.skipped(grid, grid.rows[: max(position, 0)], "above the header")
    return under_header(grid, position, (*dataset.header, *names[len(dataset.header) :]))


def as_long(grid: Grid, dataset: Dataset, ledger: Ledger) -> Long:
    _require(grid, wanted_names(dataset))
    time, entity = ([grid.position(name) for name in names] for names in (dataset.time, dataset.entity))
    if (filled := with_years_filled(grid, time)) is not grid:
        ledger.note(grid := filled, f"an empty '{dataset.time[0]}' was read as the one above it.")
    conditions = [dataset.where, *(variable.where for variable in dataset.variables.values())]
    words = {
        name_key(word) for text in conditions for word in re.findall(r'(?<=")[^"]+(?=")|\w+', text or "")
    }
    rest = [
        at for at, name in enumerate(grid.names) if at not in time + entity and name_key(name) not in words
    ]
    if dataset.layout == "long":
        values = {
            name: grid.position(variable.column or name) for name, variable in dataset.variables.items()
        }
        across = list(values.values())
    elif dataset.layout == "wide":
        across = _period_columns(
            grid, dataset, [at for at in range(len(grid.names)) if at not in time + entity]
        )
        grid = _without_notes(grid, across, time + entity, ledger)
    else:
        across = _with_numbers(grid, [at for at in rest if grid.names[at]])
    unread = [
        grid.names[at] or f"column {at + 1}" for at in sorted({*rest} - {*across}) if _is_used(grid, at)
    ]
    if unread:
        ledger.note(grid, f"did not read the columns {listing(unread, 8)}.")
    if dataset.layout == "long":
        return Long(grid, time, entity, values)
    if not across:
        raise UserError(grid.problem("No column holds numbers.", "Check the dataset's `layout`."))
    heading, value = len(grid.columns), len(grid.columns) + 1
    time, entity = ([*time, heading], entity) if dataset.layout == "wide" else (time, [*entity, heading])
    return Long(_stacked(grid, across), time, entity, dict.fromkeys(dataset.variables, value), heading)


def _require(grid: Grid, names: Sequence[str]) -> None:
    problems = []
    for name in names:
        try:
            grid.position(name)
        except UserError as error:
            unnamed = " Name unnamed columns with `header`." if "" in grid.names[:3] else ""
            problems += [replace(problem, fix=problem.fix + unnamed) for problem in error.problems]
    if problems:
        raise UserError(*problems)


def _is_period(heading: str, dataset: Dataset) -> bool:
    found = meanings_of(f"{_ANY_YEAR} {heading}" if dataset.time else heading, dataset.time_format)
    return bool(heading) and any(
        FREQUENCY_OF_UNIT[meaning.unit].per_year >= dataset.frequency.per_year for meaning in found.values()
    )


def _period_row(head: Sequence[Record], dataset: Dataset) -> tuple[int, Record] | None:
    """The row of periods, and the columns' names."""

    def counted(names: Record) -> tuple[int, Record]:
        return len({name for name in names if _is_period(name, dataset)}), names

    options: list[tuple[int, int, Record]] = []
    wanted = wanted_names(dataset)
    for at in range(len(head)):
        count, names = max(map(counted, headings(head, at)), key=lambda option: option[0])
        if count and wanted and names_found(names, wanted) == len(wanted):
            return at, names
        options.append((count, at, names))
    most = max((count for count, _, _ in options), default=0)
    return next(((at, names) for count, at, names in options if count and count >= 0.7 * most), None)


def headings(head: Sequence[Record], at: int) -> tuple[Record, Record]:
    """A row as it stands, and with the row above it, where years stand over their months."""
    above = head[at - 1] if at else ("",) * len(head[at])
    joined = tuple(
        f"{year} {cell}" if cell and re.search(r"\d{4}", year) else cell or upper
        for year, upper, cell in zip(accumulate(above, _own_or_left), above, head[at], strict=True)
    )
    return head[at], joined


def with_years_filled(grid: Grid, time: Sequence[int]) -> Grid:
    """Printed tables give the year only beside its first month. Returns the same grid where they do not."""
    if len(time) < 2 or not is_text(grid.columns[time[0]].type):
        return grid
    years = as_text(grid.columns[time[0]])
    is_ditto = pc.and_(pc.equal(years, ""), pc.not_equal(as_text(grid.columns[time[1]]), ""))
    if not pc.any(is_ditto).as_py():
        return grid
    stated = pc.if_else(pc.match_substring_regex(years, r"\d{4}"), years, pa.scalar(None, pa.string()))
    filled = pc.if_else(is_ditto, pc.fill_null_forward(stated), years)
    return replace(grid, columns=[filled if at == time[0] else each for at, each in enumerate(grid.columns)])


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def _period_columns(grid: Grid, dataset: Dataset, candidates: list[int]) -> list[int]:
    flags = {f"{name}F" for name in grid.names}  # the FAO's Y2020F stands beside its Y2020
    periods = [at for at in candidates if _is_period(grid.names[at], dataset) and grid.names[at] not in flags]
    if not periods:
        what = f"No row has {dataset.frequency} periods running across it."
        raise UserError(grid.problem(what, "Check the dataset's `layout` and `frequency`."))
    for at in sorted(set(range(periods[0], len(grid.names))).intersection(candidates).difference(periods)):
        name = grid.names[at]
        is_summary = re.search(r"[^\W\d]{3}|\d{4}\D+\d{4}|[%年]", name) or meanings_of(name, None)
        if not is_summary and (name or at < periods[-1]) and _with_numbers(grid, [at]):
            what = f"Column {at + 1} holds numbers, but its heading {quoted(name)} is not a period."
            raise UserError(grid.problem(what, "Correct the heading, or remove the column."))
    return periods


def _without_notes(grid: Grid, periods: list[int], keys: list[int], ledger: Ledger) -> Grid:
    def repeats(columns: list[int]) -> Flags:
        return np.all(
            [np.asarray(pc.equal(as_text(grid.columns[at]), grid.names[at])) for at in columns], axis=0
        )

    counts = grid.matching(_DIGIT, periods).sum(axis=0)
    is_header = repeats(periods[:5]) & (len(periods) > 1)
    if keys and (is_other_header := repeats(keys) & ~repeats(periods[:5]) & (counts > 0)).any():
        raise second_table(grid, grid.rows[is_other_header][0])
    is_data = counts > 0
    is_inside = first_to_last(is_data)
    sparse = np.flatnonzero(counts <= len(periods) // 2)
    for row, record in zip(sparse, grid.take(sparse).records(), strict=True):
        # Words where numbers belong are kept, so that they are refused.
        words = [record[at] for at in periods if record[at] and NumberStyle().parse(record[at]) is None]
        has_key = any(record[at] for at in keys)
        is_faulty = has_key and any(is_inside[row] or word.startswith("#") for word in words)
        is_data[row] = (is_data[row] or is_faulty) and not is_note(record)
    is_data &= ~is_header
    ledger.skipped(grid, grid.rows[~is_data], "notes, headings and rows without a value")
    return grid.take(is_data)


def _stacked(grid: Grid, across: list[int]) -> Grid:
    """Adds the columns `across`, one under another, and their headings. Their own places stay empty."""
    refuse_oversized(grid.file, len(grid) * len(across), len(grid.columns) - len(across) + 2)
    repeated = np.tile(np.arange(len(grid)), len(across))
    nothing = pa.chunked_array([pa.nulls(len(repeated))])
    headings = pa.array([grid.names[at] for at in across]).take(np.repeat(np.arange(len(across)), len(grid)))
    moved = set(across)
    kept = [nothing if at in moved else column.take(repeated) for at, column in enumerate(grid.columns)]
    names = ["" if at in moved else name for at, name in enumerate(grid.names)]
    added = [name if not positions(name, names) else "" for name in ("heading", "value")]
    columns = [*kept, pa.chunked_array([headings]), pa.chunked_array([grid.stacked(across).combine_chunks()])]
    return replace(grid, columns=columns, names=(*names, *added), rows=grid.rows[repeated], widths=None)


def _with_numbers(grid: Grid, columns: list[int]) -> list[int]:
    is_number = grid.matching(_DIGIT, columns) & ~grid.matching(_WORD, columns)
    return [columns[at] for at in np.flatnonzero(is_number.any(axis=1))]


def _is_used(grid: Grid, column: int) -> bool:
    return bool(grid.names[column]) or bool(pc.any(pc.not_equal(as_text(grid.columns[column]), "")).as_py())
