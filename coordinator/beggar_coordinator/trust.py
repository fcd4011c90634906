"""The count check, who is audited how much, and what a fault costs. docs/trust.md gives the odds."""

import logging
from math import ceil, sqrt
from random import Random

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import ranges, refusals, units, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

log = logging.getLogger(__name__)

LEAST_EXPECTED = 30  # a part of a unit that should hold fewer candidates proves nothing
_TOLERATED_SHARE = 0.92
_SHORTFALL_LIMIT = 300
_DEVIATIONS = 5

_AUDIT_SLICE = 0.1
_AUDIT_CHANCE = 0.245  # of a unit, for a machine in good standing
_LEAST_IN_SLICE = 20  # expected candidates
_NEWCOMER_UNITS = 10

UNSETTLED_SECONDS = 7 * DAY
_REPEATED_FAULTS = 3


def check_count(shortfall: float, expected: float, found: int) -> tuple[float, bool]:
    """Return the volunteer's new shortfall, and whether the result passes."""
    lacking = _TOLERATED_SHARE * expected - found
    shortfall = max(0.0, shortfall + lacking)
    passes = shortfall <= _SHORTFALL_LIMIT and lacking <= _DEVIATIONS * sqrt(expected)
    return min(shortfall, _SHORTFALL_LIMIT), passes  # capped, so that honest work passes again at once


def _is_newcomer(store: Store, volunteer: str) -> bool:
    return volunteers.credit(store, volunteer)[1] <= _NEWCOMER_UNITS


def _faults(store: Store, volunteer: str, now: float) -> list[refusals.Refusal]:
    return refusals.faults(store, volunteer, now - UNSETTLED_SECONDS, _REPEATED_FAULTS)


def rest_needed(store: Store, volunteer: str, unit_seconds: float, now: float) -> float:
    """After repeated faults each further one costs a unit's time, so that they cannot fill the database."""
    faults = _faults(store, volunteer, now)
    is_resting = len(faults) == _REPEATED_FAULTS and 0 <= now - faults[0].time < unit_seconds
    return faults[0].time + unit_seconds - now if is_resting else 0.0


def is_established(store: Store, volunteer: str, now: float) -> bool:
    """Only such a volunteer audits others, so that a crowd of fresh keys cannot vouch for each other."""
    return not _is_newcomer(store, volunteer) and not _faults(store, volunteer, now)


def random_slice(seeds: range, size: int, chance: Random) -> range:
    """Drawn so that the ends are no safer than the middle."""
    if size >= seeds.stop - seeds.start:
        return seeds
    start = min(max(chance.randint(seeds.start - size, seeds.stop), seeds.start), seeds.stop - size)
    return range(start, start + size)


def pick_audit(store: Store, unit: Lease, searched: int, chance: Random, now: float) -> range | None:
    at_fault = [fault.machine for fault in _faults(store, unit.volunteer, now)]
    watched = _is_newcomer(store, unit.volunteer) or unit.machine in at_fault
    if not watched and chance.random() >= _AUDIT_CHANCE:
        return None
    size = ceil(max(_AUDIT_SLICE * searched, _LEAST_IN_SLICE * unit.count / unit.expected))
    return random_slice(range(unit.start, unit.start + searched), size, chance)


def _take_back(store: Store, unit: Lease, code: str, reason: str, now: float) -> None:
    if unit.credit:
        volunteers.add_credit(store, unit.volunteer, unit.campaign, -unit.credit, -1, unit.judged or now)
        ranges.free(store, unit.id, "credited")
    units.mark_judged(store, unit.id, 0, code, reason, now)


def take_back_unsettled(store: Store, volunteer: str, why: str, now: float) -> int:
    """Return the number of units."""
    if unsettled := units.credited_since(store, volunteer, now - UNSETTLED_SECONDS):
        reason = f"{why}, the past week's {len(unsettled)} units are taken back"
        for unit in unsettled:
            _take_back(store, unit, "taken_back", reason, now)
        refusals.add(store, unsettled[-1], "taken_back", reason, False, now)
    return len(unsettled)


def penalise(store: Store, unit: Lease, code: str, reason: str, now: float) -> None:
    """A faulty unit earns nothing. Repeated faults cost the volunteer every unsettled unit."""
    event = {"event": "refused", "unit": unit.id, "volunteer": unit.volunteer, "code": code}
    log.warning("Refused unit %s of volunteer %s: %s", unit.id, unit.volunteer, reason, extra=event)
    _take_back(store, unit, code, reason, now)
    refusals.add(store, unit, code, reason, True, now)
    if len(_faults(store, unit.volunteer, now)) >= _REPEATED_FAULTS:
        take_back_unsettled(store, unit.volunteer, "after repeated faults", now)
