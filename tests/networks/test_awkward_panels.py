"""Random awkward panels either forecast or fail by name. Random weights stand in for training."""

from dataclasses import replace

import numpy as np
import pytest

from joulecast.data.projection import project
from joulecast.models import running
from joulecast.models.kinds.gru import Gru
from joulecast.models.kinds.lstm import Lstm
from joulecast.models.networks import base
from joulecast.models.networks.training import Trained
from joulecast.periods import Lag
from simulated import history, series

STARTS = {12: "{}-01", 4: "{}Q1", 1: "{}"}


def awkward(rng, length):
    """One healthy entity, beside one that is signed, constant, gappy, late, stopped or sometimes 0."""
    values = np.exp(rng.normal(0, 0.1, (2, length)).cumsum(axis=1))
    row, steps, chance = values[1], np.arange(length), rng.random(length) < 0.3
    holes = (chance, steps < 0.7 * length, steps > length / 2)
    values[1] = rng.choice(
        [row - 1, 0 * row + 7, row * ~chance, *(np.where(hole, np.nan, row) for hole in holes)]
    )
    return values


def untrained(network, schedule, examples, seeds):
    assert all(
        np.isfinite(each).all()
        for each in (*examples.inputs.sequences, examples.inputs.direct, examples.wanted)
    )
    return [Trained(network.initial_weights(seed) + np.float32(0.01), 1, 1.0, 0.8) for seed in seeds]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(40))
def test_each_entity_has_a_forecast_or_a_reason(seed, monkeypatch):
    monkeypatch.setattr(base, "train", untrained)
    rng = np.random.default_rng(seed)
    per_year = rng.choice(list(STARTS))
    inputs = [
        series(
            f"input {own}",
            awkward(rng, own * rng.choice([1, 12])),
            start.format(rng.choice([1997, 2002, 2030])),
            release_lag=Lag(months=int(rng.choice([0, 2, 15]))),
            fill=rng.choice([None, "linear", "previous"]),
            role=rng.choice(["driver", "policy", "heating"]),
        )
        for own, start in STARTS.items()
        if own <= per_year
    ]
    whole = history(awkward(rng, 10 * per_year), STARTS[per_year].format(2000), inputs)
    known = whole.at(whole.origin - 2 * per_year)
    names = [*known.inputs, *["demand"] * rng.integers(2)]
    model = (Lstm, Gru)[seed % 2](seeds=2, lookback=int(rng.choice([1, 3, 70])), inputs=names)
    later = whole.at(whole.origin - 1, known.entities)
    futures = project(later, 5).mapped(lambda path: path.with_values(np.repeat(path.values, 3, axis=0)))
    prediction = running.predict(model, running.fit(model, known), later, replace(futures, size=3))
    assert "E0" not in prediction.failures
    assert prediction.values.shape[1:] == (len(known.entities), 5)
    for row, entity in enumerate(known.entities):
        assert np.isfinite(prediction.values[:, row]).all() != (entity in prediction.failures)
