"""Caches work one document at a time, so that a new document costs only its own share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from joulecast.cache import active_cache
from joulecast.fingerprint import fingerprint

Item = TypeVar("Item")
Result = TypeVar("Result")


def stored_each(
    items: Sequence[Item], keys: Sequence[str], compute: Callable[[list[Item]], Iterable[Result]]
) -> list[Result]:
    """One result per item. `compute` gets only those not yet stored, and is not called if there are none."""
    store = active_cache()
    results: dict[str, Result] = {}
    missing: dict[str, Item] = {}
    for key, item in zip(keys, items, strict=True):
        try:
            results[key] = ({} if store is None else store)[key]
        except KeyError:
            missing[key] = item
    if missing:
        for key, result in zip(missing, compute(list(missing.values())), strict=True):
            results[key] = result
            if store:
                store[key] = result
    return [results[key] for key in keys]


@cache
def code_of(*modules: str) -> str:
    """Changes with the source of these policy modules."""
    return fingerprint([(Path(__file__).parent / f"{module}.py").read_bytes() for module in modules])
