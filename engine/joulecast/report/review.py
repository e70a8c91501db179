"""The page of `joulecast diff`: how far a forecast moved between two runs, and why."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from joulecast.report.blocks import Bars, Block, Column, Heading, Layer, Lines, Section, Table, sentences
from joulecast.report.page import render_page
from joulecast.report.scope import MOST_DETAILED, latest, sizes
from joulecast.report.sections.reasons import waterfall
from joulecast.report.templating import Templates
from joulecast.report.words import Words
from joulecast.results.record import RunRecord
from joulecast.spec.report import Report

_CAUSES = ["data", "assumptions", "model"]


def render_diff(table: pd.DataFrame, old: RunRecord, new: RunRecord, changes: pd.DataFrame) -> str:
    options = new.spec.get("report")
    stated = {"language": options["language"]} if isinstance(options, dict) else {}
    words = Words(Report.model_validate(stated).language)
    table = table.assign(change=table["new"] - table["old"])
    totals = [name for target in new.targets.values() for name in target.aggregates[-1:]]
    largest = table["change"].abs().groupby(table["entity"], sort=False).max()
    moved = largest.sort_values(ascending=False, kind="stable")
    entities = sorted(moved.index, key=lambda name: name not in totals)[:MOST_DETAILED]
    blocks: list[Block] = [] if len(table) else [sentences([words("diff.nothing_shared")], look="lead")]
    for target, rows in table.groupby("target", sort=False):
        blocks += [Heading(title=target)] if table["target"].nunique() > 1 else []
        blocks += _forecast(words, target, new.targets[target].unit, rows, entities)
    listed = Table(
        [
            Column(words("topic"), [words.term("diff.cause", kind) for kind in changes["kind"]]),
            Column(words("diff.what"), changes["what"], "prose"),
            *(Column(words(f"diff.{side}"), changes[side].fillna(""), "code") for side in ("old", "new")),
        ],
        title=words("diff.changes"),
    )
    sections = [
        Section("summary", words("summary"), blocks),
        Section(
            "changes",
            words("diff.changes_section"),
            [listed if len(changes) else sentences([words("diff.no_changes")])],
        ),
    ]
    record = new.model_copy(update={"title": words("diff.title", title=new.title), "description": ""})
    earlier, later = (f"{run.title} ({run.created[:16].replace('T', ' ')})" for run in (old, new))
    moved_first = [*table.loc[~_is_same(table), "scenario"].unique(), *table["scenario"].unique()]
    choices = {"scenario": list(dict.fromkeys(moved_first)), "entity": entities}
    return render_page(
        Templates(words), record, sections, choices, words("diff.dateline", old=earlier, new=later)
    )


def _forecast(
    words: Words, target: str, unit: str, everyone: pd.DataFrame, entities: list[str]
) -> Iterator[Block]:
    rows = everyone[everyone["entity"].isin(entities)]
    ends, present = latest(rows), set(rows["entity"])
    home = next((name for name in entities if name in present), "")
    stand_ins = {name: home for name in entities if name not in present}
    texts = []
    for end in ends.itertuples():
        cause = max(_CAUSES, key=lambda name: abs(np.nan_to_num(getattr(end, name))))
        subject = words("subject.in", target=target, entity=end.entity) if end.entity else target
        amounts = {
            name: words.amount(abs(getattr(end, name)) if name == "change" else getattr(end, name), unit)
            for name in ("old", "new", "change")
        }
        key = "diff.same" if _is_same(end) else "diff.up" if end.change > 0 else "diff.down"
        texts.append(
            words(
                key,
                subject=subject,
                scenario=end.scenario,
                period=end.period,
                cause=words(f"diff.because.{cause}"),
                **amounts,
            )
        )
    yield sentences(texts, ends, "lead", stand_ins=stand_ins)
    layers = [
        Layer(rows.assign(value=rows["old"]), words("diff.old"), look="actual"),
        Layer(rows.assign(value=rows["new"]), words("diff.new")),
    ]
    yield Lines(layers, unit, title=words("diff.chart", target=target), stand_ins=stand_ins)
    causes = ends.melt(["scenario", "entity"], _CAUSES, "cause")
    causes = causes.assign(cause=[words(f"diff.cause.{name}") for name in causes["cause"]], kind="driver")
    for period in ends["period"].head(1):
        yield Bars(
            waterfall(words, causes, words("total_change")), unit=unit, title=words("diff.why", period=period)
        )
        yield Table(
            [Column(words("year"), rows["period"]), *_amounts(words, rows)],
            rows,
            title=words.with_unit(words("diff.years"), unit),
            stand_ins=stand_ins,
            page=60,
        )
        if len(entities) > 1:
            last = latest(everyone).sort_values("change", key=abs, ascending=False)
            columns = [Column(words("entity"), last["entity"], "entity"), *_amounts(words, last)]
            yield Table(
                columns,
                last[["scenario"]],
                title=words.with_unit(words("diff.entities", period=period), unit),
                page=20,
            )


def _is_same(rows: Any) -> Any:
    return np.isclose(rows.old, rows.new, rtol=1e-9, atol=0)


def _amounts(words: Words, rows: pd.DataFrame) -> list[Column]:
    like = sizes(rows, "new")
    return [
        *(
            Column(words(f"diff.{side}"), words.numbers(rows[side], like), "number")
            for side in ("old", "new")
        ),
        Column(words("diff.change"), words.numbers(rows["change"], like, signed=True), "number"),
        *(
            Column(words(f"diff.cause.{name}"), words.numbers(rows[name], like, signed=True), "number")
            for name in _CAUSES
            if rows[name].any()
        ),
    ]
