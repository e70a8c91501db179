"""One HTTP request, within limits of size and time. No credentials are ever sent."""

import time
from http.client import HTTPException
from typing import BinaryIO
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, Request, build_opener

AGENT = "joulecast"
FAILURES = (OSError, HTTPException, ValueError)


class TooLarge(Exception):
    pass


def fetch(
    url: str, into: BinaryIO, redirects: type[HTTPRedirectHandler], limit: int, silence: float, seconds: float
) -> str:
    """Writes the whole body and returns its content type, or raises `TooLarge` or one of `FAILURES`."""
    request = Request(quote(url, safe="%/:?&=#~+!$,;'@()*[]"), headers={"User-Agent": AGENT})
    deadline = time.monotonic() + seconds
    with build_opener(redirects).open(request, timeout=silence) as reply:
        while piece := reply.read1(1 << 20):
            if into.tell() + len(piece) + (reply.length or 0) > limit:
                raise TooLarge
            if time.monotonic() > deadline:
                raise TimeoutError(f"it took more than {seconds / 60:g} minutes")
            into.write(piece)
        if reply.length:
            raise ConnectionAbortedError("the server stopped before the end")
        return str(reply.headers.get_content_type())
