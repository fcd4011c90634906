"""Walking families in a search with no coordinator, which shows every relative that is long enough."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.search.searcher import Find, Searcher
from beggar.engine.search.wanted import Wanted
from beggar.game.outcome import Game
from beggar.game.rules import Setup
from beggar.work.random_deals.relatives import search_and_walk

_SAMPLE = 2**14  # the walk's threshold settles near the longest of this many games
_BUDGET = 2_000_000  # steps for a game that is shown: enough to find again what a slice's walks did


@dataclass(frozen=True)
class Found:
    """A game that a lone search has met: a seed's own, or the longest of its family."""

    game: Game
    seed: int  # the game's own, or that of the game whose family it is from
    is_shown: bool = True  # if not, it matters only as the best so far

    @property
    def is_relative(self) -> bool:
        return self.game.seed is None

    def as_json(self) -> dict[str, Any]:
        return self.game.as_json() | ({"relative_of": str(self.seed)} if self.is_relative else {})


class LoneWalker:
    """A `Walker` that walks as many games as a volunteer does, however long a game must be to be shown."""

    def __init__(self, setup: Setup, wanted: Wanted) -> None:
        self._setup, self._wanted = setup, wanted
        self.best_cards = 0  # of the longest game met so far that ends
        sample = general.play_seeds(setup, 0, np.arange(_SAMPLE))
        self._first_threshold = int(sample["cards"][sample["winner"] != general.LOOP].max(initial=1))
        self._compiled()
        family.best_of(general.game_of(setup, 0))

    def search(self, searcher: Searcher, start: int, count: int, threshold: int) -> list[Find]:
        """The wanted games, and those whose family has a wanted or a best game."""
        promising: list[Find] = []
        finds, _ = search_and_walk(
            searcher,
            range(start, start + count),
            threshold,
            lambda games: promising.extend(self._promising(start, games)),
            self._first_threshold,
        )
        if self._wanted.tricks:
            outcomes = general.play_seeds(self._setup, start, [find.seed - start for find in finds])
            finds = [find for find, kept in zip(finds, self._wanted.among(outcomes), strict=True) if kept]
        return sorted({*finds, *promising})

    def remote(self) -> Callable[[], "LoneWalker"]:
        return self._compiled  # which takes a copy of this walker along

    def haul(self) -> None:
        """It keeps nothing: all that it learns is in the finds."""

    def take_in(self, haul: None) -> None: ...

    def games_of(self, seed: int) -> list[Found]:
        """The game of a seed that `search` gave, and then the longest of its family, if that is longer."""
        game = general.game_of(self._setup, seed)
        found, best = [Found(game, seed, self._is_wanted(game))], family.best_of(game, _BUDGET)
        if best.cards > game.cards:
            found.append(Found(best, seed, found[0].is_shown or self._is_wanted(best)))
        if not game.is_loop:
            self.best_cards = max(self.best_cards, found[-1].game.cards)
        return found

    def _compiled(self) -> "LoneWalker":
        """Load the walk's kernel, rather than in a timed slice."""
        self._promising(0, [])
        return self

    def _is_wanted(self, game: Game) -> bool:
        return game.is_loop or (game.cards >= self._wanted.cards and game.tricks >= self._wanted.tricks)

    def _promising(self, start: int, finds: list[Find]) -> list[Find]:
        games = sorted((find for find in finds if not find.is_loop), key=lambda find: -find.cards)
        offsets, lengths = [game.seed - start for game in games], [game.cards for game in games]
        to_beat = min(self._wanted.threshold - 1, self.best_cards)
        cards, rows = family.longer_relatives(self._setup, start, offsets, lengths, to_beat)
        grown = np.flatnonzero(cards)
        kept = grown[self._wanted.among(general.play_rows(self._setup, rows[grown]))].tolist()
        if (longest := np.maximum(cards, lengths)).max(initial=0) > self.best_cards:
            kept.append(longest.argmax())
        return [games[index] for index in kept]
