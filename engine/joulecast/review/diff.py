"""Splits the gap between two runs into new data, new assumptions and a new model, in that order."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from joulecast.data.aliases import read_aliases
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Problem, UserError, listing
from joulecast.evaluation.annual import forecast_years
from joulecast.periods import Frequency, Period
from joulecast.plan import glue
from joulecast.plan.execute import Runner
from joulecast.plan.forecaster import Forecasters
from joulecast.plan.study import prepare
from joulecast.plan.tasks import task
from joulecast.policy.load import load_policies
from joulecast.policy.policies import Policies
from joulecast.results.tables import IMPLICIT_TOTAL, Results
from joulecast.review.changes import changes_between
from joulecast.spec.root import Spec
from joulecast.tabulate.frames import gathered, long_table, year_labels
from joulecast.tabulate.snapshot import saved_warehouse

COMPARED_TABLES = ("annual", IMPLICIT_TOTAL + "annual", "annual_history", "source_data", "source_totals")
_KEYS = ["target", "scenario", "entity", "period"]


def compare(old: Results, new: Results, runner: Runner) -> dict[str, pd.DataFrame]:
    """`diff` compares the headline forecasts by year; `changes` lists what differs between the runs."""
    changes = changes_between(old, new)
    before = _headline(old)
    actuals = new.get("annual_history", pd.DataFrame(columns=["target", "entity", "period", "value"]))
    happened = before[_KEYS].merge(actuals)
    table = before.rename(columns={"value": "old"}).merge(
        pd.concat([happened, _headline(new)]).rename(columns={"value": "new"})
    )
    if table.empty:
        names = (listing(run.record.scenarios) for run in (old, new))
        fix = "They are matched by name. The old scenarios are {}; the new are {}.".format(*names)
        raise UserError(Problem("The runs share no forecast of one target, scenario, entity and year.", fix))
    is_actual = table.index.isin(table.reset_index().merge(happened[_KEYS])["index"])
    kinds = set(changes["kind"])
    # Only what changed is rerun. The last change needs no rerun, since the new run is its result.
    after_data = table["old"]
    if "data" in kinds:
        after_data = table["new"] if kinds == {"data"} else _rerun(old, new, old, table, runner)
    if "model" not in kinds:
        after_assumptions = table["new"]
    else:
        after_assumptions = _rerun(old, new, new, table, runner) if "assumptions" in kinds else after_data
    after_data, after_assumptions = (
        step.where(~is_actual, table["new"]) for step in (after_data, after_assumptions)
    )
    table["data"] = after_data - table["old"]
    table["assumptions"] = after_assumptions - after_data
    table["model"] = table["new"] - after_assumptions
    return {"diff": table, "changes": changes}


def _headline(results: Results) -> pd.DataFrame:
    annual = results.with_total("annual")
    if annual.empty:
        raise UserError(
            Problem(f"'{results.record.title}' forecasts no whole year.", "Compare runs that do.")
        )
    headlines = {name: target.headline for name, target in results.record.targets.items()}
    return annual.loc[annual["model"] == annual["target"].map(headlines), [*_KEYS, "value"]]


def _rerun(old: Results, new: Results, assuming: Results, rows: pd.DataFrame, runner: Runner) -> pd.Series:
    """The old headline model on the new data, under the scenarios of `assuming`."""
    ahead = rows[rows["period"] >= new["annual"]["period"].min()]
    if ahead.empty:
        return rows["new"]
    until = Period(Frequency.ANNUAL, int(ahead["period"].max()))
    spec = _hybrid(old, new, assuming, until)
    earlier, later = saved_warehouse(old), saved_warehouse(new)
    kept = {name: path for name, path in earlier.projections.items() if name not in later.series}
    warehouse = Warehouse(earlier.series | later.series, kept | later.projections)
    try:
        study = prepare(spec, warehouse, _policies(spec, new))
        forecasters = Forecasters(study)
        yearly = {
            (target, name): task(
                glue.yearly,
                forecasters[target, old.record.targets[target].headline].cases([case], name),
                panel.actuals,
                panel.tree,
            )
            for target, panel in study.panels.items()
            for name, case in study.cases.items()
        }
        for name, digest in study.maker.files.hashes.items():
            if assuming.record.data_hashes.get(name, digest) != digest:
                what = f"The file of {name} has changed since the run that read it."
                raise UserError(Problem(what, "Restore it, and give each edition a name of its own."))
    except UserError as error:
        context = "The old model cannot be rerun on the new data, so the gap cannot be split."
        raise UserError(Problem(context), *error.problems) from None
    done = runner.execute(yearly.values(), "Rerunning the old model")

    def pieces() -> Iterator[tuple[str, pd.DataFrame]]:
        for (target, name), forecast in yearly.items():
            panel = study.panels[target]
            axes = {
                "entity": panel.tree.nodes,
                "period": year_labels(forecast_years(panel.actuals, study.horizons[target])),
            }
            yield (
                "rerun",
                long_table({"target": target, "scenario": name}, axes, {"value": done[forecast][0]}),
            )

    rerun = gathered(pieces()).get("rerun", pd.DataFrame(columns=[*_KEYS, "value"]))
    return rows[_KEYS].merge(rerun, how="left")["value"].astype(np.float64)


def _hybrid(old: Results, new: Results, assuming: Results, until: Period) -> Spec:
    spec: dict[str, Any] = dict(old.record.spec)
    later: dict[str, Any] = dict(new.record.spec)
    variables = old.record.variables
    spec["masking"] = [mask for mask in later["masking"] if mask["variable"] in variables]
    spec["policies"] = {
        name: later["policies"].get(name, corpus) for name, corpus in spec["policies"].items()
    }
    hierarchy = spec["hierarchy"] or {}
    if later["hierarchy"] and hierarchy.get("reconcile") != "mint":  # under MinT, groups move forecasts
        spec["hierarchy"] = hierarchy | {"groups": later["hierarchy"]["groups"] | hierarchy.get("groups", {})}
    spec["scenarios"] = assuming.record.spec["scenarios"]
    spec["forecast"] = spec["forecast"] | {"until": str(until), "horizon": None}
    return Spec.model_validate(spec | {"sweep": None})


def _policies(spec: Spec, new: Results) -> Policies | None:
    """Documents are not stored with a run, so they are read again, and must still be the same."""
    if not spec.policies:
        return None
    policies = load_policies(spec.policies, aliases=read_aliases(spec.aliases))
    for name, digest in policies.hashes.items():
        if new.record.data_hashes.get(name, digest) != digest:
            what = f"The documents of '{name}' have changed since the newer run."
            raise UserError(Problem(what, "Restore them, or run the spec again and compare with that run."))
    return policies
