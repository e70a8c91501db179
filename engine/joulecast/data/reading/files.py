"""Bytes from files and archives, within limits, and bytes as text."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import chardet

from joulecast.errors import Problem, UserError

MAX_BYTES = 1_000_000_000
GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"


def decode(content: bytes, file: Path | str | None = None, encoding: str | None = None) -> str:
    """Text in whatever encoding it was saved."""
    try:
        return content.decode(encoding or encoding_of(content, file)).removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        what = f"This line is not {encoding or 'readable'} text."
        raise UserError(Problem(what, "Save the file as UTF-8.", file=file, line=line)) from None


def encoding_of(content: bytes, file: Path | str | None = None) -> str:
    found = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1, prefer_superset=True
    )["encoding"]
    if not found:
        what = "The file is not text: it holds binary data or control characters."
        raise UserError(Problem(what, "Export it again, as UTF-8.", file=file))
    return found


def read_bytes(path: Path, limit: int = MAX_BYTES, file: Path | str | None = None) -> bytes:
    """A file's content, gunzipped if it is gzip. `file` is what an error calls it."""
    file = file or path
    with refusing_unreadable(file):
        if not path.is_file():
            raise UserError(Problem("There is no such file.", "Check the path.", file=file))
        if path.stat().st_size > limit:
            raise too_large(file, limit)
        content = path.read_bytes()
        if content.startswith(GZIP_MARK):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    if len(content) > limit:
        raise too_large(file, limit)
    return content


def zip_members(content: bytes, file: Path | str, limit: int = MAX_BYTES) -> list[str]:
    """The files in a zip archive, less those that an operating system adds."""
    with refusing_unreadable(file):
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
    # zipfile stops at an entry's stated size, so an entry that understates it gains nothing.
    if sum(entry.file_size for entry in entries) > limit:
        raise too_large(file, limit)
    names = [entry.filename for entry in entries if not entry.is_dir()]
    return sorted(name for name in names if not PurePosixPath(name).name.startswith("."))


def unzipped(
    content: bytes, file: Path | str, limit: int = MAX_BYTES, members: str = "*"
) -> dict[str, bytes]:
    """The members whose name is, or matches the pattern, `members`. Nothing is written to disk."""
    names = [
        name
        for name in zip_members(content, file, limit)
        if members in (name, PurePosixPath(name).name) or fnmatchcase(name, members)
    ]
    with refusing_unreadable(file), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.open(name).read(archive.getinfo(name).file_size + 1) for name in names}


def too_large(file: Path | str, limit: int) -> UserError:
    what = f"Unpacked, the file is larger than the limit of {limit / 1_000_000:,g} MB."
    return UserError(Problem(what, "Split it, or leave out what is not needed.", file=file))


@contextmanager
def refusing_unreadable(file: Path | str) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        what = f"The file cannot be read: {getattr(error, 'strerror', None) or error}."
        fix = "Check that it is whole, has no password and may be read."
        raise UserError(Problem(what, fix, file=file)) from None
