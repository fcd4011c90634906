"""The one interface to every engine: a range of seeds in, its loops and long games out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from beggar.engine.exact import general
from beggar.engine.search.engines import CPU, Engine, engines_for
from beggar.engine.sieves.interface import Sieve, Sift
from beggar.errors import InputError
from beggar.game.rules import Setup
from beggar.game.seeds import BLOCK, DEAL_FUNCTION, check_range


class Find(NamedTuple):
    """A seed whose game is a loop, or is long enough."""

    seed: int
    cards: int
    is_loop: bool


class Scope(NamedTuple):
    """The games that an engine plays. Engines of one scope give the same finds, so they can share a range."""

    deal_function: str
    setup: Setup


class Searcher(Protocol):
    """An engine, opened for one scope on one device."""

    @property
    def engine(self) -> Engine: ...

    @property
    def name(self) -> str: ...

    @property
    def scope(self) -> Scope: ...

    def search(self, start: int, count: int, threshold: int) -> list[Find]:
        """Every loop, and every game of at least `threshold` cards, by rising seed."""

    def opened_here(self, device: str) -> "Sequence[Searcher]":
        """This machine's tested searchers for the same games: the cores', and then each GPU's."""


@dataclass(frozen=True)
class SieveSearcher:
    """An engine for random deals: a quick sieve, and then an exact count of whatever passes it."""

    engine: Engine
    name: str
    setup: Setup
    sieve: Sift
    piece: int  # the most seeds that the sieve takes at once
    least_tricks: int = 0  # a game of fewer is no find, unless it loops

    @classmethod
    def of(cls, engine: Engine, setup: Setup, sieve: Sieve) -> "SieveSearcher":
        return cls(engine, sieve.name, setup, sieve.sift, sieve.most_seeds)

    @property
    def scope(self) -> Scope:
        return Scope(DEAL_FUNCTION, self.setup)

    def search(self, start: int, count: int, threshold: int) -> list[Find]:
        check_range(start, count)
        finds: list[Find] = []
        end = start + count
        while start < end:
            size = min(end - start, self.piece, BLOCK - start % BLOCK)
            offsets = self.sieve(start, size, threshold)
            outcomes = general.play_seeds(self.setup, start, offsets)
            cards, loops = outcomes["cards"], outcomes["winner"] == general.LOOP
            kept = loops | (cards >= threshold) & (outcomes["tricks"] >= self.least_tricks)
            seeds = (start + offset for offset in offsets[kept].tolist())
            finds += map(Find, seeds, cards[kept].tolist(), loops[kept].tolist())
            start += size
        return finds

    def opened_here(self, device: str) -> list["SieveSearcher"]:
        from beggar.engine.search.choosing import best_searcher  # these two are built on this module
        from beggar.engine.search.gpus import gpu_searchers

        gpus = gpu_searchers(self.setup, device)
        return [replace(each, least_tricks=self.least_tricks) for each in (best_searcher(self.setup), *gpus)]


def searchers(setup: Setup) -> list[SieveSearcher]:
    """The engines that can search this setup on a core here, fastest first, and not yet tested."""
    if not (fitting := [engine for engine in engines_for(CPU, CPU) if engine.sieves.fits(setup)]):
        raise InputError(f"{setup.rules} games cannot be searched for, as the deal does not fix them")
    return [
        SieveSearcher.of(engine, setup, opened())
        for engine in fitting
        for opened in engine.sieves.openers(setup)
    ]


def general_searcher(setup: Setup) -> SieveSearcher:
    """The engine that sieves nothing out, by which the others are judged."""
    return searchers(setup)[-1]
