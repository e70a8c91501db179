"""Summarises and scores documents, each once."""

from collections.abc import Iterator, Sequence

from joulecast.fingerprint import fingerprint
from joulecast.policy.documents import Document
from joulecast.policy.rouge import rouge
from joulecast.policy.scheme import Scheme
from joulecast.policy.scoring import Score, gather_evidence
from joulecast.policy.sentences import joined, split_sentences
from joulecast.policy.stored import code_of, stored_each
from joulecast.policy.summaries import Split, Tick, lead, summarise, summarizer_identity
from joulecast.spec.policies import Summarizer

_CODE = (
    "assessing",
    "chinese",
    "encoder",
    "features",
    "head",
    "keywords",
    "rouge",
    "scheme",
    "scoring",
    "sentences",
    "summaries",
)


def assess(
    documents: Sequence[Document], summarizer: Summarizer, scheme: Scheme, tick: Tick = lambda: None
) -> list[Score]:
    def compute(missing: list[Document]) -> Iterator[Score]:
        splits = [Split(each.title, split_sentences(each.text, each.title)) for each in missing]
        for document, split, chosen in zip(missing, splits, summarise(splits, summarizer, tick), strict=True):
            summary = joined(chosen)
            yield Score(
                _opening(chosen, summarizer.words) if summarizer.kind == "none" else summary,
                gather_evidence(document, split.sentences, chosen, scheme),
                rouge(summary, document.reference) if document.reference else {},
            )

    method = fingerprint(summarizer_identity(summarizer), scheme.model_dump_json(), code_of(*_CODE))
    keys = [
        fingerprint(method, [each.text, each.title, each.issuer, each.level, each.scope, each.reference])
        for each in documents
    ]
    return stored_each(documents, keys, compute)


def _opening(sentences: list[str], words: int) -> str:
    """What the tables show of a text that was scored in full."""
    shown = lead(sentences, words)
    return joined(shown) + ("" if shown == sentences else " …")
