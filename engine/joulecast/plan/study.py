"""Everything about a spec that can be known without fitting. `check` stops here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from joulecast.data.panel import Panel
from joulecast.data.quality import quality_notices
from joulecast.data.series import Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Notice, Problems
from joulecast.evaluation.folds import Schedule, last_forecast_period, schedule_backtest
from joulecast.plan.blocks import uses_mint
from joulecast.plan.links import Link, linked_panel
from joulecast.plan.products import RecordedProduct
from joulecast.policy.policies import Policies
from joulecast.scenarios.casemaker import CaseMaker
from joulecast.scenarios.cases import Case
from joulecast.scenarios.defaults import default_paths
from joulecast.scenarios.inheritance import Assumptions, resolve
from joulecast.spec.policies import PolicyChanges
from joulecast.spec.root import Spec, drivers_of


@dataclass(frozen=True, eq=False)
class Study:
    spec: Spec
    warehouse: Warehouse
    policies: Policies | None
    """None where the corpora have not been scored. Their indices are then zero."""
    panels: dict[str, Panel] = field(default_factory=dict)
    """Each after the targets that drive it."""
    links: dict[str, dict[str, Link]] = field(default_factory=dict)
    horizons: dict[str, int] = field(default_factory=dict)
    schedules: dict[str, Schedule] = field(default_factory=dict)

    def policy_paths(
        self,
        target: str,
        last: int,
        known_on: int | None = None,
        changes: Mapping[str, PolicyChanges] | None = None,
    ) -> dict[str, Series]:
        own = self.panels[target].history.target
        names = [
            name for name in drivers_of(self.spec.all_targets[target]) if name in self.spec.policy_variables
        ]
        if not names or self.policies is None:
            zeros = np.zeros((len(own.entities), last - own.start + 1))
            return {
                name: Series(name, own.frequency, own.entities, own.start, zeros, role="policy")
                for name in names
            }
        index = self.policies.index(
            own.frequency, own.entities, own.start, last, known_on, dict(changes or {}), own.release_lag.early
        )
        return {name: index[name] for name in names}

    def with_policies(self, policies: Policies | None) -> "Study":
        study, panels = replace(self, policies=policies), {}
        for name, panel in self.panels.items():
            history = panel.history
            last_known = int(history.frequency.containing(history.day_known(history.origin)))
            panels[name] = panel.with_inputs(study.policy_paths(name, last_known))
        return replace(study, panels=panels)

    @cached_property
    def assumptions(self) -> dict[str, Assumptions]:
        return resolve(self.spec.all_scenarios)

    @cached_property
    def maker(self) -> CaseMaker:
        histories = {name: panel.history for name, panel in self.panels.items()}
        defaults = {
            name: default_paths(panel.history, self.horizons[name], panel.projections)
            for name, panel in self.panels.items()
        }

        def policy_paths(target: str, changes: Mapping[str, PolicyChanges]) -> dict[str, Series]:
            return self.policy_paths(
                target, histories[target].origin + self.horizons[target], changes=changes
            )

        return CaseMaker(self.spec, histories, defaults, self.horizons, policy_paths)

    @cached_property
    def cases(self) -> dict[str, Case]:
        cases, problems = {}, Problems()
        for name, assumptions in self.assumptions.items():
            with problems.gather():
                cases[name] = self.maker.case(assumptions)
        problems.raise_any()
        return cases

    @cached_property
    def recorded_products(self) -> dict[str, RecordedProduct]:
        """The targets that are computed from others and that a dataset holds too."""
        return {
            name: RecordedProduct(
                self.panels[name].history.target,
                [(self.panels[each].history.target, self.links[name][each]) for each in target.product],
                target.losses or 0,
            )
            for name, target in self.spec.all_targets.items()
            if target.product and name in self.warehouse.series
        }

    def lineage(self, target: str) -> list[str]:
        """The target and all that drive it."""
        return list(
            dict.fromkeys([target, *(each for link in self.links[target] for each in self.lineage(link))])
        )

    @cached_property
    def notices(self) -> list[Notice]:
        notices = [*self.warehouse.notices, *(self.policies.notices if self.policies else ())]
        for name, panel in self.panels.items():
            notices += panel.notices
            if name in self.warehouse.series:
                inputs = [each for each in panel.history.inputs if each in self.warehouse.series]
                notices += quality_notices(self.warehouse, name, inputs)
            if not self.schedules[name].scored and self.spec.backtest.origins is None:
                text = "The history is too short to hold any of it back, so there is no backtest."
                notices.append(Notice("backtest", text, name, warning=True))
        notices += [notice for each in self.recorded_products.values() for notice in each.notices()]
        applied = {notice.variable for notice in notices if notice.topic == "mask"}
        for mask in self.spec.masking:
            if mask.variable not in applied:
                text = f"{mask.reason} (hides nothing: this is not a target, a driver or weather)"
                notices.append(Notice("mask", text, mask.variable, warning=True))
        return list(dict.fromkeys(notices))


def prepare(spec: Spec, warehouse: Warehouse, policies: Policies | None) -> Study:
    study, problems, targets = Study(spec, warehouse, None), Problems(), spec.all_targets
    needs = {
        name: [each for each in (*drivers_of(target), *target.product) if each in targets]
        for name, target in targets.items()
    }
    for name in TopologicalSorter(needs).static_order():
        with problems.gather():
            if all(each in study.panels for each in needs[name]):
                upstream = {each: study.panels[each] for each in needs[name]}
                study.panels[name], study.links[name] = linked_panel(spec, warehouse, name, upstream)
    for name, panel in study.panels.items():
        history, calibrating = panel.history, spec.intervals or uses_mint(spec, panel)
        with problems.gather():
            study.schedules[name] = schedule_backtest(spec.backtest, history, calibrating)
        with problems.gather():
            # Targets of one frequency end together, so that one can drive another to the last period.
            origin = max(
                each.history.origin
                for each in study.panels.values()
                if each.history.frequency == history.frequency
            )
            study.horizons[name] = (
                last_forecast_period(spec.forecast, history.target, origin) - history.origin
            )
    problems.raise_any()
    return study.with_policies(policies)
