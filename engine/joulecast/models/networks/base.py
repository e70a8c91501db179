"""The options and the training that `gru` and `lstm` share."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from joulecast.data.history import History
from joulecast.data.series import Flags, Floats
from joulecast.errors import Problem
from joulecast.models.base import CannotFit, Model, Prediction
from joulecast.models.networks.layers import Inputs, Network
from joulecast.models.networks.scaling import Relative
from joulecast.models.networks.training import Examples, Loss, Optimizer, Schedule, Trained, train

Lookback = Annotated[int, Field(ge=1, le=240)]
DEFAULT_UPDATES = 1500
FEWEST_PERIODS = 3


@dataclass(frozen=True)
class Ensemble:
    """One network, trained from several seeds."""

    network: Network
    members: list[Trained]

    def fitted_values(self, examples: Examples, actual: Floats, scale: Relative, unit: Floats) -> Floats:
        outputs = [self.network.outputs(member.weights, examples.inputs) for member in self.members]
        errors = np.full((len(outputs), *actual.shape), np.nan)
        errors[:, examples.cells] = outputs - examples.wanted
        return scale.undo(scale.apply(actual) + errors * unit).mean(axis=0)

    def table(self) -> pd.DataFrame:
        rows = [
            (seed, member.best_epoch, member.validation_loss) for seed, member in enumerate(self.members, 1)
        ]
        return pd.DataFrame(rows, columns=["seed", "best_epoch", "validation_loss"])


class NetworkModel(Model):
    units: int = Field(32, ge=1, le=512)
    """Cells in each recurrent branch."""
    optimizer: Optimizer = "adam"
    loss: Loss = "mae"
    learning_rate: float = Field(0.003, gt=0, le=1)
    epochs: int | None = Field(None, ge=1, le=100_000)
    """The most passes over the training rows. By default about 1,500 updates, and at least 10 passes."""
    patience: int | None = Field(None, ge=1, le=100_000)
    """Stop after this many epochs without a better validation loss."""
    batch_size: int | None = Field(None, ge=1, le=8192)
    """By default 32, or 128 where there are over 1,000 training rows."""
    validation: float = Field(0.2, gt=0, le=0.5)
    """The share of the training periods, the latest, that chooses the best epoch."""
    weight_decay: float = Field(0, ge=0, le=1)
    """Each update shrinks the weights by this share of the learning rate."""
    averaging: float = Field(0, ge=0, lt=1)
    """Forecast with a running average of the weights, of which each update keeps this share."""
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
                f"A network needs at least {FEWEST_PERIODS} {history.frequency.noun}s to learn from, after the "
                f"first year, and has {count}. Supply more history or move `train_from` back."
            )

    def examples(
        self, history: History, scale: Relative, inputs: Inputs, wanted: Floats, rows: Flags, unit: Floats
    ) -> Examples:
        """`wanted` is (entity, period) in multiples of `unit` on `scale`. `inputs` holds its `rows`."""
        periods = np.broadcast_to(history.target.periods, rows.shape)[rows]
        distinct = np.unique(periods)
        importance = np.ones(len(periods))
        if self.loss == "mape":
            importance = (unit * scale.as_share(history.target.values))[rows]
            if not np.isfinite(importance).all():
                raise CannotFit("`loss: mape` is undefined where the target is 0. Use `loss: mae`.")
            importance /= importance.mean()
        validates = periods >= distinct[-ceil(self.validation * len(distinct))]
        return Examples(inputs, wanted[rows], importance, validates, rows)

    def schedule(self, examples: Examples) -> Schedule:
        rows = int((~examples.validates).sum())
        batch_size = self.batch_size or (128 if rows > 1000 else 32)
        epochs = self.epochs or max(10, DEFAULT_UPDATES // ceil(rows / batch_size))
        return Schedule(
            self.optimizer, self.loss, self.learning_rate, batch_size, epochs, self.patience or epochs,
            self.averaging, self.weight_decay,
        )  # fmt: skip

    def trained(self, history: History, network: Network, examples: Examples) -> Ensemble:
        seeds = [self.seed(history, member) for member in range(self.seeds)]
        return Ensemble(network, train(network, self.schedule(examples), examples, seeds))


def mean_of_seeds(history: History, by_seed: Floats) -> Prediction:
    """`by_seed` is (seed, batch, entity, horizon)."""
    failed = ~np.isfinite(by_seed).all(axis=(0, 1, 3))
    by_seed = np.where(failed[:, None], np.nan, by_seed)
    why = "The network has too little of this entity's history to start from. Supply at least a year of it."
    failures = {entity: why for entity, fails in zip(history.entities, failed, strict=True) if fails}
    return Prediction(by_seed.mean(axis=0), failures, by_seed)
