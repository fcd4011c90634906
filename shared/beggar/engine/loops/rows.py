"""Positions for the kernels that hunt loops, and the proof that one loops.

A position is a row of bytes that reads as its text does: the leading hand, a stroke, and the other hand.
A card is its debt. Rows are copied and compared in whole words, so each has room for a word past its end.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.exact.general import classic_trick
from beggar.engine.exact.table import END, LEADER, TOP, UNDECIDED, WINNER, Table, holds, new_table
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, read_word, write_word
from beggar.engine.loops.cycles import Cycle
from beggar.game.cards import CARDS, Deck

_SIGNS = CARDS + "/"
STROKE = _SIGNS.index("/")
ASCII = np.frombuffer(_SIGNS.encode(), np.uint8)
_TO_ROW = bytes.maketrans(_SIGNS.encode(), bytes(range(len(_SIGNS))))

# A position is noted after 16 tricks, 64 and so on, and a loop is proved when the last one noted comes again.
_FIRST_NOTE, _NOTE_GROWTH, MAX_TRICKS = 16, 4, 4096
# What is known of each cycle found. Its tag says where it came from.
_TAG, TRICKS, _SMALLEST_HAND, _FACTS = range(4)


def row_width(deck: Deck) -> int:
    return (deck.size // WORD + 3) * WORD


def as_rows(texts: Sequence[str], width: int) -> Cards:
    joined = "".join(text.ljust(width, CARDS[0]) for text in texts)
    return np.frombuffer(bytearray(joined.encode().translate(_TO_ROW)), np.uint8).reshape(-1, width)


class Prover(NamedTuple):
    """A table to play on, and room for the cycles that are found."""

    table: Table
    second_top: int  # where the second hand is set out
    noted: Cards
    current: Cards
    names: Cards  # a row of ASCII for each cycle
    facts: Numbers


def new_prover(deck: Deck, most_cycles: int) -> Prover:
    table, width = new_table(2), row_width(deck)
    noted, current = np.zeros((2, width), np.uint8)
    names, facts = np.zeros((most_cycles, width), np.uint8), np.zeros((most_cycles, _FACTS), np.int64)
    return Prover(table, table.hands.size // 2, noted, current, names, facts)


def proved(prover: Prover, count: int) -> dict[Cycle, int]:
    """The distinct ones among the first cycles found, each with its first tag."""
    names = prover.names[:count].view(f"S{prover.names.shape[1]}").ravel().tolist()
    last_wins = dict(zip(reversed(names), range(count - 1, -1, -1), strict=True))
    firsts = sorted(last_wins.values())
    return {
        Cycle(names[index].decode(), tricks, smallest_hand): tag
        for index, (tag, tricks, smallest_hand) in zip(firsts, prover.facts[firsts].tolist(), strict=True)
    }


@inline
def copy_cards(target: Cards, at: int, source: Cards, first: int, count: int) -> None:
    """It may overwrite up to a word more than it is asked to."""
    for done in range(0, count, WORD):
        write_word(target, at + done, read_word(source, first + done))


@inline
def same_rows(one: Cards, other: Cards, length: int) -> bool:
    """Each must end in a word of zeros."""
    difference = 0
    for place in range(0, length, WORD):
        difference |= read_word(one, place) ^ read_word(other, place)
    return difference == 0


@inline
def set_out_row(prover: Prover, row: Cards, length: int) -> None:
    table, second_top, leading = prover.table, prover.second_top, 0
    while row[np.uint32(leading)] != STROKE:
        leading += 1
    copy_cards(table.hands, 0, row, 0, leading)
    copy_cards(table.hands, second_top, row, leading + 1, length - leading - 1)
    table.marks[TOP], table.marks[END] = 0, leading
    table.marks[TOP + 1], table.marks[END + 1] = second_top, second_top + length - leading - 1
    table.marks[LEADER], table.marks[WINNER] = 0, UNDECIDED


@inline
def write_row(table: Table, row: Cards) -> None:
    seat, at = table.marks[LEADER], 0
    for _ in range(2):
        copy_cards(row, at, table.hands, table.marks[np.uint8(TOP + seat)], holds(table, seat))
        at += holds(table, seat) + 1
        row[np.uint32(at - 1)] = STROKE
        seat ^= 1
    write_word(row, at - 1, 0)


@inline
def _name_cycle(prover: Prover, length: int, tricks: int, index: int) -> None:
    """Go once round the cycle that the table is on, and keep the position that comes first in ASCII order."""
    table, current, name = prover.table, prover.current, prover.names[index]
    first_leader, smallest_hand = table.marks[LEADER], length
    for place in range(name.size):
        name[place] = 255 * (place < length)
    for _ in range(tricks):
        classic_trick(table, None)
        write_row(table, current)
        leading = holds(table, table.marks[LEADER])
        smallest_hand = min(smallest_hand, leading, length - 1 - leading)
        place = 0
        while place < length and ASCII[current[np.uint32(place)]] == name[np.uint32(place)]:
            place += 1
        if place < length and ASCII[current[place]] < name[place]:
            for later in range(place, length):
                name[np.uint32(later)] = ASCII[current[np.uint32(later)]]
    # If the seats have swapped, the game's cycle goes round twice.
    prover.facts[index, TRICKS] = tricks * (1 + (table.marks[LEADER] != first_leader))
    prover.facts[index, _SMALLEST_HAND] = smallest_hand


@kernel
def prove(prover: Prover, row: Cards, length: int, index: int, tag: int) -> bool:
    """Play a position. If it is seen to loop within MAX_TRICKS, keep its cycle as number `index`."""
    table = prover.table
    set_out_row(prover, row, length)
    next_note, noted_at, noted_leading = _FIRST_NOTE, 0, -1
    for tricks in range(1, MAX_TRICKS + 1):
        classic_trick(table, None)
        if table.marks[WINNER] != UNDECIDED:
            return False
        leading = holds(table, table.marks[LEADER])
        if leading == noted_leading:
            write_row(table, prover.current)
            if same_rows(prover.current, prover.noted, length):
                prover.facts[index, _TAG] = tag
                _name_cycle(prover, length, tricks - noted_at, index)
                return True
        if tricks == next_note:
            write_row(table, prover.noted)
            next_note, noted_at, noted_leading = _NOTE_GROWTH * tricks, tricks, leading
    return False


def cycle_entered(prover: Prover, position: str) -> Cycle | None:
    """`prove`, for a position as text. The prover needs room for one cycle."""
    row = as_rows([position], prover.current.size)[0]
    return next(iter(proved(prover, prove(prover, row, len(position), 0, 0))), None)
