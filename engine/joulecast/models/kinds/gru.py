"""The annual study's network: a GRU branch for each length of window, joined into one output."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from joulecast.data.gaps import carried_back, observed_mean, seasonally_interpolated
from joulecast.data.history import Futures, History
from joulecast.data.projection import projected
from joulecast.data.resample import at_frequency
from joulecast.data.series import Flags, Floats, Series
from joulecast.models.base import Explanation, Prediction
from joulecast.models.networks.base import Ensemble, Lookback, NetworkModel, mean_of_seeds
from joulecast.models.networks.layers import Inputs, Network, flagged
from joulecast.models.networks.scaling import LEAST_SPREAD, Relative, bridged, spread
from joulecast.models.networks.training import Examples
from joulecast.spec.fields import Many

Scaling = Literal["growth", "log", "minmax"]


@dataclass(frozen=True)
class _Scale:
    relative: Relative
    lag: int
    """How many periods back a change is measured from, or 0 for levels."""
    centre: Floats
    unit: Floats

    @classmethod
    def of(cls, series: Series, scaling: Scaling) -> "_Scale":
        relative = Relative.of(series, logs=scaling != "minmax")
        lag = series.frequency.per_year if scaling == "growth" else 0
        values = cls(relative, lag, np.zeros(1), np.ones(1)).apply(series.values)
        if scaling == "minmax":
            low, high = (end.reduce(values, axis=1, initial=np.nan)[:, None] for end in (np.fmin, np.fmax))
            return cls(relative, lag, low, np.fmax(high - low, LEAST_SPREAD))
        centre = observed_mean(values, (0, 1)) if lag else observed_mean(values)[:, None]
        return cls(relative, lag, centre, spread(values - centre, (0, 1)))

    def apply(self, values: Floats) -> Floats:
        scaled = self.relative.apply(values)
        if self.lag:
            scaled[..., self.lag :] -= scaled[..., : -self.lag].copy()
            scaled[..., : self.lag] = np.nan
        return (scaled - self.centre) / self.unit

    @property
    def varies(self) -> Flags:
        return self.unit > LEAST_SPREAD


@dataclass(frozen=True)
class FittedGru:
    target: _Scale
    inputs: dict[str, _Scale]
    ensemble: Ensemble
    origin: int
    last_year: Floats
    """Where growth starts from, for a network that may not read the target's later history."""


class Gru(NetworkModel):
    uses_own_history: ClassVar[bool] = False

    kind: Literal["gru"] = "gru"
    lookback: Many[Lookback] = Field((1, 4, 6), min_length=1, max_length=8)
    """The length of each branch's window, in the target's periods."""
    scaling: Scaling = "growth"
    """Whether the network reads and predicts yearly growth, log levels, or levels between 0 and 1."""

    def fit(self, history: History) -> FittedGru:
        self.require_inputs(history)
        target = _Scale.of(history.target, self.scaling)
        scales = {
            name: _Scale.of(_aligned(series, history), self.scaling)
            for name, series in history.inputs.items()
        }
        examples = self.training_examples(history, target, scales)
        network = Network("gru", self.units, tuple(steps.shape[1:] for steps in examples.inputs.sequences))
        return FittedGru(
            target, scales, self.trained(history, network, examples), history.origin, _last_year(history)
        )

    def training_examples(self, history: History, target: _Scale, scales: dict[str, _Scale]) -> Examples:
        wanted = target.apply(history.target.values)
        rows = self.trainable(history) & np.isfinite(wanted)
        self.require_periods(history, rows)
        first = history.target.start - max(self.lookback) + 1
        channels = _channels(history, history.inputs, scales, first, history.origin)
        if self.sees_own_history(history):
            channels.append(_scaled(history.target, target, first - 1, history.origin - 1))
        windows = sliding_window_view(np.stack(channels, axis=-1), max(self.lookback), axis=1)
        inputs = self._inputs(windows[rows].swapaxes(1, 2))
        return self.examples(history, target.relative, inputs, wanted, rows, target.unit)

    def predict(self, fitted: FittedGru, history: History, futures: Futures) -> Prediction:
        own, scale, longest = self.sees_own_history(history), fitted.target, max(self.lookback)
        from_fit = scale.lag and not own
        start = fitted.origin if from_fit else history.origin
        last, per_year = history.origin + futures.horizon, history.frequency.per_year
        channels = _channels(history, futures.inputs, fitted.inputs, start - longest + 2, last)
        if own:
            channels.append(_scaled(history.target, scale, start - longest + 1, last - 1)[None])
        table = np.stack(np.broadcast_arrays(*channels), axis=-1)
        levels = np.zeros((self.seeds, *table.shape[:2], per_year + last - start))
        levels[..., :per_year] = scale.relative.apply(fitted.last_year if from_fit else _last_year(history))
        for member, path in zip(fitted.ensemble.members, levels, strict=True):
            for step in range(last - start):
                window = table[:, :, step : step + longest]
                inputs = self._inputs(window.reshape(-1, *window.shape[2:]))
                output = fitted.ensemble.network.outputs(member.weights, inputs).reshape(table.shape[:2])
                if own and step + longest < table.shape[2]:
                    table[:, :, step + longest, -1] = output
                base = path[..., step] if scale.lag else 0
                path[..., per_year + step] = base + (output[..., None] * scale.unit + scale.centre)[..., 0]
        return mean_of_seeds(history, scale.relative.undo(levels[..., -futures.horizon :]))

    def explain(self, fitted: FittedGru, history: History) -> Explanation:
        scale = fitted.target
        examples = self.training_examples(history, scale, fitted.inputs)
        return Explanation(
            fitted.ensemble.fitted_values(examples, history.target.values, scale.relative, scale.unit),
            tables={"training": fitted.ensemble.table()},
            ignored_inputs=tuple(name for name, each in fitted.inputs.items() if not each.varies.any()),
        )

    def _inputs(self, windows: Floats) -> Inputs:
        steps, rows = flagged(windows), len(windows)
        sequences = tuple(steps[:, -length:] for length in self.lookback)
        return Inputs(sequences, np.zeros((rows, 0), np.float32), np.zeros(rows, np.int32))


def _aligned(series: Series, history: History) -> Series:
    return at_frequency(
        series.with_values(bridged(series.with_joint_shared().values, series.fill)), history.frequency
    )


def _scaled(series: Series, scale: _Scale, first: int, last: int) -> Floats:
    # A variable that never moved taught the network nothing, so it stays masked when it does move.
    return np.where(
        scale.varies, scale.apply(series.window(first - scale.lag, last))[..., scale.lag :], np.nan
    )


def _channels(
    history: History, inputs: dict[str, Series], scales: dict[str, _Scale], first: int, last: int
) -> list[Floats]:
    return [
        _scaled(_aligned(inputs[name], history), scale, first, last) for name, scale in sorted(scales.items())
    ]


def _last_year(history: History) -> Floats:
    """The target's latest year, with any gap estimated."""
    per_year, whole = history.frequency.per_year, projected(history.target, history, history.origin)
    whole = whole.with_values(seasonally_interpolated(whole.values, per_year))
    return carried_back(whole.window(history.origin - per_year + 1, history.origin))
