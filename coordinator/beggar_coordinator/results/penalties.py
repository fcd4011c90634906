"""What a fault costs."""

import logging

from beggar.protocol.messages import Code
from beggar_coordinator.leasing.reputation import REPEATED_FAULTS, recent_faults
from beggar_coordinator.settings import UNSETTLED_SECONDS
from beggar_coordinator.store import earnings, packing, ranges, refusals, units
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

log = logging.getLogger(__name__)


def _take_back(store: Store, unit: Lease, code: Code, reason: str, now: float) -> None:
    if unit.credit:
        earnings.take_back(store, unit, now)
        ranges.free(store, unit.id, "credited")
    units.mark_judged(store, unit.id, 0, code, reason, now)


def take_back_unsettled(store: Store, volunteer: str, why: str, now: float) -> int:
    """Return the number of units."""
    packing.unpack(store, volunteer, now - UNSETTLED_SECONDS)
    if unsettled := units.credited_since(store, volunteer, now - UNSETTLED_SECONDS):
        reason = f"{why}, the past week's {len(unsettled)} units are taken back"
        for unit in unsettled:
            _take_back(store, unit, Code.TAKEN_BACK, reason, now)
        refusals.add(store, unsettled[-1], Code.TAKEN_BACK, reason, False, now)
    return len(unsettled)


def penalise(store: Store, unit: Lease, code: Code, reason: str, now: float) -> None:
    """A faulty unit earns nothing. Repeated faults cost the volunteer every unsettled unit."""
    event = {"event": "refused", "unit": unit.id, "volunteer": unit.volunteer, "code": code}
    log.warning("Refused unit %s of volunteer %s: %s", unit.id, unit.volunteer, reason, extra=event)
    _take_back(store, unit, code, reason, now)
    refusals.add(store, unit, code, reason, True, now)
    if len(recent_faults(store, unit.volunteer, now)) >= REPEATED_FAULTS:
        take_back_unsettled(store, unit.volunteer, "after repeated faults", now)
