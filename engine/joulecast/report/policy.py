"""The policy section: the verdict, when and where documents apply, and what earned each score."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from joulecast.periods import Frequency, Period
from joulecast.policy.tables import EVERYWHERE
from joulecast.report.blocks import Block, Column, Custom, Heading, Layer, Lines, Section, Table, sentences
from joulecast.report.words import Words, catalogue, fixed, percent
from joulecast.results.tables import Results

MOST_LINES = 7
_TABLES = ("policies", "policy_evidence", "policy_scheme", "policy_index", "policy_rouge", "policy_verdict")


def section(results: Results, words: Words) -> Section | None:
    if "policies" not in results:
        return None
    blocks: list[Block] = []
    corpora = results["policies"].corpus.unique()
    for corpus in corpora:
        own = {name: results[name][results[name].corpus == corpus] for name in _TABLES if name in results}
        tables = {name: table for name, table in own.items() if len(table)}
        blocks += [Heading(title=corpus)] if len(corpora) > 1 else []
        blocks += _corpus(tables, words)
    return Section("policy", words("policy.title"), blocks)


def _corpus(tables: dict[str, pd.DataFrame], words: Words) -> Iterator[Block]:
    documents = tables["policies"]
    counted = documents[documents.counts_from != ""]
    if "policy_verdict" in tables:
        yield sentences([_verdict(row, words) for row in tables["policy_verdict"].itertuples()], look="lead")
    yield sentences([_overview(documents, len(counted), words)])
    if len(counted):
        days = [Frequency.DAILY.label(Period.parse(date).last(Frequency.DAILY)) for date in counted.date]
        reach = counted.everywhere.map({True: words("policy.everywhere"), False: words("policy.regional")})
        dots = pd.DataFrame({"period": days, "value": counted.pmc, "reach": reach})
        layer = Layer(dots, split="reach", look="dots")
        yield Lines([layer], title=words("policy.timeline"), note=words("policy.timeline_note"))
        yield _index(tables["policy_index"], words)
        yield _coverage(counted, words)
    yield Custom(
        "policy.html",
        _browser(tables, words),
        title=words("policy.documents"),
        note=words("policy.documents_note"),
    )
    if "policy_rouge" in tables:
        rouge = tables["policy_rouge"]
        columns = [
            Column(words("policy.summarizer"), rouge.summarizer, "code"),
            Column(words("policy.documents"), fixed(rouge.documents, 0), "number"),
            *(Column(f"ROUGE-{kind}", fixed(rouge[f"rouge{kind}"], 1), "number") for kind in "12L"),
        ]
        yield Table(columns, title=words("policy.rouge"), note=words("policy.rouge_note"))


def _verdict(row: Any, words: Words) -> str:
    if row.verdict == "unknown":
        return words("policy.verdict.unknown")
    case = "matched" if row.placebos_as_good and row.verdict == "no help" else row.verdict.replace(" ", "_")
    text = words(
        f"policy.verdict.{case}",
        error_with=words.amount(row.error_with),
        error_without=words.amount(row.error_without),
        gain=percent(100 * (1 - row.error_with / row.error_without)) if row.error_without else "",
        placebos=int(row.placebos),
        as_good=int(row.placebos_as_good),
        beaten=int(row.placebos - row.placebos_as_good),
    )
    subject = [getattr(row, name, "") for name in ("target", "model")]
    return words.join(text, words("policy.verdict.of", names=words.listing(subject)) if all(subject) else "")


def _overview(documents: pd.DataFrame, counted: int, words: Words) -> str:
    grades = documents.sort_values("pmc").groupby("grade", sort=False).size()
    low, median, high = fixed(documents.pmc.quantile([0, 0.5, 1]))
    listed = words.listing(
        words("policy.graded", n=n, grade=words.term("policy.grade", grade)) for grade, n in grades.items()
    )
    return words(
        "policy.overview",
        n=f"{len(documents):,}",
        counted=f"{counted:,}",
        low=low,
        median=median,
        high=high,
        grades=listed,
    )


def _index(index: pd.DataFrame, words: Words) -> Lines:
    ranked = index[index.entity != EVERYWHERE].groupby("entity").value.sum().nlargest(MOST_LINES).index
    shown = index[index.entity.isin([EVERYWHERE, *ranked])]
    name = words("policy.everywhere_only" if len(ranked) else "policy.everywhere")
    rows = pd.DataFrame(
        {"period": shown.period, "value": shown.value, "place": shown.entity.replace(EVERYWHERE, name)}
    )
    note = words("policy.index_note", n=MOST_LINES) if index.entity.nunique() > MOST_LINES + 1 else ""
    return Lines([Layer(rows, split="place", focus=name)], title=words("policy.index"), note=note)


def _coverage(counted: pd.DataFrame, words: Words) -> Table:
    national = counted[counted.everywhere].assign(place=words("policy.everywhere"))
    regional = (
        counted[~counted.everywhere].assign(place=lambda rows: rows.entity.str.split("; ")).explode("place")
    )
    rows = (
        pd.concat([national, regional])
        .groupby(["everywhere", "place"], as_index=False)
        .agg(own=("pmc", "size"), pmc=("pmc", "mean"), first=("date", "min"), last=("date", "max"))
        .sort_values(["everywhere", "own"], ascending=False, kind="stable")
    )
    columns = [
        Column(words("policy.place"), rows.place),
        Column(words("policy.own"), fixed(rows.own, 0), "number"),
        Column(words("policy.reaching"), fixed(rows.own + len(national) * ~rows.everywhere, 0), "number"),
        Column(words("policy.mean"), fixed(rows.pmc), "number"),
        Column(words("policy.first"), rows["first"]),
        Column(words("policy.last"), rows["last"]),
    ]
    note = words("policy.coverage_note") if len(regional) else ""
    return Table(columns, page=12, title=words("policy.coverage"), note=note)


def _browser(tables: dict[str, pd.DataFrame], words: Words) -> dict[str, Any]:
    """What policy.js draws. A sentence that earned several points is sent once."""
    scheme = tables["policy_scheme"].groupby(["primary", "name"], sort=False).secondary.agg(list)
    keys = [primary for primary, _ in scheme.index]
    numbers: dict[str, int] = {}
    evidence: dict[str, dict[str, list[object]]] = {}
    for row in tables["policy_evidence"].itertuples() if "policy_evidence" in tables else ():
        sentence = numbers.setdefault(row.sentence, len(numbers))
        variable = f"{row.primary}.{row.secondary}"
        evidence.setdefault(row.id, {})[variable] = [row.value, row.source, row.keyword, sentence]
    documents = [
        {name: row[name] for name in ("id", "title", "date", "entity", "issuer", "summary", "pmc")}
        | {
            "grade": words.term("policy.grade", row["grade"]),
            "counts": [row["counts_from"], row["counts_until"]],
            "scores": [round(row[key], 4) for key in keys],
            "evidence": evidence.get(row["id"], {}),
        }
        for row in tables["policies"].to_dict("records")
    ]
    return {
        "primaries": [
            {
                "key": key,
                "name": words.term("policy.variable", name),
                "secondaries": [
                    [each, words.term("policy.variable", each).replace("_", " ")] for each in secondaries
                ],
            }
            for (key, name), secondaries in scheme.items()
        ],
        "documents": documents,
        "sentences": list(numbers),
        "comma": words("comma"),
        "messages": {
            key.removeprefix("policy."): message[words.language]
            for key, message in catalogue().items()
            if key.startswith("policy.") and key.count(".") == 1
        },
    }
