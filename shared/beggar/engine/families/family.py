"""Walking families: the positions that run into one ending or cycle, and the longest even deal among them."""

from dataclasses import dataclass
from typing import NamedTuple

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
    Workspace,
    new_workspace,
    walk_back,
)
from beggar.engine.jit.compiling import inline, kernel
from beggar.errors import InputError
from beggar.game import reference
from beggar.game.cards import Deal, Deck, cut, read_deal
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC

MAX_POSITIONS = 20_000_000  # under a second; the record's family has 57,000
_QUICK_POSITIONS = 2_000_000  # for walks that other work waits on
_NO_SKIP = -1  # in place of the size of a leading hand


@dataclass(frozen=True)
class Family:
    best: Game | None  # the longest even deal; ties go to most tricks, then to the first in ASCII order
    even_deals: int
    positions: int
    complete: bool  # False if the walk met a limit first


class EvenDeals(NamedTuple):
    games: list[Game]  # longest first, with ties as for `Family.best`
    complete: bool  # False if the walk met a limit first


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
    walk_back(space, row, leading, row, _NO_SKIP, _QUICK_POSITIONS, only_best=True)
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
    deck: Deck, start: int, offsets: ArrayLike, cards: ArrayLike, to_beat: int
) -> tuple[Numbers, Cards]:
    """The cards and the row of `longer_relative` for each seed `start + offset`, whose game lasts `cards`.

    The walks share one limit, so the most promising should come first.
    """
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


def _cycle_from(position: Deal) -> list[Deal]:
    """Seats are ignored, so this is half of a loop's cycle where the seats swap midway."""
    table, cycle = reference.Table(position), [position]
    while True:
        table.play_trick()
        if table.position() == position:
            return cycle
        cycle.append(table.position())


def _walk_from(game: Game, limit: int, most_listed: int = 0, only_best: bool = False) -> Workspace:
    if game.rules != CLASSIC:
        raise InputError(f"only classic games have families to walk, not {game.rules} games")
    root = read_deal(game.family)
    roots = _cycle_from(root) if game.is_loop else [root]
    size = len("".join(root))
    space = new_workspace(size, most_listed)
    # The root comes before the last trick, which is no longer than the deck.
    to_beat = game.cards - size - 1 if only_best and _is_even(game) and not game.is_loop else -1
    space.tally[BEST_CARDS], space.tally[BEST_TRICKS] = to_beat, UNBEATEN
    for root, before in zip(roots, roots[-1:] + roots[:-1], strict=True):
        skip = as_debts("".join(before)), len(before[0]) if game.is_loop else _NO_SKIP
        walk_back(space, as_debts("".join(root)), len(root[0]), *skip, limit, only_best)
    return space


def _is_even(game: Game) -> bool:
    return cut("".join(game.deal), 2) == game.deal


def _longest(game: Game, walked: Workspace) -> Game | None:
    """A walk that is cut short may not reach the game that it was given."""
    longest = game if _is_even(game) else None
    if walked.tally[BEST_TRICKS] != UNBEATEN and (deal := cut(as_text(walked.best), 2)) != game.deal:
        relative = general.play_even_deal(deal, CLASSIC)
        return longest if longest and longest.cards > relative.cards else relative
    return longest


def walk(game: Game, limit: int = MAX_POSITIONS) -> Family:
    """Walk the whole family of a `classic` game, visiting at most `limit` positions."""
    walked = _walk_from(game, limit)
    tally = walked.tally.tolist()
    return Family(_longest(game, walked), tally[EVEN_DEALS], tally[POSITIONS], not tally[CUT_SHORT])


def even_deals(game: Game, limit: int = MAX_POSITIONS) -> EvenDeals:
    """Every even deal in the family of a `classic` game, visiting at most `limit` positions."""
    tally = _walk_from(game, limit).tally  # to learn how many there are
    deals = {cut(as_text(row), 2) for row in _walk_from(game, limit, tally[EVEN_DEALS]).listed} - {game.deal}
    games = [general.play_even_deal(deal, CLASSIC) for deal in deals]
    if _is_even(game):  # a walk that is cut short may not reach it
        games.append(game)
    games.sort(key=lambda each: (-each.cards, -each.tricks, each.deal))
    return EvenDeals(games, not tally[CUT_SHORT])


def best_of(game: Game) -> Game:
    """The longest even deal that a quick walk finds, or the game itself where there is no family to walk."""
    if game.rules != CLASSIC:
        return game
    return _longest(game, _walk_from(game, _QUICK_POSITIONS, only_best=True)) or game
