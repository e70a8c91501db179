"""One corpus once it has been scored."""

from dataclasses import dataclass

from joulecast.policy.documents import Document
from joulecast.policy.index import Measure
from joulecast.policy.scheme import Scheme
from joulecast.policy.scoring import Score
from joulecast.spec.policies import Corpus


@dataclass(frozen=True)
class ScoredCorpus:
    options: Corpus
    scheme: Scheme
    documents: tuple[Document, ...]
    """Without their text, so that the corpus is cheap to send to a worker."""
    scores: tuple[Score, ...]
    measures: tuple[Measure, ...]
    """The documents that enter the index."""
