"""Taking the cycles that volunteers report into a campaign's archive, and choosing new parents from it."""

import time
from collections.abc import Callable
from functools import partial
from random import Random

from beggar.engine.loops.cycles import Cycle
from beggar.engine.loops.mutants import MAX_PARENTS
from beggar.game.cards import Deal, Deck, read_deal, write_deal
from beggar.game.records import LOOPS
from beggar_coordinator.kinds.kind import Preparation
from beggar_coordinator.store import game_lists, hunts
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

# A core plays about this many random standard deals in the time of one mutant, and credit is by the seed.
# `benchmarks/loop_credit.py` measures it. Units that are out keep the number that they were leased with.
SEEDS_PER_MUTANT = 46
_REST = 20  # times as long as a renewal took, as it shares the interpreter with the server


def is_due(store: Store, campaign: Campaign, now: float) -> bool:
    last = hunts.last_renewal(store, campaign.id)
    if last is None:
        return True
    is_resting = 0 <= now - last.time < _REST * last.seconds
    return not is_resting and (campaign.frontier > last.frontier or hunts.has_offers(store, campaign.id))


def _starts(store: Store, campaign: Campaign) -> list[Deal]:
    """The deck's published loops and the latest submitted ones, which may lie where breeding never leads."""
    published = [read_deal(loop.deal) for loop in LOOPS if Deck.of(loop.deal) == campaign.setup.deck]
    wanted = {"submitted": True, "rules": campaign.rules, "deck": campaign.deck}
    return published + [
        each.game.deal for each in game_lists.search(store, wanted, True, "found", MAX_PARENTS, 0)
    ]


def _renew(
    campaign: Campaign, members: bytes, offers: dict[int, bytes], starts: list[Deal], chance: Random
) -> Callable[[Store], None]:
    from beggar.engine.loops.archive import Archive  # here, so that operators' commands start at once

    deck, began = campaign.setup.deck, time.thread_time()
    archive = Archive(deck, ((Cycle(*fields), tries) for fields, tries in hunts.unpack(members)))
    for offer in offers.values():
        for fields in hunts.unpack(offer):
            archive.offer(Cycle(*fields))
    # A parent that is chosen twice would only have the same mutants twice.
    parents = dict.fromkeys(archive.choose(MAX_PARENTS, chance, starts))
    renewed, seconds = hunts.pack(list(archive.members())), time.thread_time() - began

    def save(store: Store) -> None:
        hunts.save_archive(store, campaign.id, renewed, max(offers, default=0), seconds, time.time())
        hunts.renew_parents(store, campaign.id, SEEDS_PER_MUTANT, list(map(write_deal, parents)))

    return save


def prepare(store: Store, campaign: Campaign, chance: Random) -> Preparation:
    members, offers = hunts.archive(store, campaign.id), hunts.offers(store, campaign.id)
    return partial(_renew, campaign, members, offers, _starts(store, campaign), chance)
