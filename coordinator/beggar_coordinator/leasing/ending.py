"""Ending a lease, so that its seeds can go to someone else."""

from collections.abc import Callable

from beggar.protocol.messages import Code
from beggar_coordinator.store import audits, ranges, refusals, units
from beggar_coordinator.store.database import Store


def release(store: Store, unit: str) -> None:
    """Let others have whatever of a unit is not credited."""
    ranges.free(store, unit)
    audits.free(store, unit)


def expire(store: Store, unit: str, now: float) -> None:
    units.mark_expired(store, unit, now)
    release(store, unit)


def expire_a_stranded_one(
    store: Store, volunteer: str, is_connected: Callable[[bytes], bool], now: float
) -> bool:
    """End the oldest lease, if any, of a volunteer's machines that are away, such as killed batch jobs."""
    stranded = (unit for unit, token in units.leased_by_age(store, volunteer) if not is_connected(token))
    if unit := next(stranded, None):
        expire(store, unit, now)
    return unit is not None


def discard(store: Store, unit: str, reason: str, now: float) -> None:
    """Drop a result from the inbox with no verdict. It is no fault, and its seeds are searched again."""
    refusals.add(store, units.get(store, unit), Code.DISCARDED, reason, False, now)
    units.mark_judged(store, unit, 0, Code.DISCARDED, reason, now)
    release(store, unit)
