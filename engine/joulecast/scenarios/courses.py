"""The arithmetic of a driver's path: growth, waypoints and rates taken from its past.

Growth is on the same season of the year before, which keeps the seasonal shape.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.gaps import carried_back, carried_forward, observed_mean, seasonally_interpolated
from joulecast.data.series import Flags, Floats, Series
from joulecast.data.weather import latest_years
from joulecast.errors import Key, Problem, UserError
from joulecast.periods import Ordinals, Period
from joulecast.spec.scenarios import HistoricalRate

_SEASON_TEST_YEARS, _SEASONAL_F = 10, 4
_AGGREGATE: dict[str, Callable[..., Floats]] = {"sum": np.sum, "mean": np.mean, "max": np.max}


@dataclass(frozen=True)
class Unfinished:
    """A driver in whole years, settled up to each entity's last value and open after it."""

    series: Series
    key: Key

    @classmethod
    def to(cls, last: int, series: Series, key: Key) -> "Unfinished":
        per_year = series.frequency.per_year
        first = (series.start // per_year - 1) * per_year
        return cls(series.between(first, (max(last, series.end) // per_year + 1) * per_year - 1), key)

    @property
    def years_ahead(self) -> Ordinals:
        """(entity, period): 0 where settled, 1 in the first open year, and so on."""
        ahead = self.series.periods - self.series.last_observed()[:, None]
        return np.maximum(-(-ahead // self.series.frequency.per_year), 0)

    def held(self) -> Floats:
        """The settled values with gaps bridged, then their last year over and over."""
        bridged = carried_back(seasonally_interpolated(self.series.values, self.series.frequency.per_year))
        return self._flat(carried_forward(self._by_season(bridged)))

    def grown(self, rates: Floats | float) -> "Unfinished":
        """Complete, at yearly `rates` that broadcast to (entity, period). A NaN rate leaves it open."""
        is_open = self.years_ahead > 0
        factors = self._flat(self._by_season(np.where(is_open, 1 + rates, 1.0)).cumprod(axis=-1))
        return self._settled(is_open, self.held() * factors)

    def reaching(self, period: Period, goals: Floats) -> "Unfinished":
        """Settled through `period` by the constant growth that makes it `goals` (NaN: no goal)."""
        frequency = self.series.frequency
        path = Unfinished.to(period.last(frequency), self.series, self.key)
        periods, years, held = path.series.periods, path.years_ahead, path.held()
        inside = (periods >= period.first(frequency)) & (periods <= period.last(frequency))
        if inside.sum() > 1 and not self.series.aggregate:
            what = f"'{self.series.name}' is {frequency}, so a value for {period} could be a sum or a mean."
            raise self.refusal(what, "Give the variable an `aggregate`.")
        rows = np.isfinite(goals) & (years[:, inside][:, -1] > 0)
        base, steps = held[:, inside], years[:, inside]
        compounds = ((goals > 0) & (base >= 0).all(axis=-1) & (base[:, -1:] + base > 0).any(axis=-1))[:, None]

        def moved(values: Floats, years: Ordinals, pace: Floats) -> Floats:
            return np.where(
                compounds, values * np.exp(np.where(compounds, years * pace, 0)), values + years * pace
            )

        # A path that crosses zero cannot compound, so it moves by equal steps instead.
        limit = np.where(
            compounds[:, 0], 60 / np.maximum(steps[:, -1], 1), 2 * (abs(goals) + abs(base).sum(-1))
        )
        low, high = -limit[:, None], limit[:, None]
        for _ in range(64):
            pace = (low + high) / 2
            short = self._aggregated(moved(base, steps, pace)) < goals[:, None]
            low, high = np.where(short, pace, low), np.where(short, high, pace)
        reached = self._aggregated(moved(base, steps, pace))[:, 0]
        if (missed := rows & ~np.isclose(reached, goals, rtol=1e-9, atol=1e-9 * limit)).any():
            what = f"What is already known of {period} rules out this value{self.series.naming(missed)}."
            raise self.refusal(what, "Change the value, or start the path a year later.")
        values = moved(held, np.minimum(years, steps[:, -1:]), pace)
        if inside.sum() == 1:
            values[:, inside] = goals[:, None]
        return path._settled(rows[:, None] & (years > 0) & (periods <= period.last(frequency)), values)

    def evened(self, before: "Unfinished") -> "Unfinished":
        """Spreads what was settled since `before` evenly through each year, for a driver with no seasons.

        Its last year's shape is only trend and chance, and repeating that would make a saw-tooth.
        """
        own, per_year = self.series, self.series.frequency.per_year
        if per_year == 1 or own.aggregate in ("last", "max"):
            return self
        years = self.held().reshape(len(own.entities), -1, per_year)
        is_new = (own.periods > before.series.last_observed()[:, None]) & np.isfinite(own.values)
        is_new &= (_has_no_seasons(before.series) & (years.min(axis=(1, 2)) > 0))[:, None]
        totals = np.where(years > 0, years, 1).sum(axis=-1, keepdims=True)
        pace = totals / np.concatenate([totals[:, :1], totals[:, :-1]], axis=1)
        shape = is_new.reshape(years.shape) * pace ** (np.arange(per_year) / per_year)
        shares = shape / np.maximum(shape.sum(axis=-1, keepdims=True), 1e-300)
        amounts = np.where(shape > 0, years, 0).sum(axis=-1, keepdims=True)
        return self._settled(is_new, (shares * amounts).reshape(own.values.shape))

    def historical_rate(self, which: HistoricalRate) -> Floats:
        """(entity, 1), from the years that end with each entity's last value."""
        per_year = self.series.frequency.per_year
        positions = (
            self.series.last_observed()[:, None]
            - self.series.start
            + np.arange(1 - len(self.series.periods), 1)
        )
        bridged = (
            seasonally_interpolated(self.series.values, per_year) if per_year > 1 else self.series.values
        )
        aligned = np.where(
            positions >= 0, np.take_along_axis(bridged, np.maximum(positions, 0), axis=-1), np.nan
        )
        totals = aligned.reshape(len(aligned), -1, per_year).sum(axis=-1)
        rates = totals[:, 1:] / np.where(totals[:, :-1] > 0, totals[:, :-1], np.nan) - 1
        if which == "min_nonnegative":
            rate = np.fmin.reduce(np.where(rates >= 0, rates, np.nan), axis=-1)
        else:
            rate = rates[:, -1] if which == "latest" else observed_mean(rates)
        if np.isnan(rate).any():
            what = f"The history gives no `{which}` rate{self.series.naming(np.isnan(rate))}."
            raise self.refusal(what, "It needs two positive years in a row. State a rate instead, like 2%.")
        return rate[:, None]

    def stepped_rates(self, rates: Mapping[Period, float]) -> Floats:
        """(period,): each rate from its period until the next, and NaN before the first."""
        starts, values = zip(
            *sorted((at.first(self.series.frequency), rate) for at, rate in rates.items()), strict=True
        )
        return np.array([np.nan, *values])[np.searchsorted(starts, self.series.periods, side="right")]

    def require(self, last: int, fix: str, rows: Flags | bool = True) -> None:
        """Refuses a path that is still open at `last`, naming the periods that it lacks."""
        ends = self.series.last_observed()
        if (short := (ends < last) & rows).any():
            missing = self.series.frequency.span_label(int(ends[short].min()) + 1, last)
            raise self.refusal(
                f"The path of '{self.series.name}' has no values for {missing}{self.series.naming(short)}.",
                fix,
            )

    def refusal(self, what: str, fix: str) -> UserError:
        return UserError(Problem(what, fix, self.key))

    def _aggregated(self, values: Floats) -> Floats:
        aggregate = _AGGREGATE.get(self.series.aggregate or "")
        return aggregate(values, axis=-1, keepdims=True) if aggregate else values[:, -1:]

    def _settled(self, where: Flags, values: Floats) -> "Unfinished":
        return replace(self, series=self.series.with_values(np.where(where, values, self.series.values)))

    def _by_season(self, values: Floats) -> Floats:
        return values.reshape(len(values), -1, self.series.frequency.per_year).swapaxes(1, 2)

    @staticmethod
    def _flat(by_season: Floats) -> Floats:
        return by_season.swapaxes(1, 2).reshape(len(by_season), -1)


def _has_no_seasons(series: Series) -> Flags:
    """By an F test of whether the change from one period to the next depends on the season."""
    years = latest_years(series, _SEASON_TEST_YEARS)
    logs = np.log(np.where(years > 0, years, np.nan)).reshape(len(years), -1)
    changes = np.diff(logs, prepend=np.nan).reshape(years.shape)
    by_season, count = observed_mean(changes, 1), np.isfinite(changes).sum(axis=(1, 2)) / years.shape[-1]
    between = observed_mean((by_season - observed_mean(by_season)[:, None]) ** 2)
    within = observed_mean((changes - by_season[:, None]) ** 2, (1, 2))
    return (count >= 3) & (within > 1e-12) & ((count - 1) * between < _SEASONAL_F * within)
