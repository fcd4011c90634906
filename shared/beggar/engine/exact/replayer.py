"""The coordinator's replayer. It shares no stepping code with the engines that volunteers run.

A hand is a 64-bit mask of where its court cards lie, top card highest, with their debts (less one)
in a word of two-bit fields. Its tally is its cards, and from bit 8 twice its court cards. The pile has its
last court card lowest, and needs no tally: it is all that the hands do not hold.

A batch of games is stepped in turn in one branch-free loop, which LLVM vectorises by itself.
Loops, and decks or rules that do not fit, go to the general engine.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import ArrayLike, NDArray

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, Numbers, Seeds, as_debts, deal_bits, seeds_at
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.words import MAX_BITS, choose, less
from beggar.game.cards import Deal
from beggar.game.rules import CLASSIC, Setup

_MAX_COURTS = MAX_BITS // 2
_BATCH = 64
_PAIRS = 16  # of a deal and a seed, compared at once
_STEPS_PER_REFILL = 16
_LONGEST = 16_384  # a game this long may be a loop
_COURT = 2 << 8  # in a tally
_TWO_TO_THE_52 = 0x433 << 52  # as a float's bits

# The state is one flat array, _BATCH words for each name, so LLVM can tell that the names do not overlap.
# The owner laid the last court card, and the payer owes DEBT for it.
(
    _OWNER, _OWNER_DEBTS, _OWNER_TALLY, _PAYER, _PAYER_DEBTS, _PAYER_TALLY,
    _PILE, _PILE_DEBTS, _DEBT, _CARDS, _OVER, _INDEX, _WORDS,
) = range(0, 13 * _BATCH, _BATCH)  # fmt: skip


class Replays(NamedTuple):
    cards: Numbers
    is_loop: NDArray[np.bool_]


@inline
def _gap(hand: int) -> int:
    """The plain cards on top, or over 1,000 if there are 52, which no other hand could then outlast.

    It is read from a float's exponent, as AVX2 cannot count leading zeros.
    """
    top = np.int64(hand >> 12 & (1 << 52) - 1 | _TWO_TO_THE_52).view(np.float64) - 2.0**52
    return int(1074 - (np.float64(top).view(np.int64) >> 52 & 0xFFF))


@inline
def _step(state: Numbers, game: int, deck_tally: int) -> None:
    """Play on to the next court card, or to the end. A finished game's count stays as it is."""
    owner, owner_debts, owner_tally = (
        state[_OWNER + game],
        state[_OWNER_DEBTS + game],
        state[_OWNER_TALLY + game],
    )
    payer, payer_debts, payer_tally = (
        state[_PAYER + game],
        state[_PAYER_DEBTS + game],
        state[_PAYER_TALLY + game],
    )
    pile, pile_debts, debt = state[_PILE + game], state[_PILE_DEBTS + game], state[_DEBT + game]

    spare = _gap(payer) - debt  # the plain cards left on top after paying
    paid = ~less(spare, 0)
    room = payer_tally - deck_tally + (64 | 64 << 8)  # the bits left under the owner's cards and the pile
    owner |= pile << (room & 63) & paid
    owner_debts |= pile_debts << (room >> 8 & 63) & paid
    owner_tally = choose(paid, deck_tally - payer_tally + debt, owner_tally)

    owner_gap = _gap(owner)
    payer_lays = less(spare, owner_gap)
    nearer = choose(payer_lays, spare, owner_gap)
    by_payer, by_owner = debt + nearer - payer_lays, nearer + 1 & paid
    payer_size = payer_tally & 255
    broke = ~less(debt, payer_size) & paid  # cannot pay, or holds nothing after paying
    over = broke | less(payer_size, by_payer)
    last_cards = payer_size + (payer_size - debt + 1 & ~broke)
    state[_CARDS + game] += choose(over, last_cards, by_payer + by_owner) & ~state[_OVER + game]
    state[_OVER + game] |= over

    payer, payer_tally = payer << (by_payer & 63), payer_tally - by_payer
    owner, owner_tally = owner << (by_owner & 63), owner_tally - by_owner
    swap, swap_debts = (owner ^ payer) & payer_lays, (owner_debts ^ payer_debts) & payer_lays
    swap_tally, layer_debts = (owner_tally ^ payer_tally) & payer_lays, owner_debts ^ swap_debts
    laid = layer_debts >> 62 & 3
    state[_PILE + game] = pile << (by_payer & 63) & ~paid | 1
    state[_PILE_DEBTS + game], state[_DEBT + game] = pile_debts << 2 & ~paid | laid, laid + 1
    state[_OWNER + game], state[_PAYER + game] = owner ^ swap, payer ^ swap
    state[_OWNER_DEBTS + game], state[_PAYER_DEBTS + game] = layer_debts << 2, payer_debts ^ swap_debts
    state[_OWNER_TALLY + game] = (owner_tally ^ swap_tally) - _COURT
    state[_PAYER_TALLY + game] = payer_tally ^ swap_tally


@inline
def _begin(state: Numbers, game: int, bits: tuple[int, int, int], deck_tally: int) -> None:
    """Set a game out as a trick that the leader has won, with nothing owed. `deal_bits` explains `bits`."""
    left, low, high = bits
    half = ((deck_tally & 255) + 1) // 2
    row = debts = leader_courts = 0
    for number in range(deck_tally // _COURT):
        place = trailing_zeros(left)
        row |= 1 << 63 - place
        debts |= ((low >> place & 1) | (high >> place & 1) << 1) << (62 - 2 * number)
        leader_courts += place < half
        left &= left - 1
    for word in range(0, _WORDS, _BATCH):
        state[word + game] = 0
    state[_OWNER + game], state[_PAYER + game] = row & -1 << 64 - half, row << half
    state[_OWNER_DEBTS + game] = debts & -4 << 62 - 2 * leader_courts
    state[_PAYER_DEBTS + game] = debts << 2 * leader_courts
    state[_OWNER_TALLY + game] = half + leader_courts * _COURT
    state[_PAYER_TALLY + game] = deck_tally - state[_OWNER_TALLY + game]


@kernel
def _replay(seeds: Seeds, state: Numbers, cards: Numbers) -> None:
    begun = ended = 0
    deck_tally = seeds.plain + seeds.debts.size * (1 + _COURT)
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
                _begin(state, game, deal_bits(seeds, begun), deck_tally)
                state[_INDEX + game] = begun
                begun += 1
        for _ in range(_STEPS_PER_REFILL):
            for game in range(_BATCH):
                _step(state, game, deck_tally)


@inline
def _row_bits(row: Cards) -> tuple[int, int, int]:
    courts = low = high = 0
    for place in range(row.size):
        if row[place]:
            rank = int(row[place]) - 1
            courts, low, high = courts | 1 << place, low | (rank & 1) << place, high | (rank >> 1) << place
    return courts, low, high


@inline
def _copy_game(source: Numbers, target: Numbers, game: int) -> None:
    for word in range(0, _WORDS, _BATCH):
        target[word + game] = source[word + game]


@inline
def _find_endings(state: Numbers, earlier: Numbers, endings: Numbers, games: int, deck_tally: int) -> None:
    """Play the games on, and leave each in `endings` as it was before its last step."""
    playing = games
    while playing:
        for word in range(_WORDS):
            earlier[word] = state[word]
        for _ in range(_STEPS_PER_REFILL):
            for game in range(2 * _PAIRS):
                _step(state, game, deck_tally)
        playing = 0
        for game in range(games):
            playing += not state[_OVER + game] and state[_CARDS + game] < _LONGEST
            while state[_OVER + game] and not earlier[_OVER + game]:
                _copy_game(earlier, endings, game)
                _step(earlier, game, deck_tally)


@kernel
def _compare_endings(seeds: Seeds, rows: Cards, states: Numbers, cards: Numbers) -> None:
    """A pile can be given back in only one way, so games with the same last step share their last trick."""
    state, earlier, endings = states[0], states[1], states[2]
    deck_tally = seeds.plain + seeds.debts.size * (1 + _COURT)
    for first in range(0, cards.size, _PAIRS):
        pairs = min(_PAIRS, cards.size - first)
        for pair in range(pairs):
            _begin(state, pair, _row_bits(rows[first + pair]), deck_tally)
            _begin(state, pairs + pair, deal_bits(seeds, first + pair), deck_tally)
        _find_endings(state, earlier, endings, 2 * pairs, deck_tally)
        for pair in range(pairs):
            is_same = state[_OVER + pair] & state[_OVER + pairs + pair] != 0
            for word in range(0, _CARDS, _BATCH):
                is_same &= endings[word + pair] == endings[word + pairs + pair]
            cards[first + pair] = state[_CARDS + pair] if is_same else 0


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


def cards_if_related(setup: Setup, start: int, offsets: ArrayLike, deals: list[Deal]) -> Numbers:
    """The cards of each even deal that is seen to end as its seed's game does. A 0 proves nothing."""
    cards = np.zeros(len(deals), np.int64)
    if fits(setup):
        rows = as_debts("".join(map("".join, deals))).reshape(-1, setup.deck.size)
        _compare_endings(seeds_at(setup.deck, start, offsets), rows, np.zeros((3, _WORDS), np.int64), cards)
    return cards
