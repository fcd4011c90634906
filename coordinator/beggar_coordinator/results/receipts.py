"""Step 5: tell a machine what became of each result, and where its volunteer now stands."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress
from typing import Protocol

from beggar.protocol.keys import Key
from beggar.protocol.messages import Code, Message, Receipt
from beggar_coordinator.reports.standing import standing
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.database import StoreError
from beggar_coordinator.store.units import Lease


class Outlet(Protocol):
    """The way back to a machine."""

    key: Key  # the coordinator's

    async def send(self, message: Message) -> None: ...

    async def hang_up_on_failure(self, work: Awaitable[None]) -> None:
        """Await the work. If it fails, tell the machine why, and close the connection."""


def receipt_for(unit: Lease) -> Receipt:
    return Receipt(unit=unit.id, credit=unit.credit, code=unit.code, reason=unit.reason)


def receipt_for_unknown(unit: str) -> Receipt:
    reason = "no such unit is on record: it has settled, is newer than a restored backup, or was never leased"
    return Receipt(unit=unit, credit=0, code=Code.UNKNOWN_UNIT, reason=reason)


class Receipts:
    """The receipts owed to one connection. If one is lost, the machine sends its result again."""

    def __init__(self, store: Access, volunteer: str, outlet: Outlet) -> None:
        self._store, self._volunteer, self._outlet = store, volunteer, outlet
        self._owed: dict[str, asyncio.Task[None]] = {}  # by unit
        self._sent_twice: set[str] = set()  # while they waited for their verdict

    def send_when_judged(self, unit: str, judged: Awaitable[Receipt]) -> None:
        if unit in self._owed:
            self._sent_twice.add(unit)
        else:
            self._owed[unit] = asyncio.create_task(self._send_or_hang_up(unit, judged))

    def close(self) -> None:
        for task in self._owed.values():
            task.cancel()

    async def _send_or_hang_up(self, unit: str, judged: Awaitable[Receipt]) -> None:
        """A task that is cancelled before it starts then leaves no coroutine that was never awaited."""
        await self._outlet.hang_up_on_failure(self._send(unit, judged))

    async def _send(self, unit: str, judged: Awaitable[Receipt]) -> None:
        receipt = await asyncio.shield(judged)  # another connection may be waiting for it too
        del self._owed[unit]
        await self._outlet.send(receipt)
        if unit in self._sent_twice:
            self._sent_twice.remove(unit)
            await self._outlet.send(receipt.again())
        with suppress(StoreError):  # the next receipt brings another
            message = await self._store.read(standing, self._outlet.key, self._volunteer, unit, time.time())
            await self._outlet.send(message)
