"""Playing many games card by card, for their statistics. A batch holds a row of cards for each deal."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from beggar.engine import general
from beggar.engine.compiling import inline, kernel
from beggar.engine.dealing import Cards, Numbers, Seeds, deal_row, seeds_at
from beggar.engine.table import (
    LEADER,
    NEXT,
    UNDECIDED,
    WINNER,
    Table,
    holds,
    knock_out,
    new_table,
    pick_up,
    set_out,
    take_turn,
)
from beggar.errors import InputError
from beggar.game.chance import INCREMENT, MULTIPLIER, SPREAD, Shuffler
from beggar.game.rules import KNOCKOUT, SHUFFLED, Setup

COMEBACK_MARKS = (25, 50, 75)
MAX_EXHAUSTIVE = 10**11
MAX_LIMIT = 10**6
_BATCH = 2**14
RECORD = np.dtype(
    [(name, np.int32) for name in ("cards", "tricks", "winner", "leader_changes")]  # a winner of 0: the limit
    + [("comebacks", np.uint8, len(COMEBACK_MARKS)), ("is_loop", np.bool_)]
)
Records = NDArray[np.void]


@kernel
def _deal_seeds(seeds: Seeds, places: Cards, rows: Cards) -> None:
    for index in range(len(rows)):
        deal_row(seeds, index, places, rows[index])


@kernel
def _deal_in_order(counts: Numbers, deals: int, first: int, left: Numbers, rows: Cards) -> None:
    """The deck's distinct deals, from number `first` on."""
    for index in range(len(rows)):
        number, ways = first + index, deals
        for card in range(counts.size):
            left[card] = counts[card]
        for place in range(rows.shape[1]):
            for card in range(counts.size):
                beginning_so = ways * left[card] // (rows.shape[1] - place)
                if number < beginning_so:
                    rows[index, place], ways = card, beginning_so
                    left[card] -= 1
                    break
                number -= beginning_so


@inline
def _shuffle(pile: Cards, laid: int, state: int) -> int:
    for last in range(laid - 1, 0, -1):
        state = state * MULTIPLIER + INCREMENT
        one, other = np.uint8(last), np.uint8(((state >> 32) & 0xFFFFFFFF) * (last + 1) >> 32)
        pile[one], pile[other] = pile[other], pile[one]
    return state


@inline
def _holding_most(table: Table) -> int:
    """The seats, as bits."""
    if table.players == 2:
        return (holds(table, 0) >= holds(table, 1)) + 2 * (holds(table, 1) >= holds(table, 0))
    most = seats = 0
    for seat in range(table.players):
        most = max(most, holds(table, seat))
    for seat in range(table.players):
        seats |= (holds(table, seat) == most) << seat
    return seats


@inline
def _play(table: Table, knockout: bool, shuffled: bool, state: int, most: Cards) -> tuple[int, int]:
    """Return the cards and tricks. `most` takes the seats that hold most after each card, up to the limit."""
    marks = table.marks
    turn = owner = marks[LEADER]
    cards = tricks = debt = laid = 0
    most[0] = _holding_most(table)
    while marks[WINNER] == UNDECIDED and cards + 1 < most.size:
        layer, card = turn, take_turn(table, turn, laid, 0)[1]
        cards, tricks, laid = cards + 1, tricks + (laid == 0), laid + 1
        is_out = knockout and not holds(table, layer)
        is_over = is_out and knock_out(table, layer)
        if card or debt <= 1 or is_out:
            turn = marks[np.uint8(NEXT + layer)]
        if card:
            owner, debt = layer, card
        elif debt:
            debt -= 1
            if not debt and not is_over and (holds(table, owner) or not knockout):
                state = _shuffle(table.pile, laid, state) if shuffled else state
                pick_up(table, owner, laid)
                turn, laid = owner, 0
                if not knockout and not holds(table, layer):
                    marks[WINNER] = owner + 1
        if not knockout and not holds(table, turn):
            marks[WINNER] = 2 - turn
        most[np.uint32(cards)] = _holding_most(table)
    return cards, tricks


@kernel
def _play_rows(
    rows: Cards, table: Table, knockout: bool, shuffled: bool, state: int, most: Cards, out: Records
) -> None:
    for index in range(len(rows)):
        set_out(table, rows[index])
        cards, tricks = _play(table, knockout, shuffled, state + index * SPREAD, most)
        record, winner = out[index], max(0, table.marks[WINNER])
        ahead = changes = 0
        for card in range(1, cards + 1):
            seats = int(np.int64(most[np.uint32(card)]))
            now_ahead = seats if seats & (seats - 1) == 0 else ahead
            changes += (now_ahead != ahead) & (ahead != 0)
            ahead = now_ahead
        record["cards"], record["tricks"], record["winner"], record["leader_changes"] = (
            cards,
            tricks,
            winner,
            changes,
        )
        for mark in range(len(COMEBACK_MARKS)):
            record["comebacks"][mark] = (
                winner and not most[cards * COMEBACK_MARKS[mark] // 100] >> (winner - 1) & 1
            )


class Batch(NamedTuple):
    first: int  # the number of its first game in the study
    rows: Cards
    records: Records
    starters: Numbers  # the seat, from 1, that held the first hand


@dataclass(frozen=True)
class Study:
    """Game `n` is that of the seed `seed * 2**64 + n`, so the figures depend on nothing else."""

    setup: Setup
    games: int | None  # None for every distinct deal
    seed: int = 0
    limit: int = 10_000
    coin_flip: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**64:
            raise InputError("a study's seed runs from 0 to 2^64 - 1")
        if not 1 <= self.limit <= MAX_LIMIT:
            raise InputError(f"the move limit runs from 1 to {MAX_LIMIT:,}")
        if self.games is None and (self.setup.rules == SHUFFLED or self.coin_flip):
            raise InputError("an exhaustive study leaves nothing to chance: no shuffled rules, and no coin")
        if self.games is None and self.size > MAX_EXHAUSTIVE:
            raise InputError(
                f"this deck has {self.size:.1e} deals, and at most {MAX_EXHAUSTIVE:.0e} can all be played"
            )
        if not 1 <= self.size <= 2**62:
            raise InputError("a study has from 1 to 2^62 games")

    @property
    def size(self) -> int:
        return self.setup.deck.distinct_deals if self.games is None else self.games

    def seed_of(self, number: int) -> int:
        return (self.seed << 64) + number

    def _batch(self, first: int) -> Batch:
        setup, count = self.setup, min(_BATCH, self.size - first)
        rows, records = np.zeros((count, setup.deck.size), np.uint8), np.zeros(count, RECORD)
        if self.games is None:
            counts = np.array(setup.deck.counts, np.int64)
            _deal_in_order(counts, self.size, first, counts.copy(), rows)
        else:
            seeds = seeds_at(setup.deck, self.seed_of(first), np.arange(count))
            _deal_seeds(seeds, np.zeros_like(seeds.debts), rows)
        state, most = Shuffler(self.seed_of(first)).signed_state, np.zeros(self.limit + 1, np.uint8)
        _play_rows(
            rows,
            new_table(setup.players),
            setup.rules == KNOCKOUT,
            setup.rules == SHUFFLED,
            state,
            most,
            records,
        )
        unfinished = records["winner"] == 0
        if setup.rules != SHUFFLED and unfinished.any():
            records["is_loop"][unfinished] = (
                general.play_rows(setup, rows[unfinished])["winner"] == general.LOOP
            )
        shifts = np.zeros(count, np.int64)
        if self.coin_flip:  # the deal begins at whichever seat the coin picks
            shifts = np.random.default_rng([self.seed, first]).integers(setup.players, size=count)
            records["winner"] = np.where(unfinished, 0, (records["winner"] - 1 + shifts) % setup.players + 1)
        return Batch(first, rows, records, shifts + 1)

    def batches(self, cores: int) -> Iterator[Batch]:
        """In order, with only a few in memory at a time."""
        with ThreadPoolExecutor(cores) as threads:
            pending: deque[Future[Batch]] = deque()
            for first in range(0, self.size, _BATCH):
                pending.append(threads.submit(self._batch, first))
                if len(pending) > 2 * cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
