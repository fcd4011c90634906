"""The CUDA kernel: a sieve that plays one `classic` game in each thread's registers.

A game is dropped once it is decided (see `early_exit`). The general engine counts those that pass.

A hand is a 64-bit mask of where its court cards lie, top card highest, and a 32-bit word of their debts
(less one) in two-bit fields, first highest. The pile is the same with its last court card lowest. It has
no size: whoever picks it up then holds all that the payer does not, so its place follows from the payer's
cards. Those are counted in `tally`, biased to be the very shifts that put the pile in place:

    bits 0 to 7     64 - the deck's cards + the hand's
    bits 8 and up   32 - twice the deck's court cards + twice the hand's

Dealing costs as much as several steps, so a thread never deals alone. A whole block deals into a ring in
shared memory, and every few steps each thread whose game has ended takes the next deal from it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from numba import cuda
from numba.cuda import types

from beggar.engine.sieves.cuda.casts import IS_SIMULATED, i32, u32, u64
from beggar.game.seeds import FIRST_MULTIPLIER, SECOND_MULTIPLIER

THREADS = 128  # in a block, at most
_RING = 2 * THREADS
_STEPS_PER_REFILL = 10  # fewer cost more in refills, and more in idle threads
_COURT = 2 << 8  # in a tally
_LEADER, _LEADER_DEBTS, _OTHER, _OTHER_DEBTS, _LEADER_COURTS, _DEAL_WORDS = range(6)
_FINISHED, _PASSED, _OFFSETS = range(3)  # in a report

SIGNATURE = types.void(
    types.uint32[::1], *[types.int32] * 2, *[types.uint32] * 2, *[types.int32] * 3, types.uint32[::1]
)

Function = TypeVar("Function", bound=Callable[..., Any])


def _device(function: Function) -> Function:
    """The simulator needs no wrapper, and its own is slow."""
    return function if IS_SIMULATED else cast(Function, cuda.jit(device=True, forceinline=True)(function))


class _Cards(NamedTuple):
    courts: int
    debts: int


class _Game(NamedTuple):
    """The owner laid the last court card, and the payer owes `debt` for it."""

    owner: _Cards
    owner_tally: int
    payer: _Cards
    payer_tally: int
    pile: _Cards
    debt: int
    cards: int  # laid so far


@_device
def _mix(word: int) -> int:
    word = u32(u32(word ^ word >> 16) * u32(FIRST_MULTIPLIER))
    word = u32(u32(word ^ word >> 15) * u32(SECOND_MULTIPLIER))
    return u32(word ^ word >> 15)


@_device
def _insert(row: _Cards, place: int, debt_field: int) -> _Cards:
    """Put a court card in before this place. Its debt is the top two bits of `debt_field`."""
    later = u64(row.courts & u64(0xFFFF_FFFF_FFFF_FFFF) >> u64(place))
    earlier = u64(row.courts ^ later)
    shift = u32(2 * cuda.popc(earlier))
    later_debts = u32(row.debts & u32(u32(0xFFFF_FFFF) >> shift))
    debts = u32((row.debts ^ later_debts) | later_debts >> 2 | u32(debt_field & 0xC000_0000) >> shift)
    return _Cards(u64(earlier | later >> u64(1) | u64(1) << u64(63 - place)), debts)


@_device
def _deal(keys: Any, plain: int, courts: int, deck_debts: int, seed: int, ring: Any, slot: int) -> None:
    """`beggar-deal-1`. A starting hand has at most 32 cards, so only the top half of its mask is kept."""
    row, word, number = _Cards(u64(0), u32(0)), u32(0), u32(0)
    while i32(number) < courts:
        if number & 1 == 0:
            word = _mix(u32(seed + u32(keys[u32(number >> 1)])))
        product = u64(u64(word) * u64(u32(plain + number + 1)))
        row = _insert(row, u32(product >> u64(32)), deck_debts)
        word, deck_debts, number = u32(product), u32(deck_debts << 2), u32(number + 1)
    half = u32((plain + courts + 1) >> 1)
    other = u64(row.courts << u64(half))
    leader = u32((row.courts ^ other >> u64(half)) >> u64(32))
    held = u32(cuda.popc(leader))
    other_debts = u32(u64(row.debts) << u64(2 * held))
    ring[_LEADER, slot], ring[_OTHER, slot] = leader, u32(other >> u64(32))
    ring[_LEADER_DEBTS, slot] = u32(row.debts ^ u32(u64(other_debts) >> u64(2 * held)))
    ring[_OTHER_DEBTS, slot], ring[_LEADER_COURTS, slot] = other_debts, held


@_device
def _begin(ring: Any, slot: int, size: int, empty: int, whole: int) -> _Game:
    """Set a game out as a trick that the leader has won, with nothing owed."""
    leader = _Cards(u64(u64(ring[_LEADER, slot]) << u64(32)), u32(ring[_LEADER_DEBTS, slot]))
    other = _Cards(u64(u64(ring[_OTHER, slot]) << u64(32)), u32(ring[_OTHER_DEBTS, slot]))
    tally = i32(empty + ((size + 1) >> 1) + _COURT * i32(ring[_LEADER_COURTS, slot]))
    return _Game(leader, tally, other, i32(whole - tally), _Cards(u64(0), u32(0)), i32(0), i32(0))


@_device
def _gap(courts: int) -> int:
    """The plain cards on top, up to 32. If one hand has more, the other's court card is nearer."""
    return i32(cuda.clz(u32(courts >> u64(32))))


@_device
def _either(first: bool, one: _Cards, other: _Cards) -> _Cards:
    return _Cards(
        u64(cuda.selp(first, one.courts, other.courts)), u32(cuda.selp(first, one.debts, other.debts))
    )


@_device
def _shifted(cards: _Cards, places: int, debt_bits: int, mask: int) -> _Cards:
    courts = u64(cards.courts << u64(u32(places)))
    high, low = u32(u32(courts >> u64(32)) & mask), u32(u32(courts) & mask)
    return _Cards(u64(u64(high) << u64(32) | u64(low)), u32(cards.debts << debt_bits & mask))


@_device
def _step(game: _Game, whole: int) -> _Game:
    """Play on to the next court card, through a pick-up if need be, with no branch."""
    owner, owner_tally, payer, payer_tally, pile, debt, cards = game
    payer_gap = _gap(payer.courts)
    spare = i32(payer_gap - debt)  # the plain cards left on top after paying
    cut_short = i32(spare >> 31)  # a mask costs nothing, as it joins the next operation
    won = _shifted(pile, payer_tally & 63, u32(payer_tally) >> 8 & 31, ~cut_short)
    owner = _Cards(u64(owner.courts | won.courts), u32(owner.debts | won.debts))
    owner_tally = i32(cuda.selp(spare < 0, owner_tally, i32(whole - payer_tally + debt)))

    owner_gap = _gap(owner.courts)
    payer_lays = spare < owner_gap
    by_payer = min(i32(payer_gap + 1), i32(debt + owner_gap))
    by_owner = max(i32(min(spare, owner_gap) + 1), i32(0))
    payer, payer_tally = (
        _Cards(u64(payer.courts << u64(u32(by_payer))), payer.debts),
        i32(payer_tally - by_payer),
    )
    owner, owner_tally = (
        _Cards(u64(owner.courts << u64(u32(by_owner))), owner.debts),
        i32(owner_tally - by_owner),
    )

    layer = _either(payer_lays, payer, owner)
    left = _shifted(pile, by_payer, 0, cut_short)
    return _Game(
        _Cards(layer.courts, u32(layer.debts << 2)),
        i32(cuda.selp(payer_lays, payer_tally, owner_tally) - _COURT),
        _either(payer_lays, owner, payer),
        i32(cuda.selp(payer_lays, owner_tally, payer_tally)),
        _Cards(u64(left.courts | u64(1)), u32(left.debts << 2 | layer.debts >> 30)),
        i32((layer.debts >> 30) + 1),
        i32(cards + by_payer + by_owner),
    )


@_device
def _play_round(game: _Game, empty: int, whole: int) -> tuple[_Game, bool]:
    """Also return whether a payer was left with no court card. Steps past that only add cards."""
    fewest, steps = game.payer_tally, i32(0)
    while steps < _STEPS_PER_REFILL:  # a range would count in 64 bits
        game, steps = _step(game, whole), i32(steps + 1)
        fewest = min(fewest, game.payer_tally)
    return game, fewest < i32((empty & ~255) + _COURT)


@_device
def _note_passed(report: Any, offset: int) -> None:
    """The count goes on past the buffer's end, so that the host can tell."""
    place = u32(u32(cuda.atomic.add(report, _PASSED, 1)) + _OFFSETS)
    if place < report.size:
        report[place] = offset


def sieve(
    keys: Any,
    plain: int,
    courts: int,
    deck_debts: int,
    first_seed: int,
    count: int,
    per_block: int,
    least_cards: int,
    report: Any,
) -> None:
    """Count the games finished, and count and list those that lay `least_cards` while undecided."""
    ring = cuda.shared.array((_DEAL_WORDS, _RING), types.uint32)
    takings = cuda.shared.array(1, types.int32)
    thread, threads, first = i32(cuda.threadIdx.x), i32(cuda.blockDim.x), i32(cuda.blockIdx.x * per_block)
    total, size = min(per_block, i32(count - first)), i32(plain + courts)
    empty = i32(64 - size + (16 - courts) * _COURT)  # the tally of no cards
    whole = i32(2 * empty + size + courts * _COURT)  # that of two hands with no pile
    nothing = _Cards(u64(0), u32(0))
    game, is_idle = _Game(nothing, empty, nothing, empty, nothing, i32(0), i32(0)), True
    dealt = taken = number = finished = i32(0)  # the first two are the same in every thread
    if thread == 0:
        takings[0] = 0

    while True:
        idle = i32(cuda.syncthreads_count(i32(is_idle)))
        if taken >= total and idle == threads:
            cuda.atomic.add(report, _FINISHED, u32(finished))
            return
        if dealt < min(i32(taken + idle), total):
            seed, slot = u32(first_seed + first + dealt + thread), u32((dealt + thread) & _RING - 1)
            _deal(keys, plain, courts, deck_debts, seed, ring, slot)
            dealt = i32(dealt + threads)
            cuda.syncthreads()
        if is_idle and taken < total:
            number = i32(cuda.atomic.add(takings, 0, 1))
            game, is_idle = _begin(ring, u32(number & _RING - 1), size, empty, whole), number >= total
        taken = min(i32(taken + idle), total)

        if not is_idle:
            game, is_idle = _play_round(game, empty, whole)
            if game.cards >= least_cards:
                _note_passed(report, u32(first + number))
                is_idle = True
            finished = i32(finished + i32(is_idle))
