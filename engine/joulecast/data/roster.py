"""Which entities count in a total, and when: none before it has begun, or after it has closed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.hierarchy import Tree
from joulecast.data.resample import at_frequency
from joulecast.data.series import Flags, Series
from joulecast.data.weather import latest_years
from joulecast.errors import Notice, listing
from joulecast.periods import Frequency, Ordinals

_ESTABLISHED_YEARS = 10
_VISIBLE_STEP = 0.02  # of the grand total
_VISIBLE_GROWTH = 0.005  # of a total's base year


@dataclass(frozen=True, eq=False)
class Roster:
    everyone: Tree
    """Each total with all the members that it ever had."""
    actuals: Series
    closed_after_years: int

    def at(self, origin: int) -> Tree:
        """The totals to forecast from `origin`, of the members that were open as far as was known then."""
        return self._among(self._open_at(origin))

    def established(self, origin: int) -> Tree:
        """As `at`, without recent arrivals, which would leave a total too short a history to model."""
        is_open, per_year = self._open_at(origin), self.actuals.frequency.per_year
        usual_start = np.median(self._firsts[is_open]) if is_open.any() else origin
        return self._among(
            is_open & (self._firsts <= max(usual_start, origin - _ESTABLISHED_YEARS * per_year))
        )

    @cached_property
    def closed(self) -> list[str]:
        """The entities that have closed, and the groups that have no others."""
        tree = self.everyone
        members = tree.summed(self._is_open[:, None] * 1.0)[:, 0]
        return [tree.nodes[row] for row in np.flatnonzero(members == 0)] if tree.aggregates else []

    def summed(self, series: Series, frequency: Frequency | None = None) -> Series:
        """Past values with their totals, rolled up to `frequency`. A member's gap leaves a total missing."""
        tree, frequency = self.everyone, frequency or series.frequency
        own = at_frequency(series, frequency)
        if not tree.aggregates:
            return own
        filled = replace(series, values=np.where(self._present(series.periods), series.values, 0))
        steps = series.frequency.per_year // frequency.per_year
        members = tree.totals(self._present(own.periods, steps) * 1.0)
        totals = np.where(members > 0, tree.totals(at_frequency(filled, frequency).values), np.nan)
        return replace(own.with_values(np.concatenate([own.values, totals])), entities=tree.nodes)

    def as_known(self, series: Series) -> Series:
        """As `summed`, for a model: a closed member adds nothing only once it is known to have closed."""
        seen = np.isfinite(self._known.window(series.start, series.end))
        silence = series.periods - np.maximum.accumulate(np.where(seen, series.periods, -np.inf), axis=-1)
        is_open = silence < self.closed_after_years * series.frequency.per_year
        members, totals = (self.everyone.totals(np.where(is_open, each, 0)) for each in (1.0, series.values))
        values = np.concatenate([series.values, np.where(members > 0, totals, np.nan)])
        return replace(series.with_values(values), entities=self.everyone.nodes)

    def notices(self) -> list[Notice]:
        return [*self._arrivals(), *self._short_base_years(), *self._closures(), *self._late_reports()]

    @cached_property
    def _known(self) -> Series:
        return self.actuals.with_joint_shared()

    @cached_property
    def _firsts(self) -> Ordinals:
        return self._known.first_observed()

    @cached_property
    def _lasts(self) -> Ordinals:
        return self._known.last_observed()

    @cached_property
    def _is_open(self) -> Flags:
        return self._open_at(self.actuals.end)

    def _among(self, chosen: Flags) -> Tree:
        aggregates = {
            name: rows[chosen[rows]] if chosen[rows].any() else rows
            for name, rows in self.everyone.aggregates.items()
        }
        return Tree(self.everyone.entities, aggregates)

    def _open_at(self, origin: int) -> Flags:
        seen = self.actuals.between(self.actuals.start, origin).with_joint_shared()
        silence = origin - seen.last_observed()
        return seen.has_values & (silence < self.closed_after_years * seen.frequency.per_year)

    def _present(self, periods: Ordinals, steps: int = 1) -> Flags:
        """(entity, period), for periods of `steps` of the target's own."""
        begun = periods >= self._firsts[:, None] // steps
        return begun & ((periods <= self._lasts[:, None] // steps) | self._is_open[:, None])

    @cached_property
    def _is_summed(self) -> Flags:
        rows = list(self.everyone.aggregates.values())[-1:]
        return np.isin(np.arange(len(self.everyone.entities)), rows)

    def _share(self, rows: Flags, first: int) -> float:
        """Of the grand total, in the year from `first`."""
        year = self._known.window(first, first + self._known.frequency.per_year - 1)
        sizes = abs(np.nan_to_num(observed_mean(year)))
        return float(sizes[rows & self._is_summed].sum() / (sizes[self._is_summed].sum() or 1))

    def _arrivals(self) -> list[Notice]:
        target, notices = self.actuals, []
        for first in np.unique(self._firsts[self._is_summed])[1:].tolist():
            rows, period = self._is_summed & (self._firsts == first), target.frequency.label(first)
            share, names = self._share(rows, first), listing(target.entities_where(rows), 50)
            text = f"The data begin in {period}, and count in totals only from then."
            if is_visible := share >= _VISIBLE_STEP:
                text += (
                    f" They are then {share:.0%} of '{self.everyone.nodes[-1]}', which makes a step in it, "
                    "unless the demand moved from other entities."
                )
            notices.append(Notice("late_start", text, target.name, names, period, warning=is_visible))
        return notices

    def _short_base_years(self) -> list[Notice]:
        """Growth is measured from the last whole year, which lacks all or part of the latest arrivals."""
        tree, target, per_year = self.everyone, self._known, self.actuals.frequency.per_year
        year = (target.end + 1) // per_year - 1
        if not tree.aggregates or year * per_year < target.start:
            return []
        sizes = abs(observed_mean(latest_years(target, 1), (1, 2))) * self._is_open
        lacking = sizes * np.clip(self._firsts / per_year - year, 0, 1)
        parts, wholes = tree.totals(np.column_stack([lacking, sizes])).T
        notices = []
        for (name, rows), part, whole in zip(tree.aggregates.items(), parts, wholes, strict=True):
            if _VISIBLE_GROWTH * whole < part < whole:
                names = listing(target.entities[row] for row in rows if lacking[row])
                text = (
                    f"Growth since {year} counts the arrival of {names}. With a whole year of every member, "
                    f"{year} would be about {part / (whole - part):.1%} higher."
                )
                notices.append(Notice("base_year", text, target.name, name, warning=True))
        return notices

    def _closures(self) -> list[Notice]:
        target, notices = self.actuals, []
        for name in self.closed:
            is_entity = name in target.rows_by_entity
            rows = [target.rows_by_entity[name]] if is_entity else self.everyone.aggregates[name]
            last = int(self._lasts[rows].max())
            years, period = (target.end - last) // target.frequency.per_year, target.frequency.label(last)
            text = (
                f"The data end in {period}, so it is taken to have closed or merged: it has no forecast, "
                "and counts in no later total. "
                f"If it is only late, give its dataset `closed_after_years: {years + 1}`."
            )
            notices.append(Notice("closed", text, target.name, name, period, warning=True))
        return notices

    def _late_reports(self) -> list[Notice]:
        target, label = self.actuals, self.actuals.frequency.label
        is_late = (self._lasts < target.end) & ~np.isin(target.entities, self.closed)
        meaning = "Yearly totals bridge the gap. If this entity has closed, leave it out with `where`."
        if self.everyone.aggregates:
            meaning = (
                "It is taken to be late: it counts in forecast totals, which bridge the gap, and actual "
                "totals are missing since then. If it has closed, lower its dataset's `closed_after_years`, "
                "or leave it out with `where`."
            )
        return [
            Notice(
                "early_end",
                f"The data end in {label(end)}, and the forecast starts after {label(target.end)}, with the "
                f"others'. {meaning}",
                target.name,
                listing(target.entities_where(is_late & (self._lasts == end)), 50),
                label(end),
                warning=True,
            )
            for end in np.unique(self._lasts[is_late])
        ]
