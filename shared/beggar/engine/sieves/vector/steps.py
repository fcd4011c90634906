"""Playing in lanes, with no branch. All of this is traced, and `state` explains the data.

A step plays on to the next court card, through a pick-up if need be. Rewriting the queues costs
more than all the rest, so a round of three steps runs on their heads alone, and `queues` then applies them.
"""

from typing import NamedTuple

from beggar.engine.jit.lanes import (
    Lanes,
    Rows,
    add_capped,
    features,
    i8,
    maximum,
    subtract_floored,
    u8,
    view_i8,
    view_u16,
    where,
)
from beggar.engine.jit.registers import flags, hide, invert, pin
from beggar.engine.sieves.vector.queues import STEPS, Queue
from beggar.engine.sieves.vector.state import GAP_BITS, GAP_MASK, A, B


class Games(NamedTuple):
    """The game in each lane, apart from its queues."""

    a_pays: Lanes  # flags
    payer_gap: Lanes  # what is left of the payer's first gap
    debt: Lanes  # less one, as are the trails
    trail_a: Lanes
    trail_b: Lanes
    last_a: Lanes  # the last slot in use
    last_b: Lanes
    fullest: Lanes  # the greatest last slot so far: an owner with every court card has won
    counted: Lanes  # the cards laid since the last refill, unsigned and at most 255


def _debt_of(card: Lanes) -> Lanes:
    if "+gfni" in features():  # which can shift bytes
        return i8(u8(card) >> GAP_BITS)
    return view_i8(view_u16(card & ~GAP_MASK) >> GAP_BITS)


def _step(games: Games, a: Queue, b: Queue, courts: int) -> tuple[Games, Lanes]:
    """Also return how many plain cards were laid."""
    a_pays, payer_gap, debt, trail_a, trail_b, last_a, last_b, fullest, counted = games
    is_first = not a.steps
    b_pays = hide(~a_pays) if is_first else a.steps[-1].a_lays
    owner_gap = where(a_pays, b.head, a.head) & GAP_MASK

    # The payer's plain cards from the debt's last one on. Only a new game can have a debt of 0, kept as -1.
    spare = maximum(payer_gap - debt, 0) if is_first else i8(subtract_floored(u8(payer_gap), u8(debt)))
    a_loses, b_loses = pin(a_pays & flags(payer_gap > debt)), pin(b_pays & flags(hide(payer_gap) > debt))
    owner_lays = flags(spare > owner_gap)
    a_lays = pin(a_pays ^ owner_lays)
    b_lays = hide(~a_lays)
    other_gap = pin(invert(owner_lays, owner_gap - spare))
    plain = pin((payer_gap + owner_gap) - other_gap)
    head = where(a_lays, a.head, b.head)

    # The loser keeps what the winner's queue lacks.
    last_a, last_b = (
        where(a_loses, (courts - 2) - last_b, last_a),
        where(b_loses, (courts - 2) - last_a, last_b),
    )
    if not is_first:  # whoever is full in the first step is the owner in the second, and so is still full
        fullest = pin(maximum(fullest, maximum(last_a, last_b)))

    # A new pile's first court card will lie under its winner's trail, in place of the last payment.
    card = plain | (head & ~GAP_MASK)
    bare = card - debt
    card_a, card_b = pin(where(a_loses, bare + trail_a, card)), pin(where(b_loses, bare + trail_b, card))
    trail_a, trail_b = pin(where(b_loses, debt, trail_a)), pin(where(a_loses, debt, trail_b))
    debt = pin(_debt_of(head))
    last_a = a.advance(a_lays, b_lays, a_loses, last_a, card_a)
    last_b = b.advance(a_lays, b_lays, b_loses, last_b, card_b)
    return Games(b_lays, other_gap, debt, trail_a, trail_b, last_a, last_b, fullest, counted), plain


def play_round(state: Rows, games: Games, courts: int) -> tuple[Games, Queue, Queue]:
    a, b = Queue(state, A), Queue(state, B)
    is_undecided = games.fullest < courts - 1  # a decided game plays on, as nonsense
    laid: Lanes = STEPS  # the court cards
    for _ in range(STEPS):
        games, plain = _step(games, a, b, courts)
        laid = pin(laid + plain)
    counted = pin(where(is_undecided, add_capped(games.counted, u8(laid)), games.counted))
    return games._replace(counted=counted), a, b
