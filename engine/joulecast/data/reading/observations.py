"""Reads a long table's cells as entities, periods and values, and accounts for every row that is not one."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from joulecast.data.reading.dating import FREQUENCY_OF_UNIT, Dates, UnclearPeriods, meanings_of, read_dates
from joulecast.data.reading.filters import rows_where
from joulecast.data.reading.grid import Coded, Indices, as_text, coded, name_key
from joulecast.data.reading.header import Record, is_note, second_table
from joulecast.data.reading.layouts import Long
from joulecast.data.reading.ledger import Ledger, counted, quoted, row_list
from joulecast.data.reading.numbers import NumberStyle, is_number, read_numbers
from joulecast.data.series import KEY_SEPARATOR, Flags, Floats
from joulecast.data.totals import SUMMARY
from joulecast.errors import Key, Problem, Problems, UserError, listing
from joulecast.periods import Frequency
from joulecast.spec.datasets import Dataset

MOST_FAULTS = 5
_THIRTEENTH = re.compile(r"\d{4}( ?M)?13")
_FISCAL_HEADING = re.compile(r"^fy(?![a-z])|fiscal|financial", re.IGNORECASE)


@dataclass(frozen=True)
class Observations:
    """One variable's values in one table. None is missing."""

    table: Long
    chosen: Indices | slice
    """Their positions in the table."""
    entity: Coded
    time: Coded
    dates: Dates
    values: Floats

    def position(self, index: int) -> int:
        return index if isinstance(self.chosen, slice) else int(self.chosen[index])


def observe(table: Long, dataset: Dataset, key: Key, ledger: Ledger) -> dict[str, Observations]:
    columns = table.grid.columns
    style = NumberStyle.of(
        table.grid, [columns[at] for at in set(table.values.values())], dataset.decimal, dataset.missing
    )
    with ThreadPoolExecutor(1) as pool:
        entity = pool.submit(_entities, table)
        prefix = "FY" if _FISCAL_HEADING.search(table.grid.names[table.time[0]]) else ""
        time = coded([columns[at] for at in table.time], lambda parts: _period_of(parts, prefix))
    reader = _Reader(table, dataset, ledger, style, entity.result(), time)
    kept = reader.data_rows()
    if dataset.where:
        kept = reader.filtered(kept, dataset.where, (*key, "where"))
    problems, found = Problems(), {}
    for name, variable in dataset.variables.items():
        with problems.gather():
            at = (*key, "variables", name, "where")
            found[name] = reader.variable(
                name, reader.filtered(kept, variable.where, at, name) if variable.where else kept
            )
    problems.raise_any()
    return found


@dataclass(frozen=True)
class _Reader:
    table: Long
    dataset: Dataset
    ledger: Ledger
    style: NumberStyle
    entity: Coded
    time: Coded

    def data_rows(self) -> Flags:
        """Leaves out titles, units, totals and footnotes. A row with a number and a bad period stays in."""
        grid = self.table.grid
        kept = self.time.where(self._is_period)
        if not kept.any():
            if filled := [at for at, label in enumerate(self.time.labels) if re.search(r"\d", label)]:
                raise UserError(self._bad_period(int((self.time.codes == filled[0]).argmax()), ""))
            raise UserError(
                grid.problem("The table has no row with a period.", "Check the file, and `time`.")
            )
        undated = np.flatnonzero(~kept)
        first, last = int(kept.argmax()), len(kept) - 1 - int(kept[::-1].argmax())
        skipped: dict[str, list[int]] = {}
        for at, record in zip(undated.tolist(), grid.take(undated).records(), strict=True):
            if why := self._why_no_data(record, at, is_inside=first < at < last):
                skipped.setdefault(why, []).append(at)
            else:
                kept[at] = True
        for why, places in skipped.items():
            self.ledger.skipped(grid, grid.rows[places], why)
        if (
            grid.widths is not None
            and (short := kept & (grid.widths <= max(self.table.values.values()))).any()
        ):
            text = f"too few fields in {row_list(grid.rows[short])}: the last columns were read as missing."
            self.ledger.note(grid, text, warning=True)
        return kept

    def _is_period(self, spelling: str) -> bool:
        found = meanings_of(spelling, self.dataset.time_format)
        return bool(found) and not self._is_thirteenth_month(spelling)

    def _is_thirteenth_month(self, spelling: str) -> bool:
        """The year's total, to the EIA and the BLS."""
        return self.dataset.frequency is Frequency.MONTHLY and bool(_THIRTEENTH.fullmatch(spelling))

    def _why_no_data(self, record: Record, at: int, is_inside: bool) -> str:
        if not any(record):
            return "blank"
        table, period = self.table, self.time.labels[self.time.codes[at]]
        names, columns = table.grid.names, table.values.values()
        is_header = is_inside and name_key(record[table.time[0]]) == name_key(names[table.time[0]])
        differs = any(
            record[column] and name_key(record[column]) != name_key(names[column]) for column in columns
        )
        if is_header and differs and table.across is None:
            raise second_table(table.grid, table.grid.rows[at])
        if not any(is_number(record[column]) for column in columns) or is_note(record):
            return "titles, units or notes"
        if SUMMARY.search(period or " ".join(record)) or self._is_thirteenth_month(period):
            return "totals"
        # As in: Rows exported,120
        is_remark = not is_inside and re.search("[ :]", period) and not re.search(r"\d", period)
        return "titles, units or notes" if is_remark else ""

    def filtered(self, kept: Flags, where: str, key: Key, variable: str = "") -> Flags:
        grid = self.table.grid
        style = replace(self.style, decimal=self.style.decimal or ".")
        meets = kept.copy()
        meets[kept] = rows_where(grid.take(kept), where, key, style)
        self.ledger.skipped(grid, grid.rows[kept & ~meets], f"not where {where}", variable)
        return meets

    def variable(self, name: str, kept: Flags) -> Observations:
        grid, column = self.table.grid, self.table.values[name]
        cells = grid.columns[column] if kept.all() else grid.columns[column].filter(pa.array(kept))
        style = self.style.for_column(cells, self.dataset.variables[name].unit)
        numbers = read_numbers(cells, style)
        values = numbers.values
        chosen: Indices | slice = slice(None) if kept.all() else np.flatnonzero(kept)
        faults = []
        if not (is_value := np.isfinite(values)).all():
            places = np.flatnonzero(kept)
            bad: Indices = places[np.isinf(values)]
            faults = [self._bad_value(at, column, style) for at in bad[:MOST_FAULTS]] + self._more(bad)
            if len(missing := places[np.isnan(values)]):
                marks = as_text(grid.columns[column].take(missing)).unique().to_pylist()
                shown = listing(quoted(mark) if mark else "empty" for mark in marks)
                count, rows = counted(len(missing), "cell"), row_list(grid.rows[missing])
                text = f"{name} is missing in {count} ({shown}), in {rows}."
                self.ledger.note(grid, text, name)
            chosen, values = places[is_value], values[is_value]
        if numbers.flags:
            flags = listing((f"{flag} ({count:,})" for flag, count in sorted(numbers.flags.items())), 10)
            self.ledger.note(grid, f"{name} carries the publisher's flags {flags}.", name)
        entity, time = self.entity.only(chosen), self.time.only(chosen)
        if not is_value.all() and (empty := sorted({*self.entity.only(kept).labels} - {"", *entity.labels})):
            text = f"{name} has no value at all for {listing(empty, 20)}, which it therefore leaves out."
            self.ledger.note(grid, text, name, warning=True)
        try:
            dates = read_dates(
                time.labels, self.dataset.frequency, self.dataset.time_format, self.dataset.fiscal_year
            )
        except UnclearPeriods as unclear:
            at = self._places(chosen, time.codes == unclear.position)[0]
            raise UserError(
                *faults, self._problem(at, self.table.time[-1], unclear.what, unclear.fix)
            ) from None
        if not dates.is_read.all():
            is_bad = ~dates.is_read[time.codes]
            bad, units = self._places(chosen, is_bad), (dates.units[code] for code in time.codes[is_bad])
            faults += [*map(self._bad_period, bad[:MOST_FAULTS], units), *self._more(bad)]
        if self.table.entity and "" in entity.labels:
            bad = self._places(chosen, ~entity.where(bool))
            fix = "Fill it in, or leave the row out with `where`."
            faults += [
                self._problem(at, self.table.entity[0], "The entity is empty.", fix)
                for at in bad[:MOST_FAULTS]
            ]
        if faults:
            raise UserError(*faults)
        for assumption in dates.assumed:
            self.ledger.note(grid, f"{assumption}.")
        return Observations(self.table, chosen, entity, time, dates, values)

    def _places(self, chosen: Indices | slice, flags: Flags) -> Indices:
        return np.arange(len(self.table.grid))[chosen][flags]

    def _bad_value(self, at: int, column: int, style: NumberStyle) -> Problem:
        cell = as_text(self.table.grid.columns[column][at : at + 1])[0].as_py()
        return self._problem(at, column, *style.fault(cell))

    def _bad_period(self, at: int, unit: str) -> Problem:
        spelling = self.time.labels[self.time.codes[at]]
        what = f"{quoted(spelling)} is not a period." if spelling else "The period is empty."
        fix = "Correct it, or state the dataset's `time_format`, such as %d/%m/%Y."
        if unit:
            what = f"{quoted(spelling)} is a {unit}, but the dataset is {self.dataset.frequency}."
            fix = f"State `frequency: {FREQUENCY_OF_UNIT[unit]}`, or leave such rows out with `where`."
        return self._problem(at, self.table.time[-1], what, fix)

    def _problem(self, at: int, column: int, what: str, fix: str) -> Problem:
        row = self.table.grid.rows[at]
        return self.table.grid.problem(
            f"Row {row}, column '{self.table.heading(column, at)}': {what}", fix, row
        )

    def _more(self, bad: Indices) -> list[Problem]:
        rest = self.table.grid.rows[bad[MOST_FAULTS:]]
        return [self.table.grid.problem(f"Likewise {row_list(rest)}.", "")] if len(rest) else []


def _period_of(parts: Sequence[str], prefix: str) -> str:
    return (prefix if parts[0].isdigit() else "") + " ".join(parts).strip()


def _entities(table: Long) -> Coded:
    if not table.entity:
        return Coded(np.zeros(len(table.grid), dtype=np.int8), [""])
    return coded([table.grid.columns[at] for at in table.entity], _crossed)


def _crossed(keys: Sequence[str]) -> str:
    return KEY_SEPARATOR.join(key.replace(KEY_SEPARATOR, "-") for key in keys) if all(keys) else ""
