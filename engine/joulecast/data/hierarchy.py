"""Totals, groups and classes over the entities of a target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from joulecast.data.entities import match
from joulecast.data.series import KEY_SEPARATOR, NO_ENTITY, Flags, Floats, Series
from joulecast.data.totals import Total, totals_by_name, totals_by_value
from joulecast.errors import Key, Notice, Problem, Problems, UserError, listing, nearest
from joulecast.periods import Ordinals
from joulecast.spec.forecasting import Hierarchy

EVERY_ENTITY = "all"
_NOT_SUMMED = ("hierarchy", "not_summed")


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


def build_tree(target: Series, hierarchy: Hierarchy | None) -> Tree:
    """A panel of sums always has a grand total. Groups and class totals need a declared hierarchy."""
    entities = target.entities
    if not _adds_up(target):
        return Tree(entities)
    own_totals = _own_totals(target, hierarchy)
    if doubts := [Problem(*_doubt(target, each), _NOT_SUMMED) for each in own_totals if not each.is_certain]:
        if hierarchy is None:
            return Tree(entities)
        raise UserError(*doubts)
    is_summed = np.ones(len(entities), dtype=bool)
    for total in own_totals:
        is_summed &= ~total.rows
    if not len(everything := np.flatnonzero(is_summed)):
        raise UserError(Problem("This leaves no entity to sum.", "List only the totals.", _NOT_SUMMED))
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


def total_notices(target: Series, hierarchy: Hierarchy | None) -> list[Notice]:
    """What `build_tree` decided unasked about entities that look like totals."""
    if not _adds_up(target) or (hierarchy and hierarchy.not_summed is not None):
        return []
    notices = []
    for total in _own_totals(target, hierarchy):
        why = "is the sum of the others" if total.times else "is named like a total"
        text = (
            f"'{total.name}' {why}, so it is forecast but left out of every sum. "
            "To count it, state `hierarchy: {not_summed: []}`."
            if total.is_certain
            else "{} So no grand total is given. {}".format(*_doubt(target, total))
        )
        notices.append(Notice("total", text, target.name, total.name, warning=True))
    return notices


def _adds_up(target: Series) -> bool:
    return target.aggregate == "sum" and target.entities != NO_ENTITY


def _own_totals(target: Series, hierarchy: Hierarchy | None) -> list[Total]:
    if hierarchy is None or hierarchy.not_summed is None:
        found = {each.name: each for each in totals_by_name(target)}
        found |= {
            each.name: each for each in totals_by_value(target) if each.times > 1 or each.name not in found
        }
        return list(found.values())
    return [
        Total(name, selected(target.entities, [name], _NOT_SUMMED), times=1, is_certain=True)
        for name in hierarchy.not_summed
    ]


def _doubt(target: Series, total: Total) -> tuple[str, str]:
    if total.times > 1:
        what = f"In '{target.name}', others add up to {total.times} times '{total.name}', as subtotals do."
        return what, f"List every total, as in `hierarchy: {{not_summed: [{total.name}, ...]}}`."
    what = f"In '{target.name}', '{total.name}' is so near the sum of the others that it may be their total."
    return what, f"If it is, state `hierarchy: {{not_summed: [{total.name}]}}`; if not, `not_summed: []`."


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
