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

from joulecast.errors import Notice, RunError, UserError
from joulecast.plan.execute import Progress
from joulecast.plan.tasks import Task
from joulecast.results.record import TargetRecord
from joulecast.results.tables import Results

_MOST_WARNINGS, _MOST_SCENARIOS, _MOST_CHANGES, _MOST_NOTICES = 6, 8, 20, 200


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
        for row in results["policy_rouge"].itertuples() if "policy_rouge" in results else ():
            say(f"  {row.corpus}: ROUGE-1 {row.rouge1:.1f}, -2 {row.rouge2:.1f}, -L {row.rougeL:.1f}")
    warnings = sorted(
        (each for each in record.notices if each.warning), key=lambda each: each.topic != "failure"
    )
    list_notices(warnings[:_MOST_WARNINGS], err=True)
    if rest := warnings[_MOST_WARNINGS:]:
        say(f"... and {len(rest)} more warnings, in the report's ledger.", err=True)
    if record.tasks:
        say("{total} tasks, {cached} from the cache; {fitted} fits.".format(**record.tasks))
    point_to(folder / "report.html", show)


def point_to(report: Path, show: bool) -> None:
    say(f"Report: {report}")
    if show:
        webbrowser.open(report.resolve().as_uri())


def summarise_diff(review: Results) -> None:
    changes, gaps = review["changes"], review["diff"]
    for row in changes.head(_MOST_CHANGES).itertuples():
        say(
            f"{row.kind}: {row.what}"
            + (f": {row.old or 'nothing'} -> {row.new or 'nothing'}" if row.old or row.new else "")
        )
    if len(changes) > _MOST_CHANGES or changes.empty:
        say(
            f"{len(changes)} changes in all."
            if len(changes)
            else "The data, assumptions and model are the same."
        )
    for name, rows in gaps.groupby("target", sort=False):
        rows = _latest_of_whole(rows, review.record.targets[name], "new")
        say(f"\n{_heading(rows, name, review.record.targets[name])}:")
        _print_table(rows[["scenario", "old", "new", "data", "assumptions", "model"]])


def summarise_outturn(review: Results) -> None:
    scores = review["outturn_scores"]
    for name, rows in review["outturn"].groupby("target", sort=False):
        target = review.record.targets[name]
        own = scores[(scores["target"] == name) & (scores["entity"] == "")]
        say(f"{name}, {rows['period'].min()} to {rows['period'].max()}:")
        _print_table(own[["scenario", "model", "mape", "rmse", "mase", "bias", "coverage80", "coverage95"]])
        rows = _latest_of_whole(rows[rows["model"] == target.headline], target)
        say(f"\n{_heading(rows, name, target)}, by {target.headline}:")
        _print_table(
            rows[["scenario", "value", "lo80", "hi80", "actual"]].rename(columns={"value": "forecast"})
        )


def _latest_of_whole(rows: pd.DataFrame, target: TargetRecord, column: str = "value") -> pd.DataFrame:
    """The last period of the grand total or, without one, of the largest entity."""
    sizes = rows.groupby("entity", sort=False)[column].max().sort_values(ascending=False, kind="stable")
    entity = next((name for name in (*target.aggregates[-1:], *sizes.index) if name in sizes), "")
    own = rows[rows["entity"] == entity]
    return own[own["period"] == own["period"].max()]


def _heading(rows: pd.DataFrame, name: str, target: TargetRecord) -> str:
    entity, period = rows["entity"].iloc[0], rows["period"].iloc[0]
    return f"{name}{entity and ', '}{entity} in {period}" + (f" ({target.unit})" if target.unit else "")


def _print_table(rows: pd.DataFrame) -> None:
    say(rows.to_string(index=False, float_format=_number, na_rep=""))


def _target_lines(results: Results, name: str, target: TargetRecord) -> Iterator[str]:
    def of_headline(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["target"] == name) & (table["model"] == target.headline)]

    rows = of_headline(results.with_total("annual"))
    last = _latest_of_whole(rows if len(rows) else of_headline(results.with_total("forecast")), target)
    last = last.head(_MOST_SCENARIOS)
    yield f"{_heading(last, name, target)}, by {target.headline}:"
    for row in last.itertuples():
        band = "" if pd.isna(row.lo80) else f"  (80%: {_number(row.lo80)} to {_number(row.hi80)})"
        yield f"  {row.scenario:<{last['scenario'].str.len().max()}}  {_number(row.value)}{band}"
    scope = f", over {len(target.entities):,} entities" if len(target.entities) > 1 else ""
    for row in of_headline(results["scores"]).query("entity == ''").itertuples():
        error = f"MASE {row.mase:.2f}" if pd.isna(row.mape) else f"MAPE {row.mape:.2f}%"
        yield f"Backtest {'as known' if row.mode == 'as_known' else 'with actual drivers'}: {error}{scope}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 9) + 0:.4g}"


def exit_status(results: Results) -> int:
    failures = results.record.failures
    return 0 if not failures else 2 if all(failure.in_data for failure in failures) else 1


def list_notices(notices: Sequence[Notice], err: bool = False) -> None:
    for notice in notices[:_MOST_NOTICES]:
        about = (notice.model, notice.scenario, notice.variable, notice.entity, notice.period)
        unsaid = [part for part in about if part and not re.search(rf"\b{re.escape(part)}\b", notice.text)]
        parts = ("Warning" if notice.warning else "Note", ", ".join(unsaid), notice.text)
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
    elif isinstance(error, RunError):
        say(f"Error: {error}", err=True)
    else:
        say(f"Error: Joulecast stopped on a fault of its own. {type(error).__name__}: {error}", err=True)
        say("Run again with JOULECAST_DEBUG=1 to see where, and report it.", err=True)
    return 1
