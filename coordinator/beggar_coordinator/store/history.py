"""Credit by day, in UTC, for each volunteer, each team and the whole fleet.

An owner is a volunteer's or a team's number, and team 0 stands for no team. Each keeps its latest `DAYS_KEPT`
days with credit. The rest is summed in its row for `EARLIER`, so its rows always add up to its credit.
"""

from typing import NamedTuple

from beggar_coordinator.settings import DAY
from beggar_coordinator.store import sums
from beggar_coordinator.store.database import Store

DAYS_KEPT = 366
EARLIER = -1
_DAYS_OF = "FROM history WHERE is_team = ?1 AND owner = ?2 AND day > ?3"


class Owner(NamedTuple):
    is_team: bool
    owner: int


class FleetDay(NamedTuple):
    day: int
    credit: int
    volunteers: int | None  # None for a day from before they were counted


def day_of(time: float) -> int:
    return int(time // DAY)


def days(store: Store, whose: Owner, limit: int = DAYS_KEPT) -> list[tuple[int, int]]:
    """The latest days with credit, and that credit, oldest first."""
    sql = f"SELECT day, credit {_DAYS_OF} ORDER BY day DESC LIMIT ?4"
    return [(day, int(credit)) for day, credit in store.run(sql, *whose, EARLIER, limit).fetchall()[::-1]]


def fleet_days(store: Store, limit: int = DAYS_KEPT) -> list[FleetDay]:
    sql = "SELECT day, credit, volunteers FROM fleet_days ORDER BY day DESC LIMIT ?"
    rows = store.run(sql, limit).fetchall()[::-1]
    return [FleetDay(day, int(credit), volunteers) for day, credit, volunteers in rows]


def fold(store: Store, whose: Owner, keep: int = 0) -> None:
    """Sum all but the latest days into `EARLIER`."""
    last = f"SELECT day {_DAYS_OF} ORDER BY day DESC LIMIT 1 OFFSET ?4"
    old = f"DELETE {_DAYS_OF} AND day <= ({last}) RETURNING credit"
    folded = sum(int(credit) for (credit,) in store.run(old, *whose, EARLIER, keep))
    sums.add(store, "history", folded, **whose._asdict(), day=EARLIER)


def _add(store: Store, whose: Owner, day: int, deals: int) -> int:
    """Return the change in the owner's number of days."""
    key = whose._asdict()
    if deals < 0:  # some or all of that day may have been folded
        of_that_day = max(deals, -(sums.get(store, "history", **key, day=day) or 0))
        sums.add(store, "history", deals - of_that_day, **key, day=EARLIER)
        deals = of_that_day
    if (change := sums.add(store, "history", deals, **key, day=day)) > 0:
        fold(store, whose, DAYS_KEPT)
    return change


def add(store: Store, volunteer: int, team: int, deals: int, earned: float) -> None:
    """Credit is taken back as negative deals, with the time at which it was earned."""
    day = day_of(earned)
    _add(store, Owner(True, team), day, deals)
    sums.add(store, "fleet_days", deals, day=day)
    if change := _add(store, Owner(False, volunteer), day, deals):
        store.run("UPDATE fleet_days SET volunteers = volunteers + ? WHERE day = ?", change, day)
