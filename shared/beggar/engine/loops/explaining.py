"""Why a loop never ends: where its cycle begins, and its pieces, as `short_hand` defines them."""

from typing import NamedTuple

from beggar.engine.loops.short_hand import ShortHand
from beggar.game import trace
from beggar.game.cards import CARDS, Deal, Deck, write_deal
from beggar.game.outcome import Game

_WITHOUT_RANKS = str.maketrans(dict.fromkeys(CARDS[1:], "*"))


class Piece(NamedTuple):
    cards: str
    passes: int  # until it is as it began
    forms: list[str]  # its cards before each of those passes


class Explanation(NamedTuple):
    pieces: list[Piece]  # in the long hand's order; empty if the cycle has none
    trick: int  # the first of the game that begins with those pieces, or else with the cycle; from 1
    position: Deal  # as that trick begins, the leading hand first


def cycle_positions(loop: Game) -> list[Deal]:
    """The hands that are still in as each trick of the cycle begins, the leading one first."""
    cycle = trace.tricks(loop)[-loop.cycle_tricks :]
    return [tuple(filter(None, hands[leader - 1 :] + hands[: leader - 1])) for hands, leader, _, _ in cycle]


def explain(loop: Game) -> Explanation:
    start, first_trick = cycle_positions(loop)[0], loop.tricks - loop.cycle_tricks + 1
    short = ShortHand(Deck.of("".join(start)))
    for played, row in short.rows(start, loop.cycle_tricks) if len(start) == 2 else ():
        if cut := short.cut(row, short.forms):
            pieces = [Piece(forms[0], len(forms), forms) for forms in map(short.forms, cut)]
            return Explanation(pieces, first_trick + played, short.position(row))
    return Explanation([], first_trick, start)


def pattern_of(loop: Game) -> str:
    """A name shared by the cycles that differ only in which court card is where. Each of those is a `*`."""
    return min(write_deal(hands).translate(_WITHOUT_RANKS) for hands in cycle_positions(loop))
