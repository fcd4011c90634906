"""The one interface to every engine: a range of seeds in, its loops and long games out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from beggar.engine import general, knockout, lanes, vector
from beggar.engine.dealing import Numbers
from beggar.engine.seeds import BLOCK, check_range
from beggar.errors import InputError
from beggar.game.rules import RULE_SETS, Setup

Sieve = Callable[[int, int, int], Numbers]
"""From start, count and threshold to rising offsets, among which are all the finds."""


class Find(NamedTuple):
    seed: int
    cards: int
    is_loop: bool


@dataclass(frozen=True)
class Searcher:
    name: str
    setup: Setup
    sieve: Sieve
    piece: int  # the most seeds that the sieve takes at once

    def search(self, start: int, count: int, threshold: int) -> list[Find]:
        """Every loop, and every game of at least `threshold` cards, by rising seed."""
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


def vector_searcher(setup: Setup, width: int) -> Searcher:
    def sieve(start: int, count: int, threshold: int) -> Numbers:
        return vector.sieve(setup.deck, start, count, threshold, width)

    return Searcher(f"vector engine, {width} lanes", setup, sieve, 2**20)


def knockout_searcher(setup: Setup) -> Searcher:
    return Searcher("knockout engine", setup, lambda *range_: knockout.sieve(setup, *range_), 2**16)


def general_searcher(setup: Setup) -> Searcher:
    if setup.rules not in RULE_SETS:
        raise InputError(f"{setup.rules} games cannot be searched for, as the deal does not fix them")
    return Searcher("general engine", setup, lambda _start, count, _threshold: np.arange(count), 2**16)


def searchers(setup: Setup) -> list[Searcher]:
    """The engines that can search this setup here, fastest first."""
    fast = []
    if vector.fits(setup):
        fast = [vector_searcher(setup, width) for width in lanes.WIDTHS[::-1] if width <= lanes.host_width()]
    elif knockout.fits(setup):
        fast = [knockout_searcher(setup)]
    return [*fast, general_searcher(setup)]
