"""Against a server on the loopback interface, with its own certificate."""

import hashlib
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from pydantic import ValidationError

from joulecast.data.reading.download import download
from joulecast.errors import UserError
from joulecast.spec.datasets import Dataset
from small_files import MONTHLY, load, refusal, said, values

BODY = b"month,sales\n2020-01,1\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        path = self.path.partition("?")[0]
        moves = {"/moved": "/data.csv", "/plain": f"http://127.0.0.1:{self.server.server_port}/data.csv"}
        self.send_response(
            503 if self.server.is_down else 302 if path in moves else 404 if path == "/gone" else 200
        )
        self.send_header("Location", moves.get(path, ""))
        self.send_header("Content-Length", str(len(BODY) + 5 * (path == "/cut")))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests, server.is_down, server.url = [], False, f"https://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_download_is_cached_and_outlives_its_server(server):
    url = f"{server.url}/moved"
    assert values(load(url=url)) == values(load(url=url)) == {"2020-01": 1}
    assert server.requests == ["/moved", "/data.csv"]
    os.utime(download(url), (0, 1e9))
    server.is_down = True
    assert "the download failed, so the copy of 2001-09" in said(load(url=url))


def test_a_pin_is_checked_on_download_and_in_the_cache(server):
    url, pin = f"{server.url}/data.csv", hashlib.sha256(BODY).hexdigest()
    assert pin in refusal(url=url, sha256="0" * 64)
    download(url, pin).write_bytes(b"month,sales\n2020-01,9\n")
    assert values(load(url=url, sha256=pin.upper())) == {"2020-01": 1}


@pytest.mark.parametrize(
    ("path", "words"), [("/gone", "Not Found"), ("/cut", "failed"), ("/plain", "Only https://")]
)
def test_failures_are_explained_without_the_key(server, path, words):
    message = refusal(url=f"{server.url}{path}?api_key=invented-key")
    assert words in message and "invented-key" not in message


def test_an_unknown_certificate_is_refused(server, monkeypatch, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "authority.pem")
    assert "CERTIFICATE_VERIFY_FAILED" in refusal(url=f"{server.url}/data.csv")


def test_a_download_past_the_limit_is_refused(server):
    with pytest.raises(UserError, match="limit"):
        download(f"{server.url}/data.csv", limit=10)


def test_the_environment_never_goes_into_an_address(server, monkeypatch):
    monkeypatch.setenv("TOKEN", "invented-token")
    load(url=server.url + "/data.csv?a=$TOKEN&b=${TOKEN}")
    assert "invented-token" not in server.requests[0]


def test_a_spec_shows_no_key_and_takes_no_password(server):
    dataset = Dataset.model_validate(MONTHLY | {"url": f"{server.url}/a?year=2020&api_key=invented-key"})
    assert "year=2020&api_key=hidden" in dataset.model_dump_json()
    with pytest.raises(ValidationError, match="without a user name"):
        Dataset.model_validate(MONTHLY | {"url": server.url.replace("//", "//me:invented@")})
