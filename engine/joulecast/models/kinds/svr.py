"""Support vector regression."""

import warnings
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from joulecast.data.series import Floats
from joulecast.models.base import CannotFit
from joulecast.models.regression import RegressionModel

_MOST_ITERATIONS = 50_000_000


class Units(NamedTuple):
    centre: Floats | float
    size: Floats | float


class Svr(RegressionModel):
    kind: Literal["svr"] = "svr"
    kernel: Literal["linear", "rbf", "poly"] = "linear"
    """Only the linear kernel keeps growing outside the range that it was trained on."""
    C: PositiveFloat = 1
    epsilon: NonNegativeFloat = 0.1
    gamma: Literal["scale"] | PositiveFloat = "scale"
    standardize: bool = True
    """Scale the inputs and the target to unit variance on the training rows."""

    def solve(self, columns: Floats, target: Floats, terms: tuple[str, ...]) -> Any:
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVR

        if not terms:
            return float(np.median(target))
        machine = SVR(
            kernel=self.kernel, C=self.C, epsilon=self.epsilon, gamma=self.gamma, max_iter=_MOST_ITERATIONS
        )
        x, y = self._units(columns), self._units(target)
        try:
            with (
                warnings.catch_warnings(action="error", category=ConvergenceWarning),
                config_context(skip_parameter_validation=True),
            ):
                return machine.fit((columns - x.centre) / x.size, (target - y.centre) / y.size), x, y
        except ConvergenceWarning:
            raise CannotFit("`svr` did not converge. Set `standardize: true`, or lower `C`.") from None

    def evaluate(self, solution: Any, columns: Floats) -> Floats:
        if isinstance(solution, float):
            return np.full(len(columns), solution)
        machine, x, y = solution
        return y.centre + y.size * machine.predict((columns - x.centre) / x.size)

    def _units(self, values: Floats) -> Units:
        """scikit-learn's scalers and pipeline would take twice as long as the fit."""
        if not self.standardize:
            return Units(0, 1)
        return Units(values.mean(axis=0), np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1))
