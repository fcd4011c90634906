"""The whole lists as files, which the live site and the export both offer."""

import json
from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from beggar_coordinator.reports import challenge_reports, ranks, scoreboard
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.reports.spreadsheets import as_csv
from beggar_coordinator.store import campaigns, challenges, game_lists, games, tallies, teams
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.history import DAYS_KEPT

MAX_ROWS = 10_000  # of each list: an export's page loads a list whole
_LONG, _KEPT_SECONDS = 2000, 60  # rows, and for how long a file of so many is served again
FILES = "games.json", "games.csv", "volunteers.json", "volunteers.csv", "teams.json", "challenges.json"
_MOST_DAYS = 100_000  # of history, in all the rows of a list together
_GAME_COLUMNS = "deal rules players deck status cards tricks winner cycle_cards cycle_tricks family seed"
_FINDER_COLUMNS = "volunteer name team found submitted published found_utc"


def _games(store: Store, _: float) -> list[Json]:
    listed = games.count_listed(store)
    of_each = listed if listed <= MAX_ROWS else max(1, MAX_ROWS // len(campaigns.every(store)))
    return [listing.as_json() for listing in game_lists.top_of_each_campaign(store, of_each)]


def _days_for_each(rows: int) -> int:
    return min(DAYS_KEPT, _MOST_DAYS // max(rows, 1))


def _volunteers(store: Store, now: float) -> list[Json]:
    ranked, rows = ranks.current(store, now), tallies.volunteers(store, MAX_ROWS)
    earned = teams.earned_for_present(store, [each.id for each in rows if each.team])
    return [
        scoreboard.volunteer_page(store, each, ranked, now, _days_for_each(len(rows)))
        | {"team_credit": str(earned.get(each.id, 0))}
        for each in rows
    ]


def _teams(store: Store, now: float) -> list[Json]:
    ranked, rows = ranks.of_teams(store, now), tallies.teams(store, MAX_ROWS)
    return [scoreboard.team_page(store, each, ranked, now, _days_for_each(len(rows))) for each in rows]


def _challenges(store: Store, now: float) -> list[Json]:
    return [challenge_reports.page(store, each, now) for each in challenges.every(store)]


LISTS = {"games": _games, "volunteers": _volunteers, "teams": _teams, "challenges": _challenges}


def capped(store: Store, lists: dict[str, list[Json]]) -> list[str]:
    """Which of these `LISTS` leave rows out."""
    sizes = {
        "games": games.count_listed(store),
        "volunteers": tallies.count_with_credit(store),
        "teams": tallies.count_teams(store),
    }
    return [name for name, size in sizes.items() if len(lists[name]) < size]


def list_in(file: str) -> str:
    return file.partition(".")[0]


def as_json_file(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _dated(game: Json) -> Json:
    """In the form that spreadsheets read as a time."""
    return game | {"found_utc": f"{datetime.fromtimestamp(game['found'], UTC):%Y-%m-%d %H:%M:%S}"}


def as_file(file: str, rows: list[Json]) -> bytes:
    if file == "games.csv":
        return as_csv(f"{_GAME_COLUMNS} {_FINDER_COLUMNS}".split(), [_dated(game) for game in rows])
    if file == "volunteers.csv":
        return as_csv(["rank", "id", "name", "team", "credit", "recent_credit"], rows)
    return as_json_file(rows)


_made: WeakKeyDictionary[Store, dict[str, tuple[float, bytes]]] = WeakKeyDictionary()


def read(store: Store, file: str, now: float) -> bytes:
    """One of `FILES`. A long one may be a minute old, so that asking again and again holds up no reader."""
    kept = _made.setdefault(store, {})
    if file in kept and abs(now - kept[file][0]) < _KEPT_SECONDS:
        return kept[file][1]
    if file == "volunteers.csv":  # it has no room for the rest of their pages
        rows = scoreboard.volunteer_list(store, tallies.volunteers(store, MAX_ROWS), now)
    else:
        rows = LISTS[list_in(file)](store, now)
    data = as_file(file, rows)
    if len(rows) >= _LONG:
        kept[file] = now, data
    return data
