"""Hides the periods that a spec declares unrepresentative."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from joulecast.data.fiscal import moved, placed
from joulecast.data.hierarchy import selected
from joulecast.data.series import Series
from joulecast.errors import Notice, listing
from joulecast.periods import Frequency, Period
from joulecast.spec.forecasting import Mask
from joulecast.spec.root import Spec


def masked(series: Series, spec: Spec) -> tuple[Series, list[Notice]]:
    """A derived variable is hidden wherever a masked value went into it."""
    notices = []
    groups = spec.hierarchy.groups if spec.hierarchy else None
    for position, mask in enumerate(spec.masking):
        if mask.variable not in spec.sources_of(series.name):
            continue
        rows = np.ones(len(series.entities), dtype=bool)
        if mask.entities is not None:
            rows = selected(series.entities, mask.entities, ("masking", position, "entities"), groups)
        names = set(series.entities_where(rows))
        for first, last in _spans(mask, series, spec):
            hidden = rows[:, None] & (series.periods >= first) & (series.periods <= last)
            joint = tuple(
                total
                for total in series.joint
                if total.entity not in names or total.last < first or total.first > last
            )
            series = replace(series, values=np.where(hidden, np.nan, series.values), joint=joint)
            text = mask.reason
            if not hidden.any():
                text += " (hides nothing: the data do not reach these periods)"
            elif mask.variable != series.name:
                text += f" (hides {series.name}, which is derived from it)"
            period, entity = series.frequency.span_label(first, last), listing(mask.entities or (), 50)
            notices.append(Notice("mask", text, mask.variable, entity, period, warning=not hidden.any()))
    return series, notices


def _spans(mask: Mask, series: Series, spec: Spec) -> Iterator[tuple[int, int]]:
    """The periods of `series` that hold any of the masked variable's hidden ones."""
    own = spec.frequency_of(mask.variable)
    ends = series.year_ends if own is Frequency.ANNUAL else 12
    if mask.variable not in spec.derived:
        ends = spec.datasets_of(mask.variable)[0].year_ends
    for span in mask.spans:
        ordinals = placed(span.first, ends).first(own), placed(span.last, ends).last(own)
        first, last = (moved(Period(own, ordinal), ends, series.year_ends) for ordinal in ordinals)
        yield first.first(series.frequency), last.last(series.frequency)
