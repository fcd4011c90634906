"""Handing out units, and getting them back. Plain functions of the store, a message and the time."""

import secrets
from dataclasses import dataclass

from beggar.game.tail import Tail
from beggar.protocol.codec import ProtocolError
from beggar.protocol.keys import fingerprint
from beggar.protocol.messages import Hello, Receipt, Result, Unit, Wait, Welcome, seed_bytes
from beggar_coordinator import sizing, trust
from beggar_coordinator.settings import Settings
from beggar_coordinator.store import audits, campaigns, inbox, profiles, ranges, refusals, units, volunteers
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, SEARCH, Lease

_EXPIRED_AT_ONCE = 32  # after a long outage there may be a whole fleet's


@dataclass(frozen=True)
class Machine:
    """One that has said hello."""

    id: int
    volunteer: str
    key: bytes
    rules: frozenset[str]
    deal_functions: frozenset[str]

    def can_search(self, campaign: Campaign) -> bool:
        return campaign.rules in self.rules and campaign.deal_function in self.deal_functions


def release(store: Store, unit: str) -> None:
    """Let others have whatever of a unit is not credited."""
    ranges.free(store, unit)
    audits.free(store, unit)


def expire(store: Store, unit: str, now: float) -> None:
    units.mark_expired(store, unit, now)
    release(store, unit)


def discard(store: Store, unit: str, reason: str, now: float) -> None:
    """Drop a result from the inbox with no verdict. It is no fault, and its seeds are searched again."""
    refusals.add(store, units.get(store, unit), "discarded", reason, False, now)
    units.mark_judged(store, unit, 0, "discarded", reason, now)
    release(store, unit)


def _refuse_if_banned(store: Store, volunteer: str) -> None:
    if (reason := profiles.ban_on(store, volunteer)) is not None:
        raise ProtocolError("banned", f"the operator has banned this volunteer{reason and f': {reason}'}")


def _can_earn(store: Store, volunteer: str, unit: Lease | None) -> bool:
    if unit is None or unit.volunteer != volunteer or unit.state not in ("leased", "expired"):
        return False
    if unit.purpose == AUDIT:
        return unit.state == "leased"
    return ranges.uncredited(store, unit.campaign, unit.start, unit.start + unit.count) > 0


def greet(store: Store, hello: Hello, now: float) -> tuple[Machine, Welcome]:
    """Match up leases: free those that the machine has lost, and name those that it holds in vain."""
    volunteer, machine = fingerprint(hello.volunteer), volunteers.register(store, hello, now)
    if not hello.forget:  # anyone may have their name erased
        _refuse_if_banned(store, volunteer)
    for unit, holder, state in units.outstanding(store, volunteer):
        if holder == machine and state == "leased" and unit not in hello.holding:
            expire(store, unit, now)
    drop = tuple(unit for unit in hello.holding if not _can_earn(store, volunteer, units.find(store, unit)))
    abilities = frozenset(hello.rules), frozenset(hello.deal_functions)
    return Machine(machine, volunteer, hello.volunteer, *abilities), Welcome(nonce=hello.nonce, drop=drop)


def as_message(store: Store, unit: Lease) -> Unit:
    campaign = campaigns.get(store, unit.campaign)
    return Unit.model_validate(
        {
            "id": unit.id,
            "campaign": campaign.id,
            "volunteer": unit.volunteer,
            "machine": volunteers.machine_token(store, unit.machine),
            "rules": campaign.rules,
            "players": campaign.players,
            "deck": campaign.setup.deck.counts,
            "deal_function": campaign.deal_function,
            "start": seed_bytes(int(campaign.base_seed) + unit.start),
            "count": unit.count,
            "threshold": unit.threshold,
            "seconds": unit.expires - unit.issued,
        }
    )


def _issue(
    store: Store,
    settings: Settings,
    machine: Machine,
    campaign: Campaign,
    tail: Tail,
    seeds: range,
    audit: audits.Audit | None,
    now: float,
) -> Unit:
    """Lease as many of the seeds as suit the machine."""
    setup, pace = campaign.setup, volunteers.pace(store, machine.id, campaign.id)
    size = max(sizing.wanted_size(setup, pace, settings.unit_seconds), sizing.least_size(tail))
    if size > (supported := sizing.supported_size(setup, tail)):
        campaigns.want_size(store, campaign, min(size, campaign.seeds))
        size = supported
    left = seeds.stop - seeds.start
    size, threshold = sizing.fit_unit(tail, left if left < size + sizing.least_size(tail) else size)
    if audit:
        threshold = min(threshold, audit.threshold)
    unit = Lease(
        id=secrets.token_hex(8),
        campaign=campaign.id,
        volunteer=machine.volunteer,
        machine=machine.id,
        purpose=AUDIT if audit else SEARCH,
        start=seeds.start,
        count=size,
        threshold=threshold,
        expected=size * tail.share(threshold),
        issued=now,
        expires=now + settings.lease_seconds,
    )
    units.add(store, unit)
    if audit:
        audits.cut(store, audit, unit.start + size)
        audits.give(store, audit, unit.id)
    else:
        ranges.lease(store, campaign, unit.start, unit.start + size, unit.id)
        campaigns.take_turn(store, campaign, size / sizing.speed(setup, pace))
    is_growing = pace is None or sizing.is_growing(pace, settings.unit_seconds)
    return as_message(store, unit).model_copy(update={"full_size": not is_growing})


def lease(store: Store, settings: Settings, machine: Machine, now: float) -> Unit | Wait:
    _refuse_if_banned(store, machine.volunteer)
    for unit in units.overdue(store, now, _EXPIRED_AT_ONCE):
        expire(store, unit, now)
    pause = min(30.0, max(1.0, settings.unit_seconds / 10))
    if rest := trust.rest_needed(store, machine.volunteer, settings.unit_seconds, now):
        return Wait(seconds=rest + 0.01, reason="several of this volunteer's results were refused")
    holders = [holder for _, holder, _ in units.outstanding(store, machine.volunteer)]
    if holders.count(machine.id) >= settings.leases_per_machine:
        return Wait(seconds=1, reason=f"a machine may hold {settings.leases_per_machine} units at once")
    if len(holders) >= settings.leases_per_volunteer:
        return Wait(
            seconds=pause, reason=f"a volunteer may hold {settings.leases_per_volunteer} units at once"
        )

    unpaused = [campaign for campaign in campaigns.every(store) if not campaign.paused]
    known = {campaign.id: campaign for campaign in unpaused if machine.can_search(campaign)}
    tails = {number: tail for number, campaign in known.items() if (tail := campaigns.tail(store, campaign))}
    audit = audits.waiting_for(store, machine.volunteer, list(tails))
    if audit and trust.is_established(store, machine.volunteer, now):
        seeds = range(audit.start, audit.stop)
        return _issue(
            store, settings, machine, known[audit.campaign], tails[audit.campaign], seeds, audit, now
        )
    for campaign in sorted((known[number] for number in tails), key=lambda campaign: campaign.turn):
        if seeds := ranges.next_free(store, campaign):
            return _issue(store, settings, machine, campaign, tails[campaign.id], seeds, None, now)

    running = [campaign for campaign in unpaused if campaign.state == "running"]
    if len(tails) < len(known):
        return Wait(seconds=1, reason="the coordinator is sampling a new campaign")
    if any(campaign.id in known for campaign in running):
        return Wait(seconds=pause, reason="all the remaining seeds are leased")
    if running:
        return Wait(
            seconds=pause, reason="this client knows none of the running campaigns' rules: upgrade it"
        )
    return Wait(seconds=pause, reason="every campaign is paused or finished")


def receipt_for(unit: Lease) -> Receipt:
    return Receipt(unit=unit.id, credit=unit.credit, code=unit.code, reason=unit.reason)


def receipt_for_unknown(unit: str) -> Receipt:
    reason = "no such unit is on record: it has settled, is newer than a restored backup, or was never leased"
    return Receipt(unit=unit, credit=0, code="unknown_unit", reason=reason)


def receive(store: Store, volunteer: str, result: Result, frame: bytes, now: float) -> Receipt | None:
    """Answer at once, or return None when the unit's result is in the inbox."""
    _refuse_if_banned(store, volunteer)
    unit = units.find(store, result.unit)
    if unit is None:
        return receipt_for_unknown(result.unit)
    if unit.volunteer != volunteer:
        return Receipt(unit=unit.id, credit=0, code="not_yours", reason="this unit is another volunteer's")
    if unit.state == "judged":
        return receipt_for(unit).again()
    if unit.state != "returned":
        inbox.put(store, unit.id, frame, now)
    return None
