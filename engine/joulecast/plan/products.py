"""Keeps the forecast of a `product` continuous with the history that a dataset holds for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from joulecast.data.series import Flags, Floats, Series
from joulecast.errors import Notice, Problem, listing
from joulecast.plan.glue import product
from joulecast.plan.links import Link

_ROUNDING = 0.0005
_CLEAR_GAP = 0.02
_CLEAR_DRIFT = 0.05
_DRIFT_YEARS = 5


@dataclass(frozen=True, eq=False)
class RecordedProduct:
    recorded: Series
    factors: Sequence[tuple[Series, Link]]
    losses: float

    def scale(self, origin: int) -> Floats:
        """By entity. One that has had nothing to compare is taken to be in the others' units."""
        ratio = self._ratio(origin)
        known = np.isfinite(ratio)
        return np.where(known, ratio, np.median(ratio[known]) if known.any() else np.nan)

    def problems(self) -> Iterator[Problem]:
        recorded, ratio = self.recorded, self._ratio(self.recorded.end)
        has_amounts = np.nan_to_num(recorded.with_joint_shared().values).any(axis=-1)
        for wrong, why in (
            (np.isnan(ratio) & has_amounts, "is missing or zero wherever that is recorded"),
            (ratio < 0, "has the opposite sign"),
        ):
            if wrong.any():
                what = (
                    f"{self._formula} cannot be matched to '{recorded.name}'{recorded.naming(wrong)}: "
                    f"it {why}."
                )
                fix = "Check the factors' data and `masking`, or forecast this target with a model."
                yield Problem(what, fix, ("targets", recorded.name, "product"))

    def notices(self) -> Iterator[Notice]:
        end, per_year = self.recorded.end, self.recorded.frequency.per_year
        ratio = self._ratio(end)
        with np.errstate(all="ignore"):
            in_one_unit = ratio / 1000 ** np.round(np.log10(ratio) / 3)
        earlier = np.array([self._ratio(end - back * per_year) for back in range(1, _DRIFT_YEARS + 1)])
        drift = np.fmax.reduce(np.abs(ratio / np.where(earlier > 0, earlier, np.nan) - 1))
        if (scaled := np.abs(ratio - 1) > _ROUNDING).any():
            times = " to ".join(dict.fromkeys(f"{each(ratio[scaled]):.4g}" for each in (np.min, np.max)))
            text = (
                f"In the latest year, the recorded values are {times} times {self._formula}"
                f"{f' with {100 * self.losses:g}% losses' if self.losses else ''}. "
                "The forecast keeps that ratio, so that it continues the record."
            )
            yield self._notice(text, scaled, warning=bool((np.abs(in_one_unit - 1) > _CLEAR_GAP).any()))
        if (drifting := drift > _CLEAR_DRIFT).any():
            text = (
                f"The ratio of the recorded values to {self._formula} has moved by up to "
                f"{drift[drifting].max():.0%} within {_DRIFT_YEARS} years, and the forecast holds it still. "
                "A factor may be missing."
            )
            yield self._notice(text, drifting, warning=True)

    def _ratio(self, origin: int) -> Floats:
        """Of recorded to computed, over each entity's latest year's worth of periods that have both."""
        known = self.recorded.until(origin).with_joint_shared()
        factors = [link.carry(series.until(origin).with_joint_shared()) for series, link in self.factors]
        computed = product(factors, self.losses, known.start, origin)
        both = np.isfinite(known.values) & np.isfinite(computed) & (computed != 0)
        latest = both & (both[:, ::-1].cumsum(axis=1)[:, ::-1] <= known.frequency.per_year)
        above, below = (np.sum(each, axis=1, where=latest) for each in (known.values, computed))
        return above / np.where(below == 0, np.nan, below)

    @property
    def _formula(self) -> str:
        return " × ".join(series.name for series, _ in self.factors)

    def _notice(self, text: str, rows: Flags, warning: bool) -> Notice:
        entities = listing(filter(None, self.recorded.entities_where(rows)))
        return Notice("product", text, self.recorded.name, entities, warning=warning)
