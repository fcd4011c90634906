"""Walks of `classic` families: from an ending or a cycle, or quickly from the middle of a seed's game."""

import numpy as np
from numpy.typing import ArrayLike

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, Numbers, Seeds, as_debts, as_text, deal_row, seeds_at
from beggar.engine.exact.table import LEADER, TOP, Table, holds, new_table, set_out
from beggar.engine.families.backwards import (
    BEST_CARDS,
    BEST_TRICKS,
    CUT_SHORT,
    EVEN_DEALS,
    POSITIONS,
    UNBEATEN,
    UNEVENNESS,
    Walked,
    Workspace,
    new_workspace,
    walk_back,
)
from beggar.engine.jit.compiling import inline, kernel
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup

_SEARCH_POSITIONS = 2_000_000  # for all the walks of one slice of a search
_NO_SKIP = -1  # in place of the size of a leading hand


@inline
def longer_relative(row: Cards, cards: int, to_beat: int, table: Table, space: Workspace) -> int:
    """Look for an even deal that outlasts both `to_beat` and the finished game `row`, of `cards` cards.

    Return its cards and leave it in `space.best`, or return 0. `row` is overwritten. The walk starts from the
    middle of the game, as a longer deal hardly ever joins it later. Walks share a limit on their positions
    until `space.tally` is zeroed.
    """
    set_out(table, row)
    played = 0
    while 2 * played < cards - row.size:  # which stops short of the last trick
        played += general.classic_trick(table, None)
    leader, left = table.marks[LEADER], cards - played
    leading, top, other_top = holds(table, leader), table.marks[TOP + leader], table.marks[TOP + 1 - leader]
    for place in range(row.size):
        row[place] = table.hands[top + place if place < leading else other_top + place - leading]
    space.tally[BEST_CARDS], space.tally[BEST_TRICKS] = max(cards, to_beat) - left, UNBEATEN
    walk_back(space, row, leading, row, _NO_SKIP, _SEARCH_POSITIONS, only_best=True)
    return 0 if space.tally[BEST_TRICKS] == UNBEATEN else int(space.tally[BEST_CARDS] + left)


@kernel
def _walk_seeds(
    seeds: Seeds, cards: Numbers, to_beat: int, table: Table, space: Workspace, places: Cards, rows: Cards
) -> None:
    """Each game's `cards` and row become its relative's."""
    for index in range(cards.size):
        row = rows[index]
        deal_row(seeds, index, places, row)
        cards[index] = longer_relative(row, cards[index], to_beat, table, space)
        for place in range(row.size):
            row[place] = space.best[place]


def longer_relatives(
    setup: Setup, start: int, offsets: ArrayLike, cards: ArrayLike, to_beat: int
) -> tuple[Numbers, Cards]:
    """The cards and the row of `longer_relative` for each seed `start + offset`, whose game lasts `cards`.

    The walks share one limit, so the most promising should come first.
    """
    deck = setup.deck
    seeds, lengths = seeds_at(deck, start, offsets), np.array(cards, np.int64)
    rows, places = np.empty((lengths.size, deck.size), np.uint8), np.zeros_like(seeds.debts)
    _walk_seeds(seeds, lengths, to_beat, new_table(2), new_workspace(deck.size), places, rows)
    return lengths, rows


@kernel
def _survey_cycles(
    rows: Cards, leading: Numbers, sizes: Numbers, limit: int, space: Workspace, out: Numbers
) -> None:
    tally = space.tally
    for index in range(len(rows)):
        row = rows[index][: sizes[index]]
        tally[POSITIONS], tally[EVEN_DEALS], tally[UNEVENNESS] = 0, 0, row.size
        walk_back(space, row, leading[index], row, leading[index], limit, only_best=False)
        out[index, 0], out[index, 1], out[index, 2] = tally[POSITIONS], tally[EVEN_DEALS], tally[UNEVENNESS]


def survey_cycles(rows: Cards, leading: Numbers, sizes: Numbers, limit: int) -> Numbers:
    """Walk the families of many cycles, visiting at most `limit` positions of each.

    Each row begins with a position on a cycle: `sizes` cards, of which the first `leading` are the leader's.
    Each row of the answer has the family's positions, its even deals, and the fewest cards by which a
    leading hand misses an even deal's.
    """
    out = np.zeros((len(rows), 3), np.int64)
    _survey_cycles(rows, leading, sizes, limit, new_workspace(rows.shape[1]), out)
    return out


def walk_from(game: Game, budget: int, to_beat: int | None = None, most_listed: int = 0) -> Walked:
    """Walk a game's family, visiting at most `budget` positions.

    With `to_beat`, look only for the longest even deal, of over that many cards before the root.
    """
    root = read_deal(game.family)
    roots = reference.once_round(root) if game.is_loop else [root]
    space = new_workspace(len("".join(root)), most_listed)
    space.tally[BEST_CARDS], space.tally[BEST_TRICKS] = -1 if to_beat is None else to_beat, UNBEATEN
    for root, before in zip(roots, roots[-1:] + roots[:-1], strict=True):
        skip = as_debts("".join(before)), len(before[0]) if game.is_loop else _NO_SKIP
        walk_back(space, as_debts("".join(root)), len(root[0]), *skip, budget, to_beat is not None)
    tally = space.tally.tolist()
    best = None if tally[BEST_TRICKS] == UNBEATEN else as_text(space.best)
    listed = list(map(as_text, space.listed[: tally[EVEN_DEALS]]))
    return Walked(best, tally[EVEN_DEALS], tally[POSITIONS], not tally[CUT_SHORT], listed)
