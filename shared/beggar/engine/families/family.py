"""Walking families: the positions that run into one ending or cycle, and the longest even deal among them.

A walk's budget is in *steps*: positions visited under `classic`, and cards taken back under `knockout`.
It never depends on the clock, so the same walk always gives the same answer.
"""

from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, Numbers
from beggar.engine.families import classic, knockout
from beggar.engine.families.backwards import Walked
from beggar.errors import InputError
from beggar.game.cards import Deck, cut
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC, KNOCKOUT, RULE_SETS, Setup

# The record's family takes 57,000 steps under `classic`, and most of the `knockout` budget for six players.
BUDGETS = {CLASSIC: 20_000_000, KNOCKOUT: 600_000_000}
_QUICK_BUDGETS = {CLASSIC: 2_000_000, KNOCKOUT: 250_000}  # for walks that other work waits on
_MOST_STEPS = 2**62


@dataclass(frozen=True)
class WalkedFamily:
    best: Game | None  # the longest even deal; ties go to most tricks, then to the first in ASCII order
    even_deals: int
    positions: int  # under `knockout`, without those that plainly come from no even deal
    complete: bool  # False if the walk ran out of its budget first
    budget: int


class EvenDeals(NamedTuple):
    games: list[Game]  # longest first, with ties as for `WalkedFamily.best`
    complete: bool  # False if the walk ran out of its budget first


def longer_relatives(
    setup: Setup, start: int, offsets: ArrayLike, cards: ArrayLike, to_beat: int
) -> tuple[Numbers, Cards]:
    """Look for a relative of each seed `start + offset`, that outlasts both its `cards` and `to_beat`.

    Give each one's cards, or 0, and its row. The walks share a budget, so the most promising come first.
    """
    walk_each = knockout.longer_relatives if setup.rules == KNOCKOUT else classic.longer_relatives
    return walk_each(setup, start, offsets, cards, to_beat)


def _checked(game: Game, budget: int | None, players: int | None) -> tuple[int, int]:
    if game.rules not in RULE_SETS:
        raise InputError(f"{game.rules} games have no families to walk")
    players = len(game.deal) if players is None else players
    if players < len(game.deal):
        raise InputError(f"the deal has {len(game.deal)} hands, which is too many for {players} players")
    if game.rules == KNOCKOUT or players != len(game.deal):
        Setup(game.rules, players, Deck.of(game.family))
    if budget is not None and not 1 <= budget <= _MOST_STEPS:
        raise InputError("a walk's budget runs from 1 to 2^62 steps")
    return budget or BUDGETS[game.rules], players


def _walk(game: Game, budget: int, players: int, to_beat: int | None = None) -> Walked:
    if game.rules == KNOCKOUT:
        return knockout.walk_from(game, players, budget, to_beat)
    return classic.walk_from(game, budget, to_beat)


def _is_even(game: Game, players: int) -> bool:
    return cut("".join(game.deal), players) == game.deal


def _longest(game: Game, players: int, walked: Walked) -> Game | None:
    """A walk that is cut short may not reach the game that it was given."""
    longest = game if _is_even(game, players) else None
    if walked.best and (deal := cut(walked.best, players)) != game.deal:
        relative = general.play_even_deal(deal, game.rules)
        return longest if longest and longest.cards > relative.cards else relative
    return longest


def walk(game: Game, budget: int | None = None, players: int | None = None) -> WalkedFamily:
    """Walk a game's whole family, for the even deals of as many `players`, or more, as the game has."""
    budget, players = _checked(game, budget, players)
    walked = _walk(game, budget, players)
    return WalkedFamily(
        _longest(game, players, walked), walked.even_deals, walked.positions, walked.complete, budget
    )


def even_deals(game: Game, budget: int | None = None, players: int | None = None) -> EvenDeals:
    """Every even deal that the same `walk` meets."""
    budget, players = _checked(game, budget, players)
    if game.rules == KNOCKOUT:
        walked = knockout.walk_from(game, players, budget, with_list=True)
    else:
        walked = classic.walk_from(game, budget, most_listed=classic.walk_from(game, budget).even_deals)
    deals = {cut(row, players) for row in walked.listed} - {game.deal}
    games = [general.play_even_deal(deal, game.rules) for deal in deals]
    if _is_even(game, players):  # a walk that is cut short may not reach it
        games.append(game)
    games.sort(key=lambda each: (-each.cards, -each.tricks, each.deal))
    return EvenDeals(games, walked.complete)


def best_of(game: Game, budget: int | None = None) -> Game:
    """The longest even deal that a quick walk finds, or else the game itself."""
    players, size = len(game.deal), len("".join(game.deal))
    # The root comes before the last trick, which is no longer than the deck.
    to_beat = game.cards - size - 1 if _is_even(game, players) and not game.is_loop else -1
    return (
        _longest(game, players, _walk(game, budget or _QUICK_BUDGETS[game.rules], players, to_beat)) or game
    )
