"""The HTTP side of a connection, which no number of idle or stalled callers may use to stop the server."""

import asyncio
import json
import logging
import math
import sys
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

log = logging.getLogger(__name__)

REQUEST_SECONDS = 10  # for the whole of a request to arrive
_SPARE_FILES = 64  # for the database, the compile cache and child processes
_FULL_SECONDS = 15.0  # for which /health fails after a connection was turned away
_QUIET_SECONDS = 300.0  # between log lines


def _raise_file_limit() -> float:
    """Return the new limit. A process usually starts with leave for only 1,024 open files."""
    if sys.platform == "win32":
        return math.inf
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, hard if hard > 0 else 2**16), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


class OpenFiles:
    """The process's allowance of open files. Each connection takes one, and must leave some to spare."""

    def __init__(self) -> None:
        self._limit = _raise_file_limit()
        self._refused_at = self._logged_at = -math.inf

    def admit(self, descriptor: int) -> bool:
        """A new descriptor is the lowest that is free, so it tells how many are in use."""
        if descriptor < self._limit - _SPARE_FILES:
            return True
        self._refused_at = time.monotonic()
        if self._refused_at - self._logged_at >= _QUIET_SECONDS:
            self._logged_at = self._refused_at
            text = "Turning connections away, as only %s files may be open: raise `ulimit -n` or LimitNOFILE."
            log.error(text, self._limit, extra={"event": "too_many_connections"})
        return False

    @property
    def problem(self) -> str | None:
        return (
            "there are too many connections" if time.monotonic() - self._refused_at < _FULL_SECONDS else None
        )


class Http(H11Protocol):
    """uvicorn's protocol, which by itself accepts any number of callers, and waits on each for ever."""

    def __init__(self, files: OpenFiles, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._files = files
        self._request_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self._files.admit(transport.get_extra_info("socket").fileno()):
            self._time_request()
        else:
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", str(self._files.problem))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._time_request()

    def handle_events(self) -> None:
        super().handle_events()
        self._time_request()

    def _time_request(self) -> None:
        """Have the timer run just while a request is awaited. A websocket has left `connections`."""
        is_awaited = self in self.connections and self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        if is_awaited and not self._request_timer:
            refusal = HTTPStatus.REQUEST_TIMEOUT, "too_slow", f"a request must arrive in {REQUEST_SECONDS} s"
            self._request_timer = self.loop.call_later(REQUEST_SECONDS, self._refuse, *refusal)
        elif self._request_timer and not is_awaited:
            self._request_timer.cancel()
            self._request_timer = None

    def _refuse(self, status: HTTPStatus, code: str, reason: str) -> None:
        if not self.transport.is_closing() and self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            body = json.dumps({"error": reason, "code": code})
            head = f"HTTP/1.1 {status.value} {status.phrase}", "Connection: close", "Retry-After: 10"
            about_body = "Content-Type: application/json", f"Content-Length: {len(body)}"
            self.transport.write("\r\n".join((*head, *about_body, "", body)).encode())
        self.transport.close()
