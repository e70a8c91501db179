"""ROUGE F scores. Chinese is compared character by character, and English words are stemmed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from joulecast.policy.sentences import HAN

_TOKEN = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def rouge(summary: str, reference: str) -> dict[str, float]:
    """From 0 to 100."""
    ours, theirs = tokens(summary), tokens(reference)
    return {
        "rouge1": overlap(ngrams(ours, 1), ngrams(theirs, 1)),
        "rouge2": overlap(ngrams(ours, 2), ngrams(theirs, 2)),
        "rougeL": 200 * _longest_common(ours, theirs) / max(len(ours) + len(theirs), 1),
    }


def tokens(text: str) -> list[str]:
    stem = _stemmer()
    words = _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())
    return [stem(word) if len(word) > 3 else word for word in words]


def ngrams(words: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[start:] for start in range(size)), strict=False))


def overlap(ours: Counter[tuple[str, ...]], theirs: Counter[tuple[str, ...]]) -> float:
    return 200 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def _longest_common(ours: Sequence[str], theirs: Sequence[str]) -> int:
    """The length of the longest common subsequence, with one row of its table held in an integer's bits."""
    places: dict[str, int] = {}
    for position, word in enumerate(theirs):
        places[word] = places.get(word, 0) | 1 << position
    row = every = (1 << len(theirs)) - 1
    for word in ours:
        matched = row & places.get(word, 0)
        row = ((row + matched) | (row - matched)) & every
    return len(theirs) - row.bit_count()


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    return lru_cache(100_000)(PorterStemmer().stem)
