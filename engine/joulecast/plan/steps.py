"""The functions that tasks send to workers. They exchange values, never paths or connections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from joulecast.data.hierarchy import Tree
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats, Series
from joulecast.errors import Notice, UserError
from joulecast.evaluation.errors import ErrorModel, describe_errors
from joulecast.evaluation.intervals import intervals
from joulecast.models import running
from joulecast.models.base import CannotFit, Explanation, Model
from joulecast.periods import Ordinals
from joulecast.plan.outcome import Failed, Outcome
from joulecast.scenarios.defaults import default_paths

T = TypeVar("T")


def fit(model: Model, history: History) -> Any:
    return _attempt(lambda: running.fit(model, history))


def backtest(
    model: Model,
    fitted: Any,
    history: History,
    horizon: int,
    told: Mapping[str, Series],
    driven: Mapping[str, Series],
) -> Outcome:
    """One fold. Inputs take the values in `told`, or else the engine's projection."""
    paths = default_paths(history, horizon, told)
    futures = Futures(horizon, {name: path.with_values(path.values[None]) for name, path in paths.items()})
    return _predicted(model, fitted, history, futures, driven)


def predict(
    model: Model,
    fitted: Any,
    history: History,
    horizon: int,
    paths: Mapping[str, tuple[Sequence[Series], Ordinals]],
    driven: Mapping[str, Series],
) -> Outcome:
    """A batch of futures. `paths` has each input's distinct paths, and which of them each future takes."""
    inputs = {
        name: distinct[0].with_values(
            np.stack([each.values for each in distinct])[taken if len(distinct) > 1 else [0]]
        )
        for name, (distinct, taken) in paths.items()
    }
    size = max((len(series.values) for series in (*inputs.values(), *driven.values())), default=1)
    return _predicted(model, fitted, history, Futures(horizon, inputs, size), driven)


def explain(model: Model, fitted: Any, history: History) -> Explanation:
    if isinstance(fitted, Failed):
        return Explanation()
    explanation = _attempt(lambda: running.explain(model, fitted, history))
    if isinstance(explanation, Failed):
        text = f"The model's fit cannot be shown. {explanation.reason}"
        return Explanation(notices=(Notice("explanation", text, warning=True),))
    return explanation


def calibrate(outcomes: Sequence[Outcome], origins: Sequence[int], known: Series) -> ErrorModel | None:
    """Entities that had not begun are left out, so that they cannot sway the others' intervals."""
    begun = known.has_values
    chosen = known.for_entities(known.entities_where(begun)).until(known.end)
    errors = describe_errors([outcome.values[0, begun] for outcome in outcomes], origins, chosen)
    return errors.among(begun) if errors else None


def bound(
    errors: ErrorModel | None, outcome: Outcome, tree: Tree, actuals: Series | None
) -> tuple[Floats, Floats]:
    return intervals(errors, outcome.values, outcome.certain, tree, actuals)


def _predicted(
    model: Model, fitted: Any, history: History, futures: Futures, driven: Mapping[str, Series]
) -> Outcome:
    """`driven` holds the inputs that are other targets' forecasts."""
    inputs = dict(futures.inputs)
    for name, forecast in driven.items():
        first, last = history.inputs[name].start, history.origin + futures.horizon
        known = history.inputs[name].with_joint_shared().window(first, last)
        values = np.where(np.isfinite(known), known, forecast.window(first, last))
        inputs[name] = history.inputs[name].with_values(values, first)
    futures = replace(futures, inputs=dict(sorted(inputs.items())))
    prediction = fitted
    if not isinstance(fitted, Failed):
        prediction = _attempt(lambda: running.predict(model, fitted, history, futures))
    if isinstance(prediction, Failed):
        nothing = np.full((1, len(history.entities), futures.horizon), np.nan)
        return Outcome(nothing, dict.fromkeys(history.entities, prediction))
    broken = ~np.isfinite(prediction.values).all(axis=(0, 2))
    unexplained = "It gave no finite forecast. Check that this entity has values for every input."
    failures = {
        entity: Failed(prediction.failures.get(entity, unexplained))
        for entity in history.target.entities_where(broken)
    }
    return Outcome(np.where(broken[:, None], np.nan, prediction.values), failures, prediction.by_seed)


def _attempt(work: Callable[[], T]) -> T | Failed:
    """One model's failure is its own. Faults of the spec or of the machine stop the run."""
    try:
        return work()
    except CannotFit as error:
        return Failed(str(error))
    except (UserError, OSError, MemoryError):
        raise
    except Exception as error:
        return Failed(f"It stopped with {type(error).__name__}: {error}", crashed=True)
