"""Multiple linear regression by least squares."""

from typing import Literal

import numpy as np

from joulecast.data.history import History
from joulecast.data.series import Floats
from joulecast.errors import Notice
from joulecast.models.per_entity import Account, Columns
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

    def describe(self, fitted: Regression, design: Floats, target: Floats, history: History) -> Account:
        errors = target - self.evaluate(fitted.solution, design)
        with np.errstate(all="ignore"):  # an exact fit has no error to divide by
            tables = _statistics(fitted, design, target, errors)
        return Account(tables=tables, notices=_odd_signs(fitted, design, target, history))


def _statistics(fitted: Regression, design: Floats, target: Floats, errors: Floats) -> dict[str, Columns]:
    """The textbook's figures. statsmodels gives the same, in several times as long as the rest of a run."""
    from scipy.special import chdtrc, fdtrc, stdtr

    # Scaled columns keep a driver in dollars from drowning one in percent.
    rows, scale = len(target), np.concatenate([[1], design.std(axis=0)])
    _, singular, directions = np.linalg.svd(np.column_stack([np.ones(rows), design]) / scale, False)
    rank = int((singular > singular[0] * rows * np.finfo(float).eps).sum())
    freedom, squares = rows - rank, errors @ errors
    std_error = np.sqrt(singular[:rank] ** -2 @ directions[:rank] ** 2 * squares / freedom) / scale
    t, unexplained = fitted.solution / std_error, squares / (rows * target.var())
    skewness, kurtosis = (np.mean(errors**power) / errors.std() ** power for power in (3, 4))
    diagnostics = {
        "rows": rows,
        "r_squared": 1 - unexplained,
        "adjusted_r_squared": 1 - unexplained * (rows - 1) / freedom,
        "f_test_p": fdtrc(rank - 1, freedom, (1 / unexplained - 1) * freedom / (rank - 1)),
        "durbin_watson": (np.diff(errors) ** 2).sum() / squares,
        "jarque_bera_p": chdtrc(2, rows / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)),
        "condition_number": singular[0] / singular[-1],
    }
    return {
        "coefficients": {
            "term": ["constant", *fitted.terms],
            "estimate": fitted.solution,
            "std_error": std_error,
            "t": t,
            "p": 2 * stdtr(freedom, -abs(t)),
        },
        "diagnostics": {"statistic": list(diagnostics), "value": list(diagnostics.values())},
    }


def _odd_signs(fitted: Regression, design: Floats, target: Floats, history: History) -> tuple[Notice, ...]:
    """Drivers whose coefficient points against the way they have plainly moved with the target."""
    if not np.ptp(target):
        return ()
    notices = []
    for name, column, slope in zip(fitted.terms, design.T, fitted.solution[1:], strict=True):
        if (
            name in history.drivers
            and abs(together := np.corrcoef(column, target)[0, 1]) > 0.5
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
