"""On simulated demand and invented documents."""

import math

import numpy as np
import pandas as pd
import pytest

import joulecast
from joulecast.evaluation.placebo import policy_verdict
from policy_corpora import document, loaded, write_lines
from simulated import frame, series, write_spec

REGIONS = ("North", "South", "East")
MONTHS = 144


def study(folder, effect, seed, **spec):
    """Demand follows a driver, and steps up by `effect` with each document, in the month of its date."""
    random = np.random.default_rng(seed)
    rows, steps = [], np.zeros((len(REGIONS), MONTHS))
    for number in range(30):
        region, month = number % len(REGIONS), random.integers(MONTHS)
        steps[region, month:] += 1
        rows.append(
            document(str(number), f"{2000 + month // 12}-{month % 12 + 1:02}-15", region=REGIONS[region])
        )
    write_lines(folder / "documents.jsonl", rows)
    output = 50 + np.cumsum(random.normal(0.1, 0.3, steps.shape), axis=1)
    demand = 100 + output + effect * steps + random.normal(0, 1, steps.shape)
    table = frame(series("demand", demand, entities=REGIONS), series("output", output, entities=REGIONS))
    table.to_csv(folder / "data.csv", index=False)
    variables = {"demand": {"aggregate": "mean"}, "output": {}}
    dataset = {"path": "data.csv", "frequency": "monthly", "time": "period", "entity": "region"}
    spec |= {
        "datasets": {"data": dataset | {"variables": variables}},
        "policies": {"policy": {"path": "documents.jsonl", "entity": "region"}},
        "target": "demand",
        "drivers": ["output", "policy"],
        "models": {"mlr": {"kind": "linear"}},
        "backtest": {
            "origins": [f"{year}-06" for year in range(2007, 2012)],
            "horizon": 2,
            "mode": "as_known",
        },
        "forecast": {"until": "2012-12"},
    }
    return joulecast.run(write_spec(folder, spec), folder / "out")


def test_a_planted_effect_is_found_and_a_draft_moves_the_forecast_by_it(tmp_path):
    draft = {"date": "2012-07-01", "text": document("new")["text"], "entities": ["North"]}
    results = study(
        tmp_path, 5, 0, scenarios={"as_is": {}, "draft": {"policies": {"policy": {"add": {"new": draft}}}}}
    )
    assert results.policy_verdict[["verdict", "placebos"]].to_numpy().tolist() == [["helps", 19]]
    paths = results.forecast.pivot_table("value", ["entity", "period"], "scenario")
    moved = paths.draft - paths.as_is
    assert (moved["North", "2012-06"], moved["South", "2012-12"]) == (0, 0)
    assert moved["North", "2012-07"] == pytest.approx(5, abs=0.5)
    assert "The policy index improved the backtest" in (tmp_path / "out/report.html").read_text(
        encoding="utf-8"
    )


def test_a_random_index_is_no_help(tmp_path):
    assert study(tmp_path, 0, 0).policy_verdict.verdict[0] == "no help"


@pytest.mark.parametrize(
    ("errors", "placebos", "verdict"),
    [
        ([2, 2], 19, "no help"),
        ([1, 2, 3, 3, 1], 19, "no help"),
        ([1, 2, math.nan], 19, "no help"),
        ([1, 2, *[3] * 19], 19, "helps"),
        ([1, 2, 0, *[3] * 38], 39, "helps"),
        ([1, 2, 0, 0], 39, "no help"),
        ([1, 2], 0, "unconfirmed"),
        ([1, 2, 3, 3], 2, "unconfirmed"),
        ([math.nan, 2], 19, "unknown"),
    ],
)
def test_placebos_stop_once_the_verdict_is_settled(tmp_path, errors, placebos, verdict):
    left = iter(errors)
    table = policy_verdict(loaded(tmp_path, [document("a")]), "policy", lambda _: next(left), placebos)
    assert (table.verdict[0], list(left)) == (verdict, [])


def test_a_later_document_changes_no_earlier_fold(tmp_path):
    before = study(tmp_path, 5, 1).backtest
    with (tmp_path / "documents.jsonl").open("a") as file:
        file.write('{"id": "late", "date": "2009", "region": "North", "text": "Rebates must be paid."}\n')
    after = joulecast.run(tmp_path / "spec.yaml").backtest
    early = before.origin <= "2009-06"
    pd.testing.assert_frame_equal(before[early], after[early])
    assert not before.value.equals(after.value)
