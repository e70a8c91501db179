"""The grey model GM(1,1): an exponential curve fitted to a short series' running total."""

from typing import ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from joulecast.data.gaps import observed_mean, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.models.base import CannotFit
from joulecast.models.per_entity import Account, PerEntityModel

_FEWEST_VALUES = 4


class Curve(NamedTuple):
    first: int
    last: int
    second_value: float
    decay: float
    """The method's development coefficient, a."""
    seasonal: Floats

    def at(self, periods: np.ndarray) -> Floats:
        trend = self.second_value * np.exp(-self.decay * (periods - self.first - 1))
        return trend * self.seasonal[periods % len(self.seasonal)]


class Grey(PerEntityModel):
    kind: Literal["grey"] = "grey"
    years: int = Field(10, ge=2)
    """How many of the latest years it is fitted to."""
    uses_drivers: ClassVar[bool] = False
    uses_weather: ClassVar[bool] = False
    block_size: ClassVar[int] = 256

    def fit_entity(self, history: History) -> Curve:
        target, seasons = history.target, history.frequency.per_year
        seen = target.periods[self.trainable(history)[0]]
        seen = seen[seen > seen.max(initial=0) - self.years * seasons]
        if len(seen) < (needed := max(_FEWEST_VALUES, 2 * seasons)):
            raise CannotFit(
                f"`grey` needs {needed} values, and {len(seen)} are present. Supply more, or raise `years`."
            )
        periods = np.arange(seen[0], seen[-1] + 1)
        values = seasonally_interpolated(target.with_joint_shared().window(seen[0], seen[-1])[0], seasons)
        if (values <= 0).any():
            raise CannotFit("`grey` needs positive values. Choose another model.")
        design = np.column_stack([np.eye(seasons)[periods % seasons], periods - periods[0]])
        effects = np.linalg.lstsq(design, np.log(values))[0][:seasons]
        seasonal = np.exp(effects - effects.mean())
        values = values / seasonal[periods % seasons]
        background = (np.cumsum(values) - values / 2)[1:]
        slope, constant = np.polyfit(background / values[0], values[1:] / values[0], 1)
        step = np.expm1(slope) / slope if slope else 1
        return Curve(int(seen[0]), int(seen[-1]), values[0] * (constant + slope) * step, -slope, seasonal)

    def predict_entity(self, fitted: Curve, history: History, futures: Futures) -> Floats:
        """Between refits the curve keeps its growth, and moves to the level of the latest new values."""
        target = history.target
        new = target.periods[history.observed[0] & (target.periods > fitted.last)][-len(fitted.seasonal) :]
        level = observed_mean(target.values[0, new - target.start] / fitted.at(new)) if len(new) else 1
        return level * fitted.at(history.future_periods(futures.horizon))

    def explain_entity(self, fitted: Curve, history: History) -> Account:
        periods = history.target.periods
        inside = self.trainable(history)[0] & (periods > fitted.first)
        return Account(np.where(inside, fitted.at(periods), np.nan))
