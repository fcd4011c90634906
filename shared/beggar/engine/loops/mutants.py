"""`beggar-mutant-1`: the mutant that a seed makes of some parent positions, on every backend and for ever.

A position is edited as the text `HAND/HAND`, so an edit can move the stroke as it does a card.
This file defines the function, and `breeding.py` is its compiled twin.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import lru_cache

from beggar.errors import InputError
from beggar.game import reference
from beggar.game.cards import CARDS, PLAIN, Deal, Deck, read_deal, write_deal

MAX_PARENTS = 1024
PHASES = 64  # a parent is first played for fewer tricks than this
STROKE = "/"


class Edit(IntEnum):
    ADD_PLAIN = auto()
    ADD_PLAIN_RUN = auto()
    ADD_COURT = auto()
    REMOVE = auto()
    REMOVE_STRETCH = auto()
    REPEAT_STRETCH = auto()
    SPLICE = auto()  # a stretch gives way to one of the donor's
    GRAFT = auto()  # the same, with every cut just after a court card
    CHANGE_COURT = auto()
    MOVE = auto()
    SWAP = auto()
    SWAP_COURTS = auto()


# Each table has 16 entries, and a more fruitful choice has more of them.
EDITS = (*Edit, Edit.REMOVE, Edit.REPEAT_STRETCH, Edit.GRAFT, Edit.SWAP_COURTS)
EDIT_COUNTS = (1,) * 6 + (2,) * 6 + (3,) * 3 + (4,)
STRETCH = 16  # the most cards that a splice takes or gives; other stretches are half as long

# A seed has a few 64-bit words, mixed as in SplitMix64. Each is an entry of a table and four fractions.
WORDS_PER_SEED = 8
STEP, FIRST_MIX, SECOND_MIX = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
FRACTION_BITS = 15
Fractions = tuple[int, ...]


def mixed(word: int) -> int:
    word = (word ^ word >> 30) * FIRST_MIX % 2**64
    word = (word ^ word >> 27) * SECOND_MIX % 2**64
    return word ^ word >> 31


def _draw(seed: int, number: int) -> tuple[int, Fractions]:
    word = mixed((seed * WORDS_PER_SEED + number + 1) * STEP % 2**64)
    return word >> 60, tuple((word >> FRACTION_BITS * part) % 2**FRACTION_BITS for part in range(4))


def _below(limit: int, fraction: int) -> int:
    return limit * fraction >> FRACTION_BITS


def _court_place(text: str, fraction: int) -> int:
    places = [place for place, card in enumerate(text) if card not in (PLAIN, STROKE)] or [0]
    return places[_below(len(places), fraction)]


def _unused(deck: Deck, text: str, cards: str) -> str:
    return "".join(card * (deck.counts[CARDS.index(card)] - text.count(card)) for card in cards)


def _unused_court(deck: Deck, text: str, fraction: int) -> str:
    courts = _unused(deck, text, CARDS[1:]) or PLAIN
    return courts[_below(len(courts), fraction)]


def _edited(deck: Deck, text: str, donor: str, edit: Edit, fractions: Fractions) -> str:
    a, b, c, d = fractions
    card, between, court = _below(len(text), a), _below(len(text) + 1, a), _court_place(text, a)
    stretch = 2 + _below(STRETCH // 2, b)
    cards = list(text)
    match edit:
        case Edit.ADD_PLAIN:
            cards[between:between] = PLAIN
        case Edit.ADD_PLAIN_RUN:  # half of the time, of all that are unused
            run = _unused(deck, text, PLAIN)
            cards[between:between] = run[: 1 + _below(2 * len(run), b)]
        case Edit.ADD_COURT:
            cards[between:between] = _unused_court(deck, text, b)
        case Edit.REMOVE:
            del cards[card]
        case Edit.REMOVE_STRETCH:
            del cards[card : card + stretch]
        case Edit.REPEAT_STRETCH:
            cards[card:card] = text[card : card + stretch]
        case Edit.SPLICE:
            first = _below(len(donor), c)
            cards[card : card + _below(STRETCH, b)] = donor[first : first + 1 + _below(STRETCH, d)]
        case Edit.GRAFT:
            first, end = _court_place(donor, c) + 1, _court_place(donor, d) + 1
            cards[court + 1 : _court_place(text, b) + 1] = donor[first if first < end else 0 : end]
        case Edit.CHANGE_COURT:
            cards[court] = _unused_court(deck, text, b)
        case Edit.MOVE:
            cards.insert(_below(len(text), b), cards.pop(card))
        case Edit.SWAP | Edit.SWAP_COURTS:
            other = _below(len(text), b) if edit == Edit.SWAP else _court_place(text, b)
            cards[court], cards[other] = cards[other], cards[court]
    return "".join(cards)


@lru_cache(maxsize=MAX_PARENTS)
def _phases(parent: Deal) -> list[str]:
    """The position after each number of tricks. A game that ends stays at its last."""
    table, texts = reference.CardTable(parent), [write_deal(parent)]
    while len(texts) < PHASES:
        if table.winner is None:
            table.play_trick()
        texts.append(write_deal(table.position()) if table.winner is None else texts[-1])
    return texts


def is_position(deck: Deck, deal: Deal) -> bool:
    """Whether these are two hands, neither empty, that the deck has the cards for."""
    cards = "".join(deal)
    used = Deck.of(cards)
    fits = all(count <= most for count, most in zip(used.counts, deck.counts, strict=True))
    return len(deal) == 2 and all(deal) and used.size == len(cards) and fits


def check_parents(deck: Deck, parents: Sequence[Deal]) -> None:
    if not 1 <= len(parents) <= MAX_PARENTS:
        raise InputError(f"mutants have from 1 to {MAX_PARENTS:,} parents, not {len(parents):,}")
    for parent in parents:
        if not is_position(deck, parent):
            raise InputError(f"{write_deal(parent)} is not two hands of cards from the {deck.name} deck")


def mutant_of(deck: Deck, parents: Sequence[Deal], seed: int) -> Deal | None:
    """None if the seed's edits change nothing, or leave no position of this deck."""
    entry, (a, b, c, d) = _draw(seed, 0)
    text = unedited = _phases(parents[_below(len(parents), a)])[_below(PHASES, b)]
    donor = _phases(parents[_below(len(parents), c)])[_below(PHASES, d)]
    for number in range(1, EDIT_COUNTS[entry] + 1):
        entry, fractions = _draw(seed, number)
        text = _edited(deck, text, donor, EDITS[entry], fractions)
        if text.count(STROKE) != 1:
            return None
    return read_deal(text) if text != unedited and is_position(deck, read_deal(text)) else None
