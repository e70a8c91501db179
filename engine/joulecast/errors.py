"""What the engine tells a user: problems that stop a run and notices that do not."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path

Key = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    """A fault in a spec or its data. Give `key` alone and the spec's file and line are filled in."""

    what: str
    fix: str = ""
    key: Key = ()
    file: Path | str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else str(self.file or "")
        key = ".".join(str(part) for part in self.key)
        return ": ".join(part for part in (place, key, f"{self.what} {self.fix}".strip()) if part)


class UserError(Exception):
    """One or more faults that the user can fix. The command line exits with status 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)


class RunError(Exception):
    """The run cannot go on, through no fault of the spec or the data. The exit status is 1."""


class Problems(list[Problem]):
    """Gathers the faults of independent steps, so that the user sees them all at once."""

    @contextmanager
    def gather(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.extend(error.problems)

    def raise_any(self) -> None:
        if self:
            raise UserError(*self)


@dataclass(frozen=True)
class Notice:
    """One row of the ledger: something the engine did or saw that a reader should know."""

    topic: str
    text: str
    variable: str = ""
    entity: str = ""
    period: str = ""
    model: str = ""
    scenario: str = ""
    warning: bool = False


def missing_extra(extra: str, purpose: str, *modules: str, key: Key = ()) -> list[Problem]:
    """Empty if all of `modules` are installed."""
    if all(map(find_spec, modules)):
        return []
    return [Problem(f"{purpose} needs the `{extra}` extra.", f"Run `pip install 'joulecast[{extra}]'`.", key)]


def nearest(name: str, choices: Iterable[str]) -> str:
    """The fix for a name that is not among `choices`."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    return f"Choose from: {listing(by_folded.values(), 25)}." if by_folded else "None is declared."


def listing(items: Iterable[object], most: int = 5) -> str:
    names = [str(item) for item in items]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
