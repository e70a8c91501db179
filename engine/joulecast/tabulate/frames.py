"""Arrays to long tables."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from joulecast.data.series import Flags, Floats
from joulecast.evaluation.intervals import BOUNDS

Piece = tuple[str, pd.DataFrame]
"""Some rows, with the name of the table that they belong to."""
Pieces = Iterator[Piece]


def long_table(
    keys: Mapping[str, object],
    axes: Mapping[str, Collection[Any]],
    values: Mapping[str, Any],
    keep: Flags | None = None,
) -> pd.DataFrame:
    """One row for each cell of `axes`. By default, those where the first of `values` is a number."""
    shape = tuple(len(labels) for labels in axes.values())
    cells = np.broadcast_to(np.isfinite(next(iter(values.values()))) if keep is None else keep, shape)
    labels = {
        name: np.asarray(own, dtype=getattr(own, "dtype", object)).reshape(-1, *[1] * (len(axes) - place))
        for place, (name, own) in enumerate(axes.items(), 1)
    }
    columns = {name: np.broadcast_to(own, shape)[cells] for name, own in {**labels, **values}.items()}
    return pd.DataFrame({**keys, **columns}, copy=False)


def bound_columns(bounds: Floats | None) -> dict[str, Any]:
    return dict.fromkeys(BOUNDS, np.nan) if bounds is None else dict(zip(BOUNDS, bounds, strict=True))


def year_labels(years: Iterable[int]) -> list[str]:
    return [str(year) for year in years]


def percent_change(before: Floats, after: Floats, years: float | Floats = 1) -> Floats:
    """Compound, per year. NaN where a value is not positive."""
    usable = (before > 0) & (after > 0) & (np.asarray(years) > 0)
    ratio = np.where(usable, after / np.where(usable, before, 1), np.nan)
    return 100 * (ratio ** (1 / np.where(usable, years, 1)) - 1)


def without_entities(pieces: Iterable[Piece], names: Collection[str]) -> Pieces:
    for table, rows in pieces:
        yield table, rows[~rows["entity"].isin(names)] if names and "entity" in rows else rows


def gathered(pieces: Iterable[Piece]) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for name, rows in pieces:
        if len(rows):
            parts.setdefault(name, []).append(rows)
    return {name: _concatenated(own) for name, own in parts.items()}


def _concatenated(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Column by column, since pandas would first copy each part into blocks of one type."""
    names = list(dict.fromkeys(name for part in parts for name in part))
    filled = [part if len(part.columns) == len(names) else part.reindex(columns=names) for part in parts]
    columns = {
        name: pd.concat([part[name] for part in filled], ignore_index=True, copy=False) for name in names
    }
    return pd.DataFrame(columns, copy=False)
