"""Drivers that leave the range that a model was fitted on."""

from collections.abc import Iterator, Mapping

import numpy as np

from joulecast.errors import Notice, listing
from joulecast.plan.forecaster import Forecaster
from joulecast.scenarios.cases import paths_of
from joulecast.scenarios.ranges import Excursion, excursion
from joulecast.tabulate.frames import Pieces, long_table

Excursions = Mapping[str, Mapping[str, Excursion]]
"""By scenario and driver."""


def excursions_of(forecaster: Forecaster) -> Excursions:
    history, horizon = forecaster.history, forecaster.study.horizons[forecaster.target]
    trained_on = {
        name: np.zeros_like(history.observed) for name in history.drivers if name in forecaster.input_names
    }
    for fit in forecaster.fits(None):
        first = fit.history.target.start - history.target.start
        for name in () if fit.block.totals else fit.history.drivers:
            trained_on[name][fit.rows, first : first + len(fit.history.target.periods)] = (
                fit.block.model.trainable(fit.history)
            )
    return {
        scenario: {
            name: excursion(path, history, trained_on[name], horizon)
            for name, path in sorted(paths_of(case, forecaster.target).items())
            if name in trained_on
        }
        for scenario, case in forecaster.study.cases.items()
    }


def extrapolation_table(forecaster: Forecaster, excursions: Excursions) -> Pieces:
    history = forecaster.history
    for scenario, by_driver in excursions.items():
        for name, found in by_driver.items():
            distance = found.distance
            columns = {
                "period": history.frequency.labels(history.origin + 1 + (distance > 0).argmax(axis=-1)),
                "fitted_low": found.low,
                "fitted_high": found.high,
                "extreme": found.path[np.arange(len(distance)), distance.argmax(axis=-1)],
                "far": found.far,
            }
            keys = {"target": forecaster.target, "scenario": scenario, "variable": name}
            yield (
                "extrapolation",
                long_table(keys, {"entity": history.entities}, columns, distance.max(axis=-1) > 0),
            )


def extrapolation_notices(forecaster: Forecaster, excursions: Excursions) -> Iterator[Notice]:
    for scenario, by_driver in excursions.items():
        for name, found in by_driver.items():
            if found.far.any():
                entities = listing(filter(None, forecaster.history.target.entities_where(found.far)))
                text = "The path goes far outside the range that the model was fitted on."
                yield Notice(
                    "range", text, name, entities, model=forecaster.label, scenario=scenario, warning=True
                )
