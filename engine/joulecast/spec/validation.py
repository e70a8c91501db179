"""Validates a YAML tree and retells pydantic's errors with a file, a line and a fix."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from joulecast.errors import Key, Problem, Problems, nearest
from joulecast.spec.document import follow, located, read_document
from joulecast.spec.fields import Options

Shape = TypeVar("Shape", bound=Options)

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "some text",
    "path": "a path",
    "tuple": "a list, like [a, b]",
    "list": "a list, like [a, b]",
    "dict": "keys and values, like {key: value}",
}
_WRITTEN_FOR_USERS = ("value_error", "extra_forbidden")


def read_options(shape: type[Shape], path: Path) -> Shape:
    """One YAML file as `shape`, or a UserError with all of its faults."""
    problems = Problems()
    tree = read_document(path, problems)
    try:
        options = shape.model_validate(tree)
    except ValidationError as error:
        problems += retold(error, tree, path)
    problems.raise_any()
    return options


def retold(error: ValidationError, tree: Any, path: Path) -> list[Problem]:
    by_key: dict[Key, list[ErrorDetails]] = defaultdict(list)
    for detail in error.errors():
        key, _ = follow(tree, detail["loc"])  # drops the names that pydantic gives a union's members
        by_key[(*key, detail["loc"][-1]) if detail["type"] == "missing" else key].append(detail)
    problems = []
    for key, details in by_key.items():
        # When one form of a union got further than the others, it is the one that was meant.
        if any(other != key and other[: len(key)] == key for other in by_key):
            continue
        if details[0]["type"] == "missing" and _misspelt_nearby(key, by_key):
            continue
        what, fix = _describe(details)
        problems.append(located(Problem(what, fix, key), tree, path))
    return problems


def _misspelt_nearby(key: Key, by_key: dict[Key, list[ErrorDetails]]) -> bool:
    hint = f"Did you mean '{key[-1]}'?"
    return any(
        other[:-1] == key[:-1] and details[0]["msg"].endswith(hint) for other, details in by_key.items()
    )


def _describe(details: list[ErrorDetails]) -> tuple[str, str]:
    found = details[0]["input"]
    if details[0]["type"] == "missing":
        return "This key is required.", f"Add `{details[0]['loc'][-1]}:`."
    literals = [detail["msg"] for detail in details if detail["type"] in ("literal_error", "enum")]
    choices = [choice for message in literals for choice in re.findall(r"'([^']*)'", message)]
    if isinstance(found, str) and (hint := nearest(found, choices)).startswith("Did"):
        return f"Found {_shown(found)}.", hint
    for detail in details:
        if detail["type"] in _WRITTEN_FOR_USERS:
            others = f"It may also be one of: {', '.join(choices)}." if choices else ""
            return detail["msg"].removeprefix("Value error, "), others
    expected = dict.fromkeys(_expectation(detail) for detail in details)
    return f"Found {_shown(found)}.", f"It should be {' or '.join(expected)}."


def _expectation(detail: ErrorDetails) -> str:
    if detail["type"].endswith("too_short"):
        return "filled in"
    return _EXPECTED.get(detail["type"].split("_")[0]) or re.sub(r"^\w+ should (be )?", "", detail["msg"])


def _shown(value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return "keys and values" if isinstance(value, dict) else f"a list of {len(value)}"
    return "nothing" if value is None else f"'{str(value)[:80]}'"
