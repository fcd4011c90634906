"""Following many games card by card, for their statistics. A batch holds a row of cards for each deal."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, Numbers, Seeds, deal_row, seeds_at
from beggar.engine.exact.general import classic_trick, knockout_trick
from beggar.engine.exact.table import (
    END,
    LEADER,
    UNDECIDED,
    WINNER,
    Table,
    holds,
    new_table,
    set_out,
)
from beggar.engine.jit.compiling import inline, kernel
from beggar.errors import InputError
from beggar.game.cards import Deck
from beggar.game.chance import INCREMENT, MULTIPLIER, SPREAD, Shuffler
from beggar.game.rules import KNOCKOUT, SHUFFLED, Setup

COMEBACK_MARKS = (25, 50, 75)
MAX_EXHAUSTIVE = 10**16  # times a deck's cards, it fits the integers of `_deal_in_order`
MAX_LIMIT = 10**6
BATCH = 2**14  # games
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


def seeded_rows(deck: Deck, start: int, offsets: ArrayLike) -> Cards:
    """The deal of each seed `start + offset`."""
    seeds = seeds_at(deck, start, offsets)
    rows = np.zeros((seeds.lows.size, deck.size), np.uint8)
    _deal_seeds(seeds, np.zeros_like(seeds.debts), rows)
    return rows


def distinct_rows(deck: Deck, first: int, count: int) -> Cards:
    """`count` of the deck's distinct deals, from number `first` on."""
    counts, rows = np.array(deck.counts, np.int64), np.zeros((count, deck.size), np.uint8)
    _deal_in_order(counts, deck.distinct_deals, first, counts.copy(), rows)
    return rows


def check_exhaustible(setup: Setup, most_deals: int) -> None:
    if setup.rules == SHUFFLED:
        raise InputError("an exhaustive run leaves nothing to chance, so it cannot take the shuffled rules")
    if (deals := setup.deck.distinct_deals) > most_deals:
        advice = ", or more on a cluster" if deals <= MAX_EXHAUSTIVE else ""
        raise InputError(
            f"this deck has {deals:.1e} deals, and at most {most_deals:.0e} can all be played{advice}"
        )


@inline
def _shuffle_won_pile(table: Table, laid: int, state: int) -> int:
    """The pile is already under the hand of the seat that leads next. Return the generator's new state."""
    hands, first = table.hands, table.marks[END + table.marks[LEADER]] - laid
    for last in range(laid - 1, 0, -1):
        state = state * MULTIPLIER + INCREMENT
        one, other = (
            np.uint32(first + last),
            np.uint32(first + (((state >> 32) & 0xFFFFFFFF) * (last + 1) >> 32)),
        )
        hands[one], hands[other] = hands[other], hands[one]
    return state


@inline
def _holding_most(sizes: Numbers) -> int:
    """The seats, as bits."""
    if sizes.size == 2:
        return int((sizes[0] >= sizes[1]) + 2 * (sizes[1] >= sizes[0]))
    most = seats = 0
    for seat in range(sizes.size):
        most = max(most, sizes[seat])
    for seat in range(sizes.size):
        seats |= (sizes[seat] == most) << seat
    return seats


@inline
def _is_paid_for(pile: Cards, laid: int) -> bool:
    """Whether the pile ends in a court card and the whole of its debt."""
    court = laid - 1
    while court and not pile[court]:
        court -= 1
    return bool(0 < pile[court] == laid - 1 - court)


class _Watch(NamedTuple):
    """Scratch space for following a game card by card."""

    laid_by: Cards  # the seat that laid each card of the trick
    sizes: Numbers  # of the hands
    most: Cards  # the seats that hold most, at the deal and after each card up to the limit


@inline
def _watch_game(table: Table, knockout: bool, shuffled: bool, state: int, watch: _Watch) -> tuple[int, int]:
    """Let the general engine play to the end or the limit, and fill `most`. Return the cards and tricks."""
    (laid_by, sizes, most), marks, limit = watch, table.marks, watch.most.size - 1
    for seat in range(sizes.size):
        sizes[seat] = holds(table, seat)
    most[0] = _holding_most(sizes)
    cards = tricks = 0
    while marks[WINNER] == UNDECIDED and cards < limit:
        laid = knockout_trick(table, laid_by) if knockout else classic_trick(table, laid_by)
        tricks += 1
        for card in range(min(laid, limit - cards)):
            sizes[laid_by[np.uint32(card)]] -= 1
            most[np.uint32(cards + card + 1)] = _holding_most(sizes)
        if cards + laid > limit:
            marks[WINNER] = UNDECIDED
            return limit, tricks
        cards += laid
        if marks[WINNER] == UNDECIDED:
            sizes[marks[LEADER]] += laid
            state = _shuffle_won_pile(table, laid, state) if shuffled else state
        elif not knockout and _is_paid_for(table.pile, laid):
            sizes[marks[WINNER] - 1] += laid
        most[np.uint32(cards)] = _holding_most(sizes)
    return cards, tricks


@kernel
def _play_rows(
    rows: Cards, table: Table, knockout: bool, shuffled: bool, state: int, watch: _Watch, out: Records
) -> None:
    most = watch.most
    for index in range(len(rows)):
        set_out(table, rows[index])
        cards, tricks = _watch_game(table, knockout, shuffled, state + index * SPREAD, watch)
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
    """Consecutive games of a study."""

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
        if self.games is None and self.coin_flip:
            raise InputError("an exhaustive run leaves nothing to chance, so it cannot toss a coin")
        if self.games is None:
            check_exhaustible(self.setup, MAX_EXHAUSTIVE)
        if not 1 <= self.size <= 2**62:
            raise InputError("a study has from 1 to 2^62 games")

    @property
    def size(self) -> int:
        return self.setup.deck.distinct_deals if self.games is None else self.games

    def seed_of(self, number: int) -> int:
        return (self.seed << 64) + number

    def firsts(self, played: int = 0) -> range:
        """The number of the first game of each batch that is left after `played` games."""
        return range(played, self.size, BATCH)

    def records(self, first: int) -> Records:
        return self.batch(first).records

    def batch(self, first: int) -> Batch:
        count = min(BATCH, self.size - first)
        setup, records = self.setup, np.zeros(count, RECORD)
        if self.games is None:
            rows = distinct_rows(setup.deck, first, count)
        else:
            rows = seeded_rows(setup.deck, self.seed_of(first), np.arange(count))
        table, state = new_table(setup.players), Shuffler(self.seed_of(first)).signed_state
        sizes, most = np.zeros(setup.players, np.int64), np.zeros(self.limit + 1, np.uint8)
        watch = _Watch(np.zeros_like(table.pile), sizes, most)
        _play_rows(rows, table, setup.rules == KNOCKOUT, setup.rules == SHUFFLED, state, watch, records)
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
