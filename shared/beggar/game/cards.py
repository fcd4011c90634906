"""Cards, decks and deals."""

from dataclasses import dataclass
from math import factorial, prod

PLAIN = "-"
CARDS = "-JQKA"  # a card's index is the debt that it demands
DEBT = {card: debt for debt, card in enumerate(CARDS)}

Deal = tuple[str, ...]
"""One hand for each seat, top card first. The first seat leads."""


@dataclass(frozen=True)
class Deck:
    counts: tuple[int, ...]  # in the order of CARDS

    @classmethod
    def of(cls, cards: str) -> "Deck":
        return cls(tuple(map(cards.count, CARDS)))

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def plain(self) -> int:
        return self.counts[0]

    @property
    def cards(self) -> str:
        return "".join(card * count for card, count in zip(CARDS, self.counts, strict=True))

    @property
    def courts(self) -> str:
        return self.cards[self.plain :]

    @property
    def name(self) -> str:
        """`standard`, `camicia`, or the cards spelled out."""
        return _NAMES.get(self.counts) or self.cards

    @property
    def distinct_deals(self) -> int:
        return factorial(self.size) // prod(map(factorial, self.counts))


STANDARD = Deck((36, 4, 4, 4, 4))
CAMICIA = Deck((28, 4, 4, 4, 0))
NAMED_DECKS = {"standard": STANDARD, "camicia": CAMICIA}
_NAMES = {deck.counts: name for name, deck in NAMED_DECKS.items()}


def even_sizes(cards: int, players: int) -> list[int]:
    """The hand sizes of an even deal: earlier seats get the extras."""
    share, extras = divmod(cards, players)
    return [share + (seat < extras) for seat in range(players)]


def cut(row: str, players: int) -> Deal:
    """Cut a row of cards into even hands, from the left."""
    hands = []
    for size in even_sizes(len(row), players):
        hands.append(row[:size])
        row = row[size:]
    return tuple(hands)


def write_deal(deal: Deal) -> str:
    return "/".join(deal)


def read_deal(text: str) -> Deal:
    """The inverse of `write_deal`. What people type goes through `notation.parse_deal`."""
    return tuple(text.split("/"))
