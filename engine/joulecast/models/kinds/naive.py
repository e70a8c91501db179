"""The last value, repeated."""

from typing import Literal

import numpy as np

from joulecast.data.series import Floats, Series
from joulecast.models.benchmark import Benchmark, last_values


class Naive(Benchmark):
    kind: Literal["naive"] = "naive"

    def extrapolate(self, fitted: None, target: Series, horizon: int) -> Floats:
        return np.repeat(last_values(target), horizon, axis=-1)
