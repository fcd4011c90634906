"""A credited unit is kept for a week, so it is packed into a small row: who earned what, for whom, and when.

Its seeds merge with their credited neighbours in `ranges`. `units.find` still finds it, and it is made
whole again if it has to be taken back.
"""

from beggar.protocol.messages import Code
from beggar_coordinator.store import ranges, units
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import AUDIT, PACKED, Lease

Place = tuple[float, int]  # in the order of verdicts: a unit's time of judging, and its row
BEGINNING: Place = 0.0, 0


def _pack(store: Store, unit: Lease) -> None:
    ranges.settle(store, unit.id)
    start = None if unit.purpose == AUDIT else unit.start
    values = units.number_of(unit.id), unit.machine, unit.campaign, start, unit.credit, unit.judged
    times = int(unit.issued), unit.returned and int(unit.returned)  # whole seconds take half the room
    store.run("INSERT INTO packed_units VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *values, *times, unit.team)
    store.run("DELETE FROM units WHERE id = ?", unit.id)


def pack_some(store: Store, after: Place, before: float, limit: int) -> Place | None:
    """Look at the next units that were judged before then. Return where to go on from, or None at the end.

    One stays whole while it has an audit open, or if it was not paid for just the seeds that it searched.
    """
    looked_at = store.run(
        """SELECT judged, rowid, id,
            code = ? AND reason = '' AND NOT EXISTS (SELECT 1 FROM audits WHERE unit = units.id)
        FROM units INDEXED BY units_by_verdict
        WHERE state = 'judged' AND (judged, rowid) > (?, ?) AND judged < ? ORDER BY judged, rowid LIMIT ?""",
        *(Code.CREDITED, *after, before, limit),
    ).fetchall()
    for _, _, unit, can_be_packed in looked_at:
        if can_be_packed:
            _pack(store, units.get(store, unit))
    return looked_at[-1][:2] if len(looked_at) == limit else None


def unpack(store: Store, volunteer: str, since: float) -> None:
    for unit in store.rows(Lease, f"{PACKED} WHERE volunteer = ? AND judged >= ?", volunteer, since):
        remove(store, unit.id)
        units.add(store, unit)
        if unit.purpose != AUDIT:
            ranges.give_back(store, unit.campaign, unit.start, unit.start + unit.credit, unit.id)


def oldest(store: Store, before: float, limit: int) -> list[Lease]:
    return store.rows(Lease, f"{PACKED} WHERE judged < ? ORDER BY judged LIMIT ?", before, limit)


def remove(store: Store, unit: str) -> None:
    store.run("DELETE FROM packed_units WHERE id = ?", units.number_of(unit))


def seeds(store: Store, campaign: int) -> int:
    sql = "SELECT coalesce(sum(credit), 0) FROM packed_units WHERE campaign = ? AND start IS NOT NULL"
    return int(store.value(sql, campaign))
