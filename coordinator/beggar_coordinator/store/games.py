"""The games kept for good: one for each listed family, loops, and each volunteer's and each challenge's best.

Volunteers' finds and open submissions have separate places in `families`, so that nothing sent
anonymously can change or push out what a volunteer found. `folded_games` holds the `knockout` games that
had rows of their own before those rules had families, and never grows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from beggar.game import reference
from beggar.game.cards import Deal, read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.records import publisher_of
from beggar_coordinator.store import achievements, campaigns, finds, progress, published
from beggar_coordinator.store.campaigns import Campaign
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.finds import Finder
from beggar_coordinator.store.units import Lease

LISTED_FAMILIES = 1000  # in each campaign; as many again for loops; and all that again for submissions
KEPT_LOOPS = 10_000  # some small decks have millions

PLAYED = "family", "cards", "tricks", "winner", "cycle_cards", "cycle_tricks"
_COLUMNS = ", ".join(("seed", "deal", *PLAYED))
_INSERT = f"INSERT INTO {{table}} (campaign, volunteer, found, {_COLUMNS}) VALUES ({', '.join('?' * 11)})"
_IF_LONGER = """ ON CONFLICT DO UPDATE SET {also} seed = excluded.seed, deal = excluded.deal,
    cards = excluded.cards, tricks = excluded.tricks, winner = excluded.winner WHERE excluded.cards > cards"""
_KEEP_FAMILY = _INSERT.format(table="families") + _IF_LONGER.format(also="")
_KEEP_BEST = _INSERT.format(table="personal_bests") + _IF_LONGER.format(
    also="found = excluded.found, family = excluded.family,"
)
_KEEP_LOOP = _INSERT.format(table="loops")
_SELECT = f"""SELECT {_COLUMNS}, volunteer, found, rules, coalesce(name, {{submitter}}, '') AS name,
    coalesce(volunteers.team, '') AS team
    FROM {{table}} AS game CROSS JOIN campaigns ON campaigns.id = campaign
    LEFT JOIN volunteers ON volunteers.id = volunteer """
_ONLY_OF_VOLUNTEERS = "loops", "personal_bests", "challenge_bests"  # these tables have no `submitter`
_OWN_PLACES = "campaign = ?1 AND (volunteer IS NULL) = ?2"  # a campaign's submitted rows, or its others


@dataclass(frozen=True)
class Listing:
    game: Game
    volunteer: str | None
    name: str
    team: str
    found: float

    def as_json(self) -> dict[str, Any]:
        finder = {"volunteer": self.volunteer, "name": self.name, "team": self.team, "found": self.found}
        origin = {"submitted": not self.volunteer, "published": publisher_of(self.game)}
        return self.game.as_json() | finder | origin


def _listing(
    volunteer: str | None, name: str, team: str, found: float, deal: str, seed: str, **game: Any
) -> Listing:
    played = Game(read_deal(deal), seed=int(seed) if seed else None, **game)
    return Listing(played, volunteer, name, team, found)


def _keep(store: Store, sql: str, campaign: Campaign, volunteer: str | None, game: Game, now: float) -> None:
    """`game` has just been replayed here, so that no stored length is anybody's word."""
    seed, played = None if game.seed is None else str(game.seed), (getattr(game, each) for each in PLAYED)
    store.run(sql, campaign.id, volunteer, now, seed, write_deal(game.deal), *played)


def least_listed(store: Store, campaign: int, submitted: bool = False) -> int:
    """The cards that a finished game needs to get on the list."""
    sql = f"""SELECT cards + 1 FROM families WHERE {_OWN_PLACES} AND winner IS NOT NULL
        ORDER BY cards DESC LIMIT 1 OFFSET ?3"""
    return int(store.value(sql, campaign, submitted, LISTED_FAMILIES - 1) or 1)


def keep_family(
    store: Store, campaign: Campaign, finder: Finder, game: Game, now: float, past_limit: bool = False
) -> None:
    """A family stays with its first finder, even when another brings a longer deal of it.

    A loop that a volunteer has listed gets no second row, in any campaign.
    With `past_limit`, a loop is listed however many are.
    """
    places = campaign.id, finder.volunteer is None
    sql = f"SELECT cards FROM families WHERE {_OWN_PLACES} AND family = ?3"
    if listed_cards := store.value(sql, *places, game.family):
        has_place = game.cards > listed_cards
    elif game.is_loop and any(each.volunteer for each in family_rows(store, campaign, game.family)):
        has_place = False
    elif game.is_loop:
        sql = f"SELECT count(*) FROM families INDEXED BY loop_families WHERE {_OWN_PLACES} AND winner IS NULL"
        has_place = past_limit or store.value(sql, *places) < LISTED_FAMILIES
    else:
        has_place = game.cards >= least_listed(store, *places)
    if not has_place:
        return
    game = reference.play(game.deal, campaign.rules, seed=game.seed)
    _keep(store, _KEEP_FAMILY, campaign, finder.volunteer, game, now)
    if finder.volunteer is None:
        finds.note_submitted(store, campaign, finder, game, now)
    elif game.is_loop:
        finds.note_loop(store, campaign, finder, game, now)
    if not listed_cards:
        store.run(
            f"""UPDATE families SET submitter = ?4, team = (SELECT team FROM volunteers WHERE id = volunteer)
            WHERE {_OWN_PLACES} AND family = ?3""",
            *(*places, game.family, finder.submitter),
        )
        store.run(
            f"""DELETE FROM families WHERE rowid IN (SELECT rowid FROM families
            WHERE {_OWN_PLACES} AND winner IS NOT NULL ORDER BY cards DESC, found LIMIT -1 OFFSET ?3)""",
            *(*places, LISTED_FAMILIES),
        )


def keep_finished(store: Store, campaign: Campaign, volunteer: str, games: list[Game], now: float) -> None:
    least = least_listed(store, campaign.id) if len(games) > 1 else 1  # to spare each a look of its own
    for game in games:
        if game.cards >= least:
            keep_family(store, campaign, Finder(volunteer), game, now)
    best = max(games, key=lambda game: game.cards)
    if best.cards > personal_best(store, campaign.id, volunteer):
        from beggar.engine.exact.general import play_even_deal  # here, so that commands start at once

        # A crowd of newcomers brings a best with most results, which is too many for the reference player.
        best = replace(play_even_deal(best.deal, campaign.rules), seed=best.seed)
        if not best.is_loop:
            _keep(store, _KEEP_BEST, campaign, volunteer, best, now)
            if progress.note_best(store, campaign.id, volunteer):
                finds.note_best(store, campaign, volunteer, best, now)


def _keep_loop(
    store: Store, campaign: Campaign, volunteer: str, game: Game, now: float, past_limit: bool = False
) -> None:
    if game.is_loop:
        _keep(store, _KEEP_LOOP, campaign, volunteer, game, now)
        keep_family(store, campaign, Finder(volunteer), game, now, past_limit)


def keep_loops(
    store: Store, campaign: Campaign, volunteer: str, seeds: dict[Deal, int | None], now: float
) -> None:
    room = KEPT_LOOPS - count_loops(store, campaign.id)
    sql = "SELECT 1 FROM loops WHERE campaign = ? AND deal = ?"
    for deal in [deal for deal in seeds if not store.value(sql, campaign.id, write_deal(deal))][:room]:
        _keep_loop(store, campaign, volunteer, reference.play(deal, campaign.rules, seed=seeds[deal]), now)


def keep_cycle(store: Store, campaign: Campaign, volunteer: str, game: Game, now: float) -> None:
    """A loop campaign keeps one deal of each cycle that the project does not list already.

    When it has its fill, it still takes a new longest.
    """
    sql = "SELECT 1 FROM families WHERE campaign IN (SELECT id FROM campaigns WHERE rules = ?) AND family = ?"
    if store.value(sql, campaign.rules, game.family):
        return
    if not publisher_of(game):
        achievements.note_built_loop(store, volunteer)
    is_full = count_loops(store, campaign.id) >= KEPT_LOOPS
    if not is_full or game.cycle_tricks > longest_cycles(store, campaign.id, 1)[0].game.cycle_tricks:
        _keep_loop(
            store, campaign, volunteer, reference.play(game.deal, campaign.rules), now, past_limit=True
        )


def keep_challenge_best(store: Store, challenge: int, unit: Lease, games: list[Game], now: float) -> None:
    """A challenge keeps its longest finished game of each campaign."""
    best = max((game for game in games if not game.is_loop), key=lambda game: game.cards, default=None)
    sql = "SELECT cards FROM challenge_bests WHERE challenge = ? AND campaign = ?"
    if best and best.cards > (store.value(sql, challenge, unit.campaign) or 0):
        best = reference.play(best.deal, best.rules, seed=best.seed)
        keep = f"INSERT OR REPLACE INTO challenge_bests VALUES ({'?, ' * 11}{challenge})"
        _keep(store, keep, campaigns.get(store, unit.campaign), unit.volunteer, best, now)


def listed(store: Store, clauses: str, *values: Any, table: str = "families") -> list[Listing]:
    """The rows of a table of games that SQL picks. It knows the table as `game`."""
    submitter = "NULL" if table in _ONLY_OF_VOLUNTEERS else "submitter"
    return store.rows(_listing, _SELECT.format(table=table, submitter=submitter) + clauses, *values)


def challenge_bests(store: Store, challenge: int) -> list[Listing]:
    return listed(store, "WHERE challenge = ? ORDER BY found", challenge, table="challenge_bests")


def longest(store: Store, campaign: int, limit: int) -> list[Listing]:
    """Volunteers' own finds, with no submissions."""
    where = "campaign = ? AND winner IS NOT NULL AND (volunteer IS NULL) = 0"
    return listed(store, f"WHERE {where} ORDER BY cards DESC, found LIMIT ?", campaign, limit)


def family_rows(store: Store, campaign: Campaign, family: str) -> list[Listing]:
    """A family's rows in every campaign of this one's setup. Games come longest first, and loops oldest."""
    alike = "SELECT id FROM campaigns WHERE (rules, players, deck) = (?, ?, ?)"
    where = f"campaign IN ({alike}) AND family = ? ORDER BY iif(winner, cards, 0) DESC, found"
    return listed(store, f"WHERE {where}", campaign.rules, campaign.players, campaign.deck, family)


def first_finder(store: Store, campaign: int, family: str) -> str | None:
    """The volunteer under whom a family is listed."""
    sql = f"SELECT volunteer FROM families WHERE {_OWN_PLACES} AND family = ?3"
    volunteer: str | None = store.value(sql, campaign, False, family)
    return volunteer


def count_listed(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM families"))


def loops(store: Store, campaign: int, limit: int, order: str = "found") -> list[Listing]:
    return listed(store, f"WHERE campaign = ? ORDER BY {order} LIMIT ?", campaign, limit, table="loops")


def longest_cycles(store: Store, campaign: int, limit: int) -> list[Listing]:
    """The loops whose cycles have most tricks, which is how their records are kept."""
    return loops(store, campaign, limit, "cycle_tricks DESC, found")


def count_built_at(store: Store, campaign: int, volunteer: str, time: float | None) -> int:
    """The unpublished cycles that one result was the first to bring."""
    where = f"campaign = ? AND found = ? AND volunteer = ? AND NOT {published.condition(are_loops=True)}"
    return int(store.value(f"SELECT count(*) FROM loops WHERE {where}", campaign, time, volunteer))


def count_built(store: Store, campaign: int) -> int:
    """A loop campaign's cycles, less the published ones that it met again."""
    sql = f"SELECT count(*) FROM families WHERE campaign = ? AND {published.condition(are_loops=True)}"
    return count_loops(store, campaign) - int(store.value(sql, campaign))


def count_loops(store: Store, campaign: int) -> int:
    return int(store.value("SELECT count(*) FROM loops WHERE campaign = ?", campaign))


def personal_best(store: Store, campaign: int, volunteer: str) -> int:
    sql = "SELECT cards FROM personal_bests WHERE campaign = ? AND volunteer = ?"
    return int(store.value(sql, campaign, volunteer) or 0)


def personal_best_game(store: Store, campaign: int, volunteer: str) -> Listing | None:
    bests = listed(store, "WHERE campaign = ? AND volunteer = ?", campaign, volunteer, table="personal_bests")
    return next(iter(bests), None)


def campaign_of_longest(store: Store, volunteer: str) -> int | None:
    """The campaign in which the volunteer found their longest game."""
    sql = """SELECT campaign FROM personal_bests
        WHERE campaign IN (SELECT id FROM campaigns) AND volunteer = ? ORDER BY cards DESC LIMIT 1"""
    campaign: int | None = store.value(sql, volunteer)
    return campaign


def personal_bests(store: Store, volunteer: str) -> list[Listing]:
    where = """WHERE campaign IN (SELECT id FROM campaigns) AND volunteer = ?1 ORDER BY campaign"""
    return listed(store, where, volunteer, table="personal_bests")


def stored_rows(store: Store, campaign: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every row that holds a deal, as it is stored, with its table."""
    for table in (
        "families",
        "folded_games",
        "loops",
        "personal_bests",
        "challenge_bests",
        "milestones",
        "finds",
    ):
        rows: list[dict[str, Any]] = store.rows(dict, f"SELECT * FROM {table} WHERE campaign = ?", campaign)
        yield from ((table, row) for row in rows)


def forget_submitter(store: Store, name: str) -> int:
    """Return the number of games that bore the name."""
    store.run("UPDATE finds SET submitter = '' WHERE submitter = ?", name)
    forget = "UPDATE {} SET submitter = '' WHERE submitter = ?"
    return sum(store.run(forget.format(table), name).rowcount for table in ("families", "folded_games"))
