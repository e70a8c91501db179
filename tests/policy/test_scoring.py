import pytest

from joulecast.errors import UserError
from joulecast.policy.keywords import Negations, Passage, keyword
from joulecast.policy.scheme import SHIPPED, read_scheme
from policy_corpora import document, loaded

PRIMARIES = [f"X{number}" for number in range(1, 10)]
# One invented sentence for each secondary of china_power that text can set, in the scheme's order.
SENTENCES = {
    "X1": ["开展负荷预测。", "提倡错峰。", "加强监督。", "予以扶持。", "加以引导。"],
    "X2": ["着眼长远。", "分步实施。", "立即办理。"],
    "X3": ["给予贴息。", "安排专款。", "处以罚款。", "培养人才。"],
    "X4": ["发展经济。", "改善民生。", "使用清洁燃料。", "加强科研。", "更新工艺。"],
    "X5": ["", "", "由乡镇负责。"],
    "X6": ["抄报各部委。", "全省执行。", "自治区执行。", "由电网企业承担。"],
    "X7": ["核定电价。", "扩大融资。", "实施脱硫。", "保障核安全。", "实行厂网分开。", "推广节电。"],
    "X8": ["经国务院批准。", "明确目标。", "充分论证。", "合理布局。"],
}


def earned(folder, text, scheme="energy", **fields):
    rows = [{"id": "a", "date": "2020", "text": text} | fields]
    evidence = loaded(folder, rows, scheme=scheme).tables()["policy_evidence"]
    return dict(zip(evidence.secondary, evidence.sentence, strict=True))


@pytest.mark.parametrize(
    ("counts", "primaries", "pmc", "grade"),
    [
        ([2, 2, 2, 2, 3, 2, 2, 1], [0.4, 0.67, 0.5, 0.4, 0.67, 0.5, 0.33, 0.25, 1], 4.72, "bad"),
        ([1, 1, 2, 2, 3, 3, 5, 3], [0.2, 0.33, 0.5, 0.4, 0.67, 0.75, 0.83, 0.75, 1], 5.43, "acceptable"),
        ([2, 1, 2, 2, 0, 4, 3, 3], [0.4, 0.33, 0.5, 0.4, 0.33, 1, 0.5, 0.75, 1], 5.21, "acceptable"),
    ],
)
def test_the_studys_worked_examples(tmp_path, counts, primaries, pmc, grade):
    text = "".join("".join(each[:count]) for each, count in zip(SENTENCES.values(), counts, strict=True))
    rows = [{"id": "a", "date": "2018", "level": "national", "text": text}]
    row = loaded(tmp_path, rows, scheme="china_power").tables()["policies"].iloc[0]
    assert [round(row[name], 2) for name in PRIMARIES] == primaries
    assert row.pmc == pytest.approx(pmc, abs=0.0075)  # the study adds primaries already rounded
    assert row.grade == grade


def test_china_power_has_the_studys_variables():
    scheme = read_scheme("china_power")
    assert [len(each.secondaries) for each in scheme.primaries.values()] == [5, 3, 4, 5, 3, 4, 6, 4, 1]


@pytest.mark.parametrize(
    ("pmc", "grade"),
    [(4.99, "bad"), (5 - 1e-15, "acceptable"), (6.99, "acceptable"), (7, "good"), (9, "perfect")],
)
def test_grades_start_at_their_bounds(pmc, grade):
    assert read_scheme("energy").grade(pmc) == grade


@pytest.mark.parametrize(
    ("text", "subsidy"),
    [
        ("The state pays SUBSIDIES to farms.", True),
        ("A tax-credit applies.", True),
        ("Each subsidiary files a flagrant return.", False),
        ("The board may grant a permit.", False),
        ("This act provides no subsidies, rebates or loans.", False),
        ("The agency shall not pay any rebate.", False),
        ("The rebate is repealed.", False),
        ("Not only loans are offered.", True),
        ("No rebate may exceed $500.", True),
        ("It does not set prices, but it offers rebates.", True),
        ("Cars are not covered. Rebates go to homes.", True),
        ("No loans are made. Rebates go to homes.", True),
        ("国家给予补贴。", True),
        ("国家不再给予补贴。", False),
        ("现有补贴一律取消。", False),
        ("不断加大补贴力度。", True),
        ("不得拖欠，按时发放补贴。", True),
        ("妥善处理交叉补贴。", False),
    ],
)
def test_word_boundaries_and_negation(tmp_path, text, subsidy):
    found = earned(tmp_path, text, "energy" if text.isascii() else "china_power")
    assert ("government_subsidies" in found) == subsidy


def test_a_ban_is_still_about_its_topic_and_a_disclaimer_is_not(tmp_path):
    assert "energy_prices" in earned(tmp_path, "不得擅自提高电价。", "china_power")
    assert "energy_prices" not in earned(tmp_path, "本办法不涉及电价。", "china_power")


def test_evidence_is_the_sentence_that_earned_the_point(tmp_path):
    found = earned(tmp_path, "No rebates go to firms. The U.S. Treasury pays rebates to homes. It ends soon.")
    assert found["government_subsidies"] == "The U.S. Treasury pays rebates to homes."


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"issuer": "国务院"}, "national"),
        ({"issuer": "山东省人民政府"}, "provincial"),
        ({"issuer": "上海市人民政府"}, "provincial"),
        ({"issuer": "青岛市人民政府"}, "local"),
        ({"issuer": "国务院", "level": "city"}, "local"),
    ],
)
def test_level_comes_from_metadata_not_from_a_mention(tmp_path, fields, level):
    found = earned(tmp_path, "根据国务院的要求办理。", "china_power", **fields)
    assert {"national", "provincial", "local"} & set(found) == {level}


def test_addressees_count_though_the_summary_lacks_them(tmp_path):
    text = "关于用电的通知各省、自治区、直辖市人民政府，国务院各部委：请节约用电。"
    policies = loaded(tmp_path, [{"text": text}], summarizer={"kind": "lead", "words": 20})
    assert policies.tables()["policies"].X6[0] == 0.75


def test_an_override_changes_the_score_and_gives_its_reason(tmp_path):
    override = {"scores": {"X3.government_subsidies": 0, "X8": 0.5}, "reason": "Never funded."}
    tables = loaded(tmp_path, [document("a"), document("b")], overrides={"a": override}).tables()
    changed, plain = tables["policies"].pmc
    assert changed == pytest.approx(plain - 0.25 + 0.5)
    assert set(tables["policy_evidence"].query("source == 'override'").sentence) == {"Never funded."}


@pytest.mark.parametrize(
    ("name", "variable", "hint"),
    [("b", "X1", "no document 'b'"), ("a", "X3.special_funds", "X3.special_fund'")],
)
def test_an_override_of_nothing_is_refused(tmp_path, name, variable, hint):
    with pytest.raises(UserError, match=hint):
        loaded(tmp_path, [document("a")], overrides={name: {"scores": {variable: 1}, "reason": "Why."}})


def test_an_edited_copy_of_a_scheme_is_used(tmp_path):
    copy = tmp_path / "mine.yaml"
    copy.write_text((SHIPPED / "energy.yaml").read_text().replace("[training,", "[wizard*, training,"))
    assert "talent_incentive" in earned(tmp_path, "Wizards are welcome.", copy)
    copy.write_text("primaries:\n  X1:\n    name: A\n    secondaries:\n      b: ['*']\n")
    with pytest.raises(UserError, match=r"mine.yaml:5.*not a keyword"):
        earned(tmp_path, "Wizards are welcome.", copy)


def test_keywords_are_never_regular_expressions():
    passage = Passage(["a" * 5000 + "!", "Write (a+)+$ here."])
    assert passage.find(["(a+)+$"], [], Negations()) == ("(a+)+$", "Write (a+)+$ here.")
    with pytest.raises(ValueError, match="not a keyword"):
        keyword("a...a...a...b")


def test_a_scheme_that_would_take_hours_is_refused():
    with pytest.raises(UserError, match="limit"):
        Passage(["电" * 50_000]).find(["电"], ["电电"], Negations())
