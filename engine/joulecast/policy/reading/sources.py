"""Gathers a corpus's documents from a file, a folder or the web."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pandas as pd

from joulecast.data.reading.files import read_bytes
from joulecast.data.reading.filters import rows_where
from joulecast.data.reading.table import read_table
from joulecast.errors import Key, Notice, Problem, UserError, listing
from joulecast.fingerprint import fingerprint
from joulecast.policy.documents import Document, field_names, to_documents, without_duplicates
from joulecast.policy.reading.dates import read_dates
from joulecast.policy.reading.formats import FORMATS, MOST_BYTES, Record, Unreadable, extract
from joulecast.policy.sentences import has_words
from joulecast.policy.stored import code_of, stored_each
from joulecast.spec.policies import Corpus

MOST_FILES = 50_000
MOST_CORPUS_BYTES = 200_000_000
MANIFESTS = ("manifest.csv", "manifest.xlsx", "manifest.jsonl")
_NAMING_COLUMNS = ("file", "filename", "url", "id", "path")
_DATE_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)|^(?:19|20)\d\d(?:-[01]\d)?(?=[-_ ]\D|[_ ])")


@dataclass
class _Found:
    records: dict[str, Record] = field(default_factory=dict)
    """By file name within the folder, or by address."""
    unreadable: dict[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_documents(corpus: Corpus, key: Key) -> tuple[list[Document], list[Notice]]:
    found = _Found()
    tables: list[tuple[pd.DataFrame, Path | None]] = []
    manifest = corpus.manifest
    if (path := corpus.path) and not path.exists():
        raise UserError(Problem(f"There is no file or folder {path}.", "Check the path.", (*key, "path")))
    if path and path.is_dir():
        manifest = manifest or next((path / name for name in MANIFESTS if (path / name).is_file()), None)
        _read_files(path, [file for file in _files(path, key) if file != manifest], found)
    elif path and path.suffix.lower() in FORMATS:
        _read_files(path.parent, [path], found)
    elif path:
        tables.append((read_table(path, expected=field_names(corpus), limit=MOST_CORPUS_BYTES), path))
    if corpus.urls or corpus.crawl:
        _read_pages(corpus, found)
    if found.records:
        tables.append((_described(found, manifest, corpus), manifest))
    documents = [
        each
        for table, file in tables
        if len(table)
        for each in to_documents(_kept(table, corpus, key), corpus, key, file)
    ]
    found.unreadable |= {each.id: "it has no text" for each in documents if not has_words(each.text)}
    failures = [f"{name} was not read: {reason}." for name, reason in found.unreadable.items()]
    if not (documents := [each for each in documents if has_words(each.text)]):
        fix = "Check `where`." if corpus.where and not failures else " ".join(failures[:10]) or "Add some."
        raise UserError(Problem("The corpus has no documents.", fix, key))
    documents, notices = without_duplicates(documents, key)
    notices += [Notice("policy", text, variable=str(key[-1])) for text in found.remarks]
    notices += [
        Notice("policy", text, variable=str(key[-1]), warning=True) for text in failures + found.warnings
    ]
    return documents, notices


def _kept(table: pd.DataFrame, corpus: Corpus, key: Key) -> pd.DataFrame:
    if not corpus.where:
        return table
    return table[rows_where(table, corpus.where, (*key, "where"))]


def _files(folder: Path, key: Key) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        if not (is_hidden or path.is_dir()):
            files.append(path)
        if len(files) > MOST_FILES:
            what = f"The folder holds more than the limit of {MOST_FILES:,} files."
            raise UserError(Problem(what, "Name the folder that has only the documents.", (*key, "path")))
    return sorted(path for path in files if path.name.lower() not in ("thumbs.db", "desktop.ini"))


def _read_files(folder: Path, files: list[Path], found: _Found) -> None:
    for path in files:
        name = path.relative_to(folder).as_posix()
        if path.stem.lower() == "readme":
            found.remarks.append(f"{name} is taken to describe the folder, and is not scored.")
            continue
        try:
            record = _extracted(read_bytes(path, MOST_BYTES), path.suffix.lower())
        except UserError as error:
            found.unreadable[name] = error.problems[0].what.rstrip(".")
        except Unreadable as error:
            found.unreadable[name] = str(error)
        else:
            named = _DATE_IN_NAME.search(path.stem)
            found.records[name] = record | {
                "title": record.get("title") or path.stem,
                "date": named[0] if named else record.get("date", ""),
            }


def _read_pages(corpus: Corpus, found: _Found) -> None:
    from joulecast.policy.reading.web import Fetcher, crawled_links

    fetcher = Fetcher(corpus.delay)
    links, site, days = dict.fromkeys(corpus.urls, ""), None, set()
    if corpus.crawl:
        try:
            crawled, site, left = crawled_links(corpus.crawl, fetcher)
        except Unreadable as error:
            found.unreadable[f"An index page under {corpus.crawl.start}"] = str(error)
        else:
            links |= crawled
            if left:
                found.warnings.append(
                    f"The crawl stopped at `max_pages`, with at least {left} links not followed."
                )
    for url, text in links.items():
        try:
            page = fetcher.page(url, None if url in corpus.urls else site)
            record = _extracted(page.content, page.suffix)
        except Unreadable as error:
            found.unreadable[str(url)] = str(error)
        else:
            found.records[str(url)] = record | {"title": record.get("title") or text}
            days.add(page.fetched)
    if days:
        found.remarks.append(
            f"Pages are as fetched on {listing(sorted(days))}. Clear the cache to fetch them again."
        )


def _extracted(content: bytes, suffix: str) -> Record:
    key = fingerprint("text", content, suffix, code_of("reading/formats", "reading/layout", "sentences"))
    return stored_each([content], [key], lambda _: [extract(content, suffix)])[0]


def _described(found: _Found, manifest: Path | None, corpus: Corpus) -> pd.DataFrame:
    """The files' records with the manifest's fields laid over them, indexed by the manifest's lines."""
    listed = (
        {name: (line, row) for name, line, row in _manifest_rows(found, manifest, corpus)} if manifest else {}
    )
    rows, lines, guessed = [], [], []
    for name, record in found.records.items():
        line, stated = listed.get(name, (0, {}))
        own = {
            getattr(corpus, key, key) if key in ("title", "date", "text") else key: value
            for key, value in record.items()
        }
        if corpus.date in stated or not _is_date(own.get(corpus.date, "")):
            own[corpus.date] = ""  # a manifest that leaves the date empty says that it is not known
        elif own.get(corpus.date):
            guessed.append(f"{name} ({own[corpus.date]})")
        row = (
            dict.fromkeys(stated, "")
            | {corpus.id: name}
            | own
            | {key: value for key, value in stated.items() if value}
        )
        rows.append(row | {corpus.text: record["text"]})
        lines.append(line)
    if guessed:
        found.remarks.append(
            f"Dated from their own name or content, which a manifest overrules: {listing(guessed, 20)}."
        )
    if manifest and (unlisted := [name for name in found.records if name not in listed]):
        found.warnings.append(f"Not in the manifest: {listing(unlisted, 20)}.")
    return pd.DataFrame(rows, index=lines, dtype=object).fillna("")


def _is_date(text: str) -> bool:
    try:
        return read_dates([text], [0], "date", None) != [None]
    except UserError:
        return False


def _manifest_rows(found: _Found, manifest: Path, corpus: Corpus) -> Iterator[tuple[str, int, Record]]:
    table = read_table(manifest, expected=[*_NAMING_COLUMNS, *field_names(corpus)])
    names = [*found.records, *found.unreadable]
    taken = set(names)
    known: dict[str, set[str]] = {}
    for name in names:
        for alias in {PurePosixPath(name).name, PurePosixPath(name).stem} - taken | {name}:
            known.setdefault(alias, set()).add(name)
    columns = [column for column in (*_NAMING_COLUMNS, corpus.id) if column in table]
    if not columns:
        what = "The manifest has no column that names the files."
        raise UserError(Problem(what, "Call it `file`, or `url` for pages on the web.", file=manifest))
    seen: dict[str, int] = {}
    for line, row in zip(table.index, table.to_dict("records"), strict=True):
        written = [row[column].strip().replace("\\", "/").removeprefix("./") for column in columns]
        matches = next((sorted(known[each]) for each in written if each in known), [])
        if not matches:
            found.warnings.append(f"Line {line} of {manifest.name} lists '{written[0]}', which is not there.")
            continue
        if len(matches) > 1 or matches[0] in seen:
            what = (
                f"This could be {listing(matches)}."
                if len(matches) > 1
                else f"Line {seen[matches[0]]} lists {matches[0]} too."
            )
            raise UserError(
                Problem(what, "List each file once, by its path in the folder.", file=manifest, line=line)
            )
        seen[matches[0]] = line
        yield matches[0], line, row
