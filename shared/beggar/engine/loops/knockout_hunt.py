"""A hunt for endless `knockout` deals.

Such a game soon comes down to two players, who then play as under `classic` unless a hand is ever empty.
So a `classic` hunt supplies cycles, and each round walks a few of them backwards, bringing players back in.
"""

from collections.abc import Generator, Iterable, Sequence
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.loops.hunt import DEALS_PER_BATCH, SMALL_DECK_DEALS, EvenCycle, Hunt
from beggar.engine.search.crew import Crew
from beggar.errors import BeggarError
from beggar.game import reference
from beggar.game.cards import Deal, read_deal, write_deal
from beggar.game.outcome import Game
from beggar.game.records import publisher_of
from beggar.game.rules import KNOCKOUT, Setup
from beggar.game.seeds import deal_of

CYCLE_BUDGET = 30_000_000  # steps; most cycles of the standard deck need fewer for up to five players
_CYCLES_PER_ROUND = {2: 256, 3: 256, 4: 64, 5: 16}  # by players, as each makes a walk ten times as long
_FEWEST_PER_ROUND = 4


def _with_two_left(deal: Deal) -> Deal | None:
    """The first position of a deal's game that a `classic` hunt can breed from, if there is one."""
    table = reference.CardTable(deal, KNOCKOUT)
    for _ in range(reference.play(deal, KNOCKOUT).tricks):
        if len(table.position()) == 2:
            return table.position()
        table.play_trick()
    return None


def _as_find(game: Game, even_deals: int, complete: bool) -> EvenCycle:
    return EvenCycle(game, even_deals, publisher_of(game), complete)


def _walk(players: int, deal: str) -> tuple[bool, EvenCycle | None]:
    """Whether a deal loops under `knockout`, and the find, if the walk of its cycle meets an even deal."""
    loop = reference.play(read_deal(deal), KNOCKOUT)
    walked = family.walk(loop, CYCLE_BUDGET, players) if loop.is_loop else None
    if not (walked and walked.best):
        return loop.is_loop, None
    game = reference.play(walked.best.deal, KNOCKOUT)
    if not game.is_loop or game.family != loop.family:
        raise BeggarError(f"the engine and the reference player disagree about {write_deal(game.deal)}")
    return True, _as_find(game, max(walked.even_deals, 1), walked.complete)


class KnockoutHunt:
    """A hunt for `knockout` loops, used as a `Hunt` is. A start may have fewer hands than the setup."""

    def __init__(self, setup: Setup, seed: int, starts: Sequence[Deal] = ()) -> None:
        self.setup, self.deck, self.seed, self.starts = setup, setup.deck, seed, list(starts)
        self.rounds = 0
        self.full: dict[str, None] = {}  # the names of the cycles walked; the reference player proved each
        self.even: list[EvenCycle] = []
        self._waiting: dict[str, str] = {}  # a deal that enters each cycle still to be walked, by its name
        self._supplier = Hunt(self.deck, seed, list(filter(None, map(_with_two_left, starts))))
        self._queue_games(reference.play(deal, KNOCKOUT) for deal in starts)

    @property
    def mutants(self) -> int:
        return self._supplier.mutants

    def saved(self) -> dict[str, Any]:
        """Between rounds, all that `restore` needs to go on as if never stopped. It is fit for JSON."""
        return {
            "rounds": self.rounds,
            "full": list(self.full),
            "even": [[write_deal(find.game.deal), find.even_deals, find.complete] for find in self.even],
            "waiting": self._waiting,
            "supplier": self._supplier.saved(),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self.rounds, self.full = int(saved["rounds"]), dict.fromkeys(saved["full"])
        self._waiting = dict(saved["waiting"])
        self._supplier.seed = self.seed
        self._supplier.restore(saved["supplier"])
        for deal, even_deals, complete in saved["even"]:
            self.even.append(_as_find(reference.play(read_deal(deal), KNOCKOUT), even_deals, complete))

    def example(self) -> None:
        """No walk measures how near it comes to an even deal, as it leaves out whatever cannot reach one."""

    def compile(self) -> None:
        """Load or compile the kernels, so that no round waits for them."""
        self._supplier.compile()
        _walk(2, "--J-/J-")

    def _queue(self, name: str, deal: str) -> None:
        if name not in self.full:
            self._waiting.setdefault(name, deal)

    def _queue_games(self, games: Iterable[Game]) -> None:
        for game in games:
            if game.is_loop and len("".join(game.deal)) == self.deck.size:
                self._queue(game.family, write_deal(game.deal))

    def _deal_at_random(self) -> None:
        """Only this meets the cycles in which three or more stay in. It takes one for each length."""
        start = int(Random(f"{self.seed} {self.rounds} {KNOCKOUT}").random() * 2**53)
        lengths = general.play_seeds(self.setup, start, np.arange(DEALS_PER_BATCH))["cycle_cards"]
        offsets = [offset for offset in np.unique(lengths, return_index=True)[1].tolist() if lengths[offset]]
        self._queue_games(reference.play(deal_of(self.setup, start + offset), KNOCKOUT) for offset in offsets)

    def run(self, crew: Crew) -> Generator[list[EvenCycle], None, None]:
        """Play rounds for as long as they are asked for, and yield the finds of each."""
        supply, count = self._supplier.run(crew), _CYCLES_PER_ROUND.get(self.setup.players, _FEWEST_PER_ROUND)
        while True:
            if len(self._waiting) < count:
                supplied = len(self._supplier.full)
                next(supply)
                for name in islice(self._supplier.full, supplied, None):
                    self._queue(name, name)
                if self.deck.distinct_deals <= SMALL_DECK_DEALS:
                    self._deal_at_random()
            names, known = list(islice(self._waiting, count)), len(self.even)
            walks = crew.map(partial(_walk, self.setup.players), [self._waiting.pop(name) for name in names])
            for name, (is_loop, find) in zip(names, walks, strict=True):
                if is_loop:
                    self.full[name] = None
                if find:
                    self.even.append(find)
            self.rounds += 1
            yield self.even[known:]


def new_hunt(setup: Setup, seed: int, starts: Sequence[Deal] = ()) -> Hunt | KnockoutHunt:
    return KnockoutHunt(setup, seed, starts) if setup.rules == KNOCKOUT else Hunt(setup.deck, seed, starts)
