"""The tables of what each scenario assumes, and what the data override."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import yaml

from joulecast.data.gaps import seasonally_interpolated
from joulecast.data.panel import Panel
from joulecast.data.series import NO_ENTITY, Flags, Series
from joulecast.errors import Notice, listing
from joulecast.periods import Period
from joulecast.plan.study import Study
from joulecast.scenarios.cases import paths_of
from joulecast.scenarios.inheritance import Assumptions
from joulecast.spec.fields import Options
from joulecast.spec.scenarios import PathFile
from joulecast.tabulate.frames import Pieces, long_table, percent_change
from joulecast.tabulate.past import is_shared

_SOURCES = np.array(["projected", "publisher", "stated", "known"], dtype=object)
_PROJECTED, _PUBLISHER, _STATED, _KNOWN = range(4)


def assumption_tables(study: Study, panel: Panel) -> Pieces:
    history, rows = panel.history, []
    for scenario, case in study.cases.items():
        assumptions = study.assumptions[scenario]
        for name, path in sorted(paths_of(case, panel.name).items()):
            ends = history.inputs[name].with_joint_shared().last_observed()
            source = _sources(study, panel, path, assumptions)
            source[path.periods <= ends[:, None]] = _KNOWN
            after_target = path.frequency.last_day(path.periods) > history.frequency.last_day(history.origin)
            shown = np.isfinite(path.values) & (after_target | (source != _KNOWN))
            count, entities = (1, NO_ENTITY) if is_shared(study, path) else (None, path.entities)
            axes = {"entity": entities, "period": path.frequency.labels(path.periods)}
            values = {"value": path.values[:count], "source": _SOURCES[source[:count]]}
            yield "drivers", long_table({"scenario": scenario, "variable": name}, axes, values, shown[:count])
            if path.role == "driver":
                prices = study.spec.variables[name].prices or ""
                for entity, text, stated_in, covered in _statements(study, panel, name, assumptions):
                    rows.append(
                        (scenario, name, entity, text, stated_in, _growth(path, ends, covered), prices)
                    )
        if history.weather:
            stated = assumptions.weather
            text = (stated and _as_written(stated.options)) or "normal"
            rows.append((scenario, "weather", "", text, stated.scenario if stated else "", np.nan, ""))
        for corpus, changes in assumptions.policies.items():
            parts = {"add": list(changes.add), "repeal": list(changes.repeal)}
            text = "; ".join(f"{verb}: {listing(names, 20)}" for verb, names in parts.items() if names)
            rows.append((scenario, corpus, "", text, scenario, np.nan, ""))
    columns = ["scenario", "variable", "entity", "assumption", "stated_in", "growth", "prices"]
    yield "assumptions", pd.DataFrame(rows, columns=columns)


def assumption_notices(study: Study, panel: Panel) -> Iterator[Notice]:
    history = panel.history
    for scenario, assumptions in study.assumptions.items():
        stated = {name: [layer.options for layer in layers] for name, layers in assumptions.drivers.items()}
        stated |= {name: [] for name in history.weather if assumptions.weather}
        for name, paths in stated.items():
            known = history.inputs.get(name)
            if known is None or known.derived_from:
                continue
            frequency = known.frequency
            first = int(frequency.containing(history.frequency.last_day(history.origin) + 1))
            first = min([first, *(period.first(frequency) for period in _periods_in(tuple(paths)))])
            if known.end >= first:
                text = "Known values stand in these periods, in place of what the scenario assumes."
                yield Notice(
                    "override", text, name, period=frequency.span_label(first, known.end), scenario=scenario
                )
        for label, adjustment in assumptions.adjustments.items():
            options = adjustment.options
            if (options.target or panel.name) == panel.name:
                text = f"{label} ({_as_written(options, 'reason', 'entities', 'target')}): {options.reason}"
                yield Notice(
                    "adjustment", text, panel.name, listing(options.entities or (), 50), scenario=scenario
                )
    for name in study.maker.drivers:
        left_out = [
            scenario
            for scenario, each in study.assumptions.items()
            if not any(layer.options.form for layer in each.drivers.get(name, ()))
        ]
        if left_out and name in history.inputs:
            who = (
                "its publisher's projection is used"
                if name in panel.projections
                else "the engine projects it"
            )
            yield Notice("projection", f"No path is stated, so {who}.", name, scenario=listing(left_out, 20))


def _periods_in(value: object) -> Iterator[Period]:
    if isinstance(value, Period):
        yield value
    elif isinstance(value, Options | dict | tuple) and not isinstance(value, PathFile):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _periods_in(item)


def _sources(study: Study, panel: Panel, path: Series, assumptions: Assumptions) -> np.ndarray:
    source = np.full(path.values.shape, _PROJECTED)
    if path.name in panel.projections:
        source[np.isfinite(panel.projections[path.name].window(path.start, path.end))] = _PUBLISHER
    default = study.maker.makers[panel.name].defaults[path.name]
    if path.role == "policy":
        source[:] = _STATED if assumptions.policies else _PROJECTED
    elif any(layer.options.form for layer in assumptions.drivers.get(path.name, ())):
        source[:] = _STATED
    else:
        source[path.values != default.values] = _STATED
    return source


def _statements(
    study: Study, panel: Panel, name: str, assumptions: Assumptions
) -> Iterator[tuple[str, str, str, Flags]]:
    """Entity, assumption, the scenario that states it, and the entities that it covers."""
    layers, maker = assumptions.drivers.get(name, ()), study.maker.makers[panel.name]
    exceptions = [(layer, *exception) for layer in layers for exception in maker.exceptions(layer)]
    texts = [_as_written(layer.options, "entities") for layer in layers]
    if not (layers and layers[0].options.form):
        texts.insert(0, "publisher" if name in panel.projections else "projected")
    rest = ~np.any([np.zeros(len(panel.history.entities)), *(rows for *_, rows in exceptions)], axis=0)
    yield "", "; ".join(filter(None, texts)), layers[-1].scenario if layers else "", rest
    for layer, entity, own, rows in exceptions:
        yield entity, _as_written(own), layer.scenario, rows


def _growth(path: Series, ends: np.ndarray, rows: Flags) -> float:
    """From the last year of the data to the last year of the path."""
    per_year, rows = path.frequency.per_year, rows & np.isfinite(path.values[:, -1])
    if not rows.any():
        return np.nan
    bridged = path.with_values(seasonally_interpolated(path.values[rows], per_year))
    end = int(ends[rows].min())
    years = (path.end - end) // per_year  # whole years, so that both sums cover the same seasons
    before, after = (
        bridged.window(last - per_year + 1, last).sum() for last in (end, end + years * per_year)
    )
    return float(percent_change(before, after, years))


def _as_written(options: Options, *without: str) -> str:
    stated = options.model_dump(mode="json", exclude_defaults=True, exclude=set(without))
    if isinstance(stated.get("file"), dict):
        stated["file"] = (
            str(stated["file"].get("path") or stated["file"].get("url")).replace("\\", "/").rpartition("/")[2]
        )
    text = yaml.safe_dump(stated, default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**9)
    return text.strip()[1:-1].replace("'", "")
