"""Opening a project's websocket, through proxies and redirects, and saying why that failed."""

import random
import socket
import ssl
from functools import partial
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    ConnectionClosed,
    InvalidProxyStatus,
    InvalidStatus,
    ProxyError,
    WebSocketException,
)

from beggar.protocol.messages import MAX_MESSAGE_BYTES
from beggar.text import harmless
from beggar_client.network.address import MAX_REDIRECTS, Address, redirect_target
from beggar_client.network.background import in_background
from beggar_client.network.http import is_coordinator
from beggar_client.network.retries import retry_after
from beggar_client.network.tls import tls_context

_PING_SECONDS = (15.0, 45.0)  # so that a fleet that connected together does not ping together
_NO_UPGRADE = (
    "its page answers but its websocket does not, so a proxy on the way drops the Upgrade header; "
    "the project's operator, or your network's, must let websockets through"
)
_REFUSALS = 401, 403, 407  # which a proxy or a firewall gives in a coordinator's place


class OfflineError(Exception):
    """The connection failed or ended, and another try may work."""

    def __init__(self, cause: str, code: str = "", retry: float = 0.0) -> None:
        super().__init__(cause)
        self.code, self.retry = code, retry
        self.holding: tuple[str, ...] = ()  # the units of a client that has replaced this one
        self.is_other_server = False  # whether some other web server seems to have answered


class _ConnectOnce(connect):
    """websockets follows only redirects to ws:// URLs, where web servers send http:// ones."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


def cause_of(error: Exception) -> str:
    if isinstance(error, InvalidStatus):
        status = error.response.status_code
        return f"the server answered HTTP {status}" + (
            ", so a proxy or firewall on the way may be refusing it" if status in _REFUSALS else ""
        )
    if isinstance(error, ssl.SSLCertVerificationError):
        why = getattr(error, "verify_message", None) or error
        return f"its certificate is not trusted ({why}); SSL_CERT_FILE can name a CA"
    causes = (
        (ProxyError, str(error)),
        (ssl.SSLError, "it does not speak TLS; try http://"),
        (socket.gaierror, "its host name was not found"),
        (ConnectionRefusedError, "nothing is listening there"),
        (TimeoutError, "it did not answer in time"),
        (ConnectionClosed, "the connection was closed"),
        (WebSocketException, "it hung up, or is no websocket server"),
    )
    return next((cause for kind, cause in causes if isinstance(error, kind)), harmless(str(error)))


def _offline(error: Exception, note: str) -> OfflineError:
    offline = OfflineError(cause_of(error) + note)
    if isinstance(error, InvalidStatus | InvalidProxyStatus):
        answer = error.response
        offline.retry = max(map(retry_after, answer.headers.get_all("Retry-After")), default=0.0)
        offline.is_other_server = answer.status_code < 429 and answer.status_code not in _REFUSALS
    return offline


def _connect(address: Address, route: str | None) -> connect:
    tls: dict[str, Any] = {
        option: tls_context()
        for option, url in (("ssl", address.url), ("proxy_ssl", route or ""))
        if url.startswith("https:")
    }
    return _ConnectOnce(
        address.websocket,
        proxy=route,
        compression=None,
        max_size=MAX_MESSAGE_BYTES,
        ping_interval=random.uniform(*_PING_SECONDS),
        close_timeout=0.3,
        **tls,
    )


async def _follow_answer(address: Address, proxy: str, answer: InvalidStatus) -> Address:
    """Where a server that answered with no websocket says that the project is."""
    status, locations = answer.response.status_code, answer.response.headers.get_all("Location")
    if status in (301, 302, 303, 307, 308) and locations:
        return Address.parse(redirect_target(f"{address.url}/ws", locations[0]))
    if status < 429 and await in_background(partial(is_coordinator, address, proxy)):
        raise OfflineError(_NO_UPGRADE)
    raise answer


async def dial(address: Address, proxy: str) -> ClientConnection:
    """A redirect is followed afresh each time, so the project stays known, and pinned, by its first URL."""
    route = None
    try:
        for _ in range(MAX_REDIRECTS + 1):
            try:
                return await _connect(address, route := address.proxy(proxy))
            except InvalidStatus as answer:
                address = await _follow_answer(address, proxy, answer)
    except (OSError, ValueError, WebSocketException) as error:
        raise _offline(error, " (through a proxy; see --proxy)" if route else "") from None
    raise OfflineError(f"it redirects more than {MAX_REDIRECTS} times")
