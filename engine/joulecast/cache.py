"""Finished work, stored by fingerprint in the user's cache folder.

Entries are pickles, so the folder is never one that a spec can choose.
"""

import hashlib
import os
import pickle
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from joulecast.errors import Problem, UserError
from joulecast.fingerprint import code_version, fingerprint

T = TypeVar("T")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STORES = ("entries", "downloads")
_active: ContextVar["Cache | None"] = ContextVar("cache", default=None)


def default_folder() -> Path:
    return Path(os.environ.get("JOULECAST_CACHE") or user_cache_path("joulecast"))


def size_limit() -> int:
    stated = os.environ.get("JOULECAST_CACHE_GB") or "5"
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", stated):
        raise UserError(Problem(f"JOULECAST_CACHE_GB is '{stated}'.", "Set it to a number, like 5 or 0.5."))
    return int(float(stated) * 1e9)


@dataclass(frozen=True)
class Cache:
    folder: Path

    def path(self, key: str) -> Path:
        return self.folder / "entries" / key

    def __contains__(self, key: str) -> bool:
        return self.path(key).exists()

    def __getitem__(self, key: str) -> Any:
        """Raises KeyError for an entry that is absent or damaged."""
        path = self.path(key)
        try:
            content = memoryview(path.read_bytes())
            os.utime(path)  # the least recently used entries are the first to go
        except FileNotFoundError:
            raise KeyError(key) from None
        if hashlib.sha256(content[_CHECKSUM_BYTES:]).digest() != content[:_CHECKSUM_BYTES]:
            raise KeyError(key)
        return pickle.loads(content[_CHECKSUM_BYTES:])

    def __setitem__(self, key: str, value: object) -> None:
        # A half-written entry fails its checksum, so readers never need a lock.
        content = pickle.dumps(value, protocol=pickle.HIGHEST_PROTOCOL)
        with self._prepared(key).open("wb") as file:
            file.writelines([hashlib.sha256(content).digest(), content])

    def get_or_compute(self, key: str, compute: Callable[[], T]) -> T:
        """Computes a missing entry once, however many processes ask for it together."""
        with suppress(KeyError):
            return self[key]
        with FileLock(self._prepared(key).with_suffix(".lock")):
            with suppress(KeyError):
                return self[key]
            value = self[key] = compute()
            return value

    def files(self) -> list[tuple[Path, os.stat_result]]:
        """Everything stored, downloads included, from the least recently used to the most."""
        found = []
        for folder in _STORES:
            for path in (self.folder / folder).rglob("*"):
                with suppress(FileNotFoundError):  # another run may be trimming too
                    if stat.S_ISREG((status := path.lstat()).st_mode):
                        found.append((path, status))
        return sorted(found, key=lambda file: file[1].st_mtime)

    def trim(self, limit: int) -> None:
        """Drops the least recently used files until the rest fit in `limit` bytes."""
        files = self.files()
        excess = sum(status.st_size for _, status in files) - limit
        for path, status in files:
            if excess <= 0 and limit:
                break
            path.unlink(missing_ok=True)
            excess -= status.st_size

    def _prepared(self, key: str) -> Path:
        self.path(key).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.path(key)

    @contextmanager
    def activated(self) -> Iterator["Cache"]:
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)


def active_cache() -> Cache | None:
    return _active.get()


def remember(inputs: object, compute: Callable[[], T]) -> T:
    """Shares a sub-fit or transform between folds, models and runs. `inputs` must determine the result."""
    cache = active_cache()
    return cache.get_or_compute(fingerprint(inputs, code_version()), compute) if cache else compute()
