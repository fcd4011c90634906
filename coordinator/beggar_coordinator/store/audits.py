"""Secret slices of credited units, each with what its volunteer found there."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from beggar_coordinator.store.database import Store

_SELECT = "SELECT audits.*, campaign, threshold FROM audits {} CROSS JOIN units ON units.id = unit"
_WAITING = _SELECT.format("INDEXED BY audits_waiting") + " WHERE auditing_unit IS NULL"


@dataclass(frozen=True)
class Audit:
    id: int
    unit: str
    start: int
    stop: int
    offsets: str  # JSON: those of the candidates and loops, from the campaign's base seed
    created: float
    auditing_unit: str | None
    campaign: int
    threshold: int

    @property
    def found(self) -> set[int]:
        return set(json.loads(self.offsets))


def add(store: Store, unit: str, seeds: range, found: Iterable[int], now: float) -> None:
    offsets = json.dumps(sorted(offset for offset in found if seeds.start <= offset < seeds.stop))
    store.run(
        "INSERT INTO audits VALUES (NULL, ?, ?, ?, ?, ?, NULL)", unit, seeds.start, seeds.stop, offsets, now
    )


def waiting_for(store: Store, volunteer: str, campaigns: list[int]) -> Audit | None:
    """The oldest that this volunteer may take."""
    sql = f"""{_WAITING} AND volunteer != ?
        AND campaign IN (SELECT value FROM json_each(?)) ORDER BY created LIMIT 1"""
    return store.row(Audit, sql, volunteer, json.dumps(campaigns))


def waiting_since(store: Store, time: float) -> Audit | None:
    return store.row(Audit, f"{_WAITING} AND created <= ? ORDER BY created LIMIT 1", time)


def drop_waiting_since(store: Store, time: float) -> None:
    sql = "DELETE FROM audits INDEXED BY audits_waiting WHERE auditing_unit IS NULL AND created <= ?"
    store.run(sql, time)


def given_to(store: Store, auditing_unit: str) -> Audit | None:
    return store.row(Audit, _SELECT.format("") + " WHERE auditing_unit = ?", auditing_unit)


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM audits"))


def count_leased(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM audits WHERE auditing_unit IS NOT NULL"))


def cut(store: Store, audit: Audit, stop: int) -> None:
    """End the slice at `stop`. The rest waits as an audit of its own."""
    if stop < audit.stop:
        add(store, audit.unit, range(stop, audit.stop), audit.found, audit.created)
        store.run("UPDATE audits SET stop = ? WHERE id = ?", stop, audit.id)


def give(store: Store, audit: Audit, auditing_unit: str) -> None:
    store.run("UPDATE audits SET auditing_unit = ? WHERE id = ?", auditing_unit, audit.id)


def free(store: Store, auditing_unit: str) -> None:
    store.run("UPDATE audits SET auditing_unit = NULL WHERE auditing_unit = ?", auditing_unit)


def remove(store: Store, audit: Audit) -> None:
    """Unless it has been given to a peer since it was read."""
    store.run("DELETE FROM audits WHERE id = ? AND auditing_unit IS ?", audit.id, audit.auditing_unit)
