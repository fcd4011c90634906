"""Credit by day, as the public is given it."""

from datetime import date, timedelta
from functools import lru_cache

from beggar_coordinator.reports.figures import Json
from beggar_coordinator.store import history, profiles
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import DAYS_KEPT, Owner
from beggar_coordinator.store.tallies import Team, VolunteerTally


@lru_cache(maxsize=4 * DAYS_KEPT)
def _date(day: int) -> str:
    return str(date(1970, 1, 1) + timedelta(day))


def _of(store: Store, whose: Owner, limit: int) -> list[Json]:
    return [{"day": _date(day), "credit": str(credit)} for day, credit in history.days(store, whose, limit)]


def of_volunteer(store: Store, volunteer: VolunteerTally, limit: int = DAYS_KEPT) -> list[Json]:
    is_hidden = not volunteer.name and profiles.is_hidden(store, volunteer.id)
    return [] if is_hidden else _of(store, Owner(False, volunteer.number), limit)


def of_team(store: Store, team: Team, limit: int = DAYS_KEPT) -> list[Json]:
    return _of(store, Owner(True, team.number), limit)


def of_fleet(store: Store, limit: int = DAYS_KEPT) -> list[Json]:
    return [
        {"day": _date(day), "credit": str(credit), "volunteers": volunteers}
        for day, credit, volunteers in history.fleet_days(store, limit)
    ]
