"""The paths that inputs take when no scenario states one."""

from collections.abc import Mapping

import numpy as np

from joulecast.data.gaps import seasonally_interpolated
from joulecast.data.history import History
from joulecast.data.projection import project
from joulecast.data.series import Series


def default_paths(history: History, horizon: int, told: Mapping[str, Series]) -> dict[str, Series]:
    """Known values, then those in `told`, then the engine's. Gaps are bridged in the future only."""
    paths = {}
    for name, batch in project(history, horizon, told).inputs.items():
        path = batch.with_values(batch.values[0])
        future = path.frequency.last_day(path.periods) > history.frequency.last_day(history.origin)
        if np.isnan(path.values[:, future]).any():
            known = history.inputs[name].with_joint_shared()
            longer = known.window(path.start, max(known.end, path.end))  # a gap may close after the horizon
            longer[:, : len(future)] = path.values
            bridged = seasonally_interpolated(longer, path.frequency.per_year)[:, : len(future)]
            path = path.with_values(np.where(future, bridged, path.values))
        paths[name] = path
    return paths
