"""Loads a spec's datasets."""

import hashlib

import duckdb
import numpy as np
import pandas as pd

from joulecast.data.reported import differenced
from joulecast.data.series import KEY_SEPARATOR, Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Problem, Problems, UserError
from joulecast.periods import Period
from joulecast.spec.datasets import DataSpec


def load_datasets(spec: DataSpec) -> Warehouse:
    problems = Problems()
    series, projections, hashes = {}, {}, {}
    for source, dataset in spec.datasets.items():
        with problems.gather():
            path = dataset.path
            if not path.is_file():
                raise UserError(Problem(f"There is no file {path}.", key=("datasets", source, "path")))
            hashes[source] = hashlib.sha256(path.read_bytes()).hexdigest()
            parquet = path.suffix == ".parquet"
            table = (
                duckdb.read_parquet(str(path)) if parquet else duckdb.read_csv(path, all_varchar=True)
            ).df()
            codes, spellings = pd.factorize(table[dataset.time[0]].astype(str))
            periods = np.array([Period.parse(text).first(dataset.frequency) for text in spellings])[codes]
            keys = [table[column].astype(str) for column in dataset.entity] or [pd.Series([""] * len(table))]
            rows, entities = pd.factorize(
                pd.Series([KEY_SEPARATOR.join(parts) for parts in zip(*keys, strict=True)]), sort=True
            )
            if (repeated := pd.Series(periods * len(entities) + rows).duplicated()).any():
                at = int(repeated.argmax())
                first = int(((rows == rows[at]) & (periods == periods[at])).argmax())
                label = f"{entities[rows[at]]} {dataset.frequency.label(periods[at])}".strip()
                what = f"{label} is given twice, in rows {first + 2} and {at + 2}."
                raise UserError(Problem(what, "Correct or remove one.", file=path, line=at + 2))
            for name in dataset.variables:
                variable, start = spec.variables[name], int(periods.min())
                values = np.full((len(entities), periods.max() - start + 1), np.nan)
                values[rows, periods - start] = table[variable.column or name].astype(float)
                one = Series(
                    name,
                    dataset.frequency,
                    tuple(entities),
                    start,
                    values,
                    variable.aggregate,
                    dataset.release_lag,
                    fill=variable.fill,
                )
                one = differenced(one) if variable.year_to_date else one
                if dataset.actual_until:
                    last = dataset.actual_until.last(dataset.frequency)
                    projections[name] = one.between(last + 1, one.end)
                    one = one.until(last)
                series[name] = one.until(int(one.last_observed().max()))
    problems.raise_any()
    return Warehouse(series, projections, hashes)
