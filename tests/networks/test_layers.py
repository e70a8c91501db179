"""The network and its training loop against Keras's own layers and `Model.fit`."""

from dataclasses import replace

import numpy as np
import pytest

from joulecast.models.base import CannotFit
from joulecast.models.networks.layers import Inputs, Network, flagged
from joulecast.models.networks.training import Examples, Schedule, backend, train
from keras_twin import keras_twin, twin_inputs

pytestmark = pytest.mark.filterwarnings("ignore:Layer .* was passed an input with a mask")
GRU = Network("gru", 4, ((1, 4), (3, 4)))
LSTM = Network("lstm", 4, ((5, 4), (2, 2)), direct=3, hidden=6, entities=3)
SCHEDULE = Schedule("rmsprop", "mae", 0.01, batch_size=32, epochs=8, patience=8)


def examples(network, rows=40, seed=0):
    rng = np.random.default_rng(seed)
    sequences = tuple(
        flagged(list(np.where(rng.random(shape) < 0.4, np.nan, rng.normal(size=shape))))
        for shape in ((width // 2, rows, steps) for steps, width in network.branches)
    )
    direct = rng.normal(size=(rows, network.direct)).astype(np.float32)
    inputs = Inputs(sequences, direct, rng.integers(network.entities, size=rows, dtype=np.int32))
    wanted = sequences[0][:, -1, 0] + rng.normal(0, 0.5, rows)
    return Examples(inputs, wanted, np.ones(rows), np.arange(rows) >= 30, np.ones(rows, bool))


@pytest.mark.parametrize("network", [GRU, LSTM])
def test_outputs_are_those_of_masked_keras_layers(network):
    weights = np.random.default_rng(1).normal(0, 0.5, network.size).astype(np.float32)
    inputs = examples(network).inputs
    expected = keras_twin(network, weights)(twin_inputs(network, inputs)).numpy()[:, 0]
    np.testing.assert_allclose(network.outputs(weights, inputs), expected, atol=1e-5)
    np.testing.assert_allclose(network.forward(backend()[1].ops, weights, inputs), expected, atol=1e-5)


def test_a_real_zero_is_a_value_and_a_gap_is_skipped():
    network = Network("lstm", 4, ((3, 2),))
    weights = np.random.default_rng(1).normal(size=network.size).astype(np.float32)
    windows = np.array([[1, 0, 2], [1, np.nan, 2], [np.nan, 1, 2]])
    inputs = Inputs((flagged([windows]),), np.zeros((3, 0), np.float32), np.zeros(3, np.int32))
    zero, gap, shorter = network.outputs(weights, inputs)
    assert gap == pytest.approx(shorter)
    assert abs(zero - gap) > 0.01


def test_training_keeps_the_weights_that_model_fit_finds_best():
    keras, data = backend()[1], examples(GRU)
    (trained,) = train(GRU, replace(SCHEDULE, epochs=25, patience=25, learning_rate=0.05), data, [7])
    twin = keras_twin(GRU, GRU.initial_weights(7))
    twin.compile(keras.optimizers.RMSprop(0.05), "mae")
    learning, held = (
        (twin_inputs(GRU, data.inputs.rows(rows)), data.wanted[rows])
        for rows in (~data.validates, data.validates)
    )
    best = keras.callbacks.EarlyStopping(patience=25, restore_best_weights=True)
    losses = twin.fit(*learning, epochs=25, validation_data=held, callbacks=[best], verbose=0).history[
        "val_loss"
    ]
    assert 1 < trained.best_epoch == np.argmin(losses) + 1 < 25
    assert trained.validation_loss == pytest.approx(min(losses), rel=1e-3)
    np.testing.assert_allclose(
        GRU.outputs(trained.weights, data.inputs.rows(data.validates)), twin(held[0])[:, 0], atol=1e-3
    )


def test_a_seed_repeats_exactly_whatever_was_trained_before():
    first, other, again = train(GRU, SCHEDULE, examples(GRU, rows=100), [1, 2, 1])
    assert first.weights.tobytes() == again.weights.tobytes() != other.weights.tobytes()


def test_only_a_refit_learns_from_the_validation_rows():
    data, one_epoch = examples(GRU), replace(SCHEDULE, epochs=1)
    moved = data._replace(wanted=np.where(data.validates, 50, data.wanted))
    for refit in (False, True):
        before, after = (train(GRU, replace(one_epoch, refit=refit), each, [1])[0] for each in (data, moved))
        assert np.array_equal(before.weights, after.weights) != refit


def test_divergence_is_a_failure_not_a_forecast():
    data = examples(GRU)
    with pytest.raises(CannotFit, match="diverged"):
        train(GRU, SCHEDULE, data._replace(wanted=data.wanted * np.nan), [1])
