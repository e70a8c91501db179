"""What the LSTM reads at an origin. Training and forecasting both come through here.

Arrays end in (entity, origin, step). Training has a run of origins; a forecast has one at a time, with
seed and batch axes in front.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from joulecast.data.gaps import carried_forward, observed_mean
from joulecast.data.history import History
from joulecast.data.scale import Scale
from joulecast.data.series import Flags, Floats, Series
from joulecast.models.calendar import calendar_regressors, daily_rate
from joulecast.models.networks.layers import WINDOWS_AT_ONCE, Inputs, flagged
from joulecast.models.networks.past import Line, Past
from joulecast.models.networks.responses import Responses
from joulecast.models.networks.scaling import LEAST_SPREAD, relative_scale, spread
from joulecast.models.networks.seasons import YEARS
from joulecast.models.networks.windows import Baseline, during, ending_at, gathered, published_windows
from joulecast.periods import Frequency, Ordinals

LIMIT = 6
"""Inputs are clipped at this many usual deviations, so that one wild value cannot steer a forecast."""
FEWEST_FOR_UNIT = 8


@dataclass(frozen=True)
class Reader:
    """The scales learnt from the training history, and the way from series to network input."""

    lookback: int
    scale: Scale
    inputs: dict[str, Baseline]
    spreads: dict[str, float]
    responses: Responses
    line: Line | None
    """What stands in for the target's past in a network that may not read it."""
    unit: Floats
    """(entity, 1): the usual size of the target's departure from its baseline."""

    @classmethod
    def of(cls, history: History, lookback: int, own_history: bool, rows: Flags) -> "Reader":
        lookback, periods = max(lookback, 2), history.target.periods
        inputs, spreads, departures = {}, {}, {}
        for name, series in history.inputs.items():
            if np.isfinite(series.values).any():
                baseline = Baseline.of(series, history)
                departure = baseline.departures(series)
                windows = _input_window(departure, history, periods - 1, lookback, own_history)
                size = spread(windows[rows], (0, 1))
                # A variable that never moved teaches nothing, and must not move a forecast by chance.
                if size > LEAST_SPREAD:
                    inputs[name], spreads[name], departures[name] = baseline, float(size), departure
        rate = daily_rate(history)
        scale = relative_scale(rate)
        scaled = scale.levels(rate.values)
        responses = Responses.of(history, np.where(history.observed, scaled, np.nan), departures)
        rest = rate.with_values(scaled - responses.effect(history, departures, periods))
        line = None if own_history else Line.of(rest)
        draft = cls(lookback, scale, inputs, spreads, responses, line, unit=np.ones(1))
        errors = np.hstack([draft.in_sample(history, origins)[0] for origins in runs_of_origins(history)])
        errors = np.where(rows, errors, np.nan)
        count, unit = np.isfinite(errors).sum(axis=1), spread(errors, 1)
        unit = np.where(count >= FEWEST_FOR_UNIT, unit, np.median(unit[count > 0]))
        return replace(draft, unit=unit[:, None])

    def departures(self, inputs: Mapping[str, Series]) -> dict[str, Series]:
        return {name: baseline.departures(inputs[name]) for name, baseline in sorted(self.inputs.items())}

    def scaled(self, history: History) -> Series:
        rate = daily_rate(history)
        return rate.with_values(self.scale.levels(rate.values))

    def reach(self, history: History) -> int:
        return max(self.lookback, YEARS * history.frequency.per_year)

    def past(self, history: History, origins: Ordinals, effect: Floats) -> Past | Line:
        """The target as seen from each origin, less the `effect` of its inputs."""
        if self.line:
            return self.line
        values = gathered(self.scaled(history), ending_at(origins, self.reach(history)))
        return Past.of(values - effect, history.frequency.per_year, self.lookback)

    def in_sample(self, history: History, origins: Ordinals) -> tuple[Floats, Floats | None]:
        """The departure of the period after each origin from that origin's baseline, and the window there."""
        departures = self.departures(history.inputs)
        effect = self.responses.effect_as_known(history, departures, origins, self.reach(history) + 1)
        expected, own = self.past(history, origins, effect[..., :-1]).baseline(origins)
        return gathered(self.scaled(history), origins + 1) - effect[..., -1] - expected, own

    def read(
        self, history: History, origins: Ordinals, own: Floats | None, departures: Mapping[str, Series]
    ) -> Inputs:
        per_year = history.frequency.per_year
        branches: dict[Frequency, list[Floats]] = {}
        direct = _calendar(history, origins)
        if own is not None:
            own = np.clip(own / self.unit[..., None], -LIMIT, LIMIT)
            branches[history.frequency] = [own[..., -self.lookback :]]
            direct += _landmarks(own, per_year)
        for name, series in departures.items():
            window = _input_window(series, history, origins, self.lookback, own is not None)
            window = window / self.spreads[name]
            if own is not None or series.is_weather:
                window = np.clip(window, -LIMIT, LIMIT)
            branches.setdefault(history.frequency if series.fill else series.frequency, []).append(window)
            direct.append(carried_forward(window)[..., -2:])
            if series.is_weather:
                predicted = during(series, history, origins + 1)[..., None] / self.spreads[name]
                direct.append(np.clip(predicted, -LIMIT, LIMIT))
        rows = (len(history.entities), len(origins))
        shape = np.broadcast_shapes(rows, *(each.shape[:-1] for each in direct))
        columns = [np.broadcast_to(np.nan_to_num(each), (*shape, each.shape[-1])) for each in direct]
        return Inputs(
            tuple(flagged(windows) for windows in branches.values()),
            np.concatenate(columns, axis=-1, dtype=np.float32),
            np.broadcast_to(np.arange(len(history.entities), dtype=np.int32)[:, None], shape),
        )


def runs_of_origins(history: History) -> list[Ordinals]:
    """The origin before each period, a few at a time: the windows of all would take gigabytes."""
    origins, size = history.target.periods - 1, max(WINDOWS_AT_ONCE // len(history.entities), 1)
    return np.split(origins, range(size, len(origins), size))


def _input_window(
    series: Series, history: History, origins: Ordinals, lookback: int, own_history: bool
) -> Floats:
    window = published_windows(series, history, origins, lookback)
    if own_history and not series.is_weather:  # the target's own level stands for the drivers' levels
        return window - observed_mean(window)[..., None]
    return window


def _calendar(history: History, origins: Ordinals) -> list[Floats]:
    per_year = history.frequency.per_year
    first = int(origins[0]) - YEARS * per_year
    regressors = calendar_regressors(history.calendar, history.frequency, first, int(origins[-1]) + 1)
    # The predicted period and the one before, against the years that the seasonal profile came from.
    at = ending_at(origins + 1 - first, 2)
    earlier = at[..., None] - per_year * np.arange(1, YEARS + 1)
    unusual = [4 * (values[at] - values[earlier].mean(axis=-1)) for values in regressors.values()]
    return [np.eye(per_year)[(origins + 1) % per_year], *unusual]


def _landmarks(own: Floats, per_year: int) -> list[Floats]:
    """What an LSTM is slow to find: the latest values, those of a year ago, and the recent years' means."""
    spans = (own[..., -(per_year // 2 + 1) :], own[..., -per_year:], own[..., -2 * per_year : -per_year])
    return [
        own[..., -3:],
        own[..., -per_year - 1 :][..., :3],
        *(observed_mean(span)[..., None] for span in spans),
    ]
