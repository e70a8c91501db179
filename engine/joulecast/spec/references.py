"""Checks between the sections of a spec: every name refers to something, and nothing to itself."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from joulecast.errors import Key, Problem, nearest
from joulecast.periods import Frequency, Period
from joulecast.spec.forecasting import Target
from joulecast.spec.root import BY_CLASS, Spec, drivers_of
from joulecast.spec.scenarios import Scenario
from joulecast.spec.weather import Weather


def unknown(names: Iterable[str | None], known: Collection[str], noun: str, key: Key) -> Iterator[Problem]:
    for name in names:
        if name is not None and name not in known:
            yield Problem(f"There is no {noun} '{name}'.", nearest(name, known), (*key, name))


def cycle(needs: Mapping[str, Iterable[str]]) -> list[str]:
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def inheritance_problems(scenarios: Mapping[str, Scenario]) -> Iterator[Problem]:
    for name, scenario in scenarios.items():
        yield from unknown([scenario.extends], scenarios, "scenario", ("scenarios", name, "extends"))
    if loop := cycle({name: filter(None, [scenario.extends]) for name, scenario in scenarios.items()}):
        what = f"These scenarios extend each other in a circle: {' -> '.join(loop)}."
        yield Problem(what, "Remove one `extends`.", ("scenarios", loop[0], "extends"))


def reference_problems(spec: Spec) -> Iterator[Problem]:
    for name in spec.policy_variables.keys() & spec.variables.keys():
        key = ("policies", spec.policy_variables[name])
        yield Problem(f"'{name}' is also a dataset's variable.", "Rename one of them.", key)
    if spec.target and spec.targets:
        yield Problem("`target` and `targets` cannot both be given.", "Keep one.", ("target",))
    if spec.target in spec.drivers:
        fix = "Remove it. To give a model the target's past, list it in that model's `inputs`."
        yield Problem(
            f"'{spec.target}' is the target, so it cannot be a driver.", fix, ("drivers", spec.target)
        )
    for position, mask in enumerate(spec.masking):
        yield from unknown([mask.variable], spec.variables, "variable", ("masking", position, "variable"))
    yield from _fiscal_problems(spec)
    yield from _input_problems(spec, spec.drivers, spec.weather, ())
    yield from unknown([spec.forecast.model], spec.model_names, "model", ("forecast", "model"))
    for name, target in spec.targets.items():
        key = ("targets", name)
        yield from _input_problems(spec, target.drivers or (), target.weather or Weather(), key)
        yield from unknown([target.model], spec.model_names, "model", (*key, "model"))
        yield from unknown(target.models, spec.model_names, "model", (*key, "models"))
        yield from unknown(target.product, spec.targets, "target", (*key, "product"))
        yield from unknown([target.load_factor], spec.targets, "target", (*key, "load_factor"))
        for label, own in target.classes.items():
            yield from _input_problems(spec, own.drivers or (), Weather(), (*key, "classes", label))
            yield from unknown([own.model], spec.model_names, "model", (*key, "classes", label, "model"))
    targets = spec.all_targets
    for name, target in targets.items():
        yield from _target_problems(spec, name, target)
    if loop := cycle({name: (*drivers_of(target), *target.product) for name, target in targets.items()}):
        what = f"These targets drive each other in a circle: {' -> '.join(loop)}."
        yield Problem(what, "Remove one from another's drivers.", spec.target_key(loop[0]))
    yield from inheritance_problems(spec.scenarios)
    if targets:
        yield from _use_problems(spec, targets)


def _fiscal_problems(spec: Spec) -> Iterator[Problem]:
    """Periods that would be taken for a month of annual data, and so for the fiscal year before."""
    annual = {name for name in spec.variables if spec.frequency_of(name) is Frequency.ANNUAL}
    stated: list[tuple[Period | None, Key]] = [
        (dataset.actual_until, ("datasets", name, "actual_until"))
        for name, dataset in spec.datasets.items()
        if dataset.frequency is Frequency.ANNUAL
    ]
    for position, mask in enumerate(spec.masking):
        ends = (end for span in mask.spans for end in (span.first, span.last) if mask.variable in annual)
        stated += [(end, ("masking", position, "periods")) for end in ends]
    if spec.all_targets.keys() & spec.variables.keys() <= annual:
        stated.append((spec.forecast.fit_until, ("forecast", "fit_until")))
        stated += [(model.train_from, ("models", name, "train_from")) for name, model in spec.models.items()]
    for period, key in stated:
        if period and period.looks_fiscal:
            fix = (
                f"For the fiscal year, write the year in which it ends: {period.first(Frequency.ANNUAL) + 1}."
            )
            yield Problem(f"{period} is a month, and the data are annual.", fix, key)


def _input_problems(spec: Spec, drivers: Collection[str], weather: Weather, key: Key) -> Iterator[Problem]:
    known = [*spec.variables, *spec.policy_variables, *spec.targets]
    yield from unknown(drivers, known, "variable", (*key, "drivers"))
    for role, name in weather:
        if isinstance(name, str) and name in weather.variables:
            yield from unknown([name], spec.variables, "variable", (*key, "weather", role))


def _target_problems(spec: Spec, name: str, target: Target) -> Iterator[Problem]:
    key = spec.target_key(name)
    needed_by_name = spec.sweep or any(
        name in (*drivers_of(t), *t.product) for t in spec.all_targets.values()
    )
    uncertain = any(path.uncertainty for each in spec.scenarios.values() for path in each.drivers.values())
    by_class = any(own.model for own in target.classes.values())
    if (needed_by_name or uncertain or by_class) and not (target.model or target.product):
        what = (
            f"'{name}' has several models, and a sweep, a fan, a class or another target needs one of them."
        )
        yield Problem(what, "Name it in `forecast.model`, or in the target's `model`.", key)
    if by_class and BY_CLASS in spec.models:
        yield Problem(
            f"'{BY_CLASS}' labels the classes' combined forecast.", "Rename it.", ("models", BY_CLASS)
        )
    if name not in spec.variables:
        yield from unknown([] if target.product else [name], spec.variables, "variable", key)
        yield from _unit_problems(spec, name, target)
        return
    if target.unit and (unit := spec.variables[name].unit) not in ("", target.unit):
        what = f"'{name}' is recorded in {unit}, and `unit` would only relabel it as {target.unit}."
        yield Problem(what, "Remove it, or convert the variable under `derived`.", (*key, "unit"))
    frequency = spec.frequency_of(name)
    if frequency in (Frequency.DAILY, Frequency.WEEKLY):
        what = f"'{name}' is {frequency}, and a target must be monthly, quarterly or annual."
        rolled_up = f"{{total: {{formula: {name}, frequency: monthly, aggregate: sum}}}}"
        yield Problem(what, f"Roll it up with `derived: {rolled_up}`, and make that the target.", key)
        return
    fix = "Add `aggregate: sum` (amounts), `mean` (rates and prices), `last` (stocks) or `max` (peaks)."
    if frequency is not Frequency.ANNUAL and not spec.variables[name].aggregate:
        yield Problem(f"A {frequency} target must say how it rolls up to a year.", fix, spec.key_of(name))
    for other in (*drivers_of(target), *(target.weather.variables if target.weather else ())):
        faster = other in spec.variables and spec.frequency_of(other).per_year > frequency.per_year
        if faster and not spec.variables[other].aggregate:
            what = (
                f"'{other}' is {spec.frequency_of(other)} and must say how it rolls up to a {frequency.noun}."
            )
            yield Problem(what, fix, spec.key_of(other))


def _unit_problems(spec: Spec, name: str, target: Target) -> Iterator[Problem]:
    """A product with no record to match comes out in its factors' units, whatever it is labelled."""
    units = {each: spec.unit_of(each) for each in target.product if each in spec.all_targets}
    electric = re.compile("[kMGT]?Wh?")
    is_rescaled = re.search("thousand|illion|000", " ".join(units.values()), re.IGNORECASE)
    for factor, unit in units.items() if electric.fullmatch(target.unit) and not is_rescaled else ():
        if (
            electric.fullmatch(unit)
            and unit != target.unit
            and unit.endswith("h") == target.unit.endswith("h")
        ):
            what = f"'{factor}' is in {unit}, so '{name}' would be too, and not in {target.unit}."
            fix = (
                f"Write `unit: {unit}`, or convert a factor under `derived`. "
                "If another factor counts thousands or millions, say so in its `unit`."
            )
            yield Problem(what, fix, ("targets", name, "unit"))


def _use_problems(spec: Spec, targets: dict[str, Target]) -> Iterator[Problem]:
    """Models and scenarios may name only what some target uses."""
    drivers = dict.fromkeys(name for target in targets.values() for name in drivers_of(target))
    weather = [name for target in targets.values() if target.weather for name in target.weather.variables]
    for name, model in spec.models.items():
        known = [*targets, *drivers, *weather]
        yield from unknown(
            model.inputs or (), known, "target, driver or weather variable", ("models", name, "inputs")
        )
    felt = {corpus for variable, corpus in spec.policy_variables.items() if variable in drivers}
    yield from unknown(
        spec.forecast.accept_ignored, {*drivers, *felt, "weather"}, "driver", ("forecast", "accept_ignored")
    )
    free = [
        name for name in drivers if name in spec.variables and name not in targets and name not in weather
    ]
    for name, scenario in spec.scenarios.items():
        key = ("scenarios", name)
        for driver in (each for each in scenario.drivers if each not in free):
            yield Problem(*_not_free(spec, driver, free, weather), (*key, "drivers", driver))
        yield from unknown(scenario.policies, spec.policies, "policy corpus", (*key, "policies"))
        for corpus in scenario.policies.keys() & (spec.policies.keys() - felt):
            what = f"The scenario changes '{corpus}', which is no target's driver."
            yield Problem(what, "Add it to `drivers`.", (*key, "policies", corpus))
        if scenario.weather and not weather:
            fix = "Name the weather variables under `weather` at the top of the spec."
            yield Problem("The scenario sets the weather, but no target has any.", fix, (*key, "weather"))
        for label, adjustment in scenario.adjustments.items():
            own_key = (*key, "adjustments", label)
            if adjustment and not adjustment.target and len(targets) > 1:
                yield Problem("There are several targets.", "Say which with `target`.", own_key)
            elif adjustment:
                yield from unknown([adjustment.target], targets, "target", (*own_key, "target"))
    if spec.sweep:
        yield from unknown([spec.sweep.extends], spec.all_scenarios, "scenario", ("sweep", "extends"))
        yield from unknown(spec.sweep.drivers, free, "driver", ("sweep", "drivers"))


def _not_free(spec: Spec, name: str, free: list[str], weather: list[str]) -> tuple[str, str]:
    """Why a scenario cannot state this variable's path, and what to do instead."""
    if name in spec.all_targets:
        return f"'{name}' is a target, so it is forecast.", "Change its drivers, or use `adjustments`."
    if name in weather:
        return f"'{name}' is weather.", "Set it with the scenario's `weather`."
    if name in spec.policy_variables:
        return f"'{name}' is a policy index.", "Change its documents with the scenario's `policies`."
    if derived := [each for each in free if name in spec.sources_of(each)]:
        return (
            f"'{name}' is no driver, and formulas apply to data only.",
            f"State the path of '{derived[0]}'.",
        )
    if name in spec.variables:
        return f"'{name}' is no target's driver.", "Add it to `drivers`."
    return f"There is no driver '{name}'.", nearest(name, free)
