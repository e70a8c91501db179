from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from joulecast.periods import EPOCH, Frequency, Lag, Period
from simulated import history, series

PANDAS = {"daily": "D", "weekly": "W-SUN", "monthly": "M", "quarterly": "Q", "annual": "Y"}


def day(text):
    return (date.fromisoformat(text) - EPOCH).days


@given(st.dates(date(1800, 1, 1), date(2200, 1, 1)), st.sampled_from(Frequency))
def test_periods_agree_with_pandas_and_read_their_own_labels(when, frequency):
    ordinal, expected = int(frequency.containing((when - EPOCH).days)), pd.Period(when, PANDAS[frequency])
    assert frequency.first_day(ordinal) == (expected.start_time.date() - EPOCH).days
    assert frequency.last_day(ordinal) == (expected.end_time.date() - EPOCH).days
    assert Period.parse(frequency.label(ordinal)) == Period(frequency, ordinal)


@given(st.text("0123456789-./QMW ", max_size=11))
def test_any_text_is_a_period_or_a_value_error(text):
    try:
        period = Period.parse(text)
    except ValueError:
        return
    assert Period.parse(str(period)) == period


def test_a_month_that_lost_its_zero_is_refused():
    with pytest.raises(ValueError, match="not a period"):
        Period.parse("2020.1")


@pytest.mark.parametrize(
    ("period", "lag", "published"),
    [
        ("2021Q1", "1 month", "2021-04-30"),
        ("2021-02", "1 month", "2021-03-31"),
        ("2020", "45 days", "2021-02-14"),
    ],
)
def test_publication_days(period, lag, published):
    period, lag = Period.parse(period), Lag.parse(lag)
    assert lag.published(period.frequency, period.ordinal) == day(published)
    assert lag.last_published(period.frequency, day(published)) == period.ordinal
    assert lag.last_published(period.frequency, day(published) - 1) == period.ordinal - 1


def test_first_quarter_gdp_published_in_april_is_invisible_in_march():
    gdp = series("gdp", [1, 2, 3, 4, 5, 6], "2000Q1", release_lag=Lag(months=1))
    whole = history(np.arange(20), inputs=[gdp])
    assert whole.at(Period.parse("2001-03").ordinal).inputs["gdp"].values.tolist() == [[1, 2, 3, 4]]
    assert whole.at(Period.parse("2001-04").ordinal).inputs["gdp"].values.tolist() == [[1, 2, 3, 4, 5]]


def test_a_view_does_not_even_show_that_a_later_entity_exists():
    whole = history([[1, 2, 3], [np.nan, np.nan, 5]])
    assert whole.at(whole.origin - 1).entities == ("E0",)
