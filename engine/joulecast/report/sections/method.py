"""The models: what each is, what it learnt, and how it fits its own training data."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from joulecast.report.blocks import Block, Column, Layer, Lines, Section, Table, sentences
from joulecast.report.flags import model_flags
from joulecast.report.scope import Scope, Subject, by_target, latest, shared, sizes
from joulecast.report.sections.backtest import model_layers
from joulecast.report.words import cells, fixed, percent, percents, probabilities
from joulecast.spec.weather import Weather

_YEARS_FITTED = 5
_MOST_ROWS = 20_000
_SHOWN_ELSEWHERE = {
    "backtest", "bands", "decomposition", "fitted", "horizon_scores", "members", "scores", "policy_verdict",
}  # fmt: skip


def section(scope: Scope) -> Section:
    words = scope.words
    stated = Weather.model_validate(scope.record.spec.get("weather") or {})
    key = "method.normal_trend" if stated.normal.trend else "method.normal"
    weather = words(key, years=words.count(stated.normal.years, "year")) if stated.variables else ""
    steps = sentences([words.join(words("method.steps"), weather)])
    return Section("method", words("method"), [steps, *by_target(scope, _blocks)])


def _blocks(subject: Subject) -> Iterator[Block]:
    yield from _models(subject)
    yield from _members(subject)
    yield from _training(subject)
    yield from _seeds(subject)
    yield from _own_tables(subject)


def _models(subject: Subject) -> Iterator[Block]:
    words, record = subject.words, subject.record
    how = record.chosen_by if record.chosen_by in ("spec", "only", "first") else "score"
    yield sentences([words(f"chosen.{how}", model=record.headline, score=record.chosen_by.upper())])
    inputs = [
        words.listing((words("own_past") if name == subject.name else name for name in model.inputs), 12)
        for model in record.models.values()
    ]
    columns = [
        Column(words("model"), map(subject.model_label, record.models)),
        Column(
            words("what_it_is"), [words.term("kind", model.kind) for model in record.models.values()], "prose"
        ),
        Column(words("inputs"), inputs),
        Column(words("settings"), [_settings(subject, name) for name in record.models]),
        Column(words("caution"), [model_flags(subject, name) for name in record.models]),
    ]
    yield Table(columns, title=words("table.model_list"))


def _settings(subject: Subject, name: str) -> str:
    """Its decomposition and training window, and whatever differs from another model of its kind."""
    models: Any = subject.scope.record.spec.get("models") or {}
    own = models.get(name, {})
    alike = [other for other in models.values() if other.get("kind") == own.get("kind")]
    stated = {key: value for key, value in own.items() if value is not None and key != "inputs"}
    return "; ".join(
        f"{key}: {value['method'] if key == 'decompose' else value}"
        for key, value in stated.items()
        if key in ("decompose", "train_from") or any(other.get(key) != value for other in alike)
    )


def _members(subject: Subject) -> Iterator[Block]:
    words, members = subject.words, subject.rows("members")
    for model, rows in members.groupby("model", sort=False) if len(members) else ():
        if "entity" in rows and rows["entity"].fillna("").any():
            continue
        rows = rows.reindex(
            columns=["member", "weight", "inner_error", "long_run_weight", "long_run_inner_error", "folds"]
        )
        rows = rows.sort_values("weight", ascending=False)
        shares = [f"{row.member} {percent(100 * row.weight, 0)}" for row in rows.itertuples()]
        folds = rows["folds"].max()
        how = ""  # an ensemble does not count its folds
        if folds >= 0:
            how = words("members.folds", n=int(folds)) if folds else words("members.no_folds")
        yield sentences([words.join(words("members", model=model, shares=words.listing(shares)), how)])
        columns = [
            Column(words("member"), rows["member"]),
            Column(words("what_it_is"), [words.term("kind", name) for name in rows["member"]], "prose"),
            Column(words("weight"), percents(100 * rows["weight"], 0), "number"),
            Column(words("inner_error"), percents(rows["inner_error"], 2), "number"),
            Column(words("long_run_weight"), percents(100 * rows["long_run_weight"], 0), "number"),
            Column(words("long_run_inner_error"), percents(rows["long_run_inner_error"], 2), "number"),
        ]
        yield Table(columns, title=words("table.members", model=model))


def _training(subject: Subject) -> Iterator[Block]:
    words, fitted = subject.words, subject.rows("fitted")
    if fitted.empty:
        return
    origin = min(fitted["origin"].unique())
    fitted = fitted[fitted["origin"] == origin]
    fitted = subject.recent(fitted, _YEARS_FITTED)
    actual = fitted.drop_duplicates(["entity", "period"])
    layers = [
        Layer(actual.assign(value=actual["actual"]), words("actual"), look="actual"),
        *model_layers(subject, fitted),
    ]
    title = words("chart.fitted", origin=origin)
    yield Lines(
        layers, subject.unit, title=title, note=words("fitted_note"), stand_ins=subject.examples(fitted)
    )
    for mode in subject.modes[:1]:
        scores = subject.scores(mode)
        scores = scores[(scores["entity"] == "") & scores["train_rmse"].notna()]
        columns = [
            Column(words("model"), scores["model"].map(subject.model_label)),
            Column(words("training_mape"), percents(scores["train_mape"], 2), "number"),
            Column(
                subject.with_unit(words("training_rmse")),
                words.numbers(scores["train_rmse"], scores["train_rmse"]),
                "number",
            ),
        ]
        yield Table(columns, title=words("table.training", origin=origin))


def _seeds(subject: Subject) -> Iterator[Block]:
    words, seeds = subject.words, subject.rows("seeds")
    if seeds.empty or seeds["seed"].nunique() < 2:
        return
    last = latest(seeds)
    spread = (
        last.groupby(["entity", "model", "scenario"], sort=False)["value"]
        .agg(["size", "min", "max"])
        .reset_index()
    )
    like = sizes(spread, "max")
    columns = [
        Column(words("model"), spread["model"].map(subject.model_label)),
        Column(words("scenario"), spread["scenario"] if len(subject.scope.scenarios) > 1 else []),
        Column(words("seeds"), fixed(spread["size"], 0), "number"),
        Column(words("lowest_seed"), words.numbers(spread["min"], like), "number"),
        Column(words("highest_seed"), words.numbers(spread["max"], like), "number"),
    ]
    title = subject.with_unit(words("table.seeds", period=last["period"].iloc[0]))
    yield Table(
        columns, spread[["entity"]], title=title, note=words("seeds_note"), stand_ins=subject.examples(seeds)
    )


def _own_tables(subject: Subject) -> Iterator[Block]:
    """Whatever else the models tell, such as coefficients, a plug-in's tables included."""
    words = subject.words
    for name, table in subject.scope.results.items():
        if list(table.columns[:2]) != ["target", "model"] or name in _SHOWN_ELSEWHERE:
            continue
        for model, rows in subject.rows(name).groupby("model", sort=False):
            rows = rows.head(_MOST_ROWS).drop(columns=["target", "model"])
            keys = shared(rows[["entity"]].fillna("")) if "entity" in rows else None
            columns = [
                _column(subject, column) for _, column in rows.drop(columns="entity", errors="ignore").items()
            ]
            title = words("labelled", label=words.term("own", name), text=model)
            is_main = name == "coefficients" and model == subject.headline
            yield Table(
                columns,
                keys,
                "table" if is_main else "folded",
                title=title,
                stand_ins={} if keys is None else subject.examples(keys),
            )


def _column(subject: Subject, column: pd.Series) -> Column:
    name, words = str(column.name), subject.words
    if column.dtype.kind in "fiu":
        return Column(
            words.term("column", name), probabilities(column) if name == "p" else cells(column), "number"
        )
    return Column(words.term("column", name), [words.term(name, text) for text in cells(column)])
