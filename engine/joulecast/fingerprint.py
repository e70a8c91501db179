"""Hashes that name a computation by its inputs."""

import hashlib
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from itertools import chain
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel

_NUMERICAL_LIBRARIES = (
    "numpy", "scipy", "pandas", "duckdb", "scikit-learn", "statsmodels", "statsforecast", "holidays",
    "keras", "tensorflow", "tensorflow-cpu", "torch", "transformers", "chronos-forecasting",
)  # fmt: skip
_known: WeakKeyDictionary[object, str] = WeakKeyDictionary()


def fingerprint(*values: object) -> str:
    """A hash of arrays, dataclasses, options, containers and plain values. Mapping order is ignored."""
    digest = hashlib.sha256()
    for piece in _pieces(values):
        digest.update(len(piece).to_bytes(8))
        digest.update(piece)
    return digest.hexdigest()[:32]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _pieces(value: object) -> Iterator[bytes]:
    if isinstance(value, np.ndarray) and value.dtype != object:
        yield f"array {value.dtype} {value.shape}".encode()
        yield value.tobytes()
    elif isinstance(value, BaseModel):
        yield from _pieces((_identity(type(value)), dict(value)))
    elif is_dataclass(value):
        yield _of_dataclass(value).encode()
    elif isinstance(value, Mapping):
        yield b"mapping"
        yield from _pieces(sorted(value.items(), key=lambda item: str(item[0])))
    elif isinstance(value, list | tuple | np.ndarray):
        if all(isinstance(item, str) for item in value):
            yield repr([str(item) for item in value]).encode()
        elif _are_plain_records(value):  # thousands of them, at one go
            yield repr(value).encode()
        else:
            yield f"sequence {len(value)}".encode()
            for item in value:
                yield from _pieces(item)
    elif isinstance(value, bytes):
        yield value
    elif isinstance(value, np.generic):
        yield repr(value.item()).encode()
    elif value is None or isinstance(value, str | int | float | Path):
        yield repr(value).encode()
    else:
        raise TypeError(f"Cannot fingerprint a {type(value).__name__}")


def _are_plain_records(items: Any) -> bool:
    """Named tuples whose `repr` shows all that they hold. That of an array is rounded and cut short."""
    if not all(hasattr(item, "_fields") for item in items):
        return False
    return all(issubclass(kind, str | int | float) for kind in set(map(type, chain.from_iterable(items))))


def _of_dataclass(value: Any) -> str:
    # Series and views are frozen and compared by identity, and hundreds of tasks may hold the same one.
    is_fixed = value.__dataclass_params__.frozen and not value.__dataclass_params__.eq
    if is_fixed and value in _known:
        return _known[value]
    digest = fingerprint(type(value).__name__, [getattr(value, field.name) for field in fields(value)])
    if is_fixed:
        _known[value] = digest
    return digest


@cache
def _identity(kind: type) -> tuple[object, ...]:
    """A class from another package is also named by that package's version and its own source file."""
    package = kind.__module__.partition(".")[0]
    if package == "joulecast":
        return (kind.__name__,)
    versions = [version(name) for name in packages_distributions().get(package, ())]
    return kind.__name__, versions, Path(inspect.getfile(kind)).read_bytes()


@cache
def library_versions() -> dict[str, str]:
    versions = {}
    for name in ("joulecast", *_NUMERICAL_LIBRARIES):
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            continue
    return versions


@cache
def code_version() -> str:
    """Changes with any source file or library that can change a model's numbers."""
    package = Path(__file__).parent
    folders = ("data", "evaluation", "models", "plan", "scenarios", "spec")
    sources = [
        package / "periods.py",
        *sorted(path for name in folders for path in (package / name).rglob("*.py")),
    ]
    return fingerprint([path.read_bytes() for path in sources], library_versions())
