"""Whether a policy index improved the backtest by more than one with made-up dates would have."""

import math
from collections.abc import Callable

import pandas as pd

from joulecast.policy.policies import Policies

ONE_IN = 20  # a useless index passes at most once in this many tries
SMALLEST_GAIN = 0.001  # of the error: less is rounding, not help


def policy_verdict(
    policies: Policies, corpus: str, error_with: Callable[[Policies | None], float], placebos: int
) -> pd.DataFrame:
    """One row. `error_with` reruns the backtest with these policies, or for None without the index.

    Each placebo costs a backtest, so they stop as soon as too many have matched the real index.
    """
    real, without = error_with(policies), error_with(None)
    gained = real < without * (1 - SMALLEST_GAIN)
    allowed = max((placebos + 1) // ONE_IN - 1, 0)
    errors: list[float] = []
    as_good = 0
    while gained and len(errors) < placebos and as_good <= allowed:
        errors.append(error_with(policies.shuffled(corpus, len(errors))))
        as_good += not errors[-1] > real  # a placebo that could not be scored is no evidence for the index
    verdict, reason = _verdict(real, without, gained, len(errors), as_good, allowed)
    row = {
        "corpus": corpus,
        "verdict": verdict,
        "error_with": real,
        "error_without": without,
        "placebos": len(errors),
        "placebos_as_good": as_good,
        "best_placebo": min(errors, default=math.nan),
        "explanation": reason,
    }
    return pd.DataFrame([row])


def _verdict(
    real: float, without: float, gained: bool, tried: int, as_good: int, allowed: int
) -> tuple[str, str]:
    if not (math.isfinite(real) and math.isfinite(without)):
        return "unknown", "The backtest could not be scored both with and without the index."
    errors = f"{real:.4g} with the index and {without:.4g} without"
    if not gained:
        return "no help", f"The index did not improve the backtest: the error was {errors}."
    lower = f"The backtest's error was {1 - real / without:.1%} lower: {errors}."
    if as_good > allowed:
        return "no help", (
            f"{lower} But {as_good} of the first {tried} placebo indices, with shuffled dates, did as well, "
            "so the gain cannot be put down to the policies."
        )
    if tried < ONE_IN - 1:
        return "unconfirmed", (
            f"{lower} It takes {ONE_IN - 1} placebo indices to tell that from chance, and {tried} were tried."
        )
    return "helps", (
        f"{lower} It also beat {tried - as_good} of {tried} placebo indices with shuffled dates, which "
        f"chance does about once in {ONE_IN} times. That shows predictive value, not cause."
    )
