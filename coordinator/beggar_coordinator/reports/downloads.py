"""The whole lists as files, which the live site and the export both offer."""

import json
from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from beggar_coordinator.reports import ranks, scoreboard
from beggar_coordinator.reports.figures import Json
from beggar_coordinator.reports.spreadsheets import as_csv
from beggar_coordinator.store import campaigns, game_lists, games, tallies
from beggar_coordinator.store.database import Store

MAX_ROWS = 10_000  # of each list: an export's page loads a list whole
_LONG, _KEPT_SECONDS = 2000, 60  # rows, and for how long a file of so many is served again
FILES = "games.json", "games.csv", "volunteers.json", "volunteers.csv", "teams.json"
_GAME_COLUMNS = "deal rules players deck status cards tricks winner cycle_cards cycle_tricks family seed"
_FINDER_COLUMNS = "volunteer name team found submitted published found_utc"


def _games(store: Store, _: float) -> list[Json]:
    listed = games.count_listed(store)
    of_each = listed if listed <= MAX_ROWS else max(1, MAX_ROWS // len(campaigns.every(store)))
    return [listing.as_json() for listing in game_lists.top_of_each_campaign(store, of_each)]


def _volunteers(store: Store, now: float) -> list[Json]:
    ranked = ranks.current(store, now)
    return [
        scoreboard.volunteer_page(store, each, ranked, now) for each in tallies.volunteers(store, MAX_ROWS)
    ]


def _teams(store: Store, now: float) -> list[Json]:
    return scoreboard.team_list(store, tallies.teams(store, MAX_ROWS), now)


LISTS = {"games": _games, "volunteers": _volunteers, "teams": _teams}


def capped(store: Store, lists: dict[str, list[Json]]) -> list[str]:
    """Which of these `LISTS` leave rows out."""
    sizes = {
        "games": games.count_listed(store),
        "volunteers": tallies.count_with_credit(store),
        "teams": tallies.count_teams(store),
    }
    return [name for name, rows in lists.items() if len(rows) < sizes[name]]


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
    data = as_file(file, rows := LISTS[list_in(file)](store, now))
    if len(rows) >= _LONG:
        kept[file] = now, data
    return data
