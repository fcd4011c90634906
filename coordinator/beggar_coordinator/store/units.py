"""Units, and the inbox of results that wait for their verdict.

A unit is `leased`, perhaps `expired`, then `returned` while its result is in the inbox, and at last `judged`.
"""

from dataclasses import astuple, dataclass

from beggar_coordinator.store.database import Store

SEARCH, AUDIT = "search", "audit"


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
    state: str = "leased"
    judged: float | None = None
    credit: int = 0
    code: str = ""
    reason: str = ""


def add(store: Store, unit: Lease) -> None:
    values = astuple(unit)
    store.run(f"INSERT INTO units VALUES ({', '.join('?' * len(values))})", *values)


def find(store: Store, unit: str) -> Lease | None:
    return store.row(Lease, "SELECT * FROM units WHERE id = ?", unit)


def get(store: Store, unit: str) -> Lease:
    return store.rows(Lease, "SELECT * FROM units WHERE id = ?", unit)[0]


def overdue(store: Store, now: float) -> list[str]:
    return [row[0] for row in store.run("SELECT id FROM units WHERE state = 'leased' AND expires < ?", now)]


def outstanding(store: Store, volunteer: str) -> list[tuple[str, int, str]]:
    """The id, machine and state of each unit that is leased or in the inbox."""
    sql = "SELECT id, machine, state FROM units WHERE volunteer = ? AND state IN ('leased', 'returned')"
    return store.run(sql, volunteer).fetchall()


def credited_since(store: Store, volunteer: str, since: float) -> list[Lease]:
    sql = "SELECT * FROM units WHERE volunteer = ? AND state = 'judged' AND judged >= ? AND credit > 0"
    return store.rows(Lease, sql, volunteer, since)


def count_leased(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM units WHERE state = 'leased'"))


def mark_expired(store: Store, unit: str) -> None:
    store.run("UPDATE units SET state = 'expired' WHERE id = ?", unit)


def put_in_inbox(store: Store, unit: str, frame: bytes, now: float) -> None:
    store.run("INSERT INTO inbox VALUES (?, ?, ?)", unit, frame, now)
    store.run("UPDATE units SET state = 'returned' WHERE id = ?", unit)


def inbox(store: Store) -> list[str]:
    return [row[0] for row in store.run("SELECT unit FROM inbox ORDER BY received")]


def from_inbox(store: Store, unit: str) -> tuple[bytes, float]:
    """The result's frame, and when it came."""
    frame, received = store.run("SELECT frame, received FROM inbox WHERE unit = ?", unit).fetchone()
    return frame, received


def mark_judged(store: Store, unit: str, credit: int, code: str, reason: str, now: float) -> None:
    store.run("DELETE FROM inbox WHERE unit = ?", unit)
    store.run(
        "UPDATE units SET state = 'judged', judged = ?, credit = ?, code = ?, reason = ? WHERE id = ?",
        *(now, credit, code, reason, unit),
    )
