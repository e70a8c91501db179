"""CPU time and memory of `auto` on simulated panels: python benchmarks/auto.py"""

import resource
import time

import numpy as np

from joulecast.data.history import Futures, History
from joulecast.data.projection import project
from joulecast.data.series import Series
from joulecast.models.kinds.auto import Auto
from joulecast.periods import Frequency

MONTHS = 156


def panel(entities: int, awkward: bool) -> History:
    """An awkward panel has weather, a driver and scattered gaps, so no two entities share a filter."""
    rng, shape = np.random.default_rng(0), (entities, MONTHS)
    names = tuple(str(row) for row in range(entities))
    jobs, heating = np.exp(rng.normal(0, 0.01, shape).cumsum(axis=-1)), rng.gamma(3, 50, shape)
    demand = jobs**0.5 * np.exp(
        heating / 2000 + 0.2 * np.cos(np.arange(MONTHS) * np.pi / 6) + rng.normal(0, 0.02, shape)
    )
    demand[awkward & (rng.random(shape) < 0.02)] = np.nan
    inputs = {
        "heating": Series("heating", Frequency.MONTHLY, names, 24000, heating, "sum", role="heating"),
        "jobs": Series("jobs", Frequency.MONTHLY, names, 24000, jobs, "mean"),
    }
    return History(
        Series("demand", Frequency.MONTHLY, names, 24000, demand, "sum", role="target"),
        inputs if awkward else {},
    )


def report(what: str, start: float) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{what}: {time.process_time() - start:.1f} s of CPU, {peak:.1f} GB at most so far")


def main() -> None:
    history = panel(48, awkward=True)
    fitted, inputs = Auto().fit(history), project(history, 240).inputs
    growth = np.linspace(1, 1.002, 100)[:, None, None] ** np.maximum(
        inputs["jobs"].periods - history.origin, 0
    )
    futures = Futures(240, inputs | {"jobs": inputs["jobs"].with_values(inputs["jobs"].values * growth)}, 100)
    start = time.process_time()
    for _ in range(10):
        Auto().predict(fitted, history, futures)
    report("1,000 scenarios, 48 series, 240 months", start)
    for awkward in (False, True):
        history, start = panel(10_000, awkward), time.process_time()
        Auto().predict(Auto().fit(history), history, project(history, 12))
        report(f"10,000 series{' with gaps, weather and a driver' * awkward}", start)


if __name__ == "__main__":
    main()
