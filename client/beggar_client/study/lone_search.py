"""A search with no coordinator."""

import logging
import secrets
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.gpus import gpu_searchers
from beggar.engine.search.sweep import sweep
from beggar.engine.search.wanted import Wanted
from beggar.errors import InputError
from beggar.game.outcome import Game
from beggar.game.rules import CLASSIC, Setup
from beggar.game.seeds import SEED_LIMIT, check_range
from beggar.text import counted
from beggar_client.study.journal import Fields, Journal, Progress

log = logging.getLogger(__name__)

_ENDLESS = 2**62
_CHECKPOINT_SECONDS = 2.0


@dataclass(frozen=True)
class Found:
    game: Game
    seed: int  # the game's own, or that of the game whose family it is from

    def as_json(self) -> Fields:
        return self.game.as_json() | ({} if self.game.seed is not None else {"relative_of": str(self.seed)})


class LoneSearch:
    """With no start it takes a random one, and with no count it goes on until it is interrupted."""

    def __init__(
        self,
        setup: Setup,
        start: int | None,
        count: int | None,
        wanted: Wanted,
        families: bool,
        journal: Journal | None,
        device: str,
    ) -> None:
        if families and setup.rules != CLASSIC:
            raise InputError("--families needs classic rules")
        check_range(start or 0, 1 if count is None else count)
        self._setup, self._wanted, self._families, self._journal = setup, wanted, families, journal
        self._game = {"rules": setup.rules, "players": setup.players, "deck": setup.deck.name}
        self._search = self._game | {"min_cards": wanted.cards, "families": families}
        if wanted.tricks:
            self._search["min_tricks"] = wanted.tricks
        count = _ENDLESS if count is None else count
        fresh = secrets.randbelow(SEED_LIMIT - count + 1) if start is None else start
        self.start, searched, self._finds = (journal and journal.resume(self._search, start)) or Progress(
            fresh
        )
        self.count = min(count, SEED_LIMIT - self.start)
        self.resumed = self.searched = min(searched, self.count)
        if journal and searched <= self.count and (lost := self._finds - len(self.earlier())) > 0:
            advice = "delete its .progress file to search again"
            log.warning(
                "%s no longer has %s of this search: %s.", journal.path, counted(lost, "find"), advice
            )
        self.seconds = 0.0
        self.gpus = [wanted.narrow(gpu) for gpu in gpu_searchers(setup, device)]
        self._device, self.searcher = device, wanted.narrow(best_searcher(setup))
        self._find(0)  # so that no compiling is left for the timed part

    @property
    def engines(self) -> str:
        on_cores = [self.searcher.name] * (self._device != "cuda")
        return " and ".join(on_cores + [gpu.name for gpu in self.gpus])

    def earlier(self) -> list[Fields]:
        """What this search found before it was interrupted."""

        def seed_of(game: Fields) -> int:
            return int(game.get("seed") or game.get("relative_of") or -1)

        def is_wanted(game: Fields) -> bool:
            is_long = game["cards"] >= self._wanted.cards and game["tricks"] >= self._wanted.tricks
            return is_long or not game["winner"]

        games = self._journal.games() if self._journal else ()
        ours = [
            game
            for game in games
            if self._game.items() <= game.items() and self.start <= seed_of(game) < self.start + self.resumed
        ]
        seeds = {seed_of(game) for game in ours if "seed" in game and is_wanted(game)}
        kept = (game for game in ours if seed_of(game) in seeds and (self._families or "seed" in game))
        return sorted(kept, key=seed_of)

    def _find(self, seed: int) -> list[Found]:
        game = general.game_of(self._setup, seed)
        best = family.walk(game).best if self._families else None
        return (
            [Found(game, seed), Found(best, seed)]
            if best and best.cards > game.cards
            else [Found(game, seed)]
        )

    def _checkpoint(self) -> None:
        if self._journal:
            self._journal.note_progress(self._search, Progress(self.start, self.searched, self._finds))

    def run(self, cores: int, on_find: Callable[[Found], None]) -> Generator[int, None, None]:
        """Yield the number of seeds searched, as it grows."""
        began = checkpointed = time.perf_counter()
        steps = sweep(
            self.searcher,
            self.start + self.resumed,
            self.count - self.resumed,
            self._wanted.threshold,
            cores,
            self.gpus,
            self._device,
        )
        try:
            for searched, finds in steps:
                written = 0
                for found in (found for find in finds for found in self._find(find.seed)):
                    if self._journal:
                        self._journal.add(found.as_json())
                    on_find(found)
                    written += 1
                self.searched, self._finds = self.resumed + searched, self._finds + written
                self.seconds = time.perf_counter() - began
                if time.perf_counter() - checkpointed > _CHECKPOINT_SECONDS:
                    self._checkpoint()
                    checkpointed = time.perf_counter()
                yield self.searched
        finally:
            steps.close()
            if self.searched > self.resumed:
                self._checkpoint()
