"""Simulated data for tests. Nothing here is real."""

import numpy as np
import pandas as pd
import yaml

from joulecast.data.history import History
from joulecast.data.series import Series
from joulecast.periods import Frequency, Period


def series(name, values, start="2000-01", entities=None, **options):
    """`values` is (period,) for a single series or (entity, period) for a panel."""
    values = np.atleast_2d(np.asarray(values, dtype=float))
    first = Period.parse(start)
    entities = entities or (("",) if len(values) == 1 else tuple(f"E{row}" for row in range(len(values))))
    return Series(name, first.frequency, tuple(entities), first.ordinal, values, **options)


def history(values, start="2000-01", inputs=(), **options):
    target = series("demand", values, start, aggregate="sum", role="target")
    aligned = {each.name: each.for_entities(target.entities) for each in sorted(inputs, key=lambda s: s.name)}
    return History(target, aligned, **options)


def frame(*variables):
    """Series of one frequency as the long CSV layout that a spec reads."""
    first = variables[0]
    columns = {
        "region": np.repeat(first.entities, len(first.periods)),
        "period": np.tile(first.frequency.labels(first.periods), len(first.entities)),
    }
    return pd.DataFrame(columns | {each.name: each.values.ravel() for each in variables})


def economy(entities=3, years=10, seed=0):
    """Monthly demand driven by quarterly GDP, annual population and heating, from 2000."""
    rng = np.random.default_rng(seed)
    size = rng.uniform(1, 5, (entities, 1))
    gdp = 100 * size * np.exp(np.cumsum(rng.normal(0.008, 0.015, (entities, years * 4)), axis=1))
    people = 10 * size * np.exp(np.cumsum(rng.normal(0.01, 0.01, (entities, years)), axis=1))
    winter = np.cos(np.arange(years * 12) * np.pi / 6)
    heating = np.maximum(250 + 250 * winter + rng.normal(0, 40, (entities, years * 12)), 0)
    demand = np.repeat(gdp, 3, axis=1) ** 0.6 * np.repeat(people, 12, axis=1) ** 0.4
    demand *= np.exp(0.0005 * heating + rng.normal(0, 0.01, demand.shape))
    names = tuple(f"E{row}" for row in range(entities))
    return {
        Frequency.MONTHLY: frame(series("demand", demand, entities=names), series("heating", heating)),
        Frequency.QUARTERLY: frame(series("gdp", gdp, "2000Q1", names)),
        Frequency.ANNUAL: frame(series("people", people, "2000", names)),
    }


def write_economy(folder, tables=None, **overrides):
    """Writes `economy` with a spec for it, and returns the spec's path."""
    lags = {Frequency.MONTHLY: "0", Frequency.QUARTERLY: "1 month", Frequency.ANNUAL: "3 months"}
    datasets = {}
    for frequency, table in (tables or economy()).items():
        table.to_csv(folder / f"{frequency}.csv", index=False)
        datasets[str(frequency)] = {
            "path": f"{frequency}.csv",
            "frequency": str(frequency),
            "time": "period",
            "entity": "region",
            "release_lag": lags[frequency],
            "variables": {
                name: {"aggregate": "sum" if frequency is Frequency.MONTHLY else "mean"}
                for name in table.columns[2:]
            },
        }
    spec = {
        "datasets": datasets,
        "target": "demand",
        "drivers": ["gdp", "people"],
        "weather": {"heating": "heating"},
        "models": {"mlr": {"kind": "linear"}},
        "backtest": {"origins": ["2007-12", "2008-12"], "horizon": 12},
        "forecast": {"until": "2012-12"},
    }
    return write_spec(folder, {key: value for key, value in (spec | overrides).items() if value is not None})


def write_spec(folder, spec, name="spec.yaml"):
    path = folder / name
    path.write_text(
        spec if isinstance(spec, str) else yaml.safe_dump(spec, sort_keys=False), encoding="utf-8"
    )
    return path


def write_single(folder, columns, start="2000", name="spec.yaml", **sections):
    """One dataset of single series that all start in `start`. The first column is the target."""
    first = Period.parse(start)
    table = pd.DataFrame({key: pd.Series(values, dtype=float) for key, values in columns.items()})
    table.insert(0, "period", first.frequency.labels(first.ordinal + np.arange(len(table))))
    table.to_csv(folder / "data.csv", index=False)
    target, *drivers = columns
    variables = {key: {"aggregate": "sum"} for key in columns}
    dataset = {
        "path": "data.csv",
        "frequency": str(first.frequency),
        "time": "period",
        "variables": variables,
    }
    spec = {"datasets": {"data": dataset}, "target": target, "drivers": drivers, "intervals": False}
    return write_spec(folder, spec | {"backtest": {"origins": []}} | sections, name)


def pick(table, **wanted):
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def values_of(table, **wanted):
    return pick(table, **wanted)["value"].to_numpy()
