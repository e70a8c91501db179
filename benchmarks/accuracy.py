"""Backtests Joulecast's default and its peers on the same folds, and times each as a whole process.

    python benchmarks/accuracy.py --peers PYTHON DATA [--only NAME ...] [--contenders NAME ...]

The specs in benchmarks/specs read from DATA. PYTHON is an interpreter with benchmarks/peers.txt installed.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml
from timing import timed

from joulecast.data.load import load_datasets
from joulecast.data.resample import at_frequency
from joulecast.plan.study import prepare
from joulecast.scenarios.defaults import default_paths
from joulecast.spec.load import load_spec

HERE = Path(__file__).parent
OURS = {"auto": {"kind": "auto"}, "auto+pretrained": {"kind": "auto", "pretrained": True}}
PEERS = ["AutoETS", "Chronos-2", "AutoGluon"]


def export_folds(path: Path, folder: Path) -> pd.DataFrame:
    """Writes the target, its inputs at the target's frequency and the folds, for the peers to read."""
    spec = load_spec(path).spec
    study = prepare(spec, load_datasets(spec), None)
    ((name, panel),) = study.panels.items()
    history, schedule = panel.history, study.schedules[name]
    target, frequency = history.target, history.frequency
    stamps = frequency.first_day(target.periods).astype("datetime64[D]")
    table = pd.DataFrame(
        {
            "item_id": np.repeat([entity or name for entity in target.entities], len(stamps)),
            "timestamp": np.tile(stamps, len(target.entities)),
            "target": target.values.ravel(),
        }
    )
    for variable, series in default_paths(history, 1, {}).items():
        if not series.derived_from:
            table[variable] = at_frequency(series, frequency).window(target.start, target.end).ravel()
    table = table.dropna(subset="target")
    table.to_parquet(folder / "panel.parquet")
    folds = {
        "origins": [str(stamps[fold.origin - target.start]) for fold in schedule.scored],
        "horizon": schedule.horizon,
        "per_year": frequency.per_year,
    }
    (folder / "folds.json").write_text(json.dumps(folds))
    return table


def ours(path: Path, model: dict[str, object], folder: Path) -> tuple[pd.DataFrame, float]:
    spec = folder / "spec.yaml"
    spec.write_text(yaml.safe_dump({"extends": str(path), "models": {"auto": model}}))
    seconds = timed(
        [sys.executable, "-m", "joulecast", "run", spec, "--no-cache", "--out", folder / "out"]
    ).seconds
    return pd.read_csv(folder / "out" / "backtest.csv", keep_default_na=False, na_values=[""]), seconds


def peer(python: str, name: str, panel: pd.DataFrame, folder: Path) -> tuple[pd.DataFrame, float]:
    seconds = timed([python, HERE / "run_peer.py", name, folder]).seconds
    forecasts = pd.read_parquet(folder / "forecasts.parquet")
    return forecasts.merge(
        panel[["item_id", "timestamp", "target"]].rename(columns={"target": "actual"})
    ), seconds


def summary(rows: pd.DataFrame) -> dict[str, float]:
    found = {}
    for mode, own in rows.groupby("mode"):
        found[mode] = 100 * (own["value"] / own["actual"] - 1).abs().mean()
        found["forecasts"] = len(own)
        for level in (80, 95) if "lo80" in own else ():
            found[f"{mode} {level}%"] = (
                100 * own["actual"].between(own[f"lo{level}"], own[f"hi{level}"]).mean()
            )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", required=True)
    parser.add_argument("--only", nargs="+", default=sorted(path.stem for path in HERE.glob("specs/*.yaml")))
    parser.add_argument("--contenders", nargs="+", choices=[*OURS, *PEERS], default=[*OURS, *PEERS])
    arguments, rows = parser.parse_args(), []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(HERE / "specs", folder / "specs")
        (folder / "data").symlink_to(arguments.data.resolve())
        for name in arguments.only:
            path = folder / "specs" / f"{name}.yaml"
            panel = export_folds(path, folder)
            for contender in arguments.contenders:
                if contender in OURS:
                    forecasts, seconds = ours(path, OURS[contender], folder)
                else:
                    forecasts, seconds = peer(arguments.peers, contender, panel, folder)
                rows.append({"spec": name, "contender": contender, "seconds": seconds, **summary(forecasts)})
                print(
                    {key: round(float(v), 2) if isinstance(v, float) else v for key, v in rows[-1].items()},
                    file=sys.stderr,
                )
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    main()
