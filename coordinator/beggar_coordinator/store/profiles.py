"""Volunteers as an operator sees and changes them: names, teams, hiding, bans and machines."""

from dataclasses import dataclass
from typing import Any

from beggar.protocol.messages import ListedMachine
from beggar_coordinator.store import erasing, history, tallies, teams
from beggar_coordinator.store.database import Store

_NAME = "coalesce(hidden_name, name)"
_TEAM = "coalesce((SELECT name FROM teams WHERE teams.number = team_number), '')"
_SELECT = f"""SELECT id, {_NAME} AS name, {_TEAM} AS team, credit, created, ban,
    hidden_name IS NOT NULL AS hidden, forgotten IS NOT NULL AS forgotten FROM volunteers"""


@dataclass(frozen=True)
class Profile:
    id: str
    name: str
    team: str
    credit: str
    created: float
    ban: str | None  # its reason, which may be empty
    hidden: bool
    forgotten: bool


def get(store: Store, volunteer: str) -> Profile:
    return store.rows(Profile, f"{_SELECT} WHERE id = ?", volunteer)[0]


def every(store: Store) -> list[Profile]:
    return store.rows(Profile, f"{_SELECT} ORDER BY total DESC, number")


def with_id_from(store: Store, prefix: str) -> list[Profile]:
    return store.rows(Profile, f"{_SELECT} WHERE id >= ?1 AND id < ?1 || 'g'", prefix)


def named(store: Store, name: str) -> list[Profile]:
    return store.rows(Profile, f"{_SELECT} WHERE {_NAME} = ?", name)


def machines(store: Store, volunteer: str) -> list[dict[str, Any]]:
    sql = "SELECT id, client, last_hello, last_result FROM machines WHERE volunteer = ? ORDER BY id"
    return store.rows(dict, sql, volunteer)


def latest_machines(store: Store, volunteer: str, limit: int) -> list[ListedMachine]:
    sql = """SELECT token AS machine, client, last_hello, last_result,
        (SELECT avg(deals / seconds) FROM paces WHERE paces.machine = machines.id) AS speed
        FROM machines WHERE volunteer = ? ORDER BY max(last_hello, last_result) DESC LIMIT ?"""
    return store.rows(ListedMachine, sql, volunteer, limit)


def set_name(store: Store, volunteer: str, name: str) -> None:
    column = "hidden_name" if is_hidden(store, volunteer) else "name"
    sql = f"UPDATE volunteers SET {column} = ?1, forgotten = iif(?1 = '', forgotten, NULL) WHERE id = ?2"
    store.run(sql, name, volunteer)


def hide(store: Store, volunteer: str) -> None:
    teams.count_in(store, volunteer, -1)
    store.run(f"UPDATE volunteers SET hidden_name = {_NAME}, name = '' WHERE id = ?", volunteer)
    teams.follow_hiding(store, volunteer)


def unhide(store: Store, volunteer: str) -> None:
    sql = "UPDATE volunteers SET name = hidden_name, hidden_name = NULL WHERE id = ? AND hidden_name NOT NULL"
    if store.run(sql, volunteer).rowcount:
        teams.count_in(store, volunteer, 1)
        teams.follow_hiding(store, volunteer)


def is_hidden(store: Store, volunteer: str) -> bool:
    return bool(store.value("SELECT hidden_name NOT NULL FROM volunteers WHERE id = ?", volunteer))


def forget(store: Store, volunteer: str, now: float) -> None:
    set_name(store, volunteer, "")
    teams.forget(store, volunteer, now)
    history.fold(store, history.Owner(False, tallies.number_of(store, volunteer)))
    store.run("UPDATE volunteers SET forgotten = ? WHERE id = ?", now, volunteer)
    erasing.set_due(store)


def ban_on(store: Store, volunteer: str) -> str | None:
    reason: str | None = store.value("SELECT ban FROM volunteers WHERE id = ?", volunteer)
    return reason


def set_ban(store: Store, volunteer: str, reason: str | None) -> None:
    store.run("UPDATE volunteers SET ban = ? WHERE id = ?", reason, volunteer)
