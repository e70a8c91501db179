"""Mixed-data sampling: yearly growth on each driver's lags at its own frequency, with Almon weights."""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from joulecast.data.gaps import carried_forward, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.projection import project, projected
from joulecast.data.resample import at_frequency
from joulecast.data.scale import Scale
from joulecast.data.series import Floats, Series
from joulecast.data.trailing import lagged
from joulecast.errors import Notice
from joulecast.models.base import CannotFit
from joulecast.models.calendar import calendar_regressors, daily_rate, period_lengths
from joulecast.models.demand.inputs import Coding, codings
from joulecast.models.per_entity import Account, PerEntityModel
from joulecast.periods import Period

_SWEEPS = 3
_LARGEST_PERSISTENCE = 0.95


@dataclass(frozen=True)
class Equation:
    scale: Scale
    coded: dict[str, Coding]
    constant: float
    persistence: float
    lag_coefficients: dict[str, Floats]
    """By term, from lag 0."""
    notices: list[Notice]


class Midas(PerEntityModel):
    kind: Literal["midas"] = "midas"
    years: int = Field(1, ge=1, le=10)
    """How far back each driver's lags reach."""
    block_size: ClassVar[int] = 256

    def fit_entity(self, history: History) -> Equation:
        target, seasons = history.target, history.frequency.per_year
        scale, (coded, notices) = Scale.of(target.values), codings(history)
        levels = _levels(history, scale)
        growth = levels - lagged(levels, seasons)
        terms = self._terms(history, coded, project(history, 0), target.start, target.end)
        own = [lagged(growth, 1)] * self.sees_own_history(history)
        fixed = np.column_stack([np.ones(len(growth)), *own])
        complete = [np.isfinite(each).all(axis=-1) for each in (fixed, *(term[0] for term in terms.values()))]
        rows = np.all([self.trainable(history)[0], np.isfinite(growth), *complete], axis=0)
        needed = fixed.shape[1] + sum(min(term.shape[-1], 3) for term in terms.values()) + 1
        if rows.sum() < needed:
            raise CannotFit(
                f"`midas` needs {needed} complete rows after the first year, and {rows.sum()} are present. "
                "Supply more periods, or list fewer `inputs`."
            )
        fixed_part, lag_part = _least_squares(
            fixed[rows], [term[0, rows] for term in terms.values()], growth[rows]
        )
        persistence = float(np.clip(fixed_part[1:].sum(), -_LARGEST_PERSISTENCE, _LARGEST_PERSISTENCE))
        coefficients = dict(zip(terms, lag_part, strict=True))
        return Equation(scale, coded, fixed_part[0], persistence, coefficients, notices)

    def predict_entity(self, fitted: Equation, history: History, futures: Futures) -> Floats:
        seasons = history.frequency.per_year
        first, last = history.origin + 1, history.origin + futures.horizon
        driven = np.full((futures.distinct, futures.horizon), fitted.constant)
        for name, term in self._terms(history, fitted.coded, futures, first, last).items():
            driven += np.nan_to_num(term) @ fitted.lag_coefficients[name]
        past = _levels(history, fitted.scale)
        for step in np.flatnonzero(np.isnan(past)).tolist():  # an early end: the year before stands in
            past[step] = past[step - seasons]
        path = list(past)
        for step in range(futures.horizon):
            path.append(
                path[-seasons] + fitted.persistence * (path[-1] - path[-1 - seasons]) + driven[:, step]
            )
        rates = fitted.scale.values(np.stack(path[len(past) :], axis=-1))
        return rates * period_lengths(history, first, last)

    def explain_entity(self, fitted: Equation, history: History) -> Account:
        terms = {"constant": fitted.constant, f"{history.target.name} (lag 1)": fitted.persistence}
        for name, coefficients in fitted.lag_coefficients.items():
            terms |= {f"{name} (lag {lag})": value for lag, value in enumerate(coefficients)}
        return Account(
            tables={"coefficients": {"term": list(terms), "estimate": list(terms.values())}},
            notices=fitted.notices,
            ignored_inputs=tuple(name for name in history.drivers if name not in fitted.coded),
        )

    def _terms(
        self, history: History, coded: dict[str, Coding], futures: Futures, first: int, last: int
    ) -> dict[str, Floats]:
        """Each as (batch, period, lag): changes on the year before, from the latest step of each period."""
        frequency, seasons, terms = history.frequency, history.frequency.per_year, {}
        last_days = frequency.last_day(np.arange(first, last + 1))
        for name, coding in coded.items():
            path = futures.inputs[name]
            if name in history.faster:
                path = _at_own_frequency(history.faster[name], path, history)
            own = path.frequency
            levels = carried_forward(coding.levels(path, own, path.start, path.end)[:, 0])
            changes = levels - lagged(levels, own.per_year)
            lags = np.arange(1 if path.is_weather else max(self.years * own.per_year, 2))
            positions = own.containing(last_days)[:, None] - lags - path.start
            terms[name] = np.where(positions >= 0, changes[:, np.maximum(positions, 0)], np.nan)
        for name, values in calendar_regressors(history.calendar, frequency, first - seasons, last).items():
            terms[f"calendar: {name}"] = (values[seasons:] - values[:-seasons])[None, :, None]
        return terms


def _levels(history: History, scale: Scale) -> Floats:
    levels = scale.past_levels(daily_rate(history).values)
    return seasonally_interpolated(levels, history.frequency.per_year)[0]


def _at_own_frequency(known: Series, rolled_up: Series, history: History) -> Series:
    """The faster driver, with its unknown steps moved so that they follow each future's slower path."""
    path = projected(known, history, Period(rolled_up.frequency, rolled_up.end).last(known.frequency))
    own = at_frequency(path, rolled_up.frequency)
    holder = rolled_up.frequency.containing(path.frequency.first_day(path.periods)) - own.start
    gap = np.nan_to_num(rolled_up.window(own.start, own.end) - own.values)
    steps = known.frequency.per_year // own.frequency.per_year if known.aggregate == "sum" else 1
    return path.with_values(
        path.values + gap[..., holder] / steps * (path.periods > known.last_observed()[:, None])
    )


@cache
def almon_shapes(lags: int) -> Floats:
    """(shape, lag): exponential Almon weights from flat through declining to humped."""
    position = np.arange(lags) / max(lags - 1, 1)
    exponents = [-rate * position for rate in (0, 0.5, 1, 2, 3, 5, 8, 13, 30)]
    exponents += [
        -(((position - peak) / width) ** 2) for peak in np.linspace(0, 1, 9) for width in (0.1, 0.25, 0.5, 1)
    ]
    weights = np.exp(exponents)
    return np.unique(weights / weights.sum(axis=-1, keepdims=True), axis=0)


def _least_squares(fixed: Floats, terms: list[Floats], target: Floats) -> tuple[Floats, list[Floats]]:
    """Chooses each term's shape in turn, given the others'."""
    weights = [np.full(term.shape[-1], 1 / term.shape[-1]) for term in terms]
    design = np.column_stack([fixed, *(term @ shape for term, shape in zip(terms, weights, strict=True))])
    for at in [at for at, term in enumerate(terms) if term.shape[-1] > 1] * _SWEEPS:
        shapes, column = almon_shapes(terms[at].shape[-1]), fixed.shape[1] + at
        others, candidates = np.delete(design, column, axis=1), terms[at] @ shapes.T
        left = candidates - others @ np.linalg.lstsq(others, candidates)[0]
        best = np.argmax((target @ left) ** 2 / ((left**2).sum(axis=0) + 1e-12))
        weights[at], design[:, column] = shapes[best], candidates[:, best]
    solution = np.linalg.lstsq(design, target, rcond=1e-8)[0]
    slopes = solution[fixed.shape[1] :]
    return solution[: fixed.shape[1]], [slope * shape for slope, shape in zip(slopes, weights, strict=True)]
