"""Reasons for doubt, worded to stand beside the forecast that they concern."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from joulecast.report.scope import Subject

_MOST_OF_A_TOPIC = 3
_WORDED_HERE = ("failure", "extrapolation", "ignored")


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
    failed = any(each.model == model for each in subject.scope.record.failures if each.target == subject.name)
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
    return [
        words.listing(
            words("flag.short.far", name=name) if far else name
            for name, far in (names.get((scenario, ""), {}) | names.get((scenario, entity), {})).items()
        )
        for scenario, entity in zip(rows["scenario"], rows["entity"], strict=True)
    ]


def _failures(subject: Subject) -> Iterator[Flag]:
    words = subject.words
    failures = [each for each in subject.scope.record.failures if each.target == subject.name]
    failures.sort(key=lambda each: each.model != subject.headline)
    shown, listed = set(subject.entities), 0
    for failure in failures:
        named = [name for name in failure.entities if name in shown and name]
        if subject.scope.only and any(failure.entities) and not named and not shown & set(subject.aggregates):
            continue
        text = words(
            "flag.failed",
            model=failure.model,
            where=words("flag.failed.for", names=words.listing(named)) if named else "",
            when=words("flag.failed.at", origins=words.listing(failure.origins, 3))
            if failure.origins
            else "",
            reason=failure.reason,
        )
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
    """An entity has its own, and the total has the first few of each topic."""
    ledger, scope = subject.scope.rows("ledger", everyone=True), subject.scope
    if ledger.empty:
        return
    own = ledger[
        ledger["warning"]
        & ledger["model"].isin(["", subject.headline])
        & ~ledger["topic"].isin(_WORDED_HERE)
        & ~ledger["variable"].isin(set(scope.record.targets) - {subject.name})
    ].drop_duplicates(["text", "entity", "scenario"])
    for _, rows in own.groupby("topic", sort=False):
        listed = 0
        for row in rows.itertuples():
            if row.entity:
                yield Flag(row.text, row.scenario or None, row.entity)
            if not row.entity or (subject.home in subject.aggregates and row.entity != subject.home):
                listed += 1
                text = subject.words("labelled", label=row.entity, text=row.text) if row.entity else row.text
                if listed <= _MOST_OF_A_TOPIC:
                    yield Flag(text, row.scenario or None, subject.home if row.entity else None)
        if listed > _MOST_OF_A_TOPIC:
            yield Flag(subject.words("flag.more", n=listed - _MOST_OF_A_TOPIC), entity=subject.home)


def _extrapolations(subject: Subject) -> Iterator[Flag]:
    outside, words = subject.rows("extrapolation", everyone=True), subject.words
    if outside.empty:
        return
    detailed = set(subject.scope.detailed)
    parts: dict[tuple[bool, str, str | None], list[str]] = {}
    for row in outside.itertuples():
        amounts = (
            {name: words.amount(getattr(row, name)) for name in ("extreme", "fitted_low", "fitted_high")}
            if row.entity in detailed or not row.entity
            else {}
        )
        text = (
            words("flag.driver", name=row.variable, period=row.period, **amounts) if amounts else row.variable
        )
        parts.setdefault((row.far, row.scenario, row.entity or None), []).append(text)
    for (far, scenario, name), rows in outside[outside["entity"] != ""].groupby(
        ["far", "scenario", "variable"], sort=False
    ):
        named = words.listing(rows["entity"], 3)
        text = words("flag.driver_in", name=name, period=min(rows["period"]), names=named)
        for total in (each for each in subject.aggregates if each in detailed):
            parts.setdefault((far, scenario, total), []).append(text)
    for (far, scenario, entity), texts in sorted(parts.items(), key=lambda part: not part[0][0]):
        text = words("flag.far" if far else "flag.outside", drivers=words("semicolon").join(texts))
        yield Flag(text, scenario, entity)
