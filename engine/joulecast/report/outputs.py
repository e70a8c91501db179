"""The files that a run writes beside its tables."""

from collections.abc import Sequence
from pathlib import Path

from joulecast.results.tables import Results
from joulecast.spec.report import Report


def check_report(options: Report, entities: Sequence[str]) -> None:
    """`entities` includes groups and totals."""


def write_outputs(
    results: Results, folder: Path, options: Report, exports: Sequence[str], live: bool = False
) -> None:
    (folder / "report.html").write_text("<!doctype html><title>Report</title>", encoding="utf-8")
