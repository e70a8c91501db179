"""Turns drivers and weather into comparable numbers at the target's frequency."""

from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.gaps import carried_back, carried_forward, observed_mean, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.projection import project
from joulecast.data.scale import Scale
from joulecast.data.series import Flags, Floats, Series
from joulecast.data.weather import per_day
from joulecast.errors import Notice
from joulecast.periods import Frequency, Period

_STALE_YEARS = 2
_MOSTLY = 0.85
_TOLERATED_ERROR = 0.1  # of demand


@dataclass(frozen=True)
class Coding:
    scale: Scale
    usable: Flags
    """(entity, 1)"""
    reach: Floats | None = None
    """(entity, 1): how far past the largest fitted size a slope holds, in multiples of that size."""

    def as_sure_as(self, slopes: Floats, errors: Floats) -> "Coding":
        """A stock that has only just left zero may grow a hundredfold, and so would a slope that is noise."""
        errors = np.maximum(errors, 1e-9)
        sure = 1 / (1 + (2 * errors / np.maximum(np.abs(slopes), 1e-9)) ** 4)
        return replace(self, reach=(sure * _TOLERATED_ERROR / errors)[:, None])

    @property
    def is_proportional(self) -> bool:
        """Whether its coefficient is an elasticity."""
        return bool(self.scale.logged[self.usable].any())

    def levels(self, series: Series, frequency: Frequency, first: int, last: int) -> Floats:
        """(batch, entity, period). Each period takes the value of the slower one that holds it."""
        steps = frequency.per_year // series.frequency.per_year
        part = series.between(first // steps, last // steps)
        levels = self.scale.levels(per_day(part) if series.is_weather else part.values)
        if self.reach is not None:
            inside = np.where(self.scale.logged, levels, levels.clip(-1, 1))
            levels = inside + self.reach * np.tanh((levels - inside) / self.reach)
        if not self.usable.all():
            levels = np.where(self.usable, levels, 0)
        return levels if steps == 1 else levels[..., np.arange(first, last + 1) // steps - part.start]

    def bridged(self, series: Series, history: History, first: int, last: int) -> Floats:
        """(entity, period) of one future, with gaps filled from the past alone. NaN before it begins."""
        past = series.between(series.start, Period(history.frequency, history.origin).last(series.frequency))
        values = past.values[0]
        values = np.where(self.scale.logged & (values <= 0), np.nan, values)
        if not np.isfinite(values).all():
            filled = seasonally_interpolated(self.scale.levels(values), series.frequency.per_year)
            values = np.where(np.isfinite(values), values, self.scale.values(carried_forward(filled)))
        whole = np.concatenate([values, series.values[0, :, values.shape[-1] :]], axis=-1)
        return self.levels(series.with_values(whole), history.frequency, first, last)


def held_level(levels: Floats) -> Floats:
    return np.nan_to_num(carried_back(levels))


def codings(history: History) -> tuple[dict[str, Coding], list[Notice]]:
    """The inputs that can inform a fit, and what was left out for whom."""
    found, notices = {}, []
    derived = {series.derived_from for series in history.weather.values()}
    for name, whole in history.inputs.items():
        if name in derived and whole.aggregate == "mean":
            continue  # its degree days stand for it
        series = _until_origin(whole.with_joint_shared(), history)
        values = per_day(series) if series.is_weather else series.values
        absent = ~np.isfinite(values).any(axis=-1)
        due = min(
            series.end, series.release_lag.last_published(series.frequency, history.day_known(history.origin))
        )
        stale = series.last_observed() < due - _STALE_YEARS * series.frequency.per_year
        stale &= ~absent & (series.role == "driver")
        usable = ~absent & ~stale
        varies = np.abs(values - observed_mean(values)[:, None]) > 1e-12 * np.abs(values)
        constant = usable & ~varies[usable].any()
        for reason, flags in (
            ("has no values", absent),
            ("is out of date", stale),
            ("never varies", constant),
        ):
            if flags.any():
                text = f"'{name}' is left out{series.naming(flags)}: it {reason}."
                notices.append(
                    Notice("input", text, name, series.entities[flags.argmax()] * int(flags.sum() == 1))
                )
        if usable.any() and not constant.any():
            found[name] = Coding(_scale(series, values, usable), usable[:, None])
    return found, notices


def _scale(series: Series, values: Floats, usable: Flags) -> Scale:
    scale = Scale.of(values)
    if series.role == "driver":
        largest = np.fmax.reduce(np.abs(values), axis=-1)[:, None]
        # Entities share their coefficients, so a driver that is zero in many has a slope in all.
        logged = scale.logged & (scale.logged[usable].mean() >= _MOSTLY)
        return replace(scale, logged=logged, size=np.where(logged | ~(largest > 0), scale.size, largest))
    known = values[usable][np.isfinite(values[usable])]
    size = np.quantile(known, 0.95) if series.role in ("heating", "cooling") else 0
    sizes = np.full(scale.size.shape, size or np.ptp(known))
    return Scale(np.zeros_like(scale.logged), sizes, np.full(sizes.shape, -np.inf))


def _until_origin(series: Series, history: History) -> Series:
    last = Period(history.frequency, history.origin + 1).first(series.frequency) - 1
    return series.between(min(series.start, last), last)


def baseline(history: History, horizon: int) -> Futures:
    """The future that the target's own trend presumes: inputs projected from the origin, and no later."""
    return project(
        replace(
            history, inputs={name: _until_origin(each, history) for name, each in history.inputs.items()}
        ),
        horizon,
    )
