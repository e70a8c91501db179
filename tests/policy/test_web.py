import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from joulecast.cache import Cache
from joulecast.errors import UserError
from joulecast.policy.load import check_policies, load_policies
from joulecast.policy.reading import web
from joulecast.spec.policies import Corpus


def law(name, date="2019-04-05"):
    head = f'<head><title>Law {name}</title><meta name="date" content="{date}"></head>'
    return (
        200,
        f"<html>{head}<body><main><p>Law {name} offers rebates to households.</p></main></body></html>",
    )


def links(*targets):
    return 200, "<nav><a href=/about>About</a></nav>" + "".join(
        f'<a href="{each}">Link</a>' for each in targets
    )


@pytest.fixture
def site(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            status, body = server.pages.get(self.path, (404, ""))
            self.send_response(status)
            self.send_header(*(("Location", body) if status == 302 else ("Content-Type", "text/html")))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "*")
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
    server.pages = {"/robots.txt": (200, "User-agent: *\nDisallow: /private\nDisallow: /*.txt$")}
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def load(**options):
    policies = load_policies({"policy": Corpus(**{"delay": 0} | options)})
    return policies.tables()["policies"], " ".join(notice.text for notice in policies.notices)


def test_a_crawl_obeys_robots_stays_on_its_site_and_is_cached(site, tmp_path):
    elsewhere = f"http://localhost:{site.server_port}/c"  # the same server, under another site's name
    site.pages |= {
        "/": links("a", "a#top", "/private/x", "/x.txt", "/gone", "/sly", "/away", elsewhere, "/?page=2"),
        "/?page=2": links("/b", "/"),
        "/sly": (302, "/private/y"),
        "/away": (302, elsewhere),
        "/a": law("A"),
        "/b": law("B", "2020-01-02"),
    }
    crawl = {"start": f"{site.url}/", "follow": "page="}
    check_policies({"policy": Corpus(crawl=crawl)})
    assert not site.requests
    with Cache(tmp_path).activated():
        table, notices = load(crawl=crawl)
        assert table.equals(load(crawl=crawl)[0])
    assert table[["title", "date"]].to_numpy().tolist() == [["Law A", "2019-04-05"], ["Law B", "2020-01-02"]]
    assert sorted(site.requests) == ["/", "/?page=2", "/a", "/away", "/b", "/gone", "/robots.txt", "/sly"]
    assert "/private/x was not read: the site's robots.txt" in notices and "answered 404" in notices


def test_a_crawl_stops_at_its_limit(site):
    site.pages |= {"/": links(*range(30))} | {f"/{number}": law(number) for number in range(30)}
    table, notices = load(crawl={"start": site.url, "max_pages": 4})
    assert (len(table), len(site.requests)) == (3, 5)
    assert "27 links not followed" in notices


def test_listed_addresses_take_a_manifest_and_wait_as_the_site_asks(site, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(web.time, "sleep", waits.append)
    site.pages |= {"/robots.txt": (200, "User-agent: *\nCrawl-delay: 30"), "/a": law("A"), "/b": law("B")}
    (tmp_path / "list.csv").write_text(f"url,date\n{site.url}/a,2001-02-03\n{site.url}/b,2002\n")
    table, _ = load(urls=[f"{site.url}/a", f"{site.url}/b"], manifest=tmp_path / "list.csv")
    assert list(table.date) == ["2001-02-03", "2002"]
    assert len(waits) == 2 and min(waits) > 10


def test_nothing_is_fetched_while_robots_txt_fails_and_the_failure_is_not_cached(site, tmp_path):
    site.pages |= {"/robots.txt": (503, ""), "/a": law("A")}
    with Cache(tmp_path).activated():
        with pytest.raises(UserError, match="503"):
            load(urls=f"{site.url}/a")
        assert site.requests == ["/robots.txt"]
        del site.pages["/robots.txt"]
        assert len(load(urls=f"{site.url}/a")[0]) == 1


def test_a_page_past_the_size_limit_and_a_redirect_to_a_file_are_refused(site, tmp_path, monkeypatch):
    (tmp_path / "own.txt").write_text("Private words.")
    monkeypatch.setattr(web, "MOST_BYTES", 1000)
    site.pages |= {"/big": (200, "word " * 300), "/file": (302, (tmp_path / "own.txt").as_uri())}
    with pytest.raises(
        UserError, match=r"big was not read: it passed the limit.*file was not read: it is not an http"
    ):
        load(urls=[f"{site.url}/big", f"{site.url}/file"])
