"""The immediate effects of weather, calendar and drivers, estimated on what the trend and season leave."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from joulecast.data.history import History
from joulecast.data.kalman import ANY_SEASON, BLOCK, filtered
from joulecast.data.series import Flags, Floats
from joulecast.data.smoothing import bank_for
from joulecast.data.trailing import recency
from joulecast.models.calendar import calendar_regressors, period_lengths
from joulecast.models.demand.regression import Prior, Shrunk, noise_of, shrunk_regression

_HALF_LIFE_YEARS = (25, 8)  # of annual data, and of faster data: sensitivities change as equipment does
_CONFIRMING_YEARS = (15, 3)
_LEAST_GAIN = 0.25
_PRIOR_SPREAD = 0.3


class Term(NamedTuple):
    source: str
    shape: str = ""


@dataclass(frozen=True)
class Effects:
    terms: tuple[Term, ...]
    estimates: Shrunk

    def of(self, term: Term) -> Floats:
        """(entity, 1)"""
        return self.estimates.each[:, self.terms.index(term), None]

    def total(self, terms: Mapping[Term, Floats]) -> Floats:
        return sum(
            (self.of(term) * values for term, values in terms.items() if term in self.terms), np.zeros(1)
        )


def weather_terms(name: str, history: History, levels: Floats) -> dict[Term, Floats]:
    """`levels` starts one period early, because meters read in cycles bill part of a month in the next."""
    terms = {Term(name): levels[..., 1:]}
    if history.frequency.per_year > 1:
        terms[Term(name, "lag")] = levels[..., :-1]
        if history.inputs[name].role != "temperature":
            curve = np.sqrt(np.maximum(levels, 0) + 0.02)
            terms |= {Term(name, "curve"): curve[..., 1:], Term(name, "curve lag"): curve[..., :-1]}
    return terms


def calendar_terms(history: History, first: int, last: int) -> dict[Term, Floats]:
    regressors = calendar_regressors(history.calendar, history.frequency, first, last)
    lengths = period_lengths(history, first, last)
    if (lengths != 1).any():  # the target is already per day, so this is zero unless the data disagree
        regressors["period_length"] = np.log(lengths)
    return {Term(name, "calendar"): values for name, values in regressors.items()}


def fit_effects(
    levels: Floats, trainable: Flags, terms: Mapping[Term, Floats], seasons: int, doubted: Collection[Term]
) -> Effects:
    """Generalised least squares: the filter that forecasts the target whitens it and each term alike."""
    if not terms:
        return Effects((), Shrunk(np.zeros(0), np.zeros(0), *np.zeros((2, len(levels), 0))))
    columns = np.stack([np.broadcast_to(values, levels.shape) for values in terms.values()])
    prior = Prior(np.zeros(len(terms)), np.full(len(terms), _PRIOR_SPREAD))
    weights = trainable * recency(levels.shape[-1], _HALF_LIFE_YEARS[seasons > 1] * seasons)
    judged = levels * 0  # nothing is an outlier until the effects have had their say
    for _ in range(2):
        white = np.concatenate(list(_whitened(judged, levels, columns, seasons)))
        estimates = shrunk_regression(np.nan_to_num(white[..., 1:]), white[..., 0], weights, prior)
        judged = levels - np.einsum("ket,ek->et", columns, estimates.each)
    drivers = [at for at, term in enumerate(terms) if term in doubted]
    recent = trainable * recency(levels.shape[-1], _CONFIRMING_YEARS[seasons > 1] * seasons)
    _keep_what_helps(estimates, drivers, white, recent)
    return Effects(tuple(terms), estimates)


def _keep_what_helps(estimates: Shrunk, positions: list[int], white: Floats, weights: Floats) -> None:
    """Scales each driver's effect down to the share that has lately lowered absolute errors.

    The robust fit overlooks a driver's own glitches and revisions, but a forecast would pay for them.
    """
    residuals = white[..., 0] - np.einsum("etk,ek->et", white[..., 1:], estimates.each)
    weights = weights / noise_of(residuals)
    shares = np.linspace(1, 0, 11)
    for at in positions:
        effect = white[..., 1 + at] * estimates.each[:, at, None]
        losses = np.array([np.nansum(weights * np.abs(residuals + (1 - share) * effect)) for share in shares])
        share = shares[np.argmin(losses * (1 + _LEAST_GAIN * (shares > 0)))]
        residuals = residuals + (1 - share) * effect
        estimates.each[:, at] *= share
        estimates.common[at] *= share


def _whitened(judged: Floats, levels: Floats, columns: Floats, seasons: int) -> Iterator[Floats]:
    # Any season is allowed, or the terms would be bent to explain a jagged one.
    typical = bank_for(seasons)[0]._replace(first_season=ANY_SEASON)
    for at in range(0, len(levels), BLOCK):
        rows = slice(at, at + BLOCK)
        block = np.concatenate([judged[None, rows], levels[None, rows], columns[:, rows]])
        result = filtered(block, [typical], seasons)
        errors = block.transpose(1, 2, 0) - result.expected[:, :, 0].transpose(2, 0, 1)
        yield errors[..., 1:] / np.sqrt(result.variances[:, 0].T)[..., None]
