"""Searching a small deck by playing each of its even deals once."""

from collections.abc import Generator, Iterable
from typing import NamedTuple

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, as_text
from beggar.engine.exact.study import check_exhaustible, distinct_rows, in_batches
from beggar.engine.search.wanted import Wanted
from beggar.game.cards import cut
from beggar.game.outcome import Game
from beggar.game.rules import MAX_TRICKS, Setup, UndecidedError

LONGEST_KEPT = 10


class Deals(NamedTuple):
    """Even deals, each as a row of cards, and how each one ends."""

    rows: Cards
    outcomes: general.Outcomes

    @classmethod
    def joined(cls, parts: Iterable["Deals"]) -> "Deals":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def games(self, setup: Setup) -> list[Game]:
        return [general.play_even_deal(cut(as_text(row), setup.players), setup.rules) for row in self.rows]


class Step(NamedTuple):
    searched: int  # deals, in this step and those before it
    finds: Deals
    longest: Deals  # of the games so far that end, longest first


def _longest(rows: Cards, outcomes: general.Outcomes) -> Deals:
    """Ties go to the most tricks, and then to the earlier row."""
    cards = np.where(outcomes["winner"] == general.LOOP, 0, outcomes["cards"])
    least = np.sort(cards)[-LONGEST_KEPT] if cards.size > LONGEST_KEPT else 0
    places = np.flatnonzero(cards >= max(least, 1))  # as sorting them all by two keys is slow
    places = places[np.lexsort((-outcomes["tricks"][places], -cards[places]))][:LONGEST_KEPT]
    return Deals(rows[places], outcomes[places])


def steps(setup: Setup, wanted: Wanted, cores: int) -> Generator[Step, None, None]:
    """The deals come in one order on any number of cores."""
    check_exhaustible(setup)

    def play(first: int, count: int) -> Step:
        rows = distinct_rows(setup.deck, first, count)
        outcomes = general.play_rows(setup, rows)
        if (outcomes["tricks"] > MAX_TRICKS).any():
            raise UndecidedError(f"a game of {setup}")
        kept = wanted.among(outcomes)
        return Step(first + count, Deals(rows[kept], outcomes[kept]), _longest(rows, outcomes))

    longest = Deals(np.zeros((0, setup.deck.size), np.uint8), np.zeros(0, general.OUTCOME))
    for step in in_batches(play, setup.deck.distinct_deals, cores):
        longest = _longest(*Deals.joined([longest, step.longest]))
        yield step._replace(longest=longest)
