"""A game card by card, for watching."""

from typing import NamedTuple

from beggar.game.cards import Deal
from beggar.game.outcome import Game
from beggar.game.reference import Table


class Moment(NamedTuple):
    """The table just after a card is laid, and before any pick-up that it causes."""

    hands: Deal
    pile: str
    seat: int | None  # who laid it, from 0; None before the first card
    trick: int


class _WatchedTable(Table):
    def __init__(self, game: Game) -> None:
        super().__init__(game.deal, game.rules)
        self.moments = [Moment(game.deal, "", None, 1)]
        self.trick = 0

    def _lay(self, seat: int, pile: list[str]) -> int:
        demand = super()._lay(seat, pile)
        self.moments.append(Moment(tuple(map("".join, self.hands)), "".join(pile), seat, self.trick))
        return demand


def moments(game: Game) -> list[Moment]:
    """The deal, and then one for each of the game's cards."""
    table = _WatchedTable(game)
    while table.trick < game.tricks:
        table.trick += 1
        table.play_trick()
    return table.moments
