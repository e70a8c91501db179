"""Fits a model and forecasts in one call, for tests."""

from dataclasses import replace

import numpy as np

from joulecast.data.projection import project
from joulecast.models import running


def forecast(model, history, horizon, told=None):
    """(entity, horizon)"""
    return running.predict(
        model, running.fit(model, history), history, project(history, horizon, told)
    ).values[0]


def explanation(model, history):
    return running.explain(model, running.fit(model, history), history)


def estimates(explained, term):
    table = explained.tables["coefficients"]
    return table.loc[table["term"] == term, "estimate"].to_numpy()


def holdout_error(model, history, horizon, told=True):
    """The mean absolute percentage error on the last periods, by default with the inputs' real values."""
    predicted = forecast(
        model, history.at(history.origin - horizon), horizon, history.inputs if told else None
    )
    return 100 * np.abs(predicted / history.target.values[:, -horizon:] - 1).mean()


def growing(series, rate, years):
    """`series` with each season's last value compounded for `years` more."""
    seasons = series.frequency.per_year
    later = [series.values[:, -seasons:] * (1 + rate) ** year for year in range(1, years + 1)]
    return replace(series, values=np.concatenate([series.values, *later], axis=-1))


def walk(rng, shape, drift=0.0, spread=0.02):
    return 100 * np.exp(np.cumsum(rng.normal(drift, spread, shape), axis=-1))
