"""What a hunt knows of a cycle."""

from typing import NamedTuple

from beggar.game import reference
from beggar.game.cards import CARDS, Deal, Deck, read_deal

JACK = CARDS[1]
_TO_SHAPE = str.maketrans(dict.fromkeys(CARDS[2:], "*"))


class Cycle(NamedTuple):
    """Plain fields, so that it can be kept as a row of JSON or of a table."""

    name: str  # the `family` of any game that enters it, which is itself a position on it
    tricks: int  # the `cycle_tricks` of such a game
    smallest_hand: int  # at the start of any of its tricks
    # The fewest cards by which a hand in its family misses an even deal's. None until that is walked.
    unevenness: int | None = None

    @property
    def position(self) -> Deal:
        return read_deal(self.name)

    def is_full(self, deck: Deck) -> bool:
        """Whether it uses the whole of the deck that its cards come from."""
        return len(self.name) == deck.size + 1

    def is_even(self, deck: Deck) -> bool:
        return self.unevenness == 0 and self.is_full(deck)


def shape_of(cards: str) -> str:
    """What is left when queens, kings and aces are not told apart. Cycles of one shape are much alike."""
    return cards.translate(_TO_SHAPE)


def cycle_of(deal: Deal) -> Cycle | None:
    """The cycle that the reference player finds a `classic` deal to enter, or None if the game ends."""
    game = reference.play(deal)
    if not game.is_loop:
        return None
    smallest_hand = min(len(hand) for hands in reference.once_round(read_deal(game.family)) for hand in hands)
    return Cycle(game.family, game.cycle_tricks, smallest_hand)
