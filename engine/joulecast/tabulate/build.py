"""Assembles every table of a run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

import pandas as pd

from joulecast.errors import Notice, listing
from joulecast.evaluation.intervals import BOUNDS
from joulecast.evaluation.scores import MEASURES
from joulecast.plan.execute import Done, Runner
from joulecast.plan.plan import ModelPlan, Plan
from joulecast.results.record import Failure, TargetRecord
from joulecast.results.tables import IMPLICIT_TOTAL
from joulecast.tabulate import assumptions, backtests, extrapolation, forecasts, headline, reasons
from joulecast.tabulate.frames import Pieces, gathered, without_entities
from joulecast.tabulate.load_factor import load_factor_notices, load_factor_table, load_factors
from joulecast.tabulate.past import past_tables
from joulecast.tabulate.policy_test import policy_verdicts
from joulecast.tabulate.snapshot import data_tables

_OUTLOOK = ["target", "scenario", "model", "entity", "period", "value", *BOUNDS]
_ALWAYS = {
    "forecast": _OUTLOOK,
    "annual": _OUTLOOK,
    "backtest": ["target", "model", "mode", "entity", "origin", "period", "actual", "value", *BOUNDS],
    "scores": ["target", "model", "mode", "entity", *MEASURES],
    "drivers": ["scenario", "variable", "entity", "period", "value"],
}
_WITHOUT_IMPLICIT_TOTAL = ("forecast", "annual", "attribution", "sweep", "normalised")
_SHARED_BY_TARGETS = {
    "drivers": ["scenario", "variable", "entity", "period"],
    "inputs": ["variable", "entity", "period"],
    "assumptions": ["scenario", "variable", "entity", "assumption"],
}


@dataclass
class Findings:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    targets: dict[str, TargetRecord] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


def tabulate(plan: Plan, done: Done, runner: Runner) -> Findings:
    study, findings = plan.study, Findings(notices=list(plan.study.notices))
    pieces = [
        piece for plans in plan.models.values() for piece in _target_tables(plans, done, runner, findings)
    ]
    chosen = {name: plan.models[name][record.headline] for name, record in findings.targets.items()}
    for name, target in study.spec.all_targets.items():
        if target.load_factor:
            factors = load_factors(chosen[name], chosen[target.load_factor], done)
            pieces += load_factor_table(factors)
            findings.notices += load_factor_notices(factors)
    tables = {name: pd.DataFrame(columns=columns) for name, columns in _ALWAYS.items()} | gathered(pieces)
    for name, keys in _SHARED_BY_TARGETS.items():
        if name in tables and len(plan.models) > 1:
            tables[name] = tables[name].drop_duplicates(keys, ignore_index=True)
    findings.notices = list(dict.fromkeys(findings.notices))
    findings.tables = tables | data_tables(study.warehouse)
    return findings


def ledger(notices: list[Notice]) -> dict[str, pd.DataFrame]:
    return {"ledger": pd.DataFrame(map(asdict, notices))} if notices else {}


def _target_tables(plans: Mapping[str, ModelPlan], done: Done, runner: Runner, findings: Findings) -> Pieces:
    forecaster = next(iter(plans.values())).forecaster
    implicit = None if forecaster.spec.hierarchy else next(iter(forecaster.panel.tree.aggregates), None)
    for name, rows in _all_rows(plans, done, runner, findings):
        if implicit and name in _WITHOUT_IMPLICIT_TOTAL:
            is_total = rows["entity"] == implicit
            yield from ((name, rows[~is_total]), (IMPLICIT_TOTAL + name, rows[is_total]))
        else:
            yield name, rows


def _all_rows(plans: Mapping[str, ModelPlan], done: Done, runner: Runner, findings: Findings) -> Pieces:
    rows = backtests.backtest_rows(plans, done)
    chosen, chosen_by = headline.choose_headline(plans, done, rows)
    study, panel = plans[chosen].forecaster.study, plans[chosen].forecaster.panel
    record = findings.targets[panel.name] = _record(plans, done, chosen, chosen_by)
    training = backtests.fitted_rows(plans, done, final=False)
    yield from backtests.score_tables(rows, training)
    yield from backtests.comparisons(rows, chosen, record.models)
    yield "fitted", training
    yield "fitted", backtests.fitted_rows(plans, done, final=True)
    yield from past_tables(study, panel)
    yield from assumptions.assumption_tables(study, panel)
    findings.notices += assumptions.assumption_notices(study, panel)
    closed = panel.roster.closed
    for label, plan in plans.items():
        excursions = extrapolation.excursions_of(plan.forecaster)
        yield from without_entities(forecasts.forecast_tables(plan, done, excursions), closed)
        yield from without_entities(reasons.reason_tables(plan, done, label == chosen), closed)
        yield from reasons.model_tables(plan, done)
        findings.notices += reasons.model_notices(plan, done)
        for failure in headline.failures_of(plan, done):
            findings.failures.append(failure)
            entities = listing(filter(None, failure.entities), 50)
            findings.notices.append(
                Notice(
                    "failure", headline.described(failure), panel.name, entities, model=label, warning=True
                )
            )
        if label == chosen:
            flagged = {
                each.variable for each in findings.notices if (each.topic, each.model) == ("sign", label)
            }
            findings.notices += [
                each for each in reasons.sign_notices(plan, done) if each.variable not in flagged
            ]
            yield from without_entities(forecasts.sweep_table(plan, done), closed)
            yield from extrapolation.extrapolation_table(plan.forecaster, excursions)
            findings.notices += extrapolation.extrapolation_notices(plan.forecaster, excursions)
    headline_first = sorted(plans.values(), key=lambda plan: plan is not plans[chosen])
    yield from reasons.normalised_table(headline_first, done)
    yield from policy_verdicts(headline_first, runner)


def _record(plans: Mapping[str, ModelPlan], done: Done, chosen: str, chosen_by: str) -> TargetRecord:
    study, panel = plans[chosen].forecaster.study, plans[chosen].forecaster.panel
    actuals, schedule = panel.actuals, study.schedules[panel.name]
    label = actuals.frequency.label
    return TargetRecord(
        frequency=actuals.frequency,
        unit=study.spec.unit_of(panel.name),
        aggregate=actuals.aggregate,
        origin=label(actuals.end),
        until=label(actuals.end + study.horizons[panel.name]),
        entities=actuals.entities,
        aggregates=tuple(panel.tree.aggregates),
        headline=chosen,
        chosen_by=chosen_by,
        models={name: headline.model_record(plan, done) for name, plan in plans.items()},
        backtest_origins=tuple(label(fold.origin) for fold in schedule.scored),
        backtest_horizon=schedule.horizon,
    )
