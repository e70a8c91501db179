"""The tables that say why a forecast is what it is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from joulecast.data.resample import at_frequency
from joulecast.data.series import Floats
from joulecast.errors import Notice, listing
from joulecast.evaluation.annual import forecast_years, whole_years
from joulecast.plan.execute import Done
from joulecast.plan.plan import ModelPlan, Split
from joulecast.scenarios.variations import STEP
from joulecast.tabulate.backtests import in_sample
from joulecast.tabulate.frames import Pieces, long_table, year_labels

_PLAIN_CORRELATION, _SLIGHT = 0.5, 0.02


def reason_tables(plan: ModelPlan, done: Done, is_headline: bool) -> Pieces:
    forecaster = plan.forecaster
    panel, label = forecaster.panel, forecaster.label
    for name, split in plan.attributions.items():
        parent = forecaster.spec.all_scenarios[name].extends
        keys = {"target": panel.name, "scenario": name, "versus": parent, "model": label}
        yield "attribution", _by_cause(plan, done, keys, split)
    if not is_headline:
        return
    past = whole_years(panel.actuals, panel.roster)
    for name, split in plan.growth.items():
        trend = done[split.base] - past.window(past.end, past.end)
        keys = {"target": panel.name, "scenario": name, "since": str(past.end), "model": label}
        yield "growth_split", _by_cause(plan, done, keys, replace(split, idle=[]), trend)
    scenario = next(iter(plan.scenarios))
    keys = {"target": panel.name, "scenario": scenario, "model": label}
    for driver, task in plan.sensitivities.items():
        value, higher, slower, faster = done[task][..., -1]
        last = {"period": _years(plan)[-1], "driver": driver}
        elasticity = (higher / np.where(value > 0, value, np.nan) - 1) / STEP
        axes = {"entity": panel.tree.nodes}
        yield (
            "elasticities",
            long_table(keys, axes, last | {"elasticity": elasticity}, np.isfinite(elasticity)),
        )
        yield (
            "tornado",
            long_table(
                keys, axes, last | {"low": slower, "value": value, "high": faster}, np.isfinite(value)
            ),
        )


def _by_cause(
    plan: ModelPlan, done: Done, keys: dict[str, str | None], split: Split, trend: Floats | None = None
) -> pd.DataFrame:
    base = done[split.base]
    causes = [*split.causes, *split.idle, *([] if trend is None else [("trend", "trend")])]
    shares = np.concatenate(
        [done[split.shares], *[0 * base] * len(split.idle), *([] if trend is None else [trend])]
    )
    axes = {
        "entity": plan.forecaster.panel.tree.nodes,
        "period": _years(plan),
        "cause": [name for _, name in causes],
    }
    values = {
        "value": shares.transpose(1, 2, 0),
        "kind": np.array([kind for kind, _ in causes], dtype=object),
    }
    return long_table(keys, axes, values, np.isfinite(shares).all(axis=0)[..., None])


def _years(plan: ModelPlan) -> list[str]:
    panel = plan.forecaster.panel
    return year_labels(forecast_years(panel.actuals, plan.forecaster.study.horizons[panel.name]))


def model_tables(plan: ModelPlan, done: Done) -> Pieces:
    for part in plan.final_fit:
        for name, table in done[part.task].tables.items():
            keys = {"target": plan.forecaster.target, "model": plan.forecaster.label}
            yield name, table.assign(**keys)[[*keys, *table.columns]]


def model_notices(plan: ModelPlan, done: Done) -> Iterator[Notice]:
    forecaster = plan.forecaster
    for part in plan.final_fit:
        for notice in done[part.task].notices:
            yield replace(notice, model=forecaster.label, variable=notice.variable or forecaster.target)
    if plan.errors and done[plan.errors] is None:
        text = "There are no intervals, because the history is too short to measure any error."
        yield Notice("intervals", text, forecaster.target, model=forecaster.label, warning=True)
    always_positive = ~(forecaster.history.target.values <= 0).any(axis=-1)
    for name, banded in plan.scenarios.items():
        if (negative := always_positive & (done[banded.outcome].values[0] < 0).any(axis=-1)).any():
            entity = forecaster.history.entities[negative.argmax()]
            text = "The forecast falls below zero, which the history never has."
            yield Notice(
                "range", text, forecaster.target, entity, model=forecaster.label, scenario=name, warning=True
            )


def sign_notices(plan: ModelPlan, done: Done) -> Iterator[Notice]:
    """Drivers that lower the forecast although they have plainly risen with the target."""
    history, label = plan.forecaster.history, plan.forecaster.label
    target = history.target
    for driver, task in plan.sensitivities.items():
        if driver in history.inputs:
            value, higher = done[task][:2, : len(target.entities), -1]
            past = at_frequency(history.inputs[driver], target.frequency).window(target.start, target.end)
            with np.errstate(invalid="ignore", divide="ignore"):  # a constant has no correlation
                together = pd.DataFrame(past.T).corrwith(pd.DataFrame(target.values.T)).to_numpy()
            elasticity = (higher / np.where(value > 0, value, np.nan) - 1) / STEP
            if (odd := (together > _PLAIN_CORRELATION) & (elasticity < -_SLIGHT)).any():
                text = f"More {driver} lowers this forecast, although {target.name} has risen with it."
                entities = listing(filter(None, target.entities_where(odd)))
                yield Notice("sign", text, driver, entities, model=label, warning=True)


def normalised_table(plans: list[ModelPlan], done: Done) -> Pieces:
    """From the first of `plans` that can tell."""
    for plan in plans:
        actuals, roster = plan.forecaster.panel.actuals, plan.forecaster.panel.roster
        arrays = [done[part.task].normalised for part in plan.final_fit]
        own = actuals.with_values(in_sample(plan.final_fit, arrays, actuals.values.shape, actuals.start))
        normalised, nodes = roster.summed(own).values, roster.everyone.nodes
        if np.isfinite(normalised).any():
            axes = {"entity": nodes, "period": actuals.frequency.labels(actuals.periods)}
            values = {"actual": roster.summed(actuals).values, "normalised": normalised}
            yield "normalised", long_table({"target": actuals.name}, axes, values, np.isfinite(normalised))
            years, yearly = whole_years(actuals, roster), whole_years(own, roster).values
            axes = {"entity": nodes, "period": year_labels(years.periods)}
            values = {"actual": years.values, "normalised": yearly}
            yield "annual_normalised", long_table({"target": actuals.name}, axes, values, np.isfinite(yearly))
            return
