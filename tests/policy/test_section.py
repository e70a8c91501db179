from pathlib import Path

import joulecast
from policy_corpora import document, write_lines
from simulated import write_spec

HOSTILE = "</script><img src=x onerror=alert(1)>"
EXAMPLE = Path(__file__).parents[2] / "warehouse/us-energy-acts/acts.jsonl"


def test_the_shipped_corpus_is_dated_and_its_scores_spread(tmp_path):
    results = joulecast.score_policies(write_spec(tmp_path, {"policies": {"acts": {"path": str(EXAMPLE)}}}))
    assert (results.policies.counts_from != "").all()
    assert results.policies.pmc.max() - results.policies.pmc.min() > 3


def test_a_corpus_with_no_dates_still_gets_its_page(tmp_path):
    write_lines(tmp_path / "a.jsonl", [{"text": "Rebates apply."}])
    spec = {"policies": {"acts": {"path": "a.jsonl"}}, "report": {"language": "zh"}}
    joulecast.score_policies(write_spec(tmp_path, spec), tmp_path / "out")
    assert "其中 0 份计入指数" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_the_browser_searches_and_shows_evidence_as_text(tmp_path, visit):
    rows = [document(str(number), str(2000 + number)) for number in range(12)]
    rows[3] |= {"title": HOSTILE, "text": f"Wind farms get loans {HOSTILE}."}
    write_lines(tmp_path / "a.jsonl", rows)
    joulecast.score_policies(
        write_spec(tmp_path, {"policies": {"acts": {"path": "a.jsonl"}}}), tmp_path / "out"
    )
    page = visit(tmp_path / "out/report.html")
    assert page.locator(".policy-list tbody tr").count() == 10
    page.fill(".policy-tools input", "WIND")
    assert page.locator(".policy-list tbody button").all_inner_texts() == [HOSTILE]
    assert page.locator(".policy-detail mark").all_inner_texts() == ["loans"]
    assert page.locator(".policy-detail svg").count() == 2
    assert page.locator(".policy-browser img").count() == 0
