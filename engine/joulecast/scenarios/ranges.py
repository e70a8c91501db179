"""Where a driver's path leaves the range that a model was fitted on."""

from dataclasses import dataclass

import numpy as np

from joulecast.data.history import History
from joulecast.data.resample import at_frequency
from joulecast.data.series import Flags, Floats, Series


@dataclass(frozen=True)
class Excursion:
    low: Floats
    high: Floats
    path: Floats
    """(entity, horizon), in the driver's own units."""

    @property
    def distance(self) -> Floats:
        beyond = np.fmax(self.path - self.high[:, None], self.low[:, None] - self.path)
        return np.where(beyond > 1e-9 * np.fmax(abs(self.low), abs(self.high))[:, None], beyond, 0)

    @property
    def far(self) -> Flags:
        return self.distance.max(axis=-1) > self.high - self.low


def excursion(path: Series, history: History, trained_on: Flags, horizon: int) -> Excursion:
    """`trained_on` marks the target's periods that the model learnt from."""
    target = history.target
    stepped = at_frequency(path, target.frequency)
    own_units = target.frequency.per_year // path.frequency.per_year if path.aggregate == "sum" else 1
    known = at_frequency(history.inputs.get(path.name, path), target.frequency).window(
        target.start, target.end
    )
    seen = np.where(trained_on, known, np.nan) * own_units
    future = stepped.window(target.end + 1, target.end + horizon) * own_units
    return Excursion(np.fmin.reduce(seen, axis=-1), np.fmax.reduce(seen, axis=-1), future)
