"""Each season's latest value, repeated."""

from typing import Literal

from joulecast.data.history import History
from joulecast.models.benchmark import Benchmark


class SeasonalNaive(Benchmark):
    kind: Literal["seasonal_naive"] = "seasonal_naive"

    def cycle(self, history: History) -> int:
        return history.frequency.per_year
