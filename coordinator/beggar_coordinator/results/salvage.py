"""Keeping the best games of a result that gets no verdict of its own, or a bad one.

Its unit may have been lost with a restored backup, or judged already, or one of its claims may be false.
The client deletes it on its receipt, so first its longest claims are played singly, and the true ones listed.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from beggar.protocol.messages import MAX_RELATIVES, Result, Unit
from beggar.work.kind import Verdict
from beggar_coordinator.kinds.registry import kind_of_campaign
from beggar_coordinator.leasing.issuing import unit_at
from beggar_coordinator.results.replay import replay
from beggar_coordinator.store import campaigns, games
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

# Anyone with a key can send a result, so these bound the work that one can cause.
_GAMES_PLAYED, _LOOPS_PLAYED, _FALSE_CLAIMS = 16, 4, 3


class Salvage(NamedTuple):
    """A result that is worth looking through."""

    campaign: Campaign
    unit: Unit  # the one that the result would answer
    result: Result
    least_cards: int  # a shorter game is not worth playing

    def _claims(self) -> Iterator[Result]:
        """Each as a result of its own: the longest games first, and then a few loops."""
        result = self.result

        def about(offset: int) -> dict[str, object]:
            return {
                "candidates": tuple(each for each in result.candidates if each[0] == offset)[:1],
                "loops": tuple(each for each in result.loops if each[0] == offset)[:1],
                "relatives": (),
            }

        claims = [(cards, offset, None) for offset, cards in result.candidates]
        relatives = [(each.cards, each.offset, each) for each in result.relatives[:MAX_RELATIVES]]
        longest = sorted([*claims, *relatives], key=lambda claim: -claim[0])[:_GAMES_PLAYED]
        for cards, offset, relative in longest:
            if cards >= self.least_cards:
                yield result.model_copy(update=about(offset) | {"relatives": (relative,) if relative else ()})
        for offset, _ in result.loops[:_LOOPS_PLAYED]:
            yield result.model_copy(update=about(offset))

    def play(self) -> Verdict:
        """What proved true. It needs no database."""
        found, false_claims = Verdict(), 0
        for claim in self._claims():
            verdict = replay(self.unit, claim, self.least_cards)
            found.games.extend(verdict.games)
            found.loops.update(verdict.loops)
            if (false_claims := false_claims + bool(verdict.fault)) == _FALSE_CLAIMS:
                break
        return found

    def keep(self, store: Store, found: Verdict, now: float) -> None:
        """Listed games show their seeds, so another's family must not become the sender's personal best."""
        keeper = campaigns.keeper_of_games(store, self.campaign)
        own = [
            game
            for game in found.games
            if games.first_finder(store, keeper.id, game.family) in (None, self.unit.volunteer)
        ]
        verdict = replace(found, games=own)
        kind_of_campaign(self.campaign).keep_finds(store, keeper, self.unit.volunteer, verdict, now)


def plan(store: Store, volunteer: str, result: Result, is_refuted: bool) -> Salvage | None:
    """None if there is nothing to look for.

    A refuted result's seeds are searched again, so only what beats the campaign's best is taken from it now.
    """
    first = int.from_bytes(result.start, "big")
    if not (result.count and (campaign := campaigns.holding(store, range(first, first + result.count)))):
        return None
    whose = {"id": result.unit, "volunteer": volunteer, "machine": result.machine}
    offset = first - int(campaign.base_seed)
    unit = unit_at(store, campaign, offset, **whose, count=result.count, threshold=1, seconds=0)
    if not is_refuted:
        return Salvage(campaign, unit, result, games.least_listed(store, campaign.id))
    best = games.longest(store, campaign.id, 1)
    return Salvage(campaign, unit, result, best[0].game.cards + 1) if best else None
