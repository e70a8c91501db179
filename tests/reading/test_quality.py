"""Faults planted in simulated series."""

import numpy as np
import pytest

from joulecast.data.quality import quality_notices
from joulecast.data.series import Series
from joulecast.data.warehouse import Warehouse
from joulecast.periods import Frequency, Lag

STEPS = np.arange(96)


def simulated(seed):
    noise = np.random.default_rng(seed).normal(1, 0.03, (3, len(STEPS)))
    return np.array([[100], [170], [420]]) * 1.003**STEPS * (1 + 0.2 * np.cos(STEPS * np.pi / 6)) * noise


def warnings(sales=None, driver=None, lag=Lag()):  # noqa: B008
    arrays = {
        "sales": simulated(0) if sales is None else sales,
        "driver": simulated(1) if driver is None else driver,
    }
    series = {
        name: Series(
            name,
            Frequency.MONTHLY,
            ("A", "B", "C"),
            12 * 2010,
            values,
            "sum",
            lag if name == "driver" else Lag(),
        )
        for name, values in arrays.items()
    }
    return [
        notice.text for notice in quality_notices(Warehouse(series), "sales", ["driver"]) if notice.warning
    ]


def planted(where, change):
    values = simulated(0)
    values[where] *= change
    return values


@pytest.mark.parametrize(
    "driver",
    [
        simulated(2),
        12 - 14 * np.cos(STEPS * np.pi / 6) + simulated(3) / 100,
        np.maximum(0, -300 * np.cos(STEPS * np.pi / 6) + simulated(4) / 50 - 5),
        simulated(5) * 1.1**STEPS,
        np.full((3, 96), 7.0),
        np.repeat(simulated(6)[:, ::12], 12, axis=-1),
        np.roll(simulated(0), 1, axis=-1),
    ],
    ids=[
        "another amount",
        "temperature",
        "degree days",
        "inflation",
        "constant",
        "yearly steps",
        "the target's past",
    ],
)
def test_sound_data_raises_no_alarm(driver):
    assert warnings(driver=driver) == []


@pytest.mark.parametrize(
    ("sales", "words"),
    [
        (planted(np.s_[1, 50:], 1000), "sales in B steps to a level many times higher or lower in 2014-03"),
        (planted(np.s_[1, 50:], 0.1), "sales in B steps"),
        (planted(np.s_[1, 95:], 1000), "in 2017-12"),
        (planted(np.s_[2, 50], 1000), "sales in C is many times higher or lower in 2014-03"),
        (planted(np.s_[0, 50], 0), "sales in A is 0 in 2014-03"),
        (planted(np.s_[0, 2], np.nan), "sales in A lacks 1 value within its history (2010-03)"),
        (simulated(0).reshape(3, 8, 12).cumsum(axis=-1).reshape(3, -1), "year_to_date: true"),
    ],
)
def test_faults_in_the_target(sales, words):
    (text,) = warnings(sales)
    assert words in text


@pytest.mark.parametrize(
    ("driver", "words"),
    [
        (simulated(1)[:, :80], "is stale: it ends in 2016-08"),
        (simulated(1)[:, np.minimum(STEPS, 75)], "repeats one value"),
        (np.round(simulated(0) * 3.6 + 5, 1), "copy of sales"),
        (np.roll(simulated(0), -1, axis=-1)[:, :-1], "copy of sales"),
    ],
)
def test_faults_in_a_driver(driver, words):
    (text,) = warnings(driver=driver)
    assert words in text


def test_a_driver_that_is_only_published_late_is_not_stale():
    assert warnings(driver=simulated(1)[:, :90], lag=Lag(months=6)) == []
