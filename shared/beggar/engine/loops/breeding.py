"""The compiled twin of `mutants.py`, which also plays each mutant. `rows.py` explains the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.exact.general import classic_trick
from beggar.engine.exact.table import UNDECIDED, WINNER
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, write_word
from beggar.engine.loops import mutants
from beggar.engine.loops.cycles import Cycle
from beggar.engine.loops.mutants import FRACTION_BITS, PHASES, STRETCH, WORDS_PER_SEED, Edit
from beggar.engine.loops.rows import (
    STROKE,
    Prover,
    as_rows,
    copy_cards,
    new_prover,
    prove,
    proved,
    row_width,
    same_rows,
    set_out_row,
    write_row,
)
from beggar.game.cards import Deal, Deck, write_deal
from beggar.game.rules import MAX_DECK
from beggar.game.seeds import check_range

_EDITS, _EDIT_COUNTS = np.array(mutants.EDITS, np.int64), np.array(mutants.EDIT_COUNTS, np.int64)
_STEP, _FIRST_MIX, _SECOND_MIX = map(np.uint64, (mutants.STEP, mutants.FIRST_MIX, mutants.SECOND_MIX))
_FRACTION = 2**FRACTION_BITS - 1
_PIECE = 2**14  # seeds for one call of the kernel, which has room for all of them to loop


class Parents(NamedTuple):
    deck: Numbers  # how many it has of each card
    rows: Cards  # each parent's phases in turn
    lengths: Numbers  # of each parent's rows
    used: Numbers  # for each parent, as in a draft


class Draft(NamedTuple):
    """A mutant in the making."""

    row: Cards
    used: Numbers  # how many it holds of each card, and of strokes
    added: Cards  # what an edit puts in
    tail: Cards  # what follows an edit, while that is made


@inline
def _draw(seed: int, number: int) -> tuple[int, int, int, int, int]:
    word = (np.uint64(seed) * np.uint64(WORDS_PER_SEED) + np.uint64(number + 1)) * _STEP
    word = (word ^ word >> np.uint64(30)) * _FIRST_MIX
    word = (word ^ word >> np.uint64(27)) * _SECOND_MIX
    bits = int(np.int64(word ^ word >> np.uint64(31)))
    a, b, c, d = bits, bits >> FRACTION_BITS, bits >> 2 * FRACTION_BITS, bits >> 3 * FRACTION_BITS
    return bits >> 60 & 15, a & _FRACTION, b & _FRACTION, c & _FRACTION, d & _FRACTION


@inline
def _below(limit: int, fraction: int) -> int:
    return limit * fraction >> FRACTION_BITS


@inline
def _court_place(row: Cards, length: int, fraction: int, places: Cards) -> int:
    """`places` is scratch space."""
    courts, listed = 0, places.view(np.uint16)
    for place in range(length):
        listed[np.uint32(courts)] = place
        courts += int(np.uint8(row[np.uint32(place)] - 1) < STROKE - 1)
    return int(listed[np.uint32(_below(courts, fraction))]) if courts else 0


@inline
def _unused_court(deck: Numbers, used: Numbers, fraction: int) -> int:
    unused = 0
    for debt in range(1, STROKE):
        unused += max(deck[debt] - used[debt], 0)
    before = _below(unused, fraction)
    for debt in range(1, STROKE):
        before -= max(deck[debt] - used[debt], 0)
        if before < 0:
            return debt
    return 0


@inline
def _replace(draft: Draft, length: int, at: int, removed: int, source: Cards, first: int, count: int) -> int:
    """Put `count` cards of the source in place of `removed`, and return the row's new length."""
    row, used = draft.row, draft.used
    removed = min(removed, length - at)
    for place in range(at, at + removed):
        used[row[np.uint32(place)]] -= 1
    for place in range(first, first + count):
        used[source[np.uint32(place)]] += 1
    copy_cards(draft.tail, 0, row, at + removed, length - at - removed)
    copy_cards(row, at, source, first, count)
    copy_cards(row, at + count, draft.tail, 0, length - at - removed)
    return length - removed + count


@inline
def _move(row: Cards, place: int, target: int) -> None:
    card, step = row[place], 1 if target > place else -1
    while place != target:
        row[np.uint32(place)] = row[np.uint32(place + step)]
        place += step
    row[target] = card


@inline
def _edit(
    deck: Numbers, draft: Draft, length: int, donor: Cards, donor_length: int, seed: int, number: int
) -> int:
    """Make one edit, and return the row's new length."""
    entry, a, b, c, d = _draw(seed, number)
    edit, row, stretch = _EDITS[entry], draft.row, 2 + _below(STRETCH // 2, b)
    at, removed, source, first, count = _below(length, a), 0, draft.added, 0, 0
    if edit == Edit.MOVE:
        _move(row, at, _below(length, b))
        return length
    if edit >= Edit.GRAFT:
        at, other = _court_place(row, length, a, draft.tail), _below(length, b)
        if edit == Edit.GRAFT or edit == Edit.SWAP_COURTS:
            other = _court_place(row, length, b, draft.tail)
        if edit >= Edit.SWAP:
            row[at], row[other] = row[other], row[at]
            return length
        removed = max(other - at, 0) if edit == Edit.GRAFT else 1
    elif edit <= Edit.ADD_COURT:
        at = _below(length + 1, a)

    draft.added[0] = 0
    if edit == Edit.ADD_PLAIN:
        count = 1
    elif edit == Edit.ADD_PLAIN_RUN:
        unused = max(deck[0] - draft.used[0], 0)
        count = min(1 + _below(2 * unused, b), unused)
    elif edit == Edit.ADD_COURT or edit == Edit.CHANGE_COURT:
        draft.added[0], count = _unused_court(deck, draft.used, b), 1
    elif edit == Edit.REMOVE or edit == Edit.REMOVE_STRETCH:
        removed = 1 if edit == Edit.REMOVE else stretch
    elif edit == Edit.REPEAT_STRETCH:
        source, first, count = row, at, min(stretch, length - at)
    elif edit == Edit.SPLICE:
        removed, source, first = _below(STRETCH, b), donor, _below(donor_length, c)
        count = min(1 + _below(STRETCH, d), donor_length - first)
    else:
        first = _court_place(donor, donor_length, c, draft.tail) + 1
        end = _court_place(donor, donor_length, d, draft.tail) + 1
        at, source, first = at + 1, donor, first if first < end else 0
        count = end - first
    return _replace(draft, length, at, removed, source, first, count)


@inline
def make_mutant(parents: Parents, draft: Draft, seed: int) -> int:
    """Return the length of its row, or 0 if the seed has no mutant."""
    entry, a, b, c, d = _draw(seed, 0)
    parent, donor = _below(parents.lengths.size, a), _below(parents.lengths.size, c)
    unedited, length = parents.rows[parent * PHASES + _below(PHASES, b)], parents.lengths[parent]
    donor_row, row, used = parents.rows[donor * PHASES + _below(PHASES, d)], draft.row, draft.used
    copy_cards(row, 0, unedited, 0, length)
    for card in range(STROKE + 1):
        used[card] = parents.used[parent, card]
    for number in range(1, _EDIT_COUNTS[entry] + 1):
        length = _edit(parents.deck, draft, length, donor_row, parents.lengths[donor], seed, number)
        if used[STROKE] != 1:
            return 0
    is_position = row[0] != STROKE and row[length - 1] != STROKE
    for card in range(STROKE):
        is_position &= used[card] <= parents.deck[card]
    write_word(row, length, 0)
    is_unedited = length == parents.lengths[parent] and same_rows(row, unedited, length)
    return length if is_position and not is_unedited else 0


@kernel
def _breed(parents: Parents, draft: Draft, prover: Prover, start: int, count: int) -> int:
    """Return how many of the seeds' mutants loop."""
    found = 0
    for offset in range(count):
        length = make_mutant(parents, draft, start + offset)
        if length:
            found += prove(prover, draft.row, length, found, offset)
    return found


@kernel
def _play_phases(parents: Parents, prover: Prover) -> None:
    """Fill in the rows that follow each parent's first."""
    for parent in range(parents.lengths.size):
        set_out_row(prover, parents.rows[parent * PHASES], parents.lengths[parent])
        for phase in range(1, PHASES):
            if prover.table.marks[WINNER] == UNDECIDED:
                classic_trick(prover.table, None)
            write_row(prover.table, parents.rows[parent * PHASES + phase])


def new_parents(deck: Deck, parents: Sequence[Deal]) -> Parents:
    """Kernels only read these, so threads may share them."""
    mutants.check_parents(deck, parents)
    texts = list(map(write_deal, parents))
    used = np.array([(*Deck.of(text).counts, 1) for text in texts], np.int64)
    rows = np.repeat(as_rows(texts, row_width(deck)), PHASES, axis=0)
    played = Parents(np.array(deck.counts, np.int64), rows, used.sum(axis=1), used)
    _play_phases(played, new_prover(deck, 0))
    return played


def new_draft() -> Draft:
    # An edit adds at most a deck, and `_court_place` wants two bytes for each place.
    row, added, tail = np.zeros((3, 2 * (max(mutants.EDIT_COUNTS) + 1) * (MAX_DECK + WORD)), np.uint8)
    return Draft(row, np.zeros(STROKE + 1, np.int64), added, tail)


class Breeder:
    """Searches the mutants of some parents. Any number of threads may share one."""

    def __init__(self, deck: Deck, parents: Sequence[Deal]) -> None:
        self._deck, self._parents = deck, new_parents(deck, parents)

    def breed(self, start: int, count: int) -> dict[Cycle, int]:
        """Each cycle that a mutant of these seeds enters, with the first seed that does, by rising seed.

        A mutant counts if it is on a cycle of at most 3,072 tricks once it has played 1,024.
        """
        check_range(start, count)
        draft, prover = new_draft(), new_prover(self._deck, min(count, _PIECE))
        seeds: dict[Cycle, int] = {}
        for first in range(start, start + count, _PIECE):
            same_words = first % (2**64 // WORDS_PER_SEED)  # a seed that fits the kernel's integers
            found = _breed(self._parents, draft, prover, same_words, min(_PIECE, start + count - first))
            for cycle, offset in proved(prover, found).items():
                seeds.setdefault(cycle, first + offset)
        return seeds
