"""Staying connected to the broker, for the coordinator and its verifiers alike."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from urllib.parse import urlsplit

import aio_pika
from aio_pika.abc import AbstractChannel, AbstractConnection, AbstractQueue
from aio_pika.connection import make_url
from aiormq import exceptions

from beggar.errors import BeggarError

log = logging.getLogger(__name__)

# A new format or rule takes a new number, so that old and new verifiers can share a broker.
TASKS, SET_ASIDE = "beggar.replay.3", "beggar.set-aside"
LOST = OSError, exceptions.AMQPError, exceptions.ChannelInvalidStateError
_CONNECT_SECONDS, _RETRY_SECONDS, _LOOK_SECONDS = 10.0, 2.0, 1.0


async def end(keeping: asyncio.Task[None]) -> None:
    """Cancel until it takes: on Python 3.11, the library's timeouts can swallow a cancellation."""
    while keeping.cancel():
        await asyncio.wait([keeping], timeout=_RETRY_SECONDS)


class BrokerConnection:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._url, self.name = url, parts.netloc.rpartition("@")[2] + parts.path.rstrip("/")  # no password
        self._trouble = ""

    async def _connect(self) -> AbstractConnection:
        connection = aio_pika.Connection(make_url(self._url))
        try:
            await connection.connect(timeout=_CONNECT_SECONDS)
        except BaseException:
            await connection.close()  # or it would try to when collected, on any thread, and warn
            raise
        return connection

    def _cause(self, error: BaseException) -> str:
        if isinstance(error, exceptions.ProbableAuthenticationError | exceptions.AuthenticationError):
            return "it refused the user name or password"
        if isinstance(error, TimeoutError):
            return "it did not answer in time"
        return str(error.args[-1]) if error.args else "the connection was closed"

    async def check_login(self) -> None:
        """A wrong password will not mend itself. A broker that is down may yet start."""
        try:
            await (await self._connect()).close()
        except (exceptions.ProbableAuthenticationError, exceptions.AuthenticationError) as error:
            raise BeggarError(f"cannot use the broker at {self.name}: {self._cause(error)}") from None
        except LOST:
            pass

    async def _hold(
        self, start: Callable[[AbstractChannel, AbstractQueue], Awaitable[None]], look: Callable[[int], None]
    ) -> None:
        connection = await self._connect()
        try:
            channel = await connection.channel(publisher_confirms=False)  # a lost task is sent again
            # Durable, as RabbitMQ is dropping shared queues that are not. Its messages are not.
            tasks = await channel.declare_queue(TASKS, durable=True)
            await start(channel, tasks)
            log.info("Connected to the broker at %s.", self.name, extra={"event": "broker_connected"})
            self._trouble = ""
            while True:  # this fails if the queue is deleted, so that it is made again
                queue = await channel.declare_queue(TASKS, passive=True, timeout=_CONNECT_SECONDS)
                look(queue.declaration_result.consumer_count or 0)
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            with suppress(*LOST):
                await asyncio.wait_for(connection.close(), 1)

    async def keep(
        self,
        start: Callable[[AbstractChannel, AbstractQueue], Awaitable[None]],
        look: Callable[[int], None],
        lost: Callable[[], None] = lambda: None,
    ) -> None:
        """Call `start` on each new connection, and `look` every second with the number of verifiers."""
        while True:
            # In a task of its own, as the library cancels whoever waits on a connection that it closes.
            (error,) = await asyncio.gather(self._hold(start, look), return_exceptions=True)
            lost()
            if error and (cause := self._cause(error)) != self._trouble:
                self._trouble, event = cause, {"event": "broker_lost"}
                bug = None if isinstance(error, (*LOST, asyncio.CancelledError)) else error
                text = "No connection to the broker at %s, trying on: %s."
                log.warning(text, self.name, cause, exc_info=bug, extra=event)
            await asyncio.sleep(_RETRY_SECONDS)
