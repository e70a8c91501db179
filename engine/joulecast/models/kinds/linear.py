"""Multiple linear regression by least squares."""

import warnings
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from joulecast.data.history import History
from joulecast.data.series import Floats
from joulecast.errors import Notice
from joulecast.models.base import Explanation
from joulecast.models.regression import Regression, RegressionModel


class Linear(RegressionModel):
    kind: Literal["linear"] = "linear"

    def rows_needed(self, terms: int) -> int:
        return terms + 2  # the constant, and one more to leave an error to estimate

    def solve(self, columns: Floats, target: Floats, terms: tuple[str, ...]) -> Floats:
        """The constant, then one coefficient for each term."""
        centre, scale = columns.mean(axis=0), columns.std(axis=0)
        slopes = np.linalg.lstsq((columns - centre) / scale, target - target.mean(), rcond=1e-10)[0] / scale
        return np.concatenate([[target.mean() - centre @ slopes], slopes])

    def evaluate(self, solution: Floats, columns: Floats) -> Floats:
        return solution[0] + columns @ solution[1:]

    def explain_entity(self, fitted: Regression, history: History) -> Explanation:
        from statsmodels.regression.linear_model import OLS
        from statsmodels.stats.stattools import durbin_watson, jarque_bera

        design, rows = self.training_design(fitted, history)
        target = history.target.values[0, rows]
        # Scaled columns keep a driver in dollars from drowning one in percent.
        scale = np.concatenate([[1], design.std(axis=0)])
        with warnings.catch_warnings(action="ignore"):  # an exact fit has no error to divide by
            result = OLS(target, np.column_stack([np.ones(len(target)), design]) / scale).fit()
            coefficients = {
                "term": ["constant", *fitted.terms],
                "estimate": fitted.solution,
                "std_error": result.bse / scale,
                "t": result.tvalues,
                "p": result.pvalues,
            }
            diagnostics = {
                "rows": result.nobs,
                "r_squared": result.rsquared,
                "adjusted_r_squared": result.rsquared_adj,
                "f_test_p": result.f_pvalue,
                "durbin_watson": durbin_watson(result.resid),
                "jarque_bera_p": jarque_bera(result.resid)[1],
                "condition_number": result.condition_number,
            }
        tables = {
            "coefficients": pd.DataFrame(coefficients),
            "diagnostics": pd.DataFrame(
                {"statistic": list(diagnostics), "value": list(map(float, diagnostics.values()))}
            ),
        }
        explanation = super().explain_entity(fitted, history)
        return replace(explanation, tables=tables, notices=_odd_signs(fitted, design, target, history))


def _odd_signs(fitted: Regression, design: Floats, target: Floats, history: History) -> tuple[Notice, ...]:
    """Drivers whose coefficient points against the way they have plainly moved with the target."""
    if not np.ptp(target):
        return ()
    notices = []
    for name, column, slope in zip(fitted.terms, design.T, fitted.solution[1:], strict=True):
        together = np.corrcoef(column, target)[0, 1]
        if (
            name in history.drivers
            and abs(together) > 0.5
            and slope * together * column.std() < -1e-6 * target.std()
        ):
            sign = "negative" if slope < 0 else "positive"
            text = (
                f"The coefficient of {name} is {sign} ({slope:.3g}), although its correlation with "
                f"{history.target.name} is {together:+.2f}. The drivers move too closely together to be "
                "told apart, so a scenario that moves this one alone may go the wrong way."
            )
            notices.append(Notice("sign", text, name, warning=True))
    return tuple(notices)
