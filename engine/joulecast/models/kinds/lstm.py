"""The monthly study's network: one for all entities, with a masked LSTM branch per frequency."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from joulecast.data.history import Futures, History
from joulecast.data.series import Flags, Floats, Series
from joulecast.models.base import Explanation, Prediction
from joulecast.models.calendar import period_lengths
from joulecast.models.networks.base import Ensemble, Lookback, NetworkModel, mean_of_seeds
from joulecast.models.networks.features import Reader, runs_of_origins
from joulecast.models.networks.layers import Inputs, Network
from joulecast.models.networks.training import Examples

TRUSTED_YEARS = 10
"""The time constant of the corrections of a network that halves the baseline's loss."""
LEAST_TRUST = 0.02  # below it the network is not worth running
HALF_LIFE = 0.3
"""A training row counts half as much for each such share of the history that lies after it."""


@dataclass(frozen=True)
class FittedLstm:
    reader: Reader
    ensemble: Ensemble

    def trust(self, history: History, horizon: int) -> Floats:
        """How much of the network's correction counts at each step.

        Each step builds on the last, so a correction that is mostly chance would add up to a false trend.
        It fades, the more slowly the more of the baseline's validation loss the network removed.
        """
        before = sum(member.untrained_loss for member in self.ensemble.members)
        after = sum(member.validation_loss for member in self.ensemble.members)
        periods = TRUSTED_YEARS * history.frequency.per_year * (before - after) / max(after, 1e-12)
        fading = np.exp(-np.arange(horizon) / max(periods, 1e-3))
        return np.ones(horizon) if self.reader.line else np.where(fading > LEAST_TRUST, fading, 0)


class Lstm(NetworkModel):
    kind: Literal["lstm"] = "lstm"
    lookback: Lookback = 24
    """The length of the window, in the target's periods."""
    units: int = Field(16, ge=1, le=512)
    """Cells in each frequency's branch."""
    hidden: int = Field(32, ge=1, le=1024)
    """The width of the perceptron."""
    validation: float = Field(0.3, gt=0, le=0.5)
    """The share of the training periods, the latest, that chooses the best epoch."""
    averaging: float = Field(0.98, ge=0, lt=1)
    """Forecast with a running average of the weights, of which each update keeps this share."""
    refit: bool = True
    """Once validation has chosen the number of epochs, train again on all periods, the latest included."""

    def fit(self, history: History) -> FittedLstm:
        self.require_inputs(history)
        rows = self._rows(history)
        self.require_periods(history, rows)
        reader = Reader.of(history, self.lookback, self.sees_own_history(history), rows)
        examples = self.training_examples(history, reader)
        branches = tuple(steps.shape[1:] for steps in examples.inputs.sequences)
        network = Network(
            "lstm", self.units, branches, examples.inputs.direct.shape[1], self.hidden, len(history.entities)
        )
        return FittedLstm(reader, self.trained(history, network, examples))

    def training_examples(self, history: History, reader: Reader) -> Examples:
        departures, parts, errors_by_run = reader.departures(history.inputs), [], []
        for origins in runs_of_origins(history):
            errors, own = reader.in_sample(history, origins)
            errors_by_run.append(errors)
            parts.append(reader.read(history, origins, own, departures))
        errors, inputs = np.hstack(errors_by_run), Inputs.joined(parts, axis=1)
        del parts
        rows = self._rows(history) & np.isfinite(errors)
        examples = self.examples(
            history, reader.scale, inputs.rows(rows), errors / reader.unit, rows, reader.unit
        )
        age = rows.shape[1] - np.nonzero(rows)[1]
        importance = examples.importance * 0.5 ** (age / (HALF_LIFE * age.max()))
        return examples._replace(importance=importance / importance.mean())

    def predict(self, fitted: FittedLstm, history: History, futures: Futures) -> Prediction:
        reader, periods = fitted.reader, history.future_periods(futures.horizon)
        reach = reader.reach(history)
        span = np.arange(periods[0] - reach, periods[-1] + 1)
        effect = reader.responses.effect(history, reader.departures(futures.inputs), span)
        effect = effect.reshape(1, -1, *effect.shape[-2:])  # (seed, batch, entity, period)
        past = reader.past(history, periods[:1] - 1, effect[..., None, :reach])
        paths = {name: _as_known_then(futures.inputs[name], history) for name in reader.inputs}
        departures, steps = reader.departures(paths), []
        for origins, trust in zip(periods[:, None] - 1, fitted.trust(history, futures.horizon), strict=True):
            expected, own = past.baseline(origins)
            if trust:
                outputs = fitted.ensemble.outputs(reader.read(history, origins, own, departures), axes=3)
                expected = expected + trust * outputs * reader.unit
            steps.append(expected)
            past = past.followed_by(steps[-1])
        rates = reader.scale.values(np.concatenate(steps, axis=-1) + effect[..., reach:])
        return mean_of_seeds(history, rates * period_lengths(history, periods[0], periods[-1]))

    def explain(self, fitted: FittedLstm, history: History) -> Explanation:
        reader = fitted.reader
        examples = self.training_examples(history, reader)
        rates = fitted.ensemble.fitted_values(
            examples, reader.scaled(history).values, reader.scale, reader.unit
        )
        tables = {"training": fitted.ensemble.table()}
        if drivers := reader.responses.drivers:
            tables["responses"] = pd.DataFrame(
                {"variable": list(drivers), "coefficient": list(drivers.values())}
            )
        return Explanation(
            rates * period_lengths(history, history.target.start, history.origin),
            tables=tables,
            ignored_inputs=tuple(name for name in history.inputs if name not in reader.inputs),
        )

    def _rows(self, history: History) -> Flags:
        return self.trainable(history) & (history.observed.cumsum(axis=1) > history.frequency.per_year)


def _as_known_then(path: Series, history: History) -> Series:
    """A future's path, with the gaps that training met where the engine has since put estimates."""
    known = history.inputs[path.name]
    due = path.periods <= known.release_lag.last_published(known.frequency, history.day_known(history.origin))
    return path.with_values(np.where(due, known.window(path.start, path.end), path.values))
