import pandas as pd
import pytest
from pydantic import ValidationError

from joulecast.errors import UserError
from joulecast.models.calendar import holiday_shares, working_days
from joulecast.periods import Frequency
from joulecast.spec.calendar import BUILT_IN, Calendar

MONTHLY = Frequency.MONTHLY


def shares_in(year, holidays):
    return holiday_shares(Calendar(holidays=holidays), MONTHLY, 12 * year, 12 * year + 11)


def test_each_month_gets_its_share_of_the_spring_festival():
    early, late = shares_in(2023, ["spring_festival"]), shares_in(2024, ["spring_festival"])
    assert early["spring_festival_during"][:2] == pytest.approx([1, 0])  # 22 to 31 January
    assert early["spring_festival_after"][:2] == pytest.approx([0, 1])
    assert late["spring_festival_before"][:2] == pytest.approx([0, 1])  # 5 to 9 February
    assert late["spring_festival_after"][:3] == pytest.approx([0, 10 / 15, 5 / 15])


def test_easter_runs_from_good_friday_to_monday():
    assert shares_in(2024, ["easter"])["easter_during"][2:4] == pytest.approx([3 / 4, 1 / 4])


def test_ramadan_can_begin_twice_in_a_year():
    during = shares_in(2030, ["ramadan"])["ramadan_during"]
    assert during[0] > 0.8
    assert during[11] > 0.1


@pytest.mark.parametrize("name", ["spring_festival", "easter", "diwali"])
def test_a_yearly_holiday_adds_up_to_one_each_year(name):
    shares = holiday_shares(Calendar(holidays=[name]), Frequency.QUARTERLY, 4 * 1990, 4 * 2060 - 1)
    assert len(shares) == sum(days > 0 for days in BUILT_IN[name])
    for window in shares.values():
        assert window.reshape(-1, 4).sum(axis=1) == pytest.approx(1)


def test_own_dates_cross_the_turn_of_the_year():
    shares = shares_in(2024, {"shutdown": {"dates": ["2023-12-28", "2024-07-01"], "during": 10}})
    assert shares["shutdown_during"] == pytest.approx([0.6, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0])


def test_working_days_match_pandas():
    counted = working_days(Calendar(weekend=["fri", "sat"]), MONTHLY, 12 * 2023, 12 * 2024 + 11)
    days = pd.bdate_range("2023-01-01", "2024-12-31", freq="C", weekmask="Sun Mon Tue Wed Thu")
    assert counted.tolist() == days.to_period("M").value_counts().sort_index().tolist()


def test_public_holidays_are_not_worked():
    july = 12 * 2024 + 6
    assert working_days(Calendar(), MONTHLY, july, july) == 23
    assert working_days(Calendar(country="usa"), MONTHLY, july, july) == 22


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holidays": ["eastr"]}, "Did you mean 'easter'"),
        ({"holidays": {"fair": {"dates": ["2024-02"]}}}, "is not a day"),
        ({"holidays": {"easter": {"during": 0}}}, "lasts no days"),
        ({"country": "Atlantis"}, "ISO code"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(ValidationError, match=message):
        Calendar(**options)


def test_years_beyond_the_tables_are_refused():
    with pytest.raises(UserError, match="List its `dates`"):
        shares_in(2150, ["diwali"])
