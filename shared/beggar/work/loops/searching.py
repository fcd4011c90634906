"""The engine for a loop unit. Every `seeds_per_mutant`th seed has a mutant, and the others have none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.loops.marking import Entered, Marker, new_memory
from beggar.engine.loops.marks import mark_of
from beggar.engine.loops.starts import published_loops
from beggar.engine.loops.survey import surveyed
from beggar.engine.search.engines import GENERAL
from beggar.engine.search.searcher import Find, Scope
from beggar.errors import BeggarError
from beggar.game.cards import STANDARD, Deck, read_deal
from beggar.game.rules import Setup
from beggar.game.seeds import check_range
from beggar.protocol.messages import Unit
from beggar.work.loops import LOOPS_FUNCTION

_PIECE = 2**14  # mutants for one call of the kernel, which has room for all of them to loop
_SELF_TEST_MUTANTS = 256


@lru_cache(maxsize=4)  # each takes megabytes, and a client may hold hundreds of units
def _marker(deck: Deck, parents: tuple[str, ...]) -> Marker:
    return Marker(deck, list(map(read_deal, parents)))


@dataclass(frozen=True)
class MutantSearcher:
    """A loop unit's `Searcher`. Its parents are not compared, so that a measured speed outlives the unit."""

    setup: Setup
    seeds_per_mutant: int
    parents: tuple[str, ...] = field(compare=False)
    engine, name = GENERAL, "loop engine"

    @property
    def scope(self) -> Scope:
        return Scope(LOOPS_FUNCTION, self.setup)

    def search(self, start: int, count: int, threshold: int) -> list[Find]:
        """Every mutant whose mark reaches the threshold, with that in place of its cards."""
        return self.hunt(start, count, threshold, new_memory(1))[0]

    def opened_here(self, device: str) -> list["MutantSearcher"]:
        prove_engine()
        return [self]

    def hunt(
        self, start: int, count: int, threshold: int, memory: Numbers
    ) -> tuple[list[Find], list[Entered]]:
        """What `search` gives, and the cycles that are new to the memory."""
        check_range(start, count)
        finds: list[Find] = []
        cycles: list[Entered] = []
        step = self.seeds_per_mutant
        for first in range(-start % step, count, _PIECE * step):
            offsets = np.arange(first, min(first + _PIECE * step, count), step)
            marks, entered = self.play(start, offsets, memory)
            kept = np.flatnonzero(marks >= threshold)
            finds += (Find(start + int(offsets[index]), int(marks[index]), False) for index in kept)
            cycles += entered
        return finds, cycles

    def play(self, start: int, offsets: Numbers, memory: Numbers) -> tuple[Numbers, list[Entered]]:
        """As `Marker.play`, for seeds `start + offset` that have mutants. The offsets stay those of seeds."""
        step = self.seeds_per_mutant
        first, past = divmod(start, step)
        marks, entered = _marker(self.setup.deck, self.parents).play(first, (past + offsets) // step, memory)
        return marks, [Entered(offset * step - past, cycle, cards) for offset, cycle, cards in entered]

    def surveyed(self, entered: Sequence[Entered]) -> list[Entered]:
        cycles = surveyed(self.setup.deck, (each.cycle for each in entered))
        return [
            Entered(offset, cycle, cards) for (offset, _, cards), cycle in zip(entered, cycles, strict=True)
        ]


@cache
def prove_engine() -> None:
    """Compile and test the loop engine, as a wrong mark would cost an honest volunteer their credit."""
    parents, numbers = published_loops(STANDARD), range(_SELF_TEST_MUTANTS)
    marks, entered = Marker(STANDARD, parents).play(0, numbers, new_memory(1))
    surveyed(STANDARD, (each.cycle for each in entered))
    if marks.tolist() != [mark_of(STANDARD, parents, number) for number in numbers]:
        raise BeggarError("the loop engine failed its self-test, so this machine's results cannot be trusted")


def searcher_for(unit: Unit) -> MutantSearcher:
    prove_engine()
    return MutantSearcher(unit.setup, unit.seeds_per_mutant, unit.parents)
