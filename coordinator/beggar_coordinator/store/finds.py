"""The finds that are worth telling. Each is noted in the transaction that lists it, and told afterwards."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, NamedTuple

from beggar.game import records
from beggar.game.cards import read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar_coordinator.store import published
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

_PLAYED = "family, cards, tricks, winner, cycle_cards, cycle_tricks"
_SELECT = f"""SELECT finds.number, kind, campaign, volunteer, coalesce(name, submitter, '') AS name, found,
    seed, deal, rules, {_PLAYED} FROM finds CROSS JOIN campaigns ON campaigns.id = campaign
    LEFT JOIN volunteers ON volunteers.id = volunteer"""
_UNTOLD = "finds.number > (SELECT find FROM told WHERE listener = ?)"


class Kind(StrEnum):
    """What makes a find worth telling, the most important first."""

    RECORD = auto()  # longer than the published record, and than any that the project has had
    BEST = auto()  # the longest that a campaign's volunteers have found
    LOOP = auto()  # a cycle that the project has not had


class Finder(NamedTuple):
    volunteer: str | None  # None for an open submission...
    submitter: str | None = None  # ...whose name is only what somebody typed


@dataclass(frozen=True)
class NotableFind:
    number: int
    kind: Kind
    campaign: int
    volunteer: str | None  # None for an open submission
    name: str  # as it stands now, so that hiding and forgetting reach old finds
    found: float
    game: Game


def _find(
    number: int, kind: str, campaign: int, volunteer: str | None, name: str, found: float, **game: Any
) -> NotableFind:
    game |= {"deal": read_deal(game["deal"]), "seed": game["seed"] and int(game["seed"])}
    return NotableFind(number, Kind(kind), campaign, volunteer, name, found, Game(**game))


def _note(store: Store, kind: Kind, campaign: Campaign, finder: Finder, game: Game, now: float) -> None:
    store.run(
        f"""INSERT INTO finds (kind, campaign, volunteer, submitter, found, seed, deal, {_PLAYED})
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        *(kind, campaign.id, *finder, now, None if game.seed is None else str(game.seed)),
        *(write_deal(game.deal), *(getattr(game, column) for column in _PLAYED.split(", "))),
    )


def _is_record(store: Store, campaign: Campaign, game: Game) -> bool:
    if game.is_loop or game.cards <= records.WORLD_RECORD.cards or campaign.setup != Setup():
        return False
    return not store.value("SELECT 1 FROM finds WHERE kind = ? AND cards >= ?", Kind.RECORD, game.cards)


def note_best(store: Store, campaign: Campaign, volunteer: str, game: Game, now: float) -> None:
    """`game` has just become its campaign's longest."""
    kind = Kind.RECORD if _is_record(store, campaign, game) else Kind.BEST
    _note(store, kind, campaign, Finder(volunteer), game, now)


def note_loop(store: Store, campaign: Campaign, finder: Finder, game: Game, now: float) -> None:
    """`game` is a replayed loop. A cycle is noted once for as many players, whichever campaign meets it."""
    sql = """SELECT 1 FROM finds CROSS JOIN campaigns ON id = campaign
        WHERE family = ? AND rules = ? AND players = ?"""
    if not store.value(sql, game.family, campaign.rules, campaign.players):
        _note(store, Kind.LOOP, campaign, finder, game, now)


def note_submitted(store: Store, campaign: Campaign, finder: Finder, game: Game, now: float) -> None:
    """A submission is never the project's best, and a copy of a published loop is no find."""
    if _is_record(store, campaign, game):
        _note(store, Kind.RECORD, campaign, finder, game, now)
    elif game.is_loop and not records.publisher_of(game):
        note_loop(store, campaign, finder, game, now)


def latest(store: Store, kind: Kind, limit: int) -> list[NotableFind]:
    return store.rows(_find, f"{_SELECT} WHERE kind = ? ORDER BY finds.number DESC LIMIT ?", kind, limit)


def records_of(store: Store, volunteer: str, limit: int) -> list[NotableFind]:
    where = "kind = ? AND volunteer = ? ORDER BY finds.number DESC LIMIT ?"
    return store.rows(_find, f"{_SELECT} WHERE {where}", Kind.RECORD, volunteer, limit)


def counts(store: Store) -> dict[str, int]:
    """How many there are of each kind. A published loop that was found again is no new loop."""
    sql = f"SELECT kind, count(*) FROM finds WHERE NOT {published.condition(are_loops=True)} GROUP BY kind"
    return dict.fromkeys(Kind, 0) | dict(store.run(sql))


def enrol(store: Store, listeners: Collection[str]) -> None:
    """Add these listeners. What waits for any other is kept, until it comes back or a new one takes over.

    So neither a mistyped address nor a run without `--notify` loses anything.
    """
    places = dict(store.run("SELECT listener, find FROM told"))
    absent = {listener: find for listener, find in places.items() if listener not in listeners}
    start = min(absent.values(), default=store.value("SELECT coalesce(max(number), 0) FROM finds"))
    for listener in set(listeners) - places.keys():
        mark_told(store, listener, start)
        for other in absent:
            store.run("DELETE FROM told WHERE listener = ?", other)


def untold(store: Store, listener: str) -> list[NotableFind]:
    return store.rows(_find, f"{_SELECT} WHERE {_UNTOLD} ORDER BY finds.number", listener)


def untold_kinds(store: Store, listener: str) -> set[Kind]:
    sql = f"SELECT DISTINCT kind FROM finds NOT INDEXED WHERE {_UNTOLD}"
    return {Kind(kind) for (kind,) in store.run(sql, listener)}


def mark_told(store: Store, listener: str, number: int) -> None:
    store.run("INSERT OR REPLACE INTO told VALUES (?, ?)", listener, number)
