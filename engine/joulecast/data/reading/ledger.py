"""The account of what reading a dataset skipped or assumed."""

from dataclasses import dataclass, field

import numpy as np

from joulecast.data.reading.grid import Grid, Indices
from joulecast.errors import Notice

_MOST_RUNS = 6


@dataclass
class Ledger:
    dataset: str
    notices: list[Notice] = field(default_factory=list)

    def note(self, grid: Grid, text: str, variable: str = "", warning: bool = False) -> None:
        text = f"{self.dataset} ({grid.title}): {text}"
        self.notices.append(Notice("reading", text, variable, warning=warning))

    def skipped(self, grid: Grid, rows: Indices, why: str, variable: str = "") -> None:
        if len(rows):
            self.note(grid, f"skipped {row_list(rows)}: {why}.", variable)


def row_list(rows: Indices) -> str:
    """As in 'row 4' and '5 rows (1-4, 90)'."""
    distinct = np.flatnonzero(np.bincount(rows))
    if len(distinct) == 1:
        return f"row {distinct[0]}"
    firsts, lasts = (ends[: _MOST_RUNS + 1] for ends in runs(distinct))
    shown = [f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    if len(shown) > _MOST_RUNS:
        shown[-1] = "..."
    return f"{len(distinct):,} rows ({', '.join(shown)})"


def runs(numbers: Indices) -> tuple[Indices, Indices]:
    """The first and last of each run of consecutive numbers."""
    breaks = np.diff(numbers) != 1
    return numbers[np.r_[True, breaks]], numbers[np.r_[breaks, True]]


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and on one line."""
    return "'" + "".join(c if c.isprintable() else " " for c in cell[:60]) + ("...'" if cell[60:] else "'")
