"""What a fitted response tells a reader: coefficients, normal-weather history and outliers."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from joulecast.data.series import Floats
from joulecast.data.weather import normal_weather
from joulecast.errors import Notice
from joulecast.models.base import Explanation
from joulecast.models.calendar import calendar_notices
from joulecast.models.demand.effects import Term, weather_terms
from joulecast.models.demand.response import Cleaned

_LISTED_BELOW = 0.75  # the weight under which a value counts as an outlier
_WARNED_ABOVE = 0.1  # the share of its level by which a forecast is off, if its latest value was misjudged


def explained(cleaned: Cleaned) -> Explanation:
    response, history = cleaned.response, cleaned.history
    used = {
        *response.drivers,
        *response.weather,
        *(history.inputs[name].derived_from for name in response.weather),
    }
    fitted = _shifted(cleaned, -cleaned.smoothed.surprises)
    return Explanation(
        fitted=fitted,
        normalised=_shifted(cleaned, -_abnormal_weather(cleaned)) if response.weather else None,
        tables={
            "coefficients": pd.concat(_coefficients(cleaned), ignore_index=True).dropna(subset="estimate")
        },
        notices=(
            *response.notices,
            *calendar_notices(history),
            *_breaks(cleaned),
            *_outliers(cleaned, fitted),
        ),
        ignored_inputs=tuple(name for name in history.inputs if name not in used),
    )


def _shifted(cleaned: Cleaned, change: Floats) -> Floats:
    scale, lengths, values = cleaned.response.scale, cleaned.design.lengths, cleaned.history.target.values
    return np.where(
        scale.logged & (values <= 0), values, scale.values(scale.levels(values / lengths) + change) * lengths
    )


def _abnormal_weather(cleaned: Cleaned) -> Floats:
    response, history = cleaned.response, cleaned.history
    normal: dict[Term, Floats] = {}
    for name, coding in response.weather.items():
        series, first = history.inputs[name], history.target.start - 1
        steps = history.frequency.per_year // series.frequency.per_year
        values = normal_weather(series, history.normal, first // steps, history.origin // steps)
        levels = coding.levels(
            series.with_values(values, first // steps), history.frequency, first, history.origin
        )
        normal |= weather_terms(name, history, levels)
    return np.nan_to_num(
        np.subtract(response.effects.total(cleaned.design.weather), response.effects.total(normal))
    )


def _coefficients(cleaned: Cleaned) -> Iterator[pd.DataFrame]:
    response, effects = cleaned.response, cleaned.response.effects

    def rows(term: str, estimate: Floats, error: Floats | float, meaning: object) -> pd.DataFrame:
        columns = {"term": term, "estimate": estimate, "std_error": error, "meaning": meaning}
        return pd.DataFrame({"entity": cleaned.history.entities, **columns})

    def error_of(term: Term) -> Floats:
        return effects.estimates.each_error[:, effects.terms.index(term)]

    for at, (name, coding) in enumerate(response.drivers.items()):
        logged = coding.scale.logged[:, 0]
        unit = np.where(coding.usable[:, 0], np.where(logged, 1, coding.scale.size[:, 0]), np.nan)
        meaning = np.where(logged, "elasticity", "relative change per unit")
        yield rows(
            name,
            response.long_run.elasticities[:, at] / unit,
            response.long_run.errors[:, at] / unit,
            meaning,
        )
        if response.gradual:
            yield rows(
                f"{name} (immediate)", response.immediate[:, at] / unit, error_of(Term(name)) / unit, meaning
            )
    for name, coding in response.weather.items():
        # One slope sums up the linear, curved and lagged terms.
        terms = {term: values for term, values in cleaned.design.weather.items() if term.source == name}
        level = terms[Term(name)]
        effect = effects.total(
            {term: terms[Term(name, term.shape.removesuffix("lag").strip())] for term in terms}
        )
        level = level - level.mean(axis=-1, keepdims=True)
        variation = (level**2).sum(axis=-1) * coding.scale.size[:, 0]
        slope = (level * effect).sum(axis=-1) / np.where(variation > 1e-12, variation, np.nan)
        summed = cleaned.history.inputs[name].aggregate == "sum"
        yield rows(name, slope, np.nan, f"relative change per {'degree day a day' if summed else 'unit'}")
    for term in cleaned.design.calendar:
        yield rows(term.source, effects.of(term)[:, 0], error_of(term), "relative change per unit")
    yield rows("trend", response.long_run.trend[:, 0], np.nan, "yearly growth beyond the drivers")


def _breaks(cleaned: Cleaned) -> Iterator[Notice]:
    target, breaks = cleaned.history.target, cleaned.response.long_run.breaks
    for name, own in zip(cleaned.response.drivers, np.moveaxis(breaks, -1, 0), strict=True):
        if (rows := own.any(axis=-1)).any():
            back = own.shape[-1] - 1 - own.any(axis=0).argmax()
            year = (target.end - back * cleaned.seasons) // cleaned.seasons
            text = (
                f"'{name}' leaps around {year}{target.naming(rows)}, and {target.name} does not follow. "
                "Its elasticity leaves those years out. If it was rebased or redefined, splice its two parts."
            )
            yield Notice("input", text, name, warning=True)


def _outliers(cleaned: Cleaned, fitted: Floats) -> Iterator[Notice]:
    target, smoothed = cleaned.history.target, cleaned.smoothed
    without_log = cleaned.history.observed & np.isnan(cleaned.levels)
    listed = cleaned.history.observed & ((smoothed.trust < _LISTED_BELOW) | smoothed.shifted) | without_log
    unsettled = (
        np.abs(smoothed.surprises[:, -1]) * np.maximum(1 - smoothed.trust[:, -1], smoothed.shifted[:, -1])
        > _WARNED_ABOVE
    )
    for row, column in np.argwhere(listed):
        text = f"{target.values[row, column]:.6g}, where about {fitted[row, column]:.6g} was expected, "
        if without_log[row, column]:
            text = f"{target.values[row, column]:g} in an otherwise positive series is given no weight."
        elif smoothed.shifted[row, column]:
            text += "is taken as a new level."
        else:
            text += f"is given {smoothed.trust[row, column]:.0%} of the usual weight."
        if is_open := bool(unsettled[row] and column == cleaned.length - 1):
            remedy = (
                "is wrong or passing, mask it"
                if smoothed.shifted[row, column]
                else "lasts, add it as an adjustment"
            )
            text += f" It is the latest value: if the change {remedy}."
        period = target.frequency.label(target.start + column)
        yield Notice("outlier", text, target.name, target.entities[row], period, warning=is_open)
