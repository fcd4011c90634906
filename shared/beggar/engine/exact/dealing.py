"""`beggar-deal-1` for the compiled players that take one seed at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from beggar.engine.jit.compiling import inline
from beggar.game.cards import CARDS, DEBT, Deck
from beggar.game.seeds import BLOCK, FIRST_MULTIPLIER, SECOND_MULTIPLIER, block_keys

Cards = NDArray[np.uint8]  # each card as the debt that it demands
Numbers = NDArray[np.int64]
_WORD = BLOCK - 1
_TO_DEBTS = bytes.maketrans(CARDS.encode(), bytes(DEBT.values()))
_TO_TEXT = bytes.maketrans(bytes(DEBT.values()), CARDS.encode())


def as_debts(cards: str) -> Cards:
    return np.frombuffer(bytearray(cards.encode().translate(_TO_DEBTS)), np.uint8)


def as_text(cards: Cards) -> str:
    return cards.tobytes().translate(_TO_TEXT).decode()


class Seeds(NamedTuple):
    """128-bit seeds in a form that kernels can take."""

    plain: int
    debts: Cards  # the deck's court cards
    keys: Numbers  # a row for each block
    blocks: Numbers  # each seed's row of keys
    lows: Numbers  # each seed's place in its block


def seeds_at(deck: Deck, start: int, offsets: ArrayLike) -> Seeds:
    first_block, first_low = divmod(start, BLOCK)
    places = np.asarray(offsets, np.int64) + first_low
    blocks, rows = np.unique(places >> 32, return_inverse=True)
    keys = np.array([block_keys(deck, first_block + block) for block in blocks.tolist()], np.int64, ndmin=2)
    return Seeds(deck.plain, as_debts(deck.courts), keys, rows.astype(np.int64), places & _WORD)


@inline
def _draw(seeds: Seeds, index: int, number: int, word: int) -> tuple[int, int]:
    """Return the place of court card `number` among the cards so far, and what is left of the word."""
    if number % 2 == 0:
        word = (seeds.lows[index] + seeds.keys[seeds.blocks[index], number // 2]) & _WORD
        word = ((word ^ word >> 16) * FIRST_MULTIPLIER) & _WORD
        word = ((word ^ word >> 15) * SECOND_MULTIPLIER) & _WORD
        word ^= word >> 15
    word *= seeds.plain + number + 1
    return word >> 32, word & _WORD


@inline
def deal_row(seeds: Seeds, index: int, places: Cards, row: Cards) -> None:
    """Lay out the deal of one seed as a row of cards. `places` is scratch space."""
    word = 0
    for number in range(places.size):
        place, word = _draw(seeds, index, number, word)
        for earlier in range(number):
            places[earlier] += places[earlier] >= place
        places[number] = place
    for place in range(row.size):
        row[place] = 0
    for number in range(places.size):
        row[places[number]] = seeds.debts[number]


@inline
def deal_bits(seeds: Seeds, index: int) -> tuple[int, int, int]:
    """The deal of one seed, first card lowest: its court cards, and the two bits of their debts less one."""
    word = courts = low = high = 0
    for number in range(seeds.debts.size):
        place, word = _draw(seeds, index, number, word)
        later, rank = -1 << place, int(seeds.debts[number]) - 1
        courts += (courts & later) + (1 << place)
        low += (low & later) + ((rank & 1) << place)
        high += (high & later) + ((rank >> 1) << place)
    return courts, low, high
