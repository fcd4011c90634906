"""The reference player. It reads like the rules, and every faster player is tested against it."""

from collections import deque

from beggar.game.cards import DEBT, Deal, write_deal
from beggar.game.chance import Shuffler
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC, KNOCKOUT, MAX_TRICKS, SHUFFLED, UndecidedError, check_players


class CardTable:
    """A game in progress, between tricks."""

    def __init__(self, deal: Deal, rules: str = CLASSIC, shuffle_seed: int = 0) -> None:
        check_players(rules, len(deal))
        self.hands = [deque(hand) for hand in deal]
        self.leader = 0
        self.cards = 0
        self.winner: int | None = None
        self.play_trick = self._knockout_trick if rules == KNOCKOUT else self._classic_trick
        self._shuffler = Shuffler(shuffle_seed) if rules == SHUFFLED else None

    def position(self) -> Deal:
        """The hands of those still in, the leading one first."""
        return tuple("".join(hand) for hand in self.hands[self.leader :] + self.hands[: self.leader] if hand)

    def _lay(self, seat: int, pile: list[str]) -> int:
        """Lay a seat's top card, and return the debt that it demands."""
        pile.append(self.hands[seat].popleft())
        self.cards += 1
        return DEBT[pile[-1]]

    def _pick_up(self, seat: int, pile: list[str]) -> None:
        if self._shuffler:
            self._shuffler.shuffle(pile)
        self.hands[seat].extend(pile)
        self.leader = seat

    def _classic_trick(self) -> None:
        pile: list[str] = []
        turn, debt = self.leader, 0
        while self.hands[turn]:
            demand = self._lay(turn, pile)
            if demand or not debt:
                turn, debt = 1 - turn, demand
            elif (debt := debt - 1) == 0:
                self._pick_up(1 - turn, pile)
                if self.hands[turn]:
                    return
        self.winner = 1 - turn

    def _next_in(self, seat: int) -> int:
        seats = len(self.hands)
        return next(other % seats for other in range(seat + 1, seat + seats + 1) if self.hands[other % seats])

    def _knockout_trick(self) -> None:
        pile: list[str] = []
        turn, owner, debt = self.leader, self.leader, 0
        while True:
            demand = self._lay(turn, pile)
            if sum(map(bool, self.hands)) == 1:
                self.winner = self._next_in(turn)
                return
            if demand:
                owner, debt = turn, demand
            elif debt:
                debt -= 1
                if debt == 0 and self.hands[owner]:
                    self._pick_up(owner, pile)
                    return
                if debt and self.hands[turn]:
                    continue
            turn = self._next_in(turn)


def once_round(position: Deal) -> list[Deal]:
    """Each position on a `classic` cycle, from this one. Seats are ignored, so any swap of them halves it."""
    table, cycle = CardTable(position), [position]
    while True:
        table.play_trick()
        if table.position() == position:
            return cycle
        cycle.append(table.position())


def play(deal: Deal, rules: str = CLASSIC, seed: int | None = None, shuffle_seed: int = 0) -> Game:
    """Play until someone wins, or until the hands and the seat to lead repeat."""
    table, shuffles = CardTable(deal, rules, shuffle_seed), shuffle_seed if rules == SHUFFLED else None
    seen: dict[tuple[int, Deal], tuple[int, int]] = {}  # the cards and tricks before each position

    def family(positions: list[Deal]) -> str:
        return min(map(write_deal, [deal] if rules == SHUFFLED else positions))

    for tricks in range(MAX_TRICKS):
        position = table.position()
        if (table.leader, position) in seen:
            lead_cards, lead_tricks = seen[table.leader, position]
            cycle = [hands for _, hands in list(seen)[lead_tricks:]]
            lengths = table.cards - lead_cards, len(cycle)
            return Game(deal, rules, table.cards, tricks, None, family(cycle), *lengths, seed=seed)
        if rules != SHUFFLED:  # where a position that comes again is no loop
            seen[table.leader, position] = table.cards, tricks
        table.play_trick()
        if table.winner is not None:
            ending = table.cards, tricks + 1, table.winner + 1, family([position])
            return Game(deal, rules, *ending, seed=seed, shuffle_seed=shuffles)
    raise UndecidedError("the game")
