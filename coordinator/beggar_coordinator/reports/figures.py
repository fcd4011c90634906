"""The figures that several reports give, each worked out in one way."""

from dataclasses import dataclass
from typing import Any

from beggar.game.cards import Deck
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar_coordinator.kinds import registry
from beggar_coordinator.store import audits, campaigns, games, inbox, progress, units, volunteers
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

Json = dict[str, Any]


@dataclass(frozen=True)
class CampaignFigures:
    """A campaign's figures. Building loops earns credit but searches no deals, so the two are kept apart."""

    campaign: Campaign
    credit_per_second: float  # over the last hour
    best: games.Listing | None  # the longest that a volunteer found
    loops: int

    @property
    def deals_per_seed(self) -> int:
        return registry.kind_of_campaign(self.campaign).deals_per_seed

    @property
    def deals_searched(self) -> int:
        return self.deals_per_seed * self.campaign.searched

    @property
    def deals_per_second(self) -> float:
        return self.deals_per_seed * self.credit_per_second

    def as_json(self) -> Json:
        """What the public and the operator are both told."""
        return {
            "id": self.campaign.id,
            "kind": registry.kind_name(self.campaign),
            "title": registry.title(self.campaign),
            "deal_function": self.campaign.deal_function,
            "rules": self.campaign.rules,
            "players": self.campaign.players,
            "deck": self.campaign.setup.deck.name,
            "state": self.campaign.state,
            "deals_searched": str(self.deals_searched),
            "deals_per_second": self.deals_per_second,
            "credit": str(self.campaign.searched),
            "credit_per_second": self.credit_per_second,
            "best": self.best and self.best.as_json(),
            "loops": self.loops,
        }


def setup_of(game: Game) -> Setup:
    return Setup(game.rules, len(game.deal), Deck.of("".join(game.deal)))


def of_campaigns(store: Store, now: float) -> list[CampaignFigures]:
    return [
        CampaignFigures(
            each,
            progress.speed(store, each.id, now),
            next(iter(games.longest(store, each.id, 1)), None),
            registry.kind_of_campaign(each).loops_found(store, each),
        )
        for each in campaigns.every(store)
    ]


def totals(every: list[CampaignFigures]) -> Json:
    """The whole project's figures.

    Lengths under different setups do not compare, so `best` is of the standard game if any campaign plays it.
    """
    searching = [each for each in every if each.deals_per_seed]
    setups = [each.campaign.setup for each in searching]
    setup = Setup() if Setup() in setups or not setups else setups[0]
    bests = [each.best for each in searching if each.best and each.campaign.setup == setup]
    return {
        "credit": str(sum(each.campaign.searched for each in every)),
        "deals_searched": str(sum(each.deals_searched for each in every)),
        "deals_per_second": sum(each.deals_per_second for each in every),
        "best": max(bests, key=lambda best: best.game.cards).as_json() if bests else None,
    }


def workload(store: Store, now: float) -> dict[str, float]:
    """Under the names that both `status` and the metrics use."""
    waiting, waited = inbox.backlog(store, now)
    return {
        "volunteers": volunteers.count(store),
        "units_leased": units.count_leased(store),
        "results_waiting": waiting,
        "oldest_result_seconds": waited,
        "audits_open": audits.count(store),
    }
