"""The design matrix that `linear` and `svr` share: one regression per entity, on levels."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from typing import Any, ClassVar

import numpy as np

from joulecast.data.gaps import carried_forward, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.resample import at_frequency
from joulecast.data.series import Flags, Floats, Series
from joulecast.errors import listing
from joulecast.models.base import CannotFit
from joulecast.models.calendar import calendar_regressors
from joulecast.models.per_entity import Account, PerEntityModel
from joulecast.periods import Frequency
from joulecast.spec.calendar import Calendar


@dataclass(frozen=True)
class Regression:
    terms: tuple[str, ...]
    """The columns that vary in the training rows. The others cannot be told from the constant."""
    solution: Any


class RegressionModel(PerEntityModel):
    uses_own_history: ClassVar[bool] = False
    block_size: ClassVar[int] = 256

    @abstractmethod
    def solve(self, columns: Floats, target: Floats, terms: tuple[str, ...]) -> Any: ...

    @abstractmethod
    def evaluate(self, solution: Any, columns: Floats) -> Floats:
        """From (row, term) to (row,)."""

    def rows_needed(self, terms: int) -> int:
        return 2

    def describe(self, fitted: Regression, design: Floats, target: Floats, history: History) -> Account:
        """Tables and notices about a fit to these rows."""
        return Account()

    def fit_entity(self, history: History) -> Regression:
        columns, rows = self._training(history)
        if len(target := history.target.values[0, rows]) < (needed := self.rows_needed(len(columns))):
            absent = [name for name in history.inputs if np.isnan(columns[name]).all()]
            if absent:
                raise CannotFit(f"There are no data for {listing(absent)}. Supply them, or shorten `inputs`.")
            raise CannotFit(
                f"`{self.kind}` needs {needed} complete rows for {len(columns)} terms, and {len(target)} are "
                "present. Supply more periods, or list fewer `inputs`."
            )
        design = _stacked(columns, tuple(columns), rows.shape)[rows]
        varies = np.ptp(design, axis=0) > 0
        terms = tuple(compress(columns, varies))
        return Regression(terms, self.solve(design.compress(varies, axis=1), target, terms))

    def predict_entity(self, fitted: Regression, history: History, futures: Futures) -> Floats:
        first, last = history.origin + 1, history.origin + futures.horizon
        shape = (futures.distinct, futures.horizon)
        columns = self._columns(history, futures.inputs, first, last)
        lags = {name: lag for name, lag in self._lags(history).items() if name in fitted.terms}
        if not lags:
            design = _stacked(columns, fitted.terms, shape).reshape(shape[0] * shape[1], -1)
            return self.evaluate(fitted.solution, design).reshape(shape)
        past = history.target.with_joint_shared().values[0]
        past = carried_forward(seasonally_interpolated(past, history.frequency.per_year))
        path = np.concatenate([np.tile(past, (shape[0], 1)), np.empty(shape)], axis=-1)
        for step in range(futures.horizon):
            now = {name: values[..., step] for name, values in columns.items()}
            now |= {name: path[:, len(past) + step - lag] for name, lag in lags.items()}
            path[:, len(past) + step] = self.evaluate(fitted.solution, _stacked(now, fitted.terms, shape[:1]))
        return path[:, len(past) :]

    def explain_entity(self, fitted: Regression, history: History) -> Account:
        columns, rows = self._training(history)
        design, values = _stacked(columns, fitted.terms, rows.shape)[rows], np.full(rows.shape, np.nan)
        values[rows] = self.evaluate(fitted.solution, design)
        account = self.describe(fitted, design, history.target.values[0, rows], history)
        return replace(account, fitted=values, ignored_inputs=history.inputs.keys() - fitted.terms)

    def _training(self, history: History) -> tuple[dict[str, Floats], Flags]:
        target = history.target
        columns = self._columns(history, history.inputs, target.start, target.end)
        past = target.with_joint_shared()
        columns |= {
            name: past.window(target.start - lag, target.end - lag)[0]
            for name, lag in self._lags(history).items()
        }
        return columns, np.all([self.trainable(history)[0], *map(np.isfinite, columns.values())], axis=0)

    def _columns(
        self, history: History, inputs: dict[str, Series], first: int, last: int
    ) -> dict[str, Floats]:
        frequency = history.frequency
        columns = {
            name: at_frequency(series.with_joint_shared(), frequency).window(first, last)[..., 0, :]
            for name, series in inputs.items()
        }
        if not self.decompose:  # a decomposition's parts have the seasons and holidays taken out
            columns |= _calendar_columns(history.calendar, frequency, first, last)
        return columns

    def _lags(self, history: History) -> dict[str, int]:
        lags = sorted({1, history.frequency.per_year}) if self.sees_own_history(history) else []
        return {f"{history.target.name} (lag {lag})": lag for lag in lags}


@lru_cache
def _calendar_columns(
    calendar: Calendar, frequency: Frequency, first: int, last: int
) -> Mapping[str, Floats]:
    """Kept, since every entity asks for the same."""
    seasons = np.arange(first, last + 1) % frequency.per_year
    dummies = {f"{frequency.noun} {s + 1}": (seasons == s) * 1.0 for s in range(1, frequency.per_year)}
    return dummies | calendar_regressors(calendar, frequency, first, last)


def _stacked(columns: dict[str, Floats], terms: tuple[str, ...], shape: tuple[int, ...]) -> Floats:
    design = np.empty((*shape, len(terms)))
    for position, name in enumerate(terms):
        design[..., position] = columns[name]
    return design
