"""The origins at which a model is tested, and the earlier ones that calibrate its intervals."""

from dataclasses import dataclass

import numpy as np

from joulecast.data.fiscal import placed
from joulecast.data.history import History
from joulecast.data.series import Series
from joulecast.errors import Problem, UserError
from joulecast.periods import Frequency
from joulecast.spec.forecasting import MAX_HORIZON_YEARS, Backtest, Forecast, OriginRange

_DEFAULT_HORIZON = {Frequency.MONTHLY: 12, Frequency.QUARTERLY: 4, Frequency.ANNUAL: 5}
_DEFAULT_ORIGINS = 3
_LEAST_TRAINING = {Frequency.MONTHLY: 36, Frequency.QUARTERLY: 12, Frequency.ANNUAL: 10}
_CALIBRATION_HORIZON = {Frequency.MONTHLY: 24, Frequency.QUARTERLY: 8, Frequency.ANNUAL: 10}
_CALIBRATION_SPAN = {Frequency.MONTHLY: 60, Frequency.QUARTERLY: 24, Frequency.ANNUAL: 20}
# By the most entities: periods between calibration origins. None divides a year, so every season gets a turn.
_STRIDES = {
    Frequency.MONTHLY: {9: 1, 999: 5, np.inf: 11},
    Frequency.QUARTERLY: {9: 1, np.inf: 3},
    Frequency.ANNUAL: {9: 1, 999: 2, np.inf: 3},
}


@dataclass(frozen=True, order=True)
class Fold:
    origin: int
    fit_origin: int
    horizon: int


@dataclass(frozen=True)
class Schedule:
    scored: tuple[Fold, ...]
    horizon: int
    """How far the scored folds are scored. They may forecast further, for the intervals."""

    def calibration(self, history: History, first_trained: int) -> tuple[Fold, ...]:
        """The scored folds and more around them. Those before an origin never depend on data after it."""
        frequency = history.frequency
        anchor = self.scored[0].origin if self.scored else history.origin
        known = history.at(anchor)
        start = max(known.target.start, first_trained)
        stride = next(step for most, step in _STRIDES[frequency].items() if len(known.entities) <= most)
        room = min(_CALIBRATION_SPAN[frequency], (anchor - start + 1) // 2)
        stride = stride if room >= 3 * stride else 1
        earlier = list(range(anchor - stride, anchor - room - 1, -stride))[::-1]
        fits = sorted(
            {*earlier[:1], *earlier[len(earlier) // 2 :][:1], *(fold.fit_origin for fold in self.scored)}
        )
        scored = {fold.origin: fold for fold in self.scored}
        origins = sorted({*earlier, *range(anchor, history.origin, stride), *scored})
        horizon = max(self.horizon, _CALIBRATION_HORIZON[frequency])
        return tuple(
            scored.get(origin) or Fold(origin, max(fit for fit in fits if fit <= origin), horizon)
            for origin in origins
        )


def schedule_backtest(backtest: Backtest, history: History, calibrating: bool) -> Schedule:
    frequency, target = history.frequency, history.target
    spare = len(target.periods) - max(_LEAST_TRAINING[frequency], len(target.periods) // 2)
    horizon = backtest.horizon or _DEFAULT_HORIZON[frequency]
    _check_length(horizon, frequency, ("backtest", "horizon"))
    if backtest.origins is None:
        horizon = backtest.horizon or max(min(horizon, spare), 1)
        count = min(_DEFAULT_ORIGINS, spare // horizon)
        origins = [history.origin - horizon * back for back in range(count, 0, -1)]
        if not origins and backtest.horizon and history.origin - horizon >= target.start:
            origins = [history.origin - horizon]
    else:
        origins = _stated_origins(backtest, history)
    every = len(origins) if backtest.refit_every == "never" else backtest.refit_every
    reach = max(horizon, _CALIBRATION_HORIZON[frequency]) if calibrating else horizon
    return Schedule(
        tuple(Fold(origin, origins[i - i % every], reach) for i, origin in enumerate(origins)), horizon
    )


def _stated_origins(backtest: Backtest, history: History) -> list[int]:
    frequency, stated, key = history.frequency, backtest.origins or (), ("backtest", "origins")
    for period in (stated.first, stated.last) if isinstance(stated, OriginRange) else stated:
        own = placed(period, history.target.year_ends)
        origin, label = own.last(frequency), frequency.label
        if (
            period.frequency.per_year > frequency.per_year
            and own.last(Frequency.MONTHLY) + 1 != (origin + 1) * 12 // frequency.per_year
        ):
            what = f"{period} is inside a {frequency.noun} of '{history.target.name}', which is {frequency}."
            raise UserError(
                Problem(what, f"Write the last {frequency.noun} to be seen, like {label(origin - 1)}.", key)
            )
        if not history.target.start <= origin < history.origin:
            span = frequency.span_label(history.target.start, history.origin)
            purpose = "test" if origin >= history.origin else "train"
            what = f"The origin {period} leaves nothing to {purpose} on: the target covers {span}."
            raise UserError(Problem(what, "Choose an origin inside the data, before their last period.", key))
    if isinstance(stated, OriginRange):
        return list(range(stated.first.last(frequency), stated.last.last(frequency) + 1, stated.every))
    return sorted({period.last(frequency) for period in stated})


def last_forecast_period(forecast: Forecast, target: Series, origin: int) -> int:
    frequency = target.frequency
    if forecast.until:
        last = placed(forecast.until, target.year_ends).last(frequency)
        if last <= origin:
            what = f"The data already reach {frequency.label(origin)}, which leaves nothing to forecast."
            raise UserError(Problem(what, "Choose a later period.", ("forecast", "until")))
    elif forecast.horizon:
        last = origin + forecast.horizon
    else:
        last = ((origin + _DEFAULT_HORIZON[frequency]) // frequency.per_year + 1) * frequency.per_year - 1
    _check_length(last - origin, frequency, ("forecast", "until" if forecast.until else "horizon"))
    return last


def _check_length(horizon: int, frequency: Frequency, key: tuple[str, str]) -> None:
    if horizon > MAX_HORIZON_YEARS * frequency.per_year:
        what = f"That is {horizon // frequency.per_year:,} years ahead, and the limit is {MAX_HORIZON_YEARS}."
        raise UserError(Problem(what, "Shorten it.", key))
