"""Checking a whole home: its books, and every stored game."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.game.seeds import SEED_LIMIT, deal_of
from beggar_coordinator.store import books, campaigns, games, tally_books
from beggar_coordinator.store.database import Store


@dataclass(frozen=True)
class Findings:
    campaigns: int
    games: int
    problems: list[str]


@lru_cache(maxsize=4096)  # a game may be in several tables
def _play(setup: Setup, text: str) -> Game | None:
    try:
        deal = read_deal(text)
        return reference.play(deal, setup.rules) if setup.is_even(deal) else None
    except (BeggarError, KeyError, ValueError):
        return None


def _game_faults(setup: Setup, stored: dict[str, Any]) -> Iterator[str]:
    if not (game := _play(setup, stored["deal"])):
        yield "is no even deal of the campaign's deck"
        return
    for field in games.PLAYED:
        if field in stored and stored[field] != getattr(game, field):
            yield f"is stored with {field} {stored[field]}, but replays with {getattr(game, field)}"
    seed = stored.get("seed")
    if seed is not None and not (
        seed.isdecimal() and int(seed) < SEED_LIMIT and deal_of(setup, int(seed)) == game.deal
    ):
        yield f"is not the deal of its seed {seed}"


def check(store: Store) -> Findings:
    every = campaigns.every(store)
    problems, replayed = [*books.damage(store), *books.strays(store), *books.totals(store)], 0
    problems += tally_books.problems(store)
    for campaign in every:
        problems += [*books.ranges(store, campaign), *books.campaign_credit(store, campaign)]
        for table, stored in games.stored_rows(store, campaign.id):
            replayed += 1
            where = f"{stored['deal']} in campaign {campaign.id}'s {table.replace('_', ' ')}"
            problems += [f"{where} {fault}" for fault in _game_faults(campaign.setup, stored)]
    return Findings(len(every), replayed, problems)
