"""Choosing which cycles a result reports, as a unit meets far more than it can hold.

The even ones come first. The rest are for the coordinator to breed from, and it will have the common ones
already. A cycle that is first met late in a range is a rare one, so lateness counts in its favour.
"""

import math
import threading
from collections.abc import Callable
from functools import partial

import numpy as np

from beggar.engine.loops.archive import merit, niche_of
from beggar.engine.loops.marking import Entered, new_memory
from beggar.engine.search.searcher import Find, Searcher
from beggar.protocol.messages import MAX_CYCLES, Relative, Unit
from beggar.work.loops.searching import searcher_for

_REMEMBERED = 2**20  # cycles; one that is forgotten is only weighed again
_LONGEST_EVEN, _MOST_EVEN = 16, 400  # the longest are kept however common they are


class CycleCollector:
    """The `UnitWalker` of a loop unit."""

    def __init__(self, unit: Unit, relatives: tuple[Relative, ...]) -> None:
        """`relatives` are from an earlier run."""
        self._searcher, self._deck, self._first_seed = searcher_for(unit), unit.setup.deck, unit.first_seed
        self._unit = unit
        self._memory, self._lock = new_memory(_REMEMBERED), threading.Lock()
        self._waiting: list[Entered] = []  # until the range before them has been searched
        self._niches: set[tuple[int, ...]] = set()  # that a partial cycle has been met in
        self._even: dict[str, Entered] = {}  # by name, as are the next two
        self._full: dict[str, Entered] = {}
        self._partial: dict[str, Entered] = {}
        self._chosen: dict[str, Relative] = {}
        if relatives:
            offsets = np.array([each.offset for each in relatives])
            self._weigh(self._searcher.play(self._first_seed, offsets, self._memory)[1])

    def search(self, searcher: Searcher, start: int, count: int, threshold: int) -> list[Find]:
        finds, entered = self._searcher.hunt(start, count, threshold, self._memory)
        self._weigh(entered, start - self._first_seed)
        return finds

    def relatives(self, searched: int) -> tuple[Relative, ...]:
        with self._lock:
            if due := [each for each in self._waiting if each.offset < searched]:
                self._waiting = [each for each in self._waiting if each.offset >= searched]
                self._choose(due)
            return tuple(self._chosen.values())

    def remote(self) -> Callable[[], "CycleCollector"]:
        return partial(CycleCollector, self._unit, ())

    def haul(self) -> list[Entered]:
        self.relatives(self._unit.count)
        return list((self._even | self._full | self._partial).values())

    def take_in(self, haul: list[Entered]) -> None:
        with self._lock:
            self._waiting += haul

    def _weigh(self, entered: list[Entered], slice_offset: int = 0) -> None:
        """Survey and keep these cycles. Of those that leave cards unused, it takes each niche's first."""
        wanted = []
        for offset, cycle, cards in entered:
            if not cycle.is_full(self._deck):
                if (niche := niche_of(cycle)) in self._niches:
                    continue
                self._niches.add(niche)
            wanted.append(Entered(slice_offset + offset, cycle, cards))
        self.take_in(self._searcher.surveyed(wanted))

    def _best(self, pool: dict[str, Entered], count: int) -> dict[str, Entered]:
        def worth(name: str) -> float:
            return merit(pool[name].cycle, self._deck) + math.log1p(pool[name].offset)

        if len(pool) <= count:
            return pool
        return {name: pool[name] for name in sorted(pool, key=worth, reverse=True)[:count]}

    def _choose(self, due: list[Entered]) -> None:
        for each in due:
            is_even, is_full = each.cycle.is_even(self._deck), each.cycle.is_full(self._deck)
            pool = self._even if is_even else self._full if is_full else self._partial
            pool.setdefault(each.cycle.name, each)
        longest = dict(sorted(self._even.items(), key=lambda pair: -pair[1].cycle.tricks)[:_LONGEST_EVEN])
        self._even = longest | self._best(self._even, _MOST_EVEN - _LONGEST_EVEN)
        room = MAX_CYCLES - len(self._even)
        self._full = self._best(self._full, max(room // 2, room - len(self._partial)))
        self._partial = self._best(self._partial, room - len(self._full))
        self._chosen = {
            name: self._chosen.get(name) or Relative(offset=each.offset, deal=name, cards=each.cards)
            for name, each in (self._even | self._full | self._partial).items()
        }
