"""An example project on simulated data."""

from pathlib import Path

import numpy as np

from joulecast.periods import Frequency

_FIRST_YEAR, _YEARS = 2013, 12
_REGIONS = {"Coast": (900, 17, 6), "Highlands": (450, 9, 10), "Plains": (700, 14, 12)}  # GWh, mean °C, swing


def example_files() -> dict[str, str]:
    random = np.random.default_rng(0)
    years = np.arange(_FIRST_YEAR, _FIRST_YEAR + _YEARS)
    months = np.arange(12 * years[0], 12 * (years[-1] + 1))
    monthly, annual = ["region,month,sales_gwh,temperature_c"], ["region,year,gdp_index"]
    for region, (size, mean, swing) in _REGIONS.items():
        gdp = 100 * np.cumprod(1 + random.normal(0.025, 0.015, _YEARS))
        temperature = mean - swing * np.cos(2 * np.pi * months / 12) + random.normal(0, 1.3, len(months))
        weather = 1 + 0.015 * np.maximum(15.5 - temperature, 0) + 0.04 * np.maximum(temperature - 22, 0)
        economy = np.interp((months + 0.5) / 12, years + 0.5, gdp / 100) ** 0.7
        days, noise = Frequency.MONTHLY.days(months), random.normal(1, 0.01, len(months))
        sales = size * economy * weather * days / 30.4 * noise
        rows = zip(Frequency.MONTHLY.labels(months), sales, temperature, strict=True)
        monthly += [f"{region},{month},{amount:.1f},{degrees:.1f}" for month, amount, degrees in rows]
        annual += [f"{region},{year},{index:.1f}" for year, index in zip(years, gdp, strict=True)]
    return {
        "spec.yaml": Path(__file__).with_name("example.yaml").read_text(encoding="utf-8"),
        "data/simulated_monthly.csv": "\n".join(monthly) + "\n",
        "data/simulated_annual.csv": "\n".join(annual) + "\n",
    }
