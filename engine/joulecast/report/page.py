"""Puts the sections together as one page that needs nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from joulecast.report import policy
from joulecast.report.blocks import Section
from joulecast.report.layout import Layout
from joulecast.report.scope import Scope
from joulecast.report.sections import (
    assumptions,
    backtest,
    data,
    method,
    outlook,
    provenance,
    reasons,
    summary,
)
from joulecast.report.templating import Templates, built_in
from joulecast.report.words import Words
from joulecast.results.record import RunRecord
from joulecast.results.tables import Results
from joulecast.spec.report import Report

LIVE_FILE = "report.live.js"
_SECTIONS = [
    "summary",
    "outlook",
    "assumptions",
    "reasons",
    "backtest",
    "policy",
    "method",
    "data",
    "provenance",
]
_SCRIPTS = ("common.js", "axes.js", "tables.js", "lines.js", "bars.js", "page.js")
_SCRIPT_WORDS = (
    "scenario",
    "entity",
    "search",
    "showing",
    "no_match",
    "band",
    "range",
    "chart_keys",
    "all_scenarios",
    "comma",
    "for_example",
)


def render_report(results: Results, options: Report, version: str = "") -> str:
    """With a `version`, the page reloads itself once `LIVE_FILE` names another."""
    scope = Scope(results, Words(options.language), options.entities)
    before = [
        part.section(scope) for part in (summary, outlook, assumptions, reasons, backtest) if scope.subjects
    ]
    after = [part.section(scope) for part in (method, data) if scope.subjects]
    sections = [*before, policy.section(results, scope.words), *after, provenance.section(scope)]
    entities = list(dict.fromkeys([*scope.detailed, *scope.entities]))
    choices = {"scenario": scope.scenarios if scope.subjects else [], "entity": entities}
    templates = Templates(scope.words, options.templates)
    return render_page(templates, results.record, filter(None, sections), choices, _dateline(scope), version)


def try_templates(options: Report) -> None:
    """Renders a page that has no results yet, so that a template's faults show before any fitting."""
    templates = Templates(Words(options.language), options.templates)
    templates.compile_own()
    record = RunRecord(title="", created="", spec={}, spec_files={}, data_hashes={}, versions={}, seed=0)
    empty = provenance.section(Scope(Results({}, record), templates.words))
    sections = [replace(empty, id=name) for name in _SECTIONS]
    render_page(templates, record, sections, {"scenario": [], "entity": []}, "")


def render_page(
    templates: Templates,
    record: RunRecord,
    sections: Iterable[Section],
    choices: Mapping[str, list[str]],
    dateline: str,
    version: str = "",
) -> str:
    """`choices` lists what each switch offers, its opening position first."""
    words = templates.words
    offered = {name: list(names) or [""] for name, names in choices.items()}
    layout = Layout(sections, {name: names[0] for name, names in offered.items()})
    blocks = (block for section in layout.sections for block in section["blocks"])
    extras = list(
        dict.fromkeys(block["template"].removesuffix(".html") for block in blocks if "template" in block)
    )
    context = {
        "title": record.title,
        "description": record.description,
        "dateline": dateline,
        "footer": words("footer", version=record.versions.get("joulecast", "")),
        "sections": layout.sections,
        "created": record.created,
    }
    page: dict[str, Any] = {
        "blocks": layout.scripted,
        "choices": offered,
        "live": {"file": LIVE_FILE, "version": version} if version else None,
        "words": {key: words.form(key) for key in _SCRIPT_WORDS},
    }
    return templates.document(
        context,
        styles=["style.css", *(f"{name}.css" for name in extras), "extra.css"],
        packed=layout.packer.packed(page),
        script="".join(map(built_in, [*_SCRIPTS, *(f"{name}.js" for name in extras)])),
        script_files=bool(version),
    )


def _dateline(scope: Scope) -> str:
    words, parts = scope.words, []
    for subject in scope.subjects[:1]:
        parts += [
            words("dateline.data", origin=subject.record.origin),
            words("dateline.until", until=subject.record.until),
        ]
    return " · ".join([words("dateline.made", date=scope.record.created[:10]), *parts])
