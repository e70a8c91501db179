"""Fetches documents from the web: once each, slowly, and as robots.txt allows."""

import io
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urldefrag, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler

from protego import Protego

from joulecast.data.reading.transfer import AGENT, FAILURES, TooLarge, fetch
from joulecast.fingerprint import fingerprint
from joulecast.policy.reading.formats import FORMATS, MOST_BYTES, Unreadable, html_tree
from joulecast.policy.stored import stored_each
from joulecast.spec.policies import Crawl

TIMEOUT_SECONDS = 60
LONGEST_DELAY_SECONDS = 60
MOST_REDIRECTS = 5
MOST_TOTAL_BYTES = 1_000_000_000
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/xml": ".xml",
    "text/xml": ".xml",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
}
_NOT_DOCUMENTS = (".css", ".js", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".ico", ".mp4", ".mp3", ".rss")


class Page(NamedTuple):
    url: str
    status: int
    content: bytes
    suffix: str
    redirect: str
    fetched: str


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object) -> None:
        """Each hop must pass robots.txt, so the fetcher follows them itself."""


class Fetcher:
    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.rules: dict[str, Protego] = {}
        self.last_request: dict[str, float] = {}
        self.bytes = 0

    def page(self, url: str, stay_on: str | None = None) -> Page:
        """Raises Unreadable with the reason. `stay_on` is a site that redirects may not leave."""
        for _ in range(MOST_REDIRECTS + 1):
            if stay_on and _host(url) != _host(stay_on):
                raise Unreadable("it leads to another site")
            if not self._robots(url).can_fetch(url, AGENT):
                raise Unreadable("the site's robots.txt forbids it")
            page = self._stored(url)
            if not page.redirect:
                if page.status != 200:
                    raise Unreadable(f"the server answered {page.status}")
                return page
            url = page.redirect
        raise Unreadable("it redirects too often")

    def _robots(self, url: str) -> Protego:
        site = _site(url)
        if site not in self.rules:
            page = self._stored(f"{site}/robots.txt")
            for _ in range(MOST_REDIRECTS):
                page = self._stored(page.redirect) if page.redirect else page
            self.rules[site] = Protego.parse(page.content[:500_000].decode("utf-8-sig", "replace"))
        return self.rules[site]

    def _stored(self, url: str) -> Page:
        if self.bytes > MOST_TOTAL_BYTES:
            raise Unreadable(f"the corpus passed the limit of {MOST_TOTAL_BYTES // 10**6:,} MB from the web")
        page = stored_each([url], [fingerprint("page", url)], lambda urls: map(self._request, urls))[0]
        self.bytes += len(page.content)
        return page

    def _request(self, url: str) -> Page:
        """A failure that may pass is raised, so that it is not stored."""
        self._wait(site := _site(url))
        today, content = date.today().isoformat(), io.BytesIO()
        try:
            kind = fetch(url, content, _NoRedirects, MOST_BYTES, TIMEOUT_SECONDS, 5 * TIMEOUT_SECONDS)
            own = PurePosixPath(urlsplit(url).path).suffix.lower()
            declared = _SUFFIXES.get(kind, own)
            suffix = own if declared == ".txt" and own in FORMATS else declared
            return Page(url, 200, content.getvalue(), suffix, "", today)
        except TooLarge:
            raise Unreadable(f"it passed the limit of {MOST_BYTES // 10**6} MB") from None
        except HTTPError as error:
            if error.code >= 500 or error.code in (408, 429):
                raise Unreadable(f"the server answered {error.code} for {url}") from None
            target = error.headers.get("Location", "") if error.code < 400 else ""
            return Page(url, error.code, b"", "", urljoin(url, target) if target else "", today)
        except FAILURES as error:
            raise Unreadable(f"it could not be fetched ({getattr(error, 'reason', error)})") from None
        finally:
            self.last_request[site] = time.monotonic()

    def _wait(self, site: str) -> None:
        asked = (self.rules[site].crawl_delay(AGENT) if site in self.rules else 0) or 0
        if asked > LONGEST_DELAY_SECONDS:
            raise Unreadable(
                f"the site asks for {asked:g} s between requests; the limit is {LONGEST_DELAY_SECONDS}"
            )
        if site in self.last_request:
            time.sleep(max(self.last_request[site] + max(self.delay, asked) - time.monotonic(), 0))


def crawled_links(crawl: Crawl, fetcher: Fetcher) -> tuple[dict[str, str], str, int]:
    """The documents' addresses with their link texts, the site's address, and how many pages were left."""
    first = fetcher.page(crawl.start)
    queue, seen = deque([first.url]), {crawl.start, first.url}
    documents: dict[str, str] = {}
    room, left = crawl.max_pages - 1, 0
    while queue:
        address = queue.popleft()
        for url, text in _links(first if address == first.url else fetcher.page(address, first.url), crawl):
            is_index = _mentions(url, text, crawl.follow)
            if url in seen or not (is_index or not crawl.links or _mentions(url, text, crawl.links)):
                continue
            seen.add(url)
            if not room:
                left += 1
                continue
            room -= 1
            if is_index:
                queue.append(url)
            else:
                documents[url] = text
    return documents, first.url, left


def _links(page: Page, crawl: Crawl) -> Iterator[tuple[str, str]]:
    tree = html_tree(page.content)
    for link in tree.xpath("//a[@href]"):
        with suppress(ValueError, Unreadable):  # an address that is malformed, or not of the web
            url = urldefrag(
                urljoin(urljoin(page.url, tree.xpath("string(//base/@href)")), link.get("href").strip())
            ).url
            text = " ".join(link.text_content().split())
            in_menu = link.xpath("ancestor::nav | ancestor::header | ancestor::footer")
            wanted = not in_menu or _mentions(url, text, crawl.follow + crawl.links)
            if (
                wanted
                and _host(url) == _host(page.url)
                and not urlsplit(url).path.lower().endswith(_NOT_DOCUMENTS)
            ):
                yield url, text


def _mentions(url: str, text: str, parts: tuple[str, ...]) -> bool:
    return any(part.casefold() in f"{url} {text}".casefold() for part in parts)


def _site(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise Unreadable("it is not a web address") from None
    if parts.scheme not in ("http", "https"):
        raise Unreadable("it is not an http or https address")
    return f"{parts.scheme}://{parts.netloc}"


def _host(url: str) -> str:
    return _site(url).partition("://")[2].lower()
