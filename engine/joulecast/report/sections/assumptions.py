"""What each scenario assumes: its drivers' growth and paths, and its adjustments."""

import math
from collections.abc import Iterator
from typing import Any

from joulecast.report.blocks import Block, Column, Layer, Lines, Section, Table, sentences
from joulecast.report.ledger import across_scenarios, ledger_rows
from joulecast.report.scope import Scope, Subject, shared
from joulecast.report.words import percent, percents

_MOST_CHARTS = 12
_UNSTATED = ("projected", "publisher")


def section(scope: Scope) -> Section:
    adjustments = [block for subject in scope.subjects for block in _adjustments(subject)]
    blocks = [*_scenarios(scope), *_growth(scope), *_overrides(scope), *_paths(scope), *adjustments]
    return Section("assumptions", scope.words("assumptions"), blocks)


def _scenarios(scope: Scope) -> Iterator[Block]:
    words, scenarios = scope.words, scope.record.scenarios.values()
    if any(each.extends or each.description or each.owner or each.source for each in scenarios):
        columns = [
            Column(words("scenario"), scope.scenarios),
            Column(words("based_on"), [each.extends or "" for each in scenarios]),
            Column(words("description"), [each.description for each in scenarios], "prose"),
            Column(words("owner"), [each.owner for each in scenarios]),
            Column(words("source"), [each.source for each in scenarios]),
        ]
        yield Table(columns, title=words("table.scenario_list"))


def _growth(scope: Scope) -> Iterator[Block]:
    words, rows = scope.words, scope.results.get("assumptions")
    if rows is None:
        return

    def cell(row: Any) -> str:
        rate = percent(row.growth, 2, signed=True)
        return words(f"growth.{row.assumption}", rate=rate) if row.assumption in _UNSTATED else rate

    rows = rows.assign(prices=[words.term("prices", each) for each in rows["prices"]])
    rated = rows[rows["growth"].map(math.isfinite)]
    if len(rated):
        keys = rated.drop_duplicates(["variable", "entity"]).sort_values("variable", kind="stable")
        written = {(row.scenario, row.variable, row.entity): cell(row) for row in rated.itertuples()}
        pairs = list(zip(keys["variable"], keys["entity"], strict=True))
        columns = [
            Column(words("driver"), keys["variable"]),
            Column(words("entity"), keys["entity"]),
            Column(words("prices"), keys["prices"]),
            *(
                Column(name, [written.get((name, *pair), "") for pair in pairs], "number")
                for name in scope.scenarios
            ),
        ]
        note = words("projected_note") if (rated["assumption"] == "projected").any() else ""
        yield Table(columns, title=words("table.growth"), note=note)
    is_root = rows["scenario"].map({name: not each.extends for name, each in scope.record.scenarios.items()})
    is_own = (rows["stated_in"] == rows["scenario"]) | ((rows["stated_in"] == "") & is_root)
    stated = rows[is_own & ~rows["assumption"].isin(_UNSTATED)]
    if (stated["stated_in"] == "").all():
        return
    columns = [
        Column(words("scenario"), stated["scenario"]),
        Column(words("variable"), stated["variable"]),
        Column(words("entity"), stated["entity"]),
        Column(words("as_written"), stated["assumption"], "code"),
        Column(words("growth_a_year"), percents(stated["growth"], 2, signed=True), "number"),
        Column(words("prices"), stated["prices"]),
    ]
    yield Table(columns, title=words("table.stated"), note="" if is_root.all() else words("stated_note"))


def _overrides(scope: Scope) -> Iterator[Block]:
    words, rows = scope.words, ledger_rows(scope)
    if len(rows):
        rows = across_scenarios(scope, rows[rows["topic"] == "override"])
        columns = [Column(words(name), rows[name]) for name in ("variable", "period", "scenario")]
        yield Table(columns, title=words("table.overrides"), note=words("overrides_note"))


def _drivers(spec: Any) -> Iterator[str]:
    """Every name under a `drivers` key, of the spec, its targets or their classes."""
    yield from spec.get("drivers") or ()
    for part in [*spec.get("targets", {}).values(), *spec.get("classes", {}).values()]:
        yield from _drivers(part)


def _paths(scope: Scope) -> Iterator[Block]:
    words, paths, past = scope.words, scope.rows("drivers"), scope.rows("inputs")
    if paths.empty:
        return
    futures = dict(iter(paths.groupby("variable", sort=False)))
    pasts = dict(iter(past.groupby("variable", sort=False))) if len(past) else {}
    names = [name for name in dict.fromkeys(_drivers(scope.record.spec)) if name in futures]
    names.sort(key=lambda name: not (futures[name]["source"] == "stated").any())
    settled = [name for name in names if (futures[name]["source"] == "known").all()]
    if settled:
        yield sentences([words("known_drivers", names=words.listing(settled))])
    names = [name for name in names if name not in settled]
    for name in names[:_MOST_CHARTS]:
        path, actual = futures[name], pasts.get(name, futures[name][:0])
        actual = actual[actual["period"] <= max(path["period"].unique())]
        path = shared(path[path["source"] != "known"])
        layers = [
            Layer(shared(actual), words("actual"), look="actual"),
            Layer(path, split="scenario", order=scope.scenarios)
            if len(scope.scenarios) > 1
            else Layer(path, words("assumed_path")),
        ]
        known = scope.record.variables.get(name)
        parts = [known.unit, words.term("prices", known.prices)] if known else []
        unit = words("comma").join(filter(None, parts))
        yield Lines(
            layers,
            unit,
            title=name,
            joined=True,
            small=True,
            stand_ins=scope.subjects[0].examples(futures[name]),
        )
    if names[_MOST_CHARTS:]:
        yield sentences([words("more_drivers", names=words.listing(names[_MOST_CHARTS:]))])


def _adjustments(subject: Subject) -> Iterator[Block]:
    words, rows = subject.words, subject.rows("adjustments", headline=True, everyone=True)
    if rows.empty:
        return
    rows = rows[rows["value"] != 0]
    keys = ["scenario", "adjustment", "entity"]
    last = rows.sort_values("period", kind="stable").drop_duplicates(keys, keep="last").sort_index()
    columns = [
        Column(words("adjustment"), last["adjustment"]),
        Column(words("scenario"), last["scenario"]),
        Column(words("entity"), last["entity"], "entity"),
        Column(words("year"), last["period"]),
        Column(subject.with_unit(words("amount")), words.numbers(last["value"], signed=True), "number"),
        Column(words("reason"), last["reason"], "prose"),
    ]
    yield Table(
        columns, title=words("table.adjustments", target=subject.name), note=words("adjustments_note")
    )
