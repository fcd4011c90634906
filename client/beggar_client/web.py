"""Plain HTTP to a project's page or its export."""

import json
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from beggar.errors import BeggarError
from beggar.text import harmless
from beggar_client.address import Address

MAX_BYTES = 256 * 2**20
_TIMEOUT = 60


class HttpError(BeggarError):
    def __init__(self, url: str, error: HTTPError) -> None:
        self.status, self.reason = error.code, f"{url} answered HTTP {error.code}"
        retry = error.headers.get("Retry-After", "")
        self.retry = min(int(retry), 600) if retry.isdecimal() else 5
        with suppress(ValueError, KeyError, TypeError, OSError):
            self.reason = harmless(json.loads(error.read(4096))["error"])
        super().__init__(self.reason)


def fetch(address: Address, path: str, proxy: str, body: object = None) -> bytes:
    """GET, or POST `body` as JSON."""
    url, route = f"{address.url}/{path}", address.proxy(proxy)
    proxies = None if route is True else dict.fromkeys(("http", "https"), route) if route else {}
    request = Request(
        url, None if body is None else json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    try:
        with build_opener(ProxyHandler(proxies)).open(request, timeout=_TIMEOUT) as response:
            data: bytes = response.read(MAX_BYTES + 1)
    except HTTPError as error:
        raise HttpError(url, error) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise BeggarError(f"cannot reach {url}: {getattr(cause, 'strerror', None) or cause}") from None
    if len(data) > MAX_BYTES:
        raise BeggarError(f"{url} is larger than {MAX_BYTES // 2**20} MB")
    return data


def coordinator_behind(address: Address, proxy: str) -> Address:
    """The coordinator that an export names; any other address stays as it is."""
    with suppress(BeggarError, ValueError, KeyError, TypeError):
        project = json.loads(fetch(address, "project.json", proxy))
        if project["export"] and project["url"]:
            return Address.parse(f"{project['url']}#{address.fingerprint or project['fingerprint']}")
    return address
