"""A process that replays tasks from the broker. It has neither the database nor the signing key."""

import asyncio
import logging
import signal
from contextlib import suppress

from aio_pika import Message
from aio_pika.abc import AbstractChannel, AbstractIncomingMessage, AbstractQueue

from beggar.cli_support import heartbeat
from beggar_coordinator.results import wire
from beggar_coordinator.results.broker.connection import LOST, SET_ASIDE, BrokerConnection, end
from beggar_coordinator.results.pool import LocalPool
from beggar_coordinator.results.replay import warm_up

log = logging.getLogger(__name__)
_SET_ASIDE_KEPT = 1000
_FINISH_SECONDS = 5.0


class _Verifier:
    def __init__(self, threads: int) -> None:
        self._threads, self._prefetch = LocalPool(threads), 2 * threads
        self._consuming: tuple[AbstractQueue, str] | None = None
        self._in_hand = 0

    async def start(self, channel: AbstractChannel, tasks: AbstractQueue) -> None:
        async def take(message: AbstractIncomingMessage) -> None:
            self._in_hand += 1
            try:
                await self._handle(channel, message)
                await message.ack()
            except LOST:
                pass  # the broker gives it to another
            except Exception:
                log.exception("Could not answer a task.")
                await message.reject()  # the coordinator sends it again
            finally:
                self._in_hand -= 1

        await channel.declare_queue(SET_ASIDE, durable=True, arguments={"x-max-length": _SET_ASIDE_KEPT})
        await channel.set_qos(prefetch_count=self._prefetch)
        self._consuming = tasks, await tasks.consume(take)

    async def finish(self) -> None:
        """Take no more, and answer those in hand, so that they do not count as failures."""
        with suppress(*LOST):
            async with asyncio.timeout(_FINISH_SECONDS):
                if self._consuming:
                    await self._consuming[0].cancel(self._consuming[1])
                while self._in_hand:
                    await asyncio.sleep(0.01)

    async def _handle(self, channel: AbstractChannel, message: AbstractIncomingMessage) -> None:
        if message.reply_to:
            answer, queue = await self._answer(message), message.reply_to
        else:
            answer, queue = message.body, SET_ASIDE
            log.error(
                "Moved a message from no coordinator to the queue %s.", queue, extra={"event": "set_aside"}
            )
        reply = Message(answer, correlation_id=message.correlation_id)
        await channel.default_exchange.publish(reply, queue, mandatory=False)

    async def _answer(self, message: AbstractIncomingMessage) -> bytes:
        if message.redelivered:  # it may be what killed the last one, so the coordinator must count the tries
            return wire.pack_answer("a verifier stopped while it held this result")
        try:
            task = wire.unpack_task(message.body)
            answer = wire.pack_answer(await self._threads.replay(task))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"[:300]
            log.error("Could not replay a task: %s", cause, extra={"event": "replay_failed"})
            return wire.pack_answer(cause)
        log.debug("Replayed unit %s.", task.unit.id, extra={"event": "replayed", "unit": task.unit.id})
        return answer


async def run(url: str, threads: int) -> None:
    """Until a signal comes."""
    broker, verifier, stopping = BrokerConnection(url), _Verifier(threads), asyncio.Event()
    loop = asyncio.get_running_loop()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: loop.call_soon_threadsafe(stopping.set))
    await broker.check_login()
    warm_up()
    keeping = asyncio.create_task(broker.keep(verifier.start, lambda _: heartbeat.beat()))
    await stopping.wait()
    await asyncio.gather(verifier.finish(), return_exceptions=True)
    await end(keeping)
    log.info("Stopped.", extra={"event": "stopped"})
