"""Each season's latest value, repeated."""

from typing import Literal

import numpy as np

from joulecast.data.gaps import carried_forward
from joulecast.data.series import Floats, Series
from joulecast.models.benchmark import Benchmark


class SeasonalNaive(Benchmark):
    kind: Literal["seasonal_naive"] = "seasonal_naive"

    def extrapolate(self, fitted: None, target: Series, horizon: int) -> Floats:
        per_year = target.frequency.per_year
        length = -(-len(target.periods) // per_year) * per_year
        years = target.window(target.end - length + 1, target.end).reshape(len(target.entities), -1, per_year)
        return carried_forward(years.swapaxes(1, 2))[:, np.arange(horizon) % per_year, -1]
