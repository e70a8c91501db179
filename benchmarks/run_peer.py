"""Runs one peer on the folds that accuracy.py exported. It runs in the peers' own environment."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

NAME, FOLDER = sys.argv[1], Path(sys.argv[2])
PANEL, FOLDS = pd.read_parquet(FOLDER / "panel.parquet"), json.loads((FOLDER / "folds.json").read_text())
PANEL["timestamp"] = PANEL["timestamp"].astype("datetime64[ns]")
KEYS = ["item_id", "timestamp"]
INPUTS = [name for name in PANEL if name not in (*KEYS, "target")]
MODES = {"as_known": []} | ({"actual": INPUTS} if INPUTS else {})
HORIZON, FREQUENCY = FOLDS["horizon"], {12: "MS", 4: "QS", 1: "YS"}[FOLDS["per_year"]]


def folds(inputs: list[str]) -> Iterator[tuple[pd.DataFrame, pd.DataFrame | None]]:
    """As known, a peer gets the target's past. With actual drivers, it also gets every input throughout."""
    for origin in pd.to_datetime(FOLDS["origins"]):
        later = PANEL["timestamp"].isin(pd.date_range(origin, periods=HORIZON + 1, freq=FREQUENCY)[1:])
        past = PANEL.loc[PANEL["timestamp"] <= origin, [*KEYS, "target", *inputs]]
        yield past, PANEL.loc[later, [*KEYS, *inputs]] if inputs else None


def auto_ets() -> Iterator[pd.DataFrame]:
    from statsforecast import StatsForecast
    from statsforecast.models import AutoETS

    engine = StatsForecast([AutoETS(season_length=FOLDS["per_year"], alias="value")], FREQUENCY, n_jobs=-1)
    for past, _ in folds([]):
        found = engine.forecast(HORIZON, past, id_col="item_id", time_col="timestamp", target_col="target")
        yield found.assign(mode="as_known")


def chronos() -> Iterator[pd.DataFrame]:
    from chronos import Chronos2Pipeline

    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
    for mode, inputs in MODES.items():
        for past, future in folds(inputs):
            found = pipeline.predict_df(
                past, future, prediction_length=HORIZON, quantile_levels=[0.5], cross_learning=True
            )
            yield found.assign(value=found["0.5"], mode=mode)


def autogluon() -> Iterator[pd.DataFrame]:
    from autogluon.timeseries import TimeSeriesPredictor

    models = {name: {} for name in ("SeasonalNaive", "AutoETS", "Theta", "RecursiveTabular", "DirectTabular")}
    models["Chronos2"] = {"model_path": "amazon/chronos-2"}
    for mode, inputs in MODES.items():
        with TemporaryDirectory() as scratch:
            predictor = TimeSeriesPredictor(
                prediction_length=HORIZON,
                freq=FREQUENCY,
                eval_metric="MAPE",
                known_covariates_names=inputs,
                path=scratch,
                verbosity=0,
            )
            predictor.fit(next(folds(inputs))[0], hyperparameters=models, num_val_windows=2)
            if missing := len(models) + 1 - len(predictor.model_names()):
                sys.exit(f"{missing} of AutoGluon's models did not train: {predictor.model_names()}")
            for past, future in folds(inputs):
                found = pd.DataFrame(predictor.predict(past, known_covariates=future)).reset_index()
                yield found.assign(value=found["mean"], mode=mode)


if __name__ == "__main__":
    forecasts = pd.concat({"AutoETS": auto_ets, "Chronos-2": chronos, "AutoGluon": autogluon}[NAME]())
    forecasts[[*KEYS, "mode", "value"]].to_parquet(FOLDER / "forecasts.parquet")
