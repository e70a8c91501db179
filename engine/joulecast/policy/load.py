"""From the `policies` section to scored corpora."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from joulecast.data.entities import Names, nearest_entity
from joulecast.errors import Key, Notice, Problem, Problems, listing, nearest
from joulecast.policy.assessing import assess
from joulecast.policy.changes import check_changes
from joulecast.policy.documents import Document, last_day
from joulecast.policy.index import Measure
from joulecast.policy.places import NO_ALIASES, reach, spelled_among
from joulecast.policy.policies import Policies
from joulecast.policy.reading.sources import read_documents
from joulecast.policy.scheme import Scheme, read_scheme
from joulecast.policy.scored import ScoredCorpus
from joulecast.policy.sentences import is_chinese
from joulecast.policy.summaries import check_summarizer
from joulecast.spec.policies import PRIMARIES, Corpus, PolicyChanges

Scenarios = Mapping[str, Mapping[str, PolicyChanges]]
"""Each scenario's changes, by corpus."""


@dataclass(frozen=True)
class _Read:
    documents: list[Document]
    scheme: Scheme
    notices: list[Notice]


def check_policies(
    corpora: Mapping[str, Corpus],
    entities: Sequence[str] | None = None,
    scenarios: Scenarios | None = None,
    aliases: Names = NO_ALIASES,
) -> list[Notice]:
    """Reads local documents and schemes, and summarises nothing. Pages on the web are left for a run."""
    problems, notices = Problems(), []
    for name, corpus in corpora.items():
        with problems.gather():
            if corpus.urls or corpus.crawl:
                notices += check_summarizer(corpus.summarizer, ("policies", name, "summarizer"))
                read_scheme(corpus.scheme or "energy", ("policies", name, "scheme"))
                continue
            read = _read(name, corpus)
            notices += read.notices + (
                coverage_notices(name, read.documents, entities, aliases) if entities else []
            )
            for scenario, changes in (scenarios or {}).items():
                if name in changes:
                    key = ("scenarios", scenario, "policies", name)
                    with problems.gather():
                        check_changes(changes[name], read.documents, corpus, entities, key, aliases)
    problems.raise_any()
    return notices


def load_policies(
    corpora: Mapping[str, Corpus],
    progress: Callable[[int, int], None] | None = None,
    aliases: Names = NO_ALIASES,
) -> Policies:
    problems, reads = Problems(), {}
    for name, corpus in corpora.items():
        with problems.gather():
            reads[name] = _read(name, corpus)
    problems.raise_any()
    total, done = sum(len(read.documents) for read in reads.values()), count(1)
    report = progress or (lambda _done, _total: None)
    scored = {
        name: _scored(corpora[name], read, lambda: report(next(done), total)) for name, read in reads.items()
    }
    report(total, total)
    return Policies(
        scored,
        tuple(
            notice for name, read in reads.items() for notice in (_method(name, corpora[name]), *read.notices)
        ),
        {name: _hash(read.documents) for name, read in reads.items()},
        aliases,
    )


def coverage_notices(
    name: str, documents: Sequence[Document], entities: Sequence[str], aliases: Names = NO_ALIASES
) -> list[Notice]:
    """Names the places whose documents reach none of the target's entities."""
    counts = Counter(place for each in documents if not each.everywhere for place in each.entities)
    reached = reach([(place,) for place in counts], entities, aliases)
    strangers = [place for place, found in zip(counts, reached, strict=True) if not found.any()]
    if not strangers:
        return []
    hint = nearest_entity(strangers[0], filter(None, entities))
    fix = hint if hint.startswith("Did") else "If one is the whole country, list it under `applies_to_all`."
    places = listing((f"{place} ({counts[place]})" for place in strangers), 8)
    text = f"Documents for {places} reach no entity of the target. {fix}"
    return [Notice("policy", text, variable=name, warning=True)]


def _read(name: str, corpus: Corpus) -> _Read:
    key: Key = ("policies", name)
    problems = Problems()
    with problems.gather():
        notices = check_summarizer(corpus.summarizer, (*key, "summarizer"))
    with problems.gather():
        stated = read_scheme(corpus.scheme, (*key, "scheme")) if corpus.scheme else None
    with problems.gather():
        documents, reading = read_documents(corpus, key)
    problems.raise_any()
    chinese = {each.id: is_chinese(each.text[:2000]) for each in documents}
    scheme = stated or read_scheme("china_power" if 2 * sum(chinese.values()) > len(documents) else "energy")
    _check_scores(corpus, scheme, documents, key)
    languages = {is_chinese(word) for _, _, secondary in scheme.secondaries() for word in secondary.keywords}
    left_out = {
        "Not in the language of the scheme's keywords, so scored low": [
            each for each in documents if languages and chinese[each.id] not in languages
        ],
        "Scored but left out of the index, because undated": [each for each in documents if not each.date],
        f"Scored but left out of the index, because `{corpus.entity}` is empty": [
            each for each in documents if not (each.everywhere or each.entities)
        ],
        "Never in the index, because expired before taking effect": [
            each
            for each in documents
            if each.date
            and each.expires
            and last_day(each.expires) < max(map(last_day, (each.date, each.effective or each.date)))
        ],
    }
    texts = [
        f"{why}: {listing((each.id for each in found), 20)}." for why, found in left_out.items() if found
    ]
    places = sorted({place for each in documents for place in each.entities})
    for written in corpus.applies_to_all:
        if not any(spelled_among((written,), place) for place in places):
            texts.append(
                f"No document is for '{written}', which `applies_to_all` lists. {nearest(written, places)}"
            )
    notices += reading + [Notice("policy", text, variable=name, warning=True) for text in texts]
    notices += [
        Notice(
            "policy",
            f"Scores of '{each}' are set by hand ({', '.join(stated.scores)}): {stated.reason}",
            variable=name,
        )
        for each, stated in corpus.overrides.items()
    ]
    return _Read(documents, scheme, notices)


def _check_scores(corpus: Corpus, scheme: Scheme, documents: Sequence[Document], key: Key) -> None:
    problems = Problems()
    if corpus.per_primary and len(scheme.primaries) != len(PRIMARIES):
        what = (
            f"This needs a scheme of {len(PRIMARIES)} primaries, and the scheme has {len(scheme.primaries)}."
        )
        problems.append(Problem(what, "Remove `per_primary`.", (*key, "per_primary")))
    ids = {document.id for document in documents}
    secondaries = [f"{primary}.{name}" for primary, name, _ in scheme.secondaries()]
    for name, override in corpus.overrides.items():
        at = (*key, "overrides", name)
        if name not in ids:
            problems.append(Problem(f"There is no document '{name}'.", nearest(name, sorted(ids)), at))
        for variable, value in override.scores.items():
            if variable not in secondaries and variable not in scheme.primaries:
                fix = nearest(variable, [*scheme.primaries, *secondaries])
                problems.append(
                    Problem(f"The scheme has no variable '{variable}'.", fix, (*at, "scores", variable))
                )
            elif variable in secondaries and value not in (0, 1):
                problems.append(
                    Problem(f"Found {value:g}.", "A secondary is 0 or 1.", (*at, "scores", variable))
                )
    problems.raise_any()


def _scored(corpus: Corpus, read: _Read, tick: Callable[[], None]) -> ScoredCorpus:
    assessed = assess(read.documents, corpus.summarizer, read.scheme, tick)
    scores = [
        score.overridden(corpus.overrides.get(document.id))
        for document, score in zip(read.documents, assessed, strict=True)
    ]
    measures = [
        Measure.of(document, score.primaries(read.scheme))
        for document, score in zip(read.documents, scores, strict=True)
        if document.date and (document.everywhere or document.entities)
    ]
    documents = [replace(document, text="", reference="") for document in read.documents]
    return ScoredCorpus(corpus, read.scheme, tuple(documents), tuple(scores), tuple(measures))


def _method(name: str, corpus: Corpus) -> Notice:
    kind, words = corpus.summarizer.kind, corpus.summarizer.words
    scored = "full texts" if kind == "none" else f"{kind} summaries of at most {words} words"
    lasts = f"for {corpus.lifetime}" if corpus.lifetime else "for ever"
    decay = f"its weight halves every {corpus.half_life}" if corpus.half_life else "does not decay"
    text = (
        f"PMC scores are from {scored}. The index is their {corpus.combine} over the documents in force. "
        f"A document with no expiry date counts {lasts}, and {decay}."
    )
    return Notice("policy", text, variable=name)


def _hash(documents: Sequence[Document]) -> str:
    return hashlib.sha256(repr(documents).encode(errors="replace")).hexdigest()
