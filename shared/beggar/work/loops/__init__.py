"""Hunting loops: a unit's seeds name mutants of its parents.

Its candidates only prove that the range was searched: each is a mutant's mark, in place of a game's cards.
What the hunt is for comes as relatives: for some of the mutants that loop, a position on the cycle.
"""

from typing import TYPE_CHECKING

from beggar.engine.loops.mutants import check_parents
from beggar.errors import InputError
from beggar.game.cards import read_deal
from beggar.game.rules import CLASSIC, Setup
from beggar.protocol.messages import MAX_CYCLES, Relative, Result, Unit
from beggar.text import counted
from beggar.work.kind import FinishedGame, UnitFinds, UnitWalker, Verdict

if TYPE_CHECKING:
    from beggar.engine.search.searcher import Searcher

LOOPS_FUNCTION = "beggar-loops-1"


def check_setup(setup: Setup) -> None:
    if setup.rules != CLASSIC:
        raise InputError(f"loops are hunted only under the classic rules, not {setup.rules}")
    if not setup.deck.courts:
        raise InputError("a deck with no court card has no loop")


class LoopWork:
    deal_function = LOOPS_FUNCTION
    counts = "seeds"
    most_relatives = MAX_CYCLES

    def title(self, setup: Setup) -> str:
        return f"loop hunt, {setup.deck.name} deck"

    def check_unit(self, unit: Unit) -> None:
        check_setup(unit.setup)
        check_parents(unit.setup.deck, list(map(read_deal, unit.parents)))

    def searcher(self, unit: Unit) -> "Searcher":
        from beggar.work.loops.searching import searcher_for

        return searcher_for(unit)

    def walker(self, unit: Unit, finds: UnitFinds, relatives: tuple[Relative, ...]) -> UnitWalker:
        from beggar.work.loops.collecting import CycleCollector

        return CycleCollector(unit, relatives)

    def finished_games(self, finds: UnitFinds, relatives: tuple[Relative, ...]) -> set[FinishedGame]:
        return set()

    def summary(self, result: Result) -> str:
        return f"{counted(len(result.relatives), 'cycle')} replayed"

    def check(self, unit: Unit, result: Result, least_listed: int) -> Verdict:
        from beggar.work.loops.checking import check_result

        return check_result(unit, result)
