"""Trains a summarizer's head from documents and their summaries."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from joulecast.data.reading.table import read_table
from joulecast.errors import Problem, UserError, nearest
from joulecast.policy.encoder import Vectors
from joulecast.policy.features import sentence_features
from joulecast.policy.rouge import ngrams, rouge, tokens
from joulecast.policy.sentences import has_words, joined, split_sentences, word_count
from joulecast.policy.summaries import Split, check_encoder, choose, lead, vector_source
from joulecast.spec.policies import DEFAULT_ENCODER, name_or_path
from joulecast.threads import one_thread_each

if TYPE_CHECKING:
    from joulecast.policy.head import Head

FEWEST_PAIRS = 5
DOCUMENTS_PER_STEP = 8
LEARNING_RATE = 0.002


class Example(NamedTuple):
    sentences: list[str]
    vectors: Vectors
    features: Vectors
    reference: str


def train_head(
    pairs: Path,
    out: Path,
    encoder: str = DEFAULT_ENCODER,
    text: str = "text",
    summary: str = "summary",
    words: int = 150,
    epochs: int = 6,
    portable: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, float]:
    """Saves the epoch that does best on the dev pairs, and gives its ROUGE-1 there beside `lead`'s."""
    if epochs < 1 or words < 20:
        raise UserError(Problem("Training needs at least one epoch and a budget of 20 words.", "Raise them."))
    if out.is_dir() or not out.absolute().parent.is_dir():
        raise UserError(
            Problem("The head cannot be saved here.", "Name a file in an existing folder.", file=out)
        )
    source = Path(encoder).resolve() if Path(encoder).is_dir() else name_or_path(encoder)
    check_encoder(source)
    documents, references, held_out = _read_pairs(pairs, text, summary)
    steps = count(1)

    def tick() -> None:
        if progress:
            progress(next(steps), len(documents) + epochs)

    examples = [
        Example(sentences, vectors, sentence_features(title, sentences, vectors), reference)
        for (title, sentences), vectors, reference in zip(
            documents, vector_source(source, tick)(documents), references, strict=True
        )
    ]
    train = [example for example, held in zip(examples, held_out, strict=True) if not held]
    dev = [example for example, held in zip(examples, held_out, strict=True) if held]
    with one_thread_each():
        head, score = _fitted(train, dev, 0 if portable else train[0].vectors.shape[1], words, epochs, tick)
    head.save(out, str(source))
    return {"bert": score, "lead": _rouge1([lead(example.sentences, words) for example in dev], dev)}


def _read_pairs(path: Path, text: str, summary: str) -> tuple[list[Split], list[str], list[bool]]:
    """Obeys a `split` field and never reads its test rows. Without dev rows, every eighth is held out."""
    records = read_table(path, expected=(text, summary))
    for field in (text, summary):
        if field not in records:
            raise UserError(
                Problem(f"There is no field '{field}'.", nearest(field, records.columns), file=path)
            )
    documents, references, held_out = [], [], []
    for row in records.to_dict("records"):
        split = row.get("split", "").lower()
        if split != "test" and has_words(row[summary]) and has_words(row[text]):
            title = row.get("title", "")
            documents.append(Split(title, split_sentences(row[text], title)))
            references.append(row[summary])
            held_out.append(split in ("dev", "val", "valid", "validation"))
    if not any(held_out):
        held_out = [position % 8 == 0 for position in range(len(documents))]
    if (usable := held_out.count(False)) < FEWEST_PAIRS:
        what = f"Training needs {FEWEST_PAIRS} pairs besides those held out, and the file has {usable}."
        raise UserError(Problem(what, "Add documents with summaries.", file=path))
    return documents, references, held_out


def _fitted(
    train: Sequence[Example],
    dev: Sequence[Example],
    dimensions: int,
    words: int,
    epochs: int,
    tick: Callable[[], None],
) -> tuple["Head", float]:
    import torch

    from joulecast.policy.head import Head

    torch.manual_seed(0)
    head, best, best_score = Head(dimensions), Head(dimensions), -1.0
    labels = [torch.tensor(sentence_labels(example.sentences, example.reference, words)) for example in train]
    steps = -(-len(train) // DOCUMENTS_PER_STEP)
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=epochs * steps)
    for epoch in range(epochs):
        head.train()
        for batch in np.array_split(np.random.default_rng(epoch).permutation(len(train)), steps):
            optimizer.zero_grad()
            for position in batch:
                sentences, vectors, features, _ = train[position]
                weight = torch.tensor([word_count(sentence) ** 0.5 for sentence in sentences])
                torch.nn.functional.binary_cross_entropy_with_logits(
                    head(vectors, features), labels[position], weight / weight.mean()
                ).backward()
            optimizer.step()
            schedule.step()
        chosen = [
            choose(each.sentences, head.probabilities(each.vectors, each.features), words) for each in dev
        ]
        if (score := _rouge1(chosen, dev)) > best_score:
            best.load_state_dict(head.state_dict())
            best_score = score
        tick()
    return best, best_score


def sentence_labels(sentences: Sequence[str], reference: str, words: int) -> Vectors:
    """Half for being picked by greedy ROUGE, and half for the share of its words that the reference has.

    The greedy pick alone is noisy: of two nearly equal sentences, it labels one 1 and the other 0.
    """
    wanted = Counter(tokens(reference))
    own = [Counter(tokens(sentence)) for sentence in sentences]
    shares = np.array([(each & wanted).total() / max(each.total(), 1) for each in own], np.float32)
    return (greedy_picks(sentences, reference, words) + shares) / 2


def greedy_picks(sentences: Sequence[str], reference: str, words: int) -> Vectors:
    """1 for the sentences that in turn raise ROUGE-1 and -2 the most, within the budget."""
    wanted = _grams(reference)
    grams = [_grams(sentence) for sentence in sentences]
    lengths = [word_count(sentence) for sentence in sentences]
    labels = np.zeros(len(sentences), np.float32)
    matched, size, room = 0, wanted.total(), float(words)
    while options := [
        ((matched + (own & wanted).total()) / max(size + own.total(), 1), -at)
        for at, own in enumerate(grams)
        if not labels[at] and lengths[at] <= room
    ]:
        score, at = max(options)[0], -max(options)[1]
        if score <= matched / max(size, 1):
            break
        labels[at], room = 1, room - lengths[at]
        matched, size = matched + (grams[at] & wanted).total(), size + grams[at].total()
        wanted -= grams[at]
    return labels


def _grams(text: str) -> Counter[tuple[str, ...]]:
    words = tokens(text)
    return ngrams(words, 1) + ngrams(words, 2)


def _rouge1(summaries: Sequence[Sequence[str]], examples: Sequence[Example]) -> float:
    return fmean(
        rouge(joined(summary), example.reference)["rouge1"]
        for summary, example in zip(summaries, examples, strict=True)
    )
