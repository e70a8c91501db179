"""A `Network` rebuilt from stock Keras layers, for tests and benchmarks to compare against."""

import numpy as np

from joulecast.models.networks.training import backend


def keras_twin(network, weights):
    keras, named = backend()[1], network.named(np, weights)
    inputs, parts = [], []
    for branch, shape in enumerate(network.branches):
        steps, mask = keras.Input(shape), keras.Input(shape[:1], dtype="bool")
        layer = (keras.layers.GRU if network.cell == "gru" else keras.layers.LSTM)(network.units)
        parts.append(layer(steps, mask=mask))
        layer.set_weights([named[f"{part} {branch}"] for part in ("kernel", "recurrent", "bias")])
        inputs += [steps, mask]
    if network.hidden:
        direct, entity = keras.Input((network.direct,)), keras.Input((), dtype="int32")
        dense = keras.layers.Dense(network.hidden, use_bias=False)
        embedding = keras.layers.Embedding(network.entities, network.hidden)
        parts.append(direct)
        parts.append(keras.ops.relu(dense(keras.ops.concatenate(parts, axis=1)) + embedding(entity)))
        dense.set_weights([named["kernel hidden"]])
        embedding.set_weights([named["entity"]])
        inputs += [direct, entity]
    output = keras.layers.Dense(1)
    model = keras.Model(inputs, output(keras.ops.concatenate(parts, axis=1)))
    output.set_weights([named["output"], named["bias output"]])
    return model


def twin_inputs(network, inputs):
    arrays = []
    for steps in inputs.sequences:
        arrays += [steps, steps[..., steps.shape[-1] // 2 :].any(axis=-1)]
    return [*arrays, inputs.direct, inputs.entity] if network.hidden else arrays
