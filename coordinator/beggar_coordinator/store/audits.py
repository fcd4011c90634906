"""Secret slices of credited units, each with what its volunteer found there."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from beggar_coordinator.store.database import Store

_SELECT = """SELECT audits.*, campaign, threshold, expected / count AS density, judged
    FROM audits {} CROSS JOIN units ON units.id = unit"""
_WAITING = _SELECT.format("INDEXED BY audits_waiting") + " WHERE auditing_unit IS NULL"


@dataclass(frozen=True)
class Audit:
    id: int
    unit: str
    start: int
    stop: int
    offsets: str  # JSON: those of the candidates and loops, from the campaign's base seed
    created: float  # its place in the queue
    auditing_unit: str | None
    campaign: int
    threshold: int
    density: float  # candidates expected for each seed
    judged: float  # when the audited unit was

    @property
    def found(self) -> set[int]:
        return set(json.loads(self.offsets))


def add(store: Store, unit: str, seeds: range, found: Iterable[int], now: float) -> None:
    offsets = json.dumps(sorted(offset for offset in found if seeds.start <= offset < seeds.stop))
    store.run(
        "INSERT INTO audits VALUES (NULL, ?, ?, ?, ?, ?, NULL)", unit, seeds.start, seeds.stop, offsets, now
    )


def oldest_for(store: Store, volunteer: str, campaign: int) -> Audit | None:
    """Of those that this volunteer may take."""
    sql = f"{_WAITING} AND volunteer != ? AND campaign = ? ORDER BY created LIMIT 1"
    return store.row(Audit, sql, volunteer, campaign)


def largest_for(store: Store, volunteer: str, campaign: int, most_seeds: float) -> Audit | None:
    """As `oldest_for`. Small ones are left for machines that can afford no other."""
    sql = f"""{_SELECT.format("INDEXED BY audits_by_size")} WHERE auditing_unit IS NULL AND volunteer != ?
        AND campaign = ? AND stop - audits.start <= ? ORDER BY stop - audits.start DESC LIMIT 1"""
    return store.row(Audit, sql, volunteer, campaign, most_seeds)


def copy_piece(store: Store, audit: Audit, seeds: range) -> Audit:
    """Make some of its seeds an audit of their own. It keeps them too."""
    add(store, audit.unit, seeds, audit.found, audit.created)
    return store.rows(Audit, _SELECT.format("") + " WHERE audits.id = last_insert_rowid()")[0]


def requeue(store: Store, audit: Audit, created: float) -> None:
    store.run("UPDATE audits SET created = ? WHERE id = ?", created, audit.id)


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
