"""Saying how a deal differs from the deck that it was meant to be."""

from collections.abc import Iterable

from beggar.errors import InputError
from beggar.game.cards import CARDS, PLAIN, Deal, Deck, even_sizes
from beggar.text import counted

_SLIP = 2  # a deal with more cards wrong than this is some other deck, and no slip of the hand


class MiscountError(InputError):
    """A deal that was read, but is not of the deck, or not even."""

    cards_wrong = 0  # how many would have to be added, dropped or changed


def _lacking(deck: Deck, wanted: Deck) -> dict[str, int]:
    """How many of each card `wanted` has beyond those of `deck`."""
    counts = zip(CARDS, deck.counts, wanted.counts, strict=True)
    return {card: needed - held for card, held, needed in counts if needed > held}


def _cards_wrong(deck: Deck, wanted: Deck) -> int:
    return max(sum(_lacking(deck, wanted).values()), sum(_lacking(wanted, deck).values()))


def nearby_deck(cards: str, decks: Iterable[Deck]) -> Deck | None:
    """The deck that these cards are, or would be with a card or two added, dropped or changed."""
    return next((wanted for wanted in decks if _cards_wrong(Deck.of(cards), wanted) <= _SLIP), None)


def _in_words(cards: dict[str, int], state: str) -> str:
    """Such as `1 plain card and 2 Js are missing`."""
    names = [counted(count, "plain card" if card == PLAIN else card) for card, count in cards.items()]
    return f"{' and '.join(names)} {'is' if sum(cards.values()) == 1 else 'are'} {state}" if cards else ""


def miscount(hands: Deal, wanted: Deck) -> MiscountError:
    """Which cards are missing or extra, and which hands are the wrong size. An uncut row is one hand."""
    deck = Deck.of("".join(hands))
    faults = [_in_words(_lacking(deck, wanted), "missing"), _in_words(_lacking(wanted, deck), "extra")]
    for seat, (hand, size) in enumerate(zip(hands, even_sizes(wanted.size, len(hands)), strict=True), 1):
        if len(hand) != size:
            which = f"hand {seat}" if len(hands) > 1 else "the deal"
            faults.append(f"{which} is {'short' if len(hand) < size else 'long'}, with {len(hand)} of {size}")
    error = MiscountError(f"the cards are not the deck {wanted.name}: {'; '.join(filter(None, faults))}")
    error.cards_wrong = _cards_wrong(deck, wanted)
    return error
