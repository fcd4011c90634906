"""A wrong count is worse than a slow one, so an engine proves itself on this machine before it is used."""

from functools import lru_cache

from beggar.engine.search.searcher import Find, SieveSearcher, general_searcher
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.rules import Setup
from beggar.game.seeds import BLOCK, deal_of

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


@lru_cache(maxsize=32)
def answer(setup: Setup) -> tuple[int, list[Find]]:
    """A threshold, and the test range's finds.

    Only the standard game's are written down. Any other's come from the general engine, once that agrees
    with the reference player on a few games.
    """
    if setup == Setup():
        return KNOWN_THRESHOLD, [Find(START + offset, cards, False) for offset, cards in KNOWN_GAMES.items()]
    games = general_searcher(setup).search(START, COUNT, 1)
    for seed, cards, is_loop in games[:8]:
        game = reference.play(deal_of(setup, seed), setup.rules)
        if (game.cards, game.is_loop) != (cards, is_loop):
            raise BeggarError(f"the general engine plays seed {seed} of {setup} wrongly on this machine")
    threshold = sorted(game.cards for game in games)[-COUNT // 100]
    return threshold, [game for game in games if game.is_loop or game.cards >= threshold]


def passes(searcher: SieveSearcher) -> bool:
    """Whether an engine finds exactly the right games in the test range."""
    threshold, finds = answer(searcher.setup)
    return searcher.search(START, COUNT, threshold) == finds


def passes_at_scale(searcher: SieveSearcher, trusted: SieveSearcher, count: int) -> bool:
    """Whether a GPU also agrees with `trusted` on `count` seeds, as faults may show only when it is full."""
    seeds = START + COUNT, count, answer(searcher.setup)[0]
    return passes(searcher) and searcher.search(*seeds) == trusted.search(*seeds)
