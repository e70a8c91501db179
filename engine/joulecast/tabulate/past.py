"""The tables of what was observed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from joulecast.data.history import History
from joulecast.data.masking import masked
from joulecast.data.panel import Panel, aligned
from joulecast.data.series import NO_ENTITY, Series
from joulecast.evaluation.annual import whole_years
from joulecast.plan.study import Study
from joulecast.tabulate.frames import Pieces, long_table

_STATUSES = np.array(["missing", "masked", "joint", "observed", "unpublished"], dtype=object)


def past_tables(study: Study, panel: Panel) -> Pieces:
    actuals, tree, keys = panel.actuals, panel.roster.everyone, {"target": panel.name}
    hidden = np.isfinite(actuals.values) & ~panel.history.observed
    values = {"value": panel.roster.summed(actuals).values, "masked": tree.summed(hidden * 1.0) > 0}
    yield "history", long_table(keys, {"entity": tree.nodes, "period": _labels(actuals)}, values)
    yearly = whole_years(actuals, panel.roster)
    axes = {"entity": tree.nodes, "period": _labels(yearly)}
    yield "annual_history", long_table(keys, axes, {"value": yearly.values})
    for name, series in panel.history.inputs.items():
        rows = slice(1) if is_shared(study, series) else slice(None)
        axes = {
            "entity": NO_ENTITY if is_shared(study, series) else series.entities,
            "period": _labels(series),
        }
        yield "inputs", long_table({"variable": name}, axes, {"value": series.values[rows]})
    scored = study.schedules[panel.name].scored
    origin = scored[-1].origin if scored else panel.history.origin
    for series in (panel.history.target, *panel.history.inputs.values()):
        if not (series.is_weather and series.derived_from):
            runs = _availability(study, panel, series, origin)
            yield (
                "availability",
                pd.concat(
                    [
                        pd.DataFrame(keys | {"origin": actuals.frequency.label(origin)}, index=runs.index),
                        runs,
                    ],
                    axis=1,
                ),
            )


def is_shared(study: Study, series: Series) -> bool:
    """Whether one national series stands behind every row, and they are all still alike."""
    source = study.warehouse.series.get(series.derived_from or series.name)
    alike = np.broadcast_to(series.values[:1], series.values.shape)
    return (
        source is not None
        and source.entities == NO_ENTITY
        and np.array_equal(series.values, alike, equal_nan=True)
    )


def _labels(series: Series) -> np.ndarray:
    return series.frequency.labels(series.periods)


def _availability(study: Study, panel: Panel, series: Series, origin: int) -> pd.DataFrame:
    history: History = panel.history
    own, known = series.frequency, history.day_known(origin)
    span = (history.frequency.first_day(history.target.start), history.frequency.last_day(history.origin))
    series = series.between(*(int(own.containing(day)) for day in span))
    status = np.zeros(series.values.shape, dtype=np.int8)
    if any(mask.variable in study.spec.sources_of(series.name) for mask in study.spec.masking):
        status[_hidden(study, panel, series)] = 1
    status[np.isfinite(series.with_joint_shared().values)] = 2
    status[np.isfinite(series.values)] = 3
    status[:, series.periods > series.release_lag.last_published(own, known)] = 4
    rows, firsts = np.nonzero(np.diff(status, axis=-1, prepend=-1))
    lasts = np.nonzero(np.diff(status, axis=-1, append=-1))[1]
    return pd.DataFrame(
        {
            "variable": series.name,
            "entity": np.array(series.entities, dtype=object)[rows],
            "first": own.labels(series.start + firsts),
            "last": own.labels(series.start + lasts),
            "status": _STATUSES[status[rows, firsts]],
        }
    )


def _hidden(study: Study, panel: Panel, series: Series) -> np.ndarray:
    """The cells of an input, on the target's entities and steps, that a mask touches."""
    link = study.links[panel.name].get(series.name)
    source = study.panels[series.name].actuals if link else study.warehouse.series[series.name]
    everything = replace(source.with_values(np.zeros_like(source.values)), aggregate="sum")
    marks = np.isnan(masked(everything, study.spec)[0].values) * 1.0
    marked = everything.with_values(marks)
    on_target = link.carry(marked) if link else aligned(marked, panel.actuals)[0]
    return on_target.window(series.start, series.end) > 0
