"""Growth as a trend plus each driver's growth times its elasticity: the model for long horizons."""

from typing import Any, Generic, Literal, TypeVar

import numpy as np
from pydantic import Field, model_validator

from joulecast.data.history import History
from joulecast.data.scale import Scale
from joulecast.data.series import Floats
from joulecast.data.trailing import trailing_mean
from joulecast.errors import Problem, nearest
from joulecast.models.demand.inputs import held_level
from joulecast.models.demand.long_run import UNBOUNDED, Bounds
from joulecast.models.demand.member import Member
from joulecast.models.demand.response import Cleaned, Constraints
from joulecast.spec.fields import Name, Options, Rate

Number = TypeVar("Number", bound=float)


class Range(Options, Generic[Number]):
    min: Number | None = None
    max: Number | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> "Range[Number]":
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`. Swap them.")
        return self


class ElasticityRange(Range[float]):
    pass


class RateRange(Range[Rate]):
    pass


def _bounds(stated: float | Range[Any]) -> Bounds:
    if isinstance(stated, Range):
        return (-np.inf if stated.min is None else stated.min, np.inf if stated.max is None else stated.max)
    return stated, stated


class Elasticity(Member):
    kind: Literal["elasticity"] = "elasticity"
    coefficients: dict[Name, float | ElasticityRange] = Field(default_factory=dict)
    """By driver: a fixed elasticity, or `{min, max}`."""
    trend: RateRange | Rate | None = None
    """Yearly growth beyond the drivers': a fixed rate, or `{min, max}`."""

    def constraints(self) -> Constraints:
        low, high = UNBOUNDED if self.trend is None else _bounds(self.trend)
        trend = (np.log1p(low) if low > -1 else -np.inf, np.log1p(max(high, -0.99)))
        return Constraints(
            {name: _bounds(each) for name, each in self.coefficients.items()}, trend, gradual=False
        )

    def extrapolate(self, learnt: None, cleaned: Cleaned) -> Floats:
        response, length = cleaned.response, cleaned.length
        drivers = trailing_mean(held_level(cleaned.design.driver_levels), cleaned.seasons)
        driven = np.einsum("ket,ek->et", drivers, response.long_run.elasticities - response.immediate)
        unexplained = response.long_run.trend * np.arange(1, cleaned.horizon + 1) / cleaned.seasons
        return (
            cleaned.smoothed.without_growth + unexplained + driven[:, length:] - driven[:, length - 1, None]
        )

    def problems(self, history: History) -> list[Problem]:
        problems = []
        for name in self.coefficients:
            key = ("coefficients", name)
            if name not in history.drivers:
                problems.append(
                    Problem(f"'{name}' is not a driver of this model.", nearest(name, history.drivers), key)
                )
            elif (
                history.drivers[name].role == "policy"
                or not Scale.of(history.drivers[name].values).logged.all()
            ):
                what = f"'{name}' is an index or has values of zero or less, so it has no elasticity."
                problems.append(Problem(what, "Remove it here, and its effect per unit is estimated.", key))
        return problems
