"""Staying connected: asking for units, and sending each result until it has a receipt."""

import asyncio
import logging
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from beggar.errors import BeggarError
from beggar.protocol.codec import ProtocolError
from beggar.protocol.keys import fingerprint
from beggar.protocol.messages import AskLeaders, Leaders, Message, Receipt, Request, Standing, Unit, Wait
from beggar_client.address import Address
from beggar_client.connection import Connection, Identity, OfflineError, open_connection
from beggar_client.home import Home
from beggar_client.news import News
from beggar_client.preferences import Settings
from beggar_client.stock import Stock
from beggar_client.web import coordinator_behind
from beggar_client.work import Work

log = logging.getLogger(__name__)

_STEADY_SECONDS = 30.0  # a connection that lasted this long resets the backoff
_LONGEST_BACKOFF = 60.0
_LONGEST_WAIT = 3600.0  # whatever the coordinator asks
_FIRST_TRIES = 5  # a URL that has never worked is more likely mistyped than down
_LEADERS_SECONDS = 3.0


def backoff(failures: int) -> float:
    """Jittered, so that a fleet does not come back all at once."""
    return random.uniform(0.5, 1) * min(_LONGEST_BACKOFF, 2.0 ** min(failures - 1, 16))


async def _in_background(work: Callable[[], Address]) -> Address:
    """On a thread that quitting does not wait for."""
    done: Future[Address] = Future()
    done.set_running_or_notify_cancel()
    threading.Thread(target=lambda: done.set_result(work()), daemon=True).start()
    return await asyncio.wrap_future(done)


class Link:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        stock: Stock,
        news: News,
        units_wanted: Callable[[], int],
        on_receipt: Callable[[], None],
    ) -> None:
        self.is_online = False
        self.wants_leaders = False
        self._home, self._settings, self._stock, self._news = home, settings, stock, news
        self._units_wanted, self._on_receipt = units_wanted, on_receipt
        self._woken = asyncio.Event()
        self._failures = 0
        self._pin: str | None = None
        self._requested, self._next_request = 0, 0.0

    def wake(self) -> None:
        """There may be something to send."""
        self._woken.set()

    def _greeting_settings(self) -> tuple[str, str, str]:
        """A change to one of these takes a new connection."""
        preferences = self._settings.current
        return preferences.name, preferences.team, preferences.proxy

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()
        self._woken.clear()

    async def run(self, address: Address, is_local: bool) -> None:
        """A local coordinator is neither pinned nor remembered."""
        self._pin = address.fingerprint or self._home.memory.pins.get(address.url)
        has_worked = is_local or address.url in self._home.memory.pins
        if self._pin:
            self._stock.open_outbox(self._pin)
        while True:
            began, greeting = time.monotonic(), self._greeting_settings()
            name, team, proxy = greeting
            identity = Identity(self._home.key, self._home.machine, name, team)
            try:
                async with open_connection(address, identity, "none" if is_local else proxy) as connection:
                    await self._greet(connection, is_local)
                    has_worked = True
                    await self._converse(connection, greeting)
            except OfflineError as offline:
                self.is_online = False
                self._failures = 1 if time.monotonic() - began > _STEADY_SECONDS else self._failures + 1
                has_worked |= bool(offline.code)
                if not has_worked and self._failures == 1:  # it may be the URL of an export
                    named = await _in_background(partial(coordinator_behind, address, proxy))
                    if named != address:
                        address, self._pin = (
                            named,
                            self._pin or self._home.memory.pins.get(named.url) or named.fingerprint,
                        )
                        continue
                if not has_worked and self._failures >= _FIRST_TRIES:
                    raise BeggarError(f"cannot join {address.url}: {offline}") from None
                if offline.code == "replaced":  # this home was copied from another machine's
                    self._home.become_new_machine()
                delay = min(offline.retry, _LONGEST_WAIT) + backoff(self._failures)
                self._news.went_offline(address.url, str(offline))
                retry_at = time.monotonic() + delay
                while (left := retry_at - time.monotonic()) > 0 and greeting == self._greeting_settings():
                    await self._pause(left)
            finally:
                self.is_online = False

    async def _greet(self, connection: Connection, is_local: bool) -> None:
        identity, url, memory = connection.identity, connection.address.url, self._home.memory
        profile, told = {"name": identity.name, "team": identity.team}, memory.told.get(self._pin or "", {})
        changed = tuple(field for field, text in profile.items() if text != told.get(field, ""))
        welcome = await connection.greet(self._pin, self._stock.works, changed)
        self._pin, before = fingerprint(connection.coordinator), memory.model_copy(deep=True)
        memory.told[self._pin] = profile
        if not is_local:
            memory.last_joined, memory.pins[url] = url, self._pin
        if memory != before:
            self._home.save()
        self._stock.open_outbox(self._pin)
        for work in self._stock.unfinished:
            if work.unit.id in welcome.drop:
                log.info("Dropped unit %s, which the coordinator no longer needs.", work.unit.id[:8])
                self._stock.forget(work)
        self.is_online = True
        self._news.went_online(url)

    def _listen(self, connection: Connection) -> asyncio.Task[Message | None]:
        incoming = asyncio.create_task(connection.receive())
        incoming.add_done_callback(lambda _: self.wake())
        return incoming

    async def _converse(self, connection: Connection, greeting: tuple[str, str, str]) -> None:
        sent: set[str] = set()
        self._requested, self._next_request, next_leaders = 0, 0.0, 0.0
        incoming = self._listen(connection)
        try:
            while greeting == self._greeting_settings():
                if incoming.done():
                    message, incoming = incoming.result(), self._listen(connection)
                    self._handle(message)
                sent &= self._stock.works.keys()
                for work in list(self._stock.works.values()):
                    if work.result and work.unit.id not in sent:
                        sent.add(work.unit.id)
                        await connection.send(work.result)
                while self._requested < self._units_wanted() and time.monotonic() >= self._next_request:
                    self._requested += 1
                    await connection.send(Request())
                if self.wants_leaders and time.monotonic() >= next_leaders:
                    next_leaders = time.monotonic() + _LEADERS_SECONDS
                    await connection.send(AskLeaders())
                await self._pause(0.5)
        finally:
            incoming.cancel()
            await asyncio.gather(incoming, return_exceptions=True)

    def _handle(self, message: Message | None) -> None:
        works = self._stock.works
        if isinstance(message, Unit | Wait):
            if not self._requested:
                raise ProtocolError("out_of_order", f"no {message.kind} was asked for")
            self._requested -= 1
        if isinstance(message, Unit) and message.id not in works:
            self._news.waiting = ""
            self._stock.take(Work(message))
        elif isinstance(message, Wait):
            self._next_request = time.monotonic() + min(max(message.seconds, 0.1), _LONGEST_WAIT)
            self._news.told_to_wait(message.reason)
        elif isinstance(message, Standing):
            self._news.got_standing(message)
        elif isinstance(message, Leaders):
            self._news.leaders = message
        elif isinstance(message, Receipt) and (work := works.get(message.unit)) and work.result:
            self._stock.forget(work)
            self._failures, self._next_request = 0, 0.0  # a lease has come free
            self._news.got_receipt(message, work.result)
            self._on_receipt()
