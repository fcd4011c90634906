"""Listening: the routes, TLS, and starting and stopping."""

import asyncio
import gc
import logging
import signal
import socket
import ssl
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from beggar.errors import BeggarError, InputError
from beggar.protocol.messages import MAX_MESSAGE_BYTES
from beggar_coordinator.export.schedule import Schedule
from beggar_coordinator.export.snapshot import SITE
from beggar_coordinator.service import Service
from beggar_coordinator.store import progress
from beggar_coordinator.web.api import Api
from beggar_coordinator.web.connection import Connection
from beggar_coordinator.web.gate import Gate

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listening:
    host: str
    port: int
    public_url: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    trusted_proxies: tuple[str, ...] = ()
    stop_with_stdin: bool = False


def _app(service: Service) -> Starlette:
    gate = Gate(service.settings)
    online: dict[int, Connection] = {}

    async def health(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def volunteer(websocket: WebSocket) -> None:
        await Connection(websocket, service, gate, online).run()

    routes = [*Api(service, gate).routes(), Route("/health", health), WebSocketRoute("/ws", volunteer)]
    page = Route("/{file:path}", StaticFiles(directory=SITE, html=True), methods=["GET"])
    # Any site may read and submit, as an export on another host does. There are no cookies to abuse.
    anywhere = Middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], expose_headers=["*"]
    )
    return Starlette(routes=[*routes, page], middleware=[anywhere])


def _bind(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise BeggarError(f"cannot listen on {host} port {port}: {cause}; see --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _stop_when_stdin_closes(server: uvicorn.Server) -> None:
    """This works on every platform, and even when the parent is killed."""

    def watch() -> None:
        open(sys.stdin.fileno(), "rb", buffering=0, closefd=False).read()  # noqa: SIM115
        server.should_exit = True

    threading.Thread(target=watch, daemon=True).start()


def serve(service: Service, listening: Listening, exports: Schedule | None) -> None:
    """Print the URL to join on standard output, and run until a signal comes."""
    listener = _bind(listening.host, listening.port)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listening.host, listening.host)
    address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    url = listening.public_url or f"{'https' if listening.tls_cert else 'http'}://{address}"
    join_url = f"{url.rstrip('/')}/#{service.key.fingerprint}"
    config = uvicorn.Config(
        _app(service),
        ws="websockets-sansio",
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
        _stop_when_stdin_closes(server)

    async def run() -> None:
        async with service.running():
            await service.write(progress.set_public_url, url.rstrip("/"))
            print(f"Volunteers can join with: beggar join '{join_url}'", flush=True)
            log.info("The scoreboard is at %s", url)
            exporting = exports and asyncio.create_task(exports.run())
            await server.serve([listener])
            if exporting:
                exporting.cancel()

    gc.freeze()  # or each full collection, and the exit, would sweep all of numba's objects
    asyncio.run(run())
    log.info("Stopped.")
