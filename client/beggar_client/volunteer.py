"""The volunteer's loop: keep two units in hand, and send each result until it has a receipt."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from beggar.errors import BeggarError
from beggar.protocol.codec import ProtocolError
from beggar.protocol.keys import fingerprint
from beggar.protocol.messages import MAX_HELD_UNITS, Message, Receipt, Request, Result, Standing, Unit, Wait
from beggar_client.address import Address
from beggar_client.connection import Connection, OfflineError, open_connection
from beggar_client.home import Home
from beggar_client.news import News
from beggar_client.outbox import Outbox
from beggar_client.runner import Runner
from beggar_client.work import Work

log = logging.getLogger(__name__)

_UNITS_IN_HAND = 2  # the next one is here before the cores need it
_CHECKPOINT_SECONDS = 5.0
_ANSWER_SECONDS = 30.0
_GOODBYE_SECONDS = 1.0
_STEADY_SECONDS = 30.0  # a connection that lasted this long resets the backoff
_LONGEST_BACKOFF = 60.0
_LONGEST_WAIT = 3600.0  # whatever the coordinator asks
_FIRST_TRIES = 5  # a URL that has never worked is more likely mistyped than down


def backoff(failures: int) -> float:
    """Jittered, so that a fleet does not come back all at once."""
    return random.uniform(0.5, 1) * min(_LONGEST_BACKOFF, 2.0 ** min(failures - 1, 16))


class Volunteer:
    def __init__(self, home: Home, cores: int, wanted_units: int | None, remember: bool) -> None:
        """`remember` pins the coordinator's key and makes this the project to resume."""
        self.news = News(home.key.fingerprint)
        self.works: dict[str, Work] = {}
        self.runner = Runner(
            cores, lambda *done: self._soon(self._finish, *done), lambda e: self._soon(self.fail, e)
        )
        self._home, self._wanted_units, self._remember = home, wanted_units, remember
        self._loop = asyncio.get_running_loop()
        self._outbox: Outbox | None = None
        self._changed, self._stopping = asyncio.Event(), asyncio.Event()
        self._error: BaseException | None = None
        self._failures = 0
        self._is_online = False

    def _soon(self, callback: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, *arguments)

    def stop(self) -> None:
        self._stopping.set()

    def fail(self, error: BaseException) -> None:
        self._error = self._error or error
        self.stop()

    def _fail_with(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self.fail(error)

    async def run(self, address: Awaitable[Address]) -> None:
        tasks = [asyncio.create_task(self._stay_connected(address)), asyncio.create_task(self._save_often())]
        for task in tasks:
            task.add_done_callback(self._fail_with)
        try:
            await self._stopping.wait()
            await asyncio.to_thread(self.runner.close)
            await self._hand_back()
        finally:
            self._save()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if self._error:
            raise self._error

    # Work

    def _open_outbox(self, coordinator: str) -> None:
        self._outbox = Outbox(self._home.folder, coordinator)
        for work in self._outbox.load():
            log.info(
                "Resuming unit %s at %.0f%%.", work.unit.id, 100 * work.progress.searched / work.unit.count
            )
            self._take(work)

    def _take(self, work: Work) -> None:
        self.works[work.unit.id] = work
        if work.result is None:
            self.runner.add(work)

    def _finish(self, work: Work, result: Result) -> None:
        if work.unit.id in self.works and work.result is None:
            work.result = result
            self._save()
            self._changed.set()

    def _forget(self, work: Work) -> None:
        del self.works[work.unit.id]
        self.runner.drop(work)
        if self._outbox:
            self._outbox.remove(work)

    def _save(self) -> None:
        if self._outbox:
            for work in self.works.values():
                self._outbox.save(work)

    async def _save_often(self) -> None:
        while True:
            await asyncio.sleep(_CHECKPOINT_SECONDS)
            self._save()

    def _hand_back_unfinished(self) -> None:
        for work in self.works.values():
            if work.result is None:
                self._finish(work, self.runner.partial_result(work))

    async def _hand_back(self) -> None:
        """Claim what was searched and free the rest. Offline, the work stays on disk for the next start."""
        deadline = time.monotonic() + _GOODBYE_SECONDS
        while self.works and self._is_online and time.monotonic() < deadline:
            self._hand_back_unfinished()
            await asyncio.sleep(0.01)

    def _units_to_request(self) -> int:
        unfinished = sum(work.result is None for work in self.works.values())
        room = min(_UNITS_IN_HAND - unfinished, MAX_HELD_UNITS - len(self.works))
        if self._wanted_units is not None:
            room = min(room, self._wanted_units - self.news.credited_units - len(self.works))
        return 0 if self._stopping.is_set() else room

    # The connection

    async def _stay_connected(self, found: Awaitable[Address]) -> None:
        address = await found
        pin = address.fingerprint or self._home.memory.pins.get(address.url)
        has_worked = address.url in self._home.memory.pins or not self._remember
        if pin:
            self._open_outbox(pin)
        while True:
            began = time.monotonic()
            try:
                async with open_connection(address, self._home) as connection:
                    pin, has_worked = await self._greet(connection, address, pin), True
                    await self._converse(connection)
            except OfflineError as offline:
                self._failures = 1 if time.monotonic() - began > _STEADY_SECONDS else self._failures + 1
                has_worked |= bool(offline.code)
                if not has_worked and self._failures >= _FIRST_TRIES:
                    raise BeggarError(f"cannot join {address.url}: {offline}") from None
                if offline.code == "replaced":  # this home was copied from another machine's
                    self._home.become_new_machine()
                delay = min(offline.retry, _LONGEST_WAIT) + backoff(self._failures)
                self.news.went_offline(address.url, str(offline), delay)
            finally:
                self._is_online = False
            await asyncio.sleep(delay)

    async def _greet(self, connection: Connection, address: Address, pin: str | None) -> str:
        """Return the coordinator's fingerprint."""
        welcome = await asyncio.wait_for(connection.greet(address, pin, self.works), _ANSWER_SECONDS)
        coordinator, memory = fingerprint(connection.coordinator), self._home.memory
        if self._remember and (memory.last_joined, memory.pins.get(address.url)) != (
            address.url,
            coordinator,
        ):
            memory.last_joined, memory.pins[address.url] = address.url, coordinator
            self._home.save()
        if self._outbox is None:
            self._open_outbox(coordinator)
        for work in [self.works[unit] for unit in set(welcome.drop) & self.works.keys()]:
            if work.result is None:
                log.info("Dropped unit %s, which the coordinator no longer needs.", work.unit.id)
                self._forget(work)
        self._is_online = True
        self.news.went_online(address.url, coordinator)
        return coordinator

    async def _converse(self, connection: Connection) -> None:
        sent: set[str] = set()
        requested, not_before = 0, 0.0
        incoming = asyncio.create_task(connection.receive())
        incoming.add_done_callback(lambda _: self._changed.set())
        try:
            while True:
                self._changed.clear()
                if incoming.done():
                    message, incoming = incoming.result(), asyncio.create_task(connection.receive())
                    incoming.add_done_callback(lambda _: self._changed.set())
                    if isinstance(message, Unit | Wait):
                        if not requested:
                            raise ProtocolError("out_of_order", f"no {message.kind} was asked for")
                        requested -= 1
                    if isinstance(message, Wait):
                        not_before = time.monotonic() + min(max(message.seconds, 0.1), _LONGEST_WAIT)
                    elif isinstance(message, Receipt):
                        not_before = 0.0  # a lease has come free
                    self._handle(message)
                sent &= self.works.keys()
                for work in [work for work in self.works.values() if work.unit.id not in sent]:
                    if work.result:
                        sent.add(work.unit.id)
                        await connection.send(work.result)
                while requested < self._units_to_request() and time.monotonic() >= not_before:
                    requested += 1
                    await connection.send(Request())
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.5):
                        await self._changed.wait()
        finally:
            incoming.cancel()
            await asyncio.gather(incoming, return_exceptions=True)

    def _handle(self, message: Message | None) -> None:
        if isinstance(message, Unit) and message.id not in self.works:
            self.news.waiting = ""
            self._take(Work(message))
        elif isinstance(message, Wait):
            self.news.told_to_wait(message.reason)
        elif isinstance(message, Standing):
            self.news.got_standing(message)
        elif isinstance(message, Receipt) and (work := self.works.get(message.unit)) and work.result:
            self._forget(work)
            self._failures = 0
            self.news.got_receipt(message, work.result)
            if self._wanted_units is not None and self.news.credited_units >= self._wanted_units:
                self.stop()
