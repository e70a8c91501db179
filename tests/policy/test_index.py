import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from joulecast.data.entities import Names
from joulecast.errors import UserError
from joulecast.periods import Frequency, Period
from joulecast.policy.index import Measure, index_values
from joulecast.policy.load import check_policies
from joulecast.spec.policies import Corpus, PolicyChanges
from policy_corpora import document, loaded, write_lines

REGIONS = {"entity": "region", "applies_to_all": ["Country"]}


def index(policies, first, last, entities=("",), variable="policy", **options):
    first, last = Period.parse(first), Period.parse(last)
    return policies.index(first.frequency, entities, first.ordinal, last.ordinal, **options)[variable].values


def in_force(policies, *arguments, **options):
    """The index in units of the first document's score."""
    return (index(policies, *arguments, **options) / policies.tables()["policies"].pmc[0]).round(6).tolist()


def test_national_documents_reach_all_and_regional_ones_their_own(tmp_path):
    rows = [document("a", "2015-02-10", region="Country"), document("b", "2015-03-01", region="North; East")]
    found = in_force(
        loaded(tmp_path, rows, **REGIONS), "2015-01", "2015-03", ("South", "North/homes", "East")
    )
    assert found == [[0, 1, 1], [0, 1, 2], [0, 1, 2]]


def test_a_place_may_be_spelled_in_several_ways(tmp_path):
    places = ["Shandong", "shandong", "山东省", "Lu", "Shandong/farms", "Henan"]
    rows = [document(str(number), region=place) for number, place in enumerate(places)]
    policies = replace(loaded(tmp_path, rows, entity="region"), aliases=Names({"lu": "Shandong"}))
    assert in_force(policies, "2016", "2016", ("Shandong/homes", "Shandong/farms")) == [[4], [5]]


def test_a_year_alone_counts_from_its_end(tmp_path):
    policies = loaded(tmp_path, [document("a", 2018)])
    assert in_force(policies, "2018-11", "2019-01") == [[0, 1, 1]]
    day = Period.parse("2018-12-30").ordinal
    assert in_force(policies, "2018-11", "2019-01", known_on=day) == [[0, 0, 0]]


def test_a_document_counts_from_the_later_of_its_date_and_effect(tmp_path):
    policies = loaded(tmp_path, [document("a", "2015-01-10", effective="2015-03-01", expires="2015-04-30")])
    day = Period.parse("2015-01-31").ordinal
    assert in_force(policies, "2015-01", "2015-05", known_on=day) == [[0, 0, 1, 1, 0]]
    backdated = loaded(tmp_path, [document("a", "2015-03-10", effective="2015-01-01")])
    assert in_force(backdated, "2015-01", "2015-03") == [[0, 0, 1]]


@pytest.mark.parametrize("date", ["2015-01-01", "2015-01-31", "2015-01"])
def test_a_lifetime_lasts_that_many_periods(tmp_path, date):
    policies = loaded(tmp_path, [document("a", date)], lifetime="3 months")
    assert in_force(policies, "2015-01", "2015-05") == [[1, 1, 1, 0, 0]]


def test_decay_and_ways_to_combine(tmp_path):
    rows = [document("a", "2015"), document("b", "2016")]
    for combine, expected in {"sum": [1, 1.5, 0.75], "mean": [1, 0.75, 0.375], "max": [1, 1, 0.5]}.items():
        policies = loaded(tmp_path, rows, half_life="1 year", combine=combine)
        assert in_force(policies, "2015", "2017")[0] == pytest.approx(expected, abs=0.002)


def test_primaries_add_up_to_the_index(tmp_path):
    variables = loaded(tmp_path, [document("a")], per_primary=True).index(Frequency.ANNUAL, ("",), 2014, 2016)
    total = variables.pop("policy")
    assert {each.derived_from for each in variables.values()} == {"policy"}
    assert sum(each.values for each in variables.values()) == pytest.approx(total.values)


def test_undated_documents_are_scored_but_left_out(tmp_path):
    policies = loaded(tmp_path, [document("a"), document("b", None)])
    assert len(policies.tables()["policies"]) == 2
    assert in_force(policies, "2030", "2030") == [[1]]
    assert any("undated: b" in notice.text for notice in policies.notices)


@given(st.lists(st.tuples(st.integers(0, 900), st.floats(1, 9)), max_size=12), st.integers(0, 900))
def test_no_value_depends_on_a_later_document(dated, today):
    corpus = Corpus(path="unused", half_life="90 days", lifetime="1 year", combine="mean")
    measures = [
        Measure(str(number), Period(Frequency.DAILY, day), 0, None, None, (score,))
        for number, (day, score) in enumerate(dated)
    ]
    days = np.arange(0, today + 1, 30)
    earlier = [each for each in measures if each.date.ordinal <= today]
    assert (
        index_values(measures, corpus, [""], days, 1) == index_values(earlier, corpus, [""], days, 1)
    ).all()


def test_a_scenario_adds_by_text_or_score_and_repeals(tmp_path):
    policies = loaded(tmp_path, [document("a", region="Country")], **REGIONS)
    pmc = policies.tables()["policies"].pmc[0]
    drafts = {
        "by_text": {"date": "2021-06", "text": document("a")["text"]},
        "by_score": {"date": "2022-01", "score": 6, "entities": "North"},
    }
    changes = {"policy": PolicyChanges(add=drafts, repeal={"a": "2023"})}
    found = index(pickle.loads(pickle.dumps(policies)), "2020", "2023", ("North", "South"), changes=changes)
    assert found == pytest.approx(np.array([[1, 2, 2, 1]] * 2) * pmc + [[0, 0, 6, 6], [0] * 4])


def test_changes_that_would_do_nothing_are_refused(tmp_path):
    corpus = Corpus(
        path=write_lines(tmp_path / "a.jsonl", [document("act-1", region="Nroth")]), entity="region"
    )
    changes = PolicyChanges(
        add={"new": {"date": "2030", "score": 5, "entities": "Sauth"}}, repeal={"act1": "2030"}
    )
    with pytest.raises(UserError, match=r"(?s)Did you mean 'act-1'.*Did you mean 'South'"):
        check_policies({"policy": corpus}, ["North", "South"], {"high": {"policy": changes}})
    (notice,) = check_policies({"policy": corpus}, ["North", "South"])
    assert "Nroth (1)" in notice.text


def test_a_placebo_moves_the_steps_and_keeps_the_scores(tmp_path):
    policies = loaded(tmp_path, [document(str(year), f"{year}-05-05") for year in range(2001, 2015, 2)])
    real, placebo, again, other = (
        index(each, "2000-01", "2016-12")
        for each in (policies, *(policies.shuffled("policy", seed) for seed in (1, 1, 2)))
    )
    assert (placebo == again).all()
    assert (placebo != real).any() and (placebo != other).any()
    assert (placebo[0, 0], placebo[0, -1]) == (0, pytest.approx(real[0, -1]))
