"""A search with no coordinator."""

import logging
import secrets
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing

from beggar.engine.exact import general
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.crew import Crew
from beggar.engine.search.wanted import Wanted
from beggar.game.rules import Setup
from beggar.game.seeds import SEED_LIMIT, check_range
from beggar.text import counted
from beggar.work.random_deals.lone_walker import Found, LoneWalker
from beggar_client.study.checkpoints import checkpoints
from beggar_client.study.journal import Bookmark, Fields, Journal, seed_of

log = logging.getLogger(__name__)

_ENDLESS = 2**62


class LoneSearch:
    """A search of a range of seeds. With no start it takes a random one, and with no count it has no end."""

    def __init__(
        self,
        setup: Setup,
        start: int | None,
        count: int | None,
        wanted: Wanted,
        families: bool,
        journal: Journal | None,
        crew: Crew,
    ) -> None:
        check_range(start or 0, 1 if count is None else count)
        self._setup, self._wanted, self._journal = setup, wanted, journal
        self._walker = LoneWalker(setup, wanted) if families else None
        self._game = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.name}
        self._search = self._game | {"min_cards": wanted.cards, "families": families}
        if wanted.tricks:
            self._search["min_tricks"] = wanted.tricks
        count = _ENDLESS if count is None else count
        fresh = secrets.randbelow(SEED_LIMIT - count + 1) if start is None else start
        saved = (journal and journal.resume(self._search, start)) or Bookmark(fresh)
        self.start, self._finds = saved.start, saved.finds
        self.count = min(count, SEED_LIMIT - self.start)
        self.resumed = self.searched = min(saved.searched, self.count)
        self.best: Fields | None = None  # the longest game so far that ends
        if journal:
            self._take_up(journal, saved)
        self.seconds = 0.0
        sieved = Wanted() if families else wanted  # a game of too few tricks may have a relative with enough
        self.crew, self._searcher = crew, sieved.narrow(best_searcher(setup))
        crew.prepare(self._searcher)
        general.game_of(setup, 0)  # so that no compiling is left for the timed part

    def _is_wanted(self, game: Fields) -> bool:
        is_long = game["cards"] >= self._wanted.cards and game["tricks"] >= self._wanted.tricks
        return is_long or not game["winner"]

    def _is_find(self, game: Fields, seeds: int) -> bool:
        """Whether this search shows that game among its first `seeds`. A file may hold other searches too."""
        if not (self._game.items() <= game.items() and 0 <= seed_of(game) - self.start < seeds):
            return False
        if "seed" in game:
            return self._is_wanted(game)
        return self._walker is not None and (
            self._is_wanted(game) or self._is_wanted(general.game_of(self._setup, seed_of(game)).as_json())
        )

    def _take_up(self, journal: Journal, saved: Bookmark) -> None:
        if saved.best and 0 <= seed_of(saved.best) - self.start < self.count:
            self._keep_if_best(saved.best)
        lost = saved.finds
        for game in journal.games():
            if self._is_find(game, self.count):
                self._keep_if_best(game)
                if seed_of(game) < self.start + self.resumed:
                    lost -= 1
                else:
                    journal.skip(game)
        if lost > 0 and saved.searched <= self.count:
            advice = "delete its .progress file to search again"
            log.warning(
                "%s no longer has %s of this search: %s.", journal.path, counted(lost, "find"), advice
            )

    def written(self) -> Iterator[Fields]:
        """The finds that its file holds for the seeds searched so far, in this run or an earlier one."""
        games = self._journal.games() if self._journal else ()
        return (game for game in games if self._is_find(game, self.searched))

    def _keep_if_best(self, game: Fields) -> None:
        if game["winner"] and game["cards"] > (self.best["cards"] if self.best else 0):
            self.best = game

    def _games_of(self, seed: int) -> list[Found]:
        return (
            self._walker.games_of(seed) if self._walker else [Found(general.game_of(self._setup, seed), seed)]
        )

    def _checkpoint(self) -> None:
        if self._journal and self.searched > self.resumed:
            progress = Bookmark(self.start, self.searched, self._finds, self.best)
            self._journal.note_progress(self._search, progress)

    def run(self, on_find: Callable[[Found], None]) -> Generator[int, None, None]:
        """Yield the number of seeds searched, as it grows."""
        began = time.perf_counter()
        left = self.start + self.resumed, self.count - self.resumed
        steps = self.crew.sweep(self._searcher, *left, self._wanted.threshold, self._walker)
        with checkpoints(self._checkpoint) as checkpoint, closing(steps):
            for searched, finds in steps:
                written = 0
                for found in (found for find in finds for found in self._games_of(find.seed)):
                    self._keep_if_best(fields := found.as_json())
                    if found.is_shown:
                        if self._journal:
                            self._journal.add(fields)
                        on_find(found)
                        written += 1
                self.searched, self._finds = self.resumed + searched, self._finds + written
                self.seconds = time.perf_counter() - began
                checkpoint()
                yield self.searched
