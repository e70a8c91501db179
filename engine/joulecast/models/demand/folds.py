"""Inner folds: earlier origins, behind the real one, on which members earn their weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.history import Futures, History
from joulecast.data.projection import project
from joulecast.data.series import Floats
from joulecast.models.demand.features import evenly_spaced

_YEARS_BACK = ((2, 4, 6, 8), (1, 2, 3))  # of annual data, and of faster data
_FOLD_ENTITIES = 200
_SELECTIVITY = 4


class Fold(NamedTuple):
    history: History
    futures: Futures
    """With the inputs' real later values, so that the weather's luck does not blur the comparison."""
    actual: Floats

    def errors(self, forecast: Floats) -> Floats:
        """Absolute errors against each entity's recent size, capped so that one series cannot decide."""
        size = observed_mean(np.abs(self.actual))[:, None]
        return np.minimum(np.abs(forecast - self.actual) / np.where(size > 0, size, np.nan), 0.5)


def inner_folds(history: History) -> Iterator[Fold]:
    seasons = history.frequency.per_year
    sample = history.for_entities(
        [history.entities[row] for row in evenly_spaced(len(history.entities), _FOLD_ENTITIES)]
    )
    for years in _YEARS_BACK[seasons > 1]:
        origin = history.origin - years * seasons
        counts = np.isfinite(sample.target.window(sample.target.start, origin)).sum(axis=-1)
        if entities := [
            name for name, count in zip(sample.entities, counts, strict=True) if count >= max(2 * seasons, 5)
        ]:
            earlier = sample.at(origin, entities)
            actual = sample.target.for_entities(entities).window(origin + 1, history.origin)
            yield Fold(earlier, project(earlier, years * seasons, sample.inputs), actual)


def mean_errors(by_fold: list[Floats], members: int, ahead: slice = slice(None)) -> Floats:
    """Each member's mean of errors given as (member, entity, horizon), over the cells that all forecast."""
    errors = np.concatenate(
        [np.zeros((members, 0)), *(fold[..., ahead].reshape(members, -1) for fold in by_fold)], axis=-1
    )
    return observed_mean(errors[:, np.isfinite(errors).all(axis=0)])


def earned_weights(prior: Floats, errors: Floats) -> Floats:
    """A member with 10% less error gets about half as much weight again. Without folds the prior stands."""
    weights = prior * (np.nan_to_num(errors) + 1e-9) ** -_SELECTIVITY
    return weights / weights.sum()
