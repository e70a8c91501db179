"""Why the forecast is what it is: waterfalls, sensitivities, and history without the weather."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from joulecast.report.blocks import Bars, Block, Column, Layer, Lines, Section, Table
from joulecast.report.scope import Scope, Subject, by_target, latest, sizes
from joulecast.report.words import Words, fixed

_MOST_SIDE_BY_SIDE = 8
_NEGLIGIBLE = 1e-9
_YEARS_SHOWN, _FEWEST_YEARS = 10, 4


def section(scope: Scope) -> Section:
    return Section("reasons", scope.words("reasons"), by_target(scope, _blocks))


def _blocks(subject: Subject) -> Iterator[Block]:
    yield from _growth_split(subject)
    yield from _gaps(subject)
    yield from _sensitivity(subject)
    yield from _normalised(subject)
    yield from _decomposition(subject)


def waterfall(words: Words, rows: pd.DataFrame, total: str) -> pd.DataFrame:
    """Each cause starts where the last one ended, and the `total` bar is their sum."""
    keys = ["scenario", "entity"]
    rows = rows[rows["value"].abs() > _NEGLIGIBLE * sizes(rows)].sort_values("value", ascending=False)
    end = rows.groupby(keys, sort=False)["value"].cumsum()
    named = (rows["cause"] == rows["kind"]) | ~rows["kind"].isin(["driver", "policy", "adjustment"])
    steps = rows[[*keys, "value"]].assign(
        label=[
            words.term("cause", cause) if own else cause
            for cause, own in zip(rows["cause"], named, strict=True)
        ],
        start=end - rows["value"],
        end=end,
        look=np.where(rows["kind"] == "adjustment", "adjustment", np.where(rows["value"] > 0, "up", "down")),
    )
    sums = steps.drop_duplicates(keys, keep="last")
    bars = pd.concat(
        [steps, sums.assign(label=total, start=0.0, value=sums["end"], look="total")], ignore_index=True
    )
    return bars.assign(text=words.numbers(bars["value"], sizes(bars), signed=True))


def _legend(subject: Subject) -> dict[str, str]:
    return {look: subject.words(f"bar.{look}") for look in ("up", "down", "adjustment")}


def _growth_split(subject: Subject) -> Iterator[Block]:
    words = subject.words
    if len(rows := latest(subject.rows("growth_split", headline=True))):
        title = words("chart.growth_split", first=rows["since"].iloc[0], last=rows["period"].iloc[0])
        bars = waterfall(words, rows, words("total_change"))
        yield Bars(
            bars,
            _legend(subject),
            subject.unit,
            title=title,
            note=words("growth_split_note"),
            stand_ins=subject.stand_ins,
        )


def _gaps(subject: Subject) -> Iterator[Block]:
    words, rows = subject.words, latest(subject.rows("attribution", headline=True))
    if rows.empty:
        return
    pairs = list(rows.groupby(["scenario", "versus"], sort=False))
    for (scenario, versus), own in pairs:
        bars = waterfall(words, own, words("total_gap"))
        title = words("chart.gap", scenario=scenario, versus=versus, period=own["period"].iloc[0])
        bars = bars.drop(columns="scenario") if len(pairs) <= _MOST_SIDE_BY_SIDE else bars
        yield Bars(bars, unit=subject.unit, title=title, stand_ins=subject.stand_ins, small=len(pairs) > 1)


def _sensitivity(subject: Subject) -> Iterator[Block]:
    words = subject.words
    if len(rows := subject.rows("tornado", headline=True)):
        rows = rows.assign(swing=(rows["high"] - rows["low"]).abs()).sort_values("swing", ascending=False)
        rows = rows[rows["swing"] > _NEGLIGIBLE * rows["value"].abs()]
        sides = [
            rows.assign(look=side, start=0.0, end=rows[side] - rows["value"]) for side in ("low", "high")
        ]
        bars = pd.concat(sides, ignore_index=True).rename(columns={"driver": "label"})
        bars = bars.assign(text=words.numbers(bars["end"], sizes(bars, "end"), signed=True))
        for first in rows.head(1).itertuples():
            yield Bars(
                bars.drop(columns="scenario"),
                {side: words(f"bar.{side}") for side in ("low", "high")},
                subject.unit,
                title=words("chart.tornado", period=first.period),
                note=words("tornado_note", scenario=first.scenario),
                stand_ins=subject.stand_ins,
            )
    if len(rows := subject.rows("elasticities", headline=True)):
        columns = [
            Column(words("driver"), rows["driver"]),
            Column(
                words("elasticity", target=subject.name), fixed(rows["elasticity"], 2, True, "%"), "number"
            ),
        ]
        note = words("elasticity_note", period=rows["period"].iloc[0], scenario=rows["scenario"].iloc[0])
        yield Table(
            columns,
            rows[["entity"]],
            title=words("table.elasticities"),
            note=note,
            stand_ins=subject.stand_ins,
        )


def _normalised(subject: Subject) -> Iterator[Block]:
    words = subject.words
    rows = subject.rows("annual_normalised")
    if rows.empty or rows["period"].nunique() < _FEWEST_YEARS:
        rows = subject.recent(subject.rows("normalised"), _YEARS_SHOWN)
    if len(rows):
        layers = [
            Layer(rows.assign(value=rows["actual"]), words("actual"), look="actual"),
            Layer(rows.assign(value=rows["normalised"]), words("in_normal_weather")),
        ]
        yield Lines(
            layers,
            subject.unit,
            title=words("chart.normalised"),
            note=words("normalised_note"),
            stand_ins=subject.examples(rows),
        )


def _decomposition(subject: Subject) -> Iterator[Block]:
    words, rows = subject.words, subject.rows("decomposition")
    if rows.empty:
        return
    model = subject.headline if (rows["model"] == subject.headline).any() else rows["model"].iloc[0]
    rows = subject.recent(rows[rows["model"] == model], _YEARS_SHOWN)
    for part in ("trend", "seasonal", "holiday", "irregular"):
        if rows[part].abs().max() > 0:
            layers = [Layer(rows.assign(value=rows[part]), words(f"part.{part}"))]
            if part == "trend":
                layers.insert(0, Layer(rows.assign(value=rows["observed"]), words("actual"), look="faint"))
            title = words("chart.part", part=words(f"part.{part}"))
            note = words("decomposition_note", model=model) if part == "trend" else ""
            yield Lines(
                layers, subject.unit, title=title, note=note, small=True, stand_ins=subject.examples(rows)
            )
