"""Step 2: take each result in the inbox through replay and the judge, and try again if that fails.

The inbox is the only durable state, so a restart loses nothing but time. A result that keeps failing is set
aside, so that it holds up no other. Its fault may be the machine's and pass, so it is never given up on.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable
from functools import lru_cache
from random import SystemRandom

from beggar.errors import BeggarError
from beggar.protocol.messages import Receipt, Result
from beggar.text import harmless
from beggar_coordinator.leasing import issuing
from beggar_coordinator.leasing.lengthening import Lengthening
from beggar_coordinator.reports import metrics
from beggar_coordinator.results import judge, receipts, salvage
from beggar_coordinator.results.pool import ReplayPool, UnansweredError, low_priority_threads
from beggar_coordinator.results.replay import ReplayTask
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import games, inbox, units
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.database import Store, StoreError, UnavailableError
from beggar_coordinator.store.units import State

log = logging.getLogger(__name__)

TRIES = 5
_RETRY_SECONDS = 2.0
_REST_SECONDS = (30, 3600)  # between tries of a result that is set aside: at first, and at most
_BUSY_SECONDS = (5.0, 600.0)  # the least and the most that a machine is asked to stay away


@lru_cache(maxsize=16)
def _least_listed(store: Store, campaign: int, _second: int) -> int:
    """Finding it scans the list. It only rises, and one that is too low costs a replay just some time."""
    return games.least_listed(store, campaign)


def _next_step(store: Store, unit_id: str) -> ReplayTask | Receipt:
    if not (unit := units.find(store, unit_id)):
        return receipts.receipt_for_unknown(unit_id)
    if unit.state == State.JUDGED:
        return receipts.receipt_for(unit)
    least_listed = _least_listed(store, unit.campaign, int(time.monotonic()))
    return ReplayTask(issuing.as_message(store, unit), inbox.frame(store, unit_id), least_listed)


class ResultQueue:
    def __init__(self, store: Access, settings: Settings, pool: ReplayPool) -> None:
        self._store, self._settings, self._pool = store, settings, pool
        self.lengthening = Lengthening(settings.unit_seconds)
        self._chance = SystemRandom()
        self._queue: asyncio.Queue[str] = asyncio.Queue()
        self._receipts: dict[str, asyncio.Future[Receipt]] = {}
        self._waiting_since: dict[str, float] = {}  # the oldest first; none of them is set aside
        self._failures: Counter[str] = Counter()
        self._resting: dict[str, float] = {}  # those that are set aside, each with the time of its next try
        self._stuck: set[str] = set()  # those that have been set aside since any replay last worked
        self._salvage_thread = low_priority_threads(1, "salvage")

    def add(self, unit: str) -> Awaitable[Receipt]:
        """Queue a result that is in the inbox, unless it is queued already. Its receipt comes when judged."""
        if unit not in self._receipts:
            self._receipts[unit] = asyncio.get_running_loop().create_future()
            self._enqueue(unit)
        return self._receipts[unit]

    async def salvage(self, volunteer: str, result: Result, is_refuted: bool = False) -> None:
        """List the best games of a result that will not be judged, or was refuted."""
        if plan := await self._store.read(salvage.plan, volunteer, result, is_refuted):
            found = await asyncio.wrap_future(self._salvage_thread.submit(plan.play))
            if found.games or found.loops:
                await self._store.write(plan.keep, found, time.time())

    @property
    def waiting(self) -> int:
        return len(self._waiting_since)

    @property
    def problem(self) -> str | None:
        """In words that the public may see."""
        return "results cannot be checked" if self._stuck else None

    def seconds_to_stay_away(self) -> float:
        """0 unless the backlog is long. It is about the wait of the oldest result, spread out by chance."""
        if self.waiting < self._settings.busy_backlog:
            return 0.0
        waited = time.monotonic() - next(iter(self._waiting_since.values()))
        least, most = _BUSY_SECONDS
        return round(min(most, max(least, waited) * self._chance.uniform(1, 2)))

    async def follow_inbox(self) -> None:
        """Take up what an earlier run left, what has rested, and what an operator has dealt with."""
        for unit in await self._store.read(inbox.every):
            self.add(unit)
        if resting := dict(self._resting):
            set_aside = {each.unit for each in await self._store.read(inbox.all_set_aside)}
            for unit, due in resting.items():
                if unit not in set_aside:
                    del self._failures[unit]
                if unit not in set_aside or due <= time.monotonic():
                    del self._resting[unit]
                    self._enqueue(unit)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as workers:
            for _ in range(self._pool.capacity):
                workers.create_task(self._work())

    def _enqueue(self, unit: str) -> None:
        self._waiting_since[unit] = time.monotonic()
        self._queue.put_nowait(unit)

    async def _replay_and_judge(self, unit: str) -> Receipt:
        step = await self._store.read(_next_step, unit)
        if not isinstance(step, ReplayTask):
            return step
        with metrics.replay_seconds.time():
            verdict = await self._pool.replay(step)
        if verdict.fault:
            await self.salvage(step.unit.volunteer, step.read_result(), is_refuted=True)
        receipt = await self._store.write(
            judge.judge, self._settings, unit, verdict, self._chance, time.time()
        )
        self._stuck.clear()
        metrics.results.labels(receipt.code).inc()
        event = {"event": "judged", "unit": unit, "volunteer": step.unit.volunteer, "code": receipt.code}
        log.debug("Unit %s: %s.", unit, receipt.code, extra=event | {"credit": str(receipt.credit)})
        return receipt

    async def _note_failure(self, unit: str, error: Exception) -> None:
        self._failures[unit] += 1
        cause = harmless(str(error) or type(error).__name__)[:300]
        event = {"event": "replay_failed", "unit": unit, "error": cause}
        if not isinstance(error, StoreError):  # which is logged already
            is_bug = self._failures[unit] == 1 and not isinstance(error, BeggarError)
            text = "Could not check unit %s, on try %s: %s"
            log.warning(text, unit, self._failures[unit], cause, exc_info=is_bug, extra=event)
        if (further_tries := self._failures[unit] - TRIES) < 0:
            return
        await self._store.write(inbox.set_aside, unit, cause, time.time())
        first, most = _REST_SECONDS
        self._resting[unit] = time.monotonic() + min(first * 2**further_tries, most)
        del self._waiting_since[unit]
        if not further_tries:
            self._stuck.add(unit)
            advice = "see `beggar-coordinator inbox list`"
            log.error("Set unit %s aside: %s.", unit, advice, extra=event | {"event": "set_aside"})

    async def _try(self, unit: str) -> bool:
        """Return whether it needs no try soon. The result is safe in the inbox, whatever goes wrong."""
        try:
            receipt = await self._replay_and_judge(unit)
        except (UnavailableError, UnansweredError):
            raise
        except Exception as error:
            await self._note_failure(unit, error)
            return unit in self._resting
        del self._waiting_since[unit], self._failures[unit]
        self.lengthening.note_judged(self.waiting, time.monotonic())
        self._stuck.discard(unit)
        self._receipts.pop(unit).set_result(receipt)
        return True

    async def _work(self) -> None:
        while True:
            unit = await self._queue.get()
            try:
                if await self._try(unit):
                    continue
            except StoreError:
                await asyncio.sleep(_RETRY_SECONDS)  # or the whole backlog would be replayed in vain
            except UnansweredError:
                pass
            # Jittered, so that results that failed together, as when a verifier died, are tried apart.
            pause = _RETRY_SECONDS * self._chance.uniform(0.5, 1.5)
            asyncio.get_running_loop().call_later(pause, self._queue.put_nowait, unit)
