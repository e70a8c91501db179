"""Finds a scheme's keywords in sentences, with word boundaries and negation.

A keyword is literal text with three signs: `*` ends a stem, `#` is a number and `...` skips a few words.
It is never a regular expression, and the number of tries is limited, so no scheme can hang the search.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from joulecast.errors import Problem, UserError
from joulecast.policy.sentences import HAN, word_count

LONGEST_KEYWORD = 80
MOST_TRIES = 200_000  # in one passage, and one more for each of its characters
NEGATION_REACH = 6  # words between a negation and the keyword
_NEARBY = 90  # characters around a keyword that can change its meaning
_LETTER = rf"[^\W_{HAN}]"
_SIGNS = re.compile(r"(\*|#| ?\.\.\. ?)")
_STOP = rf"[\n;:]|(?<=[{HAN}]),|,(?=[{HAN}])"
_CLAUSE_END = re.compile(
    rf"{_STOP}|但|而是|, (?:and|the|a|an) |\b(?:but|however|except|unless|instead|and shall)\b"
)
_HYPHENS_AND_QUOTES = str.maketrans("-‐‑–’", "    '")


def folded(text: str) -> str:
    """One spelling for case, full-width forms and hyphens."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_HYPHENS_AND_QUOTES).split())


class Keyword(NamedTuple):
    written: str
    literals: tuple[str, ...]
    pattern: str


_compiled = cache(re.compile)


@cache
def keyword(written: str) -> Keyword:
    """Raises ValueError for one that breaks the rules."""
    text = folded(written)
    parts = _SIGNS.split(text)
    literals, signs = parts[::2], [sign.strip() for sign in parts[1::2]]
    if len(text) > LONGEST_KEYWORD or not literals[0] or signs.count("...") > 1 or len(signs) > 4:
        raise ValueError(
            f"'{written[:LONGEST_KEYWORD]}' is not a keyword. Start it with a word, and use at most "
            f"{LONGEST_KEYWORD} characters, four signs and one '...'."
        )
    gap = rf"(?:(?!{_STOP}).){{0,{15 if re.search(f'[{HAN}]', text) else 50}}}?"
    edge = f"(?!(?<={_LETTER}){_LETTER})"  # never inside a word; Chinese has no such edges
    meanings = {
        "*": f"{_LETTER}{{0,20}}+",
        "#": r" ?(?:\d[\d.,]{0,20}+|[一二两三四五六七八九十百千万〇○零]{1,8}+) ?",
        "...": edge + gap + edge,
    }
    body = "".join(
        re.escape(literal) + meanings.get(sign, "")
        for literal, sign in zip(literals, [*signs, ""], strict=True)
    )
    return Keyword(written, tuple(filter(None, literals)), edge + body + edge)


@dataclass(frozen=True)
class Negations:
    before: Sequence[str] = ()
    after: Sequence[str] = ()
    harmless: Sequence[str] = ()
    """Phrases that hold a negative word and negate nothing, like `not less than`."""


class Passage:
    """Sentences, ready to be searched."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self.sentences = sentences
        lines = [folded(sentence) for sentence in sentences]
        self.text = "\n".join(lines)
        self.ends = list(accumulate(len(line) + 1 for line in lines))
        self.tries_left = MOST_TRIES + len(self.text)

    def find(
        self, keywords: Sequence[str], ignore: Sequence[str], negations: Negations
    ) -> tuple[str, str] | None:
        """The first keyword that is neither part of an ignored phrase nor negated, and its sentence."""
        for written in keywords:
            for start, end in self._spans(self.text, [written]):
                if not self._discounted(start, end, ignore, negations):
                    return written, self.sentences[bisect_right(self.ends, start)]
        return None

    def _discounted(self, start: int, end: int, ignore: Sequence[str], negations: Negations) -> bool:
        offset = max(start - _NEARBY, 0)
        near, start, end = self.text[offset : end + _NEARBY], start - offset, end - offset
        if any(low < end and start < high for low, high in self._spans(near, ignore)):
            return True
        harmless = list(self._spans(near, negations.harmless))
        between = [
            (near[high:start], low, high, NEGATION_REACH)
            for low, high in self._spans(near, negations.before)
            if high <= start
        ] + [
            (near[end:low], low, high, NEGATION_REACH / 2)
            for low, high in self._spans(near, negations.after)
            if low >= end
        ]
        return any(
            word_count(words) <= reach
            and not _CLAUSE_END.search(near, min(high, end), max(low, start))
            and not any(first <= low and high <= last for first, last in harmless)
            for words, low, high, reach in between
        )

    def _spans(self, text: str, keywords: Iterable[str]) -> Iterator[tuple[int, int]]:
        for _, literals, pattern in map(keyword, keywords):
            self._spend()
            start = text.find(literals[0]) if all(literal in text for literal in literals) else -1
            while start >= 0:
                self._spend()
                if match := _compiled(pattern).match(text, start):
                    yield match.span()
                start = text.find(literals[0], start + 1)

    def _spend(self) -> None:
        self.tries_left -= 1
        if self.tries_left < 0:
            what = f"The scheme's keywords passed the limit of {MOST_TRIES:,} tries in '{self.text[:40]}...'."
            raise UserError(Problem(what, "Start each keyword with a whole word, or use a summarizer."))
