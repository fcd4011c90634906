"""The server's ways into the database. Each runs a function in a transaction, off the event loop."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from beggar_coordinator.store.database import Store, StoreError
from beggar_coordinator.store.health import Health
from beggar_coordinator.store.worker import StoreWorker

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[Concatenate[Store, P], T]


class Access:
    """The database, for coroutines. A StoreError has been logged by the time that a caller gets it."""

    def __init__(self, store: Store) -> None:
        self.health = Health()
        self._store, self._worker = store, StoreWorker(store)
        self._public_store, self._public_thread = Store(store.path), ThreadPoolExecutor(1, "browse")

    def _watched(self, answer: asyncio.Future[T]) -> asyncio.Future[T]:
        def note(_: object) -> None:
            if not answer.cancelled() and isinstance(error := answer.exception(), StoreError):
                self.health.note_failure(error, time.monotonic())

        answer.add_done_callback(note)
        return answer

    def _submit(self, work: Callable[[], T], writes: bool, is_urgent: bool = False) -> Awaitable[T]:
        return self._watched(self._worker.submit(work, writes, is_urgent))

    def read(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self._submit(partial(work, self._store, *args, **kwargs), writes=False)

    def read_first(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """As `write_first`."""
        return self._submit(partial(work, self._store, *args, **kwargs), writes=False, is_urgent=True)

    def write(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        return self._submit(partial(work, self._store, *args, **kwargs), writes=True)

    def write_first(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """Ahead of other work, for what a machine is waiting on."""
        return self._submit(partial(work, self._store, *args, **kwargs), writes=True, is_urgent=True)

    def browse(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
        """Read on a connection of the public's own, so that no number of readers can hold up a unit."""

        def in_transaction() -> T:
            with self._public_store.transaction(writes=False):
                return work(self._public_store, *args, **kwargs)

        return self._watched(asyncio.wrap_future(self._public_thread.submit(in_transaction)))

    def close(self) -> None:
        self._public_thread.shutdown(cancel_futures=True)
        self._public_store.close()
        self._worker.close()
