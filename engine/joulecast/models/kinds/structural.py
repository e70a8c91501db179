"""Level, damped trend and drifting season of the cleaned target, by a bank of robust Kalman filters."""

from typing import ClassVar, Literal

import numpy as np

from joulecast.data.gaps import observed_mean
from joulecast.data.series import Floats
from joulecast.data.smoothing import smoothed
from joulecast.data.trailing import lagged
from joulecast.models.demand.member import Member
from joulecast.models.demand.regression import SMALLEST_PANEL
from joulecast.models.demand.response import Cleaned

_MATURING_YEARS = (3, 6)


class Structural(Member):
    kind: Literal["structural"] = "structural"
    fits_like_the_smoother: ClassVar[bool] = True

    def extrapolate(self, learnt: None, cleaned: Cleaned) -> Floats:
        own, seasons = cleaned.smoothed, cleaned.seasons
        if seasons == 1 or len(cleaned.levels) < SMALLEST_PANEL:
            return own.forecast
        # Shocks that the whole panel shares pass or last differently from an entity's own.
        common = np.nan_to_num(observed_mean(own.softened - lagged(own.softened, 1), 0)).cumsum()[None]
        parts = smoothed(np.concatenate([common, cleaned.levels - common]), seasons, cleaned.horizon).forecast
        # Alone, a young series would take its few years' shared shocks for its season.
        alone = np.interp(cleaned.years, _MATURING_YEARS, (0, 0.5))
        alone[cleaned.years < 1] = 1  # it has borrowed the panel's season already
        return alone * own.forecast + (1 - alone) * (parts[:1] + parts[1:])
