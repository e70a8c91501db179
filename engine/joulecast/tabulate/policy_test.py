"""Reruns a backtest without a policy index, and with placebo indices."""

import math
from dataclasses import replace
from functools import partial

import pandas as pd

from joulecast.evaluation.placebo import policy_verdict
from joulecast.plan.execute import Runner
from joulecast.plan.forecaster import Forecaster, Forecasters
from joulecast.plan.plan import Banded, ModelPlan
from joulecast.policy.policies import Policies
from joulecast.tabulate.backtests import backtest_rows, loss_by_model, mean_loss
from joulecast.tabulate.frames import Pieces


def policy_verdicts(plans: list[ModelPlan], runner: Runner) -> Pieces:
    """For each corpus, with the first of `plans` whose model uses it."""
    study, target = plans[0].forecaster.study, plans[0].forecaster.target
    if not (study.policies and study.schedules[target].scored):
        return
    for name, corpus in study.spec.policies.items():
        variables = set(corpus.variable_names(name))
        if user := next((plan.forecaster for plan in plans if plan.forecaster.input_names & variables), None):
            error_with = partial(_error, user, variables, runner)
            verdict = policy_verdict(study.policies, name, error_with, corpus.placebos)
            yield (
                "policy_verdict",
                pd.concat([pd.DataFrame([{"target": target, "model": user.label}]), verdict], axis=1),
            )


def _error(user: Forecaster, variables: set[str], runner: Runner, policies: Policies | None) -> float:
    study = user.study.with_policies(policies or user.study.policies)
    if policies is None:
        panel = study.panels[user.target]
        history = panel.history.keeping(panel.history.inputs.keys() - variables)
        study = replace(study, panels=study.panels | {user.target: replace(panel, history=history)})
    forecaster, mode = Forecasters(study)[user.target, user.label], study.spec.backtest.modes[0]
    folds = {
        (mode, fold): Banded(forecaster.fold(fold, mode), None)
        for fold in study.schedules[user.target].scored
    }
    done = runner.execute([each.outcome for each in folds.values()], "Testing the policy index")
    rows = backtest_rows({user.label: ModelPlan(forecaster, folds)}, done)
    if rows.empty:
        return math.nan
    measure, loss = loss_by_model(rows, mode)
    return mean_loss(loss[user.label], measure)
