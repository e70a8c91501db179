"""Error measures over rows of forecasts and actuals."""

import numpy as np
import pandas as pd

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Floats

MEASURES = ["mape", "rmse", "mase", "bias", "coverage80", "coverage95", "forecasts"]


def naive_error(past: Floats, season_length: int) -> Floats:
    """What MASE divides by: each entity's mean absolute change on the year before. NaN if there is none."""
    error = observed_mean(abs(past[:, season_length:] - past[:, :-season_length]))
    error = np.where(np.isnan(error), observed_mean(abs(np.diff(past, axis=-1))), error)
    return np.where(error > 0, error, np.nan)


def losses(rows: pd.DataFrame) -> pd.DataFrame:
    """One row's part in each measure. `rows` has actual and value, and perhaps scale and the bounds."""
    actual, error = rows["actual"], rows["value"] - rows["actual"]
    parts = {"mape": 100 * error.abs() / actual.abs().where(actual != 0), "rmse": error**2, "bias": error}
    parts["mase"] = error.abs() / rows.get("scale", np.nan)
    for level in (80, 95):
        low, high = rows.get(f"lo{level}", np.nan), rows.get(f"hi{level}", np.nan)
        slack = 1e-9 * actual.abs()  # an exact forecast is inside its interval of no width
        parts[f"coverage{level}"] = 100 * actual.between(low - slack, high + slack) + 0 * low
    return pd.DataFrame(parts, copy=False)


def score(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    return scores_of(tallied(rows, by))


def tallied(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The `sum` and `count` of each loss. Unlike scores, these add up from small groups to larger ones."""
    parts = losses(rows)
    parts["zeros"] = rows["actual"] == 0
    groups = parts.groupby([rows[name] for name in by], sort=False)
    return pd.concat({"sum": groups.sum(), "count": groups.count()}, axis=1)


def scores_of(tallies: pd.DataFrame) -> pd.DataFrame:
    sums, counts = tallies["sum"], tallies["count"]
    scores = (sums / counts).assign(forecasts=counts["zeros"], zeros=sums["zeros"])
    scores["rmse"] **= 0.5
    scores["mape"] = scores["mape"].where(scores["zeros"] == 0)
    undefined = "MAPE is undefined: " + scores["zeros"].astype(str) + " of the actual values are zero. "
    flat = np.where(scores["mase"].isna(), "MASE is undefined: the history never changes.", "")
    scores["note"] = (undefined.where(scores["zeros"] > 0, "") + flat).str.strip()
    return scores[[*MEASURES, "note"]].reset_index()


def ranking_measure(rows: pd.DataFrame) -> str:
    """The first of MAPE, MASE and RMSE that these rows define."""
    if (rows["actual"] != 0).all():
        return "mape"
    return "mase" if rows["scale"].notna().any() else "rmse"
