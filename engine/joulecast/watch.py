"""Runs a spec again whenever a file that it reads is saved."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn

from pydantic import BaseModel

from joulecast import terminal
from joulecast.errors import RunError, UserError
from joulecast.spec.datasets import matching_files
from joulecast.spec.load import load_spec

_POLL_SECONDS = 0.2


def keep_running(spec: Path, run: Callable[[bool], int], open_report: bool) -> NoReturn:
    """`run` is told whether to open the report: at most once, since the open page then refreshes itself."""
    watched = {spec}
    while True:
        try:
            loaded = load_spec(spec)
            watched = {*loaded.files, *_paths_in(loaded.spec)}
        except UserError as error:
            watched |= {Path(problem.file) for problem in error.problems if problem.file}
        before = _stamps(watched)
        try:
            run(open_report)
            open_report = False
        except (UserError, RunError, OSError) as error:
            terminal.report_error(error)
        terminal.say("Watching for changes. Stop with Ctrl-C.", err=True)
        while _stamps(watched) == before:
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # lets an editor finish writing


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel | dict | tuple):
        for item in value if isinstance(value, tuple) else dict(value).values():
            yield from _paths_in(item)


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else matching_files(path):
            try:
                status = file.stat()
            except FileNotFoundError:
                continue
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
