import numpy as np
import pandas as pd
import pytest

from joulecast.results import csv

TEXTS = ["", "NA", "007", "=1+1", "'=x", "'plain", "-5", 'a,"b"\r\nc', "电力", "long " * 500_000]


@pytest.mark.parametrize("rows", [0, 1, len(TEXTS)])
def test_a_table_reads_back_exactly(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(csv, "_ROWS", 8)
    numbers = [np.nan, np.inf, 0.1 + 0.2, 1e-310, *range(6)]
    table = pd.DataFrame({"two\nlines": TEXTS, "number": numbers, "whole": range(10), "flag": True})[:rows]
    with (tmp_path / "table.csv").open("wb") as file:
        csv.write_csv(table, file)
    found = csv.read_csv(tmp_path / "table.csv", csv.column_types(table))
    pd.testing.assert_frame_equal(found, table, check_exact=True)
