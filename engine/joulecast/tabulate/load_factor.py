"""The load factor that a peak forecast and an energy forecast imply together."""

from collections.abc import Iterator, Mapping

import numpy as np

from joulecast.data.series import Floats, Series
from joulecast.errors import Notice, listing
from joulecast.evaluation.annual import by_year, whole_years
from joulecast.periods import Frequency
from joulecast.plan.execute import Done
from joulecast.plan.links import load_factor_link
from joulecast.plan.plan import ModelPlan
from joulecast.tabulate.frames import Pieces, long_table, year_labels

_CLEAR_MARGIN = 0.05  # as a share of the highest or the lowest load factor on record


def load_factors(peak: ModelPlan, energy: ModelPlan, done: Done) -> dict[str, Series]:
    """In percent, by year. The history is under the empty name, and each scenario under its own."""
    panel, source = peak.forecaster.panel, energy.forecaster.panel
    link, to_peak_unit = load_factor_link(peak.forecaster.spec, panel, source)
    factors, past = {}, whole_years(source.actuals, source.roster)
    for scenario in ("", *peak.scenarios):
        first, peaks = _yearly(peak, done, scenario)
        start, amounts = _yearly(energy, done, scenario)
        nodes = past.with_values(source.tree.summed(amounts), start) if scenario else past
        years = first + np.arange(peaks.shape[-1])
        used = nodes.for_entities(link.entities, link.sources).window(first, first + len(years) - 1)
        most = np.where(peaks > 0, peaks, np.nan) * 24 * Frequency.ANNUAL.days(years)
        values = 100 * used * to_peak_unit / most
        factors[scenario] = Series(panel.name, Frequency.ANNUAL, panel.actuals.entities, first, values)
    return factors


def load_factor_table(factors: Mapping[str, Series]) -> Pieces:
    for scenario, factor in factors.items():
        keys = {"target": factor.name, "scenario": scenario}
        axes = {"entity": factor.entities, "period": year_labels(factor.periods)}
        yield "load_factor", long_table(keys, axes, {"value": factor.values})


def load_factor_notices(factors: Mapping[str, Series]) -> Iterator[Notice]:
    past = factors[""].values
    low, high = (each.reduce(past, axis=1, initial=np.nan, keepdims=True) for each in (np.fmin, np.fmax))
    for scenario, factor in factors.items():
        beyond = np.nan_to_num(np.maximum(low - factor.values, factor.values - high))
        outside = (factor.values < low * (1 - _CLEAR_MARGIN)) | (factor.values > high * (1 + _CLEAR_MARGIN))
        if outside.any():
            row, year = np.unravel_index((beyond * outside).argmax(), beyond.shape)
            entities = factor.entities_where(outside.any(axis=1))
            where = f" in {factor.entities[row]}" if len(entities) > 1 else ""
            text = (
                f"The peak and energy forecasts imply a load factor of {factor.values[row, year]:.0f}%"
                f"{where} in {factor.periods[year]}, against {low[row, 0]:.0f}% to {high[row, 0]:.0f}% "
                "in the history. Check that the peak's drivers and adjustments match the energy's."
            )
            named = listing(filter(None, entities))
            yield Notice("load_factor", text, factor.name, named, scenario=scenario, warning=True)


def _yearly(plan: ModelPlan, done: Done, scenario: str) -> tuple[int, Floats]:
    """The first year and the yearly values of a scenario or, for none, of the history."""
    actuals = plan.forecaster.panel.actuals
    past = whole_years(actuals)
    if not scenario:
        return past.start, past.values
    return past.end + 1, by_year(done[plan.scenarios[scenario].outcome].values[0], actuals)
