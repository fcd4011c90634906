"""The one interface to every engine: a range of seeds in, its loops and long games out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Numbers
from beggar.game.rules import Setup
from beggar.game.seeds import BLOCK, DEAL_FUNCTION, check_range

Sieve = Callable[[int, int, int], Numbers]
"""From start, count and threshold to rising offsets, among which are all the finds."""


class Find(NamedTuple):
    seed: int
    cards: int
    is_loop: bool


class Scope(NamedTuple):
    """The games that an engine plays. Engines of one scope give the same finds, so they can share a range."""

    deal_function: str
    setup: Setup


class Searcher(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def scope(self) -> Scope: ...

    def search(self, start: int, count: int, threshold: int) -> list[Find]:
        """Every loop, and every game of at least `threshold` cards, by rising seed."""


@dataclass(frozen=True)
class SieveSearcher:
    """An engine for random deals: a quick sieve, and then an exact count of whatever passes it."""

    name: str
    setup: Setup
    sieve: Sieve
    piece: int  # the most seeds that the sieve takes at once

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
            kept = loops | (cards >= threshold)
            seeds = (start + offset for offset in offsets[kept].tolist())
            finds += map(Find, seeds, cards[kept].tolist(), loops[kept].tolist())
            start += size
        return finds
