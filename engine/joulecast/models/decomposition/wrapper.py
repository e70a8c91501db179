"""The model that `decompose` wraps around another."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.errors import Problem, Problems
from joulecast.models.base import Explanation, Model, Prediction
from joulecast.models.decomposition import x13
from joulecast.models.decomposition.parts import Parts, decomposed
from joulecast.spec.models import Decompose

STUDY_PARTS = ("trend", "seasonal", "irregular")


@dataclass(frozen=True)
class FittedParts:
    entities: list[str]
    """Those that could be decomposed, which are all that the inner model has met."""
    fits: dict[str, Any]
    failures: dict[str, str]


@dataclass(frozen=True)
class Decomposed:
    inner: Model
    options: Decompose

    def fit(self, history: History) -> FittedParts:
        parts = decomposed(history, self.options.method)
        entities = [entity for entity in history.entities if entity not in parts.failures]
        histories = self._histories(history, parts, entities)
        return FittedParts(
            entities, {name: self.inner.fit(part) for name, part in histories.items()}, parts.failures
        )

    def predict(self, fitted: FittedParts, history: History, futures: Futures) -> Prediction:
        parts = decomposed(history, self.options.method, futures.horizon)
        failures = fitted.failures | parts.failures
        if not fitted.entities:
            return Prediction(np.full((1, len(history.entities), futures.horizon), np.nan), failures)
        futures = futures.for_entities(fitted.entities)
        predictions = [
            self.inner.predict(fitted.fits[name], part, futures)
            for name, part in self._histories(history, parts, fitted.entities).items()
        ]
        shift = parts.ahead(self._left_out(parts))

        def restored(arrays: list[Floats]) -> Floats:
            return parts.restored(_for_all(sum(arrays[1:], arrays[0]), fitted.entities, history), shift)

        seeds = [prediction.by_seed for prediction in predictions if prediction.by_seed is not None]
        for prediction in predictions:
            failures = prediction.failures | failures
        values = restored([prediction.values for prediction in predictions])
        return Prediction(values, failures, restored(seeds) if len(seeds) == len(predictions) else None)

    def explain(self, fitted: FittedParts, history: History) -> Explanation:
        if not fitted.entities:
            return Explanation()
        parts = decomposed(history, self.options.method)
        histories = self._histories(history, parts, fitted.entities)
        inner = {name: self.inner.explain(fitted.fits[name], part) for name, part in histories.items()}

        def restored(arrays: list[Floats | None]) -> Floats | None:
            if any(array is None for array in arrays):
                return None
            return parts.restored(
                _for_all(np.sum(np.array(arrays), axis=0), fitted.entities, history), self._left_out(parts)
            )

        tables: dict[str, list[pd.DataFrame]] = {}
        for part, explanation in inner.items():
            for name, table in explanation.tables.items():
                tables.setdefault(name, []).append(table.assign(part=part))
        return Explanation(
            restored([each.fitted for each in inner.values()]),
            restored([each.normalised for each in inner.values()]),
            {name: pd.concat(each, ignore_index=True) for name, each in tables.items()}
            | {"decomposition": _table(history, parts)},
            tuple(dict.fromkeys(notice for each in inner.values() for notice in each.notices)),
            tuple(
                name for name in history.inputs if all(name in each.ignored_inputs for each in inner.values())
            ),
        )

    def problems(self, history: History) -> list[Problem]:
        problems = Problems(self.inner.problems(history))
        if history.frequency.per_year == 1:
            problems.append(
                Problem("An annual target has no seasons to split.", "Remove `decompose`.", ("decompose",))
            )
        elif self.options.method == "x13":
            with problems.gather():
                x13.program()
        return problems

    def _histories(self, history: History, parts: Parts, entities: list[str]) -> dict[str, History]:
        """What the inner model forecasts. The calendar's effects are out, and must not be taken out twice."""
        if not entities:
            return {}
        if self.options.parts == "each":
            targets = {name: parts.amounts[name] for name in STUDY_PARTS}
        else:
            targets = {"adjusted": parts.adjusted}
        plain = history.calendar.model_copy(
            update={"holidays": {}, "month_length": False, "working_days": False}
        )
        whole = replace(history, calendar=plain)
        return {
            name: replace(whole, target=history.target.with_values(values)).for_entities(entities)
            for name, values in targets.items()
        }

    def _left_out(self, parts: Parts) -> Floats:
        return parts.holiday_shift + (0 if self.options.parts == "each" else parts.seasonal_shift)


def _for_all(values: Floats, entities: list[str], history: History) -> Floats:
    whole = np.full((*values.shape[:-2], len(history.entities), values.shape[-1]), np.nan)
    whole[..., np.isin(history.entities, entities), :] = values
    return whole


def _table(history: History, parts: Parts) -> pd.DataFrame:
    amounts = {"observed": parts.observed} | parts.amounts
    rows, steps = np.nonzero(np.isfinite(amounts["trend"]))
    labels = {
        "entity": np.array(history.entities, dtype=object)[rows],
        "period": history.frequency.labels(history.target.start + steps),
    }
    return pd.DataFrame(labels | {name: values[rows, steps] for name, values in amounts.items()})
