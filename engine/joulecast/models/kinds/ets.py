"""Exponential smoothing, with its form chosen by the corrected AIC."""

from typing import Any, Literal

from joulecast.models.univariate import StatsforecastModel


class Ets(StatsforecastModel):
    kind: Literal["ets"] = "ets"

    def estimator(self, season_length: int) -> Any:
        from statsforecast.models import AutoETS

        return AutoETS(season_length=season_length)
