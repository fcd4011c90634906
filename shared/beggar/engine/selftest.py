"""A wrong count is worse than a slow one, so an engine proves itself on this machine before it is used."""

import logging
from collections.abc import Iterable
from functools import lru_cache

from beggar.engine.searcher import Find, Searcher, general_searcher, searchers
from beggar.engine.seeds import BLOCK, deal_of
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.rules import Setup

log = logging.getLogger(__name__)

START, COUNT = BLOCK - 1500, 3001  # across a block boundary, and no multiple of any lane width
KNOWN_THRESHOLD = 1200
KNOWN_GAMES = {
    550: 1213,
    558: 1261,
    597: 1294,
    664: 1333,
    921: 1262,
    980: 1436,
    1180: 1336,
    1555: 1206,
    1707: 1343,
    1761: 1895,
    2183: 1278,
    2285: 1328,
    2943: 1204,
    2968: 1647,
}  # cards by offset: classic rules, standard deck


def _answer(setup: Setup) -> tuple[int, list[Find]]:
    """A threshold and the range's finds. Other setups ask the general engine, checked on a few games."""
    if setup == Setup():
        return KNOWN_THRESHOLD, [Find(START + offset, cards, False) for offset, cards in KNOWN_GAMES.items()]
    games = general_searcher(setup).search(START, COUNT, 1)
    for seed, cards, is_loop in games[:8]:
        game = reference.play(deal_of(setup, seed), setup.rules)
        if (game.cards, game.is_loop) != (cards, is_loop):
            raise BeggarError(f"the general engine plays seed {seed} of {setup} wrongly on this machine")
    threshold = sorted(game.cards for game in games)[-COUNT // 100]
    return threshold, [game for game in games if game.is_loop or game.cards >= threshold]


def first_correct(setup: Setup, choices: Iterable[Searcher]) -> Searcher:
    threshold, answer = _answer(setup)
    for searcher in choices:
        try:
            if searcher.search(START, COUNT, threshold) == answer:
                return searcher
            fault = "gave a wrong answer"
        except Exception as error:  # a compiler that fails on this processor can raise anything
            fault = f"failed ({type(error).__name__})"
        log.warning("The %s %s in its self-test; trying a slower one.", searcher.name, fault)
    raise BeggarError("every engine failed its self-test, so this machine's results cannot be trusted")


@lru_cache(maxsize=32)
def best_searcher(setup: Setup) -> Searcher:
    """The fastest engine that passes."""
    return first_correct(setup, searchers(setup))


def agrees_with_the_processor(searcher: Searcher, count: int) -> bool:
    """A GPU's faults may show only when it is full, so it must also agree over this many seeds."""
    threshold, answer = _answer(searcher.setup)
    if searcher.search(START, COUNT, threshold) != answer:
        return False
    at_scale = START + COUNT, count, threshold
    return searcher.search(*at_scale) == best_searcher(searcher.setup).search(*at_scale)
