"""The manual's specs, commands and links work as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import joulecast
from joulecast.errors import Problems
from joulecast.spec.document import read_document
from joulecast.spec.root import Spec
from simulated import write_single, write_spec

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def shell(script, folder, **variables):
    environment = os.environ | {"PATH": PATH} | variables
    done = subprocess.run(
        ["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_tutorial(tmp_path):
    for language, text in blocks("docs/tutorial.md", "sh", "yaml"):
        if language == "yaml":
            write_spec(tmp_path, text, text.splitlines()[0].removeprefix("# "))
        else:
            printed = shell(text, tmp_path, JOULECAST=str(ROOT))
    assert "; 0 fits" in printed
    last = (
        joulecast.open_results(tmp_path / "results/first")
        .annual.query("period == '2030'")
        .set_index("scenario")
    )
    assert last["value"]["efficient"] < last["value"]["reference"] < last["value"]["high"]
    gaps = joulecast.open_results(tmp_path / "results/diff")["diff"]
    assert (gaps["assumptions"] < 0).all()
    assert not gaps[["data", "model"]].any(axis=None)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_spec_fragments_are_valid_and_links_lead_somewhere(tmp_path, page):
    for _, text in blocks(page, "yaml"):
        tree = read_document(write_spec(tmp_path, text), Problems())
        if tree.keys() <= Spec.model_fields.keys() and "derived" not in tree:
            Spec.model_validate(tree)
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / link if link else page
        assert linked.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_reference_pages_fragments_run_on_the_annual_table(tmp_path):
    (first, *fragments) = [
        text for page in ("spec", "backtests", "scenarios") for _, text in blocks(f"docs/{page}.md", "yaml")
    ]
    spec = yaml.safe_load(first.replace("..", str(ROOT))) | {
        "drivers": ["gdp", "population"],
        "scenarios": {},
    }
    for fragment in map(yaml.safe_load, fragments):
        if not fragment.keys() & {"repos", "scenario_libraries"}:
            spec |= fragment | {"scenarios": spec["scenarios"] | fragment.get("scenarios", {})}
    results = joulecast.run(write_spec(tmp_path, spec | {"forecast": {"until": 2035, "model": "default"}}))
    assert not results.record.failures
    assert set(results.adjustments["adjustment"]) == {"data_centres", "electric_cars", "efficiency"}
    assert len(results.sweep) == 12 * 20


def test_a_model_kind_from_another_package(tmp_path):
    (_, code), (_, registration) = blocks("docs/architecture.md", "python", "toml")
    site = tmp_path / "site"
    (site / "mine-1.dist-info").mkdir(parents=True)
    (site / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    entry_points = registration.replace("project.entry-points.", "").replace('"', "")
    (site / "mine-1.dist-info/entry_points.txt").write_text(entry_points)
    write_single(tmp_path, {"y": [1, 2, 3, 5]}, models={"m": {"kind": "recent_mean", "periods": 2}})
    for source, expected in ((code, 4), (code.replace("np.nanmean", "np.nanmax"), 5)):
        (site / "recent_mean.py").write_text(source)
        shell("joulecast run spec.yaml --out out", tmp_path, PYTHONPATH=str(site))
        assert set(joulecast.open_results(tmp_path / "out").forecast["value"]) == {expected}
