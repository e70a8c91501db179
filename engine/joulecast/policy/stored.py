"""Caches work one document at a time, so that a new document costs only its own share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from joulecast.cache import Cache, active_cache
from joulecast.fingerprint import fingerprint

Item = TypeVar("Item")
Result = TypeVar("Result")


def stored_each(
    items: Sequence[Item], keys: Sequence[str], compute: Callable[[list[Item]], Iterable[Result]]
) -> list[Result]:
    """One result per item. `compute` gets only those not yet stored, and is not called if there are none."""
    store: Cache | dict[str, Result] = active_cache() or {}
    results: dict[str, Result] = {}
    missing: dict[str, Item] = {}
    for key, item in zip(keys, items, strict=True):
        try:
            results[key] = store[key]
        except KeyError:
            missing[key] = item
    if missing:
        for key, result in zip(missing, compute(list(missing.values())), strict=True):
            results[key] = store[key] = result
    return [results[key] for key in keys]


@cache
def code_of(*modules: str) -> str:
    """Changes with the source of these policy modules."""
    return fingerprint([(Path(__file__).parent / f"{module}.py").read_bytes() for module in modules])
