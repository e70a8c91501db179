"""The base of the models that statsforecast fits to one series at a time."""

import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from joulecast.data.gaps import seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.series import Floats
from joulecast.models.base import CannotFit
from joulecast.models.per_entity import Account, PerEntityModel


class StatsforecastModel(PerEntityModel):
    uses_drivers: ClassVar[bool] = False
    uses_weather: ClassVar[bool] = False

    @abstractmethod
    def estimator(self, season_length: int) -> Any: ...

    def fit_entity(self, history: History) -> Any:
        """The fitted estimator with the series it saw, or None for a series that never moves."""
        values, _ = self._unbroken(history)
        if not np.ptp(values):
            return None
        with self._explaining(values):
            return self.estimator(history.frequency.per_year).fit(values), values

    def predict_entity(self, fitted: Any, history: History, futures: Futures) -> Floats:
        values, missing_at_end = self._unbroken(history)
        if fitted is None:
            return np.full(futures.horizon, values[-1])
        (estimator, seen), steps = fitted, missing_at_end + futures.horizon
        with self._explaining(values):
            result = (
                estimator.predict(steps) if np.array_equal(seen, values) else estimator.forward(values, steps)
            )
        return result["mean"][missing_at_end:]

    def explain_entity(self, fitted: Any, history: History) -> Account:
        values, missing_at_end = self._unbroken(history)
        in_sample = values if fitted is None else fitted[0].predict_in_sample()["fitted"]
        padding = (len(history.target.periods) - len(values) - missing_at_end, missing_at_end)
        padded = np.pad(in_sample.astype(np.float64), padding, constant_values=np.nan)
        return Account(np.where(self.trainable(history)[0], padded, np.nan))

    def _unbroken(self, history: History) -> tuple[Floats, int]:
        """The series with its gaps bridged, and how many periods before the origin it stops."""
        shared = replace(history, target=history.target.with_joint_shared())
        usable = np.flatnonzero(self.trainable(shared)[0])
        if not len(usable):
            raise CannotFit("There are no values to train on. Move `train_from` earlier.")
        values = shared.target.values[0]
        bridged = seasonally_interpolated(values[usable[0] : usable[-1] + 1], history.frequency.per_year)
        return bridged, len(values) - 1 - int(usable[-1])

    @contextmanager
    def _explaining(self, values: Floats) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except Exception as error:  # statsforecast raises bare Exception for a series that it cannot fit
            reason = f"`{self.kind}` cannot fit these {len(values)} values ({error})."
            raise CannotFit(f"{reason} Supply a longer history, or choose another model.") from None
