"""A task is a function and its arguments, named by their hash. An argument may be another task."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from joulecast.fingerprint import code_version, fingerprint

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    function: Callable[..., T]
    arguments: tuple[Any, ...]
    label: str = ""
    """No part of the key. A task without one is glue: it is not listed, sent to a worker or stored."""

    @property
    def action(self) -> str:
        return self.function.__name__

    @cached_property
    def key(self) -> str:
        name = (self.function.__module__, self.action)
        return fingerprint(name, substituted(self.arguments, lambda task: task.key), code_version())

    @cached_property
    def needs(self) -> tuple["Task[Any]", ...]:
        found: dict[str, Task[Any]] = {}
        substituted(self.arguments, lambda task: found.setdefault(task.key, task))
        return tuple(found.values())


def task(function: Callable[..., T], *arguments: Any, label: str = "") -> Task[T]:
    return Task(function, arguments, label)


def substituted(value: Any, change: Callable[[Task[Any]], Any]) -> Any:
    """`value` with each task in it, directly or inside plain lists, tuples and dicts, changed."""
    if isinstance(value, Task):
        return change(value)
    if type(value) in (list, tuple):
        return type(value)(substituted(item, change) for item in value)
    if type(value) is dict:
        return {name: substituted(item, change) for name, item in value.items()}
    return value


def tasks_in(value: Any) -> Iterator[Task[Any]]:
    """The tasks that a plan's dataclasses, mappings and lists hold."""
    if isinstance(value, Task):
        yield value
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from tasks_in(item)
    elif is_dataclass(value):
        yield from tasks_in([getattr(value, field.name) for field in fields(value)])


def in_order(
    roots: Iterable[Task[Any]], is_done: Callable[[Task[Any]], bool] = lambda _: False
) -> list[Task[Any]]:
    """Each task that `roots` need and that is not done, once, after those that it needs."""
    seen: set[str] = set()
    ordered = []

    def visit(current: Task[Any]) -> None:
        if current.key not in seen:
            seen.add(current.key)
            if not is_done(current):
                for needed in current.needs:
                    visit(needed)
                ordered.append(current)

    for root in roots:
        visit(root)
    return ordered
