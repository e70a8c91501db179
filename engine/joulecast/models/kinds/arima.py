"""Seasonal ARIMA, with its orders chosen by the corrected AIC."""

from typing import Any, Literal

from joulecast.models.univariate import StatsforecastModel


class Arima(StatsforecastModel):
    kind: Literal["arima"] = "arima"

    def estimator(self, season_length: int) -> Any:
        from statsforecast.models import AutoARIMA

        return AutoARIMA(season_length=season_length)
