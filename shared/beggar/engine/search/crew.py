"""Where a lone command's work is done: on this machine's cores and GPUs, or on a cluster's."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from beggar.engine.search.engines import AUTO, uses_cores
from beggar.engine.search.searcher import Find, Searcher
from beggar.engine.search.sweep import sweep
from beggar.engine.search.walker import Walker

_Batch = TypeVar("_Batch")
_Played = TypeVar("_Played")
Sweep = Generator[tuple[int, list[Find]], None, None]


class Crew(Protocol):
    """A machine or a cluster. All give the same answers in the same order. Their work must pickle."""

    most_deals: int  # that it could play in an exhaustive run, in some days
    deadline: float  # by `time.perf_counter`; `sweep` and `map` end early at it

    @property
    def engines(self) -> str:
        """What it searches on, in words."""

    @property
    def workers(self) -> str:
        """The machines that are working, in words; empty for this one."""

    def as_json(self) -> dict[str, Any]:
        """The same, for a report."""

    def prepare(self, searcher: Searcher) -> None:
        """Load and test the engines that will stand in for this searcher."""

    def sweep(
        self, searcher: Searcher, start: int, count: int, threshold: int, walker: Walker | None = None
    ) -> Sweep:
        """Search one range. Yield the number of seeds searched so far and their new finds, in order."""

    def map(
        self,
        play: Callable[[_Batch], _Played],
        batches: Sequence[_Batch],
        merge: Callable[[Iterable[_Played]], _Played] | None = None,
    ) -> Generator[_Played, None, None]:
        """Play each batch, with only a few in memory. It may `merge` the results of neighbours into one."""


class LocalCrew:
    """The `Crew` of this machine."""

    most_deals = 10**11

    def __init__(self, cores: int, device: str = AUTO) -> None:
        self.cores, self.device, self.deadline = cores, device, math.inf
        self.engines = self.workers = ""
        self.gpus: Sequence[Searcher] = ()

    def as_json(self) -> dict[str, Any]:
        return {"engine": self.engines, "gpus": [gpu.name for gpu in self.gpus]}

    def prepare(self, searcher: Searcher) -> None:
        self._on_cores, *self.gpus = searcher.opened_here(self.device)
        used = [self._on_cores] * uses_cores(self.device) + self.gpus
        self.engines = " and ".join(each.name for each in used)

    def sweep(
        self, searcher: Searcher, start: int, count: int, threshold: int, walker: Walker | None = None
    ) -> Sweep:
        self.prepare(searcher)
        seeds = start, count, threshold
        with closing(sweep(self._on_cores, *seeds, self.cores, self.gpus, self.device, walker)) as steps:
            for step in steps:
                yield step
                if time.perf_counter() > self.deadline:
                    return

    def map(
        self,
        play: Callable[[_Batch], _Played],
        batches: Sequence[_Batch],
        merge: Callable[[Iterable[_Played]], _Played] | None = None,
    ) -> Generator[_Played, None, None]:
        in_time = takewhile(lambda _: time.perf_counter() <= self.deadline, batches)
        if self.cores == 1:
            yield from map(play, in_time)
            return
        with ThreadPoolExecutor(self.cores) as threads:
            pending: deque[Future[_Played]] = deque()
            for batch in in_time:
                pending.append(threads.submit(play, batch))
                if len(pending) > 4 * self.cores:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
