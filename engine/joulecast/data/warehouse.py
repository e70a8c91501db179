"""Everything that a spec's datasets hold, loaded."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from joulecast.data.entities import Names
from joulecast.data.series import Series
from joulecast.errors import Notice
from joulecast.periods import Frequency

_COLUMNS = ["variable", "entity", "period", "value", "published"]


@dataclass(frozen=True)
class Warehouse:
    series: dict[str, Series]
    """Each variable's history at its own frequency, with its own entities, sorted."""
    projections: dict[str, Series] = field(default_factory=dict)
    """Publishers' projections: the values after a dataset's `actual_until`."""
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each dataset's source."""
    notices: tuple[Notice, ...] = ()
    aliases: Names = field(default_factory=Names)
    """The spec's aliases, which the series' entities have been through."""

    def long_table(self) -> pd.DataFrame:
        """Every value, publishers' projections included, with the day on which it became known."""
        parts = [_long(series, self.projections.get(name)) for name, series in self.series.items()]
        columns = map(np.concatenate, zip(*parts, strict=True))
        return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=False)), columns=_COLUMNS, copy=False)


def _long(series: Series, projection: Series | None) -> list[np.ndarray]:
    values, start = series.values, series.start
    if projection is not None:
        start = min(start, projection.start)
        history, later = (part.window(start, projection.end) for part in (series, projection))
        values = np.where(np.isfinite(history), history, later)
    periods = start + np.arange(values.shape[-1])
    published = Frequency.DAILY.labels(series.release_lag.published(series.frequency, periods))
    name, entities = np.array(series.name, dtype=object), np.array(series.entities, dtype=object)[:, None]
    columns, seen = (name, entities, series.frequency.labels(periods), values, published), np.isfinite(values)
    return [np.broadcast_to(column, seen.shape)[seen] for column in columns]
