import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from joulecast.cache import Cache
from joulecast.errors import UserError
from joulecast.policy import summaries
from joulecast.policy.encoder import Encoder
from joulecast.policy.load import check_policies
from joulecast.policy.rouge import rouge
from joulecast.policy.sentences import split_sentences, word_count
from joulecast.policy.training import train_head
from joulecast.spec.policies import Corpus
from policy_corpora import loaded, tiny_encoder, write_lines

WORDS = ["grid", "grids", "charging", "charged", "the", "2030", "tax-free", "Prices", "price,", "was"]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


def invented(seed, sentences=12):
    """One sentence, anywhere, is written in other letters than the rest, and is the summary."""
    random = np.random.default_rng(seed)

    def sentence(letters):
        return " ".join("".join(random.choice(list(letters), 4)) for _ in range(12)).capitalize() + "."

    lines, wanted = [sentence("abcdefgh") for _ in range(sentences)], sentence("stuvwxyz")
    lines.insert(random.integers(sentences), wanted)
    return {"id": str(seed), "date": "2020", "text": " ".join(lines), "summary": wanted}


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "See 42 U.S.C. Sec. 5. It costs $1.50. Pay Acme Inc. Now.",
            ["See 42 U.S.C. Sec. 5.", "It costs $1.50.", "Pay Acme Inc. Now."],
        ),
        ("(a) Rates\n(1) A utility shall\nfile its rates.", ["Rates", "A utility shall file its rates."]),
        (
            "第一章总则第一条为了节能，制定本办法。第二条依照本办法第一条执行。",
            ["总则", "为了节能，制定本办法。", "依照本办法第一条执行。"],
        ),
        (
            "要求“保供。”各地落实：（一）统一、规范；（二）公开。",
            ["要求“保供。”", "各地落实：", "统一、规范；", "公开。"],
        ),
    ],
)
def test_sentences(text, sentences):
    assert split_sentences(text) == sentences


@pytest.mark.parametrize("text", ["word " * 3000, "电" * 3000, "x" * 9000])
def test_a_text_without_punctuation_is_cut_up_and_none_is_lost(text):
    sentences = split_sentences(text)
    assert "".join(sentences).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, sentences)) < 1000


@given(*[st.lists(st.sampled_from(WORDS), max_size=90).map(" ".join)] * 2)
def test_rouge_agrees_with_googles(summary, reference):
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True).score(reference, summary)
    assert rouge(summary, reference) == pytest.approx(
        {name: 100 * each.fmeasure for name, each in theirs.items()}
    )


def test_rouge_counts_chinese_characters():
    # Shared: 电 价 改 革 of 6 and 6; the pairs 电价 and 改革 of 5 and 5; in order, only two.
    assert rouge("推进电价改革。", "改革居民电价") == pytest.approx(
        {"rouge1": 400 / 6, "rouge2": 40, "rougeL": 200 / 6}
    )


def test_lead_keeps_whole_sentences_within_the_budget_and_reports_rouge(tmp_path):
    row = invented(0)
    first_two = " ".join(split_sentences(row["text"])[:2])
    tables = loaded(
        tmp_path, [row | {"summary": first_two}], summarizer={"kind": "lead", "words": 30}
    ).tables()
    assert tables["policies"].summary[0] == first_two
    assert tables["policy_rouge"].rouge2[0] == 100


def test_vectors_match_a_plain_call_and_long_sentences_are_read_whole(encoder):
    import torch
    from transformers import AutoModel, AutoTokenizer

    sentences = ["ab cd.", "a much longer sentence than the first.", "ab cd."]
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    with torch.no_grad():
        plain = [model(**tokenizer(each, return_tensors="pt"))[0][0].mean(0).numpy() for each in sentences]
    ours, long = Encoder(encoder).encode([sentences, ["a " * 200 + "b " * 50, "a " * 200 + "z " * 50]])
    assert ours == pytest.approx(np.array(plain), abs=0.03)
    assert abs(long[0] - long[1]).max() > 0.05


def test_a_trained_head_finds_the_sentence_at_the_end_of_a_long_document(tmp_path, encoder):
    pairs = write_lines(tmp_path / "pairs.jsonl", [invented(seed) for seed in range(48)])
    scores = train_head(pairs, tmp_path / "head.safetensors", str(encoder), words=20, epochs=8)
    assert scores["bert"] > 90 > 40 > scores["lead"]
    row = invented(99, sentences=600)
    row["text"] = f"{row['text'].replace(row['summary'], '')} {row['summary']}"
    options = {"kind": "bert", "encoder": encoder, "head": tmp_path / "head.safetensors", "words": 20}
    assert loaded(tmp_path, [row], summarizer=options).tables()["policies"].summary[0] == row["summary"]


def test_adding_a_document_encodes_only_it_and_changes_no_other(tmp_path, encoder, monkeypatch):
    encoded, encode = [], Encoder.encode
    monkeypatch.setattr(
        Encoder, "encode", lambda self, texts: encoded.append(len(texts)) or encode(self, texts)
    )
    rows, options = [invented(seed) for seed in range(4)], {"kind": "bert", "encoder": encoder, "words": 30}
    with Cache(tmp_path / "cache").activated():
        loaded(tmp_path, rows[:3], summarizer=options)
        grown = loaded(tmp_path, rows, summarizer=options).tables()["policies"]
        loaded(tmp_path, rows, summarizer=options | {"words": 50})
    assert encoded == [3, 1]
    fresh = loaded(tmp_path, rows[::-1], summarizer=options).tables()["policies"]
    assert list(fresh.summary[::-1]) == list(grown.summary)


def test_checking_and_a_cached_load_do_not_import_torch(tmp_path, encoder):
    with Cache(tmp_path / "cache").activated():
        loaded(tmp_path, [invented(0)], summarizer={"kind": "bert", "encoder": encoder})
    script = """
import sys
from pathlib import Path
from joulecast.cache import Cache
from joulecast.policy.load import Corpus, check_policies, load_policies
options = {"kind": "bert", "encoder": Path(sys.argv[1])}
corpora = {"policy": Corpus(path="documents.jsonl", summarizer=options)}
check_policies(corpora)
with Cache(Path("cache")).activated():
    load_policies(corpora).tables()
sys.exit("torch" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, encoder], cwd=tmp_path, check=True)


def test_a_missing_extra_pickled_weights_and_a_false_head_are_refused(tmp_path, monkeypatch):
    def check(**options):
        path = write_lines(tmp_path / "a.jsonl", [invented(0)])
        check_policies({"policy": Corpus(path=path, summarizer={"kind": "bert"} | options)})

    for name in ("config.json", "pytorch_model.bin"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(UserError, match="Pickled weights are not read"):
        check(encoder=tmp_path)
    with pytest.raises(UserError, match="not a safetensors file"):
        check(head=tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="trained on the encoder"):
        check(head=summaries.HEADS / "default.safetensors", encoder="google-bert/bert-base-chinese")
    monkeypatch.setattr("joulecast.errors.find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"pip install 'joulecast\[pretrained\]'"):
        check()


def test_code_in_an_encoders_folder_is_not_run(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(UserError, match="no code of its own"):
        Encoder(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_the_default_encoder_and_head_pick_the_substance_in_both_languages(tmp_path):
    english = (
        "1. Short title.\nThis Act may be cited as the “Heat Pump Act”.\n2. Definitions.\n"
        "The term “Secretary” has the meaning given in section 3(b) of title 42, United States Code.\n"
        "3. Grants.\nThe Secretary of Energy shall establish a program to award grants to states to help "
        "low-income households install heat pumps.\n4. Conforming amendment.\n"
        "Section 9(c)(2) is amended by striking “and” at the end and inserting a semicolon."
    )
    chinese = (
        "各省、自治区、直辖市发展改革委：现将有关事项通知如下。"
        "一、对安装热泵的农村居民给予电价补贴，降低清洁取暖的用电成本。"
        "二、本通知由国家发展改革委负责解释。三、本通知自印发之日起施行。"
    )
    rows = [{"title": "Heat Pump Act", "text": english}, {"title": "关于清洁取暖电价的通知", "text": chinese}]
    found = loaded(tmp_path, rows, summarizer={"kind": "bert", "words": 25}).tables()["policies"].summary
    assert "award grants" in found[0] and "电价补贴" in found[1]
    assert max(map(word_count, found)) <= 25
