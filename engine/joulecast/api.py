"""What the commands do, for use from Python too."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from joulecast.cache import Cache, default_folder, size_limit
from joulecast.data.aliases import read_aliases
from joulecast.data.load import load_datasets
from joulecast.data.warehouse import Warehouse
from joulecast.errors import Notice, Problem, Problems, UserError
from joulecast.plan.checks import check_study
from joulecast.plan.execute import Progress, Runner, no_progress
from joulecast.plan.plan import make_plan
from joulecast.plan.study import Study, prepare
from joulecast.plan.tasks import Task, in_order
from joulecast.policy.load import check_policies, coverage_notices, load_policies
from joulecast.policy.policies import Policies
from joulecast.report.outputs import check_report, write_outputs
from joulecast.report.review import render_diff
from joulecast.results import folder
from joulecast.results.tables import Results
from joulecast.review.diff import COMPARED_TABLES, compare
from joulecast.review.score import SCORED_TABLES, score_run
from joulecast.spec.load import LoadedSpec, load_spec
from joulecast.spec.root import Spec
from joulecast.tabulate.build import ledger, tabulate
from joulecast.tabulate.provenance import provenance

Place = str | PathLike[str]


def run(
    spec: Place,
    out: Place | None = None,
    *,
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress = no_progress,
    live: bool = False,
    cluster: str | None = None,
) -> Results:
    """Runs a spec and returns its tables. With `out`, also writes them and the report to that folder.

    A model that fails for some entities does not stop the run: see `results.record.failures`.
    """
    loaded, clock = load_spec(Path(spec)), _Clock()
    if out is not None:
        folder.check_destination(Path(out))
    with loaded.locating(), opened_cache(cache) as store:
        study = _study(loaded.spec, progress, scoring=True)
        clock.lap("load")
        plan, runner = make_plan(study), Runner(store, jobs, progress, cluster)
        roots = plan.roots
        listed = [task for task in in_order(roots) if task.label]
        cached = sum(task.key in store for task in listed)
        clock.lap("plan")
        done = runner.execute(roots)
        clock.lap("run")
        findings = tabulate(plan, done, runner)
        clock.lap("tabulate")
        if runner.ran:
            store.trim(size_limit())
        policies = study.policies or Policies()
        notices = [*findings.notices, *_coverage(study)]
        hashes = policies.hashes | study.maker.files.hashes
        record = provenance(loaded, study.warehouse, hashes).model_copy(
            update={
                "timings": clock.laps,
                "tasks": {"total": len(listed), "cached": cached, "fitted": runner.ran["fit"]},
                "targets": findings.targets,
                "notices": tuple(notices),
                "failures": tuple(findings.failures),
            }
        )
        results = Results(findings.tables | policies.tables() | ledger(notices), record)
        return _saved(results, loaded, out, progress, live)


def score_policies(
    spec: Place, out: Place | None = None, *, cache: bool = True, progress: Progress = no_progress
) -> Results:
    """Summarises and scores a spec's corpora."""
    loaded = load_spec(Path(spec))
    with loaded.locating(), opened_cache(cache) as store:
        _require(loaded.spec.policies, "policies", "policies: {acts: {path: documents}}")
        policies = _scored(loaded.spec, progress)
        store.trim(size_limit())
        record = provenance(loaded, Warehouse({}), policies.hashes).model_copy(
            update={"notices": policies.notices}
        )
        return _saved(
            Results(policies.tables() | ledger(list(policies.notices)), record), loaded, out, progress
        )


def check(spec: Place) -> list[Notice]:
    """Raises UserError for every fault that shows without fitting, and returns what else is worth knowing."""
    loaded = load_spec(Path(spec))
    with loaded.locating(), opened_cache(True):
        parts = loaded.spec
        if not parts.all_targets:
            _require(
                parts.datasets or parts.policies, "datasets", "datasets: {sales: {path: sales.csv, ...}}"
            )
            data = load_datasets(parts)
            return [*data.notices, *_checked_policies(parts, data)]
        study = _study(parts, no_progress, scoring=False)
        return [*study.notices, *_checked_policies(parts, study.warehouse, _entities(study))]


def read_data(spec: Place) -> pd.DataFrame:
    """The tidy data: variable, entity, period, value, and the day it was published."""
    return warehouse(spec).long_table()


def warehouse(spec: Place) -> Warehouse:
    loaded = load_spec(Path(spec))
    with loaded.locating(), opened_cache(True):
        _require(loaded.spec.datasets, "datasets", "datasets: {sales: {path: sales.csv, ...}}")
        return load_datasets(loaded.spec)


def tasks(spec: Place, progress: Progress = no_progress) -> list[tuple[Task[Any], bool]]:
    """The tasks that `run` would execute, each with whether it is cached."""
    loaded = load_spec(Path(spec))
    with loaded.locating(), opened_cache(True) as store:
        roots = make_plan(_study(loaded.spec, progress, scoring=True)).roots
        needed = {task.key for task in in_order(roots, lambda task: task.key in store)}
        return [(task, task.key not in needed) for task in in_order(roots) if task.label]


def diff(old: Place, new: Place, out: Place | None = None, *, progress: Progress = no_progress) -> Results:
    """Why the headline forecast differs between two run folders: tables `diff` and `changes`."""
    earlier, later = _opened_run(old, COMPARED_TABLES), _opened_run(new, COMPARED_TABLES)
    with opened_cache(True) as store:
        tables = compare(earlier, later, Runner(store, None, progress))

    def write_page(_: Results, into: Path) -> None:
        page = render_diff(tables["diff"], earlier.record, later.record, tables["changes"])
        (into / "diff.html").write_text(page, encoding="utf-8")

    return _saved_review(Results(tables, later.record), out, write_page)


def score(old: Place, spec: Place, out: Place | None = None) -> Results:
    """An old run against the actuals that `spec` has now: tables `outturn` and `outturn_scores`."""
    earlier, loaded = _opened_run(old, SCORED_TABLES), load_spec(Path(spec))
    with loaded.locating(), opened_cache(True):
        tables = score_run(earlier, loaded.spec, load_datasets(loaded.spec))
    return _saved_review(Results(tables, earlier.record), out, lambda *_: None)


def open_results(path: Place) -> Results:
    return folder.open_results(Path(path))


@contextmanager
def opened_cache(keep: bool) -> Iterator[Cache]:
    """Without the user's cache, a run still shares work within itself."""
    if keep:
        with Cache(default_folder()).activated() as cache:
            yield cache
    else:
        with TemporaryDirectory(prefix="joulecast-") as scratch, Cache(Path(scratch)).activated() as cache:
            yield cache


def _opened_run(path: Place, tables: tuple[str, ...]) -> Results:
    results = folder.open_results(Path(path), tables)
    if "forecast.csv" not in results.record.files:
        fix = "Give the output folder of `joulecast run`."
        raise UserError(Problem("This folder holds no forecast.", fix, file=Path(path)))
    return results


def _study(spec: Spec, progress: Progress, scoring: bool) -> Study:
    """Checks all that is quick to check before the documents are scored, which is not."""
    _require(spec.all_targets, "target", "target: sales")
    progress("Loading data", 0, 1)
    study = prepare(spec, load_datasets(spec), None)
    progress("Loading data", 1, 1)
    problems = Problems()
    with problems.gather():
        check_study(study)
    with problems.gather():
        check_report(spec.report, [node for panel in study.panels.values() for node in panel.tree.nodes])
    if problems or (scoring and any(scenario.policies for scenario in spec.scenarios.values())):
        with problems.gather():
            _checked_policies(spec, study.warehouse, _entities(study))
    problems.raise_any()
    if scoring and spec.policies:
        return study.with_policies(_scored(spec, progress))
    return study


def _scored(spec: Spec, progress: Progress) -> Policies:
    aliases = read_aliases(spec.aliases)
    return load_policies(spec.policies, partial(progress, "Scoring documents"), aliases=aliases)


def _checked_policies(spec: Spec, data: Warehouse, entities: list[str] | None = None) -> list[Notice]:
    changes = {name: scenario.policies for name, scenario in spec.scenarios.items()}
    return check_policies(spec.policies, entities, changes, data.aliases)


def _coverage(study: Study) -> Iterator[Notice]:
    for name, corpus in (study.policies.corpora if study.policies else {}).items():
        yield from coverage_notices(name, corpus.documents, _entities(study), aliases=study.warehouse.aliases)


def _entities(study: Study) -> list[str]:
    return list(dict.fromkeys(entity for panel in study.panels.values() for entity in panel.history.entities))


def _require(section: object, key: str, example: str) -> None:
    if not section:
        raise UserError(Problem(f"The spec has no `{key}`.", f"Add it, like `{example}`.", (key,)))


def _saved(
    results: Results, loaded: LoadedSpec, out: Place | None, progress: Progress, live: bool = False
) -> Results:
    if out is None:
        return results
    progress("Writing the report", 0, 1)
    extras = partial(write_outputs, options=loaded.spec.report, exports=loaded.spec.exports, live=live)
    saved = folder.save(results, Path(out), extras)
    progress("Writing the report", 1, 1)
    return saved


def _saved_review(review: Results, out: Place | None, extras: Callable[[Results, Path], None]) -> Results:
    if out is None:
        return review
    if (Path(out) / "forecast.csv").exists():
        raise UserError(
            Problem(
                "This folder holds a run, which would be replaced.", "Choose another `--out`.", file=Path(out)
            )
        )
    return folder.save(review, Path(out), extras)


class _Clock:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self.last = time.perf_counter()

    def lap(self, name: str) -> None:
        now = time.perf_counter()
        self.laps[name], self.last = round(now - self.last, 3), now
