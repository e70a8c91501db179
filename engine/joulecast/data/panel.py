"""Gathers one target and its inputs on the target's entities."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.entities import join, nearest_entity
from joulecast.data.fiscal import in_years_ending, pairing
from joulecast.data.hierarchy import Tree, build_tree
from joulecast.data.history import History
from joulecast.data.masking import masked
from joulecast.data.resample import roll_up
from joulecast.data.roster import Roster
from joulecast.data.series import NO_ENTITY, Series
from joulecast.data.warehouse import Warehouse
from joulecast.data.weather import weather_inputs
from joulecast.errors import Notice, Problem, Problems, UserError, listing
from joulecast.periods import Frequency
from joulecast.spec.root import Spec, drivers_of

_MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class Panel:
    history: History
    """All the data, with masked values hidden. `history.at(origin)` is the view from an origin."""
    actuals: Series
    """The target with nothing hidden: for display, and for the totals of years that have begun."""
    tree: Tree
    """The totals of the forecast, without the members that have closed."""
    roster: Roster
    """The totals of the past."""
    projections: dict[str, Series]
    """Publishers' paths for the drivers that have one."""
    notices: tuple[Notice, ...]

    @property
    def name(self) -> str:
        return self.actuals.name

    def with_inputs(self, added: Mapping[str, Series]) -> "Panel":
        inputs = dict(sorted({**self.history.inputs, **added}.items()))
        return replace(self, history=replace(self.history, inputs=inputs))


def build_panel(spec: Spec, warehouse: Warehouse, name: str, computed: Series | None = None) -> Panel:
    """Policy indices and other targets are not in the warehouse: the plan adds them with `with_inputs`."""
    options, notices = spec.all_targets[name], list[Notice]()
    actuals = _observed_part(replace(computed or warehouse.series[name], role="target"), spec)
    target, hidden = masked(actuals, spec)
    notices += hidden
    weather_names = options.weather.variables if options.weather else ()
    driver_names = [
        each for each in drivers_of(options) if each in warehouse.series and each not in spec.all_targets
    ]
    found = {}
    for each in dict.fromkeys([*driver_names, *weather_names]):
        found[each], hidden = masked(warehouse.series[each], spec)
        notices += hidden
    if options.weather:
        units = {each: spec.variables[each].unit for each in weather_names}
        step = target.frequency if target.year_ends == 12 else Frequency.MONTHLY  # `aligned` does the rest
        found |= weather_inputs(options.weather, found, units, step)
    upstream = (each for each in (*drivers_of(options), *options.product) if each in spec.all_targets)
    _require_same_years(
        target, (warehouse.series[each] for each in upstream if each in warehouse.series), spec
    )
    inputs, problems = {}, Problems()
    for each, series in sorted(found.items()):
        with problems.gather():
            inputs[each], about_input = _as_input(series, target, spec)
            notices += [] if series.derived_from else about_input
    problems.raise_any()
    projections = {
        each: _with_projection(found[each], warehouse.projections[each], target)
        for each in driver_names
        if each in warehouse.projections
    }
    faster = {
        each: _on_entities(in_years_ending(found[each], target.year_ends), target)[0]
        for each in driver_names
        if target.frequency.per_year < found[each].frequency.per_year <= 12
    }
    normal = (options.weather or spec.weather).normal
    history = History(target, inputs, spec.calendar, normal, spec.seed, faster)
    tree, about_totals = build_tree(actuals, spec.hierarchy)
    roster = Roster(tree, actuals, closed_after_years(spec, name))
    notices += [*about_totals, *roster.notices()]
    return Panel(history, actuals, roster.at(actuals.end), roster, projections, tuple(notices))


def _as_input(series: Series, target: Series, spec: Spec) -> tuple[Series, list[Notice]]:
    key = spec.key_of(series.derived_from or series.name)
    if target.entities == NO_ENTITY and len(series.entities) > 1:
        what = f"'{series.name}' has {len(series.entities)} entities, but '{target.name}' is a single series."
        raise UserError(Problem(what, "Keep one entity with `where`, or give the target an `entity`.", key))
    notices = pairing(series, target.name, target.year_ends, key)
    joined, missing = aligned(series, target)
    if len(missing) == len(target.entities):
        what = (
            f"No entity of '{series.name}' ({listing(series.entities, 3)}) "
            f"is one of '{target.name}' ({listing(missing, 3)})."
        )
        raise UserError(Problem(what, "Check `entity`, or join the names with `aliases`.", key))
    if not np.isfinite(joined.values).any():
        what = f"'{series.name}' has no complete {joined.frequency.noun} for the entities of '{target.name}'."
        raise UserError(Problem(what, "Check its `frequency`, its `aggregate` and any `masking`.", key))
    notices += [
        Notice(
            "join",
            f"No data for this entity. {nearest_entity(entity, series.entities)}",
            series.name,
            entity,
            warning=True,
        )
        for entity in missing[:_MOST_NAMED]
    ]
    if rest := missing[_MOST_NAMED:]:
        notices.append(
            Notice(
                "join", f"No data for {len(rest)} more entities.", series.name, listing(rest), warning=True
            )
        )
    return joined.until(int(joined.last_observed().max())), notices


def aligned(series: Series, target: Series) -> tuple[Series, list[str]]:
    """`series` on the target's entities and years and no faster than it, and the entities that it lacks."""
    series = in_years_ending(series, target.year_ends)
    if series.frequency.per_year > target.frequency.per_year:
        series = roll_up(series, target.frequency)
    return _on_entities(series, target)


def _on_entities(series: Series, target: Series) -> tuple[Series, list[str]]:
    if target.entities == NO_ENTITY:
        series = series.for_entities(NO_ENTITY, series.entities)
    return join(series, target.entities)


def _with_projection(past: Series, later: Series, target: Series) -> Series:
    """History and projection together, so that a period with some of each can be rolled up."""
    later = later.for_entities(past.entities)
    known = past.window(past.start, later.end)
    whole = past.with_values(np.where(np.isfinite(known), known, later.window(past.start, later.end)))
    return aligned(whole, target)[0]


def _observed_part(target: Series, spec: Spec) -> Series:
    whole = target.with_joint_shared()
    if not whole.has_values.any():
        what = f"The target '{target.name}' has no values."
        raise UserError(
            Problem(what, "Check its column, `where` and `actual_until`.", spec.target_key(target.name))
        )
    kept = target.entities_where(whole.has_values)
    return target.for_entities(kept).until(int(whole.last_observed().max()))


def closed_after_years(spec: Spec, name: str) -> int:
    own = [dataset.closed_after_years for dataset in spec.datasets_of(name)]
    return max(own or [closed_after_years(spec, factor) for factor in spec.all_targets[name].product])


def _require_same_years(target: Series, others: Iterable[Series], spec: Spec) -> None:
    for other in others:
        if other.frequency is target.frequency and other.year_ends != target.year_ends:
            what = f"The years of '{other.name}' and '{target.name}' end in different months."
            fix = "Targets that depend on each other need the same `fiscal_year`."
            raise UserError(Problem(what, fix, spec.target_key(target.name)))
