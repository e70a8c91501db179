"""Masked values stay hidden in whatever is derived from them."""

import numpy as np
import pytest

import joulecast
from joulecast.periods import Frequency
from simulated import economy, pick, write_economy

DERIVED = {
    "per_head": {"formula": "gdp / people", "aggregate": "mean"},
    "thousands": {"formula": "demand / 1000", "aggregate": "sum"},
    "again": {"formula": "thousands * 2", "aggregate": "sum"},
}


@pytest.mark.parametrize(
    ("variable", "frequency", "period"),
    [("gdp", Frequency.QUARTERLY, "2004Q2"), ("demand", Frequency.MONTHLY, "2004-05")],
)
def test_a_masked_value_does_not_come_back_through_a_formula(tmp_path, variable, frequency, period):
    def run(factor, entity):
        tables = economy()
        table = tables[frequency]
        table.loc[(table["period"] == period) & (table["region"] == entity), variable] *= factor
        mask = {"variable": variable, "periods": period, "entities": "E1", "reason": "Meter fault"}
        sections = {"derived": DERIVED, "target": "again", "drivers": ["per_head"], "masking": [mask]}
        return joulecast.run(write_economy(tmp_path, tables, intervals=False, **sections))

    plain, hidden, seen = run(1, "E1"), run(50, "E1"), run(50, "E2")
    assert hidden.forecast["value"].tolist() == plain.forecast["value"].tolist()
    assert not np.allclose(seen.forecast["value"], plain.forecast["value"])
    (text,) = pick(hidden.ledger, topic="mask")["text"]
    assert "derived from it" in text
