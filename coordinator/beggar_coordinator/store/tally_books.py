"""Proof that teams, history and challenges add up. Each function yields what is wrong.

Credit that has settled is held to the totals. The rest is also held to the units that earned it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import challenges, history, sums, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import EARLIER, Owner
from beggar_coordinator.store.units import PAID

_DAY = f"CAST(judged / {DAY} AS INTEGER)"
_YEAR_9999 = 253_370_764_800
_STRAYS = {
    "team {} is shown with {:,} members, but has {:,}": """
        SELECT name, members, coalesce(counted, 0) FROM teams LEFT JOIN (
            SELECT team_number, count(*) AS counted FROM volunteers WHERE hidden_name IS NULL GROUP BY 1)
        ON team_number = number WHERE members != coalesce(counted, 0)""",
    "volunteer {} is shown in a team that they do not earn for": """
        SELECT id FROM volunteers WHERE team != coalesce((SELECT name FROM teams
            WHERE teams.number = team_number AND shown AND hidden_name IS NULL), '')
        OR team_number AND NOT EXISTS (
            SELECT 1 FROM memberships WHERE volunteer = id AND team = team_number)""",
    "the history has a day with {} deals": "SELECT credit FROM history WHERE credit + 0 <= 0",
    "challenge {} has a place with {} deals": "SELECT challenge, credit FROM standings WHERE credit + 0 <= 0",
    "day {} is shown with {:,} volunteers, but {:,} earned on it": """
        SELECT day, volunteers, counted FROM fleet_days
        JOIN (SELECT day, count(*) AS counted FROM history WHERE NOT is_team GROUP BY day) USING (day)
        WHERE volunteers < counted""",
}


def _summed(rows: Iterable[tuple[Any, ...]]) -> Counter[Any]:
    """The last column, added up exactly by the others."""
    summed: Counter[Any] = Counter()
    for row in rows:
        summed[row[0] if len(row) == 2 else row[:-1]] += int(row[-1])
    return summed


def _name(store: Store, is_team: bool, owner: int) -> str:
    if is_team:
        return f"team {store.value('SELECT name FROM teams WHERE number = ?', owner) or f'number {owner}'}"
    return f"volunteer {store.value('SELECT id FROM volunteers WHERE number = ?', owner)}"


def _totals(store: Store) -> Iterator[str]:
    """An erased team, and no team, have a history but no total."""
    kept = _summed(store.run("SELECT is_team, owner, credit FROM history"))
    shown = "SELECT 0, number, credit FROM volunteers UNION ALL SELECT 1, number, credit FROM teams"
    for is_team, owner, credit in store.run(shown):
        if int(credit) != (earned := kept[is_team, owner]):
            name = _name(store, is_team, owner)
            yield f"{name} is shown with {int(credit):,} deals, but its history has {earned:,}"
    paid = volunteers.all_credit(store)[0]
    for is_team, whose in enumerate(("volunteers", "teams")):
        if paid != (earned := sum(deals for key, deals in kept.items() if key[0] == is_team)):
            yield f"the {whose}' histories have {earned:,} deals, but {paid:,} were credited"
    for team, deals in _summed(store.run("SELECT team, credit FROM memberships")).items():
        if deals > kept[True, team]:
            name = _name(store, True, team)
            yield f"{name} has {kept[True, team]:,} deals, but its members earned {deals:,}"


def _fleet_days(store: Store) -> Iterator[str]:
    unsettled = f"SELECT {_DAY}, sum(credit) FROM ({PAID}) GROUP BY 1, campaign"
    paid = _summed(store.run(f"SELECT day, deals FROM daily_totals UNION ALL {unsettled}"))
    shown = _summed(store.run("SELECT day, credit FROM fleet_days"))
    for day in sorted(paid.keys() | shown.keys()):
        if shown[day] != paid[day]:
            yield f"day {day} is shown with {shown[day]:,} deals, but its units earned {paid[day]:,}"
    dated = _summed(store.run("SELECT is_team, day, credit FROM history WHERE day > ?", EARLIER))
    for (_, day), deals in dated.items():
        if deals > paid[day]:
            yield f"the history has {deals:,} deals on day {day}, but its units earned {paid[day]:,}"


def _unsettled_days(store: Store) -> Iterator[str]:
    for is_team, owner in ((False, "number"), (True, "paid.team")):
        sql = f"""SELECT {owner}, {_DAY}, sum(paid.credit) FROM ({PAID}) AS paid
            JOIN volunteers ON id = volunteer GROUP BY 1, 2, campaign"""
        missing: Counter[int] = Counter()
        for (number, day), deals in _summed(store.run(sql)).items():
            kept = sums.get(store, "history", is_team=is_team, owner=number, day=day) or 0
            missing[number] += max(0, deals - kept)
        for number, deals in (+missing).items():
            if deals > (sums.get(store, "history", is_team=is_team, owner=number, day=EARLIER) or 0):
                yield f"the history of {_name(store, is_team, number)} lacks {deals:,} deals of its units"


def _challenge(store: Store, challenge: challenges.StoredChallenge) -> Iterator[str]:
    which = f"challenge {challenge.id}"
    sql = "SELECT is_team, owner, credit FROM standings WHERE challenge = ?"
    shown, counted = _summed(store.run(sql, challenge.id)), challenges.recount(store, challenge)
    is_whole = challenges.is_traceable(store, challenge.start, _YEAR_9999)
    for whose in sorted(shown.keys() | counted.keys()):
        deals, earned = shown[whose], counted[Owner(*whose)]
        if deals < earned or (is_whole and deals > earned):
            name = _name(store, *whose)
            yield f"{which} shows {name} with {deals:,} deals, but its units earned {earned:,}"
    of_volunteers, of_teams = (
        sum(deals for key, deals in shown.items() if key[0] == kind) for kind in (0, 1)
    )
    if of_volunteers != of_teams:
        yield f"{which}'s volunteers have {of_volunteers:,} deals, but its teams {of_teams:,}"
    since = store.run("SELECT credit FROM fleet_days WHERE day >= ?", history.day_of(challenge.start))
    if not is_whole and of_teams > (paid := sum(int(credit) for (credit,) in since)):
        yield f"{which} has {of_teams:,} deals, but only {paid:,} were credited since its start"


def problems(store: Store) -> Iterator[str]:
    for problem, sql in _STRAYS.items():
        yield from (problem.format(*row) for row in store.run(sql))
    yield from _totals(store)
    yield from _fleet_days(store)
    yield from _unsettled_days(store)
    for challenge in challenges.every(store):
        yield from _challenge(store, challenge)
