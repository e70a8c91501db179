"""Simulated monthly demand with a spec that reads it, tidy or in the shapes that real jobs take."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

LAST_YEAR = 2019
ONE_FIT = {"backtest": {"origins": []}, "intervals": False}
_REQUIRED = {"ensemble": {"members": ["structural", "seasonal_naive"]}}


@dataclass(frozen=True)
class Shape:
    years: int = 15
    until: int = LAST_YEAR
    """An earlier year cuts the same series short."""
    driven: bool = True
    """With a driver and weather."""
    ragged: bool = False
    """Series start anywhere in the first two thirds, and one in ten ends up to three years early."""
    gaps: float = 0
    """The share of values that are missing."""
    name: str = "F{number:05}"
    wide: bool = False
    """One column for each entity."""
    sections: dict[str, object] = field(default_factory=dict)
    """What the spec says besides."""


def _scenarios(count: int) -> dict[str, object]:
    faster = {
        f"s{number}": {"extends": "base", "drivers": {"output": {"growth": f"{number / 10}%"}}}
        for number in range(1, count)
    }
    return {"scenarios": {"base": {}, **faster}, "forecast": {"horizon": 12, "accept_ignored": ["output"]}}


_CROSSED = "Station {station:04}/Class {position}"
_MONTHLY_ORIGINS = {"first": f"{LAST_YEAR - 3}-01", "last": f"{LAST_YEAR - 1}-12", "every": 1}
SHAPES = {
    "tidy": Shape(),
    "ragged": Shape(ragged=True),
    "gaps": Shape(gaps=0.05),
    "long_names": Shape(name="Feeder {number} of " + "the northern distribution area, " * 6 + "配电"),
    "wide": Shape(wide=True, driven=False),
    "bottom_up": Shape(name=_CROSSED, sections={"hierarchy": {}}),
    "mint": Shape(name=_CROSSED, sections={"hierarchy": {"reconcile": "mint"}}),
    "36_origins": Shape(sections={"backtest": {"origins": _MONTHLY_ORIGINS, "refit_every": 12}}),
    "20_scenarios": Shape(sections=_scenarios(20)),
    "60_years": Shape(years=60),
    "30_years_ahead": Shape(sections={"forecast": {"horizon": 360}}),
    "excel": Shape(sections={"exports": ["excel"]}),
}


def simulated(folder: Path, count: int, kind: str, shape: Shape) -> Path:
    """Series of different sizes, trends, seasons and noise, in data.csv. Returns the spec."""
    columns = _values(count, shape)
    names = [shape.name.format(number=each, station=each // 5, position=each % 5) for each in range(count)]
    months = pd.date_range(end=f"{LAST_YEAR}-12", periods=12 * shape.years, freq="MS").strftime("%Y-%m-%d")
    dataset: dict[str, object] = {"path": "data.csv", "frequency": "monthly", "time": "ds"}
    if shape.wide:
        table = pd.DataFrame(columns["y"].T, months.rename("ds"), names)
        dataset["layout"] = "entities_across"
    else:
        index = pd.MultiIndex.from_product([names, months], names=["unique_id", "ds"])
        table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index)
        dataset["entity"] = "unique_id"
    table.dropna(how="all").to_csv(folder / "data.csv")
    spec = {
        "datasets": {"feeders": dataset | {"variables": {name: {"aggregate": "sum"} for name in columns}}},
        "target": "y",
        "models": {kind: {"kind": kind, **_REQUIRED.get(kind, {})}},
        "forecast": {"horizon": 12},
    }
    spec |= {"drivers": ["output"], "weather": {"heating": "heating"}} if shape.driven else {}
    return written(folder, spec | shape.sections)


def written(folder: Path, spec: dict[str, object]) -> Path:
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    return folder / "spec.yaml"


def _values(count: int, shape: Shape) -> dict[str, np.ndarray]:
    random, months = np.random.default_rng(count), np.arange(12 * shape.years)

    def each(low: float, high: float) -> np.ndarray:
        return random.uniform(low, high, (count, 1))

    noise = random.normal(size=(3, count, len(months)))
    economy = each(-0.001, 0.004) * months + 0.005 * noise[0].cumsum(axis=1)
    heating = np.maximum(200 + 250 * np.cos(months * np.pi / 6 + each(-0.5, 0.5)) + 30 * noise[1], 0)
    demand = np.exp(each(2, 9) + economy + each(0.0002, 0.001) * heating + each(0.005, 0.04) * noise[2])
    columns = {"y": demand} | ({"output": 100 * np.exp(economy), "heating": heating} if shape.driven else {})
    last = len(months) - (each(0, 1) < 0.1) * each(0, 36)
    outside = shape.ragged & ((months < each(0, 2 / 3) * len(months)) | (months > last))
    outside |= months >= len(months) - 12 * (LAST_YEAR - shape.until)
    return {
        name: np.where(outside | (random.random(values.shape) < shape.gaps), np.nan, values.round(3))
        for name, values in columns.items()
    }
