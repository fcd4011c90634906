"""Replaying a loop unit's result: the mark of each candidate, and the mutant that enters each cycle."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.families import family
from beggar.engine.loops.cycles import Cycle
from beggar.engine.loops.marking import Entered, new_memory
from beggar.game import reference
from beggar.game.outcome import Game
from beggar.protocol.messages import Code, Result, Unit
from beggar.work.kind import FaultError, Verdict
from beggar.work.loops.searching import searcher_for


def _play(unit: Unit, offsets: Sequence[int], code: Code) -> tuple[Numbers, list[Entered]]:
    for offset in offsets:
        if (unit.first_seed + offset) % unit.seeds_per_mutant:
            raise FaultError(code, f"seed {unit.first_seed + offset} has no mutant")
    return searcher_for(unit).play(unit.first_seed, np.array(offsets, np.int64), new_memory(1))


def _check_marks(unit: Unit, result: Result) -> None:
    marks, _ = _play(unit, [offset for offset, _ in result.candidates], Code.WRONG_LENGTH)
    for (offset, claimed), mark in zip(result.candidates, marks.tolist(), strict=True):
        if claimed != mark:
            reason = f"the mark of seed {unit.first_seed + offset} is {mark}, not {claimed}"
            raise FaultError(Code.WRONG_LENGTH, reason)


def _check_cycles(unit: Unit, result: Result) -> list[Cycle]:
    relatives = result.relatives
    for relative in relatives:
        if relative.offset >= result.count:
            raise FaultError(Code.OUTSIDE_RANGE, f"the seed of {relative.deal} is outside the range")
    if len({each.deal for each in relatives}) < len(relatives):
        raise FaultError(Code.WRONG_RELATIVE, "a cycle is reported twice")
    _, entered = _play(unit, [each.offset for each in relatives], Code.WRONG_RELATIVE)
    truths = {(offset, cycle.name, cards) for offset, cycle, cards in entered}
    for relative in relatives:
        if (relative.offset, relative.deal, relative.cards) not in truths:
            claim = f"a cycle of {relative.cards} cards named {relative.deal}"
            reason = f"seed {unit.first_seed + relative.offset} does not enter {claim}"
            raise FaultError(Code.WRONG_RELATIVE, reason)
    return [each.cycle for each in searcher_for(unit).surveyed(entered)]


@lru_cache(maxsize=2**14)  # units meet the same even cycles again and again
def _longest_deal(cycle: Cycle) -> Game:
    return family.best_of(reference.play(cycle.position))


def check_result(unit: Unit, result: Result) -> Verdict:
    if not unit.parents:
        raise FaultError(Code.WRONG_RANGE, "no parents have been chosen for these seeds")
    if result.loops:
        raise FaultError(Code.WRONG_RELATIVE, "a loop unit's cycles are reported as relatives, not as loops")
    _check_marks(unit, result)
    setup, cycles = unit.setup, _check_cycles(unit, result)
    games = (_longest_deal(cycle) for cycle in cycles if cycle.is_even(setup.deck))
    even_loops = [game for game in games if game.is_loop and setup.is_even(game.deal)]
    return Verdict(result.count, dict(result.candidates), even_loops, cycles=cycles)
