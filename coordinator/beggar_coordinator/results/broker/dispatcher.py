"""The coordinator's end: it sends tasks to the verifiers, and takes their verdicts."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aio_pika import Message
from aio_pika.abc import AbstractChannel, AbstractIncomingMessage, AbstractQueue

from beggar.work.kind import Verdict
from beggar_coordinator.results import wire
from beggar_coordinator.results.broker.connection import TASKS, BrokerConnection, end
from beggar_coordinator.results.pool import UnansweredError
from beggar_coordinator.results.replay import ReplayTask

log = logging.getLogger(__name__)
_ANSWER_SECONDS = 120.0  # a new verifier may have to compile first


class Dispatcher:
    capacity = 256

    def __init__(self, url: str) -> None:
        self.verifiers: int | None = 0
        self._broker = BrokerConnection(url)
        self._channel: AbstractChannel | None = None
        self._reply_to = ""
        self._has_verifiers = asyncio.Event()
        self._answers: dict[str, asyncio.Future[bytes | None]] = {}  # None if the connection is lost

    async def replay(self, task: ReplayTask) -> Verdict:
        await self._has_verifiers.wait()
        ticket, channel = secrets.token_hex(8), self._channel
        self._answers[ticket] = asyncio.get_running_loop().create_future()
        # It expires in the queue when this stops waiting for it, so copies never pile up.
        message = Message(
            wire.pack_task(task), correlation_id=ticket, reply_to=self._reply_to, expiration=_ANSWER_SECONDS
        )
        body = None
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                if channel:
                    sending = channel.default_exchange.publish(message, TASKS, mandatory=False)
                    (sent,) = await asyncio.gather(sending, return_exceptions=True)
                    body = None if isinstance(sent, BaseException) else await self._answers[ticket]
        except TimeoutError:
            log.warning("No verifier answered for unit %s, so it is sent again.", task.unit.id)
        finally:
            del self._answers[ticket]
        if body is None:
            raise UnansweredError
        return wire.unpack_answer(body)

    def expect_load(self) -> None:
        """Verifiers are the operator's to add."""

    def _answer(self, ticket: str, body: bytes | None) -> None:
        if (answer := self._answers.get(ticket)) and not answer.done():
            answer.set_result(body)

    async def _on_answer(self, message: AbstractIncomingMessage) -> None:
        self._answer(message.correlation_id or "", message.body)

    async def _start(self, channel: AbstractChannel, _jobs: AbstractQueue) -> None:
        answers = await channel.declare_queue(f"beggar.verdicts.{secrets.token_hex(8)}", exclusive=True)
        await answers.consume(self._on_answer, no_ack=True)
        self._channel, self._reply_to, self.verifiers = channel, answers.name, None

    def _look(self, verifiers: int) -> None:
        if verifiers != self.verifiers:
            level, advice = (logging.INFO, "") if verifiers else (logging.WARNING, " Results wait for one.")
            event = {"event": "verifiers", "verifiers": verifiers}
            log.log(level, "Verifiers at the broker: %s.%s", verifiers, advice, extra=event)
        self.verifiers = verifiers
        (self._has_verifiers.set if verifiers else self._has_verifiers.clear)()

    def _lost(self) -> None:
        self._channel, self.verifiers = None, 0
        self._has_verifiers.clear()
        for ticket in self._answers:
            self._answer(ticket, None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._broker.check_login()
        keeping = asyncio.create_task(self._broker.keep(self._start, self._look, self._lost))
        try:
            yield
        finally:
            await end(keeping)
