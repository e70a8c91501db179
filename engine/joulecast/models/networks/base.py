"""The options and the training that `gru` and `lstm` share."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from joulecast.data.history import History
from joulecast.data.scale import Scale
from joulecast.data.series import Flags, Floats
from joulecast.errors import Problem
from joulecast.models.base import CannotFit, Model, Prediction
from joulecast.models.networks.layers import WINDOWS_AT_ONCE, Inputs, Network
from joulecast.models.networks.training import Examples, Loss, Optimizer, Schedule, Trained, train

Lookback = Annotated[int, Field(ge=1, le=240)]
DEFAULT_UPDATES = 1500
PATIENT_UPDATES = 150
FEWEST_PERIODS = 3


@dataclass(frozen=True)
class Ensemble:
    """One network, trained from several seeds."""

    network: Network
    members: list[Trained]

    def outputs(self, inputs: Inputs, axes: int) -> Floats:
        """(seed, ...), for rows with `axes` axes. An array with one more in front differs by seed."""

        def own(array: Any, seed: int, trailing: int) -> Any:
            return array[seed % len(array)] if array.ndim > axes + trailing else array

        outputs = []
        for seed, member in enumerate(self.members):
            sequences = tuple(own(sequence, seed, 2) for sequence in inputs.sequences)
            mine = Inputs(sequences, own(inputs.direct, seed, 1), own(inputs.entity, seed, 0))
            outputs.append(np.array(self.network.outputs(member.weights, mine), np.float64, ndmin=axes))
        return np.stack(outputs)

    def fitted_values(self, examples: Examples, scaled: Floats, scale: Scale, unit: Floats) -> Floats:
        errors = np.full((len(self.members), *scaled.shape), np.nan)
        runs = (slice(at, at + WINDOWS_AT_ONCE) for at in range(0, len(examples.wanted), WINDOWS_AT_ONCE))
        outputs = np.hstack([self.outputs(examples.inputs.rows(run), axes=1) for run in runs])
        errors[:, examples.cells] = outputs - examples.wanted
        return scale.values(scaled + errors * unit).mean(axis=0)

    def table(self) -> pd.DataFrame:
        rows = [
            (seed, member.best_epoch, member.untrained_loss, member.validation_loss)
            for seed, member in enumerate(self.members, 1)
        ]
        return pd.DataFrame(rows, columns=["seed", "best_epoch", "untrained_loss", "validation_loss"])


class NetworkModel(Model):
    units: int = Field(32, ge=1, le=512)
    """Cells in each recurrent branch."""
    optimizer: Optimizer = "adam"
    loss: Loss = "mae"
    learning_rate: float = Field(0.003, gt=0, le=1)
    epochs: int | None = Field(None, ge=1, le=100_000)
    """The most passes over the training rows. By default about 1,500 updates, and at least 10 passes."""
    patience: int | None = Field(None, ge=1, le=100_000)
    """Stop after this many epochs without a better validation loss. Stated `epochs` all run by default."""
    batch_size: int | None = Field(None, ge=1, le=8192)
    """By default 32, or 128 where there are over 1,000 training rows."""
    validation: float = Field(0.2, gt=0, le=0.5)
    """The share of the training periods, the latest, that chooses the best epoch."""
    averaging: float = Field(0, ge=0, lt=1)
    """Forecast with a running average of the weights, of which each update keeps this share."""
    refit: bool = False
    """Once validation has chosen the number of epochs, train again on all periods, the latest included."""
    seeds: int = Field(3, ge=1, le=100)
    """How many networks to train. The forecast is their mean."""

    def problems(self, history: History) -> list[Problem]:
        if history.inputs or self.sees_own_history(history):
            return []
        fix = f"Declare `drivers`, or let it read the target's past with `inputs: [{history.target.name}]`."
        return [Problem(f"This {self.kind} has no input.", fix, ("kind",))]

    def require_inputs(self, history: History) -> None:
        for problem in self.problems(history):
            raise CannotFit(f"{problem.what} {problem.fix}")

    def require_periods(self, history: History, rows: Flags) -> None:
        if (count := rows.any(axis=0).sum()) < FEWEST_PERIODS:
            raise CannotFit(
                f"A network needs at least {FEWEST_PERIODS} {history.frequency.noun}s to learn from, after "
                f"the first year, and has {count}. Supply more history or move `train_from` back."
            )

    def examples(
        self, history: History, scale: Scale, inputs: Inputs, wanted: Floats, rows: Flags, unit: Floats
    ) -> Examples:
        """`wanted` is (entity, period) in multiples of `unit` on `scale`. `inputs` holds its `rows`."""
        periods = np.broadcast_to(history.target.periods, rows.shape)[rows]
        distinct = np.unique(periods)
        importance: Floats = np.ones(len(periods))
        if self.loss == "mape":
            actual = np.abs(history.target.values)
            if not actual[rows].all():
                raise CannotFit("`loss: mape` is undefined where the target is 0. Use `loss: mae`.")
            # An error in logs is a relative error already.
            importance = (unit * np.where(scale.logged, 1, scale.size / np.where(rows, actual, 1)))[rows]
            importance /= importance.mean()
        validates = periods >= distinct[-ceil(self.validation * len(distinct))]
        return Examples(inputs, wanted[rows], importance, validates, rows)

    def schedule(self, examples: Examples) -> Schedule:
        rows = int((~examples.validates).sum())
        batch_size = self.batch_size or (128 if rows > 1000 else 32)
        batches = ceil(rows / batch_size)
        epochs = self.epochs or max(10, DEFAULT_UPDATES // batches)
        patience = self.patience or self.epochs or max(5, PATIENT_UPDATES // batches)
        return Schedule(
            self.optimizer, self.loss, self.learning_rate, batch_size, epochs, patience,
            self.averaging, self.refit,
        )  # fmt: skip

    def trained(self, history: History, network: Network, examples: Examples) -> Ensemble:
        seeds = [self.seed(history, member) for member in range(self.seeds)]
        return Ensemble(network, train(network, self.schedule(examples), examples, seeds))


def mean_of_seeds(history: History, by_seed: Floats) -> Prediction:
    """`by_seed` is (seed, batch, entity, horizon)."""
    too_short = (
        np.isfinite(history.target.with_joint_shared().values).sum(axis=1) < history.frequency.per_year
    )
    failed = np.asarray(too_short | ~np.isfinite(by_seed).all(axis=(0, 1, 3)))
    by_seed = np.where(failed[:, None], np.nan, by_seed)
    why = "The network has too little of this entity's history to start from. Supply at least a year of it."
    failures = dict.fromkeys(history.target.entities_where(failed), why)
    return Prediction(by_seed.mean(axis=0), failures, by_seed)
