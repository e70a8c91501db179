"""Runs the tasks that the cache lacks, and stores each result as soon as it arrives."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from joulecast.cache import Cache
from joulecast.plan.tasks import Task, in_order, substituted
from joulecast.plan.workers import Workers, cluster_workers, default_jobs, local_workers

T = TypeVar("T")
Progress = Callable[[str, int, int], None]
"""Told a stage's name, how much of it is done, and how much there is."""

_FEW_TASKS = 24  # without fits, up to this many are done sooner than workers can start


def no_progress(stage: str, done: int, total: int) -> None:
    pass


class Done:
    def __init__(self) -> None:
        self.values: dict[str, Any] = {}

    def __getitem__(self, task: Task[T]) -> T:
        return self.values[task.key]


@dataclass
class Runner:
    cache: Cache
    jobs: int | None = None
    progress: Progress = no_progress
    cluster: str | None = None
    ran: Counter[str] = field(default_factory=Counter)
    """How many tasks were not cached, by action."""

    def execute(self, roots: Iterable[Task[Any]], stage: str = "Fitting and forecasting") -> Done:
        wanted, done = list(roots), Done()
        pending = in_order(wanted, lambda task: self._load(task, done))
        listed = Counter(task.action for task in pending if task.label)
        with self._workers(listed) as workers:
            _Run(pending, wanted, done, self.cache).on(
                workers, lambda count: self.progress(stage, count, listed.total())
            )
        self.ran += listed
        return done

    def _workers(self, listed: Counter[str]) -> AbstractContextManager[Workers]:
        if self.cluster:
            return cluster_workers(self.cluster)
        worth_starting = listed["fit"] > 1 or listed.total() > _FEW_TASKS
        return local_workers((self.jobs or default_jobs()) if worth_starting else 1, self.cache)

    def _load(self, task: Task[Any], done: Done) -> bool:
        try:
            if task.label:
                done.values[task.key] = self.cache[task.key]
        except KeyError:
            return False
        return bool(task.label)


class _Run:
    def __init__(self, pending: list[Task[Any]], wanted: list[Task[Any]], done: Done, cache: Cache) -> None:
        self.pending, self.done, self.cache = pending, done, cache
        self.uses = Counter(task.key for task in wanted)
        self.lacking = [0] * len(pending)
        self.waiting: dict[str, list[int]] = defaultdict(list)
        self.unsound: set[str] = set()
        self.ready: list[tuple[int, int]] = []
        for position, task in enumerate(pending):
            for needed in task.needs:
                self.uses[needed.key] += 1
                if needed.key not in done.values:
                    self.lacking[position] += 1
                    self.waiting[needed.key].append(position)
            self._queue(position)

    def on(self, workers: Workers, report: Callable[[int], None]) -> None:
        running: dict[Future[Any], Task[Any]] = {}
        finished = 0
        while self.ready or running:
            while self.ready and len(running) < 2 * workers.count - 1:
                task = self.pending[heapq.heappop(self.ready)[1]]
                arguments = substituted(task.arguments, self.done.__getitem__)
                if task.label:
                    report(finished)
                    running[workers.submit(task.function, arguments)] = task
                else:
                    self._finish(task, task.function(*arguments))
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                self._finish(running.pop(future), future.result())
                finished += 1
                report(finished)

    def _queue(self, position: int) -> None:
        """Glue goes first, since it frees memory; then fits, since they are the longest."""
        task = self.pending[position]
        if not self.lacking[position]:
            heapq.heappush(self.ready, (0 if not task.label else 1 if task.action == "fit" else 2, position))

    def _finish(self, task: Task[Any], value: Any) -> None:
        # A crash may not happen twice, so neither it nor anything made from it is stored.
        if getattr(value, "crashed", False) or any(needed.key in self.unsound for needed in task.needs):
            self.unsound.add(task.key)
        elif task.label:
            self.cache[task.key] = value
        self.done.values[task.key] = value
        for needed in task.needs:
            self.uses[needed.key] -= 1
            if not self.uses[needed.key]:
                del self.done.values[needed.key]
        for position in self.waiting[task.key]:
            self.lacking[position] -= 1
            self._queue(position)
