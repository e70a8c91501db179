"""Reasons for doubt, worded to stand beside the forecast that they concern."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from joulecast.report.ledger import ledger_rows
from joulecast.report.scope import Subject
from joulecast.report.words import Words

_MOST_OF_A_TOPIC = 3
_WORDED_HERE = ("failure", "range")


class Flag(NamedTuple):
    text: str
    scenario: str | None = None
    entity: str | None = None


def flags(subject: Subject) -> pd.DataFrame:
    found = [*_failures(subject), *_ignored(subject), *_warnings(subject), *_extrapolations(subject)]
    return pd.DataFrame(found, columns=Flag._fields)


def model_flags(subject: Subject, model: str) -> str:
    """A few words for a table of models."""
    words = subject.words
    failed = any(each.model == model for each in subject.failures)
    ignored = subject.record.models[model].ignored
    signs = [n.variable for n in subject.scope.record.notices if n.topic == "sign" and n.model == model]
    return words("semicolon").join(
        [words("flag.short.failed")] * failed
        + [words("flag.short.ignores", names=words.listing(ignored))] * bool(ignored)
        + [words("flag.short.sign", names=words.listing(dict.fromkeys(signs)))] * bool(signs)
    )


def outside_names(subject: Subject, rows: pd.DataFrame) -> list[str]:
    """For each row's scenario and entity, the drivers that leave their fitted range."""
    outside, words = subject.rows("extrapolation", everyone=True), subject.words
    names: dict[tuple[str, str], dict[str, bool]] = {}
    for row in outside.itertuples():
        for entity in (row.entity, *subject.aggregates[:1]):
            own = names.setdefault((row.scenario, entity), {})
            own[row.variable] = own.get(row.variable, False) or row.far
    names |= {key: dict.fromkeys(drivers, False) for key, drivers in _outside_in_groups(subject).items()}
    return [
        words.listing(
            words("flag.short.far", name=name) if far else name
            for name, far in names.get((scenario, entity), {}).items()
        )
        for scenario, entity in zip(rows["scenario"], rows["entity"], strict=True)
    ]


def _outside_in_groups(subject: Subject) -> dict[tuple[str, str], list[str]]:
    """By scenario and group, the drivers that leave their range for any member."""
    found: dict[tuple[str, str], list[str]] = {}
    if len(subject.aggregates) > 1:
        rows = subject.rows("forecast", headline=True, everyone=True)
        rows = rows[rows["entity"].isin(subject.aggregates[1:]) & (rows["outside_range"] != "")]
        for row in rows.drop_duplicates(["scenario", "entity", "outside_range"]).itertuples():
            key = (row.scenario, row.entity)
            found[key] = sorted({*found.get(key, ()), *row.outside_range.split(", ")})
    return found


def _failures(subject: Subject) -> Iterator[Flag]:
    words = subject.words
    failures = sorted(subject.failures, key=lambda each: each.model != subject.headline)
    shown, listed = set(subject.entities), 0
    for failure in failures:
        named = [name for name in failure.entities if name in shown and name]
        if subject.scope.only and any(failure.entities) and not named and not shown & set(subject.aggregates):
            continue
        where = words("flag.failed.for", names=words.listing(named)) if named else ""
        when = words("flag.failed.at", origins=words.listing(failure.origins, 3)) if failure.origins else ""
        text = words("flag.failed", model=failure.model, where=where, when=when, reason=failure.reason)
        listed += 1
        if listed <= 2 * _MOST_OF_A_TOPIC:
            yield Flag(text)
        else:
            yield from (Flag(text, entity=name) for name in named)
    if listed > 2 * _MOST_OF_A_TOPIC:
        yield Flag(words("flag.more", n=listed - 2 * _MOST_OF_A_TOPIC))


def _ignored(subject: Subject) -> Iterator[Flag]:
    model = subject.record.models.get(subject.headline)
    if model and model.ignored:
        yield Flag(
            subject.words("flag.ignored", model=subject.headline, names=subject.words.listing(model.ignored))
        )


def _warnings(subject: Subject) -> Iterator[Flag]:
    """An entity has its own, and the opening view has the first few of each topic."""
    scope, words, shown = subject.scope, subject.words, set(subject.entities)
    ledger = ledger_rows(scope)
    if ledger.empty:
        return
    own = ledger[
        ledger["warning"]
        & ledger["model"].isin(["", subject.headline])
        & ~ledger["topic"].isin(_WORDED_HERE)
        & ~ledger["variable"].isin(set(scope.record.targets) - {subject.name})
    ].drop_duplicates(["text", "entity", "scenario"])
    for _, rows in own.groupby("topic", sort=False):
        general = []
        for row in rows.itertuples():
            scenario = row.scenario if row.scenario in scope.scenarios else None
            said = row.text
            if row.topic == "sign" and words.language != "en":  # the engine's own notices are in English
                said = words("flag.sign", name=row.variable, model=subject.headline)
            text = _placed(words, said, row.variable, row.entity, row.period)
            if not row.entity or row.entity not in shown:
                general.append(Flag(text, scenario))
                continue
            yield Flag(text, scenario, row.entity)
            if subject.home in subject.aggregates and row.entity != subject.home:
                general.append(Flag(text, scenario, subject.home))
        yield from general[:_MOST_OF_A_TOPIC]
        if rest := general[_MOST_OF_A_TOPIC:]:
            yield Flag(words("flag.more", n=f"{len(rest):,}"), entity=rest[0].entity)


def _placed(words: Words, text: str, *about: str) -> str:
    """With its variable, entity and period in front, unless it names them itself."""
    variable, entity, period = (
        "" if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) else name for name in about
    )
    where = words("subject.in", target=variable, entity=entity) if variable and entity else variable or entity
    label = words.listing(filter(None, (where, period)))
    return words("labelled", label=label, text=text) if label else text


def _extrapolations(subject: Subject) -> Iterator[Flag]:
    outside, words = subject.rows("extrapolation", everyone=True), subject.words
    if outside.empty:
        return
    detailed = set(subject.scope.detailed)
    parts: dict[tuple[str, str], list[str]] = {}
    for row in outside.sort_values("far", ascending=False, kind="stable").itertuples():
        text = row.variable
        if row.entity in detailed:
            extreme, low, high = map(words.amount, (row.extreme, row.fitted_low, row.fitted_high))
            key = "flag.driver_far" if row.far else "flag.driver"
            text = words(key, name=row.variable, period=row.period, extreme=extreme, low=low, high=high)
        parts.setdefault((row.scenario, row.entity), []).append(text)
    counts = outside.groupby(["scenario", "variable"], sort=False)["far"].agg(["size", "sum"])
    for (scenario, name), count, far in counts.itertuples(name=None) if subject.aggregates else ():
        key = "flag.driver_count_far" if far else "flag.driver_count"
        text = words(key, name=name, n=f"{count:,}", far=f"{far:,}", of=f"{len(subject.record.entities):,}")
        parts.setdefault((scenario, subject.aggregates[0]), []).append(text)
    for (scenario, entity), texts in (parts | _outside_in_groups(subject)).items():
        yield Flag(words("flag.outside", drivers=words("semicolon").join(texts)), scenario, entity)
