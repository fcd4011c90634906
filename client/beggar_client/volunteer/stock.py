"""The units in hand, in memory and on disk, and how many more to ask for."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from beggar.protocol.messages import MAX_HELD_UNITS, Result
from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.runner import Runner

log = logging.getLogger(__name__)
_UNITS_IN_HAND = 2  # the next one is here before the cores need it
_SLOWED = 4  # a unit is handed back if its rest would take this many times its planned length...
_WORTH_HANDING_BACK = 600.0  # ...and this many seconds
_NO_SPEED = 1e12  # the seconds left, or more, while no speed has been measured


class Stock:
    def __init__(
        self,
        home: Home,
        device: str,
        on_result: Callable[[HeldUnit], None],
        on_error: Callable[[Exception], None],
        cluster: str | None = None,
    ) -> None:
        """Both callbacks run on the event loop."""
        self.units: dict[str, HeldUnit] = {}
        self._home, self._on_result, self._loop = home, on_result, asyncio.get_running_loop()
        self._on_error = on_error
        self._outbox: Outbox | None = None
        self.runner = Runner(
            device,
            lambda *done: self._soon(self._finish, *done),
            lambda error: self._soon(on_error, error),
            cluster,
        )

    def _soon(self, callback: Callable[..., None], *arguments: object) -> None:
        def call() -> None:
            try:
                callback(*arguments)
            except Exception as error:  # the loop would only log it, and the unit would wait for ever
                self._on_error(error)

        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(call)

    @property
    def unfinished(self) -> list[HeldUnit]:
        """In the order of searching."""
        return [held for held in self.units.values() if held.result is None]

    def open_outbox(self, coordinator: str) -> None:
        if self._outbox:
            return
        self._outbox = Outbox(self._home.seat, coordinator)
        for held in self._outbox.load_own(self._home.key.fingerprint, self._home.machine):
            self.take(held)
        if self.units:
            results = len(self.units) - len(self.unfinished)
            log.info(
                "Resuming units from last time: %s to search, %s to send.", len(self.unfinished), results
            )

    def take(self, held: HeldUnit) -> None:
        self.units[held.unit.id] = held
        if held.result is None:
            self.runner.add(held)

    def forget(self, held: HeldUnit) -> None:
        del self.units[held.unit.id]
        self.runner.drop(held)
        if self._outbox:
            self._outbox.remove(held)

    def _finish(self, held: HeldUnit, result: Result) -> None:
        if held.unit.id in self.units and held.result is None:
            held.result = result
            if self._outbox and result.count:  # an empty one is not worth a write: a lost lease is freed too
                self._outbox.save(held)
            self._on_result(held)

    def hand_back(self, units: list[HeldUnit]) -> None:
        """Stop searching these, and make a result of as much as is done."""
        for held in units:
            self.runner.drop(held)
            self._finish(held, held.as_result())

    def part_with_twin(self, twins_units: Collection[str]) -> None:
        """A copy of this home has connected as this machine, which ended the leases that it does not hold."""
        self.save()
        for held in self.unfinished:
            if held.unit.id in twins_units:
                self.runner.drop(self.units.pop(held.unit.id))
        self.hand_back(self.unfinished)

    def hand_back_if_slowed(self, cores: int) -> None:
        """Hand back units that a machine which has lost its GPU or its cluster would be days over.

        It first searches enough to be paid for, and for the coordinator to learn its new speed.
        """
        for held in self.unfinished[:1]:
            planned, seconds_left = held.unit.planned_seconds, self.runner.seconds_left([held], cores)
            is_slowed = planned and max(_SLOWED * planned, _WORTH_HANDING_BACK) < seconds_left < _NO_SPEED
            if is_slowed and seconds_left * held.progress.searched >= planned / 2 * held.left:
                self.hand_back(self.unfinished)

    def abandon(self, held: HeldUnit) -> None:
        """It can earn nothing, but a long game that it has found may still be listed."""
        if held.progress.finds or held.progress.relatives:
            self.hand_back([held])
        else:
            self.forget(held)

    def save(self) -> None:
        if self._outbox:
            for held in self.units.values():
                self._outbox.save(held)

    def units_wanted(self, buffer_seconds: float, cores: int) -> int:
        """A buffer fills one unit at a time, and only with full-sized ones."""
        unfinished = self.unfinished
        wanted = max(0, _UNITS_IN_HAND - len(unfinished))
        if not wanted and buffer_seconds and unfinished[-1].unit.full_size:
            wanted = self.runner.seconds_left(unfinished, cores) < buffer_seconds
        return min(wanted, MAX_HELD_UNITS - len(self.units))
