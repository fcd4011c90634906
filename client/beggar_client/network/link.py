"""Staying connected to a coordinator. The link does the I/O, and a `Speaker` decides what is said."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol

from beggar.errors import BeggarError
from beggar.protocol.keys import fingerprint
from beggar.protocol.messages import Message, Receipt, Welcome
from beggar_client.network.address import Address
from beggar_client.network.background import in_background
from beggar_client.network.connection import Connection, Identity, open_connection
from beggar_client.network.dialling import OfflineError
from beggar_client.network.http import coordinator_behind
from beggar_client.network.retries import Retries

_POLL_SECONDS = 0.5  # for messages that fall due with time


class Route(NamedTuple):
    """Who connects, and how. A change to either takes a new connection."""

    identity: Identity
    proxy: str


class Speaker(Protocol):
    """The volunteer's side of the protocol. A `pin` is the fingerprint of a coordinator's key."""

    def route(self) -> Route: ...

    def known_pin(self, url: str) -> str | None: ...

    def resume(self, pin: str) -> None:
        """Take up this coordinator's units from last time."""

    def hello_fields(self, pin: str | None, identity: Identity) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The hello's `holding` and `changed`."""

    def connected(self, url: str, pin: str, identity: Identity, welcome: Welcome, is_local: bool) -> None: ...

    def disconnected(self, url: str, offline: OfflineError) -> None: ...

    def to_send(self, now: float) -> list[Message]: ...

    def received(self, message: Message, now: float) -> None: ...


class Link:
    def __init__(self, speaker: Speaker) -> None:
        self.is_online = False
        self._speaker = speaker
        self._woken = asyncio.Event()
        self._retries = Retries(has_worked=False)
        self._pin: str | None = None

    def wake(self) -> None:
        """There may be something to send."""
        self._woken.set()

    async def run(self, address: Address, is_local: bool) -> None:
        """A local coordinator is neither pinned nor remembered."""
        known = self._speaker.known_pin(address.url)
        self._pin, self._retries.has_worked = address.fingerprint or known, is_local or bool(known)
        if self._pin:
            self._speaker.resume(self._pin)
        while True:
            began, route = time.monotonic(), self._speaker.route()
            try:
                await self._hold_connection(address, route, is_local)
            except OfflineError as offline:
                self._retries.note_failure(time.monotonic() - began)
                self._retries.has_worked |= bool(offline.code)
                if (
                    not offline.retry
                    and (named := await self._follow_export(address, route.proxy)) != address
                ):
                    address = named
                else:
                    await self._wait_to_retry(address, offline)

    async def _follow_export(self, address: Address, proxy: str) -> Address:
        """A new URL that takes no websocket may be that of an export, which names its coordinator."""
        if self._retries.has_worked or self._retries.failures > 1:
            return address
        named = await in_background(partial(coordinator_behind, address, proxy))
        self._pin = self._pin or self._speaker.known_pin(named.url) or named.fingerprint
        return named

    async def _wait_to_retry(self, address: Address, offline: OfflineError) -> None:
        if self._retries.should_give_up:
            verdict = ", so it is no Beggar coordinator" if offline.is_other_server else ""
            raise BeggarError(f"cannot join {address.url}: {offline}{verdict}") from None
        self._speaker.disconnected(address.url, offline)
        route, retry_at = self._speaker.route(), time.monotonic() + self._retries.delay(offline.retry)
        while (left := retry_at - time.monotonic()) > 0 and route == self._speaker.route():
            await self._sleep_until_woken(left)

    async def _hold_connection(self, address: Address, route: Route, is_local: bool) -> None:
        """Return when the route changes."""
        speaker, identity = self._speaker, route.identity
        async with open_connection(address, identity, "none" if is_local else route.proxy) as connection:
            holding, changed = speaker.hello_fields(self._pin, identity)
            welcome = await connection.greet(self._pin, holding, changed=changed)
            self._pin, self._retries.has_worked = fingerprint(connection.coordinator), True
            speaker.connected(address.url, self._pin, identity, welcome, is_local)
            self.is_online = True
            try:
                await self._exchange(connection, route)
            finally:
                self.is_online = False

    async def _exchange(self, connection: Connection, route: Route) -> None:
        incoming = self._listen(connection)
        try:
            while route == self._speaker.route():
                if incoming.done():
                    received, incoming = incoming.result(), self._listen(connection)
                    if received:
                        self._speaker.received(received, time.monotonic())
                    if isinstance(received, Receipt):
                        self._retries.failures = 0
                for message in self._speaker.to_send(time.monotonic()):
                    await connection.send(message)
                await self._sleep_until_woken(_POLL_SECONDS)
        finally:
            incoming.cancel()
            await asyncio.gather(incoming, return_exceptions=True)

    def _listen(self, connection: Connection) -> asyncio.Task[Message | None]:
        incoming = asyncio.create_task(connection.receive())
        incoming.add_done_callback(lambda _: self.wake())
        return incoming

    async def _sleep_until_woken(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()
        self._woken.clear()
