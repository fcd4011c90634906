"""Walks of `knockout` families: from an ending or a cycle, or quickly from the middle of a seed's game."""

import numpy as np
from numpy.typing import ArrayLike

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, Numbers, Seeds, as_debts, as_text, deal_row, seeds_at
from beggar.engine.exact.table import END, LEADER, NEXT, PLAYERS_IN, TOP, Table, new_table, set_out
from beggar.engine.families.backwards import UNBEATEN, Walked
from beggar.engine.families.knockout_backwards import (
    ANY_REACH,
    BEST_CARDS,
    BEST_TRICKS,
    EVEN_DEALS,
    HAND_ENDS,
    LISTED,
    POSITIONS,
    STEPS,
    TOO_DEEP,
    Walk,
    begin,
    new_walk,
    walk_on,
)
from beggar.engine.jit.compiling import inline, kernel
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.game.outcome import Game
from beggar.game.rules import KNOCKOUT, MAX_PLAYERS, Setup

_SEARCH_STEPS = 1_000_000  # for all the walks of one slice of a search
_STEPS_AT_A_TIME = 4_000_000  # Python sees Ctrl-C only between kernels
_LISTED_AT_A_TIME = 4096
_REACH_FOR_EACH_PLAYER = 64  # cards; the last of several players is seldom out later in a game than this


@inline
def _write_root(table: Table, root: Cards) -> int:
    """Write the table's position as `walk_on` takes it, and return how long that is."""
    seat, length = table.marks[LEADER], 0
    for _ in range(table.marks[PLAYERS_IN]):
        for place in range(table.marks[TOP + seat], table.marks[END + seat]):
            root[length] = table.hands[place]
            length += 1
        root[length] = HAND_ENDS
        seat, length = table.marks[NEXT + seat], length + 1
    return length


def new_root(deck_size: int) -> tuple[Cards, Numbers]:
    """Room for a root that is on no cycle, and its arrival."""
    return np.zeros(deck_size + MAX_PLAYERS, np.uint8), np.zeros(1, np.int64)


@inline
def longer_relative(
    row: Cards, cards: int, to_beat: int, table: Table, walk: Walk, room: tuple[Cards, Numbers]
) -> int:
    """Look for an even deal that outlasts both `to_beat` and the finished game `row`, of `cards` cards.

    Return its cards and leave it in `walk.best`, or return 0. The walk starts from the middle of the game, as
    a longer deal hardly ever joins it later. Walks share a budget until the mark STEPS is zeroed.
    """
    set_out(table, row)
    played, (root, arrival) = 0, room
    while 2 * played < cards - row.size:  # which stops short of the last trick
        played += general.knockout_trick(table, None)
    left = cards - played
    begin(walk, table.players, row.size, max(cards, to_beat) - left, _REACH_FOR_EACH_PLAYER * table.players)
    walk_on(walk, root[: _write_root(table, root)], arrival, _SEARCH_STEPS)
    return 0 if walk.marks[BEST_TRICKS] == UNBEATEN else int(walk.marks[BEST_CARDS] + left)


@kernel
def _walk_seeds(
    seeds: Seeds,
    cards: Numbers,
    to_beat: int,
    table: Table,
    walk: Walk,
    room: tuple[Cards, Numbers],
    places: Cards,
    rows: Cards,
) -> None:
    """Each game's `cards` and row become its relative's."""
    for index in range(cards.size):
        row = rows[index]
        deal_row(seeds, index, places, row)
        cards[index] = longer_relative(row, cards[index], to_beat, table, walk, room)
        for place in range(row.size):
            row[place] = walk.best[place]


def longer_relatives(
    setup: Setup, start: int, offsets: ArrayLike, cards: ArrayLike, to_beat: int
) -> tuple[Numbers, Cards]:
    """The cards and the row of `longer_relative` for each seed `start + offset`, whose game lasts `cards`."""
    seeds, lengths, size = seeds_at(setup.deck, start, offsets), np.array(cards, np.int64), setup.deck.size
    rows, places = np.empty((lengths.size, size), np.uint8), np.zeros_like(seeds.debts)
    _walk_seeds(
        seeds, lengths, to_beat, new_table(setup.players), new_walk(size), new_root(size), places, rows
    )
    return lengths, rows


def _roots(game: Game) -> tuple[Cards, Numbers]:
    """The game's ending, or each position on its cycle with seats ignored, as `walk_on` takes them."""
    first = read_deal(game.family)
    table, arrivals = reference.CardTable(first, KNOCKOUT), {} if game.is_loop else {first: 0}
    while first not in arrivals:
        cards = table.cards
        table.play_trick()
        arrivals[table.position()] = table.cards - cards
    hands = "".join(hand + chr(HAND_ENDS) for position in arrivals for hand in position)
    return as_debts(hands), np.array(list(arrivals.values()), np.int64)


def walk_from(
    game: Game, players: int, budget: int, to_beat: int | None = None, with_list: bool = False
) -> Walked:
    """Walk a game's family for even deals of this many players, taking back at most `budget` cards.

    With `to_beat`, look only for the longest, of over that many cards before the root, where that is likely.
    """
    size, (roots, arrivals) = len("".join(game.deal)), _roots(game)
    walk, listed, is_done = new_walk(size, _LISTED_AT_A_TIME * with_list), list[str](), False
    if to_beat is None:
        begin(walk, players, size, -1, ANY_REACH)
    else:
        begin(walk, players, size, to_beat, _REACH_FOR_EACH_PLAYER * players)
    while not is_done and walk.marks[STEPS] < budget:
        is_done = walk_on(walk, roots, arrivals, min(budget, int(walk.marks[STEPS]) + _STEPS_AT_A_TIME))
        listed += map(as_text, walk.listed[: walk.marks[LISTED]])
        walk.marks[LISTED] = 0
    marks = walk.marks.tolist()
    best = None if marks[BEST_TRICKS] == UNBEATEN else as_text(walk.best)
    return Walked(best, marks[EVEN_DEALS], marks[POSITIONS], is_done and not marks[TOO_DEEP], listed)
