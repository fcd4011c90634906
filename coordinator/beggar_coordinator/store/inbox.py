"""Results waiting for a verdict. One that keeps failing stays here, set aside, and is tried less often."""

from dataclasses import dataclass

from beggar_coordinator.store.database import Store

_WAITING = "FROM inbox WHERE unit NOT IN (SELECT unit FROM set_aside)"


@dataclass(frozen=True)
class SetAside:
    unit: str
    volunteer: str
    error: str
    time: float


def put(store: Store, unit: str, frame: bytes, now: float) -> None:
    store.run("INSERT INTO inbox VALUES (?, ?, ?)", unit, frame, now)
    team = "(SELECT team_number FROM volunteers WHERE id = volunteer)"  # however long its replay then waits
    store.run(f"UPDATE units SET state = 'returned', returned = ?, team = {team} WHERE id = ?", now, unit)


def every(store: Store) -> list[str]:
    """The units, the oldest first."""
    return [row[0] for row in store.run("SELECT unit FROM inbox ORDER BY received")]


def backlog(store: Store, now: float) -> tuple[int, float]:
    """How many wait, and for how many seconds the oldest has."""
    results, oldest = store.run(f"SELECT count(*), min(received) {_WAITING}").fetchone()
    return results, max(0.0, now - oldest) if results else 0.0


def frame(store: Store, unit: str) -> bytes:
    return bytes(store.value("SELECT frame FROM inbox WHERE unit = ?", unit))


def received(store: Store, unit: str) -> float:
    return float(store.value("SELECT received FROM inbox WHERE unit = ?", unit))


def set_aside(store: Store, unit: str, error: str, now: float) -> None:
    store.run(
        "INSERT OR REPLACE INTO set_aside SELECT unit, ?, ? FROM inbox WHERE unit = ?", error, now, unit
    )


def all_set_aside(store: Store) -> list[SetAside]:
    sql = "SELECT unit, volunteer, error, time FROM set_aside CROSS JOIN units ON id = unit ORDER BY time"
    return store.rows(SetAside, sql)


def put_back(store: Store, unit: str) -> None:
    store.run("DELETE FROM set_aside WHERE unit = ?", unit)
