"""Units, until they settle."""

from dataclasses import dataclass
from enum import StrEnum, auto

from beggar_coordinator.store.database import Store

SEARCH, AUDIT = "search", "audit"
_ID_DIGITS = 16

# Packed units, with the columns of whole ones. What they no longer hold matters only before a verdict.
PACKED = """SELECT printf('%016x', packed.id) AS id, campaign, volunteer, machine,
    iif(start IS NULL, 'audit', 'search') AS purpose, coalesce(start, 0) AS start, credit AS count,
    0 AS threshold, 0 AS expected, issued, judged AS expires, 'judged' AS state, judged, credit,
    'credited' AS code, returned, team FROM packed_units AS packed JOIN machines ON machines.id = machine"""
# Every credited unit that has not settled, whole or packed.
PAID = """SELECT volunteer, team, campaign, issued, returned, judged, credit FROM units WHERE credit > 0
    UNION ALL SELECT volunteer, team, campaign, issued, returned, judged, credit
    FROM packed_units JOIN machines ON machines.id = machine"""


class State(StrEnum):
    """The stages of a unit's life, in order."""

    LEASED = auto()
    EXPIRED = auto()  # its seeds are free again, but a late result may still earn
    RETURNED = auto()  # its result is in the inbox
    JUDGED = auto()


@dataclass(frozen=True)
class Lease:
    """A unit as the coordinator keeps it."""

    id: str
    campaign: int
    volunteer: str
    machine: int
    purpose: str
    start: int
    count: int
    threshold: int
    expected: float  # candidates and loops in the whole range
    issued: float
    expires: float
    state: str = State.LEASED
    judged: float | None = None
    credit: int = 0
    code: str = ""
    reason: str = ""
    returned: float | None = None  # when its result came
    team: int = 0  # the number of its volunteer's team then


def number_of(unit: str) -> int | None:
    """A unit's id as one of SQLite's integers. None for an id of a length that no unit is given."""
    return int.from_bytes(bytes.fromhex(unit), signed=True) if len(unit) == _ID_DIGITS else None


def add(store: Store, unit: Lease) -> None:
    values = vars(unit).values()
    store.run(f"INSERT INTO units VALUES ({', '.join('?' * len(values))})", *values)


def find(store: Store, unit: str) -> Lease | None:
    whole = store.row(Lease, "SELECT * FROM units WHERE id = ?", unit)
    return whole or store.row(Lease, f"{PACKED} WHERE packed.id = ?", number_of(unit))


def get(store: Store, unit: str) -> Lease:
    found = find(store, unit)
    assert found, f"unit {unit} is on record"
    return found


def overdue(store: Store, now: float, limit: int) -> list[str]:
    sql = "SELECT id FROM units WHERE state = 'leased' AND expires < ? ORDER BY expires LIMIT ?"
    return [row[0] for row in store.run(sql, now, limit)]


def outstanding(store: Store, volunteer: str) -> list[tuple[str, int, str]]:
    """The id, machine and state of each unit that is leased or in the inbox."""
    sql = "SELECT id, machine, state FROM units WHERE volunteer = ? AND state IN ('leased', 'returned')"
    return store.run(sql, volunteer).fetchall()


def in_hand(store: Store, volunteer: str, machine: int, campaign: int) -> tuple[int, float, float | None]:
    """How many unjudged units a machine has, the seeds of this campaign's, and when it began on them."""
    row: tuple[int, float, float | None] = store.run(
        """SELECT count(*), total(count * (campaign = ?3)),
            max(min(issued), (SELECT last_result FROM machines WHERE id = ?2))
        FROM units WHERE volunteer = ?1 AND state IN ('leased', 'returned') AND machine = ?2""",
        *(volunteer, machine, campaign),
    ).fetchone()
    return row


def leased_by_age(store: Store, volunteer: str) -> list[tuple[str, bytes]]:
    """The id of each unit that a volunteer has leased, the oldest first, and its machine's token."""
    sql = """SELECT units.id, token FROM units JOIN machines ON machines.id = machine
        WHERE units.volunteer = ? AND state = 'leased' ORDER BY issued"""
    return store.run(sql, volunteer).fetchall()


def credited_since(store: Store, volunteer: str, since: float) -> list[Lease]:
    """Whole units only: unpack the volunteer's first."""
    sql = "SELECT * FROM units WHERE volunteer = ? AND state = 'judged' AND judged >= ? AND credit > 0"
    return store.rows(Lease, sql, volunteer, since)


def count_leased(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM units WHERE state = 'leased'"))


def has_leased(store: Store, campaign: int) -> bool:
    return bool(store.value("SELECT 1 FROM units WHERE state = 'leased' AND +campaign = ? LIMIT 1", campaign))


def mark_expired(store: Store, unit: str, now: float) -> None:
    """`expires` becomes the time at which the lease did end."""
    store.run("UPDATE units SET state = 'expired', expires = max(issued, ?) WHERE id = ?", now, unit)


def set_threshold(store: Store, unit: Lease) -> None:
    sql = "UPDATE units SET threshold = ?, expected = ? WHERE id = ?"
    store.run(sql, unit.threshold, unit.expected, unit.id)


def mark_judged(store: Store, unit: str, credit: int, code: str, reason: str, now: float) -> None:
    store.run("DELETE FROM inbox WHERE unit = ?", unit)
    store.run(
        "UPDATE units SET state = 'judged', judged = ?, credit = ?, code = ?, reason = ? WHERE id = ?",
        *(now, credit, code, reason, unit),
    )
