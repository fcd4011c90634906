"""The units in hand, in memory and on disk, and how many more to ask for."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from beggar.protocol.messages import MAX_HELD_UNITS, Result
from beggar_client.home import Home
from beggar_client.outbox import Outbox
from beggar_client.runner import Runner
from beggar_client.work import Work

log = logging.getLogger(__name__)
_UNITS_IN_HAND = 2  # the next one is here before the cores need it


class Stock:
    def __init__(
        self,
        home: Home,
        device: str,
        on_result: Callable[[Work], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        """Both callbacks run on the event loop."""
        self.works: dict[str, Work] = {}
        self._home, self._on_result, self._loop = home, on_result, asyncio.get_running_loop()
        self._outbox: Outbox | None = None
        self.runner = Runner(
            device, lambda *done: self._soon(self._finish, *done), lambda error: self._soon(on_error, error)
        )

    def _soon(self, callback: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(callback, *arguments)

    @property
    def unfinished(self) -> list[Work]:
        """In the order of searching."""
        return [work for work in self.works.values() if work.result is None]

    def open_outbox(self, coordinator: str) -> None:
        if self._outbox:
            return
        self._outbox = Outbox(self._home.folder, coordinator)
        for work in self._outbox.load():
            if work.unit.volunteer == self._home.key.fingerprint:  # another key's work waits for that key
                self.take(work)
        if self.works:
            results = len(self.works) - len(self.unfinished)
            log.info(
                "Resuming units from last time: %s to search, %s to send.", len(self.unfinished), results
            )

    def take(self, work: Work) -> None:
        self.works[work.unit.id] = work
        if work.result is None:
            self.runner.add(work)

    def forget(self, work: Work) -> None:
        del self.works[work.unit.id]
        self.runner.drop(work)
        if self._outbox:
            self._outbox.remove(work)

    def _finish(self, work: Work, result: Result) -> None:
        if work.unit.id in self.works and work.result is None:
            work.result = result
            if self._outbox and result.count:  # an empty one is not worth a write: a lost lease is freed too
                self._outbox.save(work)
            self._on_result(work)

    def hand_back(self) -> None:
        """Make a result of whatever is unfinished. The runner has stopped."""
        for work in self.unfinished:
            self._finish(work, self.runner.partial_result(work))

    def save(self) -> None:
        if self._outbox:
            for work in self.works.values():
                self._outbox.save(work)

    def units_wanted(self, buffer_seconds: float, cores: int) -> int:
        """A buffer fills one unit at a time, and only with full-sized ones."""
        unfinished = self.unfinished
        wanted = _UNITS_IN_HAND - len(unfinished)
        if wanted <= 0 and buffer_seconds and unfinished[-1].unit.full_size:
            wanted = self.runner.seconds_left(unfinished, cores) < buffer_seconds
        return min(wanted, MAX_HELD_UNITS - len(self.works))
