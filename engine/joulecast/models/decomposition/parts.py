"""Splits each entity's visible history into holiday, trend, seasonal and irregular parts."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from joulecast.cache import remember
from joulecast.data.gaps import observed_mean, seasonally_interpolated
from joulecast.data.history import History
from joulecast.data.series import Flags, Floats
from joulecast.models.base import CannotFit
from joulecast.models.calendar import calendar_regressors, period_lengths
from joulecast.models.decomposition import x13
from joulecast.models.effects import passing_effects

FEWEST_YEARS = 3
MOST_YEARS = 60  # X-13 holds 780 values, its forecasts included


class _Visible(NamedTuple):
    """All that one entity's split depends on, from its first value to its last."""

    observed: Floats
    values: Floats
    """`observed`, with estimates for periods that are only known together."""
    regressors: Floats
    log_lengths: Floats
    start: int
    per_year: int


class _Split(NamedTuple):
    """One entity's parts on the scale where they add: logs, if it is all positive."""

    logged: bool
    effects: Floats
    """For each calendar regressor."""
    trend: Floats
    seasonal: Floats
    """Runs one year past the values."""


@dataclass(frozen=True)
class Parts:
    """Arrays are (entity, period), NaN for an entity that failed.

    The trend covers the history. The calendar's parts go on to the end of the horizon.
    """

    observed: Floats
    trend: Floats
    logged: Flags
    seasonal_shift: Floats
    holiday_shift: Floats
    """The shifts are in logs where `logged`, and in the target's units elsewhere."""
    failures: dict[str, str]

    def shifted(self, values: Floats, shift: Floats) -> Floats:
        return np.where(self.logged, values * np.exp(shift * self.logged), values + shift)

    def restored(self, values: Floats, shift: Floats) -> Floats:
        """Puts a shift back on a model's output, which stays at 0 or above if the history did."""
        floor = np.where((self.observed < 0).any(axis=1, keepdims=True), -np.inf, 0)
        return np.maximum(self.shifted(values, shift), floor)

    def past(self, shift: Floats) -> Floats:
        return shift[:, : self.observed.shape[1]]

    def ahead(self, shift: Floats) -> Floats:
        return shift[:, self.observed.shape[1] :]

    @property
    def adjusted(self) -> Floats:
        """Trend and irregular together."""
        return self.shifted(self.observed, -self.past(self.seasonal_shift + self.holiday_shift))

    @property
    def amounts(self) -> dict[str, Floats]:
        """The four parts in the target's units. They add up to each observed value."""
        usual = self.shifted(self.observed, -self.past(self.holiday_shift))
        trend = np.where(np.isfinite(usual), self.trend, np.nan)
        seasonal = self.shifted(trend, self.past(self.seasonal_shift)) - trend
        return {
            "holiday": self.observed - usual,
            "trend": trend,
            "seasonal": seasonal,
            "irregular": usual - trend - seasonal,
        }


def decomposed(history: History, method: str, horizon: int = 0) -> Parts:
    target, per_year = history.target, history.frequency.per_year
    # Regressors run a year past the history even with no horizon, so that every season has a mean.
    first, last = target.start, history.origin + max(horizon, per_year)
    columns = calendar_regressors(history.calendar, history.frequency, first, last).values()
    regressors = np.array(list(columns)).reshape(len(columns), last - first + 1).T
    log_lengths = np.log(period_lengths(history, first, last))
    trend = np.full(target.values.shape, np.nan)
    seasonal, holiday = np.full((2, len(trend), last - first + 1), np.nan)
    logged, failures = np.zeros((len(trend), 1), bool), {}
    build = x13.build_of(x13.program()) if method == "x13" else ""
    for row, values in enumerate(target.with_joint_shared().values):
        try:
            span = _usable_span(values, history)
            own = _centred(regressors[span.start :], span.stop - span.start, per_year)
            known = own[: span.stop - span.start]
            visible = _Visible(
                target.values[row, span], values[span], known, log_lengths[span], first + span.start, per_year
            )
            split = remember(("decomposition", method, build, visible), partial(_split, method, visible))
        except CannotFit as error:
            failures[history.entities[row]] = str(error)
            continue
        steps = np.arange(len(own))
        repeated = np.where(steps < len(known), steps, len(known) + (steps - len(known)) % per_year)
        logged[row], trend[row, span] = split.logged, split.trend
        seasonal[row, span.start :] = split.seasonal[repeated] + log_lengths[span.start :] * split.logged
        holiday[row, span.start :] = own @ split.effects
    kept = slice(len(target.periods) + horizon)
    return Parts(target.values, trend, logged, seasonal[:, kept], holiday[:, kept], failures)


def _usable_span(estimated: Floats, history: History) -> slice:
    per_year, seen = history.frequency.per_year, np.flatnonzero(np.isfinite(estimated))
    seen = seen[seen > seen.max(initial=0) - MOST_YEARS * per_year]
    if len(seen) < FEWEST_YEARS * per_year:
        raise CannotFit(
            f"Decomposition needs {FEWEST_YEARS * per_year} {history.frequency.noun}s with a value, and "
            f"there are {len(seen)}. Supply more history or remove `decompose`."
        )
    return slice(seen[0], seen[-1] + 1)


def _centred(regressors: Floats, known: int, per_year: int) -> Floats:
    """Less each season's mean, since a holiday's usual place in the year belongs to the seasonal part."""
    means = np.array([regressors[season:known:per_year].mean(axis=0) for season in range(per_year)])
    return regressors - means[np.arange(len(regressors)) % per_year]


def _split(method: str, visible: _Visible) -> _Split:
    observed, values, regressors, log_lengths, start, per_year = visible
    logged = not (values <= 0).any()
    size = 1 if logged else observed_mean(np.abs(values)) or 1
    values = np.log(values) - log_lengths if logged else values
    effects = size * passing_effects(
        np.where(np.isfinite(observed), values / size, np.nan), regressors, per_year
    )
    usual = seasonally_interpolated(values - regressors @ effects, per_year)
    trend, seasonal = (
        x13.trend_and_seasonal(usual, start, per_year) if method == "x13" else _stl(usual, per_year)
    )
    return _Split(logged, effects, np.exp(trend) if logged else trend, seasonal)


def _stl(values: Floats, per_year: int) -> tuple[Floats, Floats]:
    from statsmodels.tsa.seasonal import STL

    # A locally constant season: a sloping one follows the noise at the series' end, where it is needed.
    stl = STL(values, period=per_year, seasonal=9, seasonal_deg=0, robust=True)
    result = stl.fit(inner_iter=2, outer_iter=5)
    return result.trend, np.concatenate([result.seasonal, result.seasonal[-per_year:]])
