"""How the target moves with the calendar, the weather and the drivers of its own period.

A network that predicts one step from what is already published learns almost nothing about this: by
the time a driver is published, the target's own past shows its effect. A scenario would then move the
forecast by chance. So these effects are estimated first, and the network forecasts what they leave.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from joulecast.data.gaps import carried_back, carried_forward, observed_mean
from joulecast.data.history import History
from joulecast.data.series import Floats, Series
from joulecast.models.calendar import calendar_regressors
from joulecast.models.effects import passing_effects
from joulecast.models.networks.scaling import spread
from joulecast.models.networks.seasons import yearly_changes
from joulecast.models.networks.windows import during, ending_at, gathered, latest_published
from joulecast.periods import Ordinals

WEATHER_LAGS = (0, 1)
USUAL_ELASTICITY = 0.5
"""The prior standard deviation."""


@dataclass(frozen=True)
class Responses:
    """Coefficients of the inputs' departures from their baselines, on the target's relative scale."""

    weather: tuple[str, ...]
    passing: Floats
    """(entity, regressor), for the calendar and then `weather`. Entities differ too much to share these."""
    drivers: dict[str, float]
    """Shared by all entities. A driver acts through its mean over the latest year, which has no season."""

    @classmethod
    def of(cls, history: History, scaled: Floats, departures: Mapping[str, Series]) -> "Responses":
        weather = [series for series in departures.values() if series.is_weather]
        # Temperature acts through its degree days, whose effects keep their sign all year.
        weather = [series for series in weather if series.role != "temperature"] or weather
        draft = cls(tuple(series.name for series in weather), _passing(history, scaled, weather), {})
        rest = scaled - draft.effect(history, departures, history.target.periods)
        drivers = [series for series in departures.values() if not series.is_weather]
        return replace(draft, drivers=_elasticities(history, rest, drivers))

    def effect(self, history: History, departures: Mapping[str, Series], periods: Ordinals) -> Floats:
        """(..., entity, period), from paths that cover `periods`."""
        total = np.zeros((len(history.entities), len(periods)))
        regressors = _regressors(history, [departures[name] for name in self.weather], periods)
        for coefficients, regressor in zip(self.passing.T, regressors, strict=True):
            total = total + coefficients[:, None] * regressor
        for name, elasticity in self.drivers.items():
            total = total + elasticity * _yearly_mean(departures[name], history, periods)
        return total

    def effect_as_known(
        self, history: History, departures: Mapping[str, Series], origins: Ordinals, steps: int
    ) -> Floats:
        """(entity, origin, step), up to the period after each origin.

        What a driver had not published by an origin goes on at its latest yearly rate, much as in a forecast.
        """
        per_year, periods = history.frequency.per_year, ending_at(origins + 1, steps)
        first = int(periods.min()) - per_year
        span = np.arange(first, periods.max() + 1)
        total = replace(self, drivers={}).effect(history, departures, span)[:, periods - first]
        for name, elasticity in self.drivers.items():
            series = departures[name]
            steps_each = per_year // series.frequency.per_year
            known = (latest_published(series, history, origins) + 1) * steps_each - 1
            known = np.clip(known, first + per_year, origins + 1)[:, None]
            means = _yearly_mean(series, history, span)
            rate = (means[:, known - first] - means[:, known - first - per_year]) / per_year
            unpublished = np.maximum(periods - known, 0)
            total += elasticity * (means[:, periods - unpublished - first] + rate * unpublished)
        return total


def _yearly_mean(driver: Series, history: History, periods: Ordinals) -> Floats:
    """Over the year that ends with each period. A gap holds the value before it."""
    per_year = history.frequency.per_year
    days = history.frequency.first_day(np.arange(periods[0] - per_year + 1, periods[-1] + 1))
    held = driver.with_values(np.nan_to_num(carried_back(carried_forward(driver.values))))
    values = gathered(held, np.clip(driver.frequency.containing(days), held.start, held.end))
    return sliding_window_view(values, per_year, axis=-1).mean(axis=-1)


def _regressors(history: History, weather: list[Series], periods: Ordinals) -> list[Floats]:
    """Weather also counts a period later, since meters are read late. Unknown weather is normal."""
    calendar = calendar_regressors(history.calendar, history.frequency, int(periods[0]), int(periods[-1]))
    unusual = [during(series, history, periods - lag) for series in weather for lag in WEATHER_LAGS]
    return [*calendar.values(), *map(np.nan_to_num, unusual)]


def _passing(history: History, scaled: Floats, weather: list[Series]) -> Floats:
    regressors = _regressors(history, weather, history.target.periods)
    if not regressors:
        return np.zeros((len(scaled), 0))
    table = np.stack([np.broadcast_to(regressor, scaled.shape) for regressor in regressors], axis=-1)
    # Extreme weather is given the prior of a whole holiday.
    sizes = 6 * spread(table, (0, 1))
    sizes[: len(regressors) - len(weather) * len(WEATHER_LAGS)] = 1
    per_year, rows = history.frequency.per_year, zip(scaled, table / sizes, strict=True)
    return np.array([passing_effects(values, own, per_year) for values, own in rows]) / sizes


def _elasticities(history: History, scaled: Floats, drivers: list[Series]) -> dict[str, float]:
    """A ridge regression of yearly growth on yearly growth, each less its entity's mean."""
    per_year, periods = history.frequency.per_year, history.target.periods
    if not drivers or len(periods) < 2 * per_year:
        return {}

    def growth(values: Floats) -> Floats:
        return observed_mean(sliding_window_view(yearly_changes(values, per_year), per_year, axis=1))

    wanted = growth(scaled)
    columns = np.stack([wanted, *(growth(during(driver, history, periods)) for driver in drivers)], axis=-1)
    columns[np.isnan(wanted)] = np.nan
    columns = (columns - observed_mean(columns, 1)[:, None])[np.isfinite(wanted)]
    sizes = spread(columns, 0)
    columns = np.nan_to_num(np.clip(columns, -4 * sizes, 4 * sizes))
    wanted, design = columns[:, 0], columns[:, 1:]
    prior = USUAL_ELASTICITY * np.minimum(sizes[0] / sizes[1:], 1)
    noise = sizes[0]
    for _ in range(3):  # overlapping years repeat each observation `per_year` times
        penalty = np.diag(per_year * (1.25 * noise / prior) ** 2)
        coefficients = np.linalg.solve(design.T @ design + penalty, design.T @ wanted)
        noise = spread(wanted - design @ coefficients, 0)
    return {driver.name: float(value) for driver, value in zip(drivers, coefficients, strict=True)}
