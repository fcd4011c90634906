"""Why results earned nothing, or lost what they had earned."""

from dataclasses import dataclass

from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease


@dataclass(frozen=True)
class StoredRefusal:
    number: int
    volunteer: str
    machine: int
    unit: str
    code: str
    reason: str
    is_fault: bool
    time: float


def add(store: Store, unit: Lease, code: str, reason: str, is_fault: bool, now: float) -> None:
    sql = "INSERT INTO refusals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
    store.run(sql, unit.volunteer, unit.machine, unit.id, code, reason, is_fault, now)


def faults(store: Store, volunteer: str, since: float, limit: int) -> list[StoredRefusal]:
    """The latest first."""
    sql = "SELECT * FROM refusals WHERE volunteer = ? AND is_fault AND time >= ? ORDER BY time DESC LIMIT ?"
    return store.rows(StoredRefusal, sql, volunteer, since, limit)


def latest(store: Store, limit: int) -> list[StoredRefusal]:
    return store.rows(StoredRefusal, "SELECT * FROM refusals ORDER BY number DESC LIMIT ?", limit)


def latest_of(store: Store, volunteer: str, limit: int) -> list[StoredRefusal]:
    sql = "SELECT * FROM refusals WHERE volunteer = ? ORDER BY number DESC LIMIT ?"
    return store.rows(StoredRefusal, sql, volunteer, limit)


def count_since(store: Store, time: float) -> dict[str, int]:
    """By code."""
    return dict(store.run("SELECT code, count(*) FROM refusals WHERE time >= ? GROUP BY code", time))


def drop_before(store: Store, time: float, limit: int) -> None:
    old = "SELECT number FROM refusals WHERE time < ? LIMIT ?"
    store.run(f"DELETE FROM refusals WHERE number IN ({old})", time, limit)
