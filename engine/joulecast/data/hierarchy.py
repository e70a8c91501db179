"""Totals, groups and classes over the entities of a target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from joulecast.data.entities import match
from joulecast.data.series import KEY_SEPARATOR, NO_ENTITY, Flags, Floats, Series
from joulecast.data.summing import NOT_SUMMED, as_stated, detected
from joulecast.errors import Key, Notice, Problem, Problems, UserError, listing, nearest
from joulecast.periods import Ordinals
from joulecast.spec.forecasting import Hierarchy

EVERY_ENTITY = "all"


@dataclass(frozen=True, eq=False)
class Tree:
    """The nodes are the entities, then the aggregates, of which the grand total is the last."""

    entities: tuple[str, ...]
    aggregates: dict[str, Ordinals] = field(default_factory=dict)
    """The rows of each aggregate's members."""
    nodes: tuple[str, ...] = field(init=False)
    """A field, so that their order is part of the key of every task that holds the tree."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "nodes", (*self.entities, *self.aggregates))

    def totals(self, values: Floats) -> Floats:
        """From (..., entity, period) to (..., aggregate, period). A missing member leaves it missing."""
        if not self.aggregates:
            return values[..., :0, :]
        rows = list(self.aggregates.values())
        starts = np.cumsum([0, *map(len, rows[:-1])])
        return np.add.reduceat(values.take(np.concatenate(rows), axis=-2), starts, axis=-2)

    def summed(self, values: Floats) -> Floats:
        """From (..., entity, period) to (..., node, period)."""
        return np.concatenate([values, self.totals(values)], axis=-2)


def build_tree(target: Series, hierarchy: Hierarchy | None) -> tuple[Tree, list[Notice]]:
    """A panel of sums has a grand total, unless it is in doubt which entities are totals themselves."""
    if target.aggregate != "sum" or target.entities == NO_ENTITY:
        return Tree(target.entities), []
    if hierarchy and (names := hierarchy.not_summed) is not None:
        listed = (
            selected(target.entities, names, NOT_SUMMED) if names else np.zeros(len(target.entities), bool)
        )
        is_summed, notices, doubt = as_stated(target, names, ~listed)
    else:
        is_summed, notices, doubt = detected(target)
    if not doubt:
        return _tree(target, hierarchy, is_summed), notices
    if hierarchy:
        raise UserError(doubt)
    text = f"{doubt.what} So no grand total is given. {doubt.fix}"
    return Tree(target.entities), [Notice("total", text, target.name, warning=True)]


def widened(tree: Tree, target: Series, hierarchy: Hierarchy | None) -> Tree:
    """For a `target` with more entities after the tree's own, which all count."""
    rows = np.arange(len(target.entities))
    return _tree(
        target, hierarchy, (rows >= len(tree.entities)) | np.isin(rows, tree.aggregates[tree.nodes[-1]])
    )


def _tree(target: Series, hierarchy: Hierarchy | None, is_summed: Flags) -> Tree:
    """Groups and class totals need a declared hierarchy."""
    entities, everything = target.entities, np.flatnonzero(is_summed)
    if hierarchy is None:
        return Tree(entities, {"All entities" if "Total" in entities else "Total": everything})
    aggregates = _key_totals(entities) if all(KEY_SEPARATOR in entity for entity in entities) else {}
    problems = Problems()
    for name in hierarchy.groups:
        with problems.gather():
            if name in aggregates or name == hierarchy.total:
                raise UserError(
                    Problem(f"'{name}' is already a total.", "Rename it.", ("hierarchy", "groups", name))
                )
            aggregates[name] = np.flatnonzero(
                selected(entities, [name], ("hierarchy", "groups"), hierarchy.groups)
            )
    aggregates = {name: rows[is_summed[rows]] for name, rows in aggregates.items() if is_summed[rows].any()}
    aggregates[hierarchy.total] = everything
    for name in aggregates.keys() & set(entities):
        what = f"'{name}' names both a total and an entity in the data of '{target.name}'."
        key = ("hierarchy", "groups", name) if name in hierarchy.groups else ("hierarchy", "total")
        problems.append(Problem(what, "Leave its rows out with the dataset's `where`, or rename it.", key))
    problems.raise_any()
    return Tree(entities, aggregates)


def _key_totals(entities: Sequence[str]) -> dict[str, Ordinals]:
    members: dict[tuple[int, str], list[int]] = {}
    for row, entity in enumerate(entities):
        for position, part in enumerate(entity.split(KEY_SEPARATOR)):
            members.setdefault((position, part), []).append(row)
    names = [part for _, part in members]
    distinct = len(set(names)) == len(names)
    return {
        part if distinct else f"{part} (key {position + 1})": np.array(rows)
        for (position, part), rows in sorted(members.items())
    }


def selected(
    entities: Sequence[str], names: Iterable[str], key: Key, groups: Mapping[str, Sequence[str]] | None = None
) -> Flags:
    """The entities that `names` stand for. Each is an entity, a key of crossed ones, a group or `all`."""
    groups = groups or {}
    rows_of: dict[str, list[int]] = {}
    for row, entity in enumerate(entities):
        for label in {entity, *entity.split(KEY_SEPARATOR)} - {""}:
            rows_of.setdefault(label, []).append(row)
    chosen, problems = np.zeros(len(entities), dtype=bool), Problems()
    pending = [(name, (*key, name), False) for name in names]
    opened = set()
    while pending:
        name, own_key, is_member = pending.pop()
        if name in groups and name not in rows_of:
            if name not in opened:
                opened.add(name)
                pending += [(member, ("hierarchy", "groups", name, member), True) for member in groups[name]]
        elif found := name if name in rows_of else match(list(rows_of), [name])[0]:
            chosen[rows_of[found]] = True
        elif name == EVERY_ENTITY:
            chosen[:] = True
        else:
            fix = nearest(name, [*rows_of, *([] if is_member else groups)])
            problems.append(Problem(f"There is no entity '{name}'.", fix, own_key))
    if not problems and not chosen.any():
        problems.append(
            Problem(f"{listing(opened) or 'The list'} holds no entity.", "List one or more.", key)
        )
    problems.raise_any()
    return chosen
