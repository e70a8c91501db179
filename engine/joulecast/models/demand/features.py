"""What the pooled regression and the trees learn from: growth, recent deviations and the panel's."""

from typing import NamedTuple

import numpy as np

from joulecast.data.gaps import carried_back
from joulecast.data.series import Flags, Floats
from joulecast.data.smoothing import FASTEST_GROWTH
from joulecast.data.trailing import fading_mean, lagged, observed_median, recency, trailing_mean
from joulecast.models.demand.regression import SMALLEST_PANEL, noise_of
from joulecast.models.demand.response import Cleaned

_GROWTH_HALF_LIVES = (0.5, 3, 10)
_SEASON_HALF_LIFE = 2.5
_TRAINING_HALF_LIFE_YEARS = (15, 4)  # of annual data, and of faster data
_TRAINING_ENTITIES = 300

# Four growth rates, then five deviations. These stand where there is too little to learn from.
PRIOR = np.array([0.05, 0.3, 0.4, 0, 0.25, 0.25, 0.1, 0, 0])


class Rows(NamedTuple):
    """In units of each entity's noise."""

    features: Floats
    target: Floats
    weights: Floats
    season: Floats


def evenly_spaced(count: int, most: int) -> np.ndarray:
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(np.int64))


class Features:
    """For every origin, from the values up to it."""

    def __init__(self, cleaned: Cleaned) -> None:
        self.cleaned, seasons = cleaned, cleaned.seasons
        values = cleaned.smoothed.softened
        age = np.isfinite(values).cumsum(axis=-1)
        self.mature = age > (2 * seasons if seasons > 1 else 3)
        self.noise = noise_of(cleaned.smoothed.surprises)
        self.level = trailing_mean(values, seasons)
        yearly = values - lagged(values, seasons)
        growth = [np.nan_to_num(fading_mean(yearly, years * seasons)) for years in _GROWTH_HALF_LIVES]
        whole_year = np.where((age >= seasons) | (age == age[:, -1:]), self.level, np.nan)
        deviation = values - carried_back(whole_year) - growth[1] * (seasons - 1) / (2 * seasons)
        self.season = np.nan_to_num(fading_mean(deviation, _SEASON_HALF_LIFE, stride=seasons))
        self.unusual = np.nan_to_num(deviation - self.season)
        recent = [
            np.nan_to_num(trailing_mean(self.unusual, max(seasons // parts, 1))) for parts in (12, 4, 2)
        ]
        growth = [each.clip(-FASTEST_GROWTH, FASTEST_GROWTH) for each in growth]
        self.growth, self.recent = [*growth, self._panel(growth[1])], [*recent, self._panel(recent[0])]

    def _panel(self, values: Floats) -> Floats:
        median = np.nan_to_num(observed_median(np.where(self.mature, values, np.nan), axis=0))
        return np.broadcast_to(median * (self.mature.sum(axis=0) >= SMALLEST_PANEL), values.shape)

    def at(self, rows: np.ndarray, origins: np.ndarray, ahead: int) -> tuple[Floats, Floats, Floats]:
        """A naive forecast `ahead` periods on, the features that improve it, and the unit of those."""
        seasons = self.cleaned.seasons
        same_season = np.maximum(origins - -ahead % seasons, 0)
        years = (ahead + (seasons - 1) / 2) / seasons
        columns = [each[rows, origins] * years for each in self.growth]
        columns += [*(each[rows, origins] for each in self.recent), self.unusual[rows, same_season]]
        unit = self.noise[rows, 0] * max(years, 1) ** 0.7
        naive = self.level[rows, origins] + self.season[rows, same_season]
        return naive, np.stack(columns, axis=-1) / unit[:, None], unit

    def latest(self, ahead: int) -> tuple[Floats, Floats, Floats]:
        rows = np.arange(len(self.level))
        return self.at(rows, np.full(len(rows), self.cleaned.length - 1), ahead)

    def training(self, trainable: Flags, ahead: int) -> Rows:
        cleaned = self.cleaned
        chosen = evenly_spaced(len(trainable), _TRAINING_ENTITIES)
        usable = (trainable & np.isfinite(cleaned.levels))[chosen, ahead:] & self.mature[chosen, :-ahead]
        rows, origins = np.nonzero(usable)
        naive, features, unit = self.at(chosen[rows], origins, ahead)
        weights = recency(cleaned.length, _TRAINING_HALF_LIFE_YEARS[cleaned.seasons > 1] * cleaned.seasons)
        target = (cleaned.levels[chosen[rows], origins + ahead] - naive) / unit
        return Rows(features, target, weights[origins + ahead], self.season_of(origins + ahead))

    def season_of(self, positions: np.ndarray) -> Floats:
        return (self.cleaned.history.target.start + positions) % self.cleaned.seasons * 1.0
