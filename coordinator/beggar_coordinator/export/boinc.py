"""The files that BOINC statistics sites read: one element a line, and only rows with credit."""

import gzip
from collections.abc import Iterable, Mapping
from decimal import Decimal
from xml.sax.saxutils import escape

from beggar_coordinator.reports.formats import xml_text
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import tallies, volunteers
from beggar_coordinator.store.database import Store

_DELETIONS_KEPT = 60 * DAY
DEALS_PER_CREDIT = 10**9  # fixed for ever, or the totals on statistics sites would jump
_HEADER = '<?xml version="1.0" encoding="utf-8"?>\n'


def _in_credits(deals: float | str) -> str:
    """BOINC's unit. A core earns about as much of it here as it would in a BOINC project."""
    return f"{Decimal(deals) / DEALS_PER_CREDIT:.6f}"


def _elements(fields: Mapping[str, object]) -> str:
    return "".join(f" <{tag}>{escape(xml_text(str(value)))}</{tag}>\n" for tag, value in fields.items())


def _table(root: str, record: str, rows: Iterable[Mapping[str, object]]) -> bytes:
    records = "".join(f"<{record}>\n{_elements(row)}</{record}>\n" for row in rows)
    return gzip.compress(f"{_HEADER}<{root}>\n{records}</{root}>\n".encode(), compresslevel=5, mtime=0)


def statistics_files(store: Store, now: float) -> dict[str, bytes]:
    def credit(row: tallies.VolunteerTally | tallies.Team) -> dict[str, object]:
        recent = _in_credits(tallies.rate(row.recent, now))
        return {"total_credit": _in_credits(row.credit), "expavg_credit": recent, "expavg_time": int(now)}

    forgotten, teams = {each.id for each in tallies.forgotten_since(store, 0)}, tallies.teams(store, -1)
    users = sorted(
        (each for each in tallies.volunteers(store, -1) if each.id not in forgotten),
        key=lambda each: each.number,
    )
    team_ids = {team.name: team.number for team in teams}
    founders = {user.team: user.number for user in reversed(users)}
    totals = {
        "update_time": int(now),
        "nusers_total": len(users),
        "nteams_total": len(teams),
        "total_credit": _in_credits(volunteers.all_credit(store)[0]),
    }
    user_rows = (
        {
            "id": user.number,
            "name": user.name,
            "create_time": int(user.created),
            **credit(user),
            "cpid": user.id,
        }
        | ({"teamid": team_ids[user.team]} if user.team in team_ids else {})
        for user in users
    )
    team_rows = (
        {"id": team.number, "type": 1, "name": team.name, "userid": founders.get(team.name, 0)}
        | {**credit(team), "create_time": int(team.created)}
        for team in teams
    )
    deleted = (
        {"id": user.number, "cpid": user.id} for user in tallies.forgotten_since(store, now - _DELETIONS_KEPT)
    )
    return {
        "stats/tables.xml": f"{_HEADER}<tables>\n{_elements(totals)}</tables>\n".encode(),
        "stats/user.gz": _table("users", "user", user_rows),
        "stats/team.gz": _table("teams", "team", team_rows),
        "stats/user_deleted.gz": _table("users_deleted", "user", deleted),
    }
