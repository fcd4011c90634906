"""The vector engine: a sieve that plays one `classic` game in each byte lane.

A lane drops its game once that is decided (see `early_exit`). A game that may still reach the threshold
passes the sieve, and the general engine then counts it exactly or proves it a loop.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine.exact.dealing import as_debts
from beggar.engine.jit import lanes
from beggar.engine.jit.compiling import inline, kernel
from beggar.engine.jit.lanes import Lanes, Rows, count_lanes, i8, load, store, u8, where, width_of
from beggar.engine.jit.registers import align_stack, flags, subtract_one
from beggar.engine.jit.tracing import traced
from beggar.engine.sieves import early_exit
from beggar.engine.sieves.interface import Opener
from beggar.engine.sieves.vector.dealing import Dealer, fill_pool, new_dealer
from beggar.engine.sieves.vector.pool import GROUPS, Newcomers, dealt, new_pool, next_deals
from beggar.engine.sieves.vector.queues import rewrite_queues
from beggar.engine.sieves.vector.state import (
    DEALT_LAST_A,
    DEALT_SEED,
    DEALT_TRAIL_A,
    DEALT_TRAIL_B,
    GAME_ROWS,
    GAP_MASK,
    MAX_CARDS,
    MAX_COURTS,
    SEED,
    SEED_BYTES,
    SLOT_NUMBERS,
    SLOTS,
    TO_GO,
)
from beggar.engine.sieves.vector.steps import Games, play_round
from beggar.engine.sieves.widths import widest_first
from beggar.game.cards import Deck
from beggar.game.rules import RULE_SETS, Setup
from beggar.game.seeds import BLOCK, block_keys

ROUNDS = 5  # between refills: fewer cost more in refills, and more in idle lanes
_UNCOUNTED = 255  # as a count since the last refill, it may stand for more; so that game passes


class LaneMemory(NamedTuple):
    """All the memory that the sieve writes to, whatever the deck."""

    state: Rows
    pool: Rows
    dealer: Dealer


def new_workspace(width: int) -> LaneMemory:
    state = lanes.rows(GAME_ROWS, np.int8, width)
    state["lane"][SLOT_NUMBERS:] = np.arange(SLOTS)[:, None]
    return LaneMemory(state, new_pool(width), new_dealer(width))


@traced
def _no_games(state: Rows, courts: int) -> Games:
    zero = load(state, TO_GO) & 0
    return Games(flags(zero != 0), zero, zero, zero, zero, zero, zero, zero + (courts - 1), u8(zero))


@traced
def _play_round(state: Rows, games: Games, courts: int) -> Games:
    games, a, b = play_round(state, games, courts)
    rewrite_queues(a, b)
    return games


def _count_down(state: Rows, counted: Lanes, is_decided: Lanes, least_cards: int) -> Lanes:
    """Take the counted cards off those to go, and return the lanes that pass."""
    low = u8(load(state, TO_GO))
    high = subtract_one(low < counted, load(state, TO_GO + 1))
    passes = (high < 0) | (counted == _UNCOUNTED)
    store(state, TO_GO, where(passes | is_decided, least_cards - 1, i8(low - counted)))
    store(state, TO_GO + 1, where(passes | is_decided, (least_cards - 1) >> 8, high))
    return passes


def _begin_games(state: Rows, games: Games, newcomers: Newcomers) -> Games:
    """A game begins as a trick that A has just won, paid for with A's own trail."""
    new, last, trail = newcomers.lanes, dealt(newcomers, DEALT_LAST_A), dealt(newcomers, DEALT_TRAIL_A)
    for byte in range(SEED_BYTES):
        store(state, SEED + byte, where(new, dealt(newcomers, DEALT_SEED + byte), load(state, SEED + byte)))
    head_b = dealt(newcomers, MAX_COURTS - 1)
    return games._replace(
        a_pays=games.a_pays & flags(~new),
        payer_gap=where(new, (head_b & GAP_MASK) + trail + 1, games.payer_gap),
        debt=where(new, trail, games.debt),
        trail_b=where(new, dealt(newcomers, DEALT_TRAIL_B), games.trail_b),
        last_a=where(new, last, games.last_a),
        fullest=where(new, last, games.fullest),
    )


@traced
def _play_round_and_refill(
    state: Rows, games: Games, courts: int, least_cards: int, pool: Rows, first: int, waiting: int
) -> tuple[Games, Lanes, int]:
    """Also return the lanes that pass, and how many deals were taken from the pool."""
    games, a, b = play_round(state, games, courts)
    is_decided = games.fullest >= courts - 1
    passes = _count_down(state, games.counted, is_decided, least_cards)
    newcomers = next_deals(pool, first, waiting, is_decided & ~passes)  # a seed must last until it is noted
    games = games._replace(counted=games.counted & 0, fullest=where(passes, courts - 1, games.fullest))
    games = _begin_games(state, games, newcomers)
    rewrite_queues(a, b, newcomers)
    return games, passes, count_lanes(newcomers.lanes)


@inline
def _note_seeds(state: Rows, marks: Rows, passed: NDArray[np.uint32], found: int) -> int:
    for lane in range(width_of(state)):
        if marks[0].lane[lane]:
            offset = 0
            for byte in range(SEED_BYTES):
                offset |= (state[SEED + byte].lane[lane] & 255) << (8 * byte)
            passed[found] = offset
            found += 1
    return found


@kernel
def sift(
    workspace: LaneMemory,
    keys: NDArray[np.uint32],
    plain: int,
    debts: NDArray[np.uint8],
    first_seed: int,
    count: int,
    least_cards: int,
    rounds: int,
    passed: NDArray[np.uint32],
) -> int:
    """Put in `passed` the offset of every game that lays `least_cards` while undecided, and a few more."""
    align_stack()
    state, pool, dealer = workspace
    courts, pool_size = debts.size, GROUPS * width_of(pool)
    games = _no_games(state, courts)
    pooled = started = found = 0
    while started < count or count_lanes(games.fullest < courts - 1):
        if started == pooled < count:
            fill_pool(pool, dealer, keys, plain, debts, first_seed, pooled)
            pooled = min(pooled + pool_size, count)
        for _ in range(rounds - 1):
            games = _play_round(state, games, courts)
        first, waiting = started % pool_size, pooled - started
        games, passes, taken = _play_round_and_refill(state, games, courts, least_cards, pool, first, waiting)
        started += taken
        if count_lanes(passes):
            store(dealer.draws, 0, i8(passes))
            found = _note_seeds(state, dealer.draws, passed, found)
    return found


PLAYS = f"games for two, on up to {MAX_CARDS} cards with 1 to {MAX_COURTS} court cards"


def holds(players: int, plain: int, courts: int) -> bool:
    """A `knockout` game for two is its `classic` twin cut short, so this sieve passes its finds too."""
    return players == 2 and 1 <= courts <= MAX_COURTS and plain + courts <= MAX_CARDS


def fits(setup: Setup) -> bool:
    return setup.rules in RULE_SETS and holds(setup.players, setup.deck.plain, len(setup.deck.courts))


def openers(setup: Setup) -> list[Opener]:
    return widest_first("vector engine", partial(sieve, setup.deck))


def sieve(deck: Deck, start: int, count: int, threshold: int, width: int) -> NDArray[np.int64]:
    """A `Sift`, for a range whose offsets fit in SEED_BYTES bytes."""
    if not (least_cards := early_exit.least_cards(deck, threshold)):
        return np.arange(count)
    block, first_seed = divmod(start, BLOCK)
    passed = np.empty(count, np.uint32)
    found = sift(
        new_workspace(width),
        np.array(block_keys(deck, block), np.uint32),
        deck.plain,
        as_debts(deck.courts),
        first_seed,
        count,
        least_cards,
        ROUNDS,
        passed,
    )
    return np.sort(passed[:found]).astype(np.int64)
