"""Chronos-2, a pretrained forecaster, on the cleaned target."""

from functools import cache
from typing import Any, Literal

import numpy as np

from joulecast.cache import remember
from joulecast.data.history import History
from joulecast.data.series import Floats
from joulecast.errors import Problem, UserError, missing_extra
from joulecast.models.demand.member import Member, continued, direct_horizon
from joulecast.models.demand.response import Cleaned
from joulecast.threads import one_thread_each

CHECKPOINT = "amazon/chronos-2"
_LONGEST_CONTEXT = 512


class Chronos(Member):
    kind: Literal["chronos"] = "chronos"

    def extrapolate(self, learnt: None, cleaned: Cleaned) -> Floats:
        # Its forecast for a period varies with the length asked for, so the length is fixed.
        context, reach = cleaned.smoothed.softened[:, -_LONGEST_CONTEXT:], direct_horizon(cleaned.seasons)
        return continued(remember((CHECKPOINT, context, reach), lambda: _medians(context, reach)), cleaned)

    def problems(self, history: History) -> list[Problem]:
        return missing_extra("pretrained", "Chronos-2", "torch", "chronos")


def _medians(context: Floats, reach: int) -> Floats:
    rows = np.flatnonzero(np.isfinite(context).any(axis=-1))
    series = [context[row, np.isfinite(context[row]).argmax() :].astype(np.float32) for row in rows]
    with one_thread_each():
        quantiles, _ = _pipeline().predict_quantiles(
            series, prediction_length=reach, quantile_levels=[0.5], batch_size=100, cross_learning=True
        )
    medians = np.full((len(context), reach), np.nan)
    medians[rows] = [each.numpy().ravel() for each in quantiles]
    return medians


@cache
def _pipeline() -> Any:
    from chronos import Chronos2Pipeline
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return Chronos2Pipeline.from_pretrained(CHECKPOINT, device_map="cpu")
    except OSError as error:
        fix = "Connect to the Hugging Face Hub once, or set HF_HOME to a cache that holds it."
        raise UserError(
            Problem(f"{CHECKPOINT} could not be loaded: {str(error).splitlines()[0]}", fix)
        ) from error
