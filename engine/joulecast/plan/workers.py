"""Where tasks run: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from joulecast.cache import Cache, default_folder
from joulecast.errors import Problem, Problems, RunError, UserError, listing, missing_extra
from joulecast.fingerprint import code_version

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Importing TensorFlow is no leak, so loky must not restart a worker for it.
_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e11"}
_IDLE_SECONDS = 60
_CONNECT_SECONDS = 15


@dataclass(frozen=True)
class Workers:
    executor: Executor | None
    count: int
    cache_folder: Path | None
    """None lets each worker use its own."""

    def submit(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> "Future[Any]":
        if self.executor:
            return self.executor.submit(_call, self.cache_folder, function, arguments)
        future: Future[Any] = Future()
        future.set_result(_call(self.cache_folder, function, arguments))
        return future


def _call(cache_folder: Path | None, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    with Cache(cache_folder or default_folder()).activated():
        return function(*arguments)


def default_jobs() -> int:
    from loky import cpu_count  # unlike the standard library's, it heeds a container's limit

    stated = os.environ.get("JOULECAST_JOBS", "")
    if stated and not (stated.isdecimal() and int(stated)):
        raise UserError(Problem(f"JOULECAST_JOBS is '{stated}'.", "Set it to a whole number from 1."))
    return int(stated or cpu_count())


@contextmanager
def local_workers(jobs: int, cache: Cache) -> Iterator[Workers]:
    """One thread for each task, so that cores are not oversubscribed and sums add up in one order."""
    if jobs == 1:
        with threadpool_limits(1):
            yield Workers(None, 1, cache.folder)
        return
    from loky import get_reusable_executor

    executor = get_reusable_executor(
        jobs, timeout=_IDLE_SECONDS, env=_ENVIRONMENT, initializer=_ignore_ctrl_c
    )
    try:
        yield Workers(executor, jobs, cache.folder)
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            raise RunError(
                "A worker process died, most often for lack of memory. Finished tasks are kept: "
                "run again, perhaps with fewer `--jobs`."
            ) from error
        raise


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Dask retries a lost worker's tasks elsewhere. Each worker keeps sub-fits in a cache of its own."""
    Problems(missing_extra("cluster", "`--cluster`", "distributed")).raise_any()
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RunError(
            f"No Dask scheduler answers at {address}. Check the address, and that it runs."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            versions = client.run(code_version)
        except (TimeoutError, ModuleNotFoundError) as error:
            raise RunError(
                f"The cluster at {address} has no worker with Joulecast installed. Start one."
            ) from error
        if strangers := [worker for worker, version in versions.items() if version != code_version()]:
            raise RunError(
                f"{listing(strangers)} would give other numbers: Joulecast or a library differs there. "
                "Install the same versions and extras on every worker."
            )
        client.run(_keep_to_one_thread)
        try:
            yield Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 2), None)
        except KilledWorker as error:
            raise RunError(
                "A task killed several workers, most often for lack of memory. Give them more."
            ) from error


def _keep_to_one_thread() -> None:
    os.environ.update(_ONE_THREAD)
    threadpool_limits(1)


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process stops the workers
