"""Searching random deals: each seed names an even deal of the campaign's deck."""

from typing import TYPE_CHECKING

from beggar.game.rules import KNOCKOUT, Setup
from beggar.game.seeds import DEAL_FUNCTION
from beggar.protocol.messages import MAX_RELATIVES, Relative, Result, Unit
from beggar.work.kind import FinishedGame, UnitFinds, UnitWalker, Verdict

if TYPE_CHECKING:
    from beggar.engine.search.searcher import Searcher


class RandomDeals:
    deal_function = DEAL_FUNCTION
    counts = "deals"
    most_relatives = MAX_RELATIVES

    def title(self, setup: Setup) -> str:
        return str(setup)

    def check_unit(self, unit: Unit) -> None:
        """It has no fields of its own."""

    def searcher(self, unit: Unit) -> "Searcher":
        from beggar.engine.search.choosing import best_searcher

        return best_searcher(unit.setup)

    def walker(self, unit: Unit, finds: UnitFinds, relatives: tuple[Relative, ...]) -> UnitWalker | None:
        from beggar.work.random_deals.relatives import FamilyWalker

        if unit.rules == KNOCKOUT and not unit.knockout_relatives:
            return None
        return FamilyWalker(unit.setup, unit.first_seed, finds, relatives)

    def finished_games(self, finds: UnitFinds, relatives: tuple[Relative, ...]) -> set[FinishedGame]:
        loops = {offset for offset, _, is_loop in finds if is_loop}
        games = {(cards, offset, "") for offset, cards, is_loop in finds if not is_loop}
        return games | {
            (each.cards, each.offset, each.deal) for each in relatives if each.offset not in loops
        }

    def summary(self, result: Result) -> str:
        games = len(result.candidates) + len(result.loops)
        lengths = [cards for _, cards in result.candidates] + [each.cards for each in result.relatives]
        loops = f", {len(result.loops):,} of them loops" if result.loops else ""
        return f"{games:,} games replayed{loops}; longest {max(lengths, default=0):,}"

    def check(self, unit: Unit, result: Result, least_listed: int) -> Verdict:
        from beggar.work.random_deals.checking import check_result

        return check_result(unit, result, least_listed)
