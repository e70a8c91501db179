"""Drafts the `policies` section, and a manifest for each folder of documents."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

from joulecast.data.reading.files import read_bytes
from joulecast.data.reading.formats import tables_in
from joulecast.data.reading.header import head_of, names_found
from joulecast.errors import UserError
from joulecast.policy.reading.formats import FORMATS
from joulecast.policy.reading.sources import MANIFESTS, read_documents
from joulecast.spec.policies import Corpus
from joulecast.starter.words import fresh_name

_LARGEST_CORPUS_TABLE = 50_000_000


def is_corpus(path: Path) -> bool:
    """A folder that is mostly documents, one document, or a table with a `text` column."""
    if path.is_dir():
        files = [file for file in path.rglob("[!.]*") if file.is_file() and file.name not in MANIFESTS]
        return sum(file.suffix.lower() in FORMATS for file in files) > len(files) / 2
    if path.suffix.lower() in FORMATS and path.suffix.lower() != ".txt":
        return True
    try:
        grids = tables_in(read_bytes(path, _LARGEST_CORPUS_TABLE), str(path))
        rows = (row for grid in grids for row in ([grid.names] if grid.names else head_of(grid)[:10]))
        return any(names_found(row, ["text"]) for row in rows)
    except UserError:
        return False


def draft_corpora(
    paths: list[Path], folder: Path, taken: Collection[str]
) -> tuple[dict[str, Corpus], dict[str, str]]:
    """The corpora by name, and the text of each new manifest by its file name in `folder`."""
    corpora: dict[str, Corpus] = {}
    manifests: dict[str, str] = {}
    for path in paths:
        name = fresh_name("policy", [*taken, *corpora])
        corpora[name] = Corpus(path=path.absolute())
        if path.is_dir() and not any((path / each).is_file() for each in MANIFESTS):
            file = f"{name}_manifest.csv" if manifests else "manifest.csv"
            manifests[file] = _manifest(corpora[name], name)
            corpora[name] = Corpus(path=path.absolute(), manifest=(folder / file).absolute())
    return corpora, manifests


def _manifest(corpus: Corpus, name: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", "title", "date", "effective", "expires", "issuer", "level"])
    for document in read_documents(corpus, ("policies", name))[0]:
        # A spreadsheet would run a cell that starts with one of these as a formula.
        file = f"./{document.id}" if document.id[0] in "=+-@\t\r" else document.id
        title = " ".join(document.title.split()).lstrip("=+-@ ")
        writer.writerow([file, title, document.date or "", "", "", "", ""])
    return text.getvalue()
