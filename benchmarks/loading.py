"""Loads ten million simulated daily rows and rolls them up to months, beside a hand-written DuckDB query.

    python benchmarks/loading.py [--rows N] [--repeats N]

Each trial is a fresh process. Times leave out imports, and the best of the repeats is shown.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np

DAYS = 10_000
FIRST_DAY = "1995-01-01"
LAST_WHOLE_MONTH = "2022-04-01"


def by_duckdb(path: Path) -> Callable[[], float]:
    def trial() -> float:
        query = (
            f"SELECT site, date_trunc('month', day) AS month, sum(load) AS load FROM '{path}' GROUP BY ALL"
        )
        months = duckdb.connect().sql(query).fetchnumpy()
        return float(months["load"][months["month"] <= np.datetime64(LAST_WHOLE_MONTH)].sum())

    return trial


def by_joulecast(path: Path) -> Callable[[], float]:
    import pyarrow.parquet  # noqa: F401

    from joulecast.data.load import load_datasets
    from joulecast.data.resample import roll_up
    from joulecast.periods import Frequency
    from joulecast.spec.datasets import DataSpec

    dataset = {"path": path, "frequency": "daily", "time": "day", "entity": "site"}
    spec = DataSpec.model_validate(
        {"datasets": {"meters": dataset | {"variables": {"load": {"aggregate": "sum"}}}}}
    )
    return lambda: float(np.nansum(roll_up(load_datasets(spec).series["load"], Frequency.MONTHLY).values))


READERS = {"DuckDB": by_duckdb, "Joulecast": by_joulecast}


def measure(reader: str, path: Path) -> None:
    trial = READERS[reader](path)
    wall, cpu = time.perf_counter(), time.process_time()
    total = trial()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    print(json.dumps({"wall": wall, "cpu": cpu, "megabytes": megabytes, "total": total}))


def compare(path: Path, repeats: int) -> None:
    trials: dict[str, list[dict[str, float]]] = {reader: [] for reader in READERS}
    for _ in range(repeats):
        for reader, results in trials.items():
            output = subprocess.check_output([sys.executable, __file__, "--trial", reader, str(path)])
            results.append(json.loads(output.splitlines()[-1]))
    theirs, ours = (
        {key: min(each[key] for each in results) for key in results[0]} for results in trials.values()
    )
    if not np.isclose(ours["total"], theirs["total"], rtol=1e-9):
        raise SystemExit(f"The totals differ: {ours['total']} and {theirs['total']}.")
    for reader, best in zip(READERS, (theirs, ours), strict=True):
        peak = max(each["megabytes"] for each in trials[reader])
        print(
            f"| {path.suffix[1:]} | {reader} | {best['wall']:.2f} | {best['cpu']:.2f} | {peak:,.0f} "
            f"| {best['wall'] / theirs['wall']:.2f} | {best['cpu'] / theirs['cpu']:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--trial", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.trial:
        measure(options.trial[0], Path(options.trial[1]))
        return
    rows = f"""
        SELECT 'meter_' || i // {DAYS} AS site, DATE '{FIRST_DAY}' + (i % {DAYS})::INT AS day,
               (hash(i) % 1000000) / 1000 AS load
        FROM range({options.rows // DAYS * DAYS}) AS numbers(i)
    """
    print("| File | Reader | Seconds | CPU seconds | Peak MB | Time ratio | CPU ratio |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for path in (Path(folder) / "meters.csv", Path(folder) / "meters.parquet"):
            duckdb.execute(f"COPY ({rows}) TO '{path}'")
            compare(path, options.repeats)


if __name__ == "__main__":
    main()
