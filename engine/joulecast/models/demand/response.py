"""Takes the effects of weather, calendar and drivers out of the target, and puts a future's back in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.history import Futures, History
from joulecast.data.scale import Scale
from joulecast.data.series import Flags, Floats
from joulecast.data.smoothing import Smoothed, exact_sequel, smoothed
from joulecast.data.trailing import lagged, observed_median, trailing_sum
from joulecast.errors import Notice
from joulecast.models.calendar import period_lengths
from joulecast.models.demand.effects import Effects, Term, calendar_terms, fit_effects, weather_terms
from joulecast.models.demand.inputs import Coding, baseline, codings, held_level
from joulecast.models.demand.long_run import UNBOUNDED, Bounds, LongRun, by_class, fit_long_run
from joulecast.models.demand.regression import Shrunk

ADJUSTMENT_YEARS = 2  # over which a driver's effect grows from the immediate to the long-run one


@dataclass(frozen=True)
class Constraints:
    elasticities: Mapping[str, Bounds] = field(default_factory=dict)
    trend: Bounds = UNBOUNDED
    gradual: bool = True
    """If not, drivers have one elasticity, which applies at once."""


@dataclass(frozen=True)
class Response:
    scale: Scale
    weather: dict[str, Coding]
    drivers: dict[str, Coding]
    effects: Effects
    long_run: LongRun
    gradual: bool
    notices: tuple[Notice, ...]

    @property
    def immediate(self) -> Floats:
        """(entity, driver)"""
        return _of_drivers(self.effects, self.drivers).each


class Design:
    """The terms of one history under its baseline future, from its first period to the horizon."""

    def __init__(self, history: History, coded: Mapping[str, Coding], horizon: int) -> None:
        first, last = history.target.start, history.origin + horizon
        self.futures = baseline(history.keeping(coded), horizon)
        self.lengths = period_lengths(history, first, last)
        self.calendar = calendar_terms(history, first, last)
        self.weather: dict[Term, Floats] = {}
        self.drivers: dict[str, Floats] = {}
        for name, coding in coded.items():
            levels = coding.bridged(self.futures.inputs[name], history, first - 1, last)
            if history.inputs[name].is_weather:
                self.weather |= weather_terms(name, history, _normal_where_missing(levels, history))
            else:
                self.drivers[name] = levels[:, 1:]
        shape = (len(self.drivers), len(history.entities), last - first + 1)
        self.driver_levels = np.array(list(self.drivers.values())).reshape(shape)

    def terms(self, with_drivers: bool) -> dict[Term, Floats]:
        drivers = {Term(name): held_level(levels) for name, levels in self.drivers.items() if with_drivers}
        return self.weather | self.calendar | drivers


def _normal_where_missing(levels: Floats, history: History) -> Floats:
    """Where the target is older than the weather records."""
    seasons, known = history.frequency.per_year, history.target.values.shape[-1] + 1
    levels = levels.copy()
    for season in range(seasons if np.isnan(levels).any() else 0):
        same = levels[:, season::seasons]
        same[...] = np.where(np.isnan(same), observed_mean(levels[:, season:known:seasons])[:, None], same)
    return np.nan_to_num(levels)


def fit_response(history: History, trainable: Flags, constraints: Constraints) -> Response:
    coded, notices = codings(history)
    weather = {name: coding for name, coding in coded.items() if history.inputs[name].is_weather}
    drivers = {name: coding for name, coding in coded.items() if name not in weather}
    design, seasons = Design(history, coded, 0), history.frequency.per_year
    values = history.target.with_joint_shared().values / design.lengths
    scale = Scale.of(values)
    levels = scale.past_levels(values)
    doubted = [Term(name) for name, coding in drivers.items() if coding.is_proportional]
    effects = fit_effects(levels, trainable, design.terms(constraints.gradual), seasons, doubted)
    driven = levels - effects.total(design.terms(with_drivers=False))
    ratios = np.array([_log_ratio(scale, coding) for coding in drivers.values()]).reshape(-1, len(levels), 1)
    bounds = _steady_load_factor(history, drivers) | dict(constraints.elasticities)
    immediate = _of_drivers(effects, drivers)
    long_run = by_class(
        history.entities,
        lambda rows: fit_long_run(
            driven[rows],
            trainable[rows],
            design.driver_levels[:, rows],
            ratios[:, rows],
            seasons,
            immediate._replace(each=immediate.each[rows]),
            np.array([coding.is_proportional for coding in drivers.values()], dtype=bool),
            {at: bounds[name] for at, name in enumerate(drivers) if name in bounds},
            constraints.trend,
        ),
    )
    for at, (name, coding) in enumerate(drivers.items()):
        if history.inputs[name].role == "driver" and not coding.scale.logged.all():
            drivers[name] = coding.as_sure_as(long_run.elasticities[:, at], long_run.errors[:, at])
    for at, name in enumerate(drivers if constraints.gradual else ()):
        if drivers[name].is_proportional:  # a scenario's effect does not start in the wrong direction
            at_once = effects.of(Term(name))
            at_once[at_once * long_run.elasticities[:, at, None] < 0] = 0
    return Response(scale, weather, drivers, effects, long_run, constraints.gradual, tuple(notices))


def _steady_load_factor(history: History, drivers: Mapping[str, Coding]) -> dict[str, Bounds]:
    """A peak grows in step with the energy forecast that drives it. The trend takes any drift between them.

    History would mislead: its changes in energy are mostly weather, which moves a peak more than growth does.
    """
    energy = [
        name
        for name, coding in drivers.items()
        if coding.is_proportional
        and history.inputs[name].is_forecast
        and history.inputs[name].aggregate == "sum"
    ]
    return {energy[0]: (1, 1)} if history.target.aggregate == "max" and len(energy) == 1 else {}


def _log_ratio(target: Scale, driver: Coding) -> Floats:
    comparable = target.logged & driver.scale.logged & driver.usable
    return np.where(comparable, np.log(target.size / driver.scale.size), np.nan)


def _of_drivers(effects: Effects, drivers: Mapping[str, Coding]) -> Shrunk:
    """Zero for a driver whose immediate effect is not estimated."""
    positions = [effects.terms.index(Term(name)) if Term(name) in effects.terms else -1 for name in drivers]
    padded = (np.concatenate([part, np.zeros((*part.shape[:-1], 1))], axis=-1) for part in effects.estimates)
    return Shrunk(*(part[..., positions] for part in padded))


class Cleaned:
    """A history without its immediate effects, which is what the members extrapolate."""

    def __init__(self, response: Response, history: History, horizon: int) -> None:
        self.response, self.history, self.horizon = response, history, horizon
        self.seasons, self.length = history.frequency.per_year, history.target.values.shape[-1]
        self.design = Design(history, response.weather | response.drivers, horizon)
        self.values = history.target.with_joint_shared().values
        levels = response.scale.past_levels(self.values / self.design.lengths[: self.length])
        effects = response.effects.total(self.design.terms(response.gradual))
        self.effects = np.broadcast_to(effects, (len(levels), self.length + horizon)) + self._borrowed_season(
            levels
        )
        self.levels = levels - self.effects[:, : self.length]
        self.years = np.isfinite(self.levels).sum(axis=-1, keepdims=True) / self.seasons

    @cached_property
    def smoothed(self) -> Smoothed:
        return smoothed(self.levels, self.seasons, self.horizon)

    def _borrowed_season(self, levels: Floats) -> Floats:
        """An entity that has not yet seen a whole year takes the others' seasonal shape."""
        young = np.isfinite(levels).sum(axis=-1, keepdims=True) < self.seasons
        if not young.any() or self.length < self.seasons:
            return np.zeros(1)
        effects = self.response.effects.total(self.design.terms(self.response.gradual))
        cleaned = levels - effects[..., : self.length]
        growth = np.nan_to_num(observed_median(cleaned - lagged(cleaned, self.seasons)))[:, None]
        year = cleaned[:, -self.seasons :] - growth * np.arange(self.seasons) / self.seasons
        shape = np.nan_to_num(observed_median(year - year.mean(axis=-1, keepdims=True), axis=0))
        return young * shape[np.arange(-self.length, self.horizon) % self.seasons]

    def restored(self, forecast: Floats, futures: Futures) -> Floats:
        """(batch, entity, horizon) in the target's units, from a forecast of the cleaned levels."""
        scale, lengths = self.response.scale, self.design.lengths[self.length :]
        exact = exact_sequel(self.values, self.seasons, self.horizon)
        levels = np.where(
            np.isfinite(exact), scale.levels(exact / lengths), forecast + self.effects[:, self.length :]
        )
        constant = np.fmax.reduce(self.values, axis=-1) == np.fmin.reduce(self.values, axis=-1)
        closed = (self.values[:, -max(self.seasons, 2) :] == 0).all(axis=-1, keepdims=True)
        constant, exact = constant[:, None] & np.isfinite(exact) | closed, np.where(closed, 0, exact)
        values = scale.values(levels[None] + self._departure(futures)) * lengths
        return np.where(constant, exact, values) if constant.any() else values

    def _departure(self, futures: Futures) -> Floats:
        """The effect of the futures' differences from the baseline."""
        response, history = self.response, self.history
        span = (history.frequency, history.origin, history.origin + self.horizon)
        at_once = gradual = np.zeros((len(history.entities), self.horizon))
        for name, coding in response.weather.items():
            usual = coding.levels(self.design.futures.inputs[name], *span)
            stated = coding.levels(futures.inputs[name], *span)
            effects = [response.effects.total(weather_terms(name, history, each)) for each in (stated, usual)]
            at_once = at_once + np.nan_to_num(effects[0] - effects[1], copy=False)
        immediate = response.immediate if response.gradual else response.long_run.elasticities
        for at, (name, coding) in enumerate(response.drivers.items()):
            usual = coding.levels(self.design.futures.inputs[name], *span)
            apart = coding.levels(futures.inputs[name], *span) - usual
            if response.gradual:
                np.maximum(apart, self._deepest_fall(at, coding, usual), out=apart)
            apart[np.isnan(apart)] = 0
            # A departure at the origin is already in the target's last value, so it causes no jump.
            # It phases in like the rest, or shifting a late-published driver would move nothing.
            sudden = immediate[:, at, None] * (apart[..., 1:] - apart[..., :1])
            at_once = at_once + sudden
            gradual = gradual + response.long_run.elasticities[:, at, None] * apart[..., 1:] - sudden
        width = ADJUSTMENT_YEARS * self.seasons
        return at_once + trailing_sum(gradual, width) / width

    def _deepest_fall(self, at: int, driver: Coding, usual: Floats) -> Floats:
        """In logs, a driver that vanishes would take all demand with it. It may take only its share."""
        share = self.response.long_run.elasticities[:, at, None]
        is_part = driver.scale.logged & (share > 0) & (share < 1)
        share = np.where(is_part, share, 0.5)
        lately = observed_mean(self.design.driver_levels[at, :, : self.length][:, -self.seasons :])[:, None]
        return np.where(is_part, np.fmin(lately - usual, 0) + np.log1p(-share) / share, -np.inf)
