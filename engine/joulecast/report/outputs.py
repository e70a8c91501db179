"""The files that a run writes beside its tables."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from joulecast.errors import Problem, Problems, nearest
from joulecast.report.exports.databases import write_duckdb, write_parquet
from joulecast.report.exports.iamc import write_iamc
from joulecast.report.page import LIVE_FILE, render_report, try_templates
from joulecast.results.tables import Results
from joulecast.spec.report import Report


def check_report(options: Report, entities: Sequence[str]) -> None:
    """Refuses before any fitting what would fail after it. `entities` includes groups and totals."""
    problems, known = Problems(), set(entities)
    for place, name in enumerate(options.entities):
        if name not in known:
            fix = nearest(name, filter(None, entities))
            problems.append(Problem(f"There is no entity '{name}'.", fix, key=("report", "entities", place)))
    if options.templates:
        with problems.gather():
            try_templates(options)
    problems.raise_any()


def write_outputs(
    results: Results, folder: Path, options: Report, exports: Sequence[str], live: bool = False
) -> None:
    version = uuid.uuid4().hex if live else ""
    (folder / "report.html").write_text(render_report(results, options, version), encoding="utf-8")
    if live:
        (folder / LIVE_FILE).write_text(f'joulecastLatest("{version}");\n', encoding="utf-8")
    if "excel" in exports:
        from joulecast.report.exports.excel import write_excel

        write_excel(results, folder / "results.xlsx", options)
    if "parquet" in exports:
        write_parquet(results, folder)
    if "duckdb" in exports:
        write_duckdb(results, folder / "results.duckdb")
    if "iamc" in exports and "annual" in results:
        write_iamc(results, folder / "iamc.csv")
