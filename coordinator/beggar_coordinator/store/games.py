"""The games kept for good: one for each listed family, loops, and each volunteer's best."""

from dataclasses import dataclass
from typing import Any

from beggar.game.cards import Deal, read_deal, write_deal
from beggar.game.outcome import Game
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store

LISTED_FAMILIES = 1000  # in each campaign
KEPT_LOOPS = 10_000  # some small decks have millions

_INSERT = """INSERT INTO {table} SELECT ?1, ?2, ?3, ?4, ?5,
    json_extract(game, '$.family'), json_extract(game, '$.cards'), json_extract(game, '$.tricks'),
    json_extract(game, '$.winner'), coalesce(json_extract(game, '$.cycle_cards'), 0),
    coalesce(json_extract(game, '$.cycle_tricks'), 0)
    FROM (SELECT replay(?6, ?5) AS game) WHERE json_extract(game, '$.status') = '{status}'"""
_IF_LONGER = """ON CONFLICT (campaign, {key}) DO UPDATE SET {also} seed = excluded.seed, deal = excluded.deal,
    cards = excluded.cards, tricks = excluded.tricks, winner = excluded.winner WHERE excluded.cards > cards"""
_KEEP_FAMILY = _INSERT.format(table="families", status="finished") + _IF_LONGER.format(key="family", also="")
_KEEP_BEST = _INSERT.format(table="personal_bests", status="finished") + _IF_LONGER.format(
    key="volunteer", also="found = excluded.found, family = excluded.family,"
)
_KEEP_LOOP = _INSERT.format(table="loops", status="loop")
_SELECT = """SELECT game.*, name, rules FROM {table} AS game JOIN volunteers ON volunteers.id = volunteer
    JOIN campaigns ON campaigns.id = campaign WHERE campaign = ? ORDER BY {order} LIMIT ?"""


@dataclass(frozen=True)
class Listing:
    game: Game
    volunteer: str
    name: str
    found: float

    def as_json(self) -> dict[str, Any]:
        return self.game.as_json() | {"volunteer": self.volunteer, "name": self.name, "found": self.found}


def _listing(
    campaign: int, volunteer: str, name: str, found: float, deal: str, seed: str, **game: Any
) -> Listing:
    return Listing(Game(read_deal(deal), seed=int(seed) if seed else None, **game), volunteer, name, found)


def _keep(
    store: Store, sql: str, campaign: Campaign, volunteer: str, deal: Deal, seed: int | None, now: float
) -> None:
    store.run(
        sql,
        campaign.id,
        volunteer,
        now,
        None if seed is None else str(seed),
        write_deal(deal),
        campaign.rules,
    )


def least_listed(store: Store, campaign: int) -> int:
    """The cards that a game needs to get on the list."""
    sql = "SELECT cards + 1 FROM families WHERE campaign = ? ORDER BY cards DESC LIMIT 1 OFFSET ?"
    return int(store.value(sql, campaign, LISTED_FAMILIES - 1) or 1)


def keep_finished(store: Store, campaign: Campaign, volunteer: str, games: list[Game], now: float) -> None:
    """A family stays with its first finder, even when another brings a longer deal of it."""
    least = least_listed(store, campaign.id)
    for game in games:
        sql = "SELECT cards FROM families WHERE campaign = ? AND family = ?"
        if game.cards >= least and game.cards > (store.value(sql, campaign.id, game.family) or 0):
            _keep(store, _KEEP_FAMILY, campaign, volunteer, game.deal, game.seed, now)
    best = max(games, key=lambda game: game.cards)
    if best.cards > personal_best(store, campaign.id, volunteer):
        _keep(store, _KEEP_BEST, campaign, volunteer, best.deal, best.seed, now)
    if best.cards >= least:
        store.run(
            """DELETE FROM families WHERE rowid IN
            (SELECT rowid FROM families WHERE campaign = ? ORDER BY cards DESC, found LIMIT -1 OFFSET ?)""",
            *(campaign.id, LISTED_FAMILIES),
        )


def keep_loops(
    store: Store, campaign: Campaign, volunteer: str, seeds: dict[Deal, int | None], now: float
) -> None:
    room = KEPT_LOOPS - count_loops(store, campaign.id)
    sql = "SELECT 1 FROM loops WHERE campaign = ? AND deal = ?"
    for deal in [deal for deal in seeds if not store.value(sql, campaign.id, write_deal(deal))][:room]:
        _keep(store, _KEEP_LOOP, campaign, volunteer, deal, seeds[deal], now)


def longest(store: Store, campaign: int, limit: int) -> list[Listing]:
    return store.rows(_listing, _SELECT.format(table="families", order="cards DESC, found"), campaign, limit)


def loops(store: Store, campaign: int, limit: int) -> list[Listing]:
    return store.rows(_listing, _SELECT.format(table="loops", order="found"), campaign, limit)


def count_loops(store: Store, campaign: int) -> int:
    return int(store.value("SELECT count(*) FROM loops WHERE campaign = ?", campaign))


def personal_best(store: Store, campaign: int, volunteer: str) -> int:
    sql = "SELECT cards FROM personal_bests WHERE campaign = ? AND volunteer = ?"
    return int(store.value(sql, campaign, volunteer) or 0)
