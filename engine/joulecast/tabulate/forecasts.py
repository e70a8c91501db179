"""The tables of the forecast."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from joulecast.data.panel import Panel
from joulecast.data.series import Floats
from joulecast.evaluation.annual import by_year, forecast_years, whole_years
from joulecast.plan.execute import Done
from joulecast.plan.plan import ModelPlan
from joulecast.scenarios.cases import effects_of
from joulecast.scenarios.ranges import Excursion
from joulecast.tabulate.frames import Pieces, bound_columns, long_table, percent_change, year_labels


def forecast_tables(plan: ModelPlan, done: Done, excursions: Mapping[str, Mapping[str, Excursion]]) -> Pieces:
    forecaster = plan.forecaster
    panel, horizon = forecaster.panel, forecaster.study.horizons[forecaster.target]
    actuals, tree = panel.actuals, panel.tree
    periods = actuals.frequency.labels(panel.history.future_periods(horizon))
    years, past = forecast_years(actuals, horizon), whole_years(actuals, panel.roster)
    last_actual = past.window(past.end, past.end)
    actual_periods = np.maximum(actuals.end + 1 - years * actuals.frequency.per_year, 0)
    for name, banded in plan.scenarios.items():
        keys = {"target": panel.name, "scenario": name, "model": forecaster.label}
        outcome = done[banded.outcome]
        value = outcome.values[0]
        unadjusted = value if outcome.unadjusted is None else outcome.unadjusted[0]
        bounds, yearly_bounds = done[banded.bounds] if banded.bounds else (None, None)
        columns = {
            "value": tree.summed(value),
            **bound_columns(bounds),
            "adjustment": tree.summed(value - unadjusted),
        }
        columns["outside_range"] = _outside_range(excursions[name], panel, horizon)
        yield "forecast", long_table(keys, {"entity": tree.nodes, "period": periods}, columns)
        if outcome.by_seed is not None:
            axes = {"entity": tree.entities, "period": periods, "seed": np.arange(len(outcome.by_seed)) + 1}
            yield "seeds", long_table(keys, axes, {"value": outcome.by_seed[:, 0].transpose(1, 2, 0)})
        if not len(years):
            continue
        yearly, axes = _summed_by_year(value, panel), {"entity": tree.nodes, "period": year_labels(years)}
        columns = {
            "value": yearly,
            **bound_columns(yearly_bounds),
            "adjustment": yearly - _summed_by_year(unadjusted, panel),
        }
        columns["growth"] = percent_change(np.hstack([last_actual, yearly[:, :-1]]), yearly)
        yield "annual", long_table(keys, axes, columns | {"actual_periods": actual_periods})
        first, last = last_actual[:, 0], yearly[:, -1]
        rates = {"first": str(past.end), "last": str(years[-1]), "first_value": first, "last_value": last}
        rates["rate"] = percent_change(first, last, years[-1] - past.end)
        yield "growth_rates", long_table(keys, {"entity": tree.nodes}, rates, np.isfinite(first + last))
        yield from _adjustments(plan, name, unadjusted, keys, axes)
        if name in plan.fans:
            yield "fan", long_table(keys, axes, {"value": yearly, **bound_columns(done[plan.fans[name]][1])})
    if plan.errors:
        errors = done[plan.errors]
        backtested, count = (min(len(errors.growth), horizon), errors.count) if errors else (0, 0)
        row = {"target": panel.name, "model": forecaster.label, "horizon": horizon}
        yield "bands", pd.DataFrame([row | {"backtested": backtested, "errors": count}])


def sweep_table(plan: ModelPlan, done: Done) -> Pieces:
    forecaster = plan.forecaster
    if plan.sweep and plan.sweep_grid is not None and forecaster.spec.sweep:
        panel, grid = forecaster.panel, plan.sweep_grid
        years = forecast_years(panel.actuals, forecaster.study.horizons[panel.name])
        axes: dict[str, Collection[Any]] = {
            "point": np.arange(len(grid)),
            "entity": panel.tree.nodes,
            "period": year_labels(years),
        }
        rows = long_table({"target": panel.name}, axes, {"value": done[plan.sweep]})
        points = rows.pop("point").to_numpy()
        for place, (driver, form) in enumerate(forecaster.spec.sweep.axes):
            stated = np.round(grid[:, place] * (100 if form.endswith("growth") else 1), 10)
            rows.insert(place, f"{driver}.{form}", stated[points])
        yield "sweep", rows


def _summed_by_year(values: Floats, panel: Panel) -> Floats:
    return panel.tree.summed(by_year(values, panel.actuals))


def _adjustments(
    plan: ModelPlan,
    scenario: str,
    values: Floats,
    keys: Mapping[str, str],
    axes: Mapping[str, Collection[str]],
) -> Pieces:
    """Each adjustment's step on the way from the model's output to the forecast: factors first."""
    study, panel, horizon = plan.forecaster.study, plan.forecaster.panel, values.shape[-1]
    effects = effects_of(study.cases[scenario], panel.name)
    for name, effect in sorted(effects.items(), key=lambda item: item[1].amount.any()):
        after = np.where(
            effect.rows[:, None], values * effect.factor[-horizon:] + effect.amount[-horizon:], values
        )
        step = _summed_by_year(after, panel) - _summed_by_year(values, panel)
        touched = panel.tree.summed(effect.rows[:, None] * 1.0) > 0
        columns = {"value": step, "reason": study.assumptions[scenario].adjustments[name].options.reason}
        yield (
            "adjustments",
            long_table({**keys, "adjustment": name}, axes, columns, touched & np.isfinite(step)),
        )
        values = after


def _outside_range(excursions: Mapping[str, Excursion], panel: Panel, horizon: int) -> NDArray[np.object_]:
    names = np.full((len(panel.tree.nodes), horizon), "", dtype=object)
    for name, excursion in excursions.items():
        outside = panel.tree.summed((excursion.distance > 0) * 1.0) > 0
        # Few distinct lists occur, so each is made once and shared.
        codes, distinct = pd.factorize(names[outside])
        names[outside] = np.array(
            [f"{earlier}, {name}".removeprefix(", ") for earlier in distinct], dtype=object
        )[codes]
    return names
