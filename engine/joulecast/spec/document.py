"""Reads YAML into mappings, lists and text that remember their file and line.

No scalar is given a type here. The field it belongs to decides, so `NO` stays Norway, `1e-4` is a
number, `010` is ten and `2020.10` is October.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from joulecast.errors import Key, Problem, Problems, UserError

MAX_BYTES = 5_000_000
MAX_DEPTH = 40
MAX_VALUES = 500_000  # with aliases expanded
_NULLS = ("", "~", "null", "Null", "NULL")


class Scalar(str):
    file: Path
    line: int


def read_document(path: Path, problems: Problems) -> dict[str, Any]:
    """The file's top mapping. Faults that leave it usable go to `problems`; others are raised."""
    if not path.is_file():
        raise UserError(Problem("There is no such file.", "Check the path.", file=path))
    if path.stat().st_size > MAX_BYTES:
        what = f"The file is larger than the limit of {MAX_BYTES // 1_000_000} MB."
        raise UserError(Problem(what, "Move long paths of values to a CSV file.", file=path))
    try:
        tree = _Builder(path, problems).build(path.read_bytes())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        began = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        fix = (
            "Indent with spaces, close every bracket, and quote text that holds ':', '#' or starts with '*'."
        )
        what = f"This is not valid YAML: {error.problem}{began}."
        if mark and (blank := _odd_blank(path, mark.line)):
            fix = blank
        raise UserError(Problem(what, fix, file=path, line=mark.line + 1 if mark else None)) from None
    except yaml.reader.ReaderError as error:
        line = path.read_bytes()[: error.position].count(b"\n") + 1
        what = f"The file is not plain UTF-8 text: {error.reason}."
        raise UserError(Problem(what, "Save it as UTF-8.", file=path, line=line)) from None
    if not isinstance(tree, dict):
        fix = "A spec has `key: value` lines. If this is data, `joulecast init FILE` drafts a spec for it."
        raise UserError(Problem("The file holds no keys.", fix, file=path, line=1))
    return tree


def _odd_blank(path: Path, line: int) -> str:
    """Blanks that look like spaces, on that line or the one before it, with the fix."""
    near = b"".join(path.read_bytes().splitlines()[max(line - 1, 0) : line + 1])
    blanks = {
        "\t": "a tab",
        "\u00a0": "a no-break space",
        "\u3000": "a full-width space",
        "：": "a full-width colon",
    }
    found = [name for blank, name in blanks.items() if blank.encode() in near]
    return (
        f"There is {found[0]} here or on the line before. Type the plain character instead." if found else ""
    )


class _Builder:
    """Builds from parser events, so that depth and alias expansion are checked before they cost anything."""

    def __init__(self, path: Path, problems: Problems) -> None:
        self.path, self.problems = path, problems
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0

    def build(self, content: bytes) -> Any:
        self.events = yaml.parse(content, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        tree = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                document = self.value(next(self.events), ())
                if tree is not None and document is not None:
                    raise self.refusal(event, "A second YAML document starts here.", "Remove the '---' line.")
                tree = tree if document is None else document
        return tree

    def value(self, event: Any, key: Key) -> Any:
        if len(key) > MAX_DEPTH:
            raise self.refusal(
                event, f"Nesting is deeper than the limit of {MAX_DEPTH} levels.", "Flatten it."
            )
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                what = f"The alias *{event.anchor} has no finished anchor above it."
                raise self.refusal(event, what, f"Mark a value with &{event.anchor} first.")
            value, size = self.anchors[str(event.anchor)]
            if len(key) + _depth(value) > MAX_DEPTH:
                raise self.refusal(event, f"Aliases nest deeper than {MAX_DEPTH} levels.", "Flatten them.")
            self.spend(size, event)
            return value
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self.refusal(event, f"The YAML tag '{event.tag}' is not supported.", "Remove it.")
        before = self.count
        self.spend(1, event)
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in _NULLS and not event.style else self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = []
            while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
                value.append(self.value(item, (*key, len(value))))
        else:
            value = self.mapping(key)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.count - before)
        return value

    def mapping(self, key: Key) -> dict[str, Any]:
        own: dict[str, Any] = {}
        lines: dict[str, int] = {}
        inherited: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.refusal(event, "A key here is not plain text.", "Write a name before the colon.")
            name = self.scalar(event)
            value = self.value(next(self.events), (*key, name))
            if name == "<<" and not event.style:
                for parent in value if isinstance(value, list) else [value]:
                    if not isinstance(parent, dict):
                        raise self.refusal(event, "'<<' merges mappings only.", "Point it at a mapping.")
                    inherited |= {k: v for k, v in parent.items() if k not in inherited}
            elif name in own:
                what = f"'{name}' is given twice, on lines {lines[name]} and {name.line}."
                self.problems.append(
                    Problem(what, "Rename or remove one.", (*key, name), self.path, name.line)
                )
            else:
                own[name], lines[name] = value, name.line
        return {name: value for name, value in inherited.items() if name not in own} | own

    def scalar(self, event: Any) -> Scalar:
        text = Scalar(event.value)
        text.file, text.line = self.path, event.start_mark.line + 1
        return text

    def spend(self, values: int, event: Any) -> None:
        self.count += values
        if self.count > MAX_VALUES:
            what = f"With its aliases expanded, the file passes the limit of {MAX_VALUES:,} values."
            raise self.refusal(event, what, "Use fewer aliases of aliases.")

    def refusal(self, event: Any, what: str, fix: str) -> UserError:
        return UserError(Problem(what, fix, file=self.path, line=event.start_mark.line + 1))


def _depth(value: Any) -> int:
    if isinstance(value, dict | list):
        return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)
    return 0


def merged(parent: Any, child: Any) -> Any:
    """Mappings merge by key; anything else replaces."""
    if not (isinstance(parent, dict) and isinstance(child, dict)):
        return child
    child_keys = {name: name for name in child}  # equal as text, but with the child's file and line
    return {
        child_keys.get(name, name): merged(parent.get(name), child[name]) if name in child else parent[name]
        for name in {**parent, **child}
    }


def follow(tree: Any, key: Key) -> tuple[Key, Scalar | None]:
    """The parts of `key` that exist in the tree, and the deepest text on the way that has a place."""
    found: list[str | int] = []
    place = None
    for part in key:
        if isinstance(tree, dict) and part in tree:
            place, tree = next(name for name in tree if name == part), tree[part]
        elif isinstance(tree, list) and (part in tree or part in range(len(tree))):
            tree = tree[part if isinstance(part, int) else tree.index(part)]
            place = tree if isinstance(tree, Scalar) else next(iter(tree or ()), place)
        else:
            continue
        found.append(part)
    return tuple(found), place if isinstance(place, Scalar) else None


def located(problem: Problem, tree: Any, file: Path) -> Problem:
    if problem.file:
        return problem
    _, place = follow(tree, problem.key)
    return replace(problem, file=place.file, line=place.line) if place else replace(problem, file=file)
