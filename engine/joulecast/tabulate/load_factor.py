"""The load factor that a peak forecast and an energy forecast imply together."""

import numpy as np

from joulecast.data.series import Floats
from joulecast.evaluation.annual import by_year, whole_years
from joulecast.periods import Frequency
from joulecast.plan.execute import Done
from joulecast.plan.links import load_factor_link
from joulecast.plan.plan import ModelPlan
from joulecast.tabulate.frames import Pieces, long_table, year_labels


def load_factor_table(peak: ModelPlan, energy: ModelPlan, done: Done) -> Pieces:
    panel, source = peak.forecaster.panel, energy.forecaster.panel
    link, to_peak_unit = load_factor_link(peak.forecaster.spec, panel, source)
    for scenario in ("", *peak.scenarios):
        first, peaks = _yearly(peak, done, scenario)
        start, amounts = _yearly(energy, done, scenario)
        years = first + np.arange(peaks.shape[-1])
        used = link.carry(source.actuals.with_values(amounts, start)).window(first, first + len(years) - 1)
        factor = (
            100
            * used
            * to_peak_unit
            / (np.where(peaks > 0, peaks, np.nan) * 24 * Frequency.ANNUAL.days(years))
        )
        axes = {"entity": panel.actuals.entities, "period": year_labels(years)}
        yield "load_factor", long_table({"target": panel.name, "scenario": scenario}, axes, {"value": factor})


def _yearly(plan: ModelPlan, done: Done, scenario: str) -> tuple[int, Floats]:
    """The first year and the yearly values of a scenario or, for none, of the history."""
    actuals = plan.forecaster.panel.actuals
    past = whole_years(actuals)
    if not scenario:
        return past.start, past.values
    return past.end + 1, by_year(done[plan.scenarios[scenario].outcome].values[0], actuals)
