"""Each volunteer's and team's total and recent credit, kept up to date so that lists need no adding up.

Recent credit is deals a day, averaged with a half-life of a week. It is stored as
`log2(rate) + time / HALF_LIFE`, which stays the same while the rate decays, so an index can sort it.
"""

from dataclasses import dataclass
from math import log, log2
from typing import Literal

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import history, names, sums
from beggar_coordinator.store.database import Store

_HALF_LIFE = 7 * DAY
_PER_DAY = log(2) * DAY / _HALF_LIFE  # what a deal that has just been earned adds to a rate
_KEYS = {"volunteers": "id", "teams": "number"}
ORDERS = {"credit": "total DESC, number", "recent": "recent DESC, number"}


def rate(recent: float, now: float) -> float:
    return float(2 ** min(recent - now / _HALF_LIFE, 128))


@dataclass(frozen=True)
class VolunteerTally:
    id: str
    number: int
    name: str
    team: str
    created: float
    credit: str
    recent: float


@dataclass(frozen=True)
class Team:
    number: int
    name: str
    members: int
    created: float
    credit: str
    recent: float


_VOLUNTEER = "SELECT id, number, name, team, created, credit, recent FROM volunteers"
_TEAM = "SELECT number, name, members, created, credit, recent FROM teams"


def _add(store: Store, table: str, key: str | int, deals: int, per_day: float, now: float) -> None:
    row = store.run(f"SELECT credit, recent FROM {table} WHERE {_KEYS[table]} = ?", key).fetchone()
    if row:
        credit, per_day = int(row[0]) + deals, rate(row[1], now) + per_day
        recent = log2(per_day) + now / _HALF_LIFE if credit and per_day > 0 else 0.0
        sql = f"UPDATE {table} SET credit = ?, total = ?, recent = ? WHERE {_KEYS[table]} = ?"
        store.run(sql, str(credit), float(credit), recent, key)


def add(store: Store, volunteer: str, team: int | None, deals: int, earned: float, now: float) -> None:
    """Credit is taken back as negative deals, with the time and the team that it was earned for."""
    number, present = store.run(
        "SELECT number, team_number FROM volunteers WHERE id = ?", volunteer
    ).fetchone()
    team = present if team is None else team
    recent = deals * _PER_DAY, min(earned, now)  # the clock may have been set back
    _add(store, "volunteers", volunteer, deals, *recent)
    if team:
        _add(store, "teams", team, deals, *recent)
        sums.add_if_present(store, "memberships", deals, volunteer=volunteer, team=team)
    history.add(store, number, team, deals, earned)


def number_of(store: Store, volunteer: str) -> int:
    return int(store.value("SELECT number FROM volunteers WHERE id = ?", volunteer))


def shift_recent(store: Store, seconds: float) -> None:
    """Keep every rate as it was, though the clock has been set forward by this much."""
    for table in _KEYS:
        store.run(f"UPDATE {table} SET recent = recent + ? WHERE recent != 0", seconds / _HALF_LIFE)


def cap_recent(store: Store, now: float) -> None:
    """No rate can be more than if all its credit had just been earned."""
    for table in _KEYS:
        for row, total in store.run(f"SELECT rowid, total FROM {table} WHERE total > 0").fetchall():
            most = log2(total * _PER_DAY) + now / _HALF_LIFE
            store.run(f"UPDATE {table} SET recent = ?1 WHERE rowid = ?2 AND recent > ?1", most, row)


def team_named(store: Store, typed: str) -> str:
    """The spelling of the team that has this name in any capitals, or else the name as it was typed."""
    return str(store.value("SELECT name FROM teams WHERE caseless = ?", names.caseless(typed)) or typed)


def find_team(store: Store, typed: str) -> Team | None:
    """The team of this name in any capitals, if the public may see it."""
    return store.row(Team, f"{_TEAM} WHERE caseless = ? AND shown", names.caseless(typed))


def has_team(store: Store, typed: str) -> bool:
    team = find_team(store, typed)
    return bool(team and int(team.credit))


def find(store: Store, volunteer: str) -> VolunteerTally | None:
    return store.row(VolunteerTally, f"{_VOLUNTEER} WHERE id = ?", volunteer)


def _volunteers_matching(store: Store, team: str = "", name: str = "", search: str = "") -> tuple[str, ...]:
    """The SQL condition, then its values. `name` is any part of one; `search` also looks in teams."""
    teams_named = f"SELECT name FROM teams WHERE {names.contains('name', '?3')}"
    conditions = (
        "total > 0",
        "team = ?1" if team else "?1 = ''",
        names.volunteer_matches("?2") if name else "?2 = ''",
        f"({names.volunteer_matches('?3')} OR +team IN ({teams_named}))" if search else "?3 = ''",
    )
    return " AND ".join(conditions), team_named(store, team), names.searchable(name), names.searchable(search)


def volunteers(
    store: Store, limit: int, offset: int = 0, sort: str = "credit", **filters: str
) -> list[VolunteerTally]:
    """Those with credit who match the filters. A limit of -1 gives all."""
    where, *values = _volunteers_matching(store, **filters)
    page = f"SELECT rowid FROM volunteers WHERE {where} ORDER BY {ORDERS[sort]} LIMIT ? OFFSET ?"
    sql = f"{_VOLUNTEER} WHERE rowid IN ({page}) ORDER BY {ORDERS[sort]}"
    return store.rows(VolunteerTally, sql, *values, limit, offset)


def _teams_matching(name: str) -> str:
    return "total > 0 AND shown AND " + (names.contains("name", "?1") if name else "?1 = ''")


def teams(store: Store, limit: int, offset: int = 0, sort: str = "credit", name: str = "") -> list[Team]:
    """As `volunteers`."""
    sql = f"{_TEAM} WHERE {_teams_matching(name)} ORDER BY {ORDERS[sort]} LIMIT ?2 OFFSET ?3"
    return store.rows(Team, sql, names.searchable(name), limit, offset)


def count_with_credit(store: Store, **filters: str) -> int:
    where, *values = _volunteers_matching(store, **filters)
    return int(store.value(f"SELECT count(*) FROM volunteers WHERE {where}", *values))


def count_teams(store: Store, name: str = "") -> int:
    sql = f"SELECT count(*) FROM teams WHERE {_teams_matching(name)}"
    return int(store.value(sql, names.searchable(name)))


def rising_totals(store: Store, table: Literal["volunteers", "teams"] = "volunteers") -> list[float]:
    """Of all with credit. They come as one value, as each row fetched would wait its turn for the GIL."""
    sql = f"SELECT group_concat(credit) FROM {table} WHERE total > 0" + " AND shown" * (table == "teams")
    return sorted(map(float, filter(None, (store.value(sql) or "").split(","))))


def forgotten_since(store: Store, time: float) -> list[VolunteerTally]:
    return store.rows(VolunteerTally, f"{_VOLUNTEER} WHERE forgotten >= ? ORDER BY number", time)
