import logging

import httpx
import pytest
from starlette.applications import Starlette

from beggar_coordinator.web import browser_engine
from beggar_coordinator.web.site_files import index_html


@pytest.fixture
async def visitor():
    app = Starlette(routes=browser_engine.BrowserEngine().routes)
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://project") as client:
        yield client


@pytest.fixture
def broken_compiler(tmp_path, monkeypatch):
    (tmp_path / "taken").touch()
    monkeypatch.setattr(browser_engine, "_modules", lambda: [tmp_path / "taken" / "engine.wasm"])


async def test_the_engine_is_sent_only_when_it_has_changed(visitor):
    first = await visitor.get("/volunteer/engine.wasm")
    again = await visitor.get("/volunteer/engine.wasm", headers={"If-None-Match": first.headers["ETag"]})
    assert (first.content[:4], again.status_code) == (b"\0asm", 304)
    assert (await visitor.get("/volunteer/other.wasm")).status_code == 404


async def test_a_failed_compile_is_logged_and_visitors_do_not_repeat_it(broken_compiler, visitor, caplog):
    assert [(await visitor.get("/volunteer/engine.wasm")).status_code for _ in range(3)] == [503] * 3
    (error,) = (record.message for record in caplog.records if record.levelno == logging.ERROR)
    assert "could not be compiled (FileExistsError" in error


@pytest.mark.parametrize(
    ("coordinator", "allowed"),
    [
        (None, "'self'"),
        ("https://Beggar.example/hunt", "'self' https://beggar.example"),
        ("http://127.0.0.1:8344", "'self' http://127.0.0.1:8344"),
        ("http://[::1]:8344", "*"),
        ("https://beggar.example; script-src *", "*"),
    ],
)
def test_the_page_may_connect_only_to_its_coordinator(coordinator, allowed):
    assert f"; connect-src {allowed}; object-src" in index_html(coordinator_url=coordinator).decode()
