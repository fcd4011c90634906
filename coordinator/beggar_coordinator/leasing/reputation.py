"""What a volunteer's record allows them, and how closely they are watched."""

from beggar_coordinator.settings import UNSETTLED_SECONDS
from beggar_coordinator.store import refusals, volunteers
from beggar_coordinator.store.database import Store

REPEATED_FAULTS = 3
NEWCOMER_UNITS = 10


def is_newcomer(store: Store, volunteer: str) -> bool:
    return volunteers.credit(store, volunteer)[1] <= NEWCOMER_UNITS


def recent_faults(store: Store, volunteer: str, now: float) -> list[refusals.StoredRefusal]:
    return refusals.faults(store, volunteer, now - UNSETTLED_SECONDS, REPEATED_FAULTS)


def rest_needed(store: Store, volunteer: str, unit_seconds: float, now: float) -> float:
    """After repeated faults each further one costs a unit's time, so that they cannot fill the database."""
    faults = recent_faults(store, volunteer, now)
    is_resting = len(faults) == REPEATED_FAULTS and 0 <= now - faults[0].time < unit_seconds
    return faults[0].time + unit_seconds - now if is_resting else 0.0


def is_established(store: Store, volunteer: str, now: float) -> bool:
    """Only such a volunteer audits others, so that a crowd of fresh keys cannot vouch for each other."""
    return not is_newcomer(store, volunteer) and not recent_faults(store, volunteer, now)
