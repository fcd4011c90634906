"""A game card by card, for watching."""

from typing import NamedTuple

from beggar.game.cards import Deal
from beggar.game.outcome import Game
from beggar.game.reference import CardTable


class Moment(NamedTuple):
    """The table just after a card is laid, and before any pick-up that it causes."""

    hands: Deal
    pile: str
    seat: int | None  # who laid it, from 0; None before the first card
    trick: int


class Trick(NamedTuple):
    hands: Deal  # as it begins
    leader: int  # from 1
    pile: str
    taker: int | None  # None if the game ended with the pile on the table


class _WatchedTable(CardTable):
    def __init__(self, game: Game) -> None:
        super().__init__(game.deal, game.rules, game.shuffle_seed or 0)
        self.moments, self.sizes = [Moment(game.deal, "", None, 1)], [tuple(map(len, game.deal))]
        self.tricks: list[Trick] = []
        for _ in range(game.tricks):
            self.tricks.append(Trick(tuple(map("".join, self.hands)), self.leader + 1, "", None))
            self.play_trick()
            self.tricks[-1] = self.tricks[-1]._replace(pile=self.moments[-1].pile)

    def _lay(self, seat: int, pile: list[str]) -> int:
        demand = super()._lay(seat, pile)
        self.moments.append(Moment(tuple(map("".join, self.hands)), "".join(pile), seat, len(self.tricks)))
        self.sizes.append(tuple(map(len, self.hands)))
        return demand

    def _pick_up(self, seat: int, pile: list[str]) -> None:
        super()._pick_up(seat, pile)
        self.sizes[-1] = tuple(map(len, self.hands))
        self.tricks[-1] = self.tricks[-1]._replace(taker=seat + 1)


def moments(game: Game) -> list[Moment]:
    """The deal, and then one for each of the game's cards."""
    return _WatchedTable(game).moments


def hand_sizes(game: Game) -> list[tuple[int, ...]]:
    """At the deal, and then after each card and any pick-up that it causes."""
    return _WatchedTable(game).sizes


def tricks(game: Game) -> list[Trick]:
    return _WatchedTable(game).tricks
