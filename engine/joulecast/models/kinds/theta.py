"""The Theta method, with its variant chosen by in-sample error."""

from typing import Any, Literal

from joulecast.models.univariate import StatsforecastModel


class Theta(StatsforecastModel):
    kind: Literal["theta"] = "theta"

    def estimator(self, season_length: int) -> Any:
        from statsforecast.models import AutoTheta

        return AutoTheta(season_length=season_length)
