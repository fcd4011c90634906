from itertools import islice
from random import Random

import numpy as np

from beggar.engine.loops import loom, weaving
from beggar.engine.loops.cycles import Cycle, cycle_of
from beggar.game.cards import STANDARD, Deck


def test_woven_cycles_are_what_the_reference_player_finds():
    cycles = weaving.woven_cycles(STANDARD, next(weaving.jobs(STANDARD)), Random(1))
    assert "--J-/J-" in {cycle.name for cycle in cycles}
    assert max(len(cycle.name) for cycle in cycles) > 25
    assert [cycle_of(cycle.position) for cycle in cycles] == cycles


def test_the_parts_of_a_search_find_once_each_what_the_whole_does():
    parts = list(islice(weaving.jobs(STANDARD), 2))
    whole = parts[0].settings.copy()
    whole[:, loom.PARTS] = 1
    found = [loom.weave(STANDARD, part.settings, part.doubt) for part in parts]
    assert all(found)
    assert sorted(found[0] + found[1]) == sorted(loom.weave(STANDARD, whole, parts[0].doubt))


def test_a_ring_finds_a_full_cycle_in_which_neither_hand_is_short():
    deck = Deck.of("-" * 13 + "JJJQQK")
    job = weaving.Pattern(np.array(list(weaving._ring_settings([1, 2, 3], 1, 8))), 6)
    cycles = weaving.woven_cycles(deck, job, Random(1))
    assert Cycle("----Q--JJ-/-Q---K-J-", tricks=8, smallest_hand=6) in cycles
