"""The base of models that treat each entity alone, so that one entity's failure is only its own."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.errors import Notice
from joulecast.models.base import CannotFit, Explanation, Model, Prediction

Columns = Mapping[str, Collection[Any]]


@dataclass(frozen=True)
class Account:
    """One entity's part of an `Explanation`."""

    fitted: Floats | None = None
    """(period,)"""
    tables: Mapping[str, Columns] = field(default_factory=dict)
    """Plain columns, since making a DataFrame takes longer than fitting most models."""
    notices: Sequence[Notice] = ()
    ignored_inputs: Collection[str] = ()


class PerEntityModel(Model):
    pools_entities: ClassVar[bool] = False

    @abstractmethod
    def fit_entity(self, history: History) -> Any:
        """`history` has one entity, and starts at that entity's first value."""

    @abstractmethod
    def predict_entity(self, fitted: Any, history: History, futures: Futures) -> Floats:
        """(batch, horizon), or (horizon,) if the futures make no difference."""

    def explain_entity(self, fitted: Any, history: History) -> Account:
        return Account()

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
        tables: dict[str, dict[str, Columns]] = {}
        notices = []
        ignored = set(history.inputs)
        for row, (fit, single) in enumerate(zip(fitted, _one_by_one(history), strict=True)):
            if isinstance(fit, CannotFit):
                continue
            entity, part = single.entities[0], self.explain_entity(fit, single)
            if part.fitted is not None:
                values[row, single.target.start - history.target.start :] = part.fitted
            for name, table in part.tables.items():
                tables.setdefault(name, {})[entity] = table
            ignored &= set(part.ignored_inputs)
            notices += [replace(notice, entity=entity) for notice in part.notices]
        joined = {name: _joined(parts) for name, parts in tables.items()}
        return Explanation(
            values, tables=joined, notices=tuple(notices), ignored_inputs=tuple(sorted(ignored))
        )


def _joined(parts: Mapping[str, Columns]) -> pd.DataFrame:
    names = list(next(iter(parts.values())))
    entities = [entity for entity, part in parts.items() for _ in part[names[0]]]
    columns = {name: [value for part in parts.values() for value in part[name]] for name in names}
    return pd.DataFrame({"entity": entities, **columns})


def _one_by_one(history: History) -> Iterator[History]:
    for entity in history.entities:
        single = history.for_entities([entity])
        yield replace(single, target=single.target.until(history.origin))
