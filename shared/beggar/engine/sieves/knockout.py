"""A sieve that plays one `knockout` game in each byte lane, a turn at a time.

The cards stand on a ring of 64 places. The hands run end to end from place 0, in playing order, so the
pile's owner is always the last, and a player who is out has vanished. The pile ends just behind place 0,
so laying cards only turns the ring. Passing the turn and picking up both move one stretch behind the next.

Only the court cards are kept, each in a row of its own. A card's byte is its place, above two bits for its
debt less one. So all places and numbers of cards go in steps of _CARD, and the ring wraps as a byte does.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine.exact.dealing import Cards, Numbers, as_debts
from beggar.engine.jit import lanes
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.lanes import (
    Lanes,
    Rows,
    add_capped,
    count_lanes,
    i8,
    load,
    maximum,
    minimum,
    store,
    u8,
    u16,
    u32,
    where,
    width_of,
)
from beggar.engine.sieves.interface import Opener
from beggar.engine.sieves.vector.dealing import draw_places, make_room, new_lane_numbers
from beggar.engine.sieves.vector.pool import GROUPS, Newcomers, dealt, new_pool, next_deals, put
from beggar.engine.sieves.widths import widest_first
from beggar.game.rules import KNOCKOUT, MAX_PLAYERS, Setup
from beggar.game.seeds import BLOCK, block_keys

MAX_CARDS = 63
PLAYS = f"knockout, on up to {MAX_CARDS} cards"
_CARD = 4
_SIGN = 128  # a court card's byte has its top bit flipped, as AVX2 compares only signed bytes
_NO_COURT = 127  # further than any court card
_TURNS_PER_REFILL = 15  # the most whose cards a byte can count
_LONGEST = 16_384  # a game this long passes whatever the threshold, as it may be a loop


class _Games(NamedTuple):
    courts: Rows
    ends: Rows  # where each hand ends. The rows of those who are out repeat the last hand's end.
    offsets: Rows  # one row: each game's seed, less the first
    marks: Rows  # one row of scratch space


class _Turn(NamedTuple):
    """The rest of each game, which stays in registers."""

    nearest: Lanes  # the first court card from place 0
    debt: Lanes
    owner_holds: Lanes  # 0 if the owner is out


class _Move(NamedTuple):
    """What a turn does to the ring. Places are counted once the cards have been laid."""

    laid: Lanes
    won: Lanes  # a mask
    held: Lanes  # where the hands end
    cut: Lanes  # the cards before this go behind: the rest of the first hand, or all but the winner's
    back: Lanes  # how far they go


class _Deals(NamedTuple):
    keys: NDArray[np.uint32]
    plain: int
    debts: Cards
    hand_ends: Cards
    first_seed: int
    lane_numbers: Rows
    draws: Rows
    pool: Rows  # a row for each court card


class Scratch(NamedTuple):
    """All the memory that the sieve writes to, whatever the deck."""

    games: _Games
    hand_ends: Cards
    lane_numbers: Rows
    draws: Rows
    pool: Rows


def new_scratch(width: int) -> Scratch:
    courts = MAX_CARDS + 1  # they are drawn in pairs
    shapes = (courts, np.int8), (MAX_PLAYERS, np.uint8), (1, np.uint32), (1, np.uint8)
    games = _Games(*(lanes.rows(rows, element, width) for rows, element in shapes))
    dealing = new_lane_numbers(width), lanes.rows(courts, np.int8, width), new_pool(width, courts)
    return Scratch(games, np.zeros(MAX_PLAYERS, np.uint8), *dealing)


@inline
def _is_playing(games: _Games) -> Lanes:
    """A game is over when the first hand is also the last."""
    return load(games.ends, 0) != load(games.ends, games.ends.size - 1)


@inline
def _move_courts(courts: Rows, move: _Move) -> Lanes:
    """Return the nearest."""
    pile_moves, nearest = where(move.won, move.back, 0), i8(move.cut & 0) + _NO_COURT
    for row in range(courts.size):
        card = load(courts, row) - i8(move.laid)
        hands_move = where(card < i8(move.cut ^ _SIGN), move.back, 0 - move.cut)
        card = card + i8(where(card < i8(move.held ^ _SIGN), hands_move, pile_moves))
        store(courts, row, card)
        nearest = minimum(nearest, card)
    return u8(nearest)


@inline
def _move_ends(ends: Rows, move: _Move, size: int) -> None:
    """Passing the turn moves each hand a row up. A win moves it a row down, unless the payer is out."""
    holds, last = load(ends, 0), load(ends, ends.size - 1)
    before, end = move.laid, holds
    for row in range(ends.size - 1):
        after = load(ends, row + 1)
        if_won = minimum(add_capped(where(holds == move.laid, end, before), move.back - move.laid), size)
        store(ends, row, where(move.won, if_won, where(end == last, move.held, after - holds)))
        before, end = end, after
    store(ends, ends.size - 1, move.cut + move.back)


@inline
def _take_turn(games: _Games, turn: _Turn, size: int) -> tuple[_Turn, Lanes]:
    """Lay one card, or pay until a court card or the end of the hand. Also return how many were laid."""
    holds, playing = load(games.ends, 0), _is_playing(games)
    most = where(playing, minimum(maximum(turn.debt, _CARD), holds), 0)
    gap, demand = (turn.nearest ^ _SIGN) & -_CARD, (turn.nearest & (_CARD - 1)) * _CARD + _CARD
    lays_court = gap < most
    laid = where(lays_court, gap + _CARD, most)
    won = playing & ~lays_court & (laid == turn.debt) & (turn.owner_holds != 0)

    held = load(games.ends, games.ends.size - 1) - laid
    cut = where(won, held - turn.owner_holds, holds - laid)
    move = _Move(laid, won, held, cut, where(won, size, held) - cut)
    _move_ends(games.ends, move, size)
    debt = where(lays_court, demand, maximum(turn.debt, laid) - laid)
    return _Turn(_move_courts(games.courts, move), debt, where(lays_court, cut, turn.owner_holds)), laid


@inline
def _fill_pool(deals: _Deals, pooled: int) -> None:
    draws, courts = deals.draws, deals.debts.size
    for group in range(GROUPS):
        first_seed = deals.first_seed + pooled + group * width_of(draws)
        draw_places(draws, deals.lane_numbers, first_seed, deals.keys, deals.plain)
        for number in range(courts):
            depth = load(draws, number) + 1
            for later in range(number + 1, courts):
                depth = make_room(depth, load(draws, later))
            put(deals.pool, number, group, ((depth - 1) * _CARD + (deals.debts[number] - 1)) ^ _SIGN)


@inline
def _begin_games(games: _Games, turn: _Turn, deals: _Deals, newcomers: Newcomers, started: int) -> _Turn:
    courts, ends, new = games.courts, games.ends, newcomers.lanes
    nearest = i8(turn.nearest & 0) + _NO_COURT
    for row in range(courts.size):
        card = where(new, dealt(newcomers, row), load(courts, row))
        store(courts, row, card)
        nearest = minimum(nearest, card)
    for seat in range(ends.size):
        store(ends, seat, where(new, deals.hand_ends[seat], load(ends, seat)))
    store(games.offsets, 0, where(new, u32(newcomers.picks) + started, load(games.offsets, 0)))
    return _Turn(u8(nearest), where(new, 0, turn.debt), turn.owner_holds)


@inline
def _pass_games(games: _Games, long: Lanes, passed: NDArray[np.uint32], found: int) -> int:
    """Note the offsets of these games, and end them."""
    store(games.marks, 0, u8(long))
    for lane in range(width_of(games.marks)):
        if games.marks[0].lane[lane]:
            passed[found] = games.offsets[0].lane[lane]
            found += 1
    store(games.ends, 0, where(long, load(games.ends, games.ends.size - 1), load(games.ends, 0)))
    return found


@kernel
def _play_all(games: _Games, deals: _Deals, count: int, least_cards: int, passed: NDArray[np.uint32]) -> int:
    """Put in `passed` the offset of every game of `least_cards` or more, and return how many there are."""
    width, size, zero = width_of(games.ends), deals.hand_ends[-1], load(games.ends, 0)
    pool_size = GROUPS * width
    turn, cards, busy = _Turn(zero, zero, zero), u16(zero), _is_playing(games)
    pooled = started = found = 0
    while True:
        counted = zero
        for _ in range(_TURNS_PER_REFILL):
            turn, laid = _take_turn(games, turn, size)
            counted = counted + laid
        cards = cards + u16(counted >> 2)
        long = (cards >= least_cards) & busy
        if count_lanes(long):
            found = _pass_games(games, long, passed, found)

        if started == pooled and pooled < count:
            _fill_pool(deals, pooled)
            pooled = min(pooled + pool_size, count)
        idle = ~_is_playing(games)
        if started == count and count_lanes(idle) == width:
            return found
        newcomers = next_deals(deals.pool, started % pool_size, pooled - started, idle)
        turn = _begin_games(games, turn, deals, newcomers, started)
        started += count_lanes(newcomers.lanes)
        cards, busy = where(idle, 0, cards), _is_playing(games)


@kernel
def sift(
    scratch: Scratch,
    keys: NDArray[np.uint32],
    plain: int,
    debts: Cards,
    players: int,
    first_seed: int,
    count: int,
    threshold: int,
    passed: NDArray[np.uint32],
) -> int:
    """Seat the players, and play the deals of `count` seeds of one block."""
    (courts, ends, offsets, marks), hand_ends, lane_numbers, draws, pool = scratch
    share, extras = divmod(plain + debts.size, players)
    for seat in range(players):
        hand_ends[seat] = _CARD * ((seat + 1) * share + min(seat + 1, extras))
        store(ends, seat, 0)  # no lane has a game yet
    games = _Games(courts[: debts.size], ends[:players], offsets, marks)
    deals = _Deals(keys, plain, debts, hand_ends[:players], first_seed, lane_numbers, draws, pool)
    return _play_all(games, deals, count, min(threshold, _LONGEST), passed)


def fits(setup: Setup) -> bool:
    return setup.rules == KNOCKOUT and setup.deck.size <= MAX_CARDS


def openers(setup: Setup) -> list[Opener]:
    return widest_first("knockout engine", partial(sieve, setup))


def sieve(setup: Setup, start: int, count: int, threshold: int, width: int) -> Numbers:
    """A `Sift`."""
    deck, (block, first_seed) = setup.deck, divmod(start, BLOCK)
    dealing = np.array(block_keys(deck, block), np.uint32), deck.plain, as_debts(deck.courts), setup.players
    passed = np.empty(count, np.uint32)
    found = sift(new_scratch(width), *dealing, first_seed, count, min(threshold, _LONGEST), passed)
    return np.sort(passed[:found]).astype(np.int64)
