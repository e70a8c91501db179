"""Times Joulecast as its users run it.

    python benchmarks/speed.py commands SPEC        the quick commands, and a run cold and cached
    python benchmarks/speed.py scenarios SPEC       a cold run, an edited scenario, a sweep of 1,000
    python benchmarks/speed.py policies SPEC PAIRS  `policy` and `train-summarizer`, cold and cached
    python benchmarks/speed.py sizes                each command at each size, by command line and from Python
    python benchmarks/speed.py kinds [KIND ...]     each kind at each size, likewise
    python benchmarks/speed.py shapes [SHAPE ...]   a whole run on ragged, wide, long and other panels
    python benchmarks/speed.py large                `auto` beside statsforecast's AutoETS
    python benchmarks/speed.py overhead [KIND ...]  `arima` and `ets` beside statsforecast itself

The last five use simulated monthly demand.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from feeders import LAST_YEAR, ONE_FIT, SHAPES, Shape, simulated, written
from timing import timed

import joulecast
from joulecast.spec.load import load_spec
from joulecast.spec.models import kind_names

JOULECAST = [Path(sys.executable).with_name("joulecast")]
STATSFORECAST = """
import sys, pandas as pd, statsforecast, statsforecast.models
path, name, folds, *level = sys.argv[1:]
data, model = pd.read_csv(path, parse_dates=["ds"]), getattr(statsforecast.models, name)(season_length=12)
engine = statsforecast.StatsForecast([model], "MS", n_jobs=-1)
for back in range(int(folds) + 1):
    past = data[data.ds <= data.ds.max() - pd.DateOffset(years=back)]
    engine.forecast(12, past[["unique_id", "ds", "y"]], level=[int(each) for each in level] or None)
"""


def show(label: str, *command: object, repeats: int = 1, cwd: Path | None = None) -> float:
    timing = sorted(timed(command, cwd) for _ in range(repeats))[repeats // 2]
    print(f"{label:<44}{timing.seconds:8.2f} s{timing.gigabytes:7.2f} GB", flush=True)
    return timing.seconds


def run(label: str, spec: Path, folder: Path, *options: str, repeats: int = 1) -> float:
    return show(label, *JOULECAST, "run", spec, "--out", folder / "out", *options, repeats=repeats)


def both_ways(command: Iterable[object], call: Callable[[], object]) -> np.ndarray:
    """Seconds from the command line, and from Python."""
    seconds, start = timed([*JOULECAST, *command]).seconds, time.perf_counter()
    call()
    return np.array([seconds, time.perf_counter() - start])


def cell(seconds: Iterable[float]) -> str:
    return " / ".join(f"{each:.1f}" if each < 100 else f"{each:,.0f}" for each in seconds)


def row(label: str, cells: Iterable[str]) -> None:
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def commands(arguments: argparse.Namespace, folder: Path) -> None:
    spec, out = Path(arguments.names[0]).resolve(), folder / "out"
    show("import pandas, duckdb", sys.executable, "-c", "import pandas, duckdb", repeats=5)
    show("--help", *JOULECAST, "--help", repeats=5)
    run("run, cold", spec, folder)
    run("run, cached", spec, folder, repeats=5)
    for command in (["check", spec], ["plan", spec], ["data", spec], ["schema"], ["cache"]):
        show(command[0], *JOULECAST, *command, repeats=5)
    show("diff", *JOULECAST, "diff", out, out, "--out", folder / "diff")
    show("init", *JOULECAST, "init", cwd=folder)


def scenarios(arguments: argparse.Namespace, folder: Path) -> None:
    path = Path(arguments.names[0]).resolve()
    spec = load_spec(path).spec
    cold = run("cold", path, folder)
    edited = {list(spec.scenarios)[-1]: {"drivers": {spec.drivers[0]: {"growth": "1.23%"}}}}
    again = run("one scenario edited", written(folder, {"extends": str(path), "scenarios": edited}), folder)
    print(f"ratio {again / cold:.2f}; fits: {joulecast.open_results(folder / 'out').record.tasks['fitted']}")
    grid = {driver: {"growth": {"first": "0%", "last": "3%", "steps": 10}} for driver in spec.drivers[:3]}
    sweep = written(folder, {"extends": str(path), "sweep": {"drivers": grid}})
    run(f"sweep of {10 ** len(grid):,}, cold", sweep, folder, "--no-cache")


def policies(arguments: argparse.Namespace, folder: Path) -> None:
    spec, pairs = arguments.names
    for state in ("cold", "cached"):
        show(f"policy, {state}", *JOULECAST, "policy", spec, "--out", folder / "out")
        show(f"train-summarizer, {state}", *JOULECAST, "train-summarizer", pairs, "--out", folder / "head")


def sizes(arguments: argparse.Namespace, folder: Path) -> None:
    """The older run has a year less of data and another model, so `diff` has to rerun that model."""
    cells: dict[str, list[str]] = {}
    for count in arguments.sizes:
        old, new, project = (folder / f"{name}{count}" for name in ("old", "new", "project"))
        shape = Shape(arguments.years, sections={"forecast": {"horizon": 24}})
        spec = simulated(folder, count, "drift", replace(shape, until=LAST_YEAR - 1))
        timed([*JOULECAST, "run", spec, "--out", old])
        simulated(folder, count, "seasonal_naive", shape)
        project.mkdir()
        init = timed([*JOULECAST, "init", folder / "data.csv"], project)
        found = {
            "`init FILE`": [init.seconds],
            "`check`": both_ways(["check", spec], partial(joulecast.check, spec)),
            "`data`": both_ways(["data", spec], partial(joulecast.read_data, spec)),
            "`plan`": [timed([*JOULECAST, "plan", spec]).seconds],
            "`run`": both_ways(["run", spec, "--out", new], partial(joulecast.run, spec, cache=False)),
            "`run`, cached": both_ways(["run", spec, "--out", new], partial(joulecast.run, spec)),
            "`diff`": both_ways(
                ["diff", old, new, "--out", folder / "diff"], partial(joulecast.diff, old, new)
            ),
            "`score`": both_ways(["score", old, spec], partial(joulecast.score, old, spec)),
        }
        for label, seconds in found.items():
            cells.setdefault(label, []).append(cell(seconds))
    for label, own in cells.items():
        row(label, own)


def kinds(arguments: argparse.Namespace, folder: Path) -> None:
    """One fit and its forecast. Past the budget, the line through the last two sizes stands in, marked ~."""
    for kind in arguments.names or kind_names():
        cells, measured = [], []
        for count in arguments.sizes:
            if len(measured) > 1 and (expected := extrapolated(measured, count))[0] > arguments.budget:
                cells.append(f"*~{cell(float(f'{each:.2g}') for each in expected)}*")
                continue
            spec = simulated(folder, count, kind, Shape(arguments.years, sections=ONE_FIT))
            command = ["run", spec, "--no-cache", "--out", folder / "out"]
            measured.append((count, both_ways(command, partial(joulecast.run, spec, cache=False))))
            cells.append(cell(measured[-1][1]))
        row(f"`{kind}`", cells)


def extrapolated(measured: list[tuple[int, np.ndarray]], count: int) -> np.ndarray:
    """The slope is the command line's: from Python, the first call also pays for imports."""
    (fewer, quicker), (more, slower) = measured[-2:]
    return slower + (slower[0] - quicker[0]) / (more - fewer) * (count - more)


def shapes(arguments: argparse.Namespace, folder: Path) -> None:
    """With a backtest, intervals and the report, and a model that takes no time."""
    for name in arguments.names or SHAPES:
        cells = []
        for count in arguments.sizes[-2:]:
            spec = simulated(folder, count, "seasonal_naive", SHAPES[name])
            timing = timed([*JOULECAST, "run", spec, "--no-cache", "--out", folder / "out"])
            cells.append(f"{timing.seconds:.1f} s, {timing.gigabytes:.1f} GB")
        row(f"`{name}`", [*cells, f"{(folder / 'out/report.html').stat().st_size / 1e6:.1f} MB"])


def large(arguments: argparse.Namespace, folder: Path) -> None:
    """AutoETS gives its own intervals, while `auto` runs further folds to calibrate them."""
    origins = [f"{LAST_YEAR - 1 - back}-12" for back in range(arguments.folds)]
    backtest = {"origins": origins, "horizon": 12}
    times = []
    for count in arguments.sizes[-2:]:
        spec = simulated(
            folder, count, "auto", Shape(arguments.years, driven=False, sections={"backtest": backtest})
        )
        times.append(run(f"auto, {count:,} series", spec, folder, "--no-cache"))
    peer = show(
        f"AutoETS, {count:,} series",
        sys.executable,
        "-c",
        STATSFORECAST,
        folder / "data.csv",
        "AutoETS",
        arguments.folds,
        80,
        95,
    )
    print(f"auto / AutoETS {times[-1] / peer:.2f}; larger / smaller {times[-1] / times[0]:.1f}")


def overhead(arguments: argparse.Namespace, folder: Path) -> None:
    for kind in arguments.names or ("ets", "arima"):
        spec = simulated(
            folder, arguments.sizes[-1], kind, Shape(arguments.years, driven=False, sections=ONE_FIT)
        )
        ours = run(kind, spec, folder, "--no-cache")
        peer = show(
            "statsforecast",
            sys.executable,
            "-c",
            STATSFORECAST,
            folder / "data.csv",
            f"Auto{kind.upper()}",
            0,
        )
        print(f"ratio {ours / peer:.2f}")


def main() -> None:
    parts = {
        each.__name__: each for each in (commands, scenarios, policies, sizes, kinds, shapes, large, overhead)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 1000, 10_000])
    parser.add_argument("--years", type=int, default=15)
    parser.add_argument("--folds", type=int, default=0, help="backtest folds of `large`")
    parser.add_argument("--budget", type=float, default=180, help="seconds for one run of `kinds`")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["JOULECAST_CACHE"] = str(Path(scratch, "cache"))
        parts[arguments.part](arguments, Path(scratch))


if __name__ == "__main__":
    main()
