"""The compiled twin of `marks.py`, which also gives the cycles that the mutants enter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros
from numpy.typing import ArrayLike

from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.exact.general import classic_trick
from beggar.engine.exact.table import UNDECIDED, WINNER
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import WORD, read_word
from beggar.engine.loops import mutants
from beggar.engine.loops.breeding import Draft, Parents, make_mutant, new_draft, new_parents
from beggar.engine.loops.cycles import Cycle
from beggar.engine.loops.marks import DISTINCT_MUTANTS
from beggar.engine.loops.rows import ASCII, TRICKS, Prover, new_prover, prove, proved, write_row
from beggar.game.cards import Deal, Deck

_STEP, _FIRST_MIX, _SECOND_MIX = map(np.uint64, (mutants.STEP, mutants.FIRST_MIX, mutants.SECOND_MIX))


class Entered(NamedTuple):
    """A cycle, and a mutant that enters it."""

    offset: int
    cycle: Cycle
    cards: int  # the `cycle_cards` of its game


def new_memory(places: int) -> Numbers:
    """For the digests of the cycles met lately. Threads may share it: at worst, a cycle is given again."""
    return np.zeros(places, np.int64)


@inline
def _mixed(word: int) -> int:
    bits = np.uint64(word)
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MIX
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND_MIX
    return int(np.int64(bits ^ bits >> np.uint64(31)))


@inline
def _digest(text: Cards, length: int) -> int:
    """The text must end in a word of zeros."""
    digest = 0
    for place in range(0, length, WORD):
        digest = _mixed(digest ^ read_word(text, place))
    return digest


@inline
def _ending_digest(prover: Prover, length: int) -> int:
    row = prover.current
    write_row(prover.table, row)
    for place in range(length):
        row[np.uint32(place)] = ASCII[row[np.uint32(place)]]
    return _digest(row, length)


@kernel
def _mark(
    parents: Parents,
    draft: Draft,
    prover: Prover,
    numbers: Numbers,
    memory: Numbers,
    marks: Numbers,
    cards: Numbers,
) -> int:
    """Return how many cycles were not in the memory. Each is tagged with its mutant's index."""
    found = 0
    for index in range(numbers.size):
        length, digest = make_mutant(parents, draft, numbers[index]), 0
        if length and prove(prover, draft.row, length, found, index):
            digest = _digest(prover.names[found], length)
            place = np.uint64(digest) % np.uint64(memory.size)
            if memory[place] != digest:
                memory[place] = digest
                for _ in range(prover.facts[found, TRICKS]):
                    cards[index] += classic_trick(prover.table, None)
                found += 1
        elif length and prover.table.marks[WINNER] != UNDECIDED:
            digest = _ending_digest(prover, length)
        marks[index] = 1 + leading_zeros(
            _mixed(digest ^ int(np.int64(np.uint64(numbers[index] + 1) * _STEP)))
        )
    return found


class Marker:
    """Plays the mutants of some parents. Any number of threads may share one."""

    def __init__(self, deck: Deck, parents: Sequence[Deal]) -> None:
        self._deck, self._parents = deck, new_parents(deck, parents)

    def play(self, first: int, offsets: ArrayLike, memory: Numbers) -> tuple[Numbers, list[Entered]]:
        """The mark of each mutant `first + offset`, and the distinct cycles that are not in the memory."""
        offsets = np.asarray(offsets, np.int64)
        numbers = (first % DISTINCT_MUTANTS + offsets) & DISTINCT_MUTANTS - 1
        prover, (marks, cards) = new_prover(self._deck, offsets.size), np.zeros((2, offsets.size), np.int64)
        found = _mark(self._parents, new_draft(), prover, numbers, memory, marks, cards)
        cycles = proved(prover, found).items()
        return marks, [Entered(int(offsets[index]), cycle, int(cards[index])) for cycle, index in cycles]
