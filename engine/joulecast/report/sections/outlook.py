"""The forecast in tables: by scenario, year, entity and model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from joulecast.report.blocks import Block, Column, Layer, Lines, Section, Table
from joulecast.report.flags import model_flags, outside_names
from joulecast.report.scope import Scope, Subject, by_target, last_periods, latest, sizes
from joulecast.report.sections.summary import forecast_chart, is_charted_by_year
from joulecast.report.words import cells, percents

_YEARS_BEFORE_FAN = 10
_MOST_SWEPT_ROWS = 10_000


def section(scope: Scope) -> Section:
    return Section("outlook", scope.words("outlook"), by_target(scope, _blocks))


def _blocks(subject: Subject) -> Iterator[Block]:
    if len(subject.ends):
        yield from _scenarios(subject)
        if subject.whole_years:
            yield from _steps(subject, by_year=True)
        if is_charted_by_year(subject):
            yield forecast_chart(subject, by_year=False)
        elif not subject.is_annual:
            yield from _steps(subject, by_year=False)
        yield from _fan(subject)
        yield from _entities(subject)
    yield from _models(subject)
    yield from _load_factor(subject)
    yield from _sweep(subject)


def _range(subject: Subject, rows: pd.DataFrame, level: int, like: pd.Series) -> Column:
    lows, highs = (subject.words.numbers(rows[f"{side}{level}"], like) for side in ("lo", "hi"))
    return Column(subject.words("band", level=level), subject.words.ranges(lows, highs), "number")


def _end_columns(subject: Subject, ends: pd.DataFrame) -> list[Column]:
    words, like = subject.words, sizes(ends)
    return [
        Column(ends["period"].iloc[0], words.numbers(ends["value"], like), "number"),
        _range(subject, ends, 80, like),
        Column(words("growth_a_year"), percents(ends["rate"], 2, signed=True), "number"),
    ]


def _scenarios(subject: Subject) -> Iterator[Block]:
    words, scope = subject.words, subject.scope
    ends = subject.ends[subject.ends["entity"].isin(scope.detailed)]
    if len(scope.scenarios) > 1 and len(ends):
        columns = [
            Column(words("scenario"), ends["scenario"]),
            *_end_columns(subject, ends),
            Column(words("outside_range"), outside_names(subject, ends), "prose"),
        ]
        first = max(ends["first"])
        note = words("growth_note", first=first) if first else ""
        title = subject.with_unit(words("table.scenarios"))
        yield Table(columns, ends[["entity"]], title=title, note=note, stand_ins=subject.stand_ins)


def _steps(subject: Subject, by_year: bool) -> Iterator[Block]:
    words, scenarios = subject.words, subject.scope.scenarios
    rows = subject.rows("annual" if by_year else "forecast", headline=True)
    history = latest(subject.rows("annual_history")) if by_year else pd.DataFrame()
    actual = history.assign(period=[words("year_actual", year=year) for year in history.get("period", [])])
    both = pd.concat([actual, rows], ignore_index=True) if len(actual) else rows
    both = both.reindex(columns=[*dict.fromkeys([*both.columns, "growth", "actual_periods"])])
    noun = "year" if by_year else subject.record.frequency.noun
    like, heading = sizes(both), words("year" if by_year else "period")
    adjusted = both["adjustment"].replace(0, np.nan)
    begun = [subject.periods(int(count)) if count > 0 else "" for count in both["actual_periods"]]
    values = words.numbers(both["value"], like)
    columns = [
        Column(heading, both["period"]),
        Column(words("forecast"), values, "number"),
        Column(words("growth"), percents(both["growth"], signed=True), "number"),
        *(_range(subject, both, level, like) for level in (80, 95)),
        Column(words("of_which_adjustments"), words.numbers(adjusted, like, signed=True), "number"),
        Column(words("already_actual"), begun, "number"),
    ]
    title = subject.with_unit(words("table.periods", noun=words(f"noun.{noun}")))
    has_totals = subject.is_panel or not subject.is_annual
    note = words("totals_note") if has_totals and by_year and both["lo80"].notna().any() else ""
    yield Table(columns, both, title=title, note=note, stand_ins=subject.stand_ins, page=60)
    if len(scenarios) > 1 and rows["period"].nunique() > 1:
        written = both.assign(value=values)[len(actual) :]
        wide = written.pivot(index=["entity", "period"], columns="scenario", values="value").fillna("")
        keys = wide.index.to_frame(index=False)
        columns = [
            Column(heading, keys["period"]),
            *(Column(name, wide[name], "number") for name in scenarios),
        ]
        yield Table(
            columns,
            keys,
            title=subject.with_unit(words("table.all_scenarios")),
            stand_ins=subject.stand_ins,
            page=60,
        )


def _fan(subject: Subject) -> Iterator[Block]:
    words = subject.words
    if len(fan := subject.rows("fan", headline=True)):
        layers = [
            Layer(
                last_periods(subject.rows("annual_history"), _YEARS_BEFORE_FAN),
                words("actual"),
                look="actual",
            ),
            Layer(fan, split="scenario", order=subject.scope.scenarios),
        ]
        yield Lines(
            layers,
            subject.unit,
            title=words("chart.fan"),
            note=words("fan_note"),
            joined=True,
            stand_ins=subject.stand_ins,
        )


def _entities(subject: Subject) -> Iterator[Block]:
    if len(subject.entities) < 2:
        return
    words = subject.words
    rank = {name: place for place, name in enumerate(subject.by_size)}
    ends = subject.ends.sort_values("entity", key=lambda names: names.map(rank), kind="stable")
    columns = [
        Column(words("entity"), ends["entity"], "entity"),
        Column(
            words("year_actual", year=max(ends["first"])),
            words.numbers(ends["first_value"], sizes(ends)),
            "number",
        ),
        *_end_columns(subject, ends),
        Column(words("outside_range"), outside_names(subject, ends), "prose"),
    ]
    title = subject.with_unit(words("table.entities"))
    yield Table(columns, ends[["scenario"]], title=title, note=words("entities_note"), page=12)


def _models(subject: Subject) -> Iterator[Block]:
    words, scenarios, finals = subject.words, subject.scope.scenarios, subject.finals(False, False)
    if len(subject.record.models) < 2 or finals.empty:
        return
    written = finals.assign(value=words.numbers(finals["value"], sizes(finals)))
    order = pd.MultiIndex.from_product(
        [finals["entity"].unique(), subject.record.models], names=["entity", "model"]
    )
    wide = (
        written.pivot(index=["entity", "model"], columns="scenario", values="value").reindex(order).fillna("")
    )
    keys, period = order.to_frame(index=False), finals["period"].iloc[0]
    flagged = {model: model_flags(subject, model) for model in subject.record.models}
    columns = [
        Column(words("model"), keys["model"].map(subject.model_label)),
        *(Column(name if len(scenarios) > 1 else period, wide[name], "number") for name in scenarios),
        Column(words("caution"), keys["model"].map(flagged)),
    ]
    yield Table(
        columns,
        keys,
        title=subject.with_unit(words("table.models", period=period)),
        stand_ins=subject.stand_ins,
    )


def _load_factor(subject: Subject) -> Iterator[Block]:
    words = subject.words
    if len(rows := subject.rows("load_factor")):
        is_past = rows["scenario"] == ""
        layers = [
            Layer(rows[is_past].drop(columns="scenario"), words("actual"), look="actual"),
            Layer(rows[~is_past], split="scenario", order=subject.scope.scenarios),
        ]
        yield Lines(
            layers,
            "%",
            title=words("chart.load_factor"),
            note=words("load_factor_note"),
            joined=True,
            stand_ins=subject.examples(rows),
        )


def _sweep(subject: Subject) -> Iterator[Block]:
    words, sweep = subject.words, latest(subject.rows("sweep"))
    if sweep.empty:
        return
    sweep = sweep[sweep["entity"] == subject.home] if len(sweep) > _MOST_SWEPT_ROWS else sweep
    sweep, period = sweep.sort_values("value"), sweep["period"].iloc[0]
    columns = [
        Column(name, percents(sweep[name], 2) if name.endswith("growth") else cells(sweep[name]), "number")
        for name in sweep.loc[:, :"target"].columns[:-1]
    ]
    columns.append(Column(period, words.numbers(sweep["value"], sizes(sweep)), "number"))
    title, note = subject.with_unit(words("table.sweep")), words("sweep_note", period=period)
    yield Table(columns, sweep[["entity"]], title=title, note=note, stand_ins=subject.stand_ins, page=15)
