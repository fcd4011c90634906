"""How near the families of full cycles come to an even deal."""

from collections.abc import Iterable

import numpy as np

from beggar.engine.exact.dealing import as_debts
from beggar.engine.families.classic import survey_cycles
from beggar.engine.loops.cycles import Cycle
from beggar.game.cards import Deck

_MOST_POSITIONS = 1_000_000  # of one family; those of the standard deck have a few thousand


def surveyed(deck: Deck, cycles: Iterable[Cycle]) -> list[Cycle]:
    """The same cycles in the same order, of which the full ones now have their `unevenness`."""
    cycles = list(cycles)
    full = [index for index, cycle in enumerate(cycles) if cycle.is_full(deck)]
    positions = [cycles[index].position for index in full]
    rows = as_debts("".join(map("".join, positions))).reshape(-1, deck.size)
    leading = np.array([len(hand) for hand, _ in positions], np.int64)
    answers = survey_cycles(rows, leading, np.full(len(full), deck.size, np.int64), _MOST_POSITIONS)
    for index, (_, _, unevenness) in zip(full, answers.tolist(), strict=True):
        cycles[index] = cycles[index]._replace(unevenness=unevenness)
    return cycles
