"""Which model speaks for a target, and which failed."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from joulecast.errors import Problem, Problems, RunError, UserError, listing
from joulecast.plan.blocks import stated_headline
from joulecast.plan.checks import ignoring_problems, unaccepted
from joulecast.plan.execute import Done
from joulecast.plan.outcome import Failed
from joulecast.plan.plan import ModelPlan
from joulecast.results.record import Failure, ModelRecord
from joulecast.scenarios.cases import Cause
from joulecast.tabulate.backtests import loss_by_model


def ignored_changes(plan: ModelPlan, done: Done) -> dict[Cause, str]:
    unused = set(plan.forecaster.input_names)
    for part in plan.final_fit:
        unused -= set(part.inputs) - set(done[part.task].ignored_inputs)
    return plan.forecaster.ignored_changes(unused)


def model_record(plan: ModelPlan, done: Done) -> ModelRecord:
    forecaster = plan.forecaster
    inputs = dict.fromkeys(forecaster.options.product)
    for block in forecaster.blocks:
        inputs |= dict.fromkeys([forecaster.target] if block.model.sees_own_history(block.history) else [])
        for name, series in block.history.inputs.items():
            inputs[(series.is_weather and series.derived_from) or name] = None
    kinds = dict.fromkeys(block.model.kind for block in forecaster.blocks)
    ignored = tuple(cause.name for cause in ignored_changes(plan, done))
    return ModelRecord(kind=", ".join(kinds) or forecaster.label, inputs=tuple(inputs), ignored=ignored)


def choose_headline(plans: Mapping[str, ModelPlan], done: Done, rows: pd.DataFrame) -> tuple[str, str]:
    """The model, and how it was chosen."""
    forecaster = next(iter(plans.values())).forecaster
    spec, target = forecaster.spec, forecaster.target
    stated = stated_headline(spec, target)
    coverage = {
        label: min(
            int(np.isfinite(done[each.outcome].values).sum()) for each in plans[label].scenarios.values()
        )
        for label in ([stated] if stated else plans)
    }
    if not any(coverage.values()):
        _refuse(
            [
                failure
                for label in coverage
                for failure in failures_of(plans[label], done)
                if not failure.origins
            ]
        )
    ignored = {label: ignored_changes(plans[label], done) for label, count in coverage.items() if count}
    Problems(ignoring_problems(spec, ignored)).raise_any()
    if stated:
        return stated, "only" if len(plans) == 1 else "spec"
    candidates = [label for label in ignored if not unaccepted(spec, ignored[label])]
    candidates = [
        label for label in candidates if coverage[label] == max(map(coverage.__getitem__, candidates))
    ]
    if rows.empty:
        return candidates[0], "first"
    mode = spec.backtest.modes[0]
    measure, loss = loss_by_model(rows, mode)
    # Models are compared on the same forecasts, and one that failed at the hard ones does not win by it.
    loss = loss.reindex(columns=candidates)
    complete = loss.loc[:, loss.count() == loss.count().max()].dropna()
    return (str(complete.mean().idxmin()), measure) if len(complete) else (candidates[0], "first")


def failures_of(plan: ModelPlan, done: Done) -> Iterator[Failure]:
    """One for each reason. `origins` is empty for the final forecast."""
    forecaster = plan.forecaster
    found: dict[tuple[Failed, bool], tuple[dict[str, None], dict[str, None]]] = {}
    outcomes = [
        (forecaster.history.frequency.label(fold.origin), each) for (_, fold), each in plan.folds.items()
    ]
    for origin, banded in (*outcomes, *(("", each) for each in plan.scenarios.values())):
        outcome = done[banded.outcome]
        failures = dict(outcome.failures)
        if not origin:
            unexplained = Failed("There are no values to fit on, or a target that it needs has no forecast.")
            for row in np.flatnonzero(np.isnan(outcome.values).any(axis=(0, 2))):
                failures.setdefault(forecaster.history.entities[row], unexplained)
            for entity in forecaster.panel.roster.closed:
                failures.pop(entity, None)
        for entity, failed in failures.items():
            entities, origins = found.setdefault((failed, bool(origin)), ({}, {}))
            entities[entity] = origins[origin] = None
    for (failed, _), (entities, origins) in found.items():
        yield Failure(
            target=forecaster.target,
            model=forecaster.label,
            entities=tuple(entities),
            origins=tuple(filter(None, origins)),
            reason=failed.reason,
            in_data=not failed.crashed,
        )


def described(failure: Failure) -> str:
    where = listing(filter(None, failure.entities))
    when = f"the backtest at {listing(failure.origins, 3)}" if failure.origins else "the forecast"
    return (
        f"'{failure.model}' failed in {when} of {failure.target}{where and ' for '}{where}. {failure.reason}"
    )


def _refuse(failures: list[Failure]) -> None:
    if not all(failure.in_data for failure in failures):
        raise RunError("\n".join(map(described, failures)))
    raise UserError(*(Problem(described(failure), key=("models", failure.model)) for failure in failures))
