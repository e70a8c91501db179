"""What can be refused before anything is fitted."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from joulecast.data.entities import match
from joulecast.errors import Problem, Problems
from joulecast.evaluation.annual import forecast_years
from joulecast.models.running import problems as model_problems
from joulecast.plan.blocks import labels_of, stated_headline
from joulecast.plan.forecaster import Forecaster, Forecasters
from joulecast.plan.links import load_factor_link
from joulecast.plan.study import Study
from joulecast.scenarios.cases import Cause
from joulecast.spec.root import Spec


def check_study(study: Study) -> None:
    problems, forecasters, spec = Problems(), Forecasters(study), study.spec
    with problems.gather():
        _ = study.cases
    has_cases = not problems
    wants_totals = spec.hierarchy and (
        "total" in spec.hierarchy.model_fields_set or not spec.hierarchy.groups
    )
    if wants_totals and not any(panel.tree.aggregates for panel in study.panels.values()):
        fix = "Only a target with an `entity` and `aggregate: sum` adds up across entities."
        problems.append(Problem("There is nothing to total.", fix, ("hierarchy",)))
    problems += [problem for each in study.recorded_products.values() for problem in each.problems()]
    problems += _lost_adjustments(study) if has_cases else ()
    for target, panel in study.panels.items():
        with problems.gather():
            if energy := spec.all_targets[target].load_factor:
                load_factor_link(spec, panel, study.panels[energy])
        with problems.gather():
            own = {label: forecasters[target, label] for label in labels_of(spec, target)}
            for forecaster in own.values():
                problems += _model_problems(forecaster)
            if has_cases:
                headline = stated_headline(spec, target)
                ignored = {label: own[label].ignored_changes() for label in ([headline] if headline else own)}
                problems += ignoring_problems(spec, ignored)
    if not problems:
        problems += _sweep_problems(study, forecasters)
    problems.raise_any()


def _lost_adjustments(study: Study) -> Iterator[Problem]:
    stated = {
        each.key: each.options for own in study.assumptions.values() for each in own.adjustments.values()
    }
    for key, adjustment in stated.items():
        panel = study.panels[adjustment.target or next(iter(study.panels))]
        for name in match(panel.roster.closed, adjustment.entities or ()):
            if name:
                what = f"'{name}' is taken to have closed, so it has no forecast to adjust."
                fix = "Adjust an open entity, or raise its dataset's `closed_after_years`."
                yield Problem(what, fix, (*key, "entities"))


def _sweep_problems(study: Study, forecasters: Forecasters) -> Iterator[Problem]:
    spec = study.spec
    years = (forecast_years(panel.actuals, study.horizons[name]) for name, panel in study.panels.items())
    if spec.sweep and not any(map(len, years)):
        what = "A sweep gives yearly values, and the forecast completes no year."
        yield Problem(what, "Forecast to the end of a year with `forecast.until`.", ("sweep",))
    for name in spec.sweep.drivers if spec.sweep else ():
        headlines = (forecasters[target, stated_headline(spec, target) or ""] for target in study.panels)
        used = any(each.responds_to(Cause("driver", name), *study.cases.values()) for each in headlines)
        if not used and name not in spec.forecast.accept_ignored:
            what = f"The sweep changes {name}, which the headline model ignores."
            yield Problem(what, "Choose a model that uses it, or leave it out.", ("sweep", "drivers", name))


def ignoring_problems(spec: Spec, candidates: Mapping[str, Mapping[Cause, str]]) -> Iterator[Problem]:
    """Nothing, if any of the models that could be the headline answers to all that the scenarios change."""
    refused = {label: unaccepted(spec, ignored) for label, ignored in candidates.items()}
    label = min(refused, key=lambda each: len(refused[each]))
    for cause, scenario in refused[label].items():
        what = f"This scenario changes {cause.name}, which the headline model '{label}' ignores."
        fix = f"Choose a model that uses it, or write `forecast: {{accept_ignored: [{cause.name}]}}`."
        section = {"driver": ("drivers", cause.name), "policy": ("policies", cause.name)}.get(
            cause.kind, ("weather",)
        )
        yield Problem(what, fix, ("scenarios", scenario, *section))


def unaccepted(spec: Spec, ignored: Mapping[Cause, str]) -> dict[Cause, str]:
    return {
        cause: scenario
        for cause, scenario in ignored.items()
        if cause.name not in spec.forecast.accept_ignored
    }


def _model_problems(forecaster: Forecaster) -> Iterator[Problem]:
    spec, target = forecaster.spec, forecaster.history.target
    label, scored = target.frequency.label, forecaster.study.schedules[target.name].scored
    fit_until = spec.forecast.fit_until.last(target.frequency) if spec.forecast.fit_until else target.end
    if fit_until < target.start:
        what = f"The data of '{target.name}' start later, in {label(target.start)}."
        yield Problem(what, "Choose a later period.", ("forecast", "fit_until"))
    first_fit = min(target.end, fit_until, *(fold.fit_origin for fold in scored))
    for block in forecaster.blocks:
        key = ("models", block.name)
        yield from (
            replace(each, key=(*key, *each.key)) for each in model_problems(block.model, block.history)
        )
        if block.model.train_from and block.model.train_from.first(target.frequency) > first_fit:
            what = f"That is after the first fit, which ends in {label(first_fit)}."
            yield Problem(what, "Start earlier, or move the backtest's origins later.", (*key, "train_from"))
