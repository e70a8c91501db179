"""The answer: a sentence, a chart, a few figures, and any reason for doubt."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from joulecast.report.blocks import Block, Column, Layer, Lines, Section, Table, sentences
from joulecast.report.flags import flags
from joulecast.report.scope import Scope, Subject, by_target, last_periods
from joulecast.report.words import percent

_FEWEST_YEARS = 3
_EXCEPTIONS_NAMED = 5
_YEARS_BY_YEAR, _YEARS_BY_PERIOD = 30, 6  # of history in a chart
_ROOM_IN_BRIEF = 650_000  # numbers for the charts of entities that are not shown in detail


def section(scope: Scope) -> Section:
    answers = [block for subject in scope.subjects for block in _answers(subject)]
    return Section("summary", scope.words("summary"), [*answers, *by_target(scope, _blocks)])


def is_charted_by_year(subject: Subject) -> bool:
    annual = subject.rows("annual", headline=True)
    return not subject.is_annual and len(annual) > 0 and annual["period"].nunique() >= _FEWEST_YEARS


def forecast_chart(subject: Subject, by_year: bool) -> Lines:
    history = subject.rows("annual_history" if by_year else "history")
    forecast = subject.rows("annual" if by_year else "forecast", headline=True)
    is_yearly = by_year or subject.is_annual
    count = _YEARS_BY_YEAR if is_yearly else _YEARS_BY_PERIOD * subject.record.frequency.per_year
    history = last_periods(history, count)
    return _chart(subject, history, forecast, by_year)


def _answers(subject: Subject) -> Iterator[Block]:
    words, ends = subject.words, subject.ends
    yield sentences(
        [answer(subject, end) for end in ends.itertuples()], ends, "lead", stand_ins=subject.stand_ins
    )
    if missing := sorted(set(subject.entities) - set(ends["entity"])):
        notices = subject.scope.record.notices
        closed = {each.entity for each in notices if (each.topic, each.variable) == ("closed", subject.name)}
        texts = [
            words(
                "answer.closed" if name in closed else "answer.none",
                subject=_named(subject, name),
                model=subject.headline,
            )
            for name in missing
        ]
        yield sentences(texts, pd.DataFrame({"entity": missing}), "lead", stand_ins=subject.stand_ins)


def _blocks(subject: Subject) -> Iterator[Block]:
    words, scope = subject.words, subject.scope
    yield forecast_chart(subject, is_charted_by_year(subject))
    if scope.has_brief:
        yield from _in_brief(subject)
    facts = pd.DataFrame(_facts(subject), columns=["scenario", "entity", "label", "value", "detail"])
    columns = [Column("", facts[name]) for name in ("label", "value", "detail")]
    yield Table(columns, facts, "facts", stand_ins=subject.stand_ins)
    found = flags(subject)
    yield sentences(found["text"], found, "warnings", words("flags"), subject.stand_ins)
    if scope.has_brief:
        yield _exceptions(subject)


def _exceptions(subject: Subject) -> Block:
    words, lists = subject.words, subject.exceptions
    reasons = [reason for reason, names in lists.items() if names]
    columns = [Column(words("stands_out"), [words(f"exception.{reason}") for reason in reasons])]
    for place in range(_EXCEPTIONS_NAMED):
        names = ["".join(lists[reason][place : place + 1]) for reason in reasons]
        columns.append(Column(str(place + 1), names, "entity"))
    return Table(columns, title=words("table.exceptions", n=f"{len(subject.record.entities):,}"))


def _named(subject: Subject, entity: str) -> str:
    if subject.aggregates[:1] == [entity] and entity == "Total":
        return subject.words("subject.total", target=subject.name)
    return subject.words("subject.in", target=subject.name, entity=entity) if entity else subject.name


def answer(subject: Subject, end: Any) -> str:
    words = subject.words
    growth = ""
    if math.isfinite(end.rate):
        way = "level" if abs(end.rate) < 0.05 else "up" if end.rate > 0 else "down"
        is_one_year = int(end.period) - int(end.first) == 1 and way != "level"
        start = words.amount(end.first_value, subject.unit)
        key = f"answer.{way}{'_once' if is_one_year else ''}"
        growth = words(key, rate=percent(abs(end.rate)), start=start, first=end.first)
    return words(
        "answer.scenario" if len(subject.scope.scenarios) > 1 else "answer",
        scenario=end.scenario,
        subject=_named(subject, end.entity),
        value=words.amount(end.value, subject.unit),
        period=words("answer.year", year=end.period) if subject.whole_years else end.period,
        growth=growth,
    )


def _facts(subject: Subject) -> Iterator[tuple[str | None, str, str, str, str]]:
    words, ends = subject.words, subject.ends

    def between(low: float, high: float) -> str:
        return words("range", low=words.amount(low), high=words.amount(high))

    for end in ends[ends["lo80"].notna()].itertuples():
        label = subject.with_unit(words("fact.range", period=end.period))
        wide = words("fact.wide", range=between(end.lo95, end.hi95))
        yield end.scenario, end.entity, label, between(end.lo80, end.hi80), wide
    if len(subject.scope.scenarios) > 1:
        ranked = ends.sort_values("value", kind="stable")
        lows, highs = (
            ranked.drop_duplicates("entity", keep=keep).sort_values("entity") for keep in ("first", "last")
        )
        for low, high in zip(lows.itertuples(), highs.itertuples(), strict=True):
            if high.value > low.value:
                label = subject.with_unit(words("fact.scenarios", period=low.period))
                names = words("fact.from_to", low=low.scenario, high=high.scenario)
                yield None, low.entity, label, between(low.value, high.value), names
    for mode in subject.modes[:1]:
        scores = subject.scores(mode)
        scores = scores[scores["model"] == subject.headline]
        own = set(scores["entity"])
        ahead = subject.periods(subject.record.backtest_horizon)
        for score in scores.itertuples():
            is_pooled = subject.is_panel and not score.entity
            has_mape = math.isfinite(score.mape)
            if (is_pooled and subject.home in own) or not (has_mape or math.isfinite(score.rmse)):
                continue
            key = "fact.error_pooled" if is_pooled else "fact.error_of" if score.entity else "fact.error"
            label = words(key, name=score.entity)
            value = percent(score.mape) if has_mape else f"{words.amount(score.rmse, subject.unit)} (RMSE)"
            detail = words(f"fact.error.{mode}", ahead=ahead, model=subject.headline)
            yield None, subject.home if is_pooled else score.entity, label, value, detail


def _in_brief(subject: Subject) -> Iterator[Block]:
    """As much of a chart as there is room for, for each of the other entities."""
    scope = subject.scope
    others = sorted(set(subject.entities) - set(scope.detailed))
    room = _ROOM_IN_BRIEF // len(scope.subjects)
    for by_year in (is_charted_by_year(subject), True):
        forecast = subject.rows("annual" if by_year else "forecast", headline=True, everyone=True)
        periods = (room - 3 * len(forecast)) // max(len(others), 1)
        if len(forecast) and periods >= _FEWEST_YEARS:
            history = last_periods(
                subject.rows("annual_history" if by_year else "history", everyone=True), periods
            )
            history, forecast = (rows[~rows["entity"].isin(scope.detailed)] for rows in (history, forecast))
            yield _chart(subject, history, forecast.drop(columns=["lo95", "hi95"]), by_year)
            break
    yield sentences([subject.words("in_brief")] * len(others), pd.DataFrame({"entity": others}))


def _chart(subject: Subject, history: pd.DataFrame, forecast: pd.DataFrame, by_year: bool) -> Lines:
    words, scenarios = subject.words, subject.scope.scenarios
    # Many years of seasons are legible for one scenario at a time, beside the yearly chart of them all.
    is_second = not by_year and is_charted_by_year(subject)
    layers = [
        Layer(history, words("actual"), look="actual"),
        Layer(forecast, split="scenario", order=scenarios)
        if len(scenarios) > 1 and not is_second
        else Layer(forecast, words("forecast")),
    ]
    if "masked" in history:
        layers.append(Layer(history[history["masked"]], words("masked_values"), look="dots"))
    noun = words("noun.year" if by_year else f"noun.{subject.record.frequency.noun}")
    return Lines(
        layers,
        title=words("chart.forecast", target=subject.name, noun=noun),
        unit=subject.unit,
        note="" if is_second else _band_note(subject),
        joined=True,
        stand_ins=subject.stand_ins,
    )


def _band_note(subject: Subject) -> str:
    words, bands = subject.words, subject.rows("bands", headline=True)
    if subject.ends["lo80"].isna().all():
        return words("bands.none")
    tested = ""
    for band in bands.head(1).itertuples():
        if band.backtested >= band.horizon:
            key = "bands.all"
        else:
            key = "bands.part" if band.backtested else "bands.untested"
        tested = words(key, tested=band.backtested, horizon=subject.periods(band.horizon))
    return words.join(words("bands.cover"), tested)
