"""Plain HTTP to a project's page or its export."""

import asyncio
import json
import logging
import time
from contextlib import suppress

import httpx
from socksio import SOCKSError

from beggar.errors import BeggarError
from beggar.protocol.manifest import check_size
from beggar.text import harmless
from beggar_client.network.address import MAX_REDIRECTS, Address, redirect_target
from beggar_client.network.retries import retry_after
from beggar_client.network.tls import tls_context

log = logging.getLogger(__name__)

_SECONDS, _SECONDS_TO_POST, _SECONDS_TO_PROBE = 20.0, 60.0, 10.0
_LEAST_BYTES_A_SECOND = 10_000  # on average, after those first seconds
_BUSY = 429, 503
_USUAL_WAIT, _LONGEST_WAIT = 5.0, 600.0


class UnreachableError(BeggarError):
    """A server gave no whole answer, or stayed too busy to."""


class HttpError(BeggarError):
    """A server answered with a failure."""

    def __init__(self, url: str, response: httpx.Response, body: bytes) -> None:
        self.status, self.reason = response.status_code, f"{url} answered HTTP {response.status_code}"
        self.retry = min(retry_after(response.headers.get("Retry-After", "")) or _USUAL_WAIT, _LONGEST_WAIT)
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
            self.reason = harmless(json.loads(body[:4096])["error"])
        super().__init__(self.reason)


async def _ask(url: str, proxy: str, body: object, seconds: float) -> tuple[httpx.Response, bytes]:
    """httpx times each read alone, which a server that trickles never lets run out."""
    route, trusted, data = Address(url).proxy(proxy), tls_context(), bytearray()
    through = route and httpx.Proxy(route, ssl_context=trusted if route.startswith("https:") else None)
    due = asyncio.get_running_loop().time() + seconds
    async with (
        asyncio.timeout_at(due) as deadline,
        httpx.AsyncClient(proxy=through or None, trust_env=False, verify=trusted, timeout=seconds) as client,
        client.stream("GET" if body is None else "POST", url, json=body) as response,
    ):
        check_size(url, int(response.headers.get("Content-Length", 0)))
        async for chunk in response.aiter_bytes():
            data += chunk
            check_size(url, len(data))
            deadline.reschedule(due + response.num_bytes_downloaded / _LEAST_BYTES_A_SECOND)
    return response, bytes(data)


def _fetch_once(url: str, proxy: str, body: object, seconds: float) -> bytes:
    """Redirects are followed here, as httpx would make a GET of a POST, and keep the first host's proxy."""
    try:
        for _ in range(MAX_REDIRECTS + 1):
            response, data = asyncio.run(_ask(url, proxy, body, seconds))
            if response.is_success:
                return data
            if not response.has_redirect_location:
                raise HttpError(url, response, data)
            url = redirect_target(url, response.headers["Location"])
    except (TimeoutError, httpx.TimeoutException):
        raise UnreachableError(f"{url} answers too slowly") from None
    except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, ValueError, OSError) as error:
        raise UnreachableError(f"cannot reach {url}: {harmless(str(error))}") from None
    raise UnreachableError(f"cannot reach {url}: it redirects more than {MAX_REDIRECTS} times")


def fetch(address: Address, path: str, proxy: str, body: object = None, tries: int = 3) -> bytes:
    """GET, or POST `body` as JSON. A busy server is asked again when it says, up to `tries` times in all."""
    while True:
        try:
            return _fetch_once(
                f"{address.url}/{path}", proxy, body, _SECONDS if body is None else _SECONDS_TO_POST
            )
        except HttpError as error:
            if error.status not in _BUSY:
                raise
            if not (tries := tries - 1):
                raise UnreachableError(f"{address.url} stayed too busy") from None
            log.info("%s is busy, so this waits %.0f seconds.", address.url, error.retry)
            time.sleep(error.retry)


def _project_at(address: Address, proxy: str) -> dict[str, object]:
    """What a coordinator or an export says of itself; empty if neither answers."""
    with suppress(BeggarError, ValueError, RecursionError):
        project = json.loads(_fetch_once(f"{address.url}/project.json", proxy, None, _SECONDS_TO_PROBE))
        if isinstance(project, dict) and {"export", "url", "fingerprint"} <= project.keys():
            return project
    return {}


def is_coordinator(address: Address, proxy: str) -> bool:
    project = _project_at(address, proxy)
    return bool(project) and not project["export"]


def coordinator_behind(address: Address, proxy: str) -> Address:
    """The coordinator that an export names; any other address stays as it is."""
    project = _project_at(address, proxy)
    if project and project["export"] and project["url"]:
        with suppress(BeggarError):
            return Address.parse(f"{project['url']}#{address.fingerprint or project['fingerprint']}")
    return address
