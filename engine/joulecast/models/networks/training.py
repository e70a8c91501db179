"""Trains a network in one compiled loop: every epoch, its validation and the choice of the best weights.

`Model.fit` returns to Python after each batch and epoch, which for networks this small is nearly all
of its time. Here the loop is a TensorFlow graph around two XLA programs of one fixed batch size, so a
change of seed, data or row count compiles nothing.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from threading import Lock
from typing import Any, Literal, NamedTuple

import numpy as np

from joulecast.data.series import Flags, Floats
from joulecast.models.base import CannotFit
from joulecast.models.networks.layers import Inputs, Network, Singles

Optimizer = Literal["adam", "rmsprop", "sgd"]
Loss = Literal["mae", "mape", "mse", "huber"]
_one_at_a_time = Lock()  # a compiled loop owns its variables


class Examples(NamedTuple):
    inputs: Inputs
    wanted: Floats
    importance: Floats
    """Multiplies each row's error before the loss is taken."""
    validates: Flags
    cells: Flags
    """(entity, period): the target values that the rows stand for."""


@dataclass(frozen=True)
class Schedule:
    optimizer: Optimizer
    loss: Loss
    learning_rate: float
    batch_size: int
    epochs: int
    patience: int
    averaging: float = 0
    """The share of the running average of the weights that each update keeps."""
    refit: bool = False


class Trained(NamedTuple):
    weights: Singles
    best_epoch: int
    untrained_loss: float
    validation_loss: float


def train(network: Network, schedule: Schedule, examples: Examples, seeds: Sequence[int]) -> list[Trained]:
    """For each seed, the weights of the epoch with the least loss on the validation rows."""
    tf, _ = backend()
    columns = (examples.inputs, np.float32(examples.wanted), np.float32(examples.importance))
    # Row 0 has no importance, and fills up each epoch's last batch.
    table = tf.nest.map_structure(lambda rows: tf.constant(np.insert(rows, 0, 0, axis=0)), columns)
    learning, validation = (
        np.flatnonzero(rows).astype(np.int32) + 1 for rows in (~examples.validates, examples.validates)
    )
    settings = np.array([schedule.learning_rate, schedule.averaging], np.float32)

    def run(seed: int, learning: Any, validation: Any, epochs: int, patience: int) -> Trained:
        limits = np.array([epochs, patience], np.int32)
        with _one_at_a_time:
            loop = _compiled(network, schedule.optimizer, schedule.loss, schedule.batch_size)
            weights, epoch, untrained, loss = loop(
                network.initial_weights(seed), seed, table, learning, validation, settings, limits
            )
        if not (np.isfinite(loss) and np.isfinite(weights).all()):
            raise CannotFit("Training diverged. Lower `learning_rate`, or use `loss: mae`.")
        return Trained(weights.numpy(), int(epoch), float(untrained), float(loss))

    members = [run(seed, learning, validation, schedule.epochs, schedule.patience) for seed in seeds]
    if not schedule.refit:
        return members
    every = np.concatenate([learning, validation])
    return [
        member._replace(weights=run(seed, every, every[:0], member.best_epoch, member.best_epoch).weights)
        for seed, member in zip(seeds, members, strict=True)
    ]


@cache
def backend() -> tuple[Any, Any]:
    """TensorFlow and Keras, quiet and on one thread: sums in a fixed order repeat exactly."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.update(KERAS_BACKEND="tensorflow", TF_ENABLE_ONEDNN_OPTS="0")
    import keras
    import tensorflow as tf

    tf.get_logger().setLevel("ERROR")  # it takes each new shape of network for a needless retrace
    with suppress(RuntimeError):  # the calling program has started TensorFlow in its own way
        tf.config.set_visible_devices([], "GPU")
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.threading.set_inter_op_parallelism_threads(1)
    return tf, keras


@lru_cache(maxsize=16)
def _compiled(network: Network, optimizer_name: Optimizer, loss: Loss, batch_size: int) -> Any:
    tf, keras = backend()
    weights, average = (keras.Variable(np.zeros(network.size, np.float32)) for _ in range(2))
    optimizer = keras.optimizers.get(optimizer_name)
    optimizer.build([weights])
    row_loss = keras.losses.get("mae" if loss == "mape" else loss)

    def total_loss(values: Any, batch: Any) -> Any:
        inputs, wanted, importance = batch
        errors = ((network.forward(keras.ops, values, inputs) - wanted) * importance)[:, None]
        return tf.reduce_sum(row_loss(tf.zeros_like(errors), errors))

    @tf.function(jit_compile=True, autograph=False)
    def update(batch: Any, rows: Any, averaging: Any) -> None:
        with tf.GradientTape() as tape:
            mean_loss = total_loss(weights.value, batch) / rows
        optimizer.apply([tape.gradient(mean_loss, weights.value)], [weights])
        average.assign(averaging * average + (1 - averaging) * weights)

    @tf.function(jit_compile=True, autograph=False)
    def validate(batch: Any) -> Any:
        return total_loss(average.value, batch)

    def batched(rows: Any) -> Any:
        return tf.reshape(tf.pad(rows, [[0, -tf.size(rows) % batch_size]]), (-1, batch_size))

    def loop(
        initial: Any, seed: Any, table: Any, learning: Any, validation: Any, settings: Any, limits: Any
    ) -> Any:
        def batch(rows: Any) -> Any:
            return tf.nest.map_structure(lambda column: tf.gather(column, rows), table)

        def validation_loss() -> Any:
            total = tf.constant(0.0)
            for rows in batched(validation):
                total += validate(batch(rows))
            return total / tf.cast(tf.maximum(tf.size(validation), 1), tf.float32)

        for variable in optimizer.variables:
            variable.assign(tf.zeros(variable.shape, variable.dtype))
        optimizer.learning_rate.assign(settings[0])
        weights.assign(initial)
        average.assign(initial)
        untrained = validation_loss()
        best, best_epoch, least, epoch = initial, 0, np.inf, 0
        while epoch < limits[0] and epoch - best_epoch < limits[1]:
            epoch += 1
            for rows in batched(tf.random.experimental.stateless_shuffle(learning, [seed, epoch])):
                update(batch(rows), tf.math.count_nonzero(rows, dtype=tf.float32), settings[1])
            current = validation_loss()
            if current < least or tf.size(validation) == 0:
                best, best_epoch, least = tf.identity(average.value), epoch, current
        return best, best_epoch, untrained, least

    def floats(*shape: int | None) -> Any:
        return tf.TensorSpec(shape, tf.float32)

    rows = tf.TensorSpec([None], tf.int32)
    inputs = Inputs(
        tuple(floats(None, *shape) for shape in network.branches), floats(None, network.direct), rows
    )
    table = (inputs, floats(None), floats(None))
    signature = [floats(network.size), tf.TensorSpec([], tf.int32), table, rows, rows, floats(2), rows]
    return tf.function(loop, input_signature=signature)
