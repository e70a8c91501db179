"""HTTPS downloads, kept in the user's cache folder."""

import hashlib
import time
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request

from joulecast.cache import default_folder
from joulecast.data.reading.files import MAX_BYTES, too_large
from joulecast.data.reading.transfer import FAILURES, TooLarge, fetch
from joulecast.errors import Problem, UserError
from joulecast.fingerprint import file_hash
from joulecast.spec.datasets import without_secrets

FRESH_SECONDS = 24 * 3600
SILENCE_SECONDS = 30
MAX_SECONDS = 900


def download(url: str, sha256: str | None = None, limit: int = MAX_BYTES) -> Path:
    """The cached copy. A pinned one is kept for good; others for a day, or while the server is away."""
    path = default_folder() / "downloads" / hashlib.sha256(f"{sha256 or ''} {url}".encode()).hexdigest()
    if path.exists() and (file_hash(path) == sha256 if sha256 else not is_stale(path)):
        return path
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}")
    shown = without_secrets(url)
    try:
        _require_https(url)
        with partial.open("wb") as file:
            fetch(url, file, _HttpsRedirects, limit, SILENCE_SECONDS, MAX_SECONDS)
        if sha256 and (found := file_hash(partial)) != sha256:
            what = f"The download's SHA-256 is {found}, not the pinned {sha256}."
            raise UserError(Problem(what, "If the publisher revised the file, pin the new one.", file=shown))
        partial.replace(path)
    except TooLarge:
        raise too_large(shown, limit) from None
    except FAILURES as error:
        if sha256 or not path.exists():
            what = f"The download failed: {getattr(error, 'reason', None) or type(error).__name__}."
            fix = "Check the address, or download the file yourself and give its `path`."
            raise UserError(Problem(what, fix, file=shown)) from None
    finally:
        partial.unlink(missing_ok=True)
    return path


def is_stale(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > FRESH_SECONDS


def _require_https(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" or "@" in parts.netloc:
        what = "Only https:// addresses without a user name or password are fetched."
        fix = "Download the file yourself and give its `path`."
        raise UserError(Problem(what, fix, file=without_secrets(url)))


class _HttpsRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **options: Any) -> Request | None:
        request = super().redirect_request(*arguments, **options)
        if request:
            _require_https(request.full_url)
        return request
