"""Listening: the routes, TLS, and starting and stopping."""

import asyncio
import logging
import random
import signal
import socket
import ssl
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from beggar.errors import BeggarError, InputError
from beggar.protocol.messages import MAX_MESSAGE_BYTES
from beggar_coordinator.reports import metrics
from beggar_coordinator.service import Chore, Service
from beggar_coordinator.software import offer
from beggar_coordinator.store import project
from beggar_coordinator.store.database import StoreError
from beggar_coordinator.web import garbage, stopping
from beggar_coordinator.web.api import Api
from beggar_coordinator.web.browser_engine import BrowserEngine
from beggar_coordinator.web.connection import ClientConnection, Online
from beggar_coordinator.web.download import wheel_route
from beggar_coordinator.web.gate import Gate
from beggar_coordinator.web.http import Http, OpenFiles
from beggar_coordinator.web.page import page_routes

log = logging.getLogger(__name__)

_PING_SECONDS = (60.0, 180.0)  # clients ping more often; this only finds those that have vanished
_UNREAD_MILLISECONDS = 180_000
_SWITCH_SECONDS = 0.001  # the store's thread waits this long for the GIL after each statement, at worst


@dataclass(frozen=True)
class Listening:
    host: str
    port: int
    public_url: str | None
    tls_cert: Path | None
    tls_key: Path | None
    trusted_proxies: tuple[str, ...]
    stop_with_stdin: bool


class _Websocket(WebSocketsSansIOProtocol):
    """A websocket with its own ping interval, so that a fleet is not pinged in waves."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.ping_interval = random.uniform(*_PING_SECONDS)


def _app(service: Service, online: Online, files: OpenFiles, site: list[Route]) -> Starlette:
    """`site` has the routes of the static files, which take every path that is left."""
    gate = Gate(service.settings)

    async def health(_: Request) -> Response:
        if problem := service.problem or files.problem:
            return JSONResponse({"status": "failing", "error": problem}, 503)
        return JSONResponse({"status": "ok"})

    async def measures(_: Request) -> Response:
        try:
            text = await service.store.browse(metrics.exposition, service.pulse, time.time())
        except StoreError:
            return Response("The database cannot be used.\n", 503, media_type="text/plain")
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def volunteer(websocket: WebSocket) -> None:
        await ClientConnection(websocket, service, gate, online).run()

    routes = [WebSocketRoute("/ws", volunteer), Route("/health", health), Route("/metrics", measures)]
    if service.offered:
        routes.append(wheel_route(service.offered))
    # Any site may read and submit, as an export on another host does. There are no cookies to abuse.
    anywhere = Middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], expose_headers=["*"]
    )
    routes += [*Api(service, gate).routes(), *site]
    return Starlette(routes=routes, middleware=[anywhere, Middleware(stopping.AnswerWhenCancelled)])


def _bind(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise BeggarError(f"cannot listen on {host} port {port}: {cause}; see --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if sys.platform == "linux":  # or a caller that never reads its answer would be kept for ever
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MILLISECONDS)
    return listener


def serve(
    service: Service,
    listening: Listening,
    about: project.Description,
    chores: Sequence[Chore],
    shows_install: bool,
) -> None:
    """Print the URL to join on standard output, and run, with these chores too, until a signal comes."""
    files = OpenFiles()
    listener = _bind(listening.host, listening.port)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listening.host, listening.host)
    address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    url = listening.public_url or f"{'https' if listening.tls_cert else 'http'}://{address}"
    join_url = offer.join_url(url, service.key.fingerprint)
    online: Online = {}
    engine = BrowserEngine()
    app = _app(service, online, files, [*engine.routes, *page_routes(about.name, about.description)])
    app.state.public_url = listening.public_url
    config = uvicorn.Config(
        app,
        http=partial(Http, files),  # type: ignore[arg-type]
        ws=_Websocket,
        ws_per_message_deflate=False,  # compression would cost more memory than all the rest
        ws_max_size=MAX_MESSAGE_BYTES,
        ssl_certfile=listening.tls_cert,
        ssl_keyfile=listening.tls_key,
        proxy_headers=bool(listening.trusted_proxies),
        forwarded_allow_ips=list(listening.trusted_proxies),
        lifespan="off",
        log_config=None,
        log_level="warning",
        timeout_graceful_shutdown=2,
    )
    try:
        config.load()
    except (ssl.SSLError, OSError):
        raise InputError("--tls-cert and --tls-key must be a PEM certificate and its private key") from None
    server = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
        signal.signal(stop, server.handle_exit)
    if listening.stop_with_stdin:
        stopping.when_stdin_closes(lambda: server.handle_exit(signal.SIGTERM, None))

    async def run() -> None:
        await service.store.write(project.set_public_url, url)  # an export may begin at once
        async with service.running(
            online, [Chore("collect garbage", garbage.collect_when_grown, 0), engine.chore, *chores]
        ):
            print(f"Volunteers can join with: beggar join '{join_url}'", flush=True)
            if not service.wheel:
                log.warning("Volunteers are offered no software, as Beggar was never installed here.")
            elif shows_install:
                print(offer.as_text(service.wheel, url, service.key.fingerprint), flush=True)
            log.info("The scoreboard is at %s", url, extra={"event": "started", "join_url": join_url})
            await server.serve([listener])

    sys.setswitchinterval(_SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(run())
    log.info("Stopped.", extra={"event": "stopped"})
