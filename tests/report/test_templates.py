"""A user's own templates: what they can change, and what they cannot do."""

from pathlib import Path

import pytest

from joulecast.errors import UserError
from joulecast.report.outputs import check_report
from joulecast.report.page import render_report
from joulecast.spec.report import Report
from reporting import Page


def refusal(folder):
    with pytest.raises(UserError) as caught:
        check_report(Report(templates=folder), [])
    return caught.value.problems[0]


def test_a_template_extends_the_one_it_replaces(outlook, tmp_path):
    (tmp_path / "page.html").write_text(
        '{% extends "default/page.html" %}{% block footer %}{% include "docket.html" %}{% endblock %}'
    )
    (tmp_path / "docket.html").write_text("Docket 7: {{ title }}")
    (tmp_path / "extra.css").write_text(":root { --accent: teal; }")
    options = Report(templates=tmp_path)
    check_report(options, [])
    html = render_report(outlook, options)
    assert Page(html).text("//footer") == "Docket 7: Simulated demand"
    assert "forecast for demand" in Page(html).lead
    assert "--accent: teal" in html


def test_the_example_in_the_manual(outlook, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "report.md").read_text(encoding="utf-8")
    (tmp_path / "page.html").write_text(manual.partition("```jinja")[2].partition("```")[0])
    check_report(Report(templates=tmp_path), [])
    page = Page.of(outlook, templates=tmp_path)
    assert page.text("//footer") == f"Filed in docket 24-017 on {outlook.record.created[:10]}."
    assert (page.section("method"), bool(page.section("data"))) == ("", True)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ tilte }}", "'tilte' is undefined"),
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ words.__globals__.keys() }}", "unsafe"),
        ('{% include "../secret.html" %}', "no template"),
        ('{% extends "page.html" %}', "default/"),
    ],
)
def test_a_faulty_template_is_located_before_any_fitting(tmp_path, source, cause):
    (tmp_path / "secret.html").write_text("secret")
    (folder := tmp_path / "own").mkdir()
    (folder / "page.html").write_text(f"<p>\n\n{source}")
    problem = refusal(folder)
    assert (str(problem.file), problem.line) == (str(folder / "page.html"), 3)
    assert cause in str(problem)


def test_a_link_does_not_pull_a_file_into_the_report(outlook, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    (folder := tmp_path / "own").mkdir()
    (folder / "style.css").write_text("p { color: red }")
    (folder / "extra.css").symlink_to(tmp_path / "secret")
    assert "hunter2" not in render_report(outlook, Report(templates=folder))


def test_a_folder_that_would_change_nothing_is_refused(tmp_path):
    assert "There is no folder" in refusal(tmp_path / "absent").what
    (tmp_path / "pages.html").write_text("")
    assert refusal(tmp_path).fix == "Did you mean 'page.html'?"


def test_an_unknown_entity_gets_the_nearest_name():
    with pytest.raises(UserError) as caught:
        check_report(Report(entities=["Utah", "Texsa"]), ["Texas", "Utah"])
    (problem,) = caught.value.problems
    assert (problem.key, problem.fix) == (("report", "entities", 1), "Did you mean 'Texas'?")
