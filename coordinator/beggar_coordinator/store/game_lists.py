"""Filtering, sorting and paging the public lists of games and loops."""

from typing import Any

from beggar_coordinator.store import names, published, tallies
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.games import Listing, listed

_BY_CARDS = "ORDER BY cards DESC, found, tricks DESC, deal"
_ORDERS = {
    "cards": _BY_CARDS,
    "tricks": "ORDER BY tricks DESC, found, cards DESC, deal",
    "found": "ORDER BY found DESC, cards DESC, tricks DESC, deal",
    "cycle": "ORDER BY cycle_tricks DESC, found, cards DESC, tricks DESC, deal",
}
_CONDITIONS = {
    "volunteer": "volunteer IN (SELECT ?{n} UNION SELECT id FROM volunteers WHERE name = ?{n})",
    "finder": f"""(volunteer IN (SELECT id FROM volunteers WHERE {names.volunteer_matches("?{n}")})
        OR (volunteer IS NULL AND {names.contains("submitter", "?{n}")}) OR {{by_publisher}})""",
    "published": "{published} = ?{n}",
    "submitted": "(volunteer IS NULL) = ?{n}",
    "team": "team = ?{n}",
    "team_part": f"team IN (SELECT name FROM teams WHERE {names.contains('name', '?{n}')})",
    "rules": "+campaign IN (SELECT id FROM campaigns WHERE rules = ?{n})",
    "players": "+campaign IN (SELECT id FROM campaigns WHERE players = ?{n})",
    "deck": "+campaign IN (SELECT id FROM campaigns WHERE deck = ?{n})",
    "deal": "deal = ?{n}",
    "min_cards": "cards >= ?{n}",
    "since": "found >= ?{n}",
    "until": "found < ?{n}",
}
_WITH_FOLDED = """(SELECT * FROM families
    UNION ALL SELECT *, (SELECT team FROM volunteers WHERE id = volunteer) FROM folded_games)"""


def _table(filters: dict[str, Any]) -> str:
    """A game that lost its row to a longer relative is still shown to whoever asks for it or its finder."""
    return _WITH_FOLDED if filters.keys() & {"deal", "volunteer"} else "families"


def _matching(store: Store, filters: dict[str, Any], loops: bool) -> tuple[str, list[Any]]:
    """The SQL condition for `filters`, which has keys of _CONDITIONS, and its values."""
    values, families = dict(filters), {}
    if "team_part" in values and tallies.has_team(store, values["team_part"]):
        values["team"] = values.pop("team_part")  # or Red could never be shown without Red Kites
    if "team" in values:
        values["team"] = tallies.team_named(store, values["team"])
    for key in values.keys() & {"finder", "team_part"}:
        values[key] = names.searchable(values[key])
    if "finder" in values:
        families["by_publisher"] = published.by(values["finder"], loops)
    if "published" in values:
        families["published"] = published.condition(loops)
    conditions = [_CONDITIONS[key].format(n=number, **families) for number, key in enumerate(values, start=1)]
    status = "winner IS NULL" if loops else "+winner IS NOT NULL"
    return " AND ".join([status, *conditions]), list(values.values())


def count_matching(store: Store, filters: dict[str, Any], loops: bool) -> int:
    where, values = _matching(store, filters, loops)
    return int(store.value(f"SELECT count(*) FROM {_table(filters)} WHERE {where}", *values))


def search(
    store: Store, filters: dict[str, Any], loops: bool, sort: str, limit: int, offset: int
) -> list[Listing]:
    """One page of the list. It is picked before any join, which keeps a deep one quick."""
    (where, values), order = _matching(store, filters, loops), _ORDERS[sort]
    if _table(filters) == _WITH_FOLDED:
        rows = f"(SELECT * FROM {_WITH_FOLDED} WHERE {where} {order} LIMIT ? OFFSET ?)"
        return listed(store, order, *values, limit, offset, table=rows)
    page = f"SELECT rowid FROM families WHERE {where} {order} LIMIT ? OFFSET ?"
    return listed(store, f"WHERE game.rowid IN ({page}) {order}", *values, limit, offset)


def latest(store: Store, limit: int, loops: bool = False) -> list[Listing]:
    """The finished games, or the loops, that volunteers have most lately got on the list."""
    return search(store, {"submitted": False}, loops, "found", limit, 0)


def top_of_each_campaign(store: Store, limit: int) -> list[Listing]:
    """Up to `limit` finished games and `limit` loops from each. Submissions take only the places left."""
    places = """SELECT rowid, row_number()
        OVER (PARTITION BY campaign, winner IS NULL ORDER BY volunteer IS NULL, cards DESC, found) AS place"""
    top = f"SELECT rowid FROM ({places} FROM families) WHERE place <= ?"
    return listed(store, f"WHERE game.rowid IN ({top}) {_BY_CARDS}", limit)
