"""Answering a request for work: which campaign or audit, and which seeds."""

import secrets
from collections.abc import Callable
from math import ceil
from random import Random
from typing import Any, NamedTuple

from beggar.protocol.codec import ProtocolError
from beggar.protocol.messages import CAMPAIGN_SEEDS, EARLY_STEP, Unit, Wait, seed_bytes
from beggar_coordinator.kinds.registry import kind_of_campaign
from beggar_coordinator.leasing import audit_turns, paces, reputation, sizing
from beggar_coordinator.leasing.ending import expire, expire_a_stranded_one
from beggar_coordinator.leasing.greeting import Machine, refuse_if_banned
from beggar_coordinator.leasing.lengthening import may_be_an_audit
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import audits, campaigns, ranges, units, volunteers
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, SEARCH, Lease

_CHANCE = secrets.SystemRandom()
_EXPIRED_AT_ONCE = 32  # after a long outage there may be a whole fleet's
_EARLY_STEPS = 8  # with these, a second's work can be checked even in a unit that takes a day


def unit_at(store: Store, campaign: Campaign, start: int, **lease: Any) -> Unit:
    """A campaign's unit from this offset. `lease` has the fields that say whose it is, and how large."""
    return Unit(
        campaign=campaign.id,
        rules=campaign.rules,
        players=campaign.players,
        deck=campaign.setup.deck.counts,  # type: ignore[arg-type]
        deal_function=campaign.deal_function,
        start=seed_bytes(int(campaign.base_seed) + start),
        **kind_of_campaign(campaign).unit_fields(store, campaign, start),
        **lease,
    )


def as_message(store: Store, unit: Lease) -> Unit:
    machine = volunteers.machine_token(store, unit.machine)
    whose = {"id": unit.id, "volunteer": unit.volunteer, "machine": machine}
    size = {"count": unit.count, "threshold": unit.threshold, "seconds": unit.expires - unit.issued}
    return unit_at(store, campaigns.get(store, unit.campaign), unit.start, **whose, **size)


class _Fit(NamedTuple):
    """What suits one machine in one campaign."""

    terms: sizing.Terms
    pace: sizing.Pace | None
    size: int


def _fit(
    store: Store, settings: Settings, machine: Machine, campaign: Campaign, lengthening: float, now: float
) -> _Fit:
    assert machine.id, "a visitor is leased nothing"
    kind, pace = kind_of_campaign(campaign), paces.of(store, machine.id, campaign.id)
    usual_seconds = min(settings.unit_seconds, kind.most_unit_seconds)
    terms = sizing.Terms(kind.nominal_speed(campaign.setup), usual_seconds, settings.lease_seconds)
    terms = (terms.for_a_tab() if machine.is_tab else terms).lengthened(lengthening)
    held, seeds, began = units.in_hand(store, machine.volunteer, machine.id, campaign.id)
    most = sizing.most_for_a_late_machine(terms, held, seeds, now - (began or now))
    return _Fit(terms, pace, max(1, round(min(sizing.wanted_size(terms, pace), most))))


def _issue(
    store: Store, machine: Machine, campaign: Campaign, fit: _Fit, work: range | audits.Audit, now: float
) -> Unit:
    """Lease as many of the free seeds, or of the audit's, as suit the machine."""
    assert machine.id, "a visitor is leased nothing"
    kind, (terms, pace, wanted) = kind_of_campaign(campaign), fit
    seeds, audit = range(work.start, work.stop), None if isinstance(work, range) else work
    size, threshold, expected = kind.plan(store, campaign, wanted, seeds, audit)
    unit = Lease(
        id=secrets.token_hex(8),
        campaign=campaign.id,
        volunteer=machine.volunteer,
        machine=machine.id,
        purpose=AUDIT if audit else SEARCH,
        start=seeds.start,
        count=size,
        threshold=threshold,
        expected=expected,
        issued=now,
        expires=now + terms.lease_seconds,
    )
    units.add(store, unit)
    if audit:
        audits.cut(store, audit, unit.start + size)
        audits.give(store, audit, unit.id)
    else:
        ranges.lease(store, campaign, unit.start, unit.start + size, unit.id)
        campaigns.take_turn(store, campaign, size / sizing.speed(terms.nominal_speed, pace))
    parts = (ceil(size / EARLY_STEP**step) for step in range(1, _EARLY_STEPS + 1))
    advice = {
        "planned_seconds": terms.unit_seconds,
        "full_size": not sizing.is_growing(terms, pace),
        "early_thresholds": tuple(kind.threshold_for(store, campaign, part) for part in parts),
    }
    return as_message(store, unit).model_copy(update=advice)


def _in_turn(store: Store, machine: Machine, ready: list[Campaign]) -> list[Campaign]:
    """Until a volunteer has credit, the campaigns whose engine would first have to be compiled come last."""
    slow = [each for each in ready if not kind_of_campaign(each).suits_newcomers]
    last = slow if slow and not volunteers.credit(store, machine.volunteer)[1] else []
    return sorted(ready, key=lambda campaign: (campaign in last, campaign.turn))


def _why_none(machine: Machine, unpaused: list[Campaign], known: list[Campaign]) -> str:
    if any(campaign.state == "running" for campaign in known):
        return "all the remaining seeds are leased"
    if any(campaign.state == "running" for campaign in unpaused):
        if machine.is_tab:
            return "no campaign that a browser can search is running"
        return "this client knows none of the running campaigns' rules and kinds of work: upgrade it"
    return "every campaign is paused or finished"


def lease(
    store: Store,
    settings: Settings,
    machine: Machine,
    now: float,
    lengthening: float = 1.0,
    chance: Random = _CHANCE,
    is_connected: Callable[[bytes], bool] = lambda _: True,
) -> Unit | Wait:
    """The unit is `lengthening` times as long as usual. `is_connected` takes a machine's token."""
    refuse_if_banned(store, machine.volunteer)
    if machine.id is None:
        raise ProtocolError("out_of_order", "a hello that is `visiting` cannot ask for work")
    for unit in units.overdue(store, now, _EXPIRED_AT_ONCE):
        expire(store, unit, now)
    pause = min(30.0, max(1.0, settings.unit_seconds / 10))
    if rest := reputation.rest_needed(store, machine.volunteer, settings.unit_seconds, now):
        return Wait(seconds=rest + 0.01, reason="several of this volunteer's results were refused")
    holders = [holder for _, holder, _ in units.outstanding(store, machine.volunteer)]
    if holders.count(machine.id) >= settings.leases_per_machine:
        return Wait(seconds=1, reason=f"a machine may hold {settings.leases_per_machine} units at once")
    is_full = len(holders) >= settings.leases_per_volunteer
    if is_full and not expire_a_stranded_one(store, machine.volunteer, is_connected, now):
        return Wait(
            seconds=pause, reason=f"a volunteer may hold {settings.leases_per_volunteer} units at once"
        )

    unpaused = [campaign for campaign in campaigns.every(store) if not campaign.paused]
    known = [campaign for campaign in unpaused if machine.can_search(campaign)]
    ready = [each for each in known if kind_of_campaign(each).is_ready(store, each)]
    fits = {
        each: _fit(store, settings, machine, each, lengthening, now)
        for each in _in_turn(store, machine, ready)
    }
    if may_be_an_audit(lengthening) and reputation.is_established(store, machine.volunteer, now):
        for campaign, fit in fits.items():
            whose = machine.volunteer, machine.id, campaign.id
            if fit.pace and (
                audit := audit_turns.take(store, *whose, fit.size, fit.size / fit.pace.speed, chance)
            ):
                return _issue(store, machine, campaign, fit, audit, now)
    for campaign, fit in fits.items():
        # One with fewer seeds has a small deck, and is done when they are covered.
        if not (seeds := ranges.next_free(store, campaign)) and campaign.seeds == CAMPAIGN_SEEDS:
            campaign = campaigns.hand_over(store, campaign, now)
            seeds = ranges.next_free(store, campaign)
        if seeds:
            return _issue(store, machine, campaign, fit, seeds, now)
    if len(ready) < len(known):
        return Wait(seconds=1, reason="the coordinator is preparing a new campaign")
    return Wait(seconds=pause, reason=_why_none(machine, unpaused, known))
