"""The data: what there is, when it is known, and the ledger of everything done to it."""

from collections.abc import Iterator

import pandas as pd

from joulecast.report.blocks import Bars, Block, Column, Section, Table
from joulecast.report.ledger import across_scenarios, ledger_rows
from joulecast.report.scope import Scope, Subject, shared

_STATUSES = ("observed", "joint", "masked", "missing", "unpublished")
_MOST_IN_LEDGER = 20_000


def section(scope: Scope) -> Section:
    maps = [block for subject in scope.subjects for block in _availability(subject)]
    return Section("data", scope.words("data"), [_variables(scope), *maps, *_ledger(scope)])


def _variables(scope: Scope) -> Block:
    words, variables = scope.words, scope.record.variables
    columns = [
        Column(words("variable"), variables),
        Column(words("frequency"), [words.term("frequency", each.frequency) for each in variables.values()]),
        Column(words("unit"), [each.unit for each in variables.values()]),
        Column(words("prices"), [words.term("prices", each.prices) for each in variables.values()]),
        Column(
            words("release_lag"), [_lag(scope, each.release_lag or "0 days") for each in variables.values()]
        ),
    ]
    return Table(columns, title=words("table.variables"), note=words("lag_note"), page=100)


def _lag(scope: Scope, lag: str) -> str:
    count, _, noun = lag.partition(" ")
    is_plain = count.isdigit() and noun.rstrip("s") in ("day", "month")
    return scope.words.count(int(count), noun.rstrip("s")) if is_plain else lag


def _availability(subject: Subject) -> Iterator[Block]:
    words, rows = subject.words, subject.rows("availability")
    if rows.empty or len(rows.drop_duplicates(["first", "last"])) <= 2:  # all is known up to the origin
        return
    spans = [
        first if first == last else words("range", low=first, high=last)
        for first, last in zip(rows["first"], rows["last"], strict=True)
    ]
    names = {"variable": "label", "first": "start", "last": "end", "status": "look"}
    bars = shared(rows.rename(columns=names).assign(text=spans))
    title = words("chart.availability", origin=rows["origin"].iloc[0])
    yield Bars(
        bars,
        {status: words(f"status.{status}") for status in _STATUSES},
        title=subject.titled(title),
        note=words("availability_note"),
        stand_ins=subject.examples(rows),
    )


def _ledger(scope: Scope) -> Iterator[Block]:
    words, ledger = scope.words, ledger_rows(scope)
    if ledger.empty:
        return
    ledger = across_scenarios(scope, ledger)
    counts = ledger["topic"].value_counts()
    # Rare topics come first: one failure matters more than the hundredth outlier.
    rarity = ledger["topic"].map(pd.Series(range(len(counts), 0, -1), counts.index))
    ranked = ledger.assign(calm=~ledger["warning"], rarity=rarity)
    rows = ranked.sort_values(["calm", "rarity"], kind="stable").head(_MOST_IN_LEDGER)
    topics = {topic: words.term("topic", topic) for topic in counts.index}
    marked = [
        "⚠\xa0" * warning + topics[topic]
        for topic, warning in zip(rows["topic"], rows["warning"], strict=True)
    ]
    about = [" · ".join(filter(None, parts)) for parts in rows[["variable", "model", "scenario"]].to_numpy()]
    columns = [
        Column(words("topic"), marked),
        Column(words("about"), about),
        Column(words("entity"), rows["entity"]),
        Column(words("period"), rows["period"]),
        Column(words("what_happened"), rows["text"], "prose"),
    ]
    tally = words.listing((f"{topics[topic]} {count:,}" for topic, count in counts.items()), len(counts))
    cut = words("ledger_cut", n=f"{_MOST_IN_LEDGER:,}") if len(ledger) > len(rows) else ""
    yield Table(
        columns, title=words("table.ledger"), note=words.join(words("ledger_note", tally=tally), cut), page=15
    )
