"""The base of models that treat each entity alone, so that one entity's failure is only its own."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.models.base import CannotFit, Explanation, Model, Prediction


class PerEntityModel(Model):
    pools_entities: ClassVar[bool] = False

    @abstractmethod
    def fit_entity(self, history: History) -> Any:
        """`history` has one entity, and starts at that entity's first value."""

    @abstractmethod
    def predict_entity(self, fitted: Any, history: History, futures: Futures) -> Floats:
        """(batch, horizon), or (horizon,) if the futures make no difference."""

    def explain_entity(self, fitted: Any, history: History) -> Explanation:
        return Explanation()

    def fit(self, history: History) -> list[Any]:
        fits: list[Any] = []
        for single in _one_by_one(history):
            try:
                fits.append(self.fit_entity(single))
            except (CannotFit, np.linalg.LinAlgError) as error:
                fits.append(CannotFit(str(error)))
        return fits

    def predict(self, fitted: list[Any], history: History, futures: Futures) -> Prediction:
        values = np.full((futures.distinct, len(fitted), futures.horizon), np.nan)
        failures = {}
        for row, (fit, single) in enumerate(zip(fitted, _one_by_one(history), strict=True)):
            try:
                if isinstance(fit, CannotFit):
                    raise CannotFit(str(fit))
                values[:, row] = self.predict_entity(fit, single, futures.for_entities(single.entities))
            except CannotFit as error:
                failures[single.entities[0]] = str(error)
        return Prediction(values, failures)

    def explain(self, fitted: list[Any], history: History) -> Explanation:
        values = np.full(history.target.values.shape, np.nan)
        tables: dict[str, list[pd.DataFrame]] = {}
        notices = []
        ignored = set(history.inputs)
        for row, (fit, single) in enumerate(zip(fitted, _one_by_one(history), strict=True)):
            if isinstance(fit, CannotFit):
                continue
            entity, part = single.entities[0], self.explain_entity(fit, single)
            if part.fitted is not None:
                values[row, single.target.start - history.target.start :] = part.fitted[0]
            for name, table in part.tables.items():
                tables.setdefault(name, []).append(table.assign(entity=entity)[["entity", *table.columns]])
            ignored &= set(part.ignored_inputs)
            notices += [replace(notice, entity=entity) for notice in part.notices]
        joined = {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}
        return Explanation(
            values, tables=joined, notices=tuple(notices), ignored_inputs=tuple(sorted(ignored))
        )


def _one_by_one(history: History) -> Iterator[History]:
    for entity in history.entities:
        single = history.for_entities([entity])
        yield replace(single, target=single.target.until(history.origin))
