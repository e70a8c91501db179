"""Turns scored documents into a value for each entity and period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.entities import Names
from joulecast.data.series import Floats
from joulecast.periods import Frequency, Ordinals, Period
from joulecast.policy.documents import Document, last_day
from joulecast.policy.places import NO_ALIASES, reach
from joulecast.spec.policies import Corpus

NEVER = 10**9
DAYS_PER_MONTH = 365.25 / 12
SHORTEST_SHIFT_DAYS = 730


@dataclass(frozen=True)
class Measure:
    """A dated document, reduced to what the index needs."""

    id: str
    date: Period
    wait: int
    """Days from its date until it takes effect."""
    term: int | None
    """Days from its date until the last on which it counts."""
    places: tuple[str, ...] | None
    """None for everywhere."""
    scores: tuple[float, ...]
    """The PMC index, then each primary."""
    repealed: int = NEVER

    @classmethod
    def of(cls, document: Document, primaries: Sequence[float]) -> "Measure":
        assert document.date is not None
        day = last_day(document.date)
        return cls(
            document.id,
            document.date,
            max(last_day(document.effective) - day, 0) if document.effective else 0,
            last_day(document.expires) - day if document.expires else None,
            None if document.everywhere else document.entities,
            (sum(primaries), *primaries),
        )


def index_values(
    measures: Sequence[Measure],
    corpus: Corpus,
    entities: Sequence[str],
    days: Ordinals,
    columns: int,
    aliases: Names = NO_ALIASES,
) -> Floats:
    """(score, entity, day): what is in force on each of `days`, for the first `columns` scores."""
    totals = np.zeros((columns, len(entities), len(days)))
    counts = np.zeros(totals.shape[1:])
    # One document at a time, in a fixed order, so that a later one cannot even change the rounding.
    ordered = sorted(measures, key=lambda measure: (last_day(measure.date), measure.id))
    reaches = reach([each.places for each in ordered], entities, aliases)
    for measure, reached in zip(ordered, reaches, strict=True):
        start, end = in_force(measure, corpus)
        span = slice(*np.searchsorted(days, [start, end + 1]))
        weights = np.ones(len(days[span]))
        if corpus.half_life:
            half_life = corpus.half_life.months * DAYS_PER_MONTH + corpus.half_life.days
            weights = 0.5 ** ((days[span] - start) / half_life)
        values = np.array(measure.scores[:columns])[:, None, None] * weights
        merge = np.maximum if corpus.combine == "max" else np.add
        totals[:, reached, span] = merge(totals[:, reached, span], values)
        counts[reached, span] += 1
    return totals / np.maximum(counts, 1) if corpus.combine == "mean" else totals


def in_force(measure: Measure, corpus: Corpus) -> tuple[int, int]:
    """The first and last day on which it counts."""
    day = last_day(measure.date)
    start, end = day + measure.wait, NEVER
    if measure.term is not None:
        end = day + measure.term
    elif corpus.lifetime:
        end = int(corpus.lifetime.published(Frequency.DAILY, start)) - 1
    return start, min(end, measure.repealed - 1)


def with_shuffled_dates(measures: Sequence[Measure], seed: int) -> tuple[Measure, ...]:
    """Deals the dates out again and moves each at random, within the corpus's span.

    Dealing alone would leave every step of the index where it was. Dates drawn evenly would lose the
    corpus's growth over the years, and any trend in demand would then favour the real index.
    """
    if not measures:
        return ()
    random = np.random.default_rng(seed)
    dates = [measures[position].date for position in random.permutation(len(measures))]
    days = np.array([last_day(date) for date in dates])
    margin = max(2 * SHORTEST_SHIFT_DAYS - np.ptp(days), 0) // 2
    low, span = days.min() - margin, np.ptp(days) + 2 * margin
    shift = max(SHORTEST_SHIFT_DAYS, span // 4)
    moved = low + span - abs(span - abs(days - low + random.integers(-shift, shift + 1, len(days))))
    return tuple(
        replace(measure, date=Period(date.frequency, int(date.frequency.containing(day))))
        for measure, date, day in zip(measures, dates, moved, strict=True)
    )
