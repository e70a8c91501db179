"""A corpus's documents, from the fields of its records."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from joulecast.data.entities import spelling_key
from joulecast.errors import Key, Notice, Problem, Problems, UserError, listing, nearest
from joulecast.periods import Frequency, Period
from joulecast.policy.places import spelled_among
from joulecast.policy.reading.dates import read_dates
from joulecast.spec.policies import Corpus

MOST_CHARACTERS = 2_000_000
_FIELDS = ("id", "title", "date", "text", "effective", "expires", "issuer", "level", "reference", "entity")
_NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    title: str = ""
    date: Period | None = None
    effective: Period | None = None
    expires: Period | None = None
    entities: tuple[str, ...] = ()
    """As written, including a name that stands for the whole country."""
    everywhere: bool = True
    issuer: str = ""
    level: str = ""
    scope: str = ""
    """`national` or `regional`, where `applies_to_all` tells them apart."""
    reference: str = ""


def last_day(period: Period) -> int:
    return period.last(Frequency.DAILY)


def is_national(places: Sequence[str], corpus: Corpus) -> bool:
    return any(spelled_among((name,), place) for name in corpus.applies_to_all for place in places)


def scope_of(everywhere: bool, corpus: Corpus) -> str:
    return ("national" if everywhere else "regional") if corpus.applies_to_all else ""


def to_documents(records: pd.DataFrame, corpus: Corpus, key: Key, file: Path | None) -> list[Document]:
    """`records` holds text cells, indexed by their line in `file`."""
    cells = _cells(records, corpus, key)
    problems = Problems()
    dates = {}
    for field in ("date", "effective", "expires"):
        with problems.gather():
            dates[field] = read_dates(cells[field], list(records.index), getattr(corpus, field), file)
    problems.raise_any()
    places = [_places(cell) for cell in cells["entity"]]
    documents = []
    for row, line in enumerate(records.index):
        everywhere = not corpus.entity or is_national(places[row], corpus)
        document = Document(
            text=cells["text"][row],
            title=cells["title"][row],
            date=dates["date"][row],
            effective=dates["effective"][row],
            expires=dates["expires"][row],
            issuer=cells["issuer"][row],
            level=cells["level"][row],
            reference=cells["reference"][row],
            id=cells["id"][row] or f"row {line}",
            entities=places[row],
            everywhere=everywhere,
            scope=scope_of(everywhere, corpus) if places[row] else "",
        )
        if len(document.text) > MOST_CHARACTERS:
            what = f"'{document.id}' is longer than the limit of {MOST_CHARACTERS:,} characters."
            problems.append(Problem(what, "Split it, or leave it out with `where`.", key, file, line))
        documents.append(document)
    problems.raise_any()
    return documents


def field_names(corpus: Corpus) -> list[str]:
    return list(filter(None, (getattr(corpus, field) for field in _FIELDS)))


def _cells(records: pd.DataFrame, corpus: Corpus, key: Key) -> dict[str, list[str]]:
    problems = Problems()
    cells = {}
    for field in _FIELDS:
        name = getattr(corpus, field)
        cells[field] = list(records[name]) if name in records else [""] * len(records)
        if name and name not in records and (field == "text" or field in corpus.model_fields_set):
            fix = f"Name the right one with `{field}:`. {nearest(name, records.columns)}"
            problems.append(Problem(f"The documents have no field '{name}'.", fix, (*key, field)))
    problems.raise_any()
    return cells


def _places(cell: str) -> tuple[str, ...]:
    """One place, several between semicolons, or a JSON list."""
    names = re.findall(r'"([^"]*)"|(\d+)', cell) if cell.startswith("[") else re.findall("([^;；|]+)()", cell)
    return tuple(filter(None, ("".join(name).strip() for name in names)))


def without_duplicates(documents: Sequence[Document], key: Key) -> tuple[list[Document], list[Notice]]:
    """Keeps the earliest of those with the same words for the same place, and the same title or date.

    A text that comes again later under another title is a new measure, such as a yearly renewal.
    """
    kept_by_text: dict[tuple[object, ...], list[Document]] = {}
    kept: dict[int, Document] = {}
    notices = []
    for position, document in sorted(enumerate(documents), key=lambda item: _seniority(item[1])):
        place = () if document.everywhere else frozenset(map(spelling_key, document.entities))
        alike = kept_by_text.setdefault((_letters(document.text), place), [])
        if original := next((other for other in alike if _is_repeat(document, other)), None):
            text = f"'{document.id}' duplicates '{original.id}', and is counted once."
            notices.append(Notice("policy", text, variable=str(key[-1])))
        else:
            alike.append(document)
            kept[position] = document
    ids = pd.Series([document.id for document in kept.values()], dtype=object)
    if repeated := list(ids[ids.duplicated()].unique()):
        what = f"Different documents share the id {listing(repr(each) for each in repeated)}."
        raise UserError(Problem(what, "Give each its own, or name another field with `id:`.", key))
    return [kept[position] for position in sorted(kept)], notices


def _seniority(document: Document) -> float:
    return last_day(document.date) if document.date else float("inf")


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def _is_repeat(later: Document, earlier: Document) -> bool:
    if (
        later.date is None
        or earlier.date is None
        or later.date.first(Frequency.DAILY) <= last_day(earlier.date)
    ):
        return True
    return bool(later.title) and _letters(later.title) == _letters(earlier.title)
