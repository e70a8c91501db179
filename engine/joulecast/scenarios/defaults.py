"""The paths that inputs take when no scenario states one."""

from collections.abc import Mapping

import numpy as np

from joulecast.data.gaps import carried_forward, interpolated
from joulecast.data.history import History
from joulecast.data.projection import project
from joulecast.data.series import Series


def default_paths(history: History, horizon: int, told: Mapping[str, Series]) -> dict[str, Series]:
    """Known values, then those in `told`, then the engine's."""
    paths = {}
    for name, batch in project(history, horizon, told).inputs.items():
        path = batch.with_values(batch.values[0])
        future = path.frequency.last_day(path.periods) > history.frequency.last_day(history.origin)
        # A season in which the weather was never recorded has no normal, so it takes its neighbours'.
        if path.is_weather and np.isnan(path.values[:, future]).any():
            bridged = carried_forward(interpolated(path.values))
            path = path.with_values(np.where(future, bridged, path.values))
        paths[name] = path
    return paths
