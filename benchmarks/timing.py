"""Times a command as a whole process."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import NamedTuple

import psutil


class Timing(NamedTuple):
    seconds: float
    gigabytes: float
    """The highest resident memory of the process and its workers together, sampled five times a second."""


def timed(command: Sequence[object], cwd: object = None) -> Timing:
    finished, peak = Event(), 0

    def watch_memory() -> None:
        nonlocal peak
        while not finished.wait(0.2):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    with TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log, cwd=cwd)
        Thread(target=watch_memory, daemon=True).start()
        process.communicate()
        seconds = time.perf_counter() - start
        finished.set()
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-3000:]}")
    return Timing(seconds, peak / 1e9)
