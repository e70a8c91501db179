"""A product against its own record, on simulated factors that `drift` forecasts exactly."""

import numpy as np
import pytest

import joulecast
from simulated import frame, pick, series, values_of, write_spec

STEPS = np.arange(22)
CUSTOMERS = np.array([1000 + 10 * STEPS, 20 + STEPS])
USE = np.array([50 - 0.5 * STEPS, 900 + 5 * STEPS])
PRODUCT = CUSTOMERS * USE
FACTORS = {"customers": {}, "use": {}}


def utility(folder, sales, targets=None, **sections):
    """The data run from 2000 to 2019. `sales` has a row for each entity, or one for their total."""
    frame(series("customers", CUSTOMERS[:, :20], "2000"), series("use", USE[:, :20], "2000")).to_csv(
        folder / "factors.csv", index=False
    )
    frame(series("sales", sales[..., :20], "2000")).to_csv(folder / "sales.csv", index=False)
    annual, summed = {"frequency": "annual", "time": "period"}, {"aggregate": "sum"}
    factors = {"customers": summed, "use": {"aggregate": "mean", "unit": "kWh"}}
    by_entity = {"entity": "region"}
    spec = {
        "datasets": {
            "factors": annual | by_entity | {"path": "factors.csv", "variables": factors},
            "sales": annual
            | (by_entity if sales.ndim > 1 else {})
            | {"path": "sales.csv", "variables": {"sales": summed}},
        },
        "targets": FACTORS | (targets or {"sales": {"product": list(FACTORS)}}),
        "models": {"line": "drift"},
        "backtest": {"origins": [2015], "horizon": 2, "mode": "as_known"},
        "forecast": {"until": 2021},
        "intervals": False,
    }
    return write_spec(folder, spec | sections)


@pytest.mark.parametrize(
    ("ratio", "losses", "said", "warning"),
    [(1.08, None, "1.08 times", True), (1e-6, None, "1e-06 times", False), (1.1, "5%", "5% losses", True)],
)
def test_the_forecast_continues_the_record_and_says_so(tmp_path, ratio, losses, said, warning):
    targets = {"sales": {"product": list(FACTORS), "losses": losses}}
    results = joulecast.run(utility(tmp_path, ratio * PRODUCT, targets), jobs=1)
    assert values_of(results.forecast, target="sales") == pytest.approx(ratio * PRODUCT[:, 20:].ravel())
    (notice,) = pick(results.ledger, topic="product").itertuples()
    assert said in notice.text
    assert notice.warning == warning


def test_each_origin_takes_the_ratio_known_then_and_a_drifting_one_is_warned_of(tmp_path):
    ratio = np.array([[1.1], [0.9]]) + 0.02 * STEPS
    mask = {"variable": "sales", "periods": [2019], "entities": ["E1"], "reason": "Test"}
    results = joulecast.run(utility(tmp_path, ratio * PRODUCT, masking=[mask]), jobs=1)
    for entity, row, latest in (("E0", 0, 19), ("E1", 1, 18)):
        own = {"target": "sales", "entity": entity}
        assert values_of(results.backtest, **own) == pytest.approx(ratio[row, 15] * PRODUCT[row, 16:18])
        assert values_of(results.forecast, **own) == pytest.approx(ratio[row, latest] * PRODUCT[row, 20:])
    assert pick(results.ledger, topic="product")["text"].str.contains("factor may be missing").any()


def test_a_record_that_cannot_be_the_product_is_refused(tmp_path):
    with pytest.raises(joulecast.UserError, match="in E1: it has the opposite sign"):
        joulecast.check(utility(tmp_path, PRODUCT * [[1], [-1]]))
    mask = {"variable": "use", "periods": {"first": 2010, "last": 2019}, "reason": "Test"}
    with pytest.raises(joulecast.UserError, match="missing or zero wherever"):
        joulecast.check(utility(tmp_path, np.where(STEPS < 10, np.nan, PRODUCT), masking=[mask]))


def test_totals_are_not_multiplied_and_the_remedy_works(tmp_path):
    total = PRODUCT.sum(axis=0)
    with pytest.raises(joulecast.UserError, match=r"multiply the totals.*sales_parts"):
        joulecast.check(utility(tmp_path, total))
    targets = {"sales_parts": {"product": list(FACTORS)}, "sales": {"product": ["sales_parts"]}}
    results = joulecast.run(utility(tmp_path, total, targets), jobs=1)
    assert values_of(results.forecast, target="sales") == pytest.approx(total[20:])
    assert not [each for each in results.record.notices if each.topic == "product"]


def test_a_unit_that_the_factors_do_not_give_is_refused(tmp_path):
    with pytest.raises(joulecast.UserError, match="'use' is in kWh"):
        joulecast.check(utility(tmp_path, PRODUCT, {"energy": {"product": list(FACTORS), "unit": "GWh"}}))


def test_a_unit_cannot_relabel_a_record(tmp_path):
    with pytest.raises(joulecast.UserError, match="recorded in kWh"):
        joulecast.check(utility(tmp_path, PRODUCT, {"use": {"unit": "GWh"}}))
