"""Scores an old run's forecasts against what has happened since."""

import numpy as np
import pandas as pd

from joulecast.data.hierarchy import build_tree
from joulecast.data.masking import masked
from joulecast.data.panel import aligned
from joulecast.data.series import Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Problem, UserError, nearest
from joulecast.evaluation.scores import naive_error
from joulecast.periods import Period
from joulecast.results.tables import Results
from joulecast.spec.root import Spec
from joulecast.tabulate.backtests import scores_with_overall
from joulecast.tabulate.frames import long_table

SCORED_TABLES = ("forecast", "history")


def score_run(run: Results, spec: Spec, warehouse: Warehouse) -> dict[str, pd.DataFrame]:
    """`outturn` has each forecast beside its actual, and `outturn_scores` the errors of each."""
    targets = run.record.targets
    if not (known := [name for name in targets if name in warehouse.series]):
        name = next(iter(targets), "")
        what = f"The run forecast '{name}', and the spec has no variable of that name."
        raise UserError(Problem(what, nearest(name, warehouse.series), ("datasets",)))
    rows = run["forecast"].merge(pd.concat([_actuals(run, name, spec, warehouse) for name in known]))
    if rows.empty:
        what = f"The data hold no actual for the run's entities after {targets[known[0]].origin}."
        raise UserError(Problem(what, "Add the later periods, then score again.", spec.key_of(known[0])))
    keys = ["target", "scenario", "model", "entity"]
    columns = [*keys, "period", "actual", "value", "lo80", "hi80", "lo95", "hi95"]
    return {"outturn": rows[columns], "outturn_scores": scores_with_overall(rows, keys)}


def _actuals(run: Results, name: str, spec: Spec, warehouse: Warehouse) -> pd.DataFrame:
    target, found = run.record.targets[name], warehouse.series[name]
    unit = spec.variables[name].unit
    if found.frequency != target.frequency or (unit and target.unit and unit != target.unit):
        was, now = f"{target.frequency} {target.unit}".strip(), f"{found.frequency} {unit}".strip()
        what = f"The run's '{name}' is {was}, and this one is {now}."
        raise UserError(Problem(what, "Supply the same series.", spec.key_of(name)))
    history = run["history"].loc[lambda rows: rows["target"] == name]
    past = history.pivot(index="entity", columns="period", values="value")
    first, origin = (Period.parse(label).ordinal for label in (past.columns[0], target.origin))
    labels = target.frequency.labels(np.arange(first, origin + 1))
    values = past.reindex(index=target.entities, columns=labels).to_numpy()
    earlier = Series(name, target.frequency, target.entities, first, values, target.aggregate)
    tree, _ = build_tree(earlier, Spec.model_validate(run.record.spec).hierarchy)
    later = aligned(masked(found, spec)[0], earlier)[0].between(
        origin + 1, Period.parse(target.until).ordinal
    )
    columns = {
        "actual": tree.summed(later.values),
        "scale": naive_error(tree.summed(values), target.frequency.per_year)[:, None],
        "is_entity": (np.arange(len(tree.nodes)) < len(tree.entities))[:, None],
    }
    return long_table(
        {"target": name}, {"entity": tree.nodes, "period": target.frequency.labels(later.periods)}, columns
    )
