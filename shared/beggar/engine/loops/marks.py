"""A mutant's mark, which proves that it was played. It is the same on every backend, and for ever.

How many mutants loop or last long depends on their parents, so a count of those would prove nothing. A mark
comes from a hash of the game's family: whatever the parents, one mutant in 2^n has a mark above n.
This file defines the marks, and `marking.py` is its compiled twin.
"""

from collections.abc import Sequence

from beggar.engine.loops.mutants import STEP, WORDS_PER_SEED, mixed, mutant_of
from beggar.game import reference
from beggar.game.cards import Deal, Deck, write_deal

DISTINCT_MUTANTS = 2**64 // WORDS_PER_SEED  # numbers that differ by this many name the same one
_LONGEST_LEAD_IN, _LONGEST_CYCLE = 1024, 3072  # in tricks, with seats ignored


def _family(deal: Deal) -> str:
    """Empty if the game is too long to count."""
    table, positions = reference.CardTable(deal), {write_deal(deal): 0}
    position = write_deal(deal)
    for tricks in range(1, _LONGEST_LEAD_IN + _LONGEST_CYCLE + 1):
        table.play_trick()
        if table.winner is not None:
            return position
        position = write_deal(table.position())
        if (lead_in := positions.setdefault(position, tricks)) < tricks:
            counts = lead_in <= _LONGEST_LEAD_IN and tricks - lead_in <= _LONGEST_CYCLE
            return min(list(positions)[lead_in:]) if counts else ""
    return ""


def mark_of(deck: Deck, parents: Sequence[Deal], number: int) -> int:
    """From 1 to 65. `number` is the mutant's seed in `mutant_of`."""
    mutant = mutant_of(deck, parents, number)
    family, digest = _family(mutant).encode() if mutant else b"", 0
    for place in range(0, len(family), 8):
        digest = mixed(digest ^ int.from_bytes(family[place : place + 8], "little"))
    return 65 - mixed(digest ^ (number % DISTINCT_MUTANTS + 1) * STEP % 2**64).bit_length()


def share_marked(threshold: int) -> float:
    """The share of mutants whose mark is at least this."""
    return 0.5 ** (threshold - 1)
