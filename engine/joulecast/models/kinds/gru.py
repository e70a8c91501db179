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
from joulecast.data.scale import Scale
from joulecast.data.series import Flags, Floats, Series
from joulecast.data.trailing import lagged
from joulecast.models.base import Explanation, Prediction
from joulecast.models.networks.base import Ensemble, Lookback, NetworkModel, mean_of_seeds
from joulecast.models.networks.layers import Inputs, Network, flagged
from joulecast.models.networks.scaling import LEAST_SPREAD, bridged, relative_scale, spread
from joulecast.models.networks.training import Examples
from joulecast.spec.fields import Many

Scaling = Literal["growth", "log", "minmax"]


@dataclass(frozen=True)
class _Channel:
    relative: Scale
    lag: int
    """How many periods back a change is measured from, or 0 for levels."""
    centre: Floats
    unit: Floats

    @classmethod
    def of(cls, series: Series, scaling: Scaling) -> "_Channel":
        relative = relative_scale(series, logs=scaling != "minmax")
        lag = series.frequency.per_year if scaling == "growth" else 0
        values = cls(relative, lag, np.zeros(1), np.ones(1)).apply(series.values)
        if scaling == "minmax":
            low, high = (end.reduce(values, axis=1, initial=np.nan)[:, None] for end in (np.fmin, np.fmax))
            return cls(relative, lag, low, np.fmax(high - low, LEAST_SPREAD))
        centre = observed_mean(values, (0, 1)) if lag else observed_mean(values)[:, None]
        return cls(relative, lag, centre, spread(values - centre, (0, 1)))

    def apply(self, values: Floats) -> Floats:
        scaled = self.relative.levels(values)
        if self.lag:
            scaled = scaled - lagged(scaled, self.lag)
        return (scaled - self.centre) / self.unit

    @property
    def varies(self) -> Flags:
        return self.unit > LEAST_SPREAD


@dataclass(frozen=True)
class FittedGru:
    target: _Channel
    inputs: dict[str, _Channel]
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
        target = _Channel.of(history.target, self.scaling)
        scales = {
            name: _Channel.of(_aligned(series, history), self.scaling)
            for name, series in history.inputs.items()
        }
        examples = self.training_examples(history, target, scales)
        network = Network("gru", self.units, tuple(steps.shape[1:] for steps in examples.inputs.sequences))
        return FittedGru(
            target, scales, self.trained(history, network, examples), history.origin, _last_year(history)
        )

    def training_examples(self, history: History, target: _Channel, scales: dict[str, _Channel]) -> Examples:
        wanted = target.apply(history.target.values)
        rows = self.trainable(history) & np.isfinite(wanted)
        self.require_periods(history, rows)
        first = history.target.start - max(self.lookback) + 1
        channels = _channels(history, history.inputs, scales, first, history.origin)
        if self.sees_own_history(history):
            channels.append(_scaled(history.target, target, first - 1, history.origin - 1))
        inputs = self._inputs(
            [sliding_window_view(each, max(self.lookback), axis=1)[rows] for each in channels]
        )
        return self.examples(history, target.relative, inputs, wanted, rows, target.unit)

    def predict(self, fitted: FittedGru, history: History, futures: Futures) -> Prediction:
        own, scale, longest = self.sees_own_history(history), fitted.target, max(self.lookback)
        from_fit = scale.lag and not own
        start = fitted.origin if from_fit else history.origin
        last, per_year = history.origin + futures.horizon, history.frequency.per_year
        channels = _channels(history, futures.inputs, fitted.inputs, start - longest + 2, last)
        shape = np.broadcast_shapes(
            (self.seeds, 1, len(history.entities)), *(each.shape[:-1] for each in channels)
        )
        if own:
            past = _scaled(history.target, scale, start - longest + 1, last)
            channels.append(np.broadcast_to(past, (*shape, past.shape[-1])).copy())
        levels = np.zeros((*shape, per_year + last - start))
        levels[..., :per_year] = scale.relative.levels(fitted.last_year if from_fit else _last_year(history))
        for step in range(last - start):
            outputs = fitted.ensemble.outputs(
                self._inputs([each[..., step : step + longest] for each in channels]), axes=2
            )
            if own:
                channels[-1][..., step + longest] = outputs
            change = (outputs[..., None] * scale.unit + scale.centre)[..., 0]
            levels[..., per_year + step] = change + (levels[..., step] if scale.lag else 0)
        return mean_of_seeds(history, scale.relative.values(levels[..., -futures.horizon :]))

    def explain(self, fitted: FittedGru, history: History) -> Explanation:
        scale = fitted.target
        examples = self.training_examples(history, scale, fitted.inputs)
        return Explanation(
            fitted.ensemble.fitted_values(
                examples, scale.relative.levels(history.target.values), scale.relative, scale.unit
            ),
            tables={"training": fitted.ensemble.table()},
            ignored_inputs=tuple(name for name, each in fitted.inputs.items() if not each.varies.any()),
        )

    def _inputs(self, windows: list[Floats]) -> Inputs:
        steps = flagged(windows)
        rows = steps.shape[:-2]
        sequences = tuple(steps[..., -length:, :] for length in self.lookback)
        return Inputs(sequences, np.zeros((*rows, 0), np.float32), np.zeros(rows, np.int32))


def _aligned(series: Series, history: History) -> Series:
    return at_frequency(
        series.with_values(bridged(series.with_joint_shared().values, series.fill)), history.frequency
    )


def _scaled(series: Series, scale: _Channel, first: int, last: int) -> Floats:
    # A variable that never moved taught the network nothing, so it stays masked when it does move.
    return np.where(
        scale.varies, scale.apply(series.window(first - scale.lag, last))[..., scale.lag :], np.nan
    )


def _channels(
    history: History, inputs: dict[str, Series], scales: dict[str, _Channel], first: int, last: int
) -> list[Floats]:
    return [
        _scaled(_aligned(inputs[name], history), scale, first, last) for name, scale in sorted(scales.items())
    ]


def _last_year(history: History) -> Floats:
    """The target's latest year, with any gap estimated."""
    per_year, whole = history.frequency.per_year, projected(history.target, history, history.origin)
    whole = whole.with_values(seasonally_interpolated(whole.values, per_year))
    return carried_back(whole.window(history.origin - per_year + 1, history.origin))
