"""Targets that drive other targets, or multiply into them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.entities import match
from joulecast.data.hierarchy import Tree
from joulecast.data.panel import Panel, build_panel
from joulecast.data.roster import Roster
from joulecast.data.series import NO_ENTITY, Series
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Key, Problem, UserError, listing
from joulecast.plan.glue import linked, product
from joulecast.spec.root import Spec


@dataclass(frozen=True, eq=False)
class Link:
    roster: Roster
    entities: tuple[str, ...]
    sources: tuple[str, ...]
    """The node of the roster that stands for each of `entities`."""

    def carry(self, series: Series) -> Series:
        """Past values."""
        nodes = self.roster.as_known(series)
        return linked(nodes, Tree(nodes.entities), self.entities, self.sources)


def linked_panel(
    spec: Spec, warehouse: Warehouse, name: str, upstream: Mapping[str, Panel]
) -> tuple[Panel, dict[str, Link]]:
    target, key = spec.all_targets[name], spec.target_key(name)
    like = warehouse.series.get(name) or max(
        (each.actuals for each in upstream.values()), key=lambda each: len(each.entities)
    )
    if len(summed := [each for each in target.product if _is_summed(upstream[each], like)]) > 1:
        what = (
            f"'{name}' would multiply the totals of {listing(summed)}, "
            "which is not the total of their products."
        )
        fix = (
            f"Multiply by entity in a target of its own, `{name}_parts: {{product: "
            f"[{', '.join(target.product)}]}}`, and give '{name}' `product: [{name}_parts]`."
        )
        raise UserError(Problem(what, fix, (*key, "product")))
    if name in warehouse.series:
        panel = build_panel(spec, warehouse, name)
        links = {each: link_to(panel.actuals, source, key) for each, source in upstream.items()}
        if not target.product:
            inputs = {
                each: links[each].carry(source.history.target.with_joint_shared())
                for each, source in upstream.items()
            }
            panel = panel.with_inputs(inputs)
        return panel, links

    def computed(parts: Mapping[str, Series], onto: Series) -> Series:
        factors = [
            link_to(onto, upstream[each], key).carry(parts[each].with_joint_shared())
            for each in target.product
        ]
        return onto.with_values(product(factors, target.losses or 0, onto.start, onto.end))

    aggregates = [each.actuals.aggregate for each in upstream.values()]
    latest = max(
        (each.actuals.release_lag for each in upstream.values()),
        key=lambda lag: int(lag.published(like.frequency, like.end)),
    )
    like = replace(
        like, name=name, aggregate="sum" if "sum" in aggregates else like.aggregate, release_lag=latest
    )
    panel = build_panel(
        spec, warehouse, name, computed({each: p.actuals for each, p in upstream.items()}, like)
    )
    unmasked = computed({each: p.history.target for each, p in upstream.items()}, panel.actuals)
    panel = replace(panel, history=replace(panel.history, target=unmasked))
    return panel, {each: link_to(panel.actuals, source, key) for each, source in upstream.items()}


def _is_summed(factor: Panel, target: Series) -> bool:
    if target.entities == NO_ENTITY:
        return len(factor.actuals.entities) > 1
    return any(node in factor.tree.aggregates for node in match(factor.tree.nodes, target.entities))


def link_to(target: Series, source: Panel, key: Key) -> Link:
    own = source.actuals
    if own.frequency != target.frequency:
        what = f"'{own.name}' is {own.frequency} and '{target.name}' is {target.frequency}."
        raise UserError(Problem(what, "Targets that depend on each other need one frequency.", key))
    if np.any(
        own.release_lag.published(own.frequency, target.periods)
        > target.release_lag.published(own.frequency, target.periods)
    ):
        what = f"'{own.name}' is published later than '{target.name}', which it drives."
        raise UserError(
            Problem(what, f"Give '{target.name}' a `release_lag` of at least {own.release_lag}.", key)
        )
    return _entity_link(target, source, key)


def _entity_link(target: Series, source: Panel, key: Key) -> Link:
    own, nodes = source.actuals, source.tree.nodes
    if own.entities == NO_ENTITY:
        sources: list[str | None] = [""] * len(target.entities)
    elif target.entities == NO_ENTITY:
        sources = [nodes[-1] if source.tree.aggregates or len(nodes) == 1 else None]
    else:
        sources = match(nodes, target.entities)
    if missing := [entity for entity, found in zip(target.entities, sources, strict=True) if found is None]:
        what = (
            f"'{own.name}' has nothing that stands for {listing(missing) or 'the whole'} of '{target.name}'."
        )
        raise UserError(Problem(what, "Use the same entities, or declare the totals in `hierarchy`.", key))
    return Link(source.roster, target.entities, tuple(str(each) for each in sources))


def load_factor_link(spec: Spec, peak: Panel, energy: Panel) -> tuple[Link, float]:
    """The link from energy to peak, and what converts the energy's unit to hours of the peak's."""
    key = ("targets", peak.name, "load_factor")
    sizes = []
    for panel, base, aggregate in ((energy, "Wh", "sum"), (peak, "W", "max")):
        unit = re.fullmatch(f"([kMGT]?){base}", spec.unit_of(panel.name))
        by_year = panel.actuals.aggregate == aggregate or panel.actuals.frequency.per_year == 1
        if not (unit and by_year):
            fix = f"Give it a `unit` like M{base} or G{base}, and `aggregate: {aggregate}`."
            raise UserError(Problem(f"'{panel.name}' cannot be turned into a load factor.", fix, key))
        sizes.append(1000.0 ** " kMGT".index(unit[1] or " "))
    return _entity_link(peak.actuals, energy, key), sizes[0] / sizes[1]
