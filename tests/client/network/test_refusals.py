"""Servers that refuse, ask for patience, or never finish."""

import asyncio
import threading
import time
import urllib.request
from contextlib import contextmanager, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from beggar.errors import BeggarError
from beggar.protocol.keys import Key
from beggar_client.network import http, retries
from beggar_client.network.address import Address
from beggar_client.network.connection import Identity, open_connection
from beggar_client.network.dialling import OfflineError
from beggar_client.network.link import Link, Route

IDENTITY = Identity(Key(), bytes(16))


@contextmanager
def server(answer):
    """`answer(write)` writes the raw bytes of each answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                answer(self.wfile.write)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        yield Address(f"http://127.0.0.1:{served.server_port}")
        served.shutdown()


def status(code, header="Server: test"):
    return lambda write: write(f"HTTP/1.1 {code} No\r\n{header}\r\nContent-Length: 0\r\n\r\n".encode())


@pytest.mark.parametrize("is_date", [False, True])
@pytest.mark.parametrize("code", [429, 503])
async def test_retry_after_sets_the_wait_to_reconnect(code, is_date):
    header = formatdate(time.time() + 900, usegmt=True) if is_date else 900
    with server(status(code, f"Retry-After: {header}")) as address, pytest.raises(OfflineError) as failure:
        async with open_connection(address, IDENTITY, "none"):
            pass
    assert failure.value.retry == pytest.approx(900, abs=120)


@pytest.mark.parametrize(("header", "seconds"), [("soon", 0), ("-5", 0), ("9" * 400, retries.LONGEST_WAIT)])
def test_a_strange_retry_after_is_harmless(header, seconds):
    assert retries.retry_after(header) == seconds


def test_a_busy_server_is_asked_again_when_it_says(monkeypatch):
    waits, answers = [], [status(503, "Retry-After: 77"), status(200)]
    monkeypatch.setattr(http.time, "sleep", waits.append)
    with server(lambda write: answers.pop(0)(write)) as address:
        assert (http.fetch(address, "file", "none"), waits) == (b"", [77])


@pytest.mark.parametrize(
    ("code", "pin", "is_doubted"),
    [(403, "0" * 32, False), (404, "0" * 32, False), (403, None, False), (404, None, True)],
)
async def test_only_a_new_url_that_is_not_refused_is_called_no_coordinator(
    monkeypatch, code, pin, is_doubted
):
    class Speaker:
        def route(self):
            return Route(IDENTITY, "none")

        def known_pin(self, _url):
            return pin

        def resume(self, _pin):
            pass

        def disconnected(self, _url, offline):
            if pin:
                raise BeggarError(str(offline))

    monkeypatch.setattr(retries, "backoff", lambda _: 0)
    with server(status(code)) as address, pytest.raises(BeggarError, match=f"HTTP {code}") as failure:
        await asyncio.wait_for(Link(Speaker()).run(address, is_local=False), 120)
    assert ("no Beggar coordinator" in str(failure.value)) == is_doubted


@pytest.mark.parametrize("first", [b"HTTP/1.1 200 OK\r\nServer: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_trickles_is_given_up(monkeypatch, first):
    def trickle(write):
        write(first)
        while write(b"x"):
            time.sleep(0.02)

    monkeypatch.setattr(http, "_SECONDS", 0.3)
    with server(trickle) as address, pytest.raises(BeggarError, match="answers too slowly"):
        http.fetch(address, "manifest.json", "none")


def test_a_huge_file_is_refused_before_it_is_read():
    def huge(write):
        write(b"HTTP/1.1 200 OK\r\nContent-Length: 5000000000\r\n\r\n")

    with server(huge) as address, pytest.raises(BeggarError, match="larger than 256 MB"):
        http.fetch(address, "games.json", "none")


@pytest.mark.parametrize(
    ("host", "proxy"), [("beggar.campus.example", None), ("other.example", "http://proxy:80")]
)
def test_the_proxy_exceptions_of_macos_match(monkeypatch, host, proxy):
    exceptions = {"exclude_simple": False, "exceptions": ["*.campus.example"]}
    monkeypatch.setattr(urllib.request, "getproxies", lambda: {"https": "http://proxy:80"})
    monkeypatch.setattr(
        urllib.request,
        "proxy_bypass",
        lambda host: urllib.request._proxy_bypass_macosx_sysconf(host, exceptions),
    )
    assert Address(f"https://{host}").proxy("system") == proxy
