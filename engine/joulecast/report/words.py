"""The page's language: its messages and how it writes numbers."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
import yaml
from numpy.typing import ArrayLike

from joulecast.spec.report import Language

TEMPLATES = files("joulecast.templates")
_BETWEEN_CHINESE = re.compile("(?<=[一-鿿])\0(?=[一-鿿])")
_DIGITS = 4
_MOST_DECIMALS = 6
_LONGEST_IN_FULL = 1e10
_LARGE = {
    "en": ((1e12, " trillion"), (1e9, " billion"), (1e6, " million")),
    "zh": ((1e12, "万亿"), (1e8, "亿"), (1e4, "万")),
}


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """Every message, by key and language."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    messages: dict[str, dict[str, str]] = {}
    for file in TEMPLATES.iterdir():
        if file.name.endswith("words.yaml"):
            messages |= yaml.load(file.read_text(encoding="utf-8"), loader)
    return messages


@dataclass(frozen=True)
class Words:
    language: Language

    def __call__(self, key: str, /, **values: object) -> str:
        if self.language != "zh":
            return self.form(key).format_map(values)
        # A space sets a Latin name or a number off from Chinese. Beside a Chinese name it would be wrong.
        spaced = self.form(key).replace(" {", "\0{").replace("} ", "}\0").format_map(values)
        return _BETWEEN_CHINESE.sub("", spaced).replace("\0", " ")

    def form(self, key: str) -> str:
        """The message with its slots unfilled."""
        return catalogue()[key][self.language]

    def term(self, group: str, name: str) -> str:
        """The message for a value from a table, or that value if it has none."""
        return self.form(f"{group}.{name}") if f"{group}.{name}" in catalogue() else name

    def count(self, number: int, noun: str) -> str:
        return self(f"count.{noun}" if number == 1 else f"count.{noun}s", n=f"{number:,}")

    def listing(self, names: Iterable[str], most: int = 6) -> str:
        every = list(names)
        listed = self("comma").join(every[:most])
        return self("and_more", names=listed, n=f"{len(every) - most:,}") if len(every) > most else listed

    def with_unit(self, heading: str, unit: str) -> str:
        return self("with_unit", heading=heading, unit=unit) if unit else heading

    def join(self, *sentences: str) -> str:
        return ("" if self.language == "zh" else " ").join(filter(None, sentences))

    def amount(self, value: float, unit: str = "") -> str:
        """For a sentence: four figures, with large numbers in words."""
        if not math.isfinite(value):
            return ""
        size, name = next((step for step in _LARGE[self.language] if abs(value) >= step[0]), (1, ""))
        number = _written(value / size, decimals_for(value / size)) + name
        return f"{number} {'× ' if unit[:1].isdigit() else ''}{unit}".strip().replace(" ", "\xa0")

    def numbers(self, values: ArrayLike, like: ArrayLike | None = None, signed: bool = False) -> list[str]:
        """For a column: the decimals that give `like`, by default the largest value, four figures."""
        numbers = np.asarray(values, dtype=float)
        size = np.abs(numbers[np.isfinite(numbers)]).max(initial=0) if like is None else like
        sizes = np.broadcast_to(np.asarray(size, dtype=float), numbers.shape).tolist()
        places = {each: decimals_for(each) for each in set(sizes)}
        return [
            self.amount(value) if abs(value) >= _LONGEST_IN_FULL else _written(value, places[each], signed)
            for value, each in zip(numbers.tolist(), sizes, strict=True)
        ]

    def ranges(self, lows: Iterable[str], highs: Iterable[str]) -> list[str]:
        form = self.form("range")
        return [form.format(low=low, high=high) if low else "" for low, high in zip(lows, highs, strict=True)]


def fixed(values: ArrayLike, decimals: int = 2, signed: bool = False, suffix: str = "") -> list[str]:
    texts = (_written(value, decimals, signed) for value in np.asarray(values, dtype=float).ravel().tolist())
    return [text and text + suffix for text in texts]


def percents(values: ArrayLike, decimals: int = 1, signed: bool = False) -> list[str]:
    return fixed(values, decimals, signed, "%")


def percent(value: float, decimals: int = 1, signed: bool = False) -> str:
    text = _written(value, decimals, signed)
    return text and text + "%"


def probabilities(values: ArrayLike) -> list[str]:
    return ["<0.001" if text == "0.000" else text for text in fixed(values, 3)]


def cells(column: pd.Series) -> list[str]:
    """Any column, where nothing is known of what it holds."""
    if column.dtype.kind != "f":
        return column.fillna("").astype(str).tolist()
    return [_cell(value) for value in column.tolist()]


def _cell(value: float) -> str:
    if value.is_integer() or not math.isfinite(value):
        return _written(value, 0)
    if abs(value) < 1e-3:
        return f"{value:.3g}".replace("-", "−")
    return _written(value, decimals_for(value))


def decimals_for(size: float) -> int:
    if not size or not math.isfinite(size):
        return 0
    return min(max(_DIGITS - 1 - math.floor(math.log10(abs(size))), 0), _MOST_DECIMALS)


def _written(value: float, decimals: int, signed: bool = False) -> str:
    if not math.isfinite(value):
        return ""
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z,.{decimals}f}".replace("-", "−")
