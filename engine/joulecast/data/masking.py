"""Hides the periods that a spec declares unrepresentative."""

from dataclasses import replace

import numpy as np

from joulecast.data.hierarchy import selected
from joulecast.data.series import Series
from joulecast.errors import Notice, listing
from joulecast.spec.root import Spec


def masked(series: Series, spec: Spec) -> tuple[Series, list[Notice]]:
    notices = []
    groups = spec.hierarchy.groups if spec.hierarchy else None
    for position, mask in enumerate(spec.masking):
        if mask.variable != series.name:
            continue
        rows = np.ones(len(series.entities), dtype=bool)
        if mask.entities is not None:
            rows = selected(series.entities, mask.entities, ("masking", position, "entities"), groups)
        names = set(series.entities_where(rows))
        for span in mask.spans:
            first, last = span.first.first(series.frequency), span.last.last(series.frequency)
            hidden = rows[:, None] & (series.periods >= first) & (series.periods <= last)
            joint = tuple(
                total
                for total in series.joint
                if total.entity not in names or total.last < first or total.first > last
            )
            series = replace(series, values=np.where(hidden, np.nan, series.values), joint=joint)
            text = (
                mask.reason
                if hidden.any()
                else f"{mask.reason} (hides nothing: the data do not reach these periods)"
            )
            period, entity = series.frequency.span_label(first, last), listing(mask.entities or (), 50)
            notices.append(Notice("mask", text, series.name, entity, period, warning=not hidden.any()))
    return series, notices
