"""Reads one dataset into series, as its source reports them."""

import hashlib

from joulecast.data.entities import Names
from joulecast.data.reading.assembly import assembled
from joulecast.data.reading.filters import queried
from joulecast.data.reading.grid import Grid
from joulecast.data.reading.layouts import as_long, chosen_table, named, value_columns
from joulecast.data.reading.ledger import Ledger
from joulecast.data.reading.numbers import NumberStyle
from joulecast.data.reading.observations import Observations, observe
from joulecast.data.reading.sources import parts_of
from joulecast.data.reading.split_numbers import refuse_split_numbers
from joulecast.data.series import Series
from joulecast.errors import Key, Problem, Problems, UserError
from joulecast.spec.datasets import Dataset, Variable


def read_dataset(
    dataset: Dataset, variables: dict[str, Variable], key: Key, aliases: Names, ledger: Ledger
) -> tuple[dict[str, Series], str]:
    """The series, and the source's SHA-256: for several files, that of their hashes in order."""
    grids, hashes = _tables(dataset, key, ledger)
    problems = Problems()
    observed: list[dict[str, Observations]] = []
    for grid in grids:
        with problems.gather():
            observed.append(observe(as_long(grid, dataset, ledger), dataset, key, ledger))
    problems.raise_any()
    series = {}
    for name, variable in dataset.variables.items():
        with problems.gather():
            parts = [table[name] for table in observed if len(table[name].values)]
            if not parts:
                is_filtered = variable.where or dataset.where
                fix = (
                    "Check `where`: text must match exactly."
                    if is_filtered
                    else "Check its column in the file."
                )
                raise UserError(Problem(f"No value of '{name}' was found.", fix, (*key, "variables", name)))
            series[name] = assembled(name, variables[name], parts, dataset, aliases, ledger)
    problems.raise_any()
    return series, hashlib.sha256("".join(hashes).encode()).hexdigest() if hashes[1:] else hashes[0]


def _tables(dataset: Dataset, key: Key, ledger: Ledger) -> tuple[list[Grid], list[str]]:
    grids, hashes, sql = [], [], dataset.sql
    for part in parts_of(dataset, key, ledger):
        grid = chosen_table(part.tables, dataset, ledger)
        if grid is None or not len(grid := named(grid, dataset, ledger)):
            raise UserError(
                Problem("The table has no rows of data.", "Check the source.", key, file=part.file)
            )
        if not dataset.separator:
            refuse_split_numbers(grid, value_columns(grid, dataset))
        grids.append(grid)
        hashes.append(part.sha256)
        sql = None if part.is_queried else sql
    if sql:
        styles = [NumberStyle.of(grid, grid.columns, dataset.decimal, dataset.missing) for grid in grids]
        grids = [queried(grids, styles, sql, (*key, "sql"))]
        if not len(grids[0]):
            raise UserError(Problem("The query gives no rows.", "Check its conditions.", (*key, "sql")))
    return grids, hashes
