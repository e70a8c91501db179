import numpy as np
import pandas as pd
import pytest
from scipy import stats

import joulecast
from joulecast.data.hierarchy import Tree
from joulecast.evaluation.comparison import diebold_mariano
from joulecast.evaluation.reconcile import mint
from joulecast.periods import Frequency
from simulated import economy, pick, write_economy, write_single


def test_scores_match_a_plain_loop(tmp_path):
    tables = economy()
    results = joulecast.run(write_economy(tmp_path, tables))
    terms = []
    for row in pick(results.backtest, mode="as_known").itertuples():
        past = (
            tables[Frequency.MONTHLY]
            .query("region == @row.entity and period <= @row.origin")["demand"]
            .tolist()
        )
        scale = np.mean([abs(now - before) for now, before in zip(past[12:], past, strict=False)])
        error = row.value - row.actual
        inside = [row.lo80 <= row.actual <= row.hi80, row.lo95 <= row.actual <= row.hi95]
        terms.append(
            [100 * abs(error) / row.actual, error**2, abs(error) / scale, error, *(100 * np.array(inside))]
        )
    expected = np.mean(terms, axis=0) ** [1, 0.5, 1, 1, 1, 1]
    found = pick(results.scores, mode="as_known", entity="")
    assert len(terms) == 3 * 2 * 12
    assert found[["mape", "rmse", "mase", "bias", "coverage80", "coverage95"]].to_numpy()[0] == pytest.approx(
        expected
    )


def test_zero_actuals_leave_mape_undefined_and_rank_by_mase(tmp_path):
    sections = {"models": {"line": "drift", "flat": "naive"}, "backtest": {"origins": [2005], "horizon": 3}}
    results = joulecast.run(
        write_single(tmp_path, {"y": [500, 400, 300, 200, 100, 0, 0, 0, 100]}, **sections)
    )
    assert results.scores["mape"].isna().all()
    assert results.scores["note"].str.contains("2 of the actual values are zero").all()
    assert (results.record.targets["y"].headline, results.record.targets["y"].chosen_by) == ("flat", "mase")


def test_masked_periods_are_neither_fitted_nor_scored(tmp_path):
    masking = [
        {
            "variable": "demand",
            "periods": {"first": "2008-03", "last": "2008-05"},
            "entities": ["E1"],
            "reason": "Strike",
        }
    ]
    tables, runs = economy(), []
    for factor in (1, 50):
        monthly = tables[Frequency.MONTHLY]
        monthly.loc[
            monthly["period"].between("2008-03", "2008-05") & (monthly["region"] == "E1"), "demand"
        ] *= factor
        runs.append(joulecast.run(write_economy(tmp_path, tables, masking=masking)))
    for name in ("forecast", "backtest", "scores"):
        pd.testing.assert_frame_equal(runs[0][name], runs[1][name])
    assert pick(runs[0].scores, mode="as_known")["forecasts"].tolist() == [69, 24, 21, 24]
    assert pick(runs[0].ledger, topic="mask")["text"].tolist() == ["Strike"]
    hidden = pick(runs[0].availability, status="masked")
    assert hidden[["entity", "first", "last"]].to_numpy().tolist() == [["E1", "2008-03", "2008-05"]]


def test_diebold_mariano_at_one_step_is_a_t_test():
    differences = np.random.default_rng(0).normal(0.3, 1, 30)
    assert diebold_mariano(differences, 1) == pytest.approx(tuple(stats.ttest_1samp(differences, 0)))


def test_diebold_mariano_keeps_its_size_when_entities_and_horizons_err_together():
    rng = np.random.default_rng(0)
    common = [np.convolve(rng.normal(size=62), np.ones(3), "valid") for _ in range(600)]
    p = [diebold_mariano((each + rng.normal(size=(20, 60))).mean(axis=0), 3)[1] for each in common]
    assert 0.03 < np.mean(np.array(p) < 0.05) < 0.1


def test_mint_matches_the_textbook_formula():
    rng = np.random.default_rng(0)
    tree = Tree(("a", "b", "c"), {"ab": np.array([0, 1]), "all": np.arange(3)})
    summing = np.vstack([np.eye(3), [1, 1, 0], [1, 1, 1]])
    errors = rng.normal(size=(25, 3)) @ summing.T + rng.normal(0, 0.7, (25, 5))
    forecasts = rng.uniform(5, 10, (2, 5, 4))
    n, sample = len(errors), errors.T @ errors / len(errors)
    unit = errors / np.sqrt(np.diag(sample))
    correlation, off = unit.T @ unit / n, ~np.eye(5, dtype=bool)
    variances = ((unit**2).T @ unit**2 - (unit.T @ unit) ** 2 / n) / (n * (n - 1))
    shrinkage = variances[off].sum() / (correlation[off] ** 2).sum()
    inverse = np.linalg.inv(shrinkage * np.diag(np.diag(sample)) + (1 - shrinkage) * sample)
    expected = np.linalg.solve(summing.T @ inverse @ summing, summing.T @ inverse) @ forecasts
    assert 0 < shrinkage < 1
    np.testing.assert_allclose(mint(forecasts, errors, tree), expected)


@pytest.mark.parametrize("incoherence", [0, 1])
def test_mint_leaves_nodes_that_never_erred_and_reconciles_a_tiny_group(incoherence):
    rng = np.random.default_rng(0)
    groups = {"dead": [0], "also dead": [0], "tiny": [1], "huge": [2]}
    tree = Tree(("a", "b", "c"), {name: np.array(rows) for name, rows in groups.items()})
    tiny, huge = rng.normal(size=(2, 30))
    errors = np.column_stack([0 * tiny, tiny, 1e9 * huge, 0 * tiny, 0 * tiny, -tiny, -1e9 * huge])
    forecasts = np.array([5, 10, 1e10, 5, 5 + incoherence, 12, 1e10])[None, :, None]
    assert mint(forecasts, errors, tree).ravel() == pytest.approx([5, 11, 1e10])
