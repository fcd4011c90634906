"""Loop campaigns. The coordinator keeps the archive and chooses parents; volunteers play their mutants."""

import time
from math import log2
from random import SystemRandom
from typing import Any

from beggar.engine.loops.marks import share_marked
from beggar.game.cards import STANDARD
from beggar.game.rules import Setup
from beggar.protocol.messages import CAMPAIGN_SEEDS
from beggar.work.kind import Verdict
from beggar.work.loops import LOOPS_FUNCTION, check_setup
from beggar_coordinator.kinds.kind import CANDIDATES, Plan, Preparation
from beggar_coordinator.kinds.loops import renewing
from beggar_coordinator.store import campaigns, games, hunts
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

_MUTANTS_A_SECOND = 5e5  # of the standard deck, on one ordinary core


def _threshold(size: int, seeds_per_mutant: int) -> int:
    return 1 + max(0, round(log2(size / (CANDIDATES * seeds_per_mutant))))


class LoopCampaigns:
    deal_function = LOOPS_FUNCTION
    deals_per_seed, suits_newcomers = 0, False
    most_unit_seconds = 60.0  # the same parents give ever fewer new cycles

    def seeds(self, setup: Setup) -> int:
        """As many as a campaign can have: no number of them would show that every loop is found."""
        check_setup(setup)
        return CAMPAIGN_SEEDS

    def nominal_speed(self, setup: Setup) -> float:
        return _MUTANTS_A_SECOND * renewing.SEEDS_PER_MUTANT * min(1.0, STANDARD.size / setup.deck.size)

    def next_preparation(self, store: Store) -> Preparation | None:
        for campaign in campaigns.every(store):
            is_ours = campaign.deal_function == LOOPS_FUNCTION and campaign.state == "running"
            if is_ours and renewing.is_due(store, campaign, time.time()):
                return renewing.prepare(store, campaign, SystemRandom())
        return None

    def is_ready(self, store: Store, campaign: Campaign) -> bool:
        return hunts.last_renewal(store, campaign.id) is not None

    def plan(self, store: Store, campaign: Campaign, wanted: int, seeds: range, audit: Audit | None) -> Plan:
        parents = hunts.parents_at(store, campaign.id, seeds.start)
        assert parents, "only a campaign that is ready is leased"
        least, left = CANDIDATES * parents.seeds_per_mutant, min(seeds.stop, parents.stop) - seeds.start
        size = max(wanted, least)
        size = left if left < size + least else size
        threshold = _threshold(size, parents.seeds_per_mutant)
        if audit:
            threshold = min(threshold, audit.threshold)
        return Plan(size, threshold, size / parents.seeds_per_mutant * share_marked(threshold))

    def threshold_for(self, store: Store, campaign: Campaign, size: int) -> int:
        return _threshold(size, renewing.SEEDS_PER_MUTANT)

    def expected_at(self, store: Store, campaign: Campaign, unit: Lease, threshold: int) -> float:
        return unit.expected * share_marked(threshold) / share_marked(unit.threshold)

    def unit_fields(self, store: Store, campaign: Campaign, start: int) -> dict[str, Any]:
        parents = hunts.parents_at(store, campaign.id, start)
        return {"parents": parents.positions, "seeds_per_mutant": parents.seeds_per_mutant} if parents else {}

    def keep_finds(
        self, store: Store, campaign: Campaign, volunteer: str, verdict: Verdict, now: float
    ) -> None:
        for game in verdict.games:
            games.keep_cycle(store, campaign, volunteer, game, now)
        if verdict.cycles:
            hunts.offer(store, campaign.id, hunts.pack(verdict.cycles))

    def note_searched(self, store: Store, unit: Lease, verdict: Verdict) -> None:
        """Marks say nothing of the game, so there are no statistics."""

    def loops_found(self, store: Store, campaign: Campaign) -> int:
        return games.count_built(store, campaign.id)

    def loops_built(self, store: Store, unit: Lease) -> int:
        return games.count_built_at(store, unit.campaign, unit.volunteer, unit.judged)

    def leading(self, store: Store, campaign: Campaign, rows: int) -> list[games.Listing]:
        return games.longest_cycles(store, campaign.id, rows)

    def latest(self, store: Store, campaign: Campaign, rows: int) -> list[games.Listing]:
        return games.loops(store, campaign.id, rows, "found DESC")
