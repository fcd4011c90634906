"""The coordinator's replayer. It shares no stepping code with the engines that volunteers run.

A hand is a 64-bit mask of where its court cards lie, top card lowest, with their debts (less one)
in a word of two-bit fields. A batch of games is stepped in turn in one branch-free loop, which
LLVM vectorises by itself. Loops, and decks or rules that do not fit, go to the general engine.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import ArrayLike, NDArray

from beggar.engine import general
from beggar.engine.compiling import inline, kernel
from beggar.engine.dealing import Numbers, Seeds, deal_bits, seeds_at
from beggar.engine.words import MAX_BITS, choose, less
from beggar.game.rules import CLASSIC, Setup

_MAX_COURTS = MAX_BITS // 2
_BATCH = 64
_STEPS_PER_REFILL = 16
_LONGEST = 16_384  # a game this long may be a loop

# The state is one flat array, _BATCH words for each name, so LLVM can tell that the names do not overlap.
# The owner laid the last court card, and the payer owes DEBT for it.
(
    _OWNER, _OWNER_DEBTS, _OWNER_SIZE, _OWNER_COURTS,
    _PAYER, _PAYER_DEBTS, _PAYER_SIZE, _PAYER_COURTS,
    _PILE, _PILE_DEBTS, _PILE_SIZE, _PILE_COURTS,
    _DEBT, _CARDS, _OVER, _INDEX, _WORDS,
) = range(0, 17 * _BATCH, _BATCH)  # fmt: skip


class Replays(NamedTuple):
    cards: Numbers
    is_loop: NDArray[np.bool_]


@inline
def _step(state: Numbers, game: int) -> None:
    """Play on to the next court card, or to the end. A finished game's count stays as it is."""
    owner, owner_debts = state[_OWNER + game], state[_OWNER_DEBTS + game]
    owner_size, owner_courts = state[_OWNER_SIZE + game], state[_OWNER_COURTS + game]
    payer, payer_debts = state[_PAYER + game], state[_PAYER_DEBTS + game]
    payer_size, payer_courts = state[_PAYER_SIZE + game], state[_PAYER_COURTS + game]
    pile, pile_debts = state[_PILE + game], state[_PILE_DEBTS + game]
    pile_size, pile_courts = state[_PILE_SIZE + game], state[_PILE_COURTS + game]
    debt = state[_DEBT + game]

    payer_gap = trailing_zeros(payer)  # 64 with no court card
    paid = ~less(payer_gap, debt)
    owner |= (pile << (owner_size & 63)) & paid
    owner_debts |= (pile_debts << (2 * owner_courts & 63)) & paid
    owner_size += (pile_size + debt) & paid
    owner_courts += pile_courts & paid

    owner_gap = trailing_zeros(owner)
    payer_lays = less(payer_gap - debt, owner_gap)
    by_payer = choose(payer_lays, payer_gap + 1, debt + owner_gap)
    by_owner = choose(payer_lays, payer_gap - debt + 1, owner_gap + 1) & paid
    broke = less(payer_size, debt + 1) & paid  # cannot pay, or holds nothing after paying
    over = broke | less(payer_size, by_payer)
    last_cards = choose(broke, payer_size, 2 * payer_size - debt + 1)
    state[_CARDS + game] += choose(over, last_cards, by_payer + by_owner) & ~state[_OVER + game]
    state[_OVER + game] |= over

    payer, payer_size = payer >> (by_payer & 63), payer_size - by_payer
    owner, owner_size = owner >> (by_owner & 63), owner_size - by_owner
    layer_debts = choose(payer_lays, payer_debts, owner_debts)
    pile_size = choose(paid, by_owner - debt, pile_size) + by_payer
    pile_courts &= ~paid
    state[_PILE + game] = (pile & ~paid) | 1 << ((pile_size - 1) & 63)
    state[_PILE_DEBTS + game] = (pile_debts & ~paid) | (layer_debts & 3) << (2 * pile_courts & 63)
    state[_PILE_SIZE + game], state[_PILE_COURTS + game] = pile_size, pile_courts + 1
    state[_DEBT + game] = (layer_debts & 3) + 1
    state[_OWNER + game], state[_PAYER + game] = (
        choose(payer_lays, payer, owner),
        choose(payer_lays, owner, payer),
    )
    state[_OWNER_DEBTS + game] = layer_debts >> 2
    state[_PAYER_DEBTS + game] = choose(payer_lays, owner_debts, payer_debts)
    state[_OWNER_SIZE + game] = choose(payer_lays, payer_size, owner_size)
    state[_PAYER_SIZE + game] = choose(payer_lays, owner_size, payer_size)
    state[_OWNER_COURTS + game] = choose(payer_lays, payer_courts, owner_courts) - 1
    state[_PAYER_COURTS + game] = choose(payer_lays, owner_courts, payer_courts)


@inline
def _begin(state: Numbers, game: int, seeds: Seeds, index: int) -> None:
    """Set a game out as a trick that the leader has won, with nothing owed."""
    courts, low, high = deal_bits(seeds, index)
    size = seeds.plain + seeds.debts.size
    half = (size + 1) // 2
    debts, leader_courts, left = 0, 0, courts
    for number in range(seeds.debts.size):
        place = trailing_zeros(left)
        debts |= ((low >> place & 1) | (high >> place & 1) << 1) << (2 * number)
        leader_courts += place < half
        left &= left - 1
    for word in range(0, _WORDS, _BATCH):
        state[word + game] = 0
    state[_OWNER + game], state[_PAYER + game] = courts & ((1 << half) - 1), courts >> half
    state[_OWNER_DEBTS + game] = debts & ((1 << 2 * leader_courts) - 1)
    state[_PAYER_DEBTS + game] = debts >> 2 * leader_courts
    state[_OWNER_SIZE + game], state[_PAYER_SIZE + game] = half, size - half
    state[_OWNER_COURTS + game], state[_PAYER_COURTS + game] = leader_courts, seeds.debts.size - leader_courts
    state[_INDEX + game] = index


@kernel
def _replay(seeds: Seeds, state: Numbers, cards: Numbers) -> None:
    begun = ended = 0
    for game in range(_BATCH):
        state[_INDEX + game] = -1
    while ended < cards.size:
        for game in range(_BATCH):
            index = state[_INDEX + game]
            if index >= 0 and (state[_OVER + game] or state[_CARDS + game] >= _LONGEST):
                cards[index] = state[_CARDS + game]
                index = state[_INDEX + game] = -1
                ended += 1
            if index < 0 and begun < cards.size:
                _begin(state, game, seeds, begun)
                begun += 1
        for _ in range(_STEPS_PER_REFILL):
            for game in range(_BATCH):
                _step(state, game)


def fits(setup: Setup) -> bool:
    courts = len(setup.deck.courts)
    return setup.rules == CLASSIC and setup.deck.size <= MAX_BITS and 1 <= courts <= _MAX_COURTS


def replay_seeds(setup: Setup, start: int, offsets: ArrayLike) -> Replays:
    """Play each seed `start + offset`."""
    offsets = np.asarray(offsets, np.int64)
    cards, is_loop = np.full(offsets.size, _LONGEST, np.int64), np.zeros(offsets.size, np.bool_)
    if fits(setup):
        seeds = seeds_at(setup.deck, start, offsets)
        _replay(seeds, np.zeros(_WORDS, np.int64), cards)
    if (left := cards >= _LONGEST).any():
        outcomes = general.play_seeds(setup, start, offsets[left])
        cards[left], is_loop[left] = outcomes["cards"], outcomes["winner"] == general.LOOP
    return Replays(cards, is_loop)
