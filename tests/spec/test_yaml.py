import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from joulecast import UserError
from joulecast.periods import Period
from joulecast.spec.load import check_library, load_spec
from joulecast.spec.root import Spec
from joulecast.spec.schema import json_schema
from simulated import write_spec

SPECS = sorted(Path(__file__).parents[2].glob("specs/*.yaml"))
BASE = """\
datasets:
  data:
    path: data.csv
    frequency: annual
    time: year
    variables: [energy, gdp]
target: energy
drivers: [gdp]
"""


def load(folder, text):
    return load_spec(write_spec(folder, BASE + text)).spec


def refusal(folder, text):
    with pytest.raises(UserError) as caught:
        load(folder, text)
    return caught.value


def test_scalars_take_their_type_from_the_field(tmp_path):
    spec = load(
        tmp_path,
        """\
masking: [{variable: energy, periods: [2020.10], entities: [SE, NO, ON, 01, 41_10_1], reason: yes}]
models: {svr: {kind: svr, epsilon: 1e-4}}
backtest: {horizon: 010}
""",
    )
    assert spec.masking[0].entities == ("SE", "NO", "ON", "01", "41_10_1")
    assert spec.masking[0].periods == (Period.parse("2020-10"),)
    assert spec.models["svr"].epsilon == 0.0001
    assert spec.backtest.horizon == 10


def test_short_forms_and_empty_sections(tmp_path):
    spec = load(tmp_path, "models: [auto, ets]\nscenarios:\n#  high: {}\nbacktest:\n")
    assert {name: model.kind for name, model in spec.models.items()} == {"auto": "auto", "ets": "ets"}
    assert list(spec.all_scenarios) == ["baseline"]
    assert "Did you mean 'backtest'" in str(refusal(tmp_path, "baktest:"))


def test_a_duplicate_key_names_both_lines(tmp_path):
    error = refusal(tmp_path, "scenarios:\n  high: {}\n  low: {}\n  high: {}\n")
    assert "lines 10 and 12" in str(error)


def test_merge_keys_work_and_own_keys_win(tmp_path):
    spec = load(tmp_path, "models:\n  a: &a {kind: svr, C: 2, epsilon: 3}\n  b: {C: 5, <<: *a}\n")
    assert (spec.models["b"].C, spec.models["b"].epsilon) == (5, 3)


def test_every_fault_is_reported_at_once_with_its_line_and_fix(tmp_path):
    error = refusal(
        tmp_path,
        """\
titel: Outlook
models:
  a: {kind: liner}
  b: {kind: svr, kernel: lineer, C: -1}
forecast: {until: soon, model: bb}
scenarios:
  high: {drivers: {gdp: {growth: 0.05}}}
  low: {extends: hihg, drivers: {gpd: {growth: 1%}}}
""",
    )
    found = [(problem.line, str(problem)) for problem in error.problems]
    expected = [
        (9, "Did you mean 'title'?"),
        (11, "Did you mean 'linear'?"),
        (12, "models.b.kernel: Found 'lineer'. Did you mean 'linear'?"),
        (12, "greater than 0"),
        (13, "'soon' is not a period"),
        (13, "There is no model 'bb'"),
        (15, "percent sign"),
        (16, "Did you mean 'high'?"),
        (16, "Did you mean 'gdp'?"),
    ]
    assert len(found) == len(expected)
    for line, text in expected:
        assert any(line == at and text in message and "spec.yaml" in message for at, message in found), text


def test_a_refused_declaration_is_not_also_reported_as_unknown(tmp_path):
    path = write_spec(tmp_path, BASE.replace("annual", "anual"))
    with pytest.raises(UserError) as caught:
        load_spec(path)
    assert [problem.line for problem in caught.value.problems] == [4]


def test_extends_merges_mappings_replaces_lists_and_keeps_paths(tmp_path):
    (tmp_path / "base").mkdir()
    write_spec(tmp_path / "base", BASE + "backtest: {origins: [2005, 2007], horizon: 3}\n")
    spec = load_spec(write_spec(tmp_path, "extends: base/spec.yaml\nbacktest: {origins: [2001]}\n")).spec
    assert spec.datasets["data"].path == tmp_path / "base" / "data.csv"
    assert (spec.backtest.origins, spec.backtest.horizon) == ((Period.parse("2001"),), 3)


def test_a_fault_in_the_parent_is_placed_in_the_parent(tmp_path):
    write_spec(tmp_path, BASE + "seed: many\n", "parent.yaml")
    with pytest.raises(UserError, match=r"parent.yaml:9: seed: Found 'many'"):
        load_spec(write_spec(tmp_path, "extends: parent.yaml\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: spec.yaml", "in a circle"),
        ("extends: nowhere.yaml", "There is no file"),
        ("forecast: 2030", "with keys from: until, horizon"),
        ("forecast: {until: FY2030}", "calendar year in which it ends"),
        ("masking: {variable: energy, periods: 2009-10, reason: r}", "spec.yaml:9.*in which it ends: 2010"),
        ("models: {m: {kind: linear, train_from: 2004/05}}", "in which it ends: 2005"),
        ("models: [auto, est]", "spec.yaml:9.*Did you mean 'ets'"),
        ("scenarios: {a: {drivers: {gdp: {multiply: -0.05}}}}", "write 0.95"),
        ("scenarios: {a: {drivers: {energy: {growth: 1%}}}}", "is a target"),
        ("version: 2", "format version 1, not 2"),
        ("title:\u00a0Outlook\nseed: 1", "no-break space"),
        ("forecast:\n\tuntil: 2030", "a tab"),
        ("title: [unclosed", "not valid YAML"),
        ("title: !!python/object/apply:os.system [ls]", "is not supported"),
        ("---\ntitle: again", "second YAML document"),
        ("title: " + "[" * 50 + "]" * 50, "deeper than the limit"),
        ("title: " + "[" * 50_000 + "]" * 50_000, "deeper than the limit|nesting depth"),
        ("title: &a [*a]", "no finished anchor"),
        ("title: " + "x" * 5_000_001, "larger than the limit"),
        (
            "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)),
            "aliases",
        ),
        ("scenarios: {a: {extends: b}, b: {extends: a}}", "a -> b -> a|b -> a -> b"),
        ("scenarios: {a: {drivers: {gdp: {growth: 1%, reach: {2030: 1}}}}}", "cannot both be given"),
        ("scenarios: {a: {adjustments: {x: {add: {2030: 1}, reason: r}}}}", "per: month"),
        (
            "sweep: {drivers: {gdp: {growth: {first: 0%, last: 1%, steps: 9999}, shift: [1, 2]}}}",
            "limit is 10,000",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, text)


def test_a_monthly_target_must_say_how_it_rolls_up(tmp_path):
    with pytest.raises(UserError, match=r"spec.yaml:6: .*aggregate: sum"):
        load_spec(write_spec(tmp_path, BASE.replace("annual", "monthly")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(tmp_path, encoding):
    path = tmp_path / "spec.yaml"
    path.write_bytes((BASE + "title: 能源\n").replace("\n", "\r\n").encode(encoding))
    assert load_spec(path).spec.title == "能源"


def test_libraries_inherit_across_files_and_share_a_third_once(tmp_path):
    write_spec(
        tmp_path, "owner: Planning\nscenarios: {reference: {drivers: {gdp: {growth: 2%}}}}", "core.yaml"
    )
    for name in ("high", "low"):
        text = f"scenario_libraries: [core.yaml]\nscenarios: {{{name}: {{extends: reference}}}}"
        write_spec(tmp_path, text, f"{name}.yaml")
    spec = load(tmp_path, "scenario_libraries: [high.yaml, low.yaml]\nscenarios: {own: {extends: low}}")
    assert list(spec.scenarios) == ["reference", "high", "low", "own"]
    assert spec.scenarios["reference"].owner == "Planning"
    assert check_library(tmp_path / "high.yaml") == 2


def test_a_name_clash_between_files_names_both(tmp_path):
    write_spec(tmp_path, "scenarios:\n  high: {}", "library.yaml")
    error = refusal(tmp_path, "scenario_libraries: [library.yaml]\nscenarios: {high: {}}")
    assert "spec.yaml:10" in str(error)
    assert "library.yaml:2" in str(error)


def test_a_library_is_checked_alone(tmp_path):
    path = write_spec(tmp_path, "scenarios:\n  a: {extends: b}\n", "library.yaml")
    with pytest.raises(UserError, match=r"library.yaml:2: .*no scenario 'b'"):
        check_library(path)


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.name)
def test_shipped_specs_survive_run_json_and_match_the_schema(path):
    spec = load_spec(path).spec
    dumped = spec.model_dump(mode="json", by_alias=True)
    assert Spec.model_validate(dumped).model_dump(mode="json", by_alias=True) == dumped
    as_an_editor_reads_it = json.loads(json.dumps(yaml.safe_load(path.read_text().replace("1e-4", "0.0001"))))
    jsonschema.validate(as_an_editor_reads_it, json_schema())


def test_the_schema_refuses_an_unknown_model_option():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"models": {"a": {"kind": "svr", "kernal": "rbf"}}}, json_schema())


INNER_WORDS = "kind linear origins first last growth values then gdp energy 2020 5% -1 x"
WORDS = st.sampled_from([*Spec.model_fields, *INNER_WORDS.split()])
TREES = st.recursive(
    st.none() | WORDS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=10,
)


def assert_value_or_located_error(path):
    try:
        assert isinstance(load_spec(path).spec, Spec)
    except UserError as error:
        assert error.problems
        assert all(problem.file and problem.what for problem in error.problems)


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from(list(Spec.model_fields)), TREES, max_size=3))
def test_any_tree_gives_a_spec_or_a_located_error(tmp_path_factory, tree):
    assert_value_or_located_error(write_spec(tmp_path_factory.getbasetemp(), yaml.safe_load(BASE) | tree))


@settings(max_examples=300)
@given(
    st.integers(0, len(BASE)),
    st.binary(max_size=4) | st.text("{}[]:,&*!|>-?#'\"\n\t <", max_size=5).map(str.encode),
)
def test_any_bytes_give_a_spec_or_a_located_error(tmp_path_factory, place, inserted):
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_bytes(BASE.encode()[:place] + inserted + BASE.encode()[place:])
    assert_value_or_located_error(path)
