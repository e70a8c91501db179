"""What the commands print."""

import re
import sys
import webbrowser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import typer

from joulecast.errors import Notice, UserError
from joulecast.plan.execute import Progress
from joulecast.plan.tasks import Task
from joulecast.results.record import TargetRecord
from joulecast.results.tables import Results

_MOST_WARNINGS, _MOST_SCENARIOS, _MOST_NOTICES = 6, 8, 200


def say(text: str, err: bool = False) -> None:
    """Control characters in users' text could drive the terminal, so they are dropped."""
    typer.echo(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), err=err)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal, and one line for each stage in a log."""
    stages: dict[str, Any] = {}
    if not sys.stderr.isatty():

        def log(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = None
                say(stage + (f" ({total})" if total > 1 else ""), err=True)

        yield log
        return
    from rich import console, progress

    columns = (
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bars:

        def draw(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

        yield draw


def summarise(results: Results, folder: Path, show: bool) -> None:
    record = results.record
    say(record.title)
    for name, target in record.targets.items():
        for line in _target_lines(results, name, target):
            say(f"  {line}")
    if not record.targets:
        for corpus, documents in results["policies"].groupby("corpus", sort=False):
            say(f"  {corpus}: {len(documents):,} documents, mean PMC {documents['pmc'].mean():.2f}")
        if "policy_rouge" in results:
            means = results["policy_rouge"].select_dtypes("number").mean()
            say("  " + ", ".join(f"{measure} {value:.1f}" for measure, value in means.items()))
    warnings = sorted(
        (each for each in record.notices if each.warning), key=lambda each: each.topic != "failure"
    )
    list_notices(warnings[:_MOST_WARNINGS], err=True)
    if rest := warnings[_MOST_WARNINGS:]:
        say(f"... and {len(rest)} more warnings, in the report's ledger.", err=True)
    if record.tasks:
        say("{total} tasks, {cached} from the cache; {fitted} fits.".format(**record.tasks))
    report = folder / "report.html"
    say(f"Report: {report}")
    if show:
        webbrowser.open(report.resolve().as_uri())


def _target_lines(results: Results, name: str, target: TargetRecord) -> Iterator[str]:
    def of_headline(table: pd.DataFrame, entity: str) -> pd.DataFrame:
        return table[
            (table["target"] == name) & (table["model"] == target.headline) & (table["entity"] == entity)
        ]

    entity = target.aggregates[-1] if target.aggregates else target.entities[0]
    rows = of_headline(results.with_total("annual"), entity)
    rows = rows if len(rows) else of_headline(results.with_total("forecast"), entity)
    last = rows[rows["period"] == rows["period"].max()].head(_MOST_SCENARIOS)
    if len(last):
        unit = f" ({target.unit})" if target.unit else ""
        yield f"{name}{entity and ', '}{entity} in {last['period'].iloc[0]}{unit}, by {target.headline}:"
    for row in last.itertuples():
        band = "" if pd.isna(row.lo80) else f"  (80%: {_number(row.lo80)} to {_number(row.hi80)})"
        yield f"  {row.scenario:<{last['scenario'].str.len().max()}}  {_number(row.value)}{band}"
    for row in of_headline(results["scores"], "").itertuples():
        error = f"MASE {row.mase:.2f}" if pd.isna(row.mape) else f"MAPE {row.mape:.2f}%"
        yield f"Backtest {'as known' if row.mode == 'as_known' else 'with actual drivers'}: {error}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def exit_status(results: Results) -> int:
    failures = results.record.failures
    return 0 if not failures else 2 if all(failure.in_data for failure in failures) else 1


def list_notices(notices: Sequence[Notice], err: bool = False) -> None:
    for notice in notices[:_MOST_NOTICES]:
        about = (
            ()
            if notice.topic == "failure"
            else (notice.model, notice.scenario, notice.variable, notice.entity, notice.period)
        )
        parts = ("Warning" if notice.warning else "Note", ", ".join(filter(None, about)), notice.text)
        say(": ".join(filter(None, parts)), err=err)
    if rest := notices[_MOST_NOTICES:]:
        say(f"... and {len(rest):,} more.", err=err)


def report_check(path: Path, notices: Sequence[Notice]) -> None:
    list_notices(sorted(notices, key=lambda notice: not notice.warning))
    warnings = sum(notice.warning for notice in notices)
    say(f"{path}: valid" + (f", with {warnings} warning{'s' * (warnings > 1)}" if warnings else ""))


def list_tasks(tasks: Sequence[tuple[Task[Any], bool]]) -> None:
    say(
        "\n".join(
            f"{task.key[:10]}  {'cached' if cached else 'to run'}  {task.action:<9}  {task.label}"
            for task, cached in tasks
        )
    )
    counts = Counter(cached for _, cached in tasks)
    say(f"{len(tasks)} tasks: {counts[True]} cached, {counts[False]} to run.")


def report_error(error: BaseException) -> int:
    """Prints why a command stopped, and returns its exit status."""
    if isinstance(error, UserError):
        for problem in error.problems[:_MOST_NOTICES]:
            say(f"Error: {problem}", err=True)
        if len(error.problems) > 1:
            say(f"{len(error.problems):,} errors.", err=True)
        return 2
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        fix = "Check disk space and permissions, and run again. Earlier results and finished tasks are kept."
        say(f"Error: {place}{error.strerror or error}. {fix}", err=True)
    elif isinstance(error, MemoryError):
        say("Error: there is not enough memory. Run again with fewer `--jobs` or fewer entities.", err=True)
    else:
        say(f"Error: {error}", err=True)
    return 1
