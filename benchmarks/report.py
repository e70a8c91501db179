"""How long a report takes to write and to open, and how large it is.

    python benchmarks/report.py [RESULTS_FOLDER...] [--entities 100 1000 10000]

Measures each results folder, then a simulated monthly panel of each size.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from feeders import LAST_YEAR, Shape, simulated
from playwright.sync_api import Browser, sync_playwright

import joulecast
from joulecast.report.outputs import write_outputs
from joulecast.results.tables import Results
from joulecast.spec.report import Report

REPEATS = 3
SHAPE = Shape(driven=False, sections={"backtest": {"origins": [LAST_YEAR - 1]}})
SWITCH = """() => {
  const control = document.getElementById("switch-entity") ?? document.getElementById("switch-scenario");
  if (!control) return NaN;
  const start = performance.now();
  control.value = (control.list ?? control).options[1].value;
  control.dispatchEvent(new Event("change"));
  document.body.offsetHeight;
  return performance.now() - start;
}"""


def measure(name: str, results: Results, folder: Path, browser: Browser) -> None:
    writing, opening, switching = [], [], []
    for _ in range(REPEATS):
        start = time.process_time()
        write_outputs(results, folder, Report(), [])
        writing.append(time.process_time() - start)
        page = browser.new_page()
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector("html[data-ready]", state="attached")
        opening.append(float(page.get_attribute("html", "data-ready") or "nan") / 1000)
        switching.append(page.evaluate(SWITCH) / 1000)
        page.close()
    size = (folder / "report.html").stat().st_size / 1e6
    times = " | ".join(f"{np.median(seconds):.2f}" for seconds in (writing, opening, switching))
    print(f"| {name} | {size:.1f} | {times} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--entities", nargs="*", type=int, default=[100, 1000, 10_000])
    arguments = parser.parse_args()
    print("| Run | MB | Writing, CPU s | Ready to use, s | A switch, s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for folder in arguments.folders:
            measure(folder.name, joulecast.open_results(folder), Path(scratch), browser)
        for count in arguments.entities:
            results = joulecast.run(
                simulated(Path(scratch), count, "seasonal_naive", SHAPE), jobs=1, cache=False
            )
            measure(f"{count:,} simulated series", results, Path(scratch), browser)


if __name__ == "__main__":
    main()
