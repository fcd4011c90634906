"""The general engine: a compiled player for any deck and rule set, which finishes a game or proves a loop."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from beggar.engine.exact.dealing import Cards, Seeds, as_debts, deal_row, seeds_at
from beggar.engine.exact.table import (
    CARDS,
    LEADER,
    NEXT,
    TOP,
    TRICKS,
    UNDECIDED,
    WINNER,
    Table,
    holds,
    knock_out,
    new_table,
    pick_up,
    position,
    set_out,
    take_turn,
)
from beggar.engine.jit.compiling import inline, kernel
from beggar.game import reference
from beggar.game.cards import Deal, write_deal
from beggar.game.outcome import Game
from beggar.game.rules import KNOCKOUT, MAX_DECK, MAX_TRICKS, Setup, UndecidedError
from beggar.game.seeds import deal_of

LOOP = 0  # in place of a winner
OUTCOME = np.dtype(
    [(name, np.int64) for name in ("cards", "tricks", "winner", "cycle_cards", "cycle_tricks")]
)
Outcomes = NDArray[np.void]

_TRICKS_BEFORE_PROOF = 1024  # looking for a loop triples the cost, and few games last this long


@inline
def classic_trick(table: Table, laid_by: Cards | None) -> int:
    """Return the cards laid. A game's last trick is taken back, which leaves the position of its family."""
    turn, tops = table.marks[LEADER], (table.marks[TOP], table.marks[TOP + 1])
    debt = laid = 0
    while holds(table, turn):
        count, card = take_turn(table, turn, laid, debt, laid_by)
        laid += count
        if card or not debt:
            turn, debt = 1 - turn, card
        elif holds(table, turn):
            pick_up(table, 1 - turn, laid)
            return laid
    table.marks[WINNER] = 2 - turn
    table.marks[TOP], table.marks[TOP + 1] = tops
    return laid


@inline
def knockout_trick(table: Table, laid_by: Cards | None) -> int:
    """Return the cards laid."""
    turn = owner = table.marks[LEADER]
    debt = laid = 0
    while True:
        count, card = take_turn(table, turn, laid, debt, laid_by)
        laid += count
        if not holds(table, turn) and knock_out(table, turn):
            return laid
        if card:
            owner, debt = turn, card
        elif debt:
            debt -= count
            if debt == 0 and holds(table, owner):
                pick_up(table, owner, laid)
                return laid
        turn = table.marks[NEXT + turn]


@kernel
def _play(table: Table, knockout: bool, tricks: int) -> None:
    """Play this many tricks more, or until someone wins."""
    for _ in range(tricks):
        table.marks[CARDS] += knockout_trick(table, None) if knockout else classic_trick(table, None)
        table.marks[TRICKS] += 1
        if table.marks[WINNER] != UNDECIDED:
            return


@kernel
def _same_hands(one: Table, other: Table, swapped: int) -> bool:
    """`swapped` is 1 to compare two players' hands crosswise."""
    for seat in range(one.players):
        if holds(one, seat) != holds(other, seat ^ swapped):
            return False
        top, other_top = one.marks[TOP + seat], other.marks[TOP + (seat ^ swapped)]
        for card in range(holds(one, seat)):
            if one.hands[top + card] != other.hands[other_top + card]:
                return False
    return True


@inline
def _same_position(one: Table, other: Table) -> bool:
    turned = one.marks[LEADER] ^ other.marks[LEADER]
    return bool(turned == 0 and _same_hands(one, other, turned))


@inline
def _cycle_tricks(hare: Table, tortoise: Table, knockout: bool, row: Cards) -> int:
    """Play on by Brent's method, and return the length of the cycle; 0 if the game ends or is undecided."""
    set_out(tortoise, row)
    while hare.marks[TRICKS] < 2 * MAX_TRICKS:
        _play(tortoise, knockout, hare.marks[TRICKS] - tortoise.marks[TRICKS])
        for tricks in range(hare.marks[TRICKS]):
            _play(hare, knockout, 1)
            if hare.marks[WINNER] != UNDECIDED:
                return 0
            if _same_position(hare, tortoise):
                return tricks + 1
    return 0


@kernel
def _play_row(row: Cards, knockout: bool, table: Table, other: Table, out: Outcomes, index: int) -> None:
    outcome = out[index]
    set_out(table, row)
    _play(table, knockout, _TRICKS_BEFORE_PROOF)
    cycle = _cycle_tricks(table, other, knockout, row) if table.marks[WINNER] == UNDECIDED else 0
    if cycle:
        set_out(table, row)
        set_out(other, row)
        _play(table, knockout, cycle)
        while not _same_position(table, other):  # a cycle apart, they first meet where it begins
            _play(table, knockout, 1)
            _play(other, knockout, 1)
        table.marks[WINNER] = LOOP
        outcome["cycle_cards"] = table.marks[CARDS] - other.marks[CARDS]
        outcome["cycle_tricks"] = cycle
    outcome["cards"], outcome["tricks"] = table.marks[CARDS], table.marks[TRICKS]
    outcome["winner"] = table.marks[WINNER]


@kernel
def _play_seeds(
    seeds: Seeds, knockout: bool, table: Table, other: Table, places: Cards, row: Cards, out: Outcomes
) -> None:
    for index in range(out.size):
        deal_row(seeds, index, places, row)
        _play_row(row, knockout, table, other, out, index)


def play_seeds(setup: Setup, start: int, offsets: ArrayLike) -> Outcomes:
    """The OUTCOME of each seed `start + offset`."""
    seeds = seeds_at(setup.deck, start, offsets)
    outcomes = np.zeros(seeds.lows.size, OUTCOME)
    table, other = new_table(setup.players), new_table(setup.players)
    places, row = np.zeros_like(seeds.debts), np.zeros(setup.deck.size, np.uint8)
    _play_seeds(seeds, setup.rules == KNOCKOUT, table, other, places, row, outcomes)
    if (outcomes["tricks"] > MAX_TRICKS).any():
        raise UndecidedError(f"a game of {setup}")
    return outcomes


@kernel
def _play_rows(rows: Cards, knockout: bool, table: Table, other: Table, out: Outcomes) -> None:
    for index in range(out.size):
        _play_row(rows[index], knockout, table, other, out, index)


def play_rows(setup: Setup, rows: Cards) -> Outcomes:
    """The OUTCOME of each row of cards, cut into even hands."""
    outcomes = np.zeros(len(rows), OUTCOME)
    _play_rows(rows, setup.rules == KNOCKOUT, new_table(setup.players), new_table(setup.players), outcomes)
    return outcomes


@kernel
def _play_again(table: Table, row: Cards, tricks: int) -> None:
    """For a `knockout` game, whose last trick is not taken back."""
    set_out(table, row)
    _play(table, True, tricks)


def play_even_deal(deal: Deal, rules: str, seed: int | None = None) -> Game:
    """The game that the reference player gives, many times sooner."""
    row, table, outcomes = as_debts("".join(deal)), new_table(len(deal)), np.zeros(1, OUTCOME)
    if row.size > MAX_DECK:
        return reference.play(deal, rules, seed)
    _play_row(row, rules == KNOCKOUT, table, new_table(len(deal)), outcomes, 0)
    cards, tricks, winner, _, _ = outcomes[0].tolist()
    if winner in (LOOP, UNDECIDED):
        return reference.play(deal, rules, seed)
    if rules == KNOCKOUT:
        _play_again(table, row, tricks - 1)
    return Game(
        deal, rules, cards, tricks, winner, write_deal(tuple(filter(None, position(table)))), seed=seed
    )


def game_of(setup: Setup, seed: int) -> Game:
    return play_even_deal(deal_of(setup, seed), setup.rules, seed)
