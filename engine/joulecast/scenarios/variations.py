"""Many small departures from one scenario: sweeps, draws and sensitivities."""

from itertools import product

import numpy as np

from joulecast.data.series import Floats, Series
from joulecast.fingerprint import fingerprint
from joulecast.scenarios.casemaker import CaseMaker, changed_paths
from joulecast.scenarios.cases import Case, Cause
from joulecast.scenarios.inheritance import Assumptions
from joulecast.spec.scenarios import DriverPath, Sweep, Uncertainty

DRAWS = 200
STEP = 0.01


def sweep_cases(
    sweep: Sweep, maker: CaseMaker, assumptions: Assumptions, base: Case
) -> tuple[Floats, list[Case]]:
    """The grid (point, axis), and the case of each point."""
    axes = sweep.axes
    grid = list(product(*axes.values()))
    cases: list[Case] = []
    for point in grid:
        varied = assumptions
        for (driver, form), value in zip(axes, point, strict=True):
            varied = varied.with_path(
                driver, DriverPath.model_validate({form: value}), ("sweep", "drivers", driver)
            )
        cases.append({**base, **maker.drivers_case(varied)})
    return np.array(grid), cases


def drawn_cases(maker: CaseMaker, assumptions: Assumptions, base: Case, seed: int) -> list[Case]:
    """Each driver draws on its own, and every entity shares the draw."""
    draws = {
        driver: _drawn(uncertainty, np.random.default_rng(int(fingerprint(seed, driver), 16)))
        for driver, uncertainty in assumptions.uncertainties.items()
    }
    cases: list[Case] = []
    for position in range(DRAWS):
        varied = assumptions
        for driver, rates in draws.items():
            varied = varied.with_path(driver, DriverPath(extra_growth=max(float(rates[position]), -1.0)), ())
        cases.append({**base, **maker.drivers_case(varied)})
    return cases


def _drawn(uncertainty: Uncertainty, random: np.random.Generator) -> Floats:
    from scipy import stats

    # Evenly spaced quantiles in a random order cover the distribution better than random ones.
    quantiles = random.permutation((np.arange(DRAWS) + 0.5) / DRAWS)
    if uncertainty.triangular:
        low, likeliest, high = uncertainty.triangular
        return stats.triang.ppf(quantiles, (likeliest - low) / (high - low), low, high - low)
    if uncertainty.uniform:
        return np.interp(quantiles, [0, 1], uncertainty.uniform)
    return stats.norm.ppf(quantiles, scale=uncertainty.normal)


def sensitivity_cases(maker: CaseMaker, base: Case, driver: str) -> list[Case]:
    """`base`, then the driver one percent higher, growing one point slower, and growing one point faster.

    They part from `base` at the target's end, and every other driver stays as it is.
    """

    def varied(level: float, growth: float) -> Case:
        def change(target: str, path: Series) -> Series:
            history = maker.makers[target].history
            last_past = path.frequency.containing(history.frequency.last_day(history.origin) + 1) - 1
            years = np.maximum(-(-(path.periods - last_past) // path.frequency.per_year), 0)
            return path.with_values(path.values * np.where(years > 0, level, 1) * (1 + growth) ** years)

        cause = Cause("driver", driver)
        return {**base, cause: changed_paths(base[cause], change)}

    return [base, varied(1 + STEP, 0), varied(1, -STEP), varied(1, STEP)]
