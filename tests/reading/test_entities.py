import numpy as np
import pytest

from joulecast.data.entities import join, match, nearest_entity
from joulecast.data.series import NO_ENTITY, Series
from joulecast.periods import Frequency
from small_files import load, refusal, said, values, written


@pytest.mark.parametrize(
    ("names", "entities", "found"),
    [
        (["北京市", "山西省", "陕西省"], ["Shaanxi", "Beijing", "Hebei"], ["陕西省", "北京市", None]),
        (["Alaska *", "Alabama", "Far West"], ["AK", "AL"], ["Alaska *", "Alabama"]),
        (["sao  paulo 1/", "北 京"], ["São Paulo", "北京"], ["sao  paulo 1/", "北 京"]),
        (["North", "South"], ["North/home", "North/shop", "East/home"], ["North", "North", None]),
        (["home", "shop"], ["North/home", "South/shop"], ["home", "shop"]),
        (["home/Texas", "shop/Texas"], ["TX/shop", "TX/home"], ["shop/Texas", "home/Texas"]),
    ],
)
def test_names_of_one_place_are_joined(names, entities, found):
    assert match(names, entities) == found


@pytest.mark.parametrize(
    ("names", "entities"),
    [
        (["Shanxi"], ["Shaanxi"]),
        (["吉林市"], ["Jilin"]),
        (["Georgia", "Armenia", "France"], ["GA", "DE", "IN"]),
        (["Zone (1)", "1"], ["Zone (2)", "01"]),
        (["north", "NORTH"], ["North"]),
        (["Serbia", "Spain"], ["Serbia/Montenegro", "Italy"]),
        (["A", "B"], ["A/B", "B/A"]),
    ],
)
def test_different_or_doubtful_places_are_not(names, entities):
    assert match(names, entities) == [None] * len(entities)


def test_join_gives_exactly_the_targets_entities():
    series = Series("x", Frequency.ANNUAL, ("Alaska *", "Texas"), 2020, np.array([[1.0], [2.0]]))
    joined, lacking = join(series, ["TX", "VA", "AK"])
    np.testing.assert_array_equal(joined.values[:, 0], [2, np.nan, 1])
    assert lacking == ["VA"]
    national = Series("x", Frequency.ANNUAL, NO_ENTITY, 2020, np.array([[7.0]]))
    assert join(national, ["TX", "VA"])[0].values.tolist() == [[7], [7]]


def test_the_nearest_entity_is_found_through_other_names():
    assert "'Virgina'" in nearest_entity("VA", ["Texas", "Virgina", "Vermont"])


def test_aliases_inline_and_from_a_table(tmp_path):
    path = written(tmp_path, "state,month,sales\nOld Co,2020-01,1\nNEW CO,2020-02,2\n京,2020-01,3\n")
    table = written(tmp_path, "province,short,part\nBeijing,京,North\nTianjin,津,North\n", "names.csv")
    aliases = {"names": {"Grid": ["old co", "New Co"]}, "path": table, "columns": ["province", "short"]}
    found = values(load(path, {"aliases": aliases}, entity="state"))
    assert found == {"Beijing 2020-01": 3, "Grid 2020-01": 1, "Grid 2020-02": 2}
    assert "names.csv:3: 'North' is given as a name of both" in refusal(
        path, {"aliases": {"path": table}}, entity="state"
    )


def test_spellings_in_one_file_merge_unless_they_share_a_period(tmp_path):
    text = "state,month,sales\nOhio,2020-01,1\nOhio,2020-02,2\nOHIO*,2020-03,3\na1,2020-01,4\nA1,2020-01,5\n"
    warehouse = load(written(tmp_path, text), entity="state")
    assert warehouse.series["sales"].entities == ("A1", "Ohio", "a1")
    assert "read as one entity, 'Ohio'" in said(warehouse) and "kept apart" in said(warehouse)


def test_a_stray_full_stop_makes_no_new_entity(tmp_path):
    path = written(tmp_path, "s,month,sales\nOhio.,2020-01,1\nOhio,2020-02,2\nOhio,2020-03,3\n")
    assert load(path, entity="s").series["sales"].entities == ("Ohio",)
