"""The coordinator's own sample of a campaign, which tells it how many long games a unit should hold."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable
from random import Random

from beggar.game.rules import Setup, UndecidedError
from beggar.game.seeds import DEAL_FUNCTION, SEED_LIMIT
from beggar_coordinator.kinds.random_deals import thresholds
from beggar_coordinator.store import campaigns
from beggar_coordinator.store.campaigns import Campaign, Sample
from beggar_coordinator.store.database import Store

log = logging.getLogger(__name__)

_LARGEST_SAMPLE = 300_000_000  # enough for any unit
_FIRST_SAMPLE = 2**16
_COUNTED_SHARE = 0.02  # of the games; the fit needs the top 1%
_STEP_SECONDS = 0.1  # at the nominal speed; so low a threshold makes it several times as long


def needs_sample(store: Store) -> tuple[Campaign, Sample] | None:
    """The running campaign with the smallest sample among those whose sample holds units back."""
    for campaign in sorted(campaigns.every(store), key=lambda campaign: campaign.sampled):
        if campaign.deal_function != DEAL_FUNCTION or campaign.state != "running":
            continue
        tail = campaigns.tail(store, campaign)
        may_grow = 0 < campaign.sampled < min(_LARGEST_SAMPLE, campaign.seeds // 4)
        if tail is None or (
            may_grow and campaign.wanted_size > thresholds.supported_size(campaign.setup, tail)
        ):
            return campaign, campaigns.sample(store, campaign.id)
    return None


def grow_sample(setup: Setup, sample: Sample, chance: Random) -> Sample:
    """Add one step's worth of random deals. The first step decides how short a game is worth counting."""
    from beggar.engine.search.choosing import best_searcher  # here, so that operators' commands start at once

    count = round(thresholds.nominal_speed(setup) * _STEP_SECONDS) if sample.deals else _FIRST_SAMPLE
    finds = best_searcher(setup).search(chance.randrange(SEED_LIMIT - count), count, sample.least_cards)
    lengths = [find.cards for find in finds if not find.is_loop]
    loops, least_cards = len(finds) - len(lengths), sample.least_cards
    if lengths and not sample.deals:
        least_cards = sorted(lengths)[int(len(lengths) * (1 - _COUNTED_SHARE))]
    counted = Counter(cards for cards in lengths if cards >= least_cards)
    return Sample(sample.deals + count, sample.loops + loops, least_cards, sample.lengths + counted)


def sample_more(campaign: Campaign, sample: Sample) -> Callable[[Store], object]:
    """Grow a campaign's sample, and return the function that saves it."""
    try:
        grown = grow_sample(campaign.setup, sample, secrets.SystemRandom())
    except UndecidedError as error:
        log.error("Paused campaign %s: %s", campaign.id, error)
        return lambda store: campaigns.change(store, campaign.id, paused=True)
    return lambda store: campaigns.save_sample(store, campaign.id, grown)
