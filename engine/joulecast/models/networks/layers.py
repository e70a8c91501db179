"""A recurrent network as a function of its weights, written once for `keras.ops` and for NumPy.

Training differentiates it in TensorFlow. Forecasts run it in NumPy, so they neither import TensorFlow
nor wait for a trace. The cells, their weight layout and their initial values are those of Keras's layers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from joulecast.data.series import Floats

Singles = NDArray[np.float32]
ROWS_AT_ONCE = 1024  # keeps a step's arrays in the processor's cache
WINDOWS_AT_ONCE = 50_000  # bounds the memory that a large panel takes


class Inputs(NamedTuple):
    """Network input. In training each array starts with one row axis; in a forecast, with several."""

    sequences: tuple[Any, ...]
    """For each branch, (row, step, 2 * channel): the values, then a flag for each that is present."""
    direct: Any
    """(row, feature): what the perceptron reads beside the branches' states."""
    entity: Any

    def rows(self, chosen: Any) -> "Inputs":
        return Inputs(
            tuple(steps[chosen] for steps in self.sequences), self.direct[chosen], self.entity[chosen]
        )

    @classmethod
    def joined(cls, parts: Sequence["Inputs"], axis: int) -> "Inputs":
        sequences, direct, entity = zip(*parts, strict=True)
        branches = tuple(np.concatenate(steps, axis) for steps in zip(*sequences, strict=True))
        return cls(branches, np.concatenate(direct, axis), np.concatenate(entity, axis))


def flagged(channels: Sequence[Floats]) -> Singles:
    """Stacks windows (..., step) into a sequence. A boolean mask beside each tells a gap from a real 0."""
    shape = np.broadcast_shapes(*(channel.shape for channel in channels))
    sequence = np.empty((*shape, 2 * len(channels)), np.float32)
    for column, channel in enumerate(channels):
        seen = np.isfinite(channel)
        sequence[..., column], sequence[..., len(channels) + column] = np.where(seen, channel, 0), seen
    return sequence


@dataclass(frozen=True)
class Network:
    """The shape of a network. Fits of equal shape share one compiled training loop."""

    cell: Literal["gru", "lstm"]
    units: int
    branches: tuple[tuple[int, int], ...]
    """The steps and the width of each sequence."""
    direct: int = 0
    hidden: int = 0
    """The width of the perceptron. With none, the branches join straight into the output."""
    entities: int = 1

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        gates = self.units * (3 if self.cell == "gru" else 4)
        shapes: dict[str, tuple[int, ...]] = {}
        for branch, (_, width) in enumerate(self.branches):
            shapes[f"kernel {branch}"] = (width, gates)
            shapes[f"recurrent {branch}"] = (self.units, gates)
            shapes[f"bias {branch}"] = (2, gates) if self.cell == "gru" else (gates,)
        merged = self.units * len(self.branches) + self.direct
        if self.hidden:
            shapes |= {"kernel hidden": (merged, self.hidden), "entity": (self.entities, self.hidden)}
        return shapes | {"output": (merged + self.hidden, 1), "bias output": (1,)}

    @property
    def size(self) -> int:
        return sum(prod(shape) for shape in self.shapes.values())

    def initial_weights(self, seed: int) -> Singles:
        random = np.random.default_rng(seed)
        weights = np.zeros(self.size, np.float32)
        for name, array in self.named(np, weights).items():
            if name.startswith("kernel"):
                array[:] = random.uniform(-1, 1, array.shape) * np.sqrt(6 / sum(array.shape))
            elif name.startswith("recurrent"):
                array[:] = np.linalg.qr(random.normal(size=array.shape[::-1]))[0].T
            elif name.startswith("bias") and array.shape == (4 * self.units,):
                array[self.units : 2 * self.units] = 1  # an LSTM starts out remembering
        return weights  # the output starts at 0, which the scaling makes a sound forecast

    def named(self, ops: Any, weights: Any) -> dict[str, Any]:
        """Weights are one vector, so that an optimiser's update is a handful of operations."""
        ends = np.cumsum([prod(shape) for shape in self.shapes.values()])
        pieces = ops.split(weights, ends[:-1].tolist())
        return {
            name: ops.reshape(piece, shape)
            for (name, shape), piece in zip(self.shapes.items(), pieces, strict=True)
        }

    def forward(self, ops: Any, weights: Any, inputs: Inputs) -> Any:
        named = self.named(ops, weights)
        states = [self._state(ops, named, branch, steps) for branch, steps in enumerate(inputs.sequences)]
        return self._output(ops, named, ops.concatenate([*states, inputs.direct], axis=1), inputs.entity)

    def outputs(self, weights: Singles, inputs: Inputs) -> Floats:
        """`forward` for arrays with any leading axes. A branch that many rows share runs once."""
        named, parts = self.named(np, weights), []
        for branch, sequence in enumerate(inputs.sequences):
            rows = sequence.reshape(-1, *sequence.shape[-2:])
            blocks = np.array_split(rows, -(-len(rows) // ROWS_AT_ONCE))
            states = np.concatenate([self._state(np, named, branch, block) for block in blocks])
            parts.append(states.reshape(*sequence.shape[:-2], -1))
        parts.append(inputs.direct)
        shape = np.broadcast_shapes(*(part.shape[:-1] for part in parts))
        merged = np.concatenate([np.broadcast_to(part, (*shape, part.shape[-1])) for part in parts], axis=-1)
        entity = np.broadcast_to(inputs.entity, shape).ravel()
        return self._output(np, named, merged.reshape(len(entity), -1), entity).reshape(shape)

    def _state(self, ops: Any, named: dict[str, Any], branch: int, sequence: Any) -> Any:
        run = _gru if self.cell == "gru" else _lstm
        return run(ops, sequence, *(named[f"{part} {branch}"] for part in ("kernel", "recurrent", "bias")))

    def _output(self, ops: Any, named: dict[str, Any], merged: Any, entity: Any) -> Any:
        if self.hidden:
            hidden = merged @ named["kernel hidden"] + ops.take(named["entity"], entity, axis=0)
            merged = ops.concatenate([merged, ops.maximum(hidden, 0.0)], axis=1)
        return (merged @ named["output"] + named["bias output"])[:, 0]


def _last_state(ops: Any, cell: Callable[..., Any], sequence: Any, initial: tuple[Any, ...]) -> Any:
    """Runs `cell` along a sequence. A step that holds no value leaves the state alone."""
    steps, (length, width) = ops.transpose(sequence, (1, 0, 2)), sequence.shape[1:]
    is_flag = (np.arange(width) >= width // 2).astype(np.float32)[:, None]

    def advance(position: Any, *state: Any) -> tuple[Any, ...]:
        step = steps[position]
        present = ops.minimum(step @ is_flag, 1.0)
        moved = (old + present * (new - old) for old, new in zip(state, cell(step, *state), strict=True))
        return position + 1, *moved

    loop = (0, *initial)
    if ops is np or length == 1:
        for _ in range(length):
            loop = advance(*loop)
        return loop[1]
    # Unrolled, 24 steps take XLA four times as long to compile and ten times as long to run.
    return ops.while_loop(lambda position, *_: position < length, advance, loop, length)[1]


def _sigmoid(ops: Any, values: Any) -> Any:
    return 0.5 * ops.tanh(0.5 * values) + 0.5


def _gru(ops: Any, sequence: Any, kernel: Any, recurrent: Any, bias: Any) -> Any:
    input_bias, recurrent_bias = bias[0], bias[1]

    def cell(step: Any, state: Any) -> tuple[Any]:
        keep, reset, candidate = ops.split(step @ kernel + input_bias, 3, axis=1)
        by_state = ops.split(state @ recurrent + recurrent_bias, 3, axis=1)
        candidate = ops.tanh(candidate + _sigmoid(ops, reset + by_state[1]) * by_state[2])
        return (candidate + _sigmoid(ops, keep + by_state[0]) * (state - candidate),)

    blank = ops.zeros((sequence.shape[0], recurrent.shape[0]), "float32")
    return _last_state(ops, cell, sequence, (blank,))


def _lstm(ops: Any, sequence: Any, kernel: Any, recurrent: Any, bias: Any) -> Any:
    joined = ops.concatenate([kernel, recurrent])

    def cell(step: Any, state: Any, memory: Any) -> tuple[Any, Any]:
        gates = ops.concatenate([step, state], axis=1) @ joined + bias
        write, keep, candidate, read = ops.split(gates, 4, axis=1)
        memory = _sigmoid(ops, keep) * memory + _sigmoid(ops, write) * ops.tanh(candidate)
        return _sigmoid(ops, read) * ops.tanh(memory), memory

    blank = ops.zeros((sequence.shape[0], recurrent.shape[0]), "float32")
    return _last_state(ops, cell, sequence, (blank, blank))
