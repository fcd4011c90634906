"""Audits: a secret slice of a credited unit is searched again, by a peer or by the coordinator itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from random import Random

from beggar.protocol.messages import Code, Unit
from beggar.work.kinds import kind_of
from beggar_coordinator.kinds.registry import kind_of_campaign
from beggar_coordinator.leasing import issuing
from beggar_coordinator.leasing.audit_turns import LEAST_IN_SLICE, random_slice
from beggar_coordinator.leasing.reputation import is_newcomer, recent_faults
from beggar_coordinator.results import penalties
from beggar_coordinator.settings import DAY, Settings
from beggar_coordinator.store import audits, campaigns, units
from beggar_coordinator.store.audits import Audit
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

AUDIT_SLICE = 0.1
AUDIT_CHANCE = 0.245  # of a unit, for a machine in good standing
_OWN_AUDIT_SECONDS = 1.0  # at a time
_OWN_CANDIDATES = 2.0  # that it expects to meet in an audit; a second is enough for an ordinary machine's
_KEPT_SECONDS = 3 * DAY


def pick_slice(store: Store, unit: Lease, searched: int, chance: Random, now: float) -> range | None:
    """The seeds of a unit just credited that are to be audited, if any."""
    at_fault = [fault.machine for fault in recent_faults(store, unit.volunteer, now)]
    watched = is_newcomer(store, unit.volunteer) or unit.machine in at_fault
    if not watched and chance.random() >= AUDIT_CHANCE:
        return None
    size = ceil(max(AUDIT_SLICE * searched, LEAST_IN_SLICE * unit.count / unit.expected))
    return random_slice(range(unit.start, unit.start + searched), size, chance)


def describe_miss(store: Store, audit: Audit, offsets: set[int]) -> str:
    seed = int(campaigns.get(store, audit.campaign).base_seed) + min(offsets)
    return f"an audit showed that the result left out seed {seed}, which reaches the threshold"


def compare(
    store: Store, audit: Audit, seeds: range, found: Mapping[int, int | None], now: float
) -> set[int]:
    """Penalise the audited unit if it lacks a find among `seeds`. Return those that `found` lacks."""
    theirs = {offset for offset in audit.found if seeds.start <= offset < seeds.stop}
    ours = {offset for offset, cards in found.items() if cards is None or cards >= audit.threshold}
    audited = units.get(store, audit.unit)
    if ours - theirs and audited.credit:
        penalties.penalise(store, audited, Code.FAILED_AUDIT, describe_miss(store, audit, ours - theirs), now)
    return theirs - ours


@dataclass(frozen=True)
class OwnAudit:
    """An audit that the coordinator searches itself. Its offsets are from the campaign's base seed."""

    audit: Audit
    unit: Unit  # the one audited
    base_seed: int
    seeds: range
    is_last: bool  # of the pieces of this audit

    def search(self) -> dict[int, int | None]:
        searcher = kind_of(self.unit).searcher(self.unit)
        finds = searcher.search(self.base_seed + self.seeds.start, len(self.seeds), self.audit.threshold)
        return {seed - self.base_seed: None if is_loop else cards for seed, cards, is_loop in finds}


def next_own_audit(store: Store, settings: Settings, chance: Random, now: float) -> OwnAudit | None:
    """A little of the oldest audit that has waited long enough for every peer to have asked for work."""
    due = now - 2 * settings.unit_seconds
    audits.drop_waiting_since(store, due - _KEPT_SECONDS)  # more than the coordinator can keep up with
    audit = audits.waiting_since(store, due)
    if audit is None:
        return None
    campaign, unit = campaigns.get(store, audit.campaign), units.get(store, audit.unit)
    size = round(kind_of_campaign(campaign).nominal_speed(campaign.setup) * _OWN_AUDIT_SECONDS)
    seeds = random_slice(range(audit.start, audit.stop), size, chance)
    # Drawing the end by chance gives the right amount on average, with no count to keep.
    is_enough = size >= audit.stop - audit.start or chance.random() < size * audit.density / _OWN_CANDIDATES
    is_last = is_enough or audit.judged < due - _KEPT_SECONDS
    audits.requeue(store, audit, due)  # behind the others that are due, so that a large one holds up none
    return OwnAudit(audit, issuing.as_message(store, unit), int(campaign.base_seed), seeds, is_last)


def finish_own_audit(store: Store, own: OwnAudit, found: dict[int, int | None], now: float) -> None:
    compare(store, own.audit, own.seeds, found, now)
    if own.is_last:
        audits.remove(store, own.audit)
