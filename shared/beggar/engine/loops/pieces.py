"""A library of the pieces that `short_hand` defines, and the splicing of full cycles from them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from beggar.engine.loops.cycles import Cycle, shape_of
from beggar.engine.loops.short_hand import ShortHand
from beggar.game.cards import CARDS, DEBT, PLAIN, Deal, Deck

Item = TypeVar("Item")

_MOST_PIECES = 200_000  # which bounds the memory
_COUNT_BITS = 16
_DRAWS_FOR_PLAIN = 16


def _pick(items: Sequence[Item], random: Random) -> Item:
    """Only `random()` gives the same numbers in every version of Python."""
    return items[int(random.random() * len(items))]


def _packed(cards: str) -> int:
    """How many there are of each card, as one number that adds and subtracts as the counts do."""
    return sum(cards.count(card) << _COUNT_BITS * debt for debt, card in enumerate(CARDS))


class Library:
    """The known pieces of a deck. `Library(deck, list(library))` is a copy."""

    def __init__(self, deck: Deck, pieces: Iterable[str] = ()) -> None:
        self._deck, self._short = deck, ShortHand(deck)
        self._pieces: dict[str, None] = {}  # in the order found
        self._shapes: list[str] = []
        self._by_shape: dict[str, list[str]] = {}
        self._by_cards: dict[int, list[str]] = {0: [""]}  # the empty piece lets a splice have fewer
        self._known_halves: dict[int, list[int]] = {}
        self._add(pieces)

    def __iter__(self) -> Iterator[str]:
        return iter(self._pieces)

    def __len__(self) -> int:
        return len(self._pieces)

    def _add(self, pieces: Iterable[str]) -> None:
        for piece in pieces:
            if piece not in self._pieces and len(self) < _MOST_PIECES:
                self._pieces[piece] = None
                if (shape := shape_of(piece)) not in self._by_shape:
                    self._shapes.append(shape)
                self._by_shape.setdefault(shape, []).append(piece)
                if (cards := _packed(piece)) not in self._by_cards:
                    self._known_halves.clear()
                self._by_cards.setdefault(cards, []).append(piece)

    def _try_piece(self, cards: str) -> bool:
        """If these cards are a piece, keep it with all that it turns into, and return True."""
        if cards not in self._pieces:
            self._add(self._short.forms(cards))
        return cards in self._pieces

    def cut_up(self, cycle: Cycle) -> None:
        """Keep a cycle's pieces, if it is made of any."""
        # The first row may begin in the middle of a piece.
        for _, row in islice(self._short.rows(cycle.position, cycle.tricks), 2):
            if self._short.cut(row, self._try_piece):
                return

    def _long_piece(self, random: Random) -> str:
        """The longer of two, as only cycles with a long piece have come near an even deal."""
        return max(self._any_piece(random), self._any_piece(random), key=len)

    def _plain_piece(self, random: Random) -> str:
        """The one of several with the fewest court cards. Most pieces have far more than their share."""
        drawn = (self._any_piece(random) for _ in range(_DRAWS_FOR_PLAIN))
        return min(drawn, key=lambda piece: len(piece) - piece.count(PLAIN))

    def _any_piece(self, random: Random) -> str:
        """Every shape has the same chance, however many ways there are to give it court cards."""
        return _pick(self._by_shape[_pick(self._shapes, random)], random)

    def parents(self, count: int, random: Random) -> list[Deal]:
        """Cycles of one piece each, whose mutants may be new pieces."""
        return [self._short.position(self._long_piece(random)) for _ in range(count)]

    def _halves(self, cards: int) -> list[int]:
        """The cards of each piece that makes up these cards with one other."""
        if cards not in self._known_halves:
            self._known_halves[cards] = [half for half in self._by_cards if cards - half in self._by_cards]
        return self._known_halves[cards]

    def splice(self, random: Random) -> Deal | None:
        """A row of pieces that uses the whole deck. None if those picked first leave cards that none fit."""
        row = self._long_piece(random)
        # Every piece ends in the court card, and the short hand has one. The last two pieces are looked up.
        while self._deck.counts[DEBT[self._short.court]] - row.count(self._short.court) > 3:
            row += self._plain_piece(random)
        unused = _packed(self._deck.cards) - _packed("".join(self._short.position(row)))
        if not (halves := self._halves(unused)):
            return None
        half = _pick(halves, random)
        return self._short.position(
            row + "".join(_pick(self._by_cards[cards], random) for cards in (half, unused - half))
        )
