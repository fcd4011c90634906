"""What a piece is.

In most cycles the short hand keeps coming down to the deck's smallest pile: `J-`, or `Q--` if it has no jack.
A *piece* is a run of the long hand's cards that is played from one such moment to another, and is won back as
a piece. `--J` is the piece of the cycle `--J-/J-`. Each leaves `J-` for the next, so any *row* of them loops.
A *pass* plays a piece, or a row, once through.
"""

from collections import deque
from collections.abc import Callable, Iterator

from beggar.engine.loops.cycles import JACK
from beggar.game.cards import DEBT, PLAIN, Deal, Deck
from beggar.game.reference import CardTable


class ShortHand:
    """A deck's smallest pile, against which rows are played."""

    def __init__(self, deck: Deck) -> None:
        self.court = deck.courts[:1] or JACK
        self._payment = PLAIN * DEBT[self.court]
        self._cards = deque(self.court + self._payment)

    def position(self, row: str) -> Deal:
        """A row against the short hand. Each ends in the payment for its last pile, which is no piece."""
        return row + self._payment, self.court + self._payment

    def _row_on(self, table: CardTable) -> str | None:
        """The inverse of `position`. None unless the short hand is the one that waits."""
        if table.winner is not None or table.hands[1 - table.leader] != self._cards:
            return None
        return "".join(table.hands[table.leader]).removesuffix(self._payment)

    def rows(self, position: Deal, tricks: int) -> Iterator[tuple[int, str]]:
        """Each row that faces the short hand within so many tricks, with the tricks played before it."""
        table = CardTable(position)
        for played in range(tricks):
            if row := self._row_on(table):
                yield played, row
            table.play_trick()

    def play_pass(self, table: CardTable, cards: int) -> str | None:
        """Play until seat 1 has laid just so many cards. Return its new row, if that faces the short hand."""
        long_hand = table.hands[0]
        while cards > 0 and table.winner is None:
            held, laid = len(long_hand), table.cards
            table.play_trick()
            cards -= held - len(long_hand) + (table.cards - laid if table.leader == 0 else 0)
        return self._row_on(table) if cards == table.leader == 0 else None

    def forms(self, cards: str) -> list[str]:
        """A piece before each pass, until it is as it began. Empty if these cards are no piece."""
        seen: dict[str, None] = {}
        won: str | None = cards
        while won and won not in seen:
            seen[won], won = None, self.play_pass(CardTable(self.position(won)), len(won))
        return list(seen) if won == cards else []

    def cut(self, row: str, is_piece: Callable[[str], object]) -> list[str]:
        """A row's pieces, each as short as can be. Empty unless they make up all of it."""
        start, pieces = 0, []
        for end, card in enumerate(row, 1):
            if card == self.court and is_piece(row[start:end]):
                pieces.append(row[start:end])
                start = end
        return pieces if start == len(row) else []
