"""The tables of the backtest."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from joulecast.data.series import Floats
from joulecast.evaluation.comparison import diebold_mariano
from joulecast.evaluation.scores import MEASURES, losses, naive_error, ranking_measure, scores_of, tallied
from joulecast.plan.execute import Done
from joulecast.plan.plan import Explained, ModelPlan
from joulecast.results.record import ModelRecord
from joulecast.tabulate.frames import Pieces, bound_columns, gathered, long_table

_WORKING_COLUMNS = ["scale", "is_entity"]


def backtest_rows(plans: Mapping[str, ModelPlan], done: Done) -> pd.DataFrame:
    """Every scored forecast of one target, with what MASE divides it by."""

    def pieces() -> Pieces:
        forecaster = next(iter(plans.values())).forecaster
        target, schedule = forecaster.history.target, forecaster.study.schedules[forecaster.target]
        roster, frequency = forecaster.tested_roster, target.frequency
        tree = roster.everyone
        summed, trees = roster.summed(target), {fold: roster.at(fold.origin) for fold in schedule.scored}
        scales = {
            fold: naive_error(summed.window(target.start, fold.origin), frequency.per_year)
            for fold in schedule.scored
        }
        steps = np.arange(1, schedule.horizon + 1)
        is_entity = np.arange(len(tree.nodes)) < len(tree.entities)
        for label, plan in plans.items():
            for (mode, fold), banded in plan.folds.items():
                actual = summed.window(fold.origin + 1, fold.origin + len(steps))
                value = trees[fold].summed(done[banded.outcome].values[0, :, : len(steps)])
                bounds = done[banded.bounds][0][..., : len(steps)] if banded.bounds else None
                values = {"actual": actual, "value": value, **bound_columns(bounds), "horizon": steps}
                values |= {"scale": scales[fold][:, None], "is_entity": is_entity[:, None]}
                keys = {"target": target.name, "model": label, "mode": mode}
                axes = {"entity": tree.nodes, "period": frequency.labels(fold.origin + steps)}
                rows = long_table(keys, axes, values, np.isfinite(actual + value))
                rows.insert(4, "origin", frequency.label(fold.origin))
                yield "backtest", rows

    return gathered(pieces()).get("backtest", pd.DataFrame())


def fitted_rows(plans: Mapping[str, ModelPlan], done: Done, final: bool) -> pd.DataFrame:
    def pieces() -> Pieces:
        for label, plan in plans.items():
            parts, target = plan.final_fit if final else plan.first_fit, plan.forecaster.history.target
            if parts:
                value = in_sample(
                    parts, [done[part.task].fitted for part in parts], target.values.shape, target.start
                )
                keys = {"target": target.name, "model": label}
                axes = {"entity": target.entities, "period": target.frequency.labels(target.periods)}
                values = {"actual": target.values, "value": value}
                rows = long_table(keys, axes, values, np.isfinite(target.values + value))
                rows.insert(3, "origin", target.frequency.label(parts[0].origin))
                yield "fitted", rows

    return gathered(pieces()).get("fitted", pd.DataFrame())


def in_sample(
    parts: list[Explained], arrays: list[Floats | None], shape: tuple[int, ...], start: int
) -> Floats:
    """The blocks' arrays over their own histories, placed in one over the whole target."""
    whole = np.full(shape, np.nan)
    for part, array in zip(parts, arrays, strict=True):
        if array is not None:
            whole[part.rows, part.start - start : part.origin - start + 1] = array
    return whole


def score_tables(rows: pd.DataFrame, training: pd.DataFrame) -> Pieces:
    if rows.empty:
        return
    shown = {name: column for name, column in rows.items() if name not in _WORKING_COLUMNS}
    yield "backtest", pd.DataFrame(shown, copy=False)
    keys = ["target", "model", "mode", "entity"]
    scores = scores_with_overall(rows, keys)
    trained = pd.DataFrame(columns=["model", "entity", "mape", "rmse"]).astype({"mape": float, "rmse": float})
    if len(training):
        rows_of_entities = pd.DataFrame({**training, "is_entity": True}, copy=False)
        trained = scores_with_overall(rows_of_entities, ["model", "entity"])[trained.columns]
    scores = scores.merge(trained.rename(columns={"mape": "train_mape", "rmse": "train_rmse"}), how="left")
    yield "scores", scores[[*keys, *MEASURES, "train_mape", "train_rmse", "note"]]
    by_horizon = scores_of(tallied(rows, ["is_entity", "target", "model", "mode", "horizon"]))
    yield "horizon_scores", by_horizon[by_horizon.pop("is_entity")].drop(columns="note")


def scores_with_overall(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A panel's entities are also scored together, under an empty name."""
    own = tallied(rows, ["is_entity", *keys])
    index = own.index.to_frame()
    overall = own[index["is_entity"] & (index["entity"] != "")].rename(lambda _: "", level="entity")
    both = pd.concat([overall.groupby(level=own.index.names, sort=False).sum(), own])
    return scores_of(both).drop(columns="is_entity")


def loss_by_model(rows: pd.DataFrame, mode: str) -> tuple[str, pd.DataFrame]:
    """The measure that ranks models, and each forecast's loss under it, with one column per model."""
    own = rows[rows["is_entity"] & (rows["mode"] == mode)]
    measure = ranking_measure(own)
    table = own.assign(loss=losses(own)[measure])
    return measure, table.pivot(index=["period", "origin", "entity"], columns="model", values="loss")


def mean_loss(loss: pd.Series, measure: str) -> float:
    return float(loss.mean() ** (0.5 if measure == "rmse" else 1))


def comparisons(rows: pd.DataFrame, headline: str, models: Mapping[str, ModelRecord]) -> Pieces:
    found = []
    for mode in rows["mode"].unique() if len(rows) and len(models) > 1 else ():
        measure, loss = loss_by_model(rows, mode)
        for label in (label for label in models if label != headline and {label, headline} <= set(loss)):
            both = loss[[label, headline]].dropna()
            by_period = (both[label] - both[headline]).groupby("period").mean().to_numpy()
            statistic, p = diebold_mariano(by_period, int(rows["horizon"].max()))
            found.append(
                {
                    "target": rows["target"].iloc[0],
                    "mode": mode,
                    "model": label,
                    "versus": headline,
                    "without": ", ".join(
                        name for name in models[headline].inputs if name not in models[label].inputs
                    ),
                    "metric": measure,
                    "error": mean_loss(both[label], measure),
                    "versus_error": mean_loss(both[headline], measure),
                    "statistic": statistic,
                    "p": p,
                    "periods": len(by_period),
                }
            )
    yield "comparisons", pd.DataFrame(found)
