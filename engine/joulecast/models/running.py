"""Runs a model with the options that every kind shares. Plans and wrapping models both come through here."""

from typing import Any

from joulecast.data.history import Futures, History
from joulecast.errors import Problem
from joulecast.models.base import Explanation, Model, Prediction
from joulecast.models.decomposition.wrapper import Decomposed


def fit(model: Model, history: History) -> Any:
    return _wrapped(model).fit(permitted(model, history))


def predict(model: Model, fitted: Any, history: History, futures: Futures) -> Prediction:
    history = permitted(model, history)
    return _wrapped(model).predict(fitted, history, futures.keeping(history.inputs))


def explain(model: Model, fitted: Any, history: History) -> Explanation:
    return _wrapped(model).explain(fitted, permitted(model, history))


def problems(model: Model, history: History) -> list[Problem]:
    return _wrapped(model).problems(permitted(model, history))


def permitted(model: Model, history: History) -> History:
    return history.keeping(model.input_names(history))


def _wrapped(model: Model) -> Model | Decomposed:
    return Decomposed(model, model.decompose) if model.decompose else model
