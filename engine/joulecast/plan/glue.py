"""The cheap steps between tasks: joining blocks, reconciling, adjusting and linking targets."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from joulecast.data.hierarchy import Tree
from joulecast.data.series import Floats, Series
from joulecast.evaluation.annual import by_year
from joulecast.evaluation.reconcile import mint
from joulecast.periods import Ordinals
from joulecast.plan.outcome import Failed, Outcome
from joulecast.scenarios.adjustments import Effect, combined


def joined(parts: Sequence[tuple[Outcome, Ordinals, Ordinals]], shape: tuple[int, int, int]) -> Outcome:
    """Each part comes with the rows that it fills, and its own future for each of the batch's (-1: none)."""
    values, by_seed = np.full(shape, np.nan), None
    failures: dict[str, Failed] = {}
    for part, rows, source in parts:
        futures = np.flatnonzero(source >= 0)
        taken = np.minimum(source[futures], len(part.values) - 1)
        values[np.ix_(futures, rows)] = part.values[taken]
        failures |= part.failures
        if part.by_seed is not None and shape[0] == 1:
            by_seed = np.full((len(part.by_seed), *shape), np.nan) if by_seed is None else by_seed
            by_seed[: len(part.by_seed), :, rows] = part.by_seed[: len(by_seed)]
    return Outcome(values, failures, by_seed)


def reconciled(
    outcome: Outcome,
    default: Outcome,
    earlier: Sequence[tuple[int, Tree, Outcome]],
    known: Series,
    tree: Tree,
) -> Outcome:
    """Moves the entities in `outcome` as MinT moves them in the first year of the `default` forecast.

    Its weights are the first year's errors of the `earlier` folds, as far as `known` shows them. They would
    amplify the wider gaps that a scenario or a later year opens between a total and its parts.
    """
    steps, count = known.frequency.per_year, len(tree.entities)
    errors = [
        (totals.summed(known.window(origin + 1, origin + steps)) - each.values[0, :, :steps]).T
        for origin, totals, each in earlier
    ]
    first_year, values = default.values[..., :steps], outcome.values[:, :count]
    # A total whose history stops early, with one member's, has not seen what the others did since.
    ends = known.with_joint_shared().last_observed()
    is_stale = [np.ptp(ends[rows]) > steps // 4 for rows in tree.aggregates.values()]
    first_year = np.where(np.append(np.zeros(count, dtype=bool), is_stale)[:, None], np.nan, first_year)
    coherent = mint(first_year, np.concatenate([np.empty((0, len(tree.nodes))), *errors]), tree)
    seasons = np.arange(values.shape[-1]) % steps
    before, after = first_year[:, :count, seasons], coherent[..., seasons]
    # The correction shrinks with its entity, so that one that dwindles is not pushed below zero.
    share = np.clip(values / np.where(before == 0, np.inf, before), 0, 1)
    of_totals = {name: failed for name, failed in default.failures.items() if name in tree.aggregates}
    by_seed = None if outcome.by_seed is None else outcome.by_seed[:, :, :count]
    return Outcome(values + np.nan_to_num(share * (after - before)), outcome.failures | of_totals, by_seed)


def adjusted(outcome: Outcome, effects: Sequence[Sequence[Effect]]) -> Outcome:
    """`effects` has one list for each future of the batch."""
    if not any(effects):
        return outcome
    values, added = outcome.values.copy(), np.zeros_like(outcome.values)
    for future, own in enumerate(effects):
        factor, added[future] = combined(own, slice(-values.shape[-1], None))
        values[future] = values[future] * factor + added[future]
    return replace(outcome, values=values, unadjusted=outcome.values, added=added)


def continued(past: Series, outcome: Outcome) -> Series:
    known = past.with_joint_shared().values
    batch = np.broadcast_to(known, (len(outcome.values), *known.shape))
    return past.with_values(np.concatenate([batch, outcome.values], axis=-1))


def linked(series: Series, tree: Tree, entities: Sequence[str], sources: Sequence[str]) -> Series:
    """One target, with its totals, as an input to another whose `entities` stand for `sources`."""
    nodes = series.with_values(tree.summed(series.values))
    return replace(nodes, entities=tree.nodes, role="driver", is_forecast=True).for_entities(
        entities, sources
    )


def product(factors: Sequence[Series], losses: float, first: int, last: int) -> Floats:
    return np.prod(np.broadcast_arrays(*(each.window(first, last) for each in factors)), axis=0) / (
        1 - losses
    )


def multiplied(factors: Sequence[Series], losses: float, first: int, last: int, scale: Floats) -> Outcome:
    """`scale` is by entity."""
    return Outcome(product(factors, losses, first, last) * scale[:, None])


def yearly(outcome: Outcome, actuals: Series, tree: Tree) -> Floats:
    """(batch, node, year)"""
    return tree.summed(by_year(outcome.values, actuals))


def stacked(batches: Sequence[Floats]) -> Floats:
    return np.concatenate(batches)


def weighted(weights: Floats, batch: Floats) -> Floats:
    # Taking the first future off changes no share, and keeps large levels from swamping small gaps.
    return np.tensordot(weights, batch - batch[0], axes=1)


def pooled(outcomes: Sequence[Outcome]) -> Outcome:
    added = [each.certain for each in outcomes]
    return Outcome(np.concatenate([each.values for each in outcomes]), added=np.concatenate(added))
