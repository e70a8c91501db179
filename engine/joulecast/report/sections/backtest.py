"""How well the models would have done. Each mode has its own tables and charts, and none holds both."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from joulecast.evaluation.intervals import BOUNDS
from joulecast.periods import Period
from joulecast.report.blocks import Block, Column, Heading, Layer, Lines, Section, Table, sentences
from joulecast.report.scope import Scope, Subject, by_target
from joulecast.report.words import fixed, percent, percents, probabilities

_SIGNIFICANT = 0.05
_MOST_LINES = 4


def section(scope: Scope) -> Section:
    return Section("backtest", scope.words("backtest"), by_target(scope, _blocks))


def _blocks(subject: Subject) -> Iterator[Block]:
    words, record, modes = subject.words, subject.record, subject.modes
    if not modes:
        yield sentences([words("backtest.none")])
        return
    origins = record.backtest_origins
    design = words(
        "backtest.one_origin" if len(origins) == 1 else "backtest.origins",
        n=len(origins),
        first=origins[0],
        last=origins[-1],
        ahead=subject.periods(record.backtest_horizon),
    )
    yield sentences([design])
    if (
        len(modes) == 2
        and subject.scores(modes[0])["rmse"].tolist() == subject.scores(modes[1])["rmse"].tolist()
    ):
        modes = modes[:1]
        yield sentences([words("backtest.same")])
    for mode in modes:
        yield Heading(title=subject.titled(words(f"mode.{mode}")), note=words(f"mode.{mode}.note"))
        yield from _scores(subject, mode)
        yield from _chart(subject, mode)
        yield from _by_horizon(subject, mode)
        yield from _comparisons(subject, mode)
        yield from _by_entity(subject, mode, is_folded=mode != modes[0])


def _scores(subject: Subject, mode: str) -> Iterator[Block]:
    words, scores = subject.words, subject.scores(mode)
    overall = scores[scores["entity"] == ""] if (scores["entity"] == "").any() else scores
    measures = ["mape", "mase"] if overall["mape"].notna().any() else "mase"
    overall = overall.sort_values(measures, kind="stable")
    for own in overall[overall["model"] == subject.headline].head(1).itertuples():
        yield sentences([words.join(*_verdict(subject, own, overall))] if math.isfinite(own.mape) else [])
    like = overall["rmse"].min() / 10
    columns = [
        Column(words("model"), overall["model"].map(subject.model_label)),
        Column("MAPE", percents(overall["mape"], 2), "number"),
        Column(subject.with_unit("RMSE"), words.numbers(overall["rmse"], like), "number"),
        Column("MASE", fixed(overall["mase"]), "number"),
        Column(
            subject.with_unit(words("bias")),
            words.numbers(overall["bias"], like, signed=True),
            "number",
        ),
        *(
            Column(words("inside", level=level), percents(overall[f"coverage{level}"], 0), "number")
            for level in (80, 95)
        ),
        Column(words("forecasts"), fixed(overall["forecasts"], 0), "number"),
        Column(words("note"), overall["note"].fillna(""), "prose"),
    ]
    note = words.join(words("scores_note"), words("scores_pooled") if subject.is_panel else "")
    yield Table(columns, title=words("table.scores", mode=words(f"mode.{mode}.short")), note=note)


def _verdict(subject: Subject, own: Any, ranked: pd.DataFrame) -> Iterator[str]:
    words, best = subject.words, next(ranked.itertuples())
    yield words(
        "verdict.panel" if subject.is_panel else "verdict", model=own.model, error=percent(own.mape, 2)
    )
    if math.isfinite(own.coverage80):
        yield words("verdict.coverage", share=percent(own.coverage80, 0))
    scores = subject.scores(own.mode)
    totals = scores[scores["entity"].isin(subject.aggregates[:1]) & (scores["model"] == own.model)]
    for total in totals[totals["mape"] < own.mape].itertuples():
        yield words("verdict.total", name=total.entity, error=percent(total.mape, 2))
    if own.mape > best.mape:
        yield words("verdict.beaten", model=best.model, error=percent(best.mape, 2))
    elif len(ranked) > 1:
        yield words("verdict.best")


def model_layers(subject: Subject, rows: pd.DataFrame) -> list[Layer]:
    """A line for each model. With many, all but the headline wait for a click."""
    models = list(subject.record.models)
    order = sorted(models, key=lambda name: name != subject.headline)
    hidden = order[1:] if len(models) > _MOST_LINES else []
    return [Layer(rows, split="model", focus=subject.headline, order=order, hidden=hidden)]


def _chart(subject: Subject, mode: str) -> Iterator[Block]:
    words, record = subject.words, subject.record
    rows = subject.rows("backtest")
    # Folds that overlap would draw over each other.
    apart: list[Period] = []
    for origin in map(Period.parse, record.backtest_origins):
        if not apart or origin.ordinal - apart[-1].ordinal >= record.backtest_horizon:
            apart.append(origin)
    rows = rows[(rows["mode"] == mode) & rows["origin"].isin(list(map(str, apart)))]
    if rows.empty:
        return
    rows = rows.assign(**{band: rows[band].where(rows["model"] == subject.headline) for band in BOUNDS})
    history = subject.rows("history")
    history = history[history["entity"].isin(rows["entity"].unique())]
    lead = max(record.frequency.per_year, record.backtest_horizon, 6)
    first, last = record.frequency.label(apart[0].ordinal - lead), max(rows["period"].unique())
    actual = history[
        history["period"].isin([each for each in history["period"].unique() if first <= each <= last])
    ]
    note = (
        words("backtest.chart_note", ahead=subject.periods(record.backtest_horizon)) if len(apart) > 1 else ""
    )
    yield Lines(
        [Layer(actual, words("actual"), look="actual"), *model_layers(subject, rows)],
        subject.unit,
        marks={str(apart[0]): words("first_origin" if len(apart) > 1 else "origin")},
        title=words("chart.backtest", mode=words(f"mode.{mode}.short")),
        note=note,
        stand_ins=subject.examples(rows),
    )


def _by_horizon(subject: Subject, mode: str) -> Iterator[Block]:
    words, rows = subject.words, subject.rows("horizon_scores")
    if len(rows) and subject.record.backtest_horizon > 1:
        rows = rows[rows["mode"] == mode]
        metric = "mape" if rows["mape"].notna().any() else "mase"
        lines = rows.assign(period=rows["horizon"].astype(str), value=rows[metric])
        yield Lines(
            model_layers(subject, lines),
            "MAPE, %" if metric == "mape" else "MASE",
            axis=words(f"ahead.{subject.record.frequency.noun}"),
            title=words("chart.horizon", mode=words(f"mode.{mode}.short")),
            low=True,
        )


def _comparisons(subject: Subject, mode: str) -> Iterator[Block]:
    words, rows = subject.words, subject.rows("comparisons")
    rows = rows[rows["mode"] == mode] if len(rows) else rows
    if rows.empty or not (rows["p"].notna().any() or (rows["without"] != "").any()):
        return

    def finding(row: Any) -> str:
        if not math.isfinite(row.p):
            return words("finding.untested")
        if row.p >= _SIGNIFICANT:
            return words("finding.unclear")
        return words("finding.worse" if row.error > row.versus_error else "finding.better")

    metric = rows["metric"].iloc[0].upper()
    suffix = "%" if metric == "MAPE" else ""
    columns = [
        Column(words("model"), rows["model"]),
        Column(words("lacks"), rows["without"]),
        Column(metric, fixed(rows["error"], suffix=suffix), "number"),
        Column(subject.headline, fixed(rows["versus_error"], suffix=suffix), "number"),
        Column(words("dm_statistic"), fixed(rows["statistic"]), "number"),
        Column("p", probabilities(rows["p"]), "number"),
        Column(words("finding"), [finding(row) for row in rows.itertuples()]),
    ]
    title = words("table.comparisons", model=subject.headline, mode=words(f"mode.{mode}.short"))
    yield Table(columns, title=title, note=words("comparisons_note"))


def _by_entity(subject: Subject, mode: str, is_folded: bool) -> Iterator[Block]:
    words, scores = subject.words, subject.scores(mode)
    scores = scores[scores["entity"] != ""]
    own = scores[scores["model"] == subject.headline].sort_values(["mape", "mase"], ascending=False)
    if not subject.is_panel or own.empty:
        return
    mapes = scores.pivot(index="entity", columns="model", values="mape").reindex(own["entity"])
    others = [name for name in subject.record.models if name != subject.headline and name in mapes]
    columns = [
        Column(words("entity"), own["entity"], "entity"),
        Column(f"MAPE {subject.headline}" if others else "MAPE", percents(own["mape"], 2), "number"),
        *(Column(name, percents(mapes[name], 2), "number") for name in others),
    ]
    if len(others) < _MOST_LINES:
        columns += [
            Column("MASE", fixed(own["mase"]), "number"),
            Column(
                subject.with_unit(words("bias")),
                words.numbers(own["bias"], own["rmse"] * 10, signed=True),
                "number",
            ),
            Column(words("inside", level=80), percents(own["coverage80"], 0), "number"),
        ]
    columns.append(Column(words("note"), own["note"].fillna(""), "prose"))
    title = words("table.entity_errors", mode=words(f"mode.{mode}.short"))
    note = words("entity_errors_note", model=subject.headline)
    yield Table(columns, look="folded" if is_folded else "table", title=title, note=note, page=12)
