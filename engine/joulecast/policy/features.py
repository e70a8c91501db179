"""What the head knows of a sentence besides its vector. None of it depends on the language or encoder."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from joulecast.policy.encoder import Vectors
from joulecast.policy.sentences import HAN, word_count

FEATURES = 16
_TERM = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W\d_{HAN}]{{2,}})")
_STEM_LETTERS = 6


def terms(text: str) -> set[str]:
    """Rough stems, and for Chinese each pair of neighbouring characters."""
    return {pair or word[:_STEM_LETTERS] for pair, word in _TERM.findall(text.lower())}


def sentence_features(title: str, sentences: Sequence[str], vectors: Vectors) -> Vectors:
    count = len(sentences)
    words = np.array([word_count(sentence) for sentence in sentences])
    own = [terms(sentence) for sentence in sentences]
    spread = Counter(term for each in own for term in each)
    weight = {term: np.log(uses) * np.log(1 + count / uses) for term, uses in spread.items()}
    sizes = np.array([max(len(each), 1) for each in own])
    central = np.array([sum(weight[term] for term in sorted(each)) for each in own])
    seen: set[str] = set()
    fresh = []
    for each in own:
        fresh.append(sum(weight[term] for term in sorted(each - seen)))
        seen |= each
    of_title = terms(title)
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    before = np.cumsum(words) - words
    columns = [
        before / words.sum(),
        np.log1p(before) / 4,
        np.log1p(words) / 2,
        np.full(count, np.log1p(words.sum()) / 4),
        [sentence.endswith(tuple(".。")) for sentence in sentences],
        [sentence.endswith(tuple("—:：")) for sentence in sentences],
        [sentence[0].islower() for sentence in sentences],
        [10 * sum(map(str.isdigit, sentence)) / len(sentence) for sentence in sentences],
        [len(each & of_title) / max(len(of_title), 1) for each in own],
        [sum(spread[term] == 1 for term in each) for each in own] / sizes,
        _standard(central / sizes),
        _standard(central / np.sqrt(sizes)),
        _standard(np.array(fresh) / np.sqrt(sizes)),
        _standard(unit @ (words @ unit)),
        _standard(unit @ ((words * (before < 150)) @ unit)),
        np.minimum(sizes / np.maximum(words, 1), 1),
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-6)
