"""What a page is made of. Sections describe blocks; the templates and the script draw them.

A block's `keys` say, row by row, for which `scenario` and `entity` the row is shown. A key that is left
out, or None, means any. A block with no rows is dropped, and hides while the switches leave it none.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
from pydantic import JsonValue

SWITCHES = ("scenario", "entity")


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Iterable[str]
    look: Literal["text", "number", "entity", "prose", "code"] = "text"
    """An `entity` cell is a button that switches the page to that entity."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Block:
    title: str = ""
    note: str = ""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For an entity that this block cannot have, such as a total, the one to show as an example."""
    small: bool = False
    """Half as wide as the page, for a chart."""


@dataclass(frozen=True, eq=False)
class Table(Block):
    """Cells are finished text. Empty columns are left out, and a long table can be searched and sorted."""

    columns: Sequence[Column]
    keys: pd.DataFrame | None = None
    look: Literal["table", "folded", "facts", "lead", "text", "warnings"] = "table"
    page: int = 40


def sentences(
    texts: Iterable[str],
    keys: pd.DataFrame | None = None,
    look: Literal["lead", "text", "warnings"] = "text",
    title: str = "",
    stand_ins: Mapping[str, str] | None = None,
) -> Table:
    return Table([Column("", texts)], keys, look, title=title, stand_ins=stand_ins or {})


@dataclass(frozen=True, eq=False)
class Layer:
    """Lines from `rows`, which has `period`, `value`, and may have the switches and `lo80` to `hi95`."""

    rows: pd.DataFrame
    name: str = ""
    split: str = ""
    """The column that gives one line for each of its values, in place of a single `name`."""
    look: Literal["line", "actual", "faint", "dots"] = "line"
    focus: str = ""
    """The line that is bold and has the bands. Split by `scenario`, it is the chosen one."""
    hidden: Sequence[str] = ()
    """Lines that wait for a click on the legend."""
    order: Sequence[str] = ()
    """Fixes the colours, so that a name keeps its own from chart to chart."""


@dataclass(frozen=True, eq=False)
class Lines(Block):
    layers: Sequence[Layer]
    unit: str = ""
    axis: str = ""
    """Names the horizontal axis when `period` holds plain numbers."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """Labels for vertical rules, by period."""
    joined: bool = False
    """Each line starts from the last `actual` point before it."""
    low: bool = False
    """Less tall than usual."""


@dataclass(frozen=True, eq=False)
class Bars(Block):
    """`rows` has `label`, `start`, `end`, `look`, `text`, and may have the switches.

    Rows with one label share a line. `start` and `end` are numbers, or the first and last period.
    """

    rows: pd.DataFrame
    legend: Mapping[str, str] = field(default_factory=dict)
    """By look. The style sheet colours `.bar-LOOK`."""
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Heading(Block):
    pass


@dataclass(frozen=True, eq=False)
class Custom(Block):
    """A template of its own, which gets `data`. A style sheet and a script of the same name come with it."""

    template: str
    data: Mapping[str, JsonValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]
