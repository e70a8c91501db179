"""Support vector regression."""

import warnings
from typing import Any, Literal

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from joulecast.data.series import Floats
from joulecast.models.base import CannotFit
from joulecast.models.regression import RegressionModel

_MOST_ITERATIONS = 50_000_000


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
        from sklearn.compose import TransformedTargetRegressor
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVR

        if not terms:
            return float(np.median(target))
        machine = SVR(
            kernel=self.kernel, C=self.C, epsilon=self.epsilon, gamma=self.gamma, max_iter=_MOST_ITERATIONS
        )
        if self.standardize:
            machine = TransformedTargetRegressor(
                make_pipeline(StandardScaler(), machine), transformer=StandardScaler()
            )
        try:
            with warnings.catch_warnings(action="error", category=ConvergenceWarning):
                return machine.fit(columns, target)
        except ConvergenceWarning:
            raise CannotFit("`svr` did not converge. Set `standardize: true`, or lower `C`.") from None

    def evaluate(self, solution: Any, columns: Floats) -> Floats:
        return np.full(len(columns), solution) if isinstance(solution, float) else solution.predict(columns)
