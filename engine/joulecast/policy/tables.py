"""The result tables of scored corpora. The report draws on nothing else."""

from collections.abc import Iterator, Mapping
from statistics import fmean

import numpy as np
import pandas as pd

from joulecast.periods import Frequency
from joulecast.policy.index import NEVER, in_force, index_values
from joulecast.policy.scored import ScoredCorpus
from joulecast.spec.policies import PRIMARIES

Row = dict[str, object]
EVERYWHERE = "(all)"
_COLUMNS = {
    "policies": [
        "corpus", "id", "entity", "date", "title", "summary", *PRIMARIES, "pmc", "grade",
        "issuer", "everywhere", "counts_from", "counts_until",
    ],
    "policy_evidence": ["corpus", "id", "primary", "secondary", "value", "source", "keyword", "sentence"],
    "policy_scheme": ["corpus", "primary", "name", "secondary"],
    "policy_index": ["corpus", "entity", "period", "value"],
    "policy_rouge": ["corpus", "summarizer", "documents", "rouge1", "rouge2", "rougeL"],
}  # fmt: skip


def policy_tables(corpora: Mapping[str, ScoredCorpus]) -> dict[str, pd.DataFrame]:
    tables = {}
    makers = (_documents, _evidence, _scheme, _index, _rouge)
    for (table, columns), rows_of in zip(_COLUMNS.items(), makers, strict=True):
        if rows := [{"corpus": name} | row for name, corpus in corpora.items() for row in rows_of(corpus)]:
            frame = pd.DataFrame(rows)
            tables[table] = frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))
    return tables


def _documents(corpus: ScoredCorpus) -> Iterator[Row]:
    spans = {measure.id: in_force(measure, corpus.options) for measure in corpus.measures}
    for document, score in zip(corpus.documents, corpus.scores, strict=True):
        primaries = score.primaries(corpus.scheme)
        days = [
            "" if day >= NEVER - 1 else Frequency.DAILY.label(day)
            for day in spans.get(document.id, (NEVER, NEVER))
        ]
        yield {
            "id": document.id,
            "entity": "; ".join(document.entities),
            "date": str(document.date or ""),
            "title": document.title,
            "summary": score.summary,
            **dict(zip(corpus.scheme.primaries, primaries, strict=True)),
            "pmc": round(sum(primaries), 9),
            "grade": corpus.scheme.grade(sum(primaries)),
            "issuer": document.issuer,
            "everywhere": document.everywhere,
            "counts_from": days[0],
            "counts_until": days[1],
        }


def _evidence(corpus: ScoredCorpus) -> Iterator[Row]:
    for document, score in zip(corpus.documents, corpus.scores, strict=True):
        for variable, evidence in score.evidence.items():
            primary, _, secondary = variable.partition(".")
            yield {"id": document.id, "primary": primary, "secondary": secondary, **evidence._asdict()}


def _scheme(corpus: ScoredCorpus) -> Iterator[Row]:
    for primary, secondary, _ in corpus.scheme.secondaries():
        yield {"primary": primary, "name": corpus.scheme.primaries[primary].name, "secondary": secondary}


def _index(corpus: ScoredCorpus) -> Iterator[Row]:
    """At each year's end, for each place that a document names, and for one that only national ones reach."""
    if years := [measure.date.last(Frequency.ANNUAL) for measure in corpus.measures]:
        places = [EVERYWHERE, *sorted({name for measure in corpus.measures for name in measure.places or ()})]
        span = np.arange(min(years), max(years) + 1)
        values = index_values(corpus.measures, corpus.options, places, Frequency.ANNUAL.last_day(span), 1)[0]
        for place, row in zip(places, values, strict=True):
            yield from (
                {"entity": place, "period": str(year), "value": value}
                for year, value in zip(span, row, strict=True)
            )


def _rouge(corpus: ScoredCorpus) -> Iterator[Row]:
    if scored := [score.rouge for score in corpus.scores if score.rouge]:
        means = {name: fmean(each[name] for each in scored) for name in scored[0]}
        yield {"summarizer": corpus.options.summarizer.kind, "documents": len(scored), **means}
