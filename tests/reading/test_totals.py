"""Publishers' totals among the entities, and entities that only look like one."""

import numpy as np
import pytest
import yaml

from joulecast.data.hierarchy import build_tree
from joulecast.errors import UserError
from joulecast.spec.forecasting import Hierarchy
from simulated import series
from small_files import load, written


def noisy(*levels, seed=0, spread=0.05):
    return np.array(levels)[:, None] * np.random.default_rng(seed).lognormal(0, spread, (len(levels), 36))


def panel(values, names="ABC"):
    return series("sales", values, entities=tuple(names), aggregate="sum")


def with_sum(parts, factor=1):
    return np.vstack([parts, parts.sum(axis=0) * factor])


def members(target, hierarchy=None):
    tree, _ = build_tree(target, hierarchy)
    return {name: [tree.entities[row] for row in rows] for name, rows in tree.aggregates.items()}


def total_notices(target, hierarchy):
    return build_tree(target, hierarchy)[1]


def test_an_exact_sum_is_left_out_unless_the_spec_says_otherwise():
    target = panel(with_sum(noisy(100, 200)).round(1))
    assert members(target) == {"Total": ["A", "B"]}
    assert "not_summed: []" in total_notices(target, None)[0].text
    assert members(target, Hierarchy(not_summed=())) == {"Total": ["A", "B", "C"]}
    assert total_notices(target, Hierarchy(not_summed=())) == []


@pytest.mark.parametrize("parts", [2, 20])
def test_an_entity_that_happens_to_be_half_of_the_whole_is_summed(parts):
    names = [f"E{at:02}" for at in range(parts + 1)]
    for seed in range(20):
        target = panel(noisy(*[100] * parts, 100 * parts, seed=seed, spread=0.005), names)
        assert members(target) == {"Total": names}


@pytest.mark.parametrize(
    "values",
    [with_sum(noisy(100, 200), 1.01), noisy(1) * [[0.2], [0.3], [0.5]]],
    ids=["near", "fixed shares"],
)
def test_in_doubt_no_total_is_given_until_the_spec_says_which(values):
    target = panel(values)
    assert members(target) == {}
    assert "not_summed: [C]" in total_notices(target, None)[0].text
    with pytest.raises(UserError, match="may be their total"):
        build_tree(target, Hierarchy())
    assert members(target, Hierarchy(not_summed="C")) == {"Total": ["A", "B"]}
    assert members(target, Hierarchy(not_summed=())) == {"Total": ["A", "B", "C"]}


def test_a_row_called_total_is_not_summed_even_if_parts_are_missing():
    target = panel(with_sum(noisy(100, 200), 3), ["A", "B", "Total"])
    assert members(target) == {"All entities": ["A", "B"]}


@pytest.mark.parametrize("nation", ["US", "Total"])
def test_subtotals_beside_a_total_must_be_listed(nation):
    east, west = with_sum(noisy(100, 70)), with_sum(noisy(30, 50, seed=1))
    target = panel(np.vstack([east, west, east[-1] + west[-1]]), ["A", "B", "East", "C", "D", "West", nation])
    assert members(target) == {}
    assert f"not_summed: [{nation}, East, West]" in total_notices(target, None)[0].text
    stated = Hierarchy(total="All", not_summed=("East", "West", nation))
    assert members(target, stated) == {"All": ["A", "B", "C", "D"]}


def countries(seed, count=45, years=12):
    """Simulated: sizes that differ a thousandfold, and smooth growth."""
    random = np.random.default_rng(seed)
    growth = random.normal(0.01, 0.01, (count, 1)) + random.normal(0, 0.01, (count, years))
    return (random.lognormal(13, 1.5, (count, 1)) * np.exp(growth.cumsum(axis=1))).round()


@pytest.mark.parametrize("seed", range(5))
def test_overlapping_blocs_among_more_entities_than_periods_withhold_the_total(seed):
    values, names = countries(seed), [f"C{at:02}" for at in range(45)]
    assert members(panel(values, names)) == {"Total": names}
    blocs = np.array([values[:28].sum(axis=0), values[10:30].sum(axis=0)])
    target = panel(np.vstack([values, blocs]), [*names, "North, coast", "Union"])
    assert members(target) == {}
    advice = yaml.safe_load(total_notices(target, None)[0].text.split("`")[1])["hierarchy"]
    assert members(target, Hierarchy(**advice)) == {"Total": names}
    with pytest.raises(UserError, match="North, coast would count others twice"):
        build_tree(target, Hierarchy(not_summed="Union"))
    assert len(members(target, Hierarchy(not_summed=()))["Total"]) == 47


@pytest.mark.parametrize("years", [4, 6, 10, 30])
def test_chance_makes_no_subtotal(years):
    names = [f"C{at:02}" for at in range(60)]
    for seed in range(10):
        assert members(panel(countries(seed, 60, years), names)) == {"Total": names}


def test_a_twin_or_a_sum_of_fixed_shares_is_no_subtotal():
    shared, others = noisy(1) * [[100], [200], [300]], noisy(70, 40, 20, 10, seed=1)
    assert members(panel(np.vstack([shared, others, others[0]]), "ABCDEFGH")) == {"Total": list("ABCDEFGH")}


@pytest.mark.parametrize("name", ["EU27_2020", "World", "Total Asia Pacific", "Euro area - 20 countries"])
def test_a_name_withholds_the_total_though_its_parts_are_not_all_there(name):
    assert members(panel(noisy(100, 70, 900), ["A", "B", name])) == {}


@pytest.mark.parametrize("names", [("A", "Rest of World"), ("Total Asia", "Total Europe"), ("EU2710", "A")])
def test_other_names_do_not(names):
    assert members(panel(noisy(100, 70), names)) == {"Total": list(names)}


def test_a_name_is_overruled_by_an_exact_total_or_by_the_spec():
    names = ["EU27", "Others", "World"]
    assert members(panel(with_sum(noisy(100, 70)), names)) == {"Total": names[:2]}
    assert members(panel(noisy(100, 70, 900), names), Hierarchy(not_summed="World")) == {"Total": names[:2]}


@pytest.mark.parametrize("whole", ["Total", "World"])
def test_parts_that_exceed_the_whole_hold_a_subtotal(whole):
    target = panel(noisy(100, 70, 120, 170), ["A", "B", "Bloc", whole])
    assert members(target) == {}
    with pytest.raises(UserError, match=rf"1\.69 times '{whole}'"):
        build_tree(target, Hierarchy(total="All", not_summed=whole))
    assert members(target, Hierarchy(total="All", not_summed=(whole, "Bloc"))) == {"All": ["A", "B"]}


@pytest.mark.parametrize("whole", [slice(3), slice(5)], ids=["subtotal", "total"])
@pytest.mark.parametrize("flaw", ["gap", "late part", "revision", "late start"])
def test_one_flaw_does_not_hide_a_total(whole, flaw):
    parts = noisy(1000, 600, 400, 800, 300)
    values = np.vstack([parts, parts[whole].sum(axis=0)]).round(1)
    cells = {"gap": (2, 20), "late part": (2, -1), "revision": (5, 20), "late start": (5, slice(24))}[flaw]
    values[cells] *= 1.01 if flaw == "revision" else np.nan
    assert members(panel(values, "ABCDEZ")) == ({} if whole.stop == 3 else {"Total": list("ABCDE")})


def test_lines_and_rounded_fixed_shares_hold_no_subtotal():
    ranks, steps = np.arange(8)[:, None], np.arange(168)
    assert members(panel(100.0 * (ranks + 1) + (ranks % 3 + 1) * steps, "ABCDEFGH"))
    for seed in range(10):
        sizes = np.random.default_rng(seed).lognormal(8, 1, (50, 1))
        values = (sizes * np.exp(0.002 * steps + 0.15 * np.cos(steps * np.pi / 6))).round()
        assert members(panel(values, [f"C{at:02}" for at in range(50)]))


def test_a_class_that_sums_the_other_classes_counts_in_no_total():
    names = [f"{region}/{kind}" for region in "NS" for kind in ("homes", "shops", "All Sectors")]
    target = panel(np.vstack([with_sum(noisy(100, 70)), with_sum(noisy(30, 50, seed=1))]), names)
    found = members(target, Hierarchy(groups={"Top": ["N"]}))
    assert found["N"] == found["Top"] == ["N/homes", "N/shops"]
    assert len(found["Total"]) == 4 and "All Sectors" not in found


def test_reading_drops_a_class_called_total_but_keeps_a_systems_peak(tmp_path):
    rows = [f"2020-01,{r},{kind},{value}" for r in "NS" for kind, value in (("a", 1), ("b", 2), ("Total", 3))]
    path = written(tmp_path, "\n".join(["month,region,kind,sales", *rows]))
    assert load(path, entity=["region", "kind"]).series["sales"].entities == ("N/a", "N/b", "S/a", "S/b")
    peaks = load(path, entity=["region", "kind"], variables={"sales": {"aggregate": "max"}})
    assert len(peaks.series["sales"].entities) == 6
