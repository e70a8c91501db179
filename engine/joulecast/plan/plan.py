"""All the tasks of a run, arranged as the result tables will ask for them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from joulecast.data.series import Floats
from joulecast.evaluation.annual import forecast_years, whole_years
from joulecast.evaluation.errors import ErrorModel
from joulecast.evaluation.folds import Fold
from joulecast.models.base import Explanation
from joulecast.periods import Ordinals
from joulecast.plan import glue, steps
from joulecast.plan.blocks import labels_of, stated_headline
from joulecast.plan.forecaster import Forecaster, Forecasters
from joulecast.plan.outcome import Outcome
from joulecast.plan.study import Study
from joulecast.plan.tasks import Task, task, tasks_in
from joulecast.scenarios.casemaker import frozen_at
from joulecast.scenarios.cases import Case, Cause, differences, mixed
from joulecast.scenarios.shapley import shapley_design
from joulecast.scenarios.variations import drawn_cases, sensitivity_cases, sweep_cases
from joulecast.spec.forecasting import Mode

_CELLS_PER_BATCH = 3_000_000


@dataclass(frozen=True)
class Banded:
    outcome: Task[Outcome]
    bounds: Task[tuple[Floats, Floats]] | None


@dataclass(frozen=True)
class Explained:
    rows: Ordinals
    start: int
    origin: int
    inputs: tuple[str, ...]
    task: Task[Explanation]


@dataclass(frozen=True)
class Split:
    """The yearly gap between two cases, by cause."""

    causes: list[Cause]
    idle: list[Cause]
    """Those that differ, but to which the model does not answer."""
    base: Task[Floats]
    shares: Task[Floats]


@dataclass
class ModelPlan:
    forecaster: Forecaster
    folds: dict[tuple[Mode, Fold], Banded] = field(default_factory=dict)
    scenarios: dict[str, Banded] = field(default_factory=dict)
    errors: Task[ErrorModel | None] | None = None
    first_fit: list[Explained] = field(default_factory=list)
    final_fit: list[Explained] = field(default_factory=list)
    attributions: dict[str, Split] = field(default_factory=dict)
    growth: dict[str, Split] = field(default_factory=dict)
    sensitivities: dict[str, Task[Floats]] = field(default_factory=dict)
    fans: dict[str, Task[tuple[Floats, Floats]]] = field(default_factory=dict)
    sweep: Task[Floats] | None = None
    sweep_grid: Floats | None = None


@dataclass(frozen=True)
class Plan:
    study: Study
    models: dict[str, dict[str, ModelPlan]]
    """By target and model."""

    @property
    def roots(self) -> list[Task[Any]]:
        return list(tasks_in(self.models))


def make_plan(study: Study) -> Plan:
    forecasters, spec = Forecasters(study), study.spec
    models = {
        target: {label: _model_plan(forecasters[target, label]) for label in labels_of(spec, target)}
        for target in spec.all_targets
    }
    return Plan(study, models)


def _model_plan(forecaster: Forecaster) -> ModelPlan:
    study, spec, panel = forecaster.study, forecaster.spec, forecaster.panel
    plan, scored = ModelPlan(forecaster), study.schedules[panel.name].scored
    for mode in spec.backtest.modes:
        for fold in scored:
            outcome, label = (
                forecaster.fold(fold, mode),
                forecaster.named(f"at {panel.actuals.frequency.label(fold.origin)}", mode),
            )
            bounds = spec.intervals and task(
                steps.bound,
                forecaster.errors(fold.origin, mode),
                outcome,
                forecaster.tested_roster.at(fold.origin),
                None,
                label=label,
            )
            plan.folds[mode, fold] = Banded(outcome, bounds or None)
    plan.errors = forecaster.errors(panel.history.origin, "as_known") if spec.intervals else None
    for name, case in study.cases.items():
        outcome = forecaster.cases([case], f"scenario {name}")
        plan.scenarios[name] = Banded(
            outcome, _bounds(plan, outcome, f"scenario {name}") if plan.errors else None
        )
    plan.first_fit = _explained(forecaster, scored[0].fit_origin) if scored else []
    plan.final_fit = _explained(forecaster, None)
    if len(forecast_years(panel.actuals, study.horizons[panel.name])):
        for name, scenario in spec.all_scenarios.items():
            if scenario.extends:
                cases = study.cases[scenario.extends], study.cases[name]
                plan.attributions[name] = _split(forecaster, *cases, f"attribution of {name}")
        if stated_headline(spec, panel.name) in (None, forecaster.label):
            _add_headline_tasks(plan)
    return plan


def _add_headline_tasks(plan: ModelPlan) -> None:
    forecaster = plan.forecaster
    study, spec = forecaster.study, forecaster.spec
    targets = {name: panel.history.target for name, panel in study.panels.items()}
    since = whole_years(forecaster.panel.actuals).end
    for name, case in study.cases.items():
        plan.growth[name] = _split(forecaster, frozen_at(since, case, targets), case, f"growth in {name}")
        if study.assumptions[name].uncertainties:
            draws = drawn_cases(study.maker, study.assumptions[name], case, spec.seed)
            batches = [forecaster.cases(batch, f"fan of {name}") for batch in _batches(forecaster, draws)]
            plan.fans[name] = _bounds(plan, task(glue.pooled, batches), f"fan of {name}")
    first, base = next(iter(study.cases.items()))
    for driver in study.maker.drivers:
        if forecaster.responds_to(Cause("driver", driver), base):
            cases = sensitivity_cases(study.maker, base, driver)
            plan.sensitivities[driver] = _yearly(forecaster, [cases], f"sensitivity to {driver}")
    if spec.sweep:
        name = spec.sweep.extends or first
        plan.sweep_grid, cases = sweep_cases(
            spec.sweep, study.maker, study.assumptions[name], study.cases[name]
        )
        plan.sweep = _yearly(forecaster, _batches(forecaster, cases), "sweep")


def _bounds(plan: ModelPlan, outcome: Task[Outcome], label: str) -> Task[tuple[Floats, Floats]]:
    panel = plan.forecaster.panel
    return task(
        steps.bound, plan.errors, outcome, panel.tree, panel.actuals, label=plan.forecaster.named(label)
    )


def _explained(forecaster: Forecaster, origin: int | None) -> list[Explained]:
    return [
        Explained(
            fit.rows,
            fit.history.target.start,
            fit.history.origin,
            tuple(fit.history.inputs),
            task(steps.explain, fit.block.model, fit.task, fit.history, label=fit.task.label),
        )
        for fit in forecaster.fits(origin)
        if not fit.block.totals
    ]


def _split(forecaster: Forecaster, base: Case, other: Case, label: str) -> Split:
    different = differences(base, other, forecaster.study.lineage(forecaster.target))
    causes = [cause for cause in different if forecaster.responds_to(cause, base, other)]
    members, weights = shapley_design(len(causes))
    between = [
        mixed(base, other, [c for c, taken in zip(causes, row, strict=True) if taken])
        for row in members[1:-1]
    ]
    # The two ends are forecast alone, exactly as scenarios are, so that the shares add up to their gap.
    batches = [[base], *_batches(forecaster, between), [other]] if causes else [[other]]
    shares = task(glue.weighted, weights, _yearly(forecaster, batches, label))
    idle = [cause for cause in different if cause not in causes]
    return Split(causes, idle, _yearly(forecaster, batches[:1], label), shares)


def _yearly(forecaster: Forecaster, batches: Sequence[Sequence[Case]], label: str) -> Task[Floats]:
    panel = forecaster.panel
    parts = [
        task(glue.yearly, forecaster.cases(batch, label), panel.actuals, panel.tree) for batch in batches
    ]
    return task(glue.stacked, parts)


def _batches(forecaster: Forecaster, cases: Sequence[Case]) -> list[Sequence[Case]]:
    target = forecaster.history.target
    cells = len(target.entities) * (len(target.periods) + forecaster.study.horizons[forecaster.target])
    size = max(_CELLS_PER_BATCH // cells, 2)
    return [cases[first : first + size] for first in range(0, len(cases), size)]
