"""Reaching a real coordinator through proxies and redirects."""

import asyncio
import json
import os
import ssl

import pytest
import truststore

from beggar.errors import BeggarError
from beggar.game.records import WORLD_RECORD
from beggar.protocol.keys import Key
from beggar_client.network.address import Address, redirect_target
from beggar_client.network.background import in_background
from beggar_client.network.connection import Identity, open_connection
from beggar_client.network.dialling import OfflineError
from beggar_client.network.http import fetch
from beggar_client.network.tls import tls_context
from support.processes import PATIENCE, Processes
from support.relay import Proxy, Redirector, SocksProxy, UpgradeDropper

HIDDEN = Address("http://project.invalid")  # only the tests' proxies can reach it


@pytest.fixture(scope="module")
def coordinator(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("routes"))
    yield processes.coordinator()
    processes.kill_all()


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


async def greet(address, proxy="system", pin=None):
    async with open_connection(address, Identity(Key(), bytes(16)), proxy) as connection:
        return await connection.greet(pin)


@pytest.mark.parametrize(
    ("kind", "variable", "scheme"),
    [
        (Proxy, "https_proxy", ""),
        (Proxy, "HTTP_PROXY", "http://"),
        (Proxy, "--proxy", ""),
        (SocksProxy, "https_proxy", "socks5://"),
        (SocksProxy, "ALL_PROXY", "socks://"),
        (SocksProxy, "--proxy", "socks5://"),
    ],
)
async def test_the_websocket_and_http_take_the_same_proxy(coordinator, monkeypatch, kind, variable, scheme):
    proxy, setting = kind(coordinator.port), "system"
    if variable == "--proxy":
        setting = scheme + proxy.host
    else:
        monkeypatch.setenv(variable, scheme + proxy.host)
    assert HIDDEN.proxy(setting).endswith(proxy.host)
    await greet(HIDDEN, setting)
    project = json.loads(await asyncio.to_thread(fetch, HIDDEN, "project.json", setting))
    assert coordinator.join_url.endswith(project["fingerprint"])
    assert [host.removesuffix(":80") for host in proxy.requests] == ["project.invalid"] * 2


async def test_no_proxy_is_obeyed_and_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("https_proxy", "ftp://127.0.0.1")
    with pytest.raises(OfflineError, match="https_proxy names no proxy"):
        await greet(HIDDEN)
    with pytest.raises(BeggarError, match="https_proxy names no proxy"):
        await asyncio.to_thread(fetch, HIDDEN, "project.json", "system")
    monkeypatch.setenv("no_proxy", "localhost, .invalid")
    assert HIDDEN.proxy("system") is None


async def test_a_project_that_has_moved_is_followed_with_its_key_still_pinned(coordinator):
    old = Address(Redirector(coordinator.url).url)
    await greet(old, pin=Address.parse(coordinator.join_url).fingerprint)
    with pytest.raises(BeggarError, match="impostor"):
        await greet(old, pin="0" * 32)
    answer = await asyncio.to_thread(fetch, old, "api/games", "none", {"deal": WORLD_RECORD.deal})
    assert json.loads(answer)["cards"] == 8344


async def test_a_redirect_may_neither_circle_nor_drop_tls():
    circle = Redirector("")
    with pytest.raises(OfflineError, match="redirects more than"):
        await greet(Address(circle.url))
    with pytest.raises(BeggarError, match="redirects more than"):
        await asyncio.to_thread(fetch, Address(circle.url), "project.json", "none")
    assert redirect_target("https://a.example/ws", "wss://b.example/x/ws") == "https://b.example/x/ws"
    with pytest.raises(ValueError, match="not https"):
        redirect_target("https://a.example/ws", "http://a.example/ws")


async def test_a_proxy_that_drops_upgrade_is_told_from_a_wrong_url(coordinator):
    with pytest.raises(OfflineError, match="drops the Upgrade header"):
        await greet(Address(UpgradeDropper(coordinator.port).url))
    with pytest.raises(OfflineError, match="answered HTTP 40"):
        await greet(Address(f"{coordinator.url}/elsewhere"))


async def test_an_error_that_is_not_the_networks_is_not_taken_for_being_offline(coordinator):
    with pytest.raises(PermissionError):
        async with open_connection(Address(coordinator.url), Identity(Key(), bytes(16)), "none"):
            raise PermissionError


async def test_background_work_that_raises_does_not_hang():
    with pytest.raises(ZeroDivisionError):
        await asyncio.wait_for(in_background(lambda: 1 / 0), PATIENCE)


def test_the_systems_certificates_are_trusted_unless_others_are_named(monkeypatch, tmp_path):
    for variable in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(variable, raising=False)
    system = tls_context()
    assert (type(system), system.verify_mode, system.check_hostname) == (
        truststore.SSLContext,
        ssl.CERT_REQUIRED,
        True,
    )
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert type(tls_context()) is ssl.SSLContext
