"""The coordinator's threads and clock: the store, replay, chores, and the public's reads and submissions."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from random import SystemRandom
from typing import Concatenate, ParamSpec, TypeVar

from beggar.errors import BeggarError
from beggar.game.rules import UndecidedError
from beggar.protocol.codec import Envelope
from beggar.protocol.keys import Key
from beggar.protocol.messages import Receipt, Result, Unit
from beggar_coordinator import chores, judge, leases
from beggar_coordinator.replay import replay
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import campaigns, games, units
from beggar_coordinator.store.database import Store

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

_RETRY_SECONDS = 5.0
_IDLE_SECONDS = 0.5
_REST_AFTER_AUDIT = 4  # times as long as it took


def _replay_input(store: Store, unit_id: str) -> tuple[Unit, Result, int]:
    unit, (frame, _) = units.get(store, unit_id), units.from_inbox(store, unit_id)
    return (
        leases.as_message(store, unit),
        Envelope.of(frame).read(Result),
        games.least_listed(store, unit.campaign),
    )


def _report(task: str, error: Exception) -> None:
    log.error(
        "Could not %s, and will try again: %s", task, error, exc_info=not isinstance(error, BeggarError)
    )


class Service:
    def __init__(self, key: Key, store: Store, settings: Settings) -> None:
        self.key, self.settings = key, settings
        self._store, self._public_store, self._chance = store, Store(store.path), SystemRandom()
        self._store_thread, self._replay_thread, self._chore_thread = (
            ThreadPoolExecutor(1) for _ in range(3)
        )
        self._browse_thread, self._public_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._inbox: asyncio.Queue[str] = asyncio.Queue()
        self._receipts: dict[str, asyncio.Future[Receipt]] = {}

    async def _transact(self, work: Callable[[], T], writes: bool) -> T:
        def in_transaction() -> T:
            with self._store.transaction(writes):
                return work()

        return await asyncio.wrap_future(self._store_thread.submit(in_transaction))

    async def write(self, work: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._transact(lambda: work(self._store, *args, **kwargs), writes=True)

    async def read(self, work: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._transact(lambda: work(self._store, *args, **kwargs), writes=False)

    async def browse(self, work: Callable[Concatenate[Store, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Read on a connection of the public's own, so that no number of readers can hold up a unit."""

        def in_transaction() -> T:
            with self._public_store.transaction(writes=False):
                return work(self._public_store, *args, **kwargs)

        return await asyncio.wrap_future(self._browse_thread.submit(in_transaction))

    async def for_the_public(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.wrap_future(self._public_thread.submit(work, *args, **kwargs))

    def receipt(self, unit: str) -> Awaitable[Receipt]:
        """The receipt for a result in the inbox, once it has been replayed and judged."""
        if unit not in self._receipts:
            self._receipts[unit] = asyncio.get_running_loop().create_future()
            self._inbox.put_nowait(unit)
        return self._receipts[unit]

    async def _verify(self, unit: str) -> Receipt:
        if (judged := await self.read(units.get, unit)).state == "judged":
            return leases.receipt_for(judged)
        verdict = await asyncio.wrap_future(
            self._replay_thread.submit(replay, *await self.read(_replay_input, unit))
        )
        return await self.write(judge.judge, self.settings, unit, verdict, self._chance, time.time())

    async def _verify_inbox(self) -> None:
        while True:
            unit = await self._inbox.get()
            try:
                receipt = await self._verify(unit)
            except Exception as error:  # the result is safe in the inbox, whatever went wrong
                _report(f"judge unit {unit}", error)
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._inbox.put_nowait, unit)
            else:
                self._receipts.pop(unit).set_result(receipt)

    async def _sample(self) -> bool:
        if (due := await self.read(chores.needs_sample)) is None:
            return False
        campaign, sample = due
        try:
            sample = await asyncio.wrap_future(
                self._chore_thread.submit(chores.grow_sample, campaign.setup, sample)
            )
        except UndecidedError as error:
            log.error("Paused campaign %s: %s", campaign.id, error)
            await self.write(campaigns.set_paused, campaign.id, True)
        else:
            await self.write(campaigns.save_sample, campaign.id, sample)
        return True

    async def _audit(self) -> bool:
        own = await self.write(chores.next_own_audit, self.settings, self._chance, time.time())
        if own is None:
            return False
        began = time.monotonic()
        found = await asyncio.wrap_future(self._chore_thread.submit(own.search))
        await self.write(chores.finish_own_audit, own, found, time.time())
        await asyncio.sleep(min(_REST_AFTER_AUDIT * (time.monotonic() - began), 10))
        return True

    @staticmethod
    async def _repeat(task: str, chore: Callable[[], Awaitable[bool]]) -> None:
        while True:
            try:
                if not await chore():
                    await asyncio.sleep(_IDLE_SECONDS)
            except Exception as error:
                _report(task, error)
                await asyncio.sleep(_RETRY_SECONDS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for unit in await self.read(units.inbox):
            self.receipt(unit)
        loops = self._verify_inbox(), self._repeat("sample", self._sample), self._repeat("audit", self._audit)
        tasks = [asyncio.create_task(loop) for loop in loops]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._store_thread.shutdown()
            self._browse_thread.shutdown(cancel_futures=True)
            self._public_store.close()
            self._store.close()
