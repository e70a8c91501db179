"""Level, damped trend and drifting season of the cleaned target, by a bank of robust Kalman filters."""

from typing import ClassVar, Literal

from joulecast.data.series import Floats
from joulecast.models.demand.member import Member
from joulecast.models.demand.response import Cleaned


class Structural(Member):
    kind: Literal["structural"] = "structural"
    fits_like_the_smoother: ClassVar[bool] = True

    def extrapolate(self, learnt: None, cleaned: Cleaned) -> Floats:
        return cleaned.smoothed.forecast
