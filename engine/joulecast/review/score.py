"""Scores an old run's forecasts against what has happened since."""

from dataclasses import replace

import numpy as np
import pandas as pd

from joulecast.data.entities import match
from joulecast.data.hierarchy import Tree, build_tree, widened
from joulecast.data.masking import masked
from joulecast.data.panel import aligned, closed_after_years
from joulecast.data.roster import Roster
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
    earlier = Series(
        name, target.frequency, target.entities, first, values, target.aggregate, year_ends=found.year_ends
    )
    old = Spec.model_validate(run.record.spec)
    tree, _ = build_tree(earlier, old.hierarchy)
    if tree.aggregates and (arrivals := _arrivals(found, origin, tree)):
        earlier = earlier.for_entities([*earlier.entities, *arrivals])
        tree = widened(tree, earlier, old.hierarchy)
    roster = Roster(tree, _continued(earlier, found), closed_after_years(old, name))
    # An entity that the data do not hold at all has not closed: its totals are unknown.
    has_closed = np.isin(earlier.entities, replace(roster, actuals=earlier).closed)
    is_unknown = np.isin(earlier.entities, aligned(found, earlier)[1]) & ~has_closed
    summed = roster.summed(_continued(earlier, masked(found, spec)[0]))
    later = summed.between(origin + 1, Period.parse(target.until).ordinal)
    columns = {
        "actual": np.where(tree.summed(is_unknown[:, None] * 1.0) > 0, np.nan, later.values),
        "scale": naive_error(summed.window(first, origin), target.frequency.per_year)[:, None],
        "is_entity": (np.arange(len(tree.nodes)) < len(tree.entities))[:, None],
    }
    return long_table(
        {"target": name}, {"entity": tree.nodes, "period": target.frequency.labels(later.periods)}, columns
    )


def _continued(earlier: Series, found: Series) -> Series:
    later = aligned(found, earlier)[0]
    return earlier.with_values(np.hstack([earlier.values, later.window(earlier.end + 1, later.end)]))


def _arrivals(found: Series, origin: int, tree: Tree) -> list[str]:
    """Entities that began after the run. One that the data hold from their start may have been left out."""
    is_new = found.with_joint_shared().first_observed() > max(origin, found.start)
    known = set(match(found.entities, tree.nodes))
    return [entity for entity in found.entities_where(is_new) if entity not in known]
