"""Walking the families of a range's long games as it is searched, and keeping the best relatives."""

import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from operator import add
from typing import NamedTuple

import numpy as np

from beggar.engine.exact import general
from beggar.engine.exact.dealing import as_text
from beggar.engine.families import family
from beggar.engine.search.engines import CPU
from beggar.engine.search.searcher import Find, Searcher
from beggar.game.cards import cut, write_deal
from beggar.game.rules import Setup
from beggar.game.seeds import SEED_LIMIT
from beggar.protocol.messages import MAX_RELATIVES, Relative
from beggar.work.kind import UnitFinds
from beggar.work.random_deals.walk_threshold import next_threshold

_LOOPS_WALKED = 4  # in a range
# Processor time is steady while other programs want the core, but Windows counts it in ticks of 16 ms.
_CORE_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
_thresholds: dict[Searcher, float] = {}  # each engine's outlives a unit, so that it settles only once


class Effort(NamedTuple):
    """Totals over the slices that a walker has searched."""

    seeds: int = 0
    thresholds: int = 0  # the walk's, once for each seed
    walks: int = 0
    walk_seconds: float = 0.0

    @property
    def mean_threshold(self) -> float:
        return self.thresholds / self.seeds


def search_and_walk(
    searcher: Searcher,
    seeds: range,
    threshold: int,
    walk: Callable[[list[Find]], None],
    first_threshold: int,
) -> tuple[list[Find], Effort]:
    """The finds of one slice. `walk` is given its loops, and its games that reach the walk's own threshold.

    That begins at `first_threshold`, and then follows the clock so that walks take their share of the time.
    """
    chosen = _thresholds.get(searcher, first_threshold)
    clock = _CORE_CLOCK if searcher.engine.kind == CPU else time.perf_counter  # a GPU's thread only waits
    least, began = round(chosen), clock()
    finds = searcher.search(seeds.start, len(seeds), min(least, threshold))
    searched = clock()
    walk(long_games := [find for find in finds if find.is_loop or find.cards >= least])
    walk_seconds = clock() - searched
    # From this slice's threshold, not the latest, or many threads would each correct the same error.
    _thresholds[searcher] = next_threshold(chosen, searched - began, walk_seconds)
    effort = Effort(len(seeds), len(seeds) * least, len(long_games), walk_seconds)
    return [find for find in finds if find.is_loop or find.cards >= threshold], effort


class FamilyWalker:
    """The `UnitWalker` of a range of random deals."""

    def __init__(
        self,
        setup: Setup,
        first_seed: int,
        finds: UnitFinds = (),
        relatives: tuple[Relative, ...] = (),
    ) -> None:
        """`finds` and `relatives` are from an earlier run."""
        self.effort = Effort()
        self._setup, self._first_seed = setup, first_seed
        walked = {each.offset for each in relatives}
        self._loops = {offset for offset, _, is_loop in finds if is_loop and offset in walked}
        self._best = relatives
        self._waiting: list[Relative] = []  # until the range before them has been searched
        self._lock = threading.Lock()
        self._walk_games([])  # compile now, rather than in a timed slice
        if not relatives:  # an outbox from version 0.1 holds none
            self.walk(finds)

    def search(self, searcher: Searcher, start: int, count: int, threshold: int) -> list[Find]:
        def walk(games: list[Find]) -> None:
            self.walk(tuple((seed - self._first_seed, cards, is_loop) for seed, cards, is_loop in games))

        finds, effort = search_and_walk(searcher, range(start, start + count), threshold, walk, threshold)
        with self._lock:
            self.effort = Effort(*map(add, self.effort, effort))
        return finds

    def walk(self, finds: UnitFinds) -> None:
        """Walk the families of these games, and of the first few loops that the range gives."""
        relatives = self._walk_loops([(offset, cards) for offset, cards, is_loop in finds if is_loop])
        if games := [(offset, cards) for offset, cards, is_loop in finds if not is_loop]:
            relatives += self._walk_games(games)
        with self._lock:
            self._waiting += relatives

    def relatives(self, searched: int) -> tuple[Relative, ...]:
        with self._lock:
            if due := [each for each in self._waiting if each.offset < searched]:
                self._waiting = [each for each in self._waiting if each.offset >= searched]
                distinct = {each.deal: each for each in (*due, *self._best)}.values()
                ranked = sorted(distinct, key=lambda each: (each.offset not in self._loops, -each.cards))
                self._best = tuple(ranked[:MAX_RELATIVES])
            return self._best

    def remote(self) -> Callable[[], "FamilyWalker"]:
        return partial(FamilyWalker, self._setup, self._first_seed, (), self._best)

    def haul(self) -> tuple[tuple[Relative, ...], set[int]]:
        return self.relatives(SEED_LIMIT), self._loops

    def take_in(self, haul: tuple[tuple[Relative, ...], set[int]]) -> None:
        relatives, loops = haul
        with self._lock:
            self._loops.update(sorted(loops)[: _LOOPS_WALKED - len(self._loops)])
            self._waiting += (each for each in relatives if each.offset not in loops - self._loops)

    def _walk_loops(self, loops: list[tuple[int, int]]) -> list[Relative]:
        relatives = []
        for offset, cards in loops:
            with self._lock:
                if len(self._loops) >= _LOOPS_WALKED:
                    break
                self._loops.add(offset)
            best = family.best_of(general.game_of(self._setup, self._first_seed + offset))
            if best.cards > cards:
                relatives.append(Relative(offset=offset, deal=write_deal(best.deal), cards=best.cards))
        return relatives

    def _walk_games(self, games: list[tuple[int, int]]) -> list[Relative]:
        games, best = sorted(games, key=lambda game: -game[1]), self._best
        offsets, lengths = [offset for offset, _ in games], [cards for _, cards in games]
        to_beat = best[-1].cards if len(best) == MAX_RELATIVES else 0
        cards, rows = family.longer_relatives(self._setup, self._first_seed, offsets, lengths, to_beat)
        return [
            Relative(
                offset=offsets[index],
                deal=write_deal(cut(as_text(rows[index]), self._setup.players)),
                cards=int(cards[index]),
            )
            for index in np.argsort(-cards)[:MAX_RELATIVES]
            if cards[index]
        ]
