"""Times Joulecast as its users run it.

    python benchmarks/speed.py commands SPEC       every command, cold and cached
    python benchmarks/speed.py scenarios SPEC      a cold run, an edited scenario, a sweep of 1,000
    python benchmarks/speed.py kinds [KIND ...]    each kind at each size, by command line and from Python
    python benchmarks/speed.py large               `auto` beside statsforecast's AutoETS
    python benchmarks/speed.py overhead [KIND ...] `arima` and `ets` beside statsforecast itself

The last three use simulated monthly demand.
"""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml
from timing import timed

import joulecast
from joulecast.spec.load import load_spec
from joulecast.spec.models import kind_names

JOULECAST = [Path(sys.executable).with_name("joulecast")]
REQUIRED = {"ensemble": {"members": ["structural", "seasonal_naive"]}}
STATSFORECAST = """
import sys, pandas as pd, statsforecast, statsforecast.models
path, name, folds, *level = sys.argv[1:]
data, model = pd.read_csv(path, parse_dates=["ds"]), getattr(statsforecast.models, name)(season_length=12)
engine = statsforecast.StatsForecast([model], "MS", n_jobs=-1)
for back in range(int(folds) + 1):
    past = data[data.ds <= data.ds.max() - pd.DateOffset(years=back)]
    engine.forecast(12, past[["unique_id", "ds", "y"]], level=[int(each) for each in level] or None)
"""


def simulated(
    folder: Path, count: int, years: int, kind: str, driven: bool = False, **sections: object
) -> Path:
    """Series of different sizes, trends, seasons and noise. With `driven`, also a driver and weather."""
    random, months = np.random.default_rng(count), np.arange(12 * years)

    def each(low: float, high: float) -> np.ndarray:
        return random.uniform(low, high, (count, 1))

    noise = random.normal(size=(3, count, len(months)))
    economy = each(-0.001, 0.004) * months + 0.005 * noise[0].cumsum(axis=1)
    heating = np.maximum(200 + 250 * np.cos(months * np.pi / 6 + each(-0.5, 0.5)) + 30 * noise[1], 0)
    demand = np.exp(each(2, 9) + economy + each(0.0002, 0.001) * heating + each(0.005, 0.04) * noise[2])
    columns = {"y": demand} | ({"output": 100 * np.exp(economy), "heating": heating} if driven else {})
    keys = {
        "unique_id": np.repeat([f"F{number:05}" for number in range(count)], len(months)),
        "ds": np.tile(pd.date_range("2005", periods=len(months), freq="MS").strftime("%Y-%m-%d"), count),
    }
    table = pd.DataFrame(keys | {name: values.ravel().round(3) for name, values in columns.items()})
    table.to_csv(folder / "data.csv", index=False)
    variables = {name: {"aggregate": "sum"} for name in columns}
    dataset = {
        "path": "data.csv",
        "frequency": "monthly",
        "time": "ds",
        "entity": "unique_id",
        "variables": variables,
    }
    spec = {
        "datasets": {"feeders": dataset},
        "target": "y",
        "models": {kind: {"kind": kind, **REQUIRED.get(kind, {})}},
        "forecast": {"horizon": 12},
    }
    spec |= {"drivers": ["output"], "weather": {"heating": "heating"}} if driven else {}
    return written(folder, spec | sections)


def written(folder: Path, spec: dict[str, object]) -> Path:
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec))
    return folder / "spec.yaml"


def show(label: str, *command: object, repeats: int = 1, cwd: Path | None = None) -> float:
    timing = sorted(timed(command, cwd) for _ in range(repeats))[repeats // 2]
    print(f"{label:<44}{timing.seconds:8.2f} s{timing.gigabytes:7.2f} GB", flush=True)
    return timing.seconds


def run(label: str, spec: Path, folder: Path, *options: str, repeats: int = 1) -> float:
    return show(label, *JOULECAST, "run", spec, "--out", folder / "out", *options, repeats=repeats)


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


def kinds(arguments: argparse.Namespace, folder: Path) -> None:
    """One fit and its forecast. A size is left out if the one before it says it would pass the budget."""
    once = {"backtest": {"origins": []}, "intervals": False}
    for kind in arguments.names or kind_names():
        cells, previous = [], None
        for count in arguments.sizes:
            if previous and previous[1] * count / previous[0] > arguments.budget and previous[0] > 1:
                break
            spec = simulated(folder, count, arguments.years, kind, driven=True, **once)
            command = timed([*JOULECAST, "run", spec, "--no-cache", "--out", folder / "out"]).seconds
            start = time.perf_counter()
            joulecast.run(spec, cache=False)
            previous = (count, time.perf_counter() - start)
            cells.append(f"{command:.1f} / {previous[1]:.1f}")
        print(
            f"| `{kind}` | " + " | ".join(cells + [""] * (len(arguments.sizes) - len(cells))) + " |",
            flush=True,
        )


def large(arguments: argparse.Namespace, folder: Path) -> None:
    """AutoETS gives its own intervals, while `auto` runs further folds to calibrate them."""
    origins = [f"{2003 + arguments.years - back}-12" for back in range(arguments.folds)]
    backtest = {"origins": origins, "horizon": 12}
    times = []
    for count in arguments.sizes[-2:]:
        spec = simulated(folder, count, arguments.years, "auto", backtest=backtest)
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
            folder, arguments.sizes[-1], arguments.years, kind, backtest={"origins": []}, intervals=False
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
    parts = {each.__name__: each for each in (commands, scenarios, kinds, large, overhead)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 1000, 10_000])
    parser.add_argument("--years", type=int, default=15)
    parser.add_argument("--folds", type=int, default=0, help="backtest folds of `large`")
    parser.add_argument("--budget", type=float, default=600, help="seconds for one run of `kinds`")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["JOULECAST_CACHE"] = str(Path(scratch, "cache"))
        parts[arguments.part](arguments, Path(scratch))


if __name__ == "__main__":
    main()
