"""`beggar-deal-1` in lanes: from consecutive seeds to the deals that wait in the pool."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine.jit import lanes
from beggar.engine.jit.compiling import inline
from beggar.engine.jit.lanes import (
    Lanes,
    Rows,
    high_product,
    i8,
    load,
    maximum,
    minimum,
    store,
    u8,
    view_i8,
    view_u8,
    view_u16,
    view_u32,
    where,
    width_of,
)
from beggar.engine.jit.registers import add_one, hide, keep_in_memory, pin, subtract_one
from beggar.engine.jit.tracing import traced
from beggar.engine.sieves.vector.pool import GROUPS, put
from beggar.engine.sieves.vector.state import (
    DEALT_LAST_A,
    DEALT_SEED,
    DEALT_TRAIL_A,
    DEALT_TRAIL_B,
    GAP_BITS,
    MAX_CARDS,
    MAX_COURTS,
    SEED_BYTES,
)
from beggar.game.seeds import FIRST_MULTIPLIER, SECOND_MULTIPLIER

# Sorting by rung puts A's cards in order from the first row, and B's from the last row back.
# A's rung is its place. B's counts down from the top, and a card that the deck lacks takes the middle.
_MIDDLE_RUNG, _RUNGS = 32, 64
_BATCH = 8  # cards that fit in any processor's registers


class Dealer(NamedTuple):
    lane_numbers: Rows
    draws: Rows  # for each court card, its place among the cards before it
    ranks: Rows  # for each court card, its debt less one
    cards: Rows  # the court cards, each as 4 * rung + rank


def new_lane_numbers(width: int) -> Rows:
    lane_numbers = lanes.rows(1, np.uint8, width)
    lane_numbers["lane"] = np.arange(width)
    return lane_numbers


def new_dealer(width: int) -> Dealer:
    draws, ranks = (lanes.rows(MAX_COURTS, np.int8, width) for _ in range(2))
    return Dealer(new_lane_numbers(width), draws, ranks, lanes.rows(MAX_COURTS, np.uint8, width))


def _mix(word: Lanes) -> Lanes:
    word = (word ^ (word >> 16)) * FIRST_MULTIPLIER
    word = (word ^ (word >> 15)) * SECOND_MULTIPLIER
    return word ^ (word >> 15)


def _scale(word: Lanes, factor: int) -> Lanes:
    """`word * factor >> 16` with no overflow, from products of 16 bits."""
    halves = view_u16(word)
    return view_u32(high_product(halves, factor)) + (view_u32(halves * factor) >> 16)


@traced
def _draw_pair(words: Lanes, places: int, reciprocal: int, shift: int) -> tuple[Lanes, Lanes]:
    """Two draws from one word are the quotient and remainder of one draw among all their pairs of places.

    Byte lane i takes its word from lane i // 4 of `words`, plus i % 4.
    """
    a, b, c, d = (_scale(_mix(words + lane), places * (places + 1)) for lane in range(4))
    even, odd = view_u16(a >> 16 | c & 0xFFFF_0000), view_u16(b >> 16 | d & 0xFFFF_0000)
    first = high_product(even, reciprocal) >> shift | high_product(odd, reciprocal) >> shift << 8
    return view_i8(first), view_i8(even + (odd << 8) - first * (places + 1))


@inline
def draw_places(
    draws: Rows, lane_numbers: Rows, first_seed: int, keys: NDArray[np.uint32], plain: int
) -> None:
    """For each court card, draw its place among the cards before it."""
    seeds, shift = (view_u32(load(lane_numbers, 0)) & 255) + first_seed, 0
    for pair in range(keys.size):
        places = plain + 2 * pair + 1
        while places >> shift > 1:
            shift += 1
        reciprocal = np.uint32((1 << 16 + shift) + places) // np.uint32(places + 1)  # rounded up, in 16 bits
        first, second = _draw_pair(seeds + keys[pair], places, int(reciprocal), shift)
        store(draws, 2 * pair, first)
        store(draws, 2 * pair + 1, second)


@traced
def make_room(depth: Lanes, draw: Lanes) -> Lanes:
    """A card's depth, which is its place plus one, once another is put in at the place drawn."""
    return add_one(depth > draw, depth)


@traced
def _put_on_rungs(dealer: Dealer, half: int) -> None:
    """Each card moves down a place for each later one that is put in at or above it."""
    for first in range(0, MAX_COURTS, _BATCH):
        places: list[Lanes] = []
        for number in range(first, MAX_COURTS):
            draw = load(dealer.draws, number)
            before = hide(draw - 1)
            places = [*(pin(add_one(place > before, place)) for place in places), draw][:_BATCH]
        for number, place in enumerate(places, first):
            rung = where(place < half, place, (_RUNGS - 1 + half) - place)
            store(dealer.cards, number, u8(view_i8(view_u16(rung) << 2) + load(dealer.ranks, number)))
        keep_in_memory()


def _merged(low: list[Lanes], high: list[Lanes]) -> list[Lanes]:
    """Batcher's odd-even merge, in each lane, of two sorted lists whose length is a power of two."""
    if len(low) == 1:
        return [minimum(*low, *high), maximum(*low, *high)]
    even, odd = _merged(low[::2], high[::2]), _merged(low[1::2], high[1::2])
    middle = (card for pair in zip(odd, even[1:], strict=False) for card in _merged([pair[0]], [pair[1]]))
    return [even[0], *middle, odd[-1]]


def _sorted(cards: Rows, rows: range) -> list[Lanes]:
    half = len(rows) // 2
    return (
        _merged(_sorted(cards, rows[:half]), _sorted(cards, rows[half:])) if half else [load(cards, rows[0])]
    )


@traced
def _cut(unsorted: Rows, size: int, courts: int, pool: Rows, group: int) -> None:
    """Turn rungs into gaps. Here they stand four to a card, and A's cards are those with no sign."""
    half, first_of_b = (size + 1) // 2, 4 * (_MIDDLE_RUNG + 1)
    cards = _sorted(unsorted, range(MAX_COURTS))
    zero = cards[0] & 0
    step_up = (cards[0] & ~3) + 4
    last_a, end_a, end_b = i8(zero) + (MAX_COURTS - 1), i8(zero) - 1, zero - 1
    for row, (card, next_card) in enumerate(zip(cards, [*cards[1:], zero], strict=True)):  # 0 is 4 * _RUNGS
        is_past_a = i8(card) < 0
        step_down, step_up = step_up, (next_card & ~3) - (card & ~3)
        gap = view_u8(view_u16(where(is_past_a, step_up, step_down) - 4) >> 2)
        put(pool, row, group, (card << GAP_BITS) + gap)
        last_a, end_a = pin(subtract_one(is_past_a, last_a)), pin(maximum(end_a, i8(card)))
        end_b = pin(minimum(end_b, card - first_of_b))
    # A leader with no court card has lost, and the mark of a decided game is an owner who has them all.
    put(pool, DEALT_LAST_A, group, minimum(u8(last_a), courts - 1))
    put(pool, DEALT_TRAIL_A, group, (half - 2) - (u8(end_a) >> 2))
    put(pool, DEALT_TRAIL_B, group, (end_b >> 2) + (size - half - (_RUNGS - _MIDDLE_RUNG)))


@inline
def fill_pool(
    pool: Rows,
    dealer: Dealer,
    keys: NDArray[np.uint32],
    plain: int,
    debts: NDArray[np.uint8],
    first_seed: int,
    dealt: int,
) -> None:
    """Deal the seeds from `first_seed + dealt` on."""
    size = plain + debts.size
    for number in range(debts.size):
        store(dealer.ranks, number, debts[number] - 1)
    for group in range(GROUPS):
        offset = dealt + group * width_of(pool)
        draw_places(dealer.draws, dealer.lane_numbers, first_seed + offset, keys, plain)
        for number in range(debts.size, MAX_COURTS):  # a card that the deck lacks goes under all the others
            store(dealer.draws, number, MAX_CARDS)
        _put_on_rungs(dealer, (size + 1) // 2)
        for number in range(debts.size, MAX_COURTS):
            store(dealer.cards, number, 4 * _MIDDLE_RUNG)
        _cut(dealer.cards, size, debts.size, pool, group)
        numbers = load(dealer.lane_numbers, 0)
        put(pool, DEALT_SEED, group, numbers + offset)
        for byte in range(1, SEED_BYTES):
            put(pool, DEALT_SEED + byte, group, (numbers & 0) + (offset >> 8 * byte))
