"""Times the compiled training loop against `Model.fit` on the same network, rows and batch size.

    python benchmarks/training.py [gru] [lstm]

Both sides start from the same weights, validate after each epoch and keep the best weights. Both include
tracing and compiling, and neither includes importing TensorFlow. The data are simulated, in the shapes of
the two studies. `Model.fit` runs on stock Keras layers.
"""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from joulecast.models.networks.layers import Inputs, Network, flagged
from joulecast.models.networks.training import Examples, Schedule, backend, train

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from keras_twin import keras_twin, twin_inputs

# The network, its schedule, and the rows that it learns from and validates on.
CASES = {
    "gru": (
        Network("gru", 32, ((1, 8), (4, 8), (6, 8))),
        Schedule("rmsprop", "mae", 1e-4, 32, 2000, 2000),
        33,
        9,
    ),
    "lstm": (
        Network("lstm", 16, ((24, 12), (8, 2), (2, 2)), direct=40, hidden=32, entities=30),
        Schedule("adam", "mae", 3e-3, 128, 75, 75),
        2460,
        1050,
    ),
}


def simulated(network: Network, learning: int, validation: int) -> Examples:
    rng, rows = np.random.default_rng(0), learning + validation
    sequences = tuple(
        flagged(list(rng.normal(size=(width // 2, rows, steps)))) for steps, width in network.branches
    )
    direct = rng.normal(size=(rows, network.direct)).astype(np.float32)
    inputs = Inputs(sequences, direct, rng.integers(network.entities, size=rows, dtype=np.int32))
    wanted = sum(sequence[:, -1, 0] for sequence in sequences) / 2 + rng.normal(0, 0.3, rows)
    return Examples(inputs, wanted, np.ones(rows), np.arange(rows) >= learning, np.ones(rows, bool))


def with_model_fit(network: Network, schedule: Schedule, examples: Examples) -> float:
    keras, model = backend()[1], keras_twin(network, network.initial_weights(0))
    optimizer = keras.optimizers.get(schedule.optimizer)
    optimizer.learning_rate = schedule.learning_rate
    model.compile(optimizer, schedule.loss)
    learning, validation = (
        (twin_inputs(network, examples.inputs.rows(rows)), examples.wanted[rows])
        for rows in (~examples.validates, examples.validates)
    )
    best = keras.callbacks.EarlyStopping(patience=schedule.patience, restore_best_weights=True)
    model.fit(
        *learning,
        schedule.batch_size,
        schedule.epochs,
        verbose=0,
        callbacks=[best],
        validation_data=validation,
    )
    return best.best


def timed(label: str, work: Callable[[], float]) -> np.ndarray:
    before = np.array([time.perf_counter(), time.process_time()])
    loss = work()
    seconds = np.array([time.perf_counter(), time.process_time()]) - before
    print(
        f"  {label:34}{seconds[0]:7.1f} s wall {seconds[1]:7.1f} s CPU   validation loss {loss:.3f}",
        flush=True,
    )
    return seconds


def compare(name: str) -> None:
    network, schedule, *rows = CASES[name]
    examples = simulated(network, *rows)
    print(f"{name}: {schedule.epochs} epochs of {rows[0]} rows")

    def compiled() -> float:
        return train(network, schedule, examples, [0])[0].validation_loss

    first = timed("compiled loop, compiling included", compiled)
    timed("compiled loop, each further seed", compiled)
    wall, cpu = timed("Model.fit", lambda: with_model_fit(network, schedule, examples)) / first
    print(f"  {wall:.1f} times as fast by the clock and {cpu:.1f} times by CPU, compiling included")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Layer .* was passed an input with a mask")
    backend()
    for case in sys.argv[1:] or CASES:
        compare(case)
