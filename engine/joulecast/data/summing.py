"""Decides which entities count in a sum, or why that cannot be known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import yaml

from joulecast.data import totals
from joulecast.data.series import Flags, Series
from joulecast.errors import Notice, Problem, UserError, listing

NOT_SUMMED = ("hierarchy", "not_summed")


class Summing(NamedTuple):
    is_summed: Flags
    notices: list[Notice]
    doubt: Problem | None


def detected(target: Series) -> Summing:
    by_name = {each.name: each for each in totals.totals_by_name(target)}
    by_value = [each for each in totals.totals_by_value(target) if each.times > 1 or each.name not in by_name]
    found = list((by_name | {each.name: each for each in by_value}).values())
    is_summed = ~np.any([np.zeros(len(target.entities), dtype=bool), *(each.rows for each in found)], axis=0)
    rest, names = _summed(target, is_summed), [each.name for each in found]
    is_proven = any(each.is_certain and each.times for each in found)
    further = [] if is_proven else [*totals.subtotals_by_value(rest), *totals.subtotals_by_name(rest)]
    unsure = next((each for each in found if not each.is_certain), None)
    if further or not unsure:
        doubt = _counted_twice(target, is_summed, names, further)
    elif unsure.times > 1:
        doubt = _excess(target, unsure.name, unsure.times, names)
    else:
        what = f"'{unsure.name}' is so near the sum of the others that it may be their total"
        doubt = _problem(target, what, f"If it is, state {_stating(names)}; if not, `not_summed: []`.")
    return Summing(is_summed, [_left_out(target, each) for each in found], doubt)


def as_stated(target: Series, names: Sequence[str], is_summed: Flags) -> Summing:
    """Only the values can overrule a list, and nothing overrules an empty one."""
    if not names:
        return Summing(is_summed, [], None)
    further = list(totals.subtotals_by_value(_summed(target, is_summed)))
    return Summing(is_summed, [], _counted_twice(target, is_summed, names, further))


def _summed(target: Series, is_summed: Flags) -> Series:
    if not is_summed.any():
        raise UserError(Problem("This leaves no entity to sum.", "List only the totals.", NOT_SUMMED))
    return target.for_entities(target.entities_where(is_summed))


def _counted_twice(
    target: Series, is_summed: Flags, names: Sequence[str], further: list[str]
) -> Problem | None:
    if further := list(dict.fromkeys(further)):
        what = f"{listing(further)} would count others twice, judging by name or by value"
        fix = f"State {_stating([*names, *further])}, adding any other total. `not_summed: []` sums them all."
        return _problem(target, what, fix)
    exceeded = totals.exceeded_whole(target, is_summed)
    return _excess(target, *exceeded, names) if exceeded else None


def _excess(target: Series, whole: str, times: float, names: Sequence[str]) -> Problem:
    what = f"the others add up to {times:.3g} times '{whole}', so some of them must be subtotals"
    return _problem(target, what, f"Add each of those to {_stating(names)}.")


def _problem(target: Series, what: str, fix: str) -> Problem:
    return Problem(f"In '{target.name}', {what}.", fix, NOT_SUMMED)


def _stating(names: Sequence[str]) -> str:
    listed = yaml.safe_dump(list(names), default_flow_style=True, allow_unicode=True, width=np.inf)
    return f"`hierarchy: {{not_summed: {listed.strip()}}}`"


def _left_out(target: Series, total: totals.Total) -> Notice:
    why = "is the sum of the others" if total.times else "is named like a total"
    text = (
        f"'{total.name}' {why}, so it is forecast but left out of every sum. "
        "To count it, state `hierarchy: {not_summed: []}`."
    )
    return Notice("total", text, target.name, total.name, warning=True)
