"""Works out what each scenario assumes once its ancestors are taken into account."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from joulecast.errors import Key, Problem, UserError, nearest
from joulecast.spec.policies import PolicyChanges
from joulecast.spec.scenarios import Adjustment, DriverPath, Scenario, Uncertainty, WeatherCase

T = TypeVar("T")


@dataclass(frozen=True)
class Stated(Generic[T]):
    options: T
    key: Key

    @property
    def scenario(self) -> str:
        return str(self.key[1])


Layers = tuple[Stated[DriverPath], ...]
"""A driver's course, then the changes that descendants made to it."""


@dataclass(frozen=True)
class Assumptions:
    drivers: dict[str, Layers] = field(default_factory=dict)
    weather: Stated[WeatherCase] | None = None
    policies: dict[str, PolicyChanges] = field(default_factory=dict)
    adjustments: dict[str, Stated[Adjustment]] = field(default_factory=dict)

    def with_path(self, driver: str, path: DriverPath, key: Key) -> "Assumptions":
        """A path with a course of its own replaces the inherited one; any other modifies it."""
        inherited = () if path.form else self.drivers.get(driver, ())
        return replace(self, drivers=self.drivers | {driver: (*inherited, Stated(path, key))})

    @property
    def uncertainties(self) -> dict[str, Uncertainty]:
        return {
            driver: layer.options.uncertainty
            for driver, layers in sorted(self.drivers.items())
            for layer in layers
            if layer.options.uncertainty
        }


def resolve(scenarios: Mapping[str, Scenario]) -> dict[str, Assumptions]:
    resolved: dict[str | None, Assumptions] = {None: Assumptions()}
    for name in scenarios:
        lineage: list[str] = []
        ancestor: str | None = name
        while ancestor is not None and ancestor not in resolved:
            lineage.append(ancestor)
            ancestor = scenarios[ancestor].extends
        for each in reversed(lineage):
            resolved[each] = _extended(resolved[scenarios[each].extends], each, scenarios[each])
    return {name: resolved[name] for name in scenarios}


def _extended(parent: Assumptions, name: str, scenario: Scenario) -> Assumptions:
    key = ("scenarios", name)
    for driver, path in scenario.drivers.items():
        parent = parent.with_path(driver, path, (*key, "drivers", driver))
    adjustments = dict(parent.adjustments)
    for label, adjustment in scenario.adjustments.items():
        if adjustment:
            adjustments[label] = Stated(adjustment, (*key, "adjustments", label))
        elif not adjustments.pop(label, None):
            what = f"An empty entry drops an inherited adjustment, and there is none called '{label}'."
            fix = nearest(label, parent.adjustments) if parent.adjustments else "State it, or remove it."
            raise UserError(Problem(what, fix, (*key, "adjustments", label)))
    policies = dict(parent.policies)
    for corpus, changes in scenario.policies.items():
        earlier = policies.get(corpus, PolicyChanges())
        policies[corpus] = changes.model_copy(
            update={"add": earlier.add | changes.add, "repeal": earlier.repeal | changes.repeal}
        )
    weather = Stated(scenario.weather, (*key, "weather")) if scenario.weather else parent.weather
    return Assumptions(parent.drivers, weather, policies, adjustments)
