"""MinT corrects the level of a forecast. Scenarios and long-run growth stay the entities' own."""

import numpy as np
import pytest

import joulecast
from joulecast.data.hierarchy import Tree
from joulecast.plan import glue
from joulecast.plan.outcome import Outcome
from simulated import series, values_of, write_economy

SCENARIOS = {
    "base": {"drivers": {"gdp": {"growth": "4%"}, "people": {"growth": "1%"}}},
    "boom": {"extends": "base", "drivers": {"gdp": {"entities": {"E0": {"extra_growth": "3%"}}}}},
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Under `bottom_up` and `mint`. The total's model lacks the driver that moves E0."""
    sections = {
        "target": None,
        "targets": {"demand": {"drivers": ["people"], "classes": {"E0": {"drivers": ["gdp", "people"]}}}},
        "scenarios": SCENARIOS,
        "forecast": {"until": "2029-12"},
        "intervals": False,
    }
    return [
        joulecast.run(
            write_economy(tmp_path_factory.mktemp(method), hierarchy={"reconcile": method}, **sections),
            jobs=1,
        )
        for method in ("bottom_up", "mint")
    ]


def gap(results, entity):
    base, boom = (values_of(results.annual, scenario=each, entity=entity) for each in SCENARIOS)
    return boom - base


def test_a_scenario_moves_only_its_entities_and_as_much_as_bottom_up(runs):
    summed, reconciled = runs
    assert gap(summed, "E0").min() > 0
    assert not gap(reconciled, "E1").any()
    assert gap(reconciled, "Total") == pytest.approx(gap(summed, "Total"), rel=0.05)


def test_the_correction_does_not_grow_with_the_horizon(runs):
    summed, reconciled = (values_of(each.annual, scenario="base").reshape(4, -1) for each in runs)
    correction = np.abs(reconciled - summed)
    assert correction[:, 0].min() > 0
    assert (correction[:, -1] < 1.2 * correction[:, 0]).all()


def test_the_true_inputs_of_a_backtest_count_as_a_scenario(runs):
    summed, reconciled = (
        values_of(each.backtest, mode="actual") - values_of(each.backtest, mode="as_known") for each in runs
    )
    assert np.abs(reconciled - summed).sum() < 0.05 * np.abs(summed).sum()


def test_an_entity_that_dwindles_takes_its_correction_with_it():
    tree, known = Tree(("E0", "E1"), {"Total": np.arange(2)}), series("demand", np.ones((2, 5)), "2000")
    default = Outcome(np.array([[[100.0], [100], [160]]]))
    closing = Outcome(np.array([[[100.0, 5, 0], [100, 150, 200]]]))
    values = glue.reconciled(closing, default, [], known, tree).values
    np.testing.assert_allclose(values[0], [[90, 4.5, 0], [90, 140, 190]])
