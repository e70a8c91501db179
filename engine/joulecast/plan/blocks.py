"""Splits a target among tasks: by class, and into fixed blocks for models that treat entities alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from joulecast.data.hierarchy import Tree, selected
from joulecast.data.history import History
from joulecast.data.panel import Panel
from joulecast.data.series import Flags, Series
from joulecast.errors import Problem, UserError
from joulecast.models.base import Model
from joulecast.models.running import permitted
from joulecast.periods import Ordinals
from joulecast.spec.root import BY_CLASS, PRODUCT, Spec


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    """The model's name in the spec."""
    model: Model
    history: History
    """The block's entities and the inputs that the model may use."""
    rows: Ordinals
    """Its place among the target's nodes."""
    totals: Tree | None = None
    """The totals of a hierarchy that the block forecasts, for MinT."""


def narrowed(series: Series, totals: Tree | None, entities: Sequence[str]) -> Series:
    """From all the target's entities to some of a block's."""
    return (_aggregated(series, totals) if totals else series).for_entities(entities)


def labels_of(spec: Spec, target: str) -> tuple[str, ...]:
    """What the `model` column says for this target."""
    options = spec.all_targets[target]
    by_class = [BY_CLASS] if any(own.model for own in options.classes.values()) else []
    return (PRODUCT,) if options.product else (*options.models, *by_class)


def stated_headline(spec: Spec, target: str) -> str | None:
    labels = labels_of(spec, target)
    return labels[-1] if labels[-1] in (BY_CLASS, PRODUCT) else spec.all_targets[target].model


def uses_mint(spec: Spec, panel: Panel) -> bool:
    return bool(spec.hierarchy and spec.hierarchy.reconcile == "mint" and panel.tree.aggregates)


def blocks_of(spec: Spec, panel: Panel, label: str) -> Iterator[Block]:
    options, history = spec.all_targets[panel.name], panel.history
    usual = (options.model or label) if label == BY_CLASS else label
    for rows, drivers, own_model in _classes(spec, panel):
        name = (own_model or usual) if label == BY_CLASS else label
        yield from _split(
            spec, name, history.keeping([*drivers, *history.weather]), np.flatnonzero(rows), None
        )


def blocks_of_totals(spec: Spec, panel: Panel, label: str, tree: Tree) -> Iterator[Block]:
    options, history = spec.all_targets[panel.name], panel.history
    kept = history.keeping([*(options.drivers or ()), *history.weather])
    inputs = {name: _aggregated(series, tree) for name, series in kept.inputs.items()}
    totals = replace(kept, target=_aggregated(kept.target, tree), inputs=inputs, faster={})
    name = (options.model or label) if label == BY_CLASS else label
    return _split(spec, name, totals, np.arange(len(totals.entities)), tree)


def _classes(spec: Spec, panel: Panel) -> Iterator[tuple[Flags, Sequence[str], str | None]]:
    options, entities = spec.all_targets[panel.name], panel.history.entities
    rest = np.ones(len(entities), dtype=bool)
    for label, own in options.classes.items():
        key = ("targets", panel.name, "classes")
        rows = selected(entities, [label], key, spec.hierarchy.groups if spec.hierarchy else None)
        if (twice := rows & ~rest).any():
            what = f"'{entities[twice.argmax()]}' is in this class and in an earlier one."
            raise UserError(Problem(what, "Let each entity be in one class.", (*key, label)))
        rest &= ~rows
        yield rows, (options.drivers or ()) if own.drivers is None else own.drivers, own.model
    if rest.any():
        yield rest, options.drivers or (), None


def _split(spec: Spec, name: str, history: History, rows: Ordinals, totals: Tree | None) -> Iterator[Block]:
    model = cast(Model, spec.all_models[name])
    history = permitted(model, history)
    if model.inputs is not None:  # in one order, and only those present, so that equal fits have equal keys
        model = model.model_copy(update={"inputs": tuple(sorted(history.names.intersection(model.inputs)))})
    size = len(rows) if model.pools_entities else model.block_size
    for first in range(0, len(rows), size):
        own = rows[first : first + size]
        entities = [history.entities[row] for row in own]
        if totals:
            tree = Tree(totals.entities, {entity: totals.aggregates[entity] for entity in entities})
            yield Block(name, model, history.for_entities(entities), own + len(totals.entities), tree)
        else:
            yield Block(name, model, history.for_entities(entities), own)


def _aggregated(series: Series, tree: Tree) -> Series:
    """A total's target is the sum of its members', and its inputs are their means."""
    values = tree.totals(series.with_joint_shared().values)
    if series.role != "target":
        values = values / np.array([len(members) for members in tree.aggregates.values()])[:, None]
    return replace(series.with_values(values), entities=tuple(tree.aggregates))
