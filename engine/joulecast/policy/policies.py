"""Scored corpora: their tables, and the index that they give a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from joulecast.data.entities import Names
from joulecast.data.series import Series
from joulecast.errors import Notice
from joulecast.periods import Frequency, Lag
from joulecast.policy.assessing import assess
from joulecast.policy.changes import check_changes, draft_document
from joulecast.policy.documents import last_day
from joulecast.policy.index import Measure, index_values, with_shuffled_dates
from joulecast.policy.places import NO_ALIASES
from joulecast.policy.scored import ScoredCorpus
from joulecast.policy.tables import policy_tables
from joulecast.spec.policies import PolicyChanges


@dataclass(frozen=True)
class Policies:
    corpora: dict[str, ScoredCorpus] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each corpus's documents, as read."""
    aliases: Names = NO_ALIASES

    def tables(self) -> dict[str, pd.DataFrame]:
        return policy_tables(self.corpora)

    def index(
        self,
        frequency: Frequency,
        entities: Sequence[str],
        first: int,
        last: int,
        known_on: int | None = None,
        changes: Mapping[str, PolicyChanges] | None = None,
        early: int = 0,
    ) -> dict[str, Series]:
        """What is in force at each period's end, from the documents dated by the day `known_on`."""
        lag = Lag(early=early)  # a fiscal year ends before its calendar year does
        days = lag.published(frequency, np.arange(first, last + 1))
        variables = {}
        for name, corpus in self.corpora.items():
            measures = [
                each for each in corpus.measures if known_on is None or last_day(each.date) <= known_on
            ]
            if changes and name in changes:
                check_changes(changes[name], corpus.documents, corpus.options, None, ("policies", name))
                measures = _changed(measures, changes[name], corpus)
            names = corpus.options.variable_names(name)
            values = index_values(measures, corpus.options, entities, days, len(names), self.aliases)
            for variable, rows in zip(names, values, strict=True):
                parent = "" if variable == name else name
                variables[variable] = Series(
                    variable,
                    frequency,
                    tuple(entities),
                    first,
                    rows,
                    "last",
                    lag,
                    role="policy",
                    derived_from=parent,
                )
        return variables

    def shuffled(self, corpus: str, seed: int) -> "Policies":
        """A placebo: the same documents, places and scores, at other dates."""
        real = self.corpora[corpus]
        placebo = replace(real, measures=with_shuffled_dates(real.measures, seed))
        return replace(self, corpora=self.corpora | {corpus: placebo})


def _changed(measures: Sequence[Measure], changes: PolicyChanges, corpus: ScoredCorpus) -> list[Measure]:
    changed = list(measures)
    for name, draft in changes.add.items():
        document = draft_document(name, draft, corpus.options)
        if draft.score is None:
            (score,) = assess([document], corpus.options.summarizer, corpus.scheme)
            primaries = score.primaries(corpus.scheme)
        else:
            primaries = [draft.score / len(corpus.scheme.primaries)] * len(corpus.scheme.primaries)
        changed.append(Measure.of(document, primaries))
    ends = {name: period.first(Frequency.DAILY) for name, period in changes.repeal.items()}
    return [replace(each, repealed=ends.get(each.id, each.repealed)) for each in changed]
