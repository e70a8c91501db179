"""Chooses the sentences that stand for a document."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from joulecast.errors import Key, Notice, Problem, Problems, UserError, missing_extra
from joulecast.fingerprint import fingerprint
from joulecast.policy.chinese import purpose, stands_alone
from joulecast.policy.encoder import Encoder, Vectors
from joulecast.policy.features import sentence_features, terms
from joulecast.policy.sentences import opening_words, word_count
from joulecast.policy.stored import code_of, stored_each
from joulecast.spec.policies import DEFAULT_ENCODER, Summarizer
from joulecast.threads import one_thread_each

HEADS = Path(__file__).parent / "heads"
REPETITION_PENALTY = 0.6
WEAKEST_SHARE = 0.35  # of the best sentence's probability: anything weaker is not worth the room left
SHORTEST_WORDS = 6  # anything shorter is a heading or a list item, which would only fill the last gap
_GROUP = 256  # documents whose vectors are held at once

Tick = Callable[[], None]


class Split(NamedTuple):
    title: str
    sentences: list[str]


def summarise(
    documents: Sequence[Split], options: Summarizer, tick: Tick = lambda: None
) -> Iterator[list[str]]:
    """Each document's chosen sentences, in reading order. `tick` is called as each document is encoded."""
    if options.kind != "bert":
        for _, sentences in documents:
            yield sentences if options.kind == "none" else lead(sentences, options.words)
        return
    from joulecast.policy.head import Head

    head = Head.load(head_file(options))
    vectors_of = vector_source(options.encoder, tick)
    for start in range(0, len(documents), _GROUP):
        group = documents[start : start + _GROUP]
        for (title, sentences), vectors in zip(group, vectors_of(group), strict=True):
            if head.dimensions not in (0, vectors.shape[1]):
                what = (
                    f"The head reads {head.dimensions} dimensions and the encoder gives {vectors.shape[1]}."
                )
                raise UserError(
                    Problem(what, "Name the encoder that it was trained on.", file=head_file(options))
                )
            with one_thread_each():
                probabilities = head.probabilities(vectors, sentence_features(title, sentences, vectors))
            yield choose(sentences, probabilities, options.words)


def vector_source(source: str | Path, tick: Tick) -> Callable[[Sequence[Split]], list[Vectors]]:
    """Stored vectors, with the encoder loaded only once some are missing."""
    identity = (encoder_identity(source), code_of("encoder"))
    loaded: list[Encoder] = []

    def encode(missing: list[list[str]]) -> Iterator[Vectors]:
        if not loaded:
            loaded.append(Encoder(source))
        for vectors in loaded[0].encode(missing):
            tick()
            yield vectors

    def vectors_of(documents: Sequence[Split]) -> list[Vectors]:
        texts = [document.sentences for document in documents]
        return stored_each(texts, [fingerprint("vectors", identity, text) for text in texts], encode)

    return vectors_of


def lead(sentences: Sequence[str], words: int) -> list[str]:
    fitting = int(np.searchsorted(np.cumsum([word_count(each) for each in sentences]), words, side="right"))
    return list(sentences[:fitting]) or [opening_words(sentences[0], words)]


def choose(sentences: Sequence[str], probabilities: Vectors, words: int) -> list[str]:
    """The likeliest sentences that fit the budget, each marked down for repeating those already taken."""
    lengths = [word_count(sentence) for sentence in sentences]
    if sum(lengths) <= words:
        return list(sentences)
    own = [terms(sentence) for sentence in sentences]
    candidates = {
        at
        for at, pair in enumerate(pairwise(["", *sentences]))
        if stands_alone(*pair) and lengths[at] >= SHORTEST_WORDS
    }
    if sum(lengths[at] for at in candidates) < sum(lengths) / 10:  # a list, or a text with no full stops
        candidates = set(range(len(sentences)))
    best = max(candidates, key=lambda at: (probabilities[at], -at))
    chosen = purpose(sentences)
    if sum(lengths[at] for at in chosen) > words / 2:
        chosen = []
    said = {term for at in chosen for term in own[at]}
    room = words - sum(lengths[at] for at in chosen)
    while candidates := {at for at in candidates if lengths[at] <= room and not own[at] <= said}:
        worth = {
            at: probabilities[at] * (1 - REPETITION_PENALTY * len(own[at] & said) / len(own[at]))
            for at in sorted(candidates)
        }
        pick = max(worth, key=worth.__getitem__)
        if worth[pick] < WEAKEST_SHARE * probabilities[best]:
            break
        chosen.append(pick)
        said |= own[pick]
        room -= lengths[pick]
    return [sentences[at] for at in sorted(chosen)] or [opening_words(sentences[best], words)]


def head_file(options: Summarizer) -> Path:
    return (
        options.head
        or HEADS / f"{'default' if options.encoder == DEFAULT_ENCODER else 'portable'}.safetensors"
    )


def encoder_identity(source: str | Path) -> object:
    """A folder is known by its files' sizes and times: hashing the weights would slow every cached run."""
    if isinstance(source, str):
        return source
    files = sorted(path for path in source.iterdir() if path.is_file())
    return [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def summarizer_identity(options: Summarizer) -> str:
    if options.kind != "bert":
        return fingerprint(options.kind, options.words)
    return fingerprint(options.words, encoder_identity(options.encoder), head_file(options).read_bytes())


def check_encoder(source: str | Path, key: Key = ()) -> None:
    Problems(missing_extra("pretrained", "The bert summarizer", "torch", "transformers", key=key)).raise_any()
    if isinstance(source, str):
        return
    if not ((source / "config.json").is_file() and any(source.glob("*.safetensors"))):
        what = f"{source} is not a folder with a config.json and safetensors weights."
        raise UserError(
            Problem(what, "Save the encoder with `save_pretrained`. Pickled weights are not read.", key)
        )


def check_summarizer(options: Summarizer, key: Key) -> list[Notice]:
    if options.kind != "bert":
        return []
    check_encoder(options.encoder, key)
    if options.head is None:
        text = (
            f"No head was trained for the encoder {options.encoder}, so sentences are ranked by the portable "
            "one. `joulecast train-summarizer` makes a better one from your own summaries."
        )
        return [] if options.encoder == DEFAULT_ENCODER else [Notice("policy", text, variable=str(key[1]))]
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(options.head, "np") as weights:
            trained_on = (weights.metadata() or {}).get("encoder", "")
    except (OSError, SafetensorError):
        what = f"{options.head} is not a safetensors file."
        raise UserError(
            Problem(what, "Make one with `joulecast train-summarizer`.", (*key, "head"))
        ) from None
    if trained_on and isinstance(options.encoder, str) and trained_on != options.encoder:
        what = f"The head was trained on the encoder {trained_on}, not {options.encoder}."
        raise UserError(Problem(what, f"Add `encoder: {trained_on}`.", (*key, "head")))
    return []
