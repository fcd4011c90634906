"""A running coordinator, less its network: the store, the queue of results, and the background chores."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from random import SystemRandom
from typing import NamedTuple, ParamSpec, TypeVar

from beggar.cli_support import heartbeat
from beggar.errors import BeggarError
from beggar.protocol.keys import Key
from beggar_coordinator.kinds.registry import KINDS
from beggar_coordinator.leasing.lengthening import BACKLOG
from beggar_coordinator.leasing.rehearsal import rehearse
from beggar_coordinator.reports.standing import first_standing
from beggar_coordinator.results import auditing, settling
from beggar_coordinator.results.pool import ReplayPool
from beggar_coordinator.results.queue import ResultQueue
from beggar_coordinator.settings import Settings
from beggar_coordinator.software.offered import OfferedWheels
from beggar_coordinator.software.wheel import own_wheel
from beggar_coordinator.store import clock, erasing, packing, project
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.database import Store, StoreError
from beggar_coordinator.store.project import Pulse

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

_RETRY_SECONDS = 5.0
_CROWDED = 5  # times the usual length of a unit
_REST_AFTER_AUDIT = 4  # times as long as it took
_REST_AFTER_TIDYING = 2  # likewise; an operator's command needs the lock too
_REST_AFTER_ERASING = 500  # likewise; it holds up every write, and anyone with a key can call for it


class Chore(NamedTuple):
    """Something that the server does again and again."""

    task: str  # in words that follow "Could not"
    step: Callable[[], Awaitable[bool | None]]  # it returns whether it has more to do at once
    idle_seconds: float

    async def repeat(self) -> None:
        while True:
            try:
                if not await self.step():
                    await asyncio.sleep(self.idle_seconds)
            except Exception as error:
                if not isinstance(error, StoreError):  # which is logged already
                    is_bug = not isinstance(error, BeggarError)
                    log.error("Could not %s, and will try again: %s", self.task, error, exc_info=is_bug)
                await asyncio.sleep(_RETRY_SECONDS)


async def _and_rest(tidying: Awaitable[T]) -> T:
    began = time.monotonic()
    outcome = await tidying
    await asyncio.sleep(min(_REST_AFTER_TIDYING * (time.monotonic() - began), 1))
    return outcome


def _try_as_a_newcomer(store: Store, key: Key, settings: Settings, now: float) -> None:
    with store.savepoint(keep=False):
        first_standing(store, key, rehearse(store, settings, now), now)


def _set_pulse(store: Store, pulse: Pulse, now: float) -> None:
    clock.follow(store, now)
    project.set_pulse(store, pulse, now)


class Service:
    def __init__(self, key: Key, store: Store, settings: Settings, pool: ReplayPool) -> None:
        self.key, self.settings, self.store = key, settings, Access(store)
        self.results = ResultQueue(self.store, settings, pool)
        self.wheel, self._database = own_wheel(), store.path
        self.offered = self.wheel and OfferedWheels(self.wheel, Path(store.path).parent)
        self._pool, self._chance = pool, SystemRandom()
        self._chore_thread, self._public_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._online: Sized = ()
        self._packed_to = packing.BEGINNING
        self._noted: tuple[Pulse | None, float] = None, 0.0

    @property
    def lengthening(self) -> float:
        """How many times as long as usual a unit is made now."""
        return self.results.lengthening.factor(self.results.waiting, time.monotonic())

    @property
    def pulse(self) -> Pulse:
        return Pulse(len(self._online), self._pool.verifiers, round(self.lengthening, 1))

    @property
    def problem(self) -> str | None:
        """Why it is not doing its job, if it is not, in words that the public may see."""
        return self.store.health.problem(time.monotonic()) or self.results.problem

    async def for_the_public(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run an anonymous caller's work on the one thread kept for it, so that it cannot starve units."""
        return await asyncio.wrap_future(self._public_thread.submit(work, *args, **kwargs))

    async def _prepare(self) -> bool:
        """Do a step of the coordinator's own work for each kind of campaign, such as sampling."""
        has_worked = False
        for kind in KINDS.values():
            if prepare := await self.store.read(kind.next_preparation):
                await self.store.write(await asyncio.wrap_future(self._chore_thread.submit(prepare)))
                has_worked = True
        return has_worked

    async def _audit(self) -> bool:
        if self.results.waiting >= BACKLOG:  # replay needs the core
            return False
        own = await self.store.write(auditing.next_own_audit, self.settings, self._chance, time.time())
        if own is None:
            return False
        began = time.monotonic()
        found = await asyncio.wrap_future(self._chore_thread.submit(own.search))
        await self.store.write(auditing.finish_own_audit, own, found, time.time())
        await asyncio.sleep(min(_REST_AFTER_AUDIT * (time.monotonic() - began), 10))
        return True

    async def _pack(self) -> bool:
        place = await _and_rest(self.store.write(settling.pack_some, self._packed_to, time.time()))
        self._packed_to = place or packing.BEGINNING
        return bool(place)

    async def _settle(self) -> bool:
        return await _and_rest(self.store.write(settling.settle_some, time.time()))

    async def _erase(self) -> None:
        if await self.store.read(erasing.is_due):
            began = time.monotonic()
            try:
                await asyncio.wrap_future(self._chore_thread.submit(erasing.erase, self._database))
            except StoreError as error:
                log.error("Could not erase forgotten names from the files, and will try again: %s", error)
            await asyncio.sleep(_REST_AFTER_ERASING * (time.monotonic() - began))

    async def _watch_load(self) -> None:
        if self.lengthening >= _CROWDED:
            self._pool.expect_load()

    async def _note_pulse(self) -> None:
        noted, when = self._noted
        if noted != (pulse := self.pulse) or abs(time.time() - when) >= project.PULSE_SECONDS:
            await self.store.write(_set_pulse, pulse, time.time())
            self._noted = pulse, time.time()

    async def _check_health(self) -> None:
        with suppress(StoreError):  # the store has noted it
            await self.store.write(_try_as_a_newcomer, self.key, self.settings, time.time())
        if not self.problem:
            heartbeat.beat()

    def _chores(self) -> list[Chore]:
        return [
            Chore("judge results", self.results.run, 0),
            Chore("read the inbox", self.results.follow_inbox, 2),
            Chore("prepare a campaign", self._prepare, 0.5),
            Chore("audit", self._audit, 0.5),
            Chore("watch the load", self._watch_load, 1),
            Chore("pack units", self._pack, settling.PACKING_SECONDS),
            Chore("settle units", self._settle, 2),
            Chore("erase forgotten names", self._erase, 2),
            Chore("note that the server is running", self._note_pulse, 1),
            Chore("check the database", self._check_health, project.PULSE_SECONDS),
        ]

    @asynccontextmanager
    async def running(self, online: Sized, more_chores: Sequence[Chore] = ()) -> AsyncIterator[None]:
        """`online` holds the connected machines."""
        self._online = online
        with closing(self.store):
            async with self._pool.running():
                # These come before anyone is told that the server is up.
                await self.store.write(clock.resume, time.time())
                await self._note_pulse()
                await self._check_health()
                tasks = [asyncio.create_task(chore.repeat()) for chore in (*self._chores(), *more_chores)]
                try:
                    yield
                finally:
                    for task in tasks:
                        task.cancel()
                    await asyncio.gather(*tasks, return_exceptions=True)
                    with suppress(StoreError):
                        await self.store.write(project.set_pulse, None, time.time())
