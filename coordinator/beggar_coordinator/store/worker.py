"""The thread that owns the server's connection. Work that piles up shares one commit and disk flush."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from queue import PriorityQueue
from typing import Any

from beggar_coordinator.store.database import Store, StoreError

# The seconds for which work gives way to more urgent work. With no limit, a flood would stop all judging.
URGENT, ORDINARY, _LAST = 0.0, 0.25, math.inf
_BATCH_SECONDS = 0.01  # the first in a batch waits for the rest


@dataclass(order=True)
class _Errand:
    due: float
    number: int
    patience: float = field(compare=False)
    work: Callable[[], Any] = field(compare=False)
    writes: bool = field(compare=False)
    answer: asyncio.Future[Any] = field(compare=False)
    value: Any = field(compare=False, default=None)
    error: Exception | None = field(compare=False, default=None)


def _answer(batch: list[_Errand]) -> None:
    for errand in batch:
        if errand.answer.cancelled():
            continue
        if errand.error:
            errand.answer.set_exception(errand.error)
        else:
            errand.answer.set_result(errand.value)


class StoreWorker:
    """Each piece of work is atomic, and is answered only once it has been committed."""

    def __init__(self, store: Store) -> None:
        self._store, self._numbers = store, count()
        self._errands: PriorityQueue[_Errand] = PriorityQueue()
        self._thread = threading.Thread(target=self._work, name="store", daemon=True)
        self._thread.start()

    def submit(
        self, work: Callable[[], Any], writes: bool, patience: float = ORDINARY
    ) -> asyncio.Future[Any]:
        answer = asyncio.get_running_loop().create_future()
        self._errands.put(
            _Errand(time.monotonic() + patience, next(self._numbers), patience, work, writes, answer)
        )
        return answer

    def close(self) -> None:
        """Finish what was submitted first."""
        self.submit(lambda: None, writes=False, patience=_LAST)
        self._thread.join()
        self._store.close()

    def _do(self, errand: _Errand) -> None:
        try:
            with self._store.savepoint():
                errand.value = None if errand.answer.cancelled() else errand.work()
        except StoreError:
            raise  # SQLite may have undone the whole transaction
        except Exception as error:
            errand.error = error

    def _next_to_join(self, batch: list[_Errand]) -> _Errand | None:
        """Urgent work waits for no other, and a transaction that began by reading does not write."""
        if self._errands.empty():
            return None
        errand = self._errands.get()
        if errand.patience > batch[-1].patience or errand.writes > batch[0].writes:
            self._errands.put(errand)
            return None
        return errand

    def _run_batch(self, first: _Errand) -> list[_Errand]:
        batch, deadline = [first], time.monotonic() + _BATCH_SECONDS
        try:
            with self._store.transaction(first.writes):
                self._do(first)
                while time.monotonic() < deadline and (errand := self._next_to_join(batch)):
                    batch.append(errand)
                    self._do(errand)
        except Exception as error:
            for errand in batch:
                errand.error = error
        return batch

    def _work(self) -> None:
        while True:
            batch = self._run_batch(self._errands.get())
            batch[0].answer.get_loop().call_soon_threadsafe(_answer, batch)
            if any(errand.patience == _LAST for errand in batch):
                return
