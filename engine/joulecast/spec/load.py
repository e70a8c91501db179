"""From a file to a validated spec, with its parents and scenario libraries merged in."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from joulecast.errors import Key, Problem, Problems, UserError
from joulecast.spec.document import Scalar, located, merged, read_document
from joulecast.spec.fields import beside_its_file
from joulecast.spec.references import inheritance_problems, reference_problems
from joulecast.spec.root import Library, Spec
from joulecast.spec.validation import retold

MAX_FILES = 200


@dataclass(frozen=True)
class LoadedSpec:
    spec: Spec
    path: Path
    files: tuple[Path, ...] = ()
    """The spec, its parents and its libraries."""
    tree: dict[str, Any] = field(default_factory=dict)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Gives a file and line to each problem that names only a key."""
        try:
            yield
        except UserError as error:
            raise UserError(*(located(problem, self.tree, self.path) for problem in error.problems)) from None


def load_spec(path: Path) -> LoadedSpec:
    reader = _Reader()
    tree = reader.with_parents(path, ())
    scenarios = reader.with_libraries(tree, (path.resolve(),))
    tree = tree | {"scenarios": scenarios} if scenarios else tree
    spec, faults = _valid_part(tree, path)
    reader.problems += faults
    if spec:
        # A name whose declaration was refused is not also reported as unknown.
        follow_on = [f"'{part}'" for fault in faults for part in _names_under(fault.key, tree)]
        reader.problems += [
            located(problem, tree, path)
            for problem in reference_problems(spec)
            if not any(name in problem.what for name in follow_on)
            and not any(fault.key[: len(problem.key)] == problem.key for fault in faults)
        ]
    reader.problems.sort(key=lambda problem: (str(problem.file), problem.line or 0))
    reader.problems.raise_any()
    assert spec
    return LoadedSpec(spec, path, tuple(reader.files), tree)


def is_library(path: Path) -> bool:
    tree = read_document(path, Problems())
    return "scenarios" in tree and not tree.keys() & {"extends", "datasets", "policies", "target", "targets"}


def check_library(path: Path) -> int:
    """Validates a library without a spec, and counts its scenarios."""
    reader = _Reader()
    tree = {"scenarios": reader.library(path, ())}
    try:
        scenarios = Library.model_validate(tree).scenarios
        reader.problems += [located(problem, tree, path) for problem in inheritance_problems(scenarios)]
    except ValidationError as error:
        reader.problems += retold(error, tree, path)
    reader.problems.raise_any()
    return len(tree["scenarios"])


class _Reader:
    def __init__(self) -> None:
        self.problems = Problems()
        self.files: list[Path] = []

    def read(self, path: Path) -> dict[str, Any]:
        self.files.append(path)
        if len(self.files) > MAX_FILES:
            what = f"The spec draws on more than the limit of {MAX_FILES} YAML files."
            raise UserError(Problem(what, "Merge some of them.", file=path))
        return read_document(path, self.problems)

    def with_parents(self, path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
        tree, chain = self.read(path), (*children, path.resolve())
        if not isinstance(tree.get("extends"), Scalar):
            return tree
        return merged(self.with_parents(_linked(tree["extends"], "extends", chain), chain), tree)

    def with_libraries(self, tree: dict[str, Any], chain: tuple[Path, ...]) -> Any:
        """The scenarios of `tree`, after those of the libraries that it names."""
        links, own = tree.get("scenario_libraries") or [], tree.get("scenarios") or {}
        if not links or not isinstance(own, dict):
            return own
        scenarios: dict[str, Any] = {}
        for link in links if isinstance(links, list) else [links]:
            if isinstance(link, Scalar):
                path = _linked(link, "scenario_libraries", chain)
                if path.resolve() not in map(Path.resolve, self.files):  # two libraries may share a third
                    self.add(self.library(path, chain), scenarios)
        self.add(own, scenarios)
        return scenarios

    def library(self, path: Path, chain: tuple[Path, ...]) -> dict[str, Any]:
        tree = self.read(path)
        own = tree.get("scenarios")
        try:
            Library.model_validate(tree | {"scenarios": {}} if isinstance(own, dict) else tree)
        except ValidationError as error:
            self.problems += retold(error, tree, path)
        if not isinstance(own, dict):
            return {}
        credits = {key: tree[key] for key in ("owner", "source") if key in tree}
        credited = {name: merged(credits, scenario or {}) for name, scenario in own.items()}
        return self.with_libraries(tree | {"scenarios": credited}, (*chain, path.resolve()))

    def add(self, new: dict[Any, Any], scenarios: dict[Any, Any]) -> None:
        for name, scenario in new.items():
            if first := next((other for other in scenarios if other == name), None):
                what = f"The scenario '{name}' is also defined at {first.file}:{first.line}."
                fix = "Rename one. To build on the other, use `extends`."
                self.problems.append(Problem(what, fix, ("scenarios", name), name.file, name.line))
            else:
                scenarios[name] = scenario


def _linked(link: Scalar, key: str, chain: tuple[Path, ...]) -> Path:
    path: Path = beside_its_file(link)
    if not path.is_file():
        fix = "A path starts at the file that states it."
        raise UserError(Problem(f"There is no file {path}.", fix, (key,), link.file, link.line))
    if path.resolve() in chain:
        what = f"These files include each other in a circle: {' -> '.join(p.name for p in (*chain, path))}."
        raise UserError(Problem(what, "Remove one link.", (key,), link.file, link.line))
    return path


def _valid_part(tree: dict[str, Any], path: Path) -> tuple[Spec | None, list[Problem]]:
    """The spec without whatever is refused, so that the rest can still be checked."""
    faults: list[Problem] = []
    for _ in range(8):
        try:
            return Spec.model_validate(tree), faults
        except ValidationError as error:
            found = retold(error, tree, path)
            faults = faults or found
            for problem in reversed(found):
                tree = _without(tree, problem.key)
    return None, faults


def _without(tree: Any, key: Key) -> Any:
    """Drops the deepest part of `key` that exists. The lists and mappings on the way are copied."""
    pruned = copy(tree)
    if key and _has(tree, key[0]):
        if len(key) > 1 and _has(tree[key[0]], key[1]):
            pruned[key[0]] = _without(tree[key[0]], key[1:])
        else:
            del pruned[key[0]]
    return pruned


def _has(tree: Any, part: str | int) -> bool:
    return part in (tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ())


def _names_under(key: Key, tree: Any) -> Iterator[str]:
    """Every name that may be lost with a fault at `key`: those in the same entry of its section."""
    for part in key[:2]:
        if not _has(tree, part):
            return
        yield str(part)
        tree = tree[part]
    pending = [tree] if key[:1] == ("datasets",) or len(key) < 2 else []
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += [*value, *(value.values() if isinstance(value, dict) else ())]
        elif value:
            yield value
