"""Ranks and best games for the standing that follows each receipt.

Counting a large project's volunteers for every result would cost more than judging it,
so a large project's figures may be a few seconds old.
"""

from bisect import bisect_right

from beggar.game.cards import write_deal
from beggar.protocol.messages import ListedGame
from beggar_coordinator.store import games, tallies
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

LARGE = 500  # volunteers with credit
SHOWN = 10
_KEPT_SECONDS = 5.0


def as_listed(campaign: Campaign, listings: list[games.Listing]) -> tuple[ListedGame, ...]:
    setup = str(campaign.setup)
    return tuple(
        ListedGame(
            campaign=setup,
            rules=campaign.rules,
            is_loop=listing.game.is_loop,
            deal=write_deal(listing.game.deal),
            cards=listing.game.cards,
            tricks=listing.game.tricks,
            volunteer=str(listing.volunteer),
            name=listing.name,
        )
        for listing in listings
    )


class Ranking:
    def __init__(self) -> None:
        self._totals: list[float] = []
        self._longest: dict[int, tuple[ListedGame, ...]] = {}  # by campaign
        self._read_at = 0.0

    def refresh(self, store: Store, now: float) -> None:
        if len(self._totals) < LARGE or abs(now - self._read_at) >= _KEPT_SECONDS:
            self._totals, self._longest, self._read_at = tallies.rising_totals(store), {}, now

    def place(self, credit: int) -> tuple[int, int]:
        """The rank, and out of how many."""
        rank = 1 + len(self._totals) - bisect_right(self._totals, float(credit))
        return rank, max(rank, len(self._totals))

    def longest(self, store: Store, campaign: Campaign, personal_best: int) -> tuple[ListedGame, ...]:
        """Always fresh for a volunteer who may be on the list."""
        kept = self._longest.get(campaign.id, ())
        if len(kept) < SHOWN or personal_best > kept[-1].cards:
            self._longest[campaign.id] = as_listed(campaign, games.longest(store, campaign.id, SHOWN))
        return self._longest[campaign.id]
