"""Builds the case that a set of assumptions describes, for every target of a spec."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from joulecast.data.history import History
from joulecast.data.series import Series
from joulecast.errors import Problem, Problems, UserError
from joulecast.scenarios.adjustments import Effect, effect_of
from joulecast.scenarios.cases import WEATHER, Case, Cause, Setting
from joulecast.scenarios.files import PathFiles
from joulecast.scenarios.inheritance import Assumptions
from joulecast.scenarios.paths import PathMaker
from joulecast.scenarios.weather_cases import weather_paths
from joulecast.spec.policies import PolicyChanges
from joulecast.spec.root import Spec

PolicyPaths = Callable[[str, dict[str, PolicyChanges]], dict[str, Series]]
"""A target's policy inputs to the end of its horizon, under a scenario's changes."""


class CaseMaker:
    def __init__(
        self,
        spec: Spec,
        histories: Mapping[str, History],
        defaults: Mapping[str, dict[str, Series]],
        horizons: Mapping[str, int],
        policy_paths: PolicyPaths,
    ) -> None:
        self.spec, self.horizons, self.policy_paths = spec, horizons, policy_paths
        self.groups = spec.hierarchy.groups if spec.hierarchy else {}
        self.files = PathFiles(spec)
        self.makers = {
            name: PathMaker(history, defaults[name], self.groups, self.files)
            for name, history in histories.items()
        }
        self.units = {name: variable.unit for name, variable in spec.variables.items()}
        targets = spec.all_targets
        self.drivers = sorted(
            {
                name
                for history in histories.values()
                for name, series in history.drivers.items()
                if series.role == "driver" and name not in targets
            }
        )

    def case(self, assumptions: Assumptions) -> Case:
        problems = Problems()
        case: dict[Cause, Setting] = {}
        with problems.gather():
            case |= self.drivers_case(assumptions)
        with problems.gather():
            weather = {
                name: weather_paths(maker.history, maker.defaults, assumptions.weather, self.units)
                for name, maker in self.makers.items()
                if maker.history.weather
            }
            case |= {WEATHER: Setting(weather)} if weather else {}
        with problems.gather():
            corpus_of = self.spec.policy_variables
            for target in self.makers:
                for name, path in self.policy_paths(target, assumptions.policies).items():
                    setting = case.setdefault(Cause("policy", corpus_of[name]), Setting())
                    setting.paths.setdefault(target, {})[name] = path
        for label, stated in assumptions.adjustments.items():
            with problems.gather():
                target = stated.options.target or next(iter(self.makers))
                past = self.makers[target].history.target
                effect = effect_of(stated, past, self.horizons[target], self.groups)
                if self.spec.all_targets[target].product and effect.reaches_into(len(past.periods)):
                    what = f"This starts in the history, which the factors of '{target}' already hold."
                    fix = (
                        f"Adjust a factor, or state only what is new after {past.frequency.label(past.end)}."
                    )
                    raise UserError(Problem(what, fix, stated.key))
                case[Cause("adjustment", label)] = Setting(effects={target: effect})
        problems.raise_any()
        return case

    def drivers_case(self, assumptions: Assumptions) -> dict[Cause, Setting]:
        case, problems = {}, Problems()
        for name in self.drivers:
            with problems.gather():
                paths = {
                    target: {name: maker.path(name, assumptions)}
                    for target, maker in self.makers.items()
                    if name in maker.history.drivers
                }
                case[Cause("driver", name)] = Setting(paths)
        problems.raise_any()
        return case


def changed_paths(setting: Setting, change: Callable[[str, Series], Series]) -> Setting:
    paths = {
        target: {name: change(target, path) for name, path in own.items()}
        for target, own in setting.paths.items()
    }
    return replace(setting, paths=paths)


def frozen_at(year: int, case: Case, starts: Mapping[str, Series]) -> Case:
    """`case` with every input and adjustment repeating `year`. `starts` holds each target's history."""

    def repeated(values: np.ndarray, start: int, per_year: int) -> np.ndarray:
        periods = start + np.arange(values.shape[-1])
        source = np.where(periods // per_year > year, year * per_year + periods % per_year, periods) - start
        held = values[..., np.maximum(source, 0)]
        # What that year lacks cannot be held.
        return np.where(np.isfinite(held) & (source >= 0), held, values)

    def held_path(_: str, path: Series) -> Series:
        return path.with_values(repeated(path.values, path.start, path.frequency.per_year))

    def held_effect(target: Series, effect: Effect) -> Effect:
        factor, amount = (
            repeated(part, target.start, target.frequency.per_year) for part in (effect.factor, effect.amount)
        )
        return Effect(effect.rows, factor, amount)

    return {
        cause: replace(
            changed_paths(setting, held_path),
            effects={name: held_effect(starts[name], effect) for name, effect in setting.effects.items()},
        )
        for cause, setting in case.items()
    }
