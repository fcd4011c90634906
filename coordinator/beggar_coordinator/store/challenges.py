"""Challenges, and their standings. A unit counts in each one that it was both leased and returned within.

A challenge runs from its start up to, but not including, its end. Both are whole seconds, so that a packed
unit need keep no finer times. `standings` names its owners as `history` does.
"""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from beggar.errors import InputError
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import games, history, sums
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import Owner
from beggar_coordinator.store.units import PAID, Lease

_ARRIVING_SECONDS = 2  # for a result that came just before the end to reach the inbox
_RECENT_SECONDS = 7 * DAY  # for which a result is still news
_WITHIN = "issued >= ?1 AND returned < ?2 AND returned >= ?1"


class Stage(IntEnum):
    COMING = 0
    BEGUN = 1
    OVER = 2  # it has ended, and the results that came in time are judged


@dataclass(frozen=True)
class StoredChallenge:
    id: int
    title: str
    start: int
    end: int
    created: float


class Place(NamedTuple):
    """A row of a challenge's standings. A team's has only the name and the credit."""

    name: str
    credit: int
    id: str = ""
    team: str = ""


def every(store: Store) -> list[StoredChallenge]:
    """The latest to start first."""
    return store.rows(StoredChallenge, "SELECT * FROM challenges ORDER BY start DESC, id DESC")


def find(store: Store, number: str) -> StoredChallenge | None:
    return store.row(StoredChallenge, "SELECT * FROM challenges WHERE id = ?", number)


def nearest(store: Store, now: float) -> StoredChallenge | None:
    """The running one that ends first, or else the next to start, or else the last to have ended lately."""
    sql = """SELECT * FROM challenges WHERE end > ?2
        ORDER BY end <= ?1, max(start, ?1) * (end > ?1), abs(end - ?1) LIMIT 1"""
    return store.row(StoredChallenge, sql, now, now - _RECENT_SECONDS)


def stage(store: Store, challenge: StoredChallenge, now: float) -> Stage:
    if now < challenge.start:
        return Stage.COMING
    waiting = "SELECT 1 FROM inbox WHERE received < ? AND unit NOT IN (SELECT unit FROM set_aside)"
    is_open = now < challenge.end + _ARRIVING_SECONDS or store.value(waiting, challenge.end)
    return Stage.BEGUN if is_open else Stage.OVER


def of_unit(store: Store, unit: Lease) -> list[int]:
    """The ids of those in which a returned unit counts."""
    sql = "SELECT id FROM challenges WHERE start <= min(?1, ?2) AND ?2 < end"
    return [number for (number,) in store.run(sql, unit.issued, unit.returned)]


def add_credit(store: Store, challenge: int, whose: Owner, deals: int) -> None:
    sums.add(store, "standings", deals, challenge=challenge, **whose._asdict())


def recount(store: Store, challenge: StoredChallenge) -> Counter[Owner]:
    """Its standings, as far as the units that are still on record show them."""
    counted: Counter[Owner] = Counter()
    sql = f"""SELECT number, paid.team, sum(paid.credit) FROM ({PAID}) AS paid
        JOIN volunteers ON id = volunteer WHERE {_WITHIN} GROUP BY number, paid.team, campaign"""
    for volunteer, team, deals in store.run(sql, challenge.start, challenge.end):
        counted.update({Owner(False, volunteer): deals, Owner(True, team): deals})
    return counted


def is_traceable(store: Store, start: float, now: float) -> bool:
    """Whether all the credit paid between these times is in units whose times are still on record."""
    settled = "SELECT 1 FROM daily_totals WHERE day BETWEEN ? AND ?"
    undated = "SELECT 1 FROM packed_units WHERE judged BETWEEN ? AND ? AND returned IS NULL"
    days = history.day_of(start), history.day_of(now)
    return start >= now or not (store.value(settled, *days) or store.value(undated, start, now))


def _recover_bests(store: Store, challenge: StoredChallenge) -> None:
    """Of the games that are kept elsewhere, those found as one of its units was judged."""
    columns = ", ".join(("campaign", "volunteer", "found", "seed", "deal", *games.PLAYED))
    store.run(
        f"""INSERT OR IGNORE INTO challenge_bests SELECT *, ?3 FROM (
            SELECT {columns} FROM families WHERE winner UNION SELECT {columns} FROM personal_bests)
        WHERE (volunteer, found) IN (SELECT volunteer, judged FROM ({PAID}) WHERE {_WITHIN})
        ORDER BY cards DESC, found""",
        *(challenge.start, challenge.end, challenge.id),
    )


def add(store: Store, title: str, start: int, end: int, now: float) -> StoredChallenge:
    """One that has already begun is counted from its start."""
    if end <= start:
        raise InputError("a challenge must end after it starts")
    if not is_traceable(store, start, now):
        raise InputError(
            "the challenge starts too long ago: some units that were credited since then are no longer "
            "on record with their times, so it could not be counted"
        )
    sql = "INSERT INTO challenges VALUES (NULL, ?, ?, ?, ?) RETURNING *"
    (challenge,) = store.rows(StoredChallenge, sql, title, start, end, now)
    if start < now:
        for whose, deals in recount(store, challenge).items():
            add_credit(store, challenge.id, whose, deals)
        _recover_bests(store, challenge)
    return challenge


def remove(store: Store, number: int) -> StoredChallenge:
    if removed := store.row(StoredChallenge, "DELETE FROM challenges WHERE id = ? RETURNING *", number):
        return removed
    raise InputError(f"there is no challenge {number}: see `beggar-coordinator challenge list`")


def _places(store: Store, sql: str, *values: object) -> list[Place]:
    return [Place(name, int(credit), *more) for name, credit, *more in store.run(sql, *values)]


def leading_volunteers(store: Store, challenge: int, limit: int) -> list[Place]:
    order = "ORDER BY earned + 0 DESC, owner"
    top = f"SELECT owner, credit AS earned FROM standings WHERE challenge = ? AND is_team = 0 {order} LIMIT ?"
    sql = f"SELECT name, earned, id, team FROM ({top}) JOIN volunteers ON number = owner {order}"
    return _places(store, sql, challenge, limit)


def leading_teams(store: Store, challenge: int, limit: int) -> list[Place]:
    sql = """SELECT name, standings.credit FROM standings JOIN teams ON number = owner
        WHERE challenge = ? AND is_team = 1 AND shown ORDER BY standings.credit + 0 DESC, owner LIMIT ?"""
    return _places(store, sql, challenge, limit)


def _credits(store: Store, challenge: int, is_team: bool) -> list[str]:
    """They come as one value, as each row fetched would wait its turn for the GIL."""
    sql = "SELECT group_concat(credit) FROM standings WHERE challenge = ? AND is_team = ?"
    return list(filter(None, (store.value(sql, challenge, is_team) or "").split(",")))


def total(store: Store, challenge: int) -> int:
    return sum(map(int, _credits(store, challenge, is_team=True)))


def rising_totals(store: Store, challenge: int) -> list[float]:
    """Of its volunteers."""
    return sorted(map(float, _credits(store, challenge, is_team=False)))


def credit_of(store: Store, challenge: int, volunteer: str) -> int:
    sql = """SELECT credit FROM standings WHERE challenge = ? AND is_team = 0
        AND owner = (SELECT number FROM volunteers WHERE id = ?)"""
    return int(store.value(sql, challenge, volunteer) or 0)


def untold(store: Store, listener: str, now: float) -> list[tuple[StoredChallenge, Stage]]:
    """Those that have reached a stage that this listener has not heard of."""
    told = dict(store.run("SELECT challenge, stage FROM challenges_told WHERE listener = ?", listener))
    recent = store.rows(
        StoredChallenge, "SELECT * FROM challenges WHERE end > ? ORDER BY start", now - _RECENT_SECONDS
    )
    reached = ((each, stage(store, each, now)) for each in recent)
    return [(each, latest) for each, latest in reached if latest > told.get(each.id, Stage.COMING)]


def mark_told(store: Store, listener: str, challenge: int, reached: Stage) -> None:
    sql = "INSERT OR REPLACE INTO challenges_told SELECT ?, id, ? FROM challenges WHERE id = ?"
    store.run(sql, listener, int(reached), challenge)
