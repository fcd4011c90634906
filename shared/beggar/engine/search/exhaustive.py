"""Searching a small deck by playing each of its even deals once."""

from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import Cards, as_debts, as_text
from beggar.engine.exact.study import BATCH, check_exhaustible, distinct_rows
from beggar.engine.search.crew import Crew
from beggar.engine.search.wanted import Wanted
from beggar.game.cards import Deal, cut
from beggar.game.outcome import Game
from beggar.game.rules import MAX_TRICKS, Setup, UndecidedError

LONGEST_KEPT = 10


class PlayedRows(NamedTuple):
    """Even deals, each as a row of cards, and how each one ends."""

    rows: Cards
    outcomes: general.Outcomes

    @classmethod
    def of(cls, setup: Setup, deals: Iterable[Deal]) -> "PlayedRows":
        rows = np.array([as_debts("".join(deal)) for deal in deals], np.uint8).reshape(-1, setup.deck.size)
        return cls(rows, general.play_rows(setup, rows))

    @classmethod
    def joined(cls, parts: Iterable["PlayedRows"]) -> "PlayedRows":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def games(self, setup: Setup) -> list[Game]:
        return [general.play_even_deal(cut(as_text(row), setup.players), setup.rules) for row in self.rows]


class Step(NamedTuple):
    """Some more of an exhaustive search."""

    searched: int  # deals, in this step and those before it
    finds: PlayedRows
    longest: PlayedRows  # of the games so far that end, longest first


def _longest(rows: Cards, outcomes: general.Outcomes) -> PlayedRows:
    """The longest games that end. Ties go to the most tricks, and then to the earlier row."""
    cards = np.where(outcomes["winner"] == general.LOOP, 0, outcomes["cards"])
    least = np.sort(cards)[-LONGEST_KEPT] if cards.size > LONGEST_KEPT else 0
    places = np.flatnonzero(cards >= max(least, 1))  # as sorting them all by two keys is slow
    places = places[np.lexsort((-outcomes["tricks"][places], -cards[places]))][:LONGEST_KEPT]
    return PlayedRows(rows[places], outcomes[places])


def _play(setup: Setup, wanted: Wanted, first: int) -> Step:
    rows = distinct_rows(setup.deck, first, min(BATCH, setup.deck.distinct_deals - first))
    outcomes = general.play_rows(setup, rows)
    if (outcomes["tricks"] > MAX_TRICKS).any():
        raise UndecidedError(f"a game of {setup}")
    kept = wanted.among(outcomes)
    return Step(first + len(rows), PlayedRows(rows[kept], outcomes[kept]), _longest(rows, outcomes))


def _merged(neighbours: Iterable[Step]) -> Step:
    searched, finds, longest = zip(*neighbours, strict=True)
    return Step(searched[-1], PlayedRows.joined(finds), _longest(*PlayedRows.joined(longest)))


def steps(
    setup: Setup, wanted: Wanted, crew: Crew, searched: int = 0, longest: PlayedRows | None = None
) -> Generator[Step, None, None]:
    """The deals come in one order on any crew. The last two arguments resume a search."""
    check_exhaustible(setup, crew.most_deals)
    longest, firsts = longest or PlayedRows.of(setup, ()), range(searched, setup.deck.distinct_deals, BATCH)
    with closing(crew.map(partial(_play, setup, wanted), firsts, _merged)) as played:
        for step in played:
            longest = _longest(*PlayedRows.joined([longest, step.longest]))
            yield step._replace(longest=longest)
