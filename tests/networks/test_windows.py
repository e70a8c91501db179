"""What a training row may hold."""

from dataclasses import replace

import numpy as np
import pytest

from joulecast.data.trailing import observed_median
from joulecast.models.kinds.lstm import Lstm
from joulecast.models.networks.features import Reader
from joulecast.models.networks.windows import published_windows
from joulecast.periods import Lag, Period
from simulated import history, series

MARCH, APRIL = (Period.parse(month).ordinal for month in ("2001-03", "2001-04"))


def windows(fill, values=(10, 20, 30, 60, 1000, 2000)):
    gdp = series("gdp", values, "2000Q1", release_lag=Lag(months=1), fill=fill)
    return published_windows(gdp, history(np.ones(24)), np.array([MARCH, APRIL]), 9)[0]


def test_a_masked_branch_holds_only_published_quarters():
    np.testing.assert_array_equal(windows(None), [[20, 30, 60], [30, 60, 1000]])
    np.testing.assert_array_equal(windows(None, [10, np.nan, 0, 60])[0], [np.nan, 0, 60])


def test_fill_never_leans_toward_an_unpublished_value():
    march, april = windows("linear")
    np.testing.assert_allclose(march[2:], [30, 40, 50, 60, 60, 60, 60])
    np.testing.assert_allclose(april[4:], [60, 60 + 940 / 3, 60 + 1880 / 3, 1000, 1000])
    np.testing.assert_allclose(windows("previous")[1, 4:], [60, 60, 60, 1000, 1000])


@pytest.mark.parametrize("fill", [None, "linear", "previous"])
@pytest.mark.parametrize("seed", range(3))
def test_a_training_row_is_unchanged_by_what_its_origin_had_not_seen(fill, seed):
    rng = np.random.default_rng(seed)

    def variable(name, start, length):
        values = np.where(rng.random((2, length)) < 0.1, np.nan, rng.uniform(1, 2, (2, length)))
        return series(name, values, start, release_lag=Lag(months=int(rng.integers(5))), fill=fill)

    inputs = [variable("steel", "2000-01", 96), variable("gdp", "2000Q1", 32), variable("people", "2000", 8)]
    whole, step = history(rng.uniform(1, 2, (2, 96)), inputs=inputs), int(rng.integers(30, 80))
    origin = whole.target.start + step - 1
    known = whole.at(origin)

    def spoiled(each, last):
        return each.with_values(np.where(each.periods > last, 1000 * each.values, each.values))

    changed = replace(
        whole,
        target=spoiled(whole.target, origin + 1),
        inputs={name: spoiled(each, known.inputs[name].end) for name, each in whole.inputs.items()},
    )
    reader = Reader.of(whole, 24, True, whole.observed)
    rows = []
    for each in (whole, changed):
        examples = Lstm().training_examples(each, reader)
        chosen = np.nonzero(examples.cells)[1] == step
        row = examples.inputs.rows(chosen)
        rows.append(
            np.concatenate([array.ravel() for array in (*row.sequences, row.direct, examples.wanted[chosen])])
        )
    assert rows[0].size
    np.testing.assert_allclose(*rows, atol=1e-6)


def test_observed_median_is_numpys():
    rng = np.random.default_rng(0)
    values = np.where(rng.random((50, 12)) < 0.3, np.nan, rng.normal(size=(50, 12)))
    np.testing.assert_array_equal(observed_median(values, -1), np.nanmedian(values, -1))


def test_training_rows_are_the_same_however_many_are_made_at_once(monkeypatch):
    rng = np.random.default_rng(0)
    gdp = series("gdp", rng.uniform(1, 2, (2, 32)), "2000Q1", release_lag=Lag(months=4))
    whole, found = history(rng.uniform(1, 2, (2, 96)), inputs=[gdp]), []
    for size in (1000, 14):
        monkeypatch.setattr("joulecast.models.networks.features.WINDOWS_AT_ONCE", size)
        examples = Lstm().training_examples(whole, Reader.of(whole, 24, True, whole.observed))
        found.append([*examples.inputs.sequences, examples.inputs.direct, examples.wanted])
    for whole_panel, in_runs in zip(*found, strict=True):
        np.testing.assert_allclose(in_runs, whole_panel, atol=1e-6)
