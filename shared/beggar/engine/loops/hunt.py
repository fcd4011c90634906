"""A hunt for loops with no coordinator.

A round is a list of batches: it breeds from the archive and from the library of pieces, weaves, splices, and
deals a small deck at random. All their choices are made first and their cycles are taken in by their order,
so the same seed gives the same rounds on any number of cores or machines.
"""

import operator
from collections.abc import Callable, Container, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.loops import weaving
from beggar.engine.loops.archive import Archive
from beggar.engine.loops.breeding import Breeder
from beggar.engine.loops.cycles import Cycle, cycle_of
from beggar.engine.loops.pieces import Library
from beggar.engine.loops.rows import cycle_entered, new_prover
from beggar.engine.loops.survey import surveyed
from beggar.engine.search.crew import Crew
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import Deal, Deck, write_deal
from beggar.game.outcome import Game
from beggar.game.records import publisher_of
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of

CycleBatch = Callable[[], list[Cycle]]

_PARENTS_PER_BATCH, _SEEDS_PER_BATCH, _SPLICES_PER_BATCH = 32, 2**13, 256
_MEMBERS_PER_BATCH, _MOST_BATCHES = 512, 16  # of each sort: rounds are short while the archive is small
DEALS_PER_BATCH, SMALL_DECK_DEALS = 2**14, 10**10  # dealing at random meets the loops of a small deck


@dataclass(frozen=True)
class EvenCycle:
    """A find: a cycle that people could be dealt."""

    game: Game  # the longest even deal of its family
    even_deals: int
    published: str | None  # by whom
    complete: bool = True  # False if the walk ran out of its budget, so that there may be more and longer

    @classmethod
    def of(cls, position: Deal) -> "EvenCycle":
        walked = family.walk(reference.play(position))
        assert walked.best is not None
        return cls(walked.best, walked.even_deals, publisher_of(walked.best), walked.complete)

    def as_json(self) -> dict[str, Any]:
        walked = {"even_deals": self.even_deals, "complete": self.complete}
        return self.game.as_json() | walked | {"published": self.published}


@dataclass
class _Batches:
    """The sorts of batch, as methods that any thread or machine may run."""

    deck: Deck
    known: Container[str] = ()  # the names of full cycles

    def __reduce__(self) -> tuple[Any, ...]:
        """The names are too many to send with each batch."""
        return _Batches, (self.deck,)

    def surveyed(self, cycles: Iterable[Cycle]) -> list[Cycle]:
        """Leaving out the known ones only saves walks, so it is no matter which are known by now."""
        return surveyed(self.deck, (cycle for cycle in cycles if cycle.name not in self.known))

    def bred(self, parents: list[Deal], start: int) -> list[Cycle]:
        return self.surveyed(Breeder(self.deck, parents).breed(start, _SEEDS_PER_BATCH))

    def entered(self, positions: list[Deal]) -> list[Cycle]:
        prover = new_prover(self.deck, 1)
        return self.surveyed(filter(None, (cycle_entered(prover, write_deal(deal)) for deal in positions)))

    def dealt(self, start: int) -> list[Cycle]:
        """Loops may be many, so it takes one for each length of cycle."""
        setup = Setup(deck=self.deck)
        lengths = general.play_seeds(setup, start, np.arange(DEALS_PER_BATCH))["cycle_cards"]
        offsets = np.unique(lengths, return_index=True)[1].tolist()
        return self.entered([deal_of(setup, start + offset) for offset in offsets if lengths[offset]])

    def woven(self, job: weaving.Pattern, seed: int) -> list[Cycle]:
        return self.surveyed(weaving.woven_cycles(self.deck, job, Random(seed)))


class Hunt:
    """A hunt for `classic` loops, from nothing or from `starts`, which need not loop or fill the deck."""

    def __init__(self, deck: Deck, seed: int, starts: Sequence[Deal] = ()) -> None:
        self.deck, self.seed, self.starts = deck, seed, list(starts)
        self.rounds = self.mutants = self._jobs_woven = 0
        self.full: dict[str, Cycle] = {}  # by name, in the order found; the reference player proved each
        self.even: list[EvenCycle] = []
        self._archive, self._library = Archive(deck), Library(deck)
        self._batches = _Batches(deck, self.full)

    def saved(self) -> dict[str, Any]:
        """Between rounds, all that `restore` needs to go on as if never stopped. It is fit for JSON."""
        return {
            "rounds": self.rounds,
            "mutants": self.mutants,
            "jobs_woven": self._jobs_woven,
            "full": list(self.full.values()),
            "archive": list(self._archive.members()),
            "pieces": list(self._library),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self.rounds, self.mutants = int(saved["rounds"]), int(saved["mutants"])
        self._jobs_woven, self._library = int(saved["jobs_woven"]), Library(self.deck, saved["pieces"])
        self._archive = Archive(self.deck, ((Cycle(*cycle), tries) for cycle, tries in saved["archive"]))
        for fields in saved["full"]:
            self._count(Cycle(*fields))

    def example(self) -> Cycle | None:
        """The longest of the full cycles that come nearest to an even deal."""
        return min(self.full.values(), key=lambda cycle: (cycle.unevenness, -cycle.tricks), default=None)

    def _count(self, cycle: Cycle) -> None:
        self.full[cycle.name] = cycle
        if cycle.is_even(self.deck):
            self.even.append(EvenCycle.of(cycle.position))

    def _take_in(self, cycles: Iterable[Cycle]) -> None:
        for cycle in cycles:
            if cycle.name in self.full:
                continue
            if cycle.is_full(self.deck):
                game = reference.play(cycle.position)
                if (game.family, game.tricks, game.cycle_tricks) != (cycle.name, cycle.tricks, cycle.tricks):
                    raise BeggarError(f"the engine and the reference player disagree about {cycle.name}")
                self._count(cycle)
            self._archive.offer(cycle)

    def _cut_up(self, cycles: list[Cycle]) -> None:
        for cycle in cycles:
            if cycle.name not in self.full:
                self._library.cut_up(cycle)

    def _plan_round(self, jobs: Iterable[weaving.Pattern]) -> tuple[list[CycleBatch], list[CycleBatch]]:
        """The batches that look for new pieces, and the others."""
        random = Random(f"{self.seed} {self.rounds}")
        count = min(1 + len(self._archive) // _MEMBERS_PER_BATCH, _MOST_BATCHES)

        def new_seed() -> int:
            return int(random.random() * 2**53)

        parents = self._archive.choose(count * _PARENTS_PER_BATCH, random, self.starts)
        others: list[CycleBatch] = [
            partial(self._batches.bred, parents[n::count], new_seed()) for n in range(count)
        ]
        for_pieces: list[CycleBatch] = [
            partial(self._batches.woven, job, new_seed()) for job in islice(jobs, count)
        ]
        self._jobs_woven += len(for_pieces)
        self.mutants += count * _SEEDS_PER_BATCH
        for _ in range(count if self._library else 0):
            pieces = self._library.parents(_PARENTS_PER_BATCH, random)
            for_pieces.append(partial(self._batches.bred, pieces, new_seed()))
            self.mutants += _SEEDS_PER_BATCH
            splices = [self._library.splice(random) for _ in range(_SPLICES_PER_BATCH)]
            others.append(partial(self._batches.entered, list(filter(None, splices))))
        if self.deck.distinct_deals <= SMALL_DECK_DEALS:
            others += [partial(self._batches.dealt, new_seed()) for _ in range(count)]
        return for_pieces, others

    def compile(self) -> None:
        """Load or compile the kernels, so that no round waits for them."""
        Breeder(self.deck, [(self.deck.cards[0], self.deck.cards[-1])]).breed(0, 1)
        surveyed(self.deck, ())
        cycle_entered(new_prover(self.deck, 1), "-/-")
        weaving.compile_loom()
        general.play_seeds(Setup(deck=self.deck), 0, [0])
        EvenCycle.of(("--J-", "J-"))

    def run(self, crew: Crew) -> Generator[list[EvenCycle], None, None]:
        """Play rounds for as long as they are asked for, and yield the finds of each."""
        jobs = islice(weaving.jobs(self.deck), self._jobs_woven, None)
        while True:
            known = len(self.even)
            if not self.rounds:
                given = self._batches.surveyed(filter(None, map(cycle_of, self.starts)))
                self._cut_up(given)
                self._take_in(given)
            for_pieces, others = self._plan_round(jobs)
            for number, cycles in enumerate(crew.map(operator.call, for_pieces + others)):
                if number < len(for_pieces):
                    self._cut_up(cycles)
                self._take_in(cycles)
            self.rounds += 1
            yield self.even[known:]
