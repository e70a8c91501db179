"""The page as it reads without JavaScript, checked against the result tables."""

import re
from string import Formatter

import numpy as np
import pandas as pd
import pytest

from joulecast.errors import Notice
from joulecast.periods import Frequency
from joulecast.report.words import Words, catalogue, percent
from joulecast.results.tables import Results
from joulecast.tabulate.build import ledger
from reporting import OUTLOOK, SCENARIOS, Page, number, run, with_peak
from simulated import economy


@pytest.fixture(scope="module")
def page(outlook):
    return Page.of(outlook)


def test_the_answer_comes_first(outlook, page):
    end = outlook.growth_rates.query("scenario == 'steady' and model == 'mlr' and entity == 'All'").iloc[0]
    assert page.root.xpath("//main/section/@id")[0] == "summary"
    assert page.lead == (
        f"In the steady scenario, the forecast for demand in All is {end.last_value:,.0f} GWh in 2014, "
        f"up {end.rate:.1f}% a year from {end.first_value:,.0f} GWh in 2009."
    )


def test_the_yearly_table_is_the_annual_table(outlook, page):
    annual = outlook.annual.query("scenario == 'steady' and model == 'mlr' and entity == 'All'")
    actual, *rows = page.table("Forecast by year (GWh)")
    assert actual["Year"] == "2009 actual"
    assert [row["Year"] for row in rows] == list(annual.period)
    assert [number(row["Forecast"]) for row in rows] == pytest.approx(list(annual.value), abs=0.5)
    assert [number(row["Growth"]) for row in rows] == pytest.approx(list(annual.growth), abs=0.05)
    bounds = [list(map(number, row["95% range"].split(" to "))) for row in rows]
    assert bounds == pytest.approx(annual[["lo95", "hi95"]].to_numpy(), abs=0.5)
    assert "Of which adjustments" not in rows[0]


@pytest.mark.parametrize(("mode", "title"), [("as_known", "as known"), ("actual", "with actual drivers")])
def test_each_mode_has_its_own_scores(outlook, page, mode, title):
    scores = outlook.scores.query("mode == @mode and entity == ''").set_index("model").mape
    shown = {row["Model"].split()[0]: number(row["MAPE"]) for row in page.table(f"Errors, {title}")}
    assert shown == pytest.approx(scores.to_dict(), abs=0.005)


def test_prices_stand_beside_every_assumed_rate(page):
    for title, name in (("Average yearly growth", "Driver"), ("What each scenario states", "Variable")):
        assert {row["Prices"] for row in page.table(title) if row[name] == "gdp"} == {"real"}


def test_release_lags_are_stated_even_at_zero(page):
    lags = {row["Variable"]: row["Release lag"] for row in page.table("Variables")}
    assert lags == {"demand": "0 days", "heating": "0 days", "gdp": "1 month", "people": "3 months"}


def test_masks_and_adjustments_carry_their_reasons(page):
    assert "A meter fault" in page.section("data")
    assert {row["Entity"]: number(row["Amount (GWh)"]) for row in page.table("Adjustments")} == {
        "E1": 120,
        "All": 120,
    }
    assert "A signed contract" in page.section("assumptions")


def test_ranges_and_ignored_drivers_are_flagged_beside_their_forecasts(page):
    assert "leave the range that the model was fitted on" in page.warnings
    outside = {
        row["Scenario"]: row["Drivers outside their fitted range"]
        for row in page.table("The scenarios compared")
    }
    assert "gdp (far)" in outside["boom"]
    assert "gdp (far)" not in outside["steady"]
    cautions = {row["Model"]: row["Caution"] for row in page.table("What each model forecasts")}
    assert "Ignores gdp" in cautions["last_year"]


def test_a_sign_warning_stands_beside_only_its_own_model_and_entity(outlook):
    notices = [
        Notice("sign", "Odd in the headline.", "gdp", "E1", model="mlr", warning=True),
        Notice("sign", "Odd elsewhere.", "gdp", "E1", model="last_year", warning=True),
    ]
    results = Results(
        outlook.tables | ledger(notices), outlook.record.model_copy(update={"notices": notices})
    )
    assert "Odd in the headline." in Page.of(results).warnings
    assert "Odd elsewhere." not in Page.of(results).warnings
    assert "Odd in the headline." in Page.of(results, entities=["E1"]).warnings
    assert "gdp 的作用方向" in Page.of(results, language="zh").warnings
    assert "Odd" not in Page.of(results, entities=["E0"]).warnings


def test_a_failed_entity_is_named_and_gets_no_number(tmp_path):
    tables = economy()
    monthly = tables[Frequency.MONTHLY]
    monthly.loc[(monthly.region == "E2") & (monthly.period < "2009-10"), "demand"] = np.nan
    results = run(tmp_path, tables)
    page = Page.of(results)
    assert "The model mlr failed for E2" in page.warnings
    assert "There is no forecast for total demand" in page.lead
    failed = Page.of(results, entities=["E2", "E0"])
    assert failed.lead == "There is no forecast for demand in E2: the model mlr failed."
    assert "80% range in" not in failed.section("summary")
    assert "the forecast for demand in E0" in Page.of(results, entities=["E0"]).lead.replace("The", "the")


def test_chosen_entities_leave_the_others_out(outlook):
    page = Page.of(outlook, entities=["E2", "E0"])
    assert "demand in E2" in page.lead
    assert {row["Entity"] for row in page.table("Forecast by entity")} == {"E0", "E2"}
    assert {row["Entity"] for row in page.table("Errors by entity")} == {"E0", "E2"}
    assert "Adjustments to" not in page.text()


def test_nothing_is_shown_that_has_nothing_to_say(tmp_path):
    single = {Frequency.MONTHLY: economy(entities=1)[Frequency.MONTHLY]}
    bare = {"drivers": None, "weather": None, "backtest": {"origins": []}, "intervals": False}
    results = run(tmp_path, single, models={"last": {"kind": "naive"}}, forecast={"horizon": 3}, **bare)
    page = Page.of(results)
    assert page.root.xpath("//main/section/@id") == [
        "summary",
        "outlook",
        "backtest",
        "method",
        "data",
        "provenance",
    ]
    assert page.lead.endswith(" in 2010-03.")
    assert list(page.table("Forecast by month")[0]) == ["Period", "Forecast"]
    assert "was not backtested" in page.section("backtest")
    assert not re.search(r"\bnan\b|None", page.text())


def test_auto_says_what_it_chose_and_how_far_its_bands_were_tested(tmp_path):
    results = run(tmp_path, models=None, forecast={"until": "2019-12"}, backtest={"origins": ["2008-12"]})
    page = Page.of(results)
    weights = {row["Member"]: number(row["Weight"]) for row in page.table("What auto is made of")}
    assert weights == pytest.approx((100 * results.members.set_index("member").weight).to_dict(), abs=0.5)
    assert f"the first {results.bands.backtested[0]} of the 120 months" in page.section("summary")
    assert "History in normal weather" in page.section("reasons")


def test_several_targets_each_get_an_answer(tmp_path):
    results = run(
        tmp_path,
        with_peak(),
        {"demand": {"unit": "MWh"}, "peak": {"unit": "MW", "aggregate": "max"}},
        target=None,
        targets={"demand": {}, "peak": {"load_factor": "demand"}},
        scenarios={"steady": SCENARIOS["steady"]},
    )
    page = Page.of(results)
    largest = results.annual.query("target == 'peak'").nlargest(1, "value").entity.item()
    assert "forecast for total demand is" in page.lead
    assert f"forecast for peak in {largest} is" in page.lead  # peaks have no total
    assert "Implied load factor" in page.section("outlook")


def test_an_ablation_names_what_is_left_out_and_the_decomposition_is_drawn(tmp_path):
    models = {
        "full": {"kind": "linear", "decompose": "stl"},
        "no_gdp": {"kind": "linear", "inputs": ["demand", "people", "heating"]},
    }
    backtest = {"origins": {"first": "2009-01", "last": "2009-06"}, "horizon": 1, "mode": "as_known"}
    results = run(tmp_path, models=models, backtest=backtest, forecast={"model": "full"}, intervals=False)
    page = Page.of(results)
    (row,), (test,) = page.table("Other models and fewer inputs"), results.comparisons.itertuples()
    assert (row["Model"], row["Without"]) == ("no_gdp", "gdp")
    assert number(row["DM statistic"]) == pytest.approx(test.statistic, abs=0.005)
    assert (row["Finding"] == "No clear difference") == (test.p >= 0.05)
    assert "Decomposition: seasonal" in page.section("reasons")
    assert "With actual drivers" not in page.text()


def test_the_spread_between_seeds_is_shown(outlook):
    ends = outlook.forecast.query("model == 'mlr' and entity == 'E0' and period == '2014-12'")
    seeds = pd.concat(
        [ends.assign(seed=seed, value=value) for seed, value in enumerate([110.0, 90.0, 100.0])]
    )
    page = Page.of(Results(outlook.tables | {"seeds": seeds}, outlook.record), entities=["E0"])
    rows = page.table("Spread between random starts in 2014-12")
    assert [(row["Seeds"], row["Lowest"], row["Highest"]) for row in rows] == [("3", "90.0", "110.0")] * 3


def test_any_optional_table_may_be_absent(outlook):
    always = ("forecast", "annual", "backtest", "scores", "drivers")
    page = Page.of(Results({name: outlook[name] for name in always}, outlook.record))
    assert "forecast for demand in All" in page.lead


def test_chinese_has_the_same_figures_and_no_english(outlook, page):
    chinese = Page.of(outlook, language="zh")
    assert [[cell.replace("至", "to") for cell in row.values()] for row in chinese.table("逐年预测")[1:]] == [
        list(row.values()) for row in page.table("Forecast by year")[1:]
    ]
    names = {"demand", "All", "GWh", "gdp", "people", "mlr", "last", "year", "CSV", *OUTLOOK["scenarios"]}
    assert set(re.findall("[A-Za-z]{3,}", chinese.section("outlook") + chinese.lead)) <= names


def test_every_message_has_both_languages_with_the_same_slots():
    for key, forms in catalogue().items():
        assert set(forms) == {"en", "zh"}, key
        english, chinese = (
            {slot for _, slot, *_ in Formatter().parse(form) if slot} for form in forms.values()
        )
        assert english == chinese, key


@pytest.mark.parametrize(
    ("language", "value", "unit", "text"),
    [
        ("en", 4_130_859, "GWh", "4.131 million GWh"),
        ("zh", 4_130_859, "GWh", "413.1万 GWh"),
        ("en", 3134.4, "Mtoe", "3,134 Mtoe"),
        ("en", -0.012346, "", "−0.01235"),
        ("en", 0, "MW", "0 MW"),
        ("en", 1549, "10^10 US$", "1,549 × 10^10 US$"),
    ],
)
def test_amounts(language, value, unit, text):
    assert Words(language).amount(value, unit).replace("\xa0", " ") == text


def test_a_rate_that_rounds_to_zero_has_no_sign():
    assert [percent(rate, signed=True) for rate in (-0.01, 0.01, 0.06, np.nan)] == [
        "0.0%",
        "0.0%",
        "+0.1%",
        "",
    ]
