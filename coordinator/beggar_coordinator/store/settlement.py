"""Folding old units into covered ranges and daily totals, so that the database does not grow with them."""

from typing import NamedTuple

from beggar_coordinator.store import packing, ranges
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import day_of
from beggar_coordinator.store.units import AUDIT, Lease

_DUE = """SELECT * FROM units INDEXED BY {index} WHERE state = '{state}' AND {time} < ?
    AND NOT EXISTS (SELECT 1 FROM audits WHERE unit = units.id) LIMIT ?"""
_PAGES_KEPT, _PAGES_RETURNED = 512, 64  # the second go back to the file system at a time


class Settled(NamedTuple):
    deals: int
    audit_deals: int  # these are among `deals`, and cover no seeds
    units: int


def due(store: Store, before: float, limit: int) -> list[Lease]:
    """Units that were judged, or whose lease ended, before then. One with an open audit waits for it."""
    judged = _DUE.format(index="units_by_verdict", state="judged", time="judged")
    expired = _DUE.format(index="units_expired", state="expired", time="expires")
    whole = store.rows(Lease, judged, before, limit) + store.rows(Lease, expired, before, limit)
    return (whole + packing.oldest(store, before, limit))[:limit]


def settle(store: Store, unit: Lease) -> None:
    if unit.credit:
        ranges.settle(store, unit.id)
        store.run(
            """UPDATE credits SET settled_deals = settled_deals + ?, settled_units = settled_units + 1
            WHERE volunteer = ? AND campaign = ?""",
            *(unit.credit, unit.volunteer, unit.campaign),
        )
        store.run(
            """INSERT INTO daily_totals VALUES (?1, ?2, ?3, ?4, 1) ON CONFLICT DO UPDATE
            SET deals = deals + ?3, audit_deals = audit_deals + ?4, units = units + 1""",
            *(unit.campaign, day_of(unit.judged or 0), unit.credit, unit.credit * (unit.purpose == AUDIT)),
        )
    store.run("DELETE FROM units WHERE id = ?", unit.id)
    packing.remove(store, unit.id)


def totals(store: Store, campaign: int) -> Settled:
    sums = ", ".join(f"coalesce(sum({column}), 0)" for column in Settled._fields)
    return Settled(*store.run(f"SELECT {sums} FROM daily_totals WHERE campaign = ?", campaign).fetchone())


def shrink_file(store: Store) -> bool:
    """Give back free pages beyond those that the inbox will soon use again. Return whether any went."""
    free = store.value("PRAGMA freelist_count")
    for _ in range(_PAGES_RETURNED if free > _PAGES_KEPT else 0):
        # One page at a time, as Python steps a pragma with no columns only once.
        store.run("PRAGMA incremental_vacuum(1)").fetchall()
    return bool(store.value("PRAGMA freelist_count") < free)
