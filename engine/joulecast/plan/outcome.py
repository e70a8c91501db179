"""What a forecasting task returns."""

from dataclasses import dataclass, field

import numpy as np

from joulecast.data.series import Floats


@dataclass(frozen=True)
class Failed:
    reason: str
    crashed: bool = False
    """The engine is at fault, not the data."""


@dataclass(frozen=True, eq=False)
class Outcome:
    values: Floats
    """(batch, entity, horizon), NaN where there is no forecast."""
    failures: dict[str, Failed] = field(default_factory=dict)
    by_seed: Floats | None = None
    """(seed, batch, entity, horizon)"""
    unadjusted: Floats | None = None
    """The model's own output, where adjustments changed it."""
    added: Floats | None = None
    """The part of `values` that adjustments added."""

    @property
    def certain(self) -> Floats:
        """`added`, or zeros: the part of `values` that carries no error of the model's."""
        return np.zeros_like(self.values) if self.added is None else self.added

    @property
    def crashed(self) -> bool:
        return any(failure.crashed for failure in self.failures.values())
