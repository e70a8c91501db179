"""The warehouse as tables, and back: a run folder holds all the numbers that it was made from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from joulecast.data.series import Joint, Series
from joulecast.data.warehouse import Warehouse
from joulecast.periods import Period
from joulecast.results.record import VariableRecord
from joulecast.results.tables import Results


def data_tables(warehouse: Warehouse) -> dict[str, pd.DataFrame]:
    totals = [
        (name, entity, series.frequency.label(first), series.frequency.label(last), total)
        for name, series in warehouse.series.items()
        for entity, first, last, total in series.joint
    ]
    tables = {"source_data": warehouse.long_table()}
    if totals:
        tables["source_totals"] = pd.DataFrame(
            totals, columns=["variable", "entity", "first", "last", "total"]
        )
    return tables


def saved_warehouse(results: Results) -> Warehouse:
    history, projections = {}, {}
    totals = results.get("source_totals", pd.DataFrame(columns=["variable"]))
    for name, rows in results["source_data"].groupby("variable", sort=False):
        variable = results.record.variables[name]
        whole = _series(name, variable, rows, totals[totals["variable"] == name])
        last = Period.parse(variable.actual_until).ordinal if variable.actual_until else whole.end
        history[name] = whole.between(whole.start, last)
        if last < whole.end:
            projections[name] = whole.between(last + 1, whole.end)
    return Warehouse(history, projections, results.record.data_hashes)


def _ordinals(labels: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(labels)
    return np.array([Period.parse(label).ordinal for label in distinct], dtype=np.int64)[codes]


def _series(name: str, variable: VariableRecord, rows: pd.DataFrame, totals: pd.DataFrame) -> Series:
    joint = tuple(
        Joint(each.entity, Period.parse(each.first).ordinal, Period.parse(each.last).ordinal, each.total)
        for each in totals.itertuples()
    )
    periods = _ordinals(rows["period"])
    ends = [periods.min(), periods.max(), *(end for total in joint for end in (total.first, total.last))]
    entities = pd.Index(sorted({*rows["entity"], *(total.entity for total in joint)}))
    start = int(min(ends))
    values = np.full((len(entities), max(ends) - start + 1), np.nan)
    values[entities.get_indexer(rows["entity"]), periods - start] = rows["value"]
    whole = Series(name, variable.frequency, tuple(entities), start, values, variable.aggregate, variable.lag)
    return replace(whole, joint=joint, fill=variable.fill, year_ends=12 - variable.lag.early)
