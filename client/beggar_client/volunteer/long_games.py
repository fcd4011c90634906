"""The long games that this machine has found, which it keeps from run to run."""

import time
from collections.abc import Iterable
from contextlib import suppress
from heapq import nlargest
from pathlib import Path
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from beggar.game.cards import write_deal
from beggar.game.seeds import deal_of
from beggar.work.kind import FinishedGame
from beggar.work.kinds import kind_of
from beggar_client.settings.own_files import write_own
from beggar_client.volunteer.held_unit import HeldUnit

SECONDS_PER_POINT = 5.0
_FILE = "long-games.json"
_LONGEST_KEPT, _POINTS_KEPT, _SETUPS_KEPT = 20, 300, 50


class LongGame(BaseModel):
    seed: str  # its own, or that of the game whose family led to it
    deal: str
    rules: str
    cards: int
    found: float


class Haul(BaseModel):
    """The games of one setup."""

    longest: list[LongGame] = Field(default_factory=list)  # one for each seed, the longest first
    points: list[int] = Field(default_factory=list)  # the most cards in each of the latest few seconds


class _Saved(BaseModel):
    hauls: dict[str, Haul] = Field(default_factory=dict)  # by setup, the latest searched last


class LongGames:
    def __init__(self, seat: Path) -> None:
        self.best_of_run: LongGame | None = None
        self._path = seat / _FILE
        self._seen: WeakKeyDictionary[HeldUnit, set[FinishedGame]] = WeakKeyDictionary()
        self._point_ends = 0.0
        self._saved = _Saved()
        with suppress(OSError, ValueError):  # the project has the best of them too
            self._saved = _Saved.model_validate_json(self._path.read_bytes())

    @property
    def hauls(self) -> dict[str, Haul]:
        return self._saved.hauls

    def note(self, units: Iterable[HeldUnit]) -> None:
        """Take in what these have found since they were last noted."""
        for held in units:
            progress = held.progress  # search threads replace it
            games = kind_of(held.unit).finished_games(progress.finds, progress.relatives)
            seen, self._seen[held] = self._seen.get(held, set()), games
            if games := games - seen:
                self._add(held, sorted(games, reverse=True))

    def _add(self, held: HeldUnit, games: list[FinishedGame]) -> None:
        """`games` come longest first."""
        setup = held.unit.setup
        haul = self.hauls[str(setup)] = self.hauls.pop(str(setup), Haul())
        if len(self.hauls) > _SETUPS_KEPT:
            del self.hauls[next(iter(self.hauls))]
        if time.monotonic() >= self._point_ends or not haul.points:
            self._point_ends = time.monotonic() + SECONDS_PER_POINT
            haul.points = [*haul.points[1 - _POINTS_KEPT :], 0]
        haul.points[-1] = max(haul.points[-1], games[0][0])
        for cards, offset, relative in games:
            is_best = not self.best_of_run or cards > self.best_of_run.cards
            if not is_best and len(haul.longest) >= _LONGEST_KEPT and cards <= haul.longest[-1].cards:
                break
            seed = held.unit.first_seed + offset
            deal = relative or write_deal(deal_of(setup, seed))
            game = LongGame(seed=str(seed), deal=deal, rules=setup.rules, cards=cards, found=time.time())
            self.best_of_run = game if is_best else self.best_of_run
            if not any(
                each.deal == deal or (each.seed == game.seed and each.cards >= cards) for each in haul.longest
            ):
                others = [each for each in haul.longest if each.seed != game.seed]
                haul.longest = nlargest(_LONGEST_KEPT, [*others, game], key=lambda each: each.cards)

    def save(self) -> None:
        if self.best_of_run:
            with suppress(OSError):  # the outbox tells of a full disk
                write_own(self._path, self._saved.model_dump_json().encode())
