"""The thread that owns the server's connection. Calls are run in groups, each with one commit and flush."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from beggar_coordinator.store.database import DamagedError, Store, UnavailableError

# A group takes urgent calls for this long, and then others for as long, so that neither kind starves.
_TURN_SECONDS = 0.04
_CROWDED_SHARE = 0.1  # of their turn, for the others, while urgent calls are left over
# A commit costs as much as ten calls. So after a group of several, the next is given time to gather.
_SEVERAL, _GATHERING_SECONDS = 3, 0.01


@dataclass
class _Call:
    """A function waiting for its turn on the database, and then its outcome."""

    work: Callable[[], Any]
    writes: bool
    answer: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None


def _answer(group: list[_Call]) -> None:
    for call in group:
        if call.answer.cancelled():
            continue
        if call.error:
            call.answer.set_exception(call.error)
        else:
            call.answer.set_result(call.value)


class StoreWorker:
    """The database's thread. Each call is atomic, and is answered only once it has been committed."""

    def __init__(self, store: Store) -> None:
        self._store, self._is_closing = store, False
        self._urgent, self._ordinary = deque[_Call](), deque[_Call]()
        self._wake = threading.Event()
        store.run("PRAGMA temp_store = MEMORY")  # or each call's undo log would go through a file
        self._thread = threading.Thread(target=self._work, name="store", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[[], Any], writes: bool, is_urgent: bool = False) -> asyncio.Future[Any]:
        call = _Call(work, writes, asyncio.get_running_loop().create_future())
        (self._urgent if is_urgent else self._ordinary).append(call)
        self._wake.set()
        return call.answer

    def close(self) -> None:
        """Finish what was submitted first."""
        self._is_closing = True
        self._wake.set()
        self._thread.join()
        self._store.close()

    def _do(self, call: _Call) -> None:
        try:
            with self._store.savepoint() if call.writes else self._store.explained():
                call.value = None if call.answer.cancelled() else call.work()
        except Exception as error:
            if isinstance(error, UnavailableError | DamagedError) or not self._store.in_transaction:
                raise  # the whole transaction is lost, or cannot be trusted
            call.error = error

    def _take_turns(self, writes: bool) -> Iterator[_Call]:
        """A transaction that began by reading does not write."""
        for calls in (self._urgent, self._ordinary):
            is_crowded = calls is self._ordinary and bool(self._urgent)
            end = time.monotonic() + _TURN_SECONDS * (_CROWDED_SHARE if is_crowded else 1)
            while calls and calls[0].writes <= writes:
                yield calls.popleft()
                if time.monotonic() >= end:
                    break

    def _run_group(self, writes: bool) -> list[_Call]:
        turns = self._take_turns(writes)
        group = [next(turns)]
        try:
            with self._store.transaction(writes):
                self._do(group[0])
                for call in turns:
                    group.append(call)
                    self._do(call)
        except Exception as error:
            for call in group:
                call.error = error
        return group

    def _work(self) -> None:
        while True:
            self._wake.clear()
            is_closing = self._is_closing  # read first, so that no call made before closing is missed
            if waiting := [*self._urgent.copy(), *self._ordinary.copy()]:
                group = self._run_group(any(call.writes for call in waiting))
                group[0].answer.get_loop().call_soon_threadsafe(_answer, group)
                if len(group) >= _SEVERAL:
                    time.sleep(_GATHERING_SECONDS)
            elif is_closing:
                return
            else:
                self._wake.wait()
