"""A game in progress, for the compiled players that hold any deck and any number of hands.

Each hand creeps along its own stretch of one long row, and moves back when it nears the end.
`marks` holds where each hand starts and ends, who plays after whom, and the score. Indices are cast
to unsigned types where it matters, which spares numba's check for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from beggar.engine.exact.dealing import Cards, Numbers, as_text
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, read_word, write_word
from beggar.game.cards import Deal
from beggar.game.rules import MAX_DECK, MAX_PLAYERS

TOP, END, NEXT = 0, MAX_PLAYERS, 2 * MAX_PLAYERS  # each followed by the seat
LEADER, PLAYERS_IN, CARDS, TRICKS, WINNER, _MARKS = range(3 * MAX_PLAYERS, 3 * MAX_PLAYERS + 6)
UNDECIDED = -1  # in place of a winner

_STRETCH = 1088  # no multiple of a large power of two, so that hands do not share cache sets
_PILE_ROOM = MAX_DECK + 2 * WORD  # cards are copied in whole words
_EVERY_BYTE = 0x0101_0101_0101_0101


class Table(NamedTuple):
    players: int
    hands: Cards
    pile: Cards
    marks: Numbers


def new_table(players: int) -> Table:
    hands, pile = np.zeros(players * _STRETCH, np.uint8), np.zeros(_PILE_ROOM, np.uint8)
    return Table(players, hands, pile, np.zeros(_MARKS, np.int64))


def position(table: Table) -> Deal:
    """The hands, the leading one first."""
    marks = table.marks
    hands = [as_text(table.hands[marks[TOP + seat] : marks[END + seat]]) for seat in range(table.players)]
    return (*hands[marks[LEADER] :], *hands[: marks[LEADER]])


@kernel
def set_out(table: Table, row: Cards) -> None:
    """Cut a row of cards into even hands."""
    marks, first = table.marks, 0
    for seat in range(table.players):
        top, size = seat * _STRETCH, (row.size + table.players - 1 - seat) // table.players
        for card in range(size):
            table.hands[np.uint32(top + card)] = row[np.uint32(first + card)]
        first += size
        marks[TOP + seat], marks[END + seat], marks[NEXT + seat] = top, top + size, seat + 1
    marks[NEXT + table.players - 1] = 0
    marks[LEADER], marks[PLAYERS_IN], marks[WINNER] = 0, table.players, UNDECIDED
    marks[CARDS] = marks[TRICKS] = 0


@inline
def holds(table: Table, seat: int) -> int:
    return int(table.marks[np.uint8(END + seat)] - table.marks[np.uint8(TOP + seat)])


@inline
def take_turn(table: Table, seat: int, laid: int, debt: int, laid_by: Cards | None) -> tuple[int, int]:
    """Lay one card, or pay until a court card or the end of the hand. Return how many, and the last.

    `laid_by` takes the seat that laid each card of the pile. With None, that is not even compiled.
    """
    top, held = table.marks[np.uint8(TOP + seat)], holds(table, seat)
    cards = read_word(table.hands, top)
    count = min(max(debt, 1), held, (trailing_zeros(cards) >> 3) + 1)
    write_word(table.pile, laid, cards)
    if laid_by is not None:
        write_word(laid_by, laid, seat * _EVERY_BYTE)
    table.marks[np.uint8(TOP + seat)] = top + count
    return count, (cards >> 8 * (count - 1)) & 255


@inline
def _move_back(table: Table, seat: int) -> None:
    top, start, held = table.marks[TOP + seat], seat * _STRETCH, holds(table, seat)
    for card in range(0, held, WORD):
        write_word(table.hands, start + card, read_word(table.hands, top + card))
    table.marks[TOP + seat], table.marks[END + seat] = start, start + held


@inline
def pick_up(table: Table, seat: int, laid: int) -> None:
    end = table.marks[np.uint8(END + seat)]
    # Two words take most piles, with no branch to miss.
    write_word(table.hands, end, read_word(table.pile, 0))
    write_word(table.hands, end + WORD, read_word(table.pile, WORD))
    for card in range(2 * WORD, laid, WORD):
        write_word(table.hands, end + card, read_word(table.pile, card))
    table.marks[np.uint8(END + seat)], table.marks[LEADER] = end + laid, seat
    if end + laid > (seat + 1) * _STRETCH - _PILE_ROOM:
        _move_back(table, seat)


@inline
def knock_out(table: Table, seat: int) -> bool:
    """Return whether that ends the game."""
    marks = table.marks
    following = marks[np.uint8(NEXT + seat)]
    for other in range(NEXT, NEXT + MAX_PLAYERS):
        marks[other] = following if marks[other] == seat else marks[other]
    marks[PLAYERS_IN] -= 1
    if marks[PLAYERS_IN] == 1:
        marks[WINNER] = following + 1
    return bool(marks[PLAYERS_IN] == 1)
