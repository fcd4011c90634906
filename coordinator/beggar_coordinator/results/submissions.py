"""Deals found elsewhere. They are replayed before they show, and earn no credit."""

from typing import Any

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.game.cards import Deal
from beggar.game.outcome import Game
from beggar.game.records import publisher_of
from beggar.game.rules import Setup
from beggar.game.seeds import DEAL_FUNCTION
from beggar_coordinator.store import campaigns, games
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.finds import Finder


def open_campaigns(store: Store) -> dict[Setup, Campaign]:
    """Those that take submissions."""
    current = (each for each in campaigns.every(store) if not each.retired)
    return {each.setup: each for each in current if each.deal_function == DEAL_FUNCTION}


def play(deal: Deal, rules: str) -> tuple[Game, Game]:
    """The game, and the best of its family."""
    game = general.play_even_deal(deal, rules)
    return game, family.best_of(game)


def keep(store: Store, campaign: Campaign, name: str, game: Game, best: Game, now: float) -> dict[str, Any]:
    """Return the game, with its family's row on the scoreboard if it has one."""
    listed = next(iter(games.family_rows(store, campaign, game.family)), None)
    if not listed or best.cards > listed.game.cards:
        games.keep_family(store, campaign, Finder(None, name), best, now)
    listing = next(iter(games.family_rows(store, campaign, game.family)), None)
    return game.as_json() | {
        "submitted": True,
        "published": publisher_of(game),
        "listing": listing and listing.as_json(),
    }
