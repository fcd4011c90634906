"""What a volunteer's badges and next milestones are worked out from."""

from typing import NamedTuple

from beggar.game.rules import Setup
from beggar.game.seeds import DEAL_FUNCTION
from beggar_coordinator.settings import DAY
from beggar_coordinator.store.database import Store

_IS_STANDARD = f"""(deal_function, rules, players, deck)
    = ('{DEAL_FUNCTION}', '{Setup().rules}', {Setup().players}, '{Setup().deck.cards}')"""
_TOGETHER_SECONDS = 3600  # machines whose last results are this close count as working side by side
_IDLE_SECONDS = 7 * DAY


class Achievements(NamedTuple):
    credit: int
    has_built_loop: bool
    longest: int  # the cards of their best standard game


class Speed(NamedTuple):
    """A volunteer's, in a second of work."""

    credit: float
    standard_deals: float


def of(store: Store, volunteer: str) -> Achievements:
    longest = f"""SELECT max(cards) FROM campaigns CROSS JOIN personal_bests ON campaign = campaigns.id
        WHERE {_IS_STANDARD} AND volunteer = ?1"""
    sql = f"SELECT credit, has_built_loop, ({longest}) FROM volunteers WHERE id = ?1"
    credit, has_built_loop, cards = store.run(sql, volunteer).fetchone()
    return Achievements(int(credit), bool(has_built_loop), cards or 0)


def note_built_loop(store: Store, volunteer: str) -> None:
    store.run("UPDATE volunteers SET has_built_loop = 1 WHERE id = ? AND NOT has_built_loop", volunteer)


def speed(store: Store, volunteer: str, now: float) -> Speed:
    """Of the machines that they last worked with. It is 0 after an idle week."""
    sql = f"""SELECT total(any_kind), total(standard) FROM (
        SELECT avg(deals / seconds) AS any_kind,
            avg(deals / seconds) FILTER (WHERE {_IS_STANDARD}) AS standard
        FROM machines JOIN paces ON machine = machines.id JOIN campaigns ON campaigns.id = campaign
        WHERE volunteer = ?1 AND last_result >= ?3
        AND last_result >= (SELECT max(last_result) FROM machines WHERE volunteer = ?1) - ?2
        GROUP BY machine)"""
    return Speed(*store.run(sql, volunteer, _TOGETHER_SECONDS, now - _IDLE_SECONDS).fetchone())
