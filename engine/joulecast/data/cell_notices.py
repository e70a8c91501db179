"""Notices about some of a series' values, grouped so that thousands of series stay readable."""

import numpy as np

from joulecast.data.gaps import first_to_last
from joulecast.data.reading.ledger import counted, runs
from joulecast.data.resample import LONGEST_DAILY_GAP
from joulecast.data.series import Flags, Series
from joulecast.errors import Notice, listing
from joulecast.periods import Frequency

MOST_NOTICES = 60


def notices_about(series: Series, cells: Flags, topic: str, text: str, warning: bool = False) -> list[Notice]:
    """One notice for each set of entities with the same periods. `text` has {periods} where they go."""
    groups: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(cells.any(axis=-1)):
        groups.setdefault(np.packbits(cells[row]).tobytes(), []).append(int(row))
    ordered = sorted(groups.values(), key=lambda rows: -len(rows) * int(cells[rows[0]].sum()))
    rest = [row for rows in ordered[MOST_NOTICES:] for row in rows]
    notices = []
    for rows in [*ordered[:MOST_NOTICES], *([rest] if rest else [])]:
        firsts, lasts = runs(series.periods[cells[rows].any(axis=0)])
        spans = [series.frequency.span_label(*span) for span in zip(firsts, lasts, strict=True)]
        periods = f"{counted(cells[rest].sum(), 'value')} in all" if rows is rest else listing(spans, 24)
        names = [series.entities[row] for row in rows]
        subject = f"{series.name} in {listing(names, 6)}" if any(names) else series.name
        entity, period = names[0] if len(names) == 1 else "", spans[0] if len(spans) == 1 else ""
        said = f"{subject} {text.format(periods=periods)}"
        notices.append(Notice(topic, said, series.name, entity, period, warning=warning))
    return notices


def joint_cells(series: Series) -> Flags:
    cells = np.zeros(series.values.shape, dtype=bool)
    row_of = series.rows_by_entity
    for entity, first, last, _ in series.joint:
        cells[row_of[entity], first - series.start : last - series.start + 1] = True
    return cells


def gap_cells(series: Series) -> Flags:
    """What is missing between an entity's first and last value, apart from a daily series' weekends."""
    seen = np.isfinite(series.values)
    if seen.all():
        return ~seen
    seen |= joint_cells(series)
    gaps = first_to_last(seen) & ~seen
    if series.frequency is not Frequency.DAILY or series.aggregate == "sum":
        return gaps
    long = gaps.copy()
    for shift in range(1, LONGEST_DAILY_GAP + 1):
        long &= np.roll(gaps, shift, axis=-1)
    return np.any([np.roll(long, -shift, axis=-1) for shift in range(LONGEST_DAILY_GAP + 1)], axis=0)
