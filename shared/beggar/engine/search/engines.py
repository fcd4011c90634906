"""The engines that run on the processor, and which setups each can search."""

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.jit import lanes
from beggar.engine.search.searcher import SieveSearcher
from beggar.engine.sieves import knockout
from beggar.engine.sieves.vector import sieve as vector
from beggar.errors import InputError
from beggar.game.rules import RULE_SETS, Setup


def vector_searcher(setup: Setup, width: int) -> SieveSearcher:
    def sieve(start: int, count: int, threshold: int) -> Numbers:
        return vector.sieve(setup.deck, start, count, threshold, width)

    return SieveSearcher(f"vector engine, {width} lanes", setup, sieve, 2**20)


def knockout_searcher(setup: Setup, width: int) -> SieveSearcher:
    def sieve(start: int, count: int, threshold: int) -> Numbers:
        return knockout.sieve(setup, start, count, threshold, width)

    return SieveSearcher(f"knockout engine, {width} lanes", setup, sieve, 2**20)


def general_searcher(setup: Setup) -> SieveSearcher:
    if setup.rules not in RULE_SETS:
        raise InputError(f"{setup.rules} games cannot be searched for, as the deal does not fix them")
    return SieveSearcher("general engine", setup, lambda _start, count, _threshold: np.arange(count), 2**16)


def searchers(setup: Setup) -> list[SieveSearcher]:
    """The engines that can search this setup here, fastest first."""
    widths, fast = [width for width in lanes.WIDTHS[::-1] if width <= lanes.host_width()], []
    if vector.fits(setup):
        fast = [vector_searcher(setup, width) for width in widths]
    elif knockout.fits(setup):
        fast = [knockout_searcher(setup, width) for width in widths]
    return [*fast, general_searcher(setup)]
