"""Opens what a dataset names: files, archives, downloads and databases."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.csv

from joulecast.data.reading.databases import database_file, is_database, is_database_file, postgres
from joulecast.data.reading.download import download, is_stale
from joulecast.data.reading.files import (
    MAX_BYTES,
    read_bytes,
    refusing_unreadable,
    too_large,
    unzipped,
    zip_members,
)
from joulecast.data.reading.formats import is_archive, tables_in
from joulecast.data.reading.grid import Grid, as_text
from joulecast.data.reading.ledger import Ledger
from joulecast.errors import Key, Notice, Problem, UserError, listing, nearest
from joulecast.spec.datasets import Dataset, matching_files

MAX_FILES = 10_000


@dataclass(frozen=True)
class Part:
    """One file or query."""

    file: str
    tables: Iterable[Grid]
    """Candidates, such as a workbook's sheets, of which one is read."""
    sha256: str
    is_queried: bool = False


def parts_of(dataset: Dataset, key: Key, ledger: Ledger) -> Iterator[Part]:
    if dataset.postgres:
        with postgres(dataset.postgres, key) as database:
            yield _of_query(database.read(dataset.table, dataset.sql, key))
        return
    room = MAX_BYTES
    for path, name in _files(dataset, key, ledger).items():
        if is_database_file(path, name):  # read in place, since it may be far larger than the table wanted
            yield _of_database(path, name, dataset, key)
            continue
        for member, content in contents(path, name, dataset.member, key).items():
            if (room := room - len(content)) < 0:
                raise too_large(str(dataset.path or name), MAX_BYTES)
            yield _of_content(content, member, dataset, key)


def contents(path: Path, name: str, member: str | None, key: Key = ()) -> dict[str, bytes]:
    """The file unpacked, by the name that messages give each part."""
    content = read_bytes(path, file=name)
    if not is_archive(content, name):
        return {name: content}
    names = data_members(content, name)
    if not member and len(names) != 1:
        what = f"The archive holds {len(names)} files: {listing(names, 10)}."
        raise UserError(
            Problem(what, "Name one, or a pattern, as `member`.", key, file=None if key else name)
        )
    if not (found := unzipped(content, name, members=member or names[0])):
        what = f"The archive has no member '{member}'."
        raise UserError(Problem(what, nearest(str(member), names), (*key, "member")))
    return {f"{name}/{each}": inner for each, inner in found.items()}


def data_members(content: bytes, name: str) -> list[str]:
    names = zip_members(content, name)
    data = [each for each in names if not any(word in each.lower() for word in ("metadata", "readme"))]
    return data or names


def _files(dataset: Dataset, key: Key, ledger: Ledger) -> dict[Path, str]:
    if dataset.url:
        path = download(dataset.url, dataset.sha256)
        if not dataset.sha256 and is_stale(path):
            text = f"the download failed, so the copy of {date.fromtimestamp(path.stat().st_mtime)} was used."
            ledger.notices.append(Notice("reading", f"{ledger.dataset}: {text}", warning=True))
        return {path: dataset.url.partition("?")[0]}
    assert dataset.path
    with refusing_unreadable(dataset.path):
        files = matching_files(dataset.path)
        if not files or not files[0].is_file():
            if dataset.path.is_dir():
                what, fix = f"{dataset.path} is a folder.", "Name a file, or a pattern such as folder/*.csv."
            else:
                beside = [each.name for each in dataset.path.parent.glob("*")]
                what = f"There is no file {dataset.path}."
                fix = (
                    nearest(dataset.path.name, sorted(beside))
                    if beside
                    else "Paths start at the spec's folder."
                )
            raise UserError(Problem(what, fix, (*key, "path")))
    if len(files) > MAX_FILES:
        what = f"The pattern matches {len(files):,} files, past the limit of {MAX_FILES:,}."
        raise UserError(Problem(what, "Narrow it, or join the files.", (*key, "path")))
    return {path: str(path) for path in files}


def _of_content(content: bytes, name: str, dataset: Dataset, key: Key) -> Part:
    if is_database(content[:16]):
        with TemporaryDirectory() as folder:
            path = Path(folder) / "unpacked"
            path.write_bytes(content)
            return _of_database(path, name, dataset, key)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(hashlib.sha256, content)
        tables = tables_in(content, name, dataset.sheet or dataset.table, dataset.encoding, dataset.separator)
        return Part(name, tables, digest.result().hexdigest())


def _of_database(path: Path, name: str, dataset: Dataset, key: Key) -> Part:
    with database_file(path, name, key) as database:
        return _of_query(database.read(dataset.table, dataset.sql, key))


def _of_query(grid: Grid) -> Part:
    """A database is known by the rows that it gave, as CSV."""
    text = io.BytesIO()
    pyarrow.csv.write_csv(
        pa.table([as_text(column) for column in grid.columns], names=list(grid.names)), text
    )
    return Part(grid.file, [grid], hashlib.sha256(text.getbuffer()).hexdigest(), is_queried=True)
