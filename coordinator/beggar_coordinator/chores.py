"""What the coordinator does by itself: sampling campaigns, audits that no peer took, and settling."""

import secrets
import time
from collections import Counter
from dataclasses import dataclass
from random import Random

from beggar.engine.seeds import SEED_LIMIT
from beggar.engine.selftest import best_searcher
from beggar.game.rules import Setup
from beggar_coordinator import judge, sizing, trust
from beggar_coordinator.settings import DAY, Settings
from beggar_coordinator.store import audits, campaigns, refusals, settlement
from beggar_coordinator.store.campaigns import Campaign, Sample
from beggar_coordinator.store.database import Store

_LARGEST_SAMPLE = 300_000_000  # enough for any unit
_SAMPLE_STEP = 2**16
_COUNTED_SHARE = 0.02  # of the games; the fit needs the top 1%
_SAMPLE_SECONDS = 0.5  # at a time
_AUDIT_SECONDS = 1.0
_SETTLED_AT_ONCE = 16  # few, as requests for work wait meanwhile
_REFUSALS_KEPT = 30 * DAY


def needs_sample(store: Store) -> tuple[Campaign, Sample] | None:
    """The running campaign with the smallest sample among those whose sample holds units back."""
    for campaign in sorted(campaigns.every(store), key=lambda campaign: campaign.sampled):
        tail = campaigns.tail(store, campaign)
        may_grow = 0 < campaign.sampled < min(_LARGEST_SAMPLE, campaign.seeds // 4)
        if campaign.state == "running" and (
            tail is None or (may_grow and campaign.wanted_size > sizing.supported_size(campaign.setup, tail))
        ):
            return campaign, campaigns.sample(store, campaign.id)
    return None


def _add_deals(setup: Setup, sample: Sample, count: int) -> Sample:
    finds = best_searcher(setup).search(secrets.randbelow(SEED_LIMIT - count), count, sample.least_cards)
    lengths = [find.cards for find in finds if not find.is_loop]
    loops, least_cards = len(finds) - len(lengths), sample.least_cards
    if lengths and not sample.deals:
        least_cards = sorted(lengths)[int(len(lengths) * (1 - _COUNTED_SHARE))]
    counted = Counter(cards for cards in lengths if cards >= least_cards)
    return Sample(sample.deals + count, sample.loops + loops, least_cards, sample.lengths + counted)


def grow_sample(setup: Setup, sample: Sample) -> Sample:
    """Add fresh random deals for a moment. The first ones decide how short a game is worth counting."""
    deadline = time.monotonic() + (_SAMPLE_SECONDS if sample.deals else 0)
    while True:
        sample = _add_deals(setup, sample, _SAMPLE_STEP)
        if time.monotonic() >= deadline:
            return sample


@dataclass(frozen=True)
class OwnAudit:
    audit: audits.Audit
    campaign: Campaign
    seeds: range

    def search(self) -> dict[int, int | None]:
        base, seeds = int(self.campaign.base_seed), self.seeds
        finds = best_searcher(self.campaign.setup).search(
            base + seeds.start, len(seeds), self.audit.threshold
        )
        return {seed - base: None if is_loop else cards for seed, cards, is_loop in finds}


def next_own_audit(store: Store, settings: Settings, chance: Random, now: float) -> OwnAudit | None:
    """A little of the oldest audit that has waited long enough for every peer to have asked for work."""
    patience = 2 * settings.unit_seconds
    audits.drop_waiting_since(store, now - patience - 3 * DAY)  # more than the coordinator can keep up with
    audit = audits.waiting_since(store, now - patience)
    if audit is None:
        return None
    campaign = campaigns.get(store, audit.campaign)
    size = round(sizing.nominal_speed(campaign.setup) * _AUDIT_SECONDS)
    return OwnAudit(audit, campaign, trust.random_slice(range(audit.start, audit.stop), size, chance))


def finish_own_audit(store: Store, own: OwnAudit, found: dict[int, int | None], now: float) -> None:
    judge.compare_audit(store, own.audit, own.seeds, found, now)
    audits.remove(store, own.audit)


def settle_some(store: Store, now: float) -> bool:
    """Return whether there may be more to do."""
    due = settlement.due(store, now - trust.UNSETTLED_SECONDS, _SETTLED_AT_ONCE)
    for unit in due:
        settlement.settle(store, unit)
    refusals.drop_before(store, now - _REFUSALS_KEPT, _SETTLED_AT_ONCE)
    return settlement.shrink_file(store) or len(due) == _SETTLED_AT_ONCE
