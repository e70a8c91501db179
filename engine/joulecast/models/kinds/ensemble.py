"""A combination of any models."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple, cast

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeFloat, model_validator

from joulecast.cache import remember
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.errors import Problem, nearest
from joulecast.models import running
from joulecast.models.base import CannotFit, Explanation, Model, Prediction
from joulecast.models.demand.folds import Fold, earned_weights, inner_folds, mean_errors
from joulecast.spec.models import AnyModel


class Fits(NamedTuple):
    members: list[Any]
    weights: Floats
    errors: Floats


class Ensemble(Model):
    kind: Literal["ensemble"] = "ensemble"
    members: tuple[AnyModel, ...] = Field(min_length=2, max_length=50)
    weights: Literal["equal", "median", "inner_folds"] | tuple[NonNegativeFloat, ...] = "equal"
    """How to combine: or one number per member."""

    @model_validator(mode="after")
    def _has_a_weight_each(self) -> "Ensemble":
        count = len(self.members)
        if isinstance(self.weights, tuple) and (len(self.weights) != count or not any(self.weights)):
            raise ValueError(f"Give one weight for each of the {count} members, not all zero.")
        return self

    @property
    def _models(self) -> list[Model]:
        """The ensemble's `train_from` holds for members without their own."""
        return [
            cast(Model, each.model_copy(update={"train_from": each.train_from or self.train_from}))
            for each in self.members
        ]

    def input_names(self, history: History) -> list[str]:
        used = {name for model in self._models for name in model.input_names(history)}
        return [name for name in super().input_names(history) if name in used]

    def fit(self, history: History) -> Fits:
        count = len(self.members)
        folds = inner_folds(history) if self.weights == "inner_folds" else ()
        errors = mean_errors(
            [np.array([_errors(model, fold) for model in self._models]) for fold in folds], count
        )
        prior = np.array(self.weights) if isinstance(self.weights, tuple) else np.ones(count)
        return Fits([_fit(model, history) for model in self._models], earned_weights(prior, errors), errors)

    def predict(self, fitted: Fits, history: History, futures: Futures) -> Prediction:
        values, failures = [], dict[str, str]()
        for model, fit in zip(self._models, fitted.members, strict=True):
            prediction = running.predict(model, fit, history, futures)
            values.append(prediction.values)
            failures |= {
                entity: f"Member `{model.kind}`: {why}" for entity, why in prediction.failures.items()
            }
        return Prediction(self._combined(values, fitted.weights), failures)

    def _combined(self, values: list[Floats], weights: Floats) -> Floats:
        stacked = np.stack(np.broadcast_arrays(*values))
        return np.median(stacked, axis=0) if self.weights == "median" else np.tensordot(weights, stacked, 1)

    def explain(self, fitted: Fits, history: History) -> Explanation:
        parts = [
            running.explain(model, fit, history)
            for model, fit in zip(self._models, fitted.members, strict=True)
        ]
        used = {
            name
            for model, part, weight in zip(self._models, parts, fitted.weights, strict=True)
            for name in model.input_names(history)
            if weight and name not in part.ignored_inputs
        }
        fits = [part.fitted for part in parts if part.fitted is not None]
        members = {
            "member": [model.kind for model in self.members],
            "weight": np.nan if self.weights == "median" else fitted.weights,
            "inner_error": 100 * fitted.errors,
        }
        return Explanation(
            self._combined(fits, fitted.weights) if len(fits) == len(parts) else None,
            next((part.normalised for part in parts if part.normalised is not None), None),
            {"members": pd.DataFrame(members)},
            tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
            tuple(name for name in history.inputs if name not in used),
        )

    def problems(self, history: History) -> list[Problem]:
        known = history.names
        problems = []
        for at, model in enumerate(self._models):
            found = [
                Problem(
                    f"'{name}' is not an input of this ensemble.", nearest(name, sorted(known)), ("inputs",)
                )
                for name in model.inputs or ()
                if name not in known
            ]
            problems += [
                replace(each, key=("members", at, *each.key))
                for each in found or running.problems(model, history)
            ]
        return problems


def _fit(model: Model, history: History) -> Any:
    return remember(
        ("member", model, running.permitted(model, history)), partial(running.fit, model, history)
    )


def _errors(model: Model, fold: Fold) -> Floats:
    try:
        return fold.errors(
            running.predict(model, _fit(model, fold.history), fold.history, fold.futures).values[0]
        )
    except CannotFit:
        return np.full(fold.actual.shape, np.nan)
