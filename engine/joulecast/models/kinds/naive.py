"""The last value, repeated."""

from typing import Literal

from joulecast.models.benchmark import Benchmark


class Naive(Benchmark):
    kind: Literal["naive"] = "naive"
