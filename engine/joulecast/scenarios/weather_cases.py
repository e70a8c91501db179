"""The weather of a scenario."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from joulecast.data.history import History
from joulecast.data.resample import at_frequency
from joulecast.data.series import Series
from joulecast.data.weather import ranked_year, warmed, weather_year
from joulecast.errors import Problem, UserError
from joulecast.periods import Frequency
from joulecast.scenarios.inheritance import Stated
from joulecast.spec.scenarios import WeatherCase


def weather_paths(
    history: History,
    normal: Mapping[str, Series],
    stated: Stated[WeatherCase] | None,
    units: Mapping[str, str],
) -> dict[str, Series]:
    """Known weather stays as it was; the case applies from where each variable's data end."""
    if stated is None or not history.weather:
        return {name: normal[name] for name in history.weather}
    case, paths = stated.options, {}
    try:
        years = (
            ranked_year(_for_ranking(history.weather, case.extreme), case.one_in, case.extreme)
            if case.one_in and case.extreme
            else case.year
        )
    except UserError as error:
        raise UserError(*(replace(problem, key=stated.key) for problem in error.problems)) from None
    for name, known in history.weather.items():
        path, ends = normal[name], known.last_observed()
        is_open = (path.periods > ends[:, None]) & np.isfinite(path.values)
        if years is not None:
            values = weather_year(known, years, path.start, path.end)
            if (lacking := (is_open & np.isnan(values)).any(axis=-1)).any():
                what = f"'{known.derived_from or name}' lacks part of that year{known.naming(lacking)}."
                raise UserError(Problem(what, "Choose a year that the weather data cover.", stated.key))
            path = path.with_values(np.where(is_open, values, path.values))
        if case.warming:
            path = warmed(path, case.warming, int(ends.max()), units.get(known.derived_from or name, ""))
        paths[name] = path
    return paths


def _for_ranking(weather: Mapping[str, Series], extreme: str) -> Mapping[str, Series]:
    """A peak is set by the year's worst day, not by its whole summer or winter."""
    sign = 1 if extreme == "hot" else -1
    for name, series in weather.items():
        if series.role == "temperature" and series.aggregate == "max":
            worst = at_frequency(series.with_values(sign * series.values), Frequency.ANNUAL)
            return {name: worst.with_values(sign * worst.values)}
    return weather
