"""What history cannot show, added to a model's output or multiplied into it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.fiscal import placed
from joulecast.data.hierarchy import EVERY_ENTITY, selected
from joulecast.data.series import Flags, Floats, Joint, Series
from joulecast.errors import Key, Problem, UserError
from joulecast.periods import Frequency, Ordinals
from joulecast.scenarios.inheritance import Stated
from joulecast.scenarios.ramps import months_of, ramp
from joulecast.spec.scenarios import Adjustment, SCurve


@dataclass(frozen=True, eq=False)
class Effect:
    """One adjustment over the target's history and horizon."""

    rows: Flags
    factor: Floats
    amount: Floats

    def reaches_into(self, periods: int) -> bool:
        return bool((self.factor[:periods] != 1).any() or self.amount[:periods].any())


def effect_of(
    stated: Stated[Adjustment], target: Series, horizon: int, groups: Mapping[str, Sequence[str]]
) -> Effect:
    adjustment, frequency = stated.options, target.frequency
    periods = np.arange(target.start, target.end + horizon + 1)
    if adjustment.s_curve:
        amount = _s_curve(adjustment.s_curve, target, periods)
    else:
        amount = ramp(adjustment.add or 0, target, periods, before=0)
    if target.aggregate in ("sum", None):  # a peak or a mean is a level, whatever the period's length
        amount = amount * (12 if adjustment.per == "month" else 1) / frequency.per_year
    factor = ramp(adjustment.multiply or 1, target, periods, before=1)
    return Effect(_rows(adjustment, target.entities, (*stated.key, "entities"), groups), factor, amount)


def combined(effects: Iterable[Effect], steps: slice) -> tuple[Floats | float, Floats | float]:
    """The factor and then the amount by which `effects` together change the output, by entity and period."""
    factor: Floats | float = 1.0
    amount: Floats | float = 0.0
    for effect in effects:
        factor = factor * np.where(effect.rows[:, None], effect.factor[steps], 1)
        amount = amount + effect.rows[:, None] * effect.amount[steps]
    return factor, amount


def taken_out(target: Series, effects: Sequence[Effect]) -> Series:
    """The history as it would have been without `effects`, so that they never count twice."""
    if not effects:
        return target
    factor, amount = combined(effects, slice(len(target.periods)))
    without = (target.with_joint_shared().values - amount) / factor
    rows = dict(zip(target.entities, without, strict=True))

    def reduced(joint: Joint) -> Joint:
        total = rows[joint.entity][joint.first - target.start : joint.last - target.start + 1].sum()
        return joint._replace(total=float(total)) if joint.last > joint.first else joint

    values = np.where(np.isnan(target.values), np.nan, without)
    return replace(target, values=values, joint=tuple(map(reduced, target.joint)))


def _rows(
    adjustment: Adjustment, entities: tuple[str, ...], key: Key, groups: Mapping[str, Sequence[str]]
) -> Flags:
    names, is_amount = adjustment.entities, adjustment.multiply is None
    if names is None and is_amount and len(entities) > 1:
        what = f"Each of the {len(entities)} entities would get this whole amount."
        raise UserError(Problem(what, f"List those that should, or write `entities: {EVERY_ENTITY}`.", key))
    if names is None:
        return np.ones(len(entities), dtype=bool)
    rows = selected(entities, names, key, groups)
    for name in sorted(set(names) - {*entities, EVERY_ENTITY}) if is_amount else ():
        if (count := selected(entities, [name], key, groups).sum()) > 1:
            what = f"'{name}' stands for {count} entities, and each would get the whole amount."
            fix = "List them one by one, in separate adjustments if their amounts differ."
            raise UserError(Problem(what, fix, key))
    return rows


def _s_curve(curve: SCurve, target: Series, periods: Ordinals) -> Floats:
    months = months_of(target.frequency, periods)
    start, midpoint = (placed(each, target.year_ends) for each in (curve.start, curve.midpoint))
    middle = (midpoint.first(Frequency.MONTHLY) + midpoint.last(Frequency.MONTHLY)) / 2
    share = (1 + np.tanh(np.log(9) * (months - middle) / (12 * curve.years))) / 2
    return (curve.ceiling * share * (months >= start.first(Frequency.MONTHLY))).mean(axis=-1)
