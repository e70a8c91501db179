"""The yearly results in the IAMC's wide format, as pyam and scenario databases read it."""

from pathlib import Path

import pandas as pd

from joulecast.results.csv import write_csv
from joulecast.results.tables import Results

_KEYS = {"model": "Model", "scenario": "Scenario", "entity": "Region", "target": "Variable"}
_SINGLE_SERIES = "Total"  # the format needs a region
_READ_AS_MISSING = ("NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan")  # by pyam


def write_iamc(results: Results, path: Path) -> None:
    """A row runs through the history and on through one model's forecast for one scenario."""
    years = results.with_total("annual")[[*_KEYS, "period", "value"]]
    if len(history := results.with_total("annual_history")):
        lines = results.with_total("forecast")[list(_KEYS)].drop_duplicates()
        years = pd.concat([lines.merge(history, on=["target", "entity"]), *[years] * bool(len(years))])
    years = years.dropna(subset="value").drop_duplicates([*_KEYS, "period"], keep="last")
    wide = years.pivot(index=list(_KEYS), columns="period", values="value").reset_index()
    units = {name: target.unit for name, target in results.record.targets.items()}
    wide.insert(len(_KEYS), "Unit", wide["target"].map(units))
    wide = wide.assign(model="Joulecast " + wide["model"], entity=wide["entity"].replace("", _SINGLE_SERIES))
    wide = wide.replace({column: {name: f"{name}_" for name in _READ_AS_MISSING} for column in _KEYS})
    with path.open("wb") as file:
        write_csv(wide.rename(columns=_KEYS), file)
