import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from joulecast import fingerprint as hashing


class Rows(NamedTuple):
    name: str
    values: np.ndarray


def test_arrays_inside_named_tuples_count_in_full():
    values, changed = np.ones((2, 5000))
    changed[2500] = 2
    assert hashing.fingerprint([Rows("a", values)]) != hashing.fingerprint([Rows("a", changed)])
    assert hashing.fingerprint([Rows("a", values)]) == hashing.fingerprint([Rows("a", values.copy())])


def test_a_change_to_the_built_in_holidays_makes_cached_fits_stale(tmp_path, monkeypatch):
    shutil.copytree(Path(hashing.__file__).parent / "spec", tmp_path / "spec")
    (tmp_path / "periods.py").touch()
    monkeypatch.setattr(hashing, "__file__", str(tmp_path / "fingerprint.py"))
    before = hashing.code_version.__wrapped__()
    with (tmp_path / "spec" / "calendar.py").open("a", encoding="utf-8") as file:
        file.write('BUILT_IN["easter"] = Windows(3, 4, 0)\n')
    assert hashing.code_version.__wrapped__() != before
