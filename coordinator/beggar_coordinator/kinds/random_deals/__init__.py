"""Campaigns of random deals. Each unit's threshold comes from the coordinator's own sample of the game."""

from functools import partial
from math import ceil, inf, log
from typing import Any

from beggar.game.rules import Setup
from beggar.game.seeds import DEAL_FUNCTION
from beggar.game.tail import Tail
from beggar.protocol.messages import CAMPAIGN_SEEDS
from beggar.work.kind import Verdict
from beggar_coordinator.kinds.kind import Plan, Preparation
from beggar_coordinator.kinds.random_deals import expecting, sampling, thresholds
from beggar_coordinator.store import campaigns, games, progress
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease


def _tail(store: Store, campaign: Campaign) -> Tail:
    tail = campaigns.tail(store, campaign)
    assert tail, "only a campaign that is ready is leased"
    return tail


_LOOPS_LISTED = 10


class RandomCampaigns:
    deal_function = DEAL_FUNCTION
    deals_per_seed, suits_newcomers = 1, True
    most_unit_seconds = inf

    def seeds(self, setup: Setup) -> int:
        """Enough that the odds of missing any deal at all are under 1 in 20,000."""
        deals = min(setup.deck.distinct_deals, CAMPAIGN_SEEDS)
        return min(CAMPAIGN_SEEDS, deals * ceil(log(deals) + 10))

    def nominal_speed(self, setup: Setup) -> float:
        return thresholds.nominal_speed(setup)

    def next_preparation(self, store: Store) -> Preparation | None:
        due = sampling.needs_sample(store)
        return partial(sampling.sample_more, *due) if due else None

    def is_ready(self, store: Store, campaign: Campaign) -> bool:
        return campaigns.tail(store, campaign) is not None

    def plan(self, store: Store, campaign: Campaign, wanted: int, seeds: range, audit: Audit | None) -> Plan:
        tail = _tail(store, campaign)
        least, left = thresholds.least_size(tail), seeds.stop - seeds.start
        size = max(wanted, least)
        if size > (supported := thresholds.supported_size(campaign.setup, tail)):
            campaigns.want_size(store, campaign, min(size, campaign.seeds))  # so that the sample grows
            size = supported
        size, threshold = thresholds.fit_unit(tail, left if left < size + least else size)
        if audit:
            threshold = min(threshold, audit.threshold)
        return Plan(size, threshold, size * expecting.share(store, campaign.id, tail, threshold))

    def threshold_for(self, store: Store, campaign: Campaign, size: int) -> int:
        return thresholds.threshold_for(_tail(store, campaign), size)

    def expected_at(self, store: Store, campaign: Campaign, unit: Lease, threshold: int) -> float:
        tail = _tail(store, campaign)
        is_known = threshold >= tail.at_least[0][0]
        return unit.count * expecting.share(store, campaign.id, tail, threshold) if is_known else 0.0

    def unit_fields(self, store: Store, campaign: Campaign, start: int) -> dict[str, Any]:
        return {"knockout_relatives": True}

    def keep_finds(
        self, store: Store, campaign: Campaign, volunteer: str, verdict: Verdict, now: float
    ) -> None:
        if verdict.games:
            games.keep_finished(store, campaign, volunteer, verdict.games, now)
        if verdict.loops:
            games.keep_loops(store, campaign, volunteer, verdict.loops, now)

    def note_searched(self, store: Store, unit: Lease, verdict: Verdict) -> None:
        progress.note_lengths(store, unit, verdict.searched, filter(None, verdict.found.values()))
        tail = _tail(store, campaigns.get(store, unit.campaign))
        expecting.learn(store, tail, unit, verdict.searched, len(verdict.found))

    def loops_found(self, store: Store, campaign: Campaign) -> int:
        return games.count_loops(store, campaign.id)

    def loops_built(self, store: Store, unit: Lease) -> int:
        return 0

    def leading(self, store: Store, campaign: Campaign, rows: int) -> list[games.Listing]:
        return games.longest(store, campaign.id, rows) + games.loops(store, campaign.id, _LOOPS_LISTED)

    def latest(self, store: Store, campaign: Campaign, rows: int) -> list[games.Listing]:
        return []
