"""Who is in which team, and what the public sees of it.

`volunteers.team_number` is the team that a volunteer earns for. The `team` columns of `volunteers` and
`families` hold its name as it is shown, which is blank while either is hidden.

`memberships` has each present member, and each past one who earned for the team. A team is shown while one of
those is not hidden, and is erased when none is left. So `hide` and `forget` reach a team of one.

A ruling is an operator's decision about a name. It is kept under a hash, so it can outlast an erased team.
"""

import hashlib
import json
from dataclasses import dataclass
from typing import NamedTuple

from beggar_coordinator.store import history, names
from beggar_coordinator.store.database import Store

NO_TEAM = 0
_SHOWN_NAME = "coalesce((SELECT name FROM teams WHERE teams.number = team_number AND shown), '')"


class Ruling(NamedTuple):
    hidden: bool = False
    renamed: str | None = None  # whoever types the name joins this team instead


@dataclass(frozen=True)
class TeamProfile:
    """A team as an operator sees it."""

    number: int
    name: str
    members: int
    credit: str
    created: float


_PROFILE = """SELECT number, name, credit, created, (SELECT count(*) FROM memberships
    JOIN volunteers ON id = volunteer AND team_number = teams.number WHERE memberships.team = teams.number)
    AS members FROM teams"""


def every(store: Store) -> list[TeamProfile]:
    return store.rows(TeamProfile, f"{_PROFILE} ORDER BY total DESC, number")


def get(store: Store, number: int) -> TeamProfile:
    return store.rows(TeamProfile, f"{_PROFILE} WHERE number = ?", number)[0]


def named(store: Store, typed: str) -> TeamProfile | None:
    return store.row(TeamProfile, f"{_PROFILE} WHERE caseless = ?", names.caseless(typed))


def _digest(name: str) -> bytes:
    return hashlib.sha256(names.caseless(name).encode()).digest()


def ruling_on(store: Store, name: str) -> Ruling:
    return (
        store.row(Ruling, "SELECT hidden, renamed FROM rulings WHERE digest = ?", _digest(name)) or Ruling()
    )


def _rule(store: Store, name: str, ruling: Ruling) -> None:
    store.run("INSERT OR REPLACE INTO rulings VALUES (?, ?, ?)", _digest(name), *ruling)


def _relabel(store: Store, whom: str, value: object) -> None:
    """Bring the `team` columns up to date, for the volunteers whose ids this SQL gives."""
    sql = f"UPDATE volunteers SET team = iif(hidden_name IS NULL, {_SHOWN_NAME}, '') WHERE id IN ({whom})"
    store.run(sql, value)
    theirs = "(SELECT team FROM volunteers WHERE id = volunteer)"
    store.run(f"UPDATE families SET team = {theirs} WHERE volunteer IN ({whom})", value)


def _relabel_members(store: Store, team: int) -> None:
    _relabel(store, "SELECT volunteer FROM memberships WHERE team = ?", team)


def _review(store: Store, team: int) -> None:
    """Show, hide or erase a team whose members or ruling have changed."""
    if not (name := store.value("SELECT name FROM teams WHERE number = ?", team)):
        return
    members = "SELECT 1 FROM memberships JOIN volunteers ON id = volunteer WHERE memberships.team = ?1"
    if store.value(f"{members} LIMIT 1", team):
        shown = not ruling_on(store, name).hidden and store.value(f"{members} AND hidden_name IS NULL", team)
        store.run("UPDATE teams SET shown = ? WHERE number = ?", bool(shown), team)
    else:
        history.fold(store, history.Owner(True, team))
        store.run("DELETE FROM teams WHERE number = ?", team)


def _teams_of(store: Store, volunteer: str) -> list[int]:
    return [team for (team,) in store.run("SELECT team FROM memberships WHERE volunteer = ?", volunteer)]


def _present_team(store: Store, volunteer: str) -> int:
    return int(store.value("SELECT team_number FROM volunteers WHERE id = ?", volunteer))


def count_in(store: Store, volunteer: str, sign: int) -> None:
    """Add a volunteer to their team's `members`, or with -1 take them out. A hidden one does not count."""
    theirs = "SELECT team_number FROM volunteers WHERE id = ? AND hidden_name IS NULL"
    store.run(f"UPDATE teams SET members = members + ? WHERE number = ({theirs})", sign, volunteer)


def follow_hiding(store: Store, volunteer: str) -> None:
    """Call it when a volunteer has been hidden or shown again."""
    for team in _teams_of(store, volunteer):
        _review(store, team)
    _relabel(store, "?", volunteer)


def _find_or_found(store: Store, name: str, now: float) -> int:
    key = names.caseless(name)
    sql = "INSERT INTO teams (name, caseless, created) VALUES (?, ?, ?)"
    found = store.value("SELECT number FROM teams WHERE caseless = ?", key)
    return int(found or store.run(sql, name, key, now).lastrowid or 0)


def _move(store: Store, volunteer: str, old: int, new: int) -> None:
    count_in(store, volunteer, -1)
    store.run("UPDATE volunteers SET team_number = ? WHERE id = ?", new, volunteer)
    count_in(store, volunteer, 1)
    if new != NO_TEAM:
        store.run("INSERT OR IGNORE INTO memberships VALUES (?, ?, 0)", volunteer, new)
    store.run(
        """DELETE FROM memberships WHERE volunteer = ?1 AND team = ?2 AND credit = 0
        AND NOT EXISTS (SELECT 1 FROM units WHERE volunteer = ?1 AND state = 'returned' AND team = ?2)""",
        *(volunteer, old),
    )
    _review(store, old)
    _review(store, new)


def join(store: Store, volunteer: str, typed: str, now: float) -> None:
    """An empty name is no team. A team keeps its first spelling, unless its only member ever changes that."""
    name = typed and (ruling_on(store, typed).renamed or typed)
    old, new = _present_team(store, volunteer), _find_or_found(store, name, now) if name else NO_TEAM
    if old == new == NO_TEAM:
        return
    if old != new:
        _move(store, volunteer, old, new)
    else:
        others = "SELECT 1 FROM memberships WHERE team = ?2 AND volunteer != ?3"
        store.run(
            f"UPDATE teams SET name = ?1 WHERE number = ?2 AND NOT EXISTS ({others})", name, new, volunteer
        )
    _relabel(store, "?", volunteer)


def forget(store: Store, volunteer: str, now: float) -> None:
    """Erase which teams a volunteer was in. What they earned stays with any that others were in too."""
    join(store, volunteer, "", now)
    past = _teams_of(store, volunteer)
    store.run("DELETE FROM memberships WHERE volunteer = ?", volunteer)
    for team in past:
        _review(store, team)


def set_hidden(store: Store, team: TeamProfile, hidden: bool) -> None:
    _rule(store, team.name, ruling_on(store, team.name)._replace(hidden=hidden))
    _review(store, team.number)
    _relabel_members(store, team.number)


def rename(store: Store, team: TeamProfile, name: str) -> None:
    """No other team has this name. The old one, and any before it, lead to it from now on."""
    hidden = ruling_on(store, team.name).hidden
    store.run("UPDATE rulings SET renamed = ? WHERE renamed = ?", name, team.name)
    _rule(store, team.name, Ruling(renamed=name))
    _rule(store, name, Ruling(hidden, name))  # which also keeps a member from respelling it
    sql = "UPDATE teams SET name = ?, caseless = ? WHERE number = ?"
    store.run(sql, name, names.caseless(name), team.number)
    _relabel_members(store, team.number)


def earned_for_present(store: Store, volunteers: list[str]) -> dict[str, int]:
    """What each of these has earned for the team that they are in."""
    sql = """SELECT id, memberships.credit FROM volunteers
        JOIN memberships ON volunteer = id AND memberships.team = team_number
        WHERE id IN (SELECT value FROM json_each(?))"""
    return {volunteer: max(0, int(credit)) for volunteer, credit in store.run(sql, json.dumps(volunteers))}
