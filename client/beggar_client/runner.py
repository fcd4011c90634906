"""Turning units into results, on the crew's threads."""

import gc
import logging
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from beggar.game.rules import Setup
from beggar.protocol.messages import Result
from beggar.text import counted
from beggar_client.manners import go_last
from beggar_client.work import Progress, Work

if TYPE_CHECKING:
    from beggar.engine.crew import Crew
    from beggar.engine.job import Job
    from beggar.engine.searcher import Find, Searcher

log = logging.getLogger(__name__)
_FAMILY_SHARE = 0.04  # of the time spent searching
_FAMILY_SECONDS, _FAMILY_SECONDS_AT_EXIT = 1.0, 0.05  # at most


class Runner:
    """Loading or compiling the engine takes seconds, so a thread of its own does that and starts the jobs.

    The callbacks come from other threads.
    """

    def __init__(
        self, device: str, on_result: Callable[[Work, Result], None], on_error: Callable[[Exception], None]
    ) -> None:
        self._pace = 0, 1.0, device
        self._searcher: Searcher | None = None  # the latest unit's, once it has passed its self-test
        self._on_result, self._on_error = on_result, on_error
        self._waiting: SimpleQueue[Callable[[Crew], None] | None] = SimpleQueue()
        self._jobs: dict[Work, Job | None] = {}  # None until the job has started
        self._lock = threading.Lock()
        self._crew: Crew | None = None
        threading.Thread(target=self._start_jobs, name="engine", daemon=True).start()

    @property
    def deals(self) -> int:
        return self._crew.deals if self._crew else 0

    def describe(self, cores: int, share: str = "") -> str:
        """What it searches on; empty while the engine loads."""
        if not (self._crew and (searcher := self._searcher)):
            return ""
        gpus = len(self._crew.gpus_for(searcher.setup))
        on_gpus = counted(gpus, "GPU")
        if not self._crew.cores_search(searcher.setup):
            return on_gpus + share
        return f"{f'{on_gpus} and ' if gpus else ''}{counted(cores, 'core')}{share}, {searcher.name}"

    def set_pace(self, cores: int, share: float, device: str) -> None:
        with self._lock:
            crew, before, self._pace = self._crew, self._pace, (cores, share, device)
        if crew and (cores, share, device) != before:  # outside the lock, which the crew's callbacks take
            crew.set_pace(cores, share, device)
        if device != before[2]:
            self._waiting.put(self._add_gpus)

    def seconds_left(self, works: list[Work], cores: int) -> float:
        """Huge while no speed is known. A setup not yet timed counts as the slowest that has been."""
        jobs = [self._jobs.get(work) for work in works]
        speeds = [self._crew.speed(job.searcher, cores) if job and self._crew else 0.0 for job in jobs]
        slowest = min(filter(None, speeds), default=1e-9)
        return sum(work.left / (speed or slowest) for work, speed in zip(works, speeds, strict=True))

    def add(self, work: Work) -> None:
        self._jobs[work] = None
        self._waiting.put(partial(self._start_job, work))

    def drop(self, work: Work) -> None:
        with self._lock:
            job = self._jobs.pop(work, None)
        if job and self._crew:
            self._crew.drop(job)

    def close(self) -> None:
        """Stop searching. Each work's progress is final when this returns."""
        with self._lock:
            self._jobs.clear()
        self._waiting.put(None)
        if self._crew:
            self._crew.close()

    def partial_result(self, work: Work) -> Result:
        if not (self._searcher and work.progress.finds):
            return work.as_result()
        from beggar_client.relatives import best_relatives

        return work.as_result(best_relatives(work.unit, work.progress.finds, _FAMILY_SECONDS_AT_EXIT))

    def _start_jobs(self) -> None:
        try:
            from beggar.engine import family, general
            from beggar.engine.crew import Crew
            from beggar.engine.cuda.finding import gpu_searchers
            from beggar.engine.selftest import best_searcher

            searcher = best_searcher(Setup())
            gpus = gpu_searchers(Setup(), "cuda") if self._pace[2] == "cuda" else ()
            family.walk(general.game_of(Setup(), 0))  # now, rather than in a unit's share of time
            gc.freeze()  # or each full collection, and the exit, would sweep all of numba's objects
            with self._lock:
                self._crew, self._searcher = Crew(0, self._on_error, go_last), searcher
                self._crew.add_gpus(gpus)
                self._crew.set_pace(*self._pace)
            while task := self._waiting.get():
                task(self._crew)
        except Exception as error:
            self._on_error(error)

    def _start_job(self, work: Work, crew: "Crew") -> None:
        job = self._job_for(work)
        with self._lock:
            if work not in self._jobs:
                return
            self._jobs[work] = job
        crew.add(job)
        self._add_gpus(crew)  # afterwards, so that the cores search while a GPU's kernel compiles

    def _add_gpus(self, crew: "Crew") -> None:
        """A running client goes on without them, even if its device is `cuda`."""
        from beggar.engine.cuda.finding import gpu_searchers

        if self._searcher and self._pace[2] != "cpu":
            crew.add_gpus(gpu_searchers(self._searcher.setup, "auto"))

    def _job_for(self, work: Work) -> "Job":
        from beggar.engine.job import Job
        from beggar.engine.selftest import best_searcher
        from beggar_client.relatives import best_relatives

        unit, first_seed, is_full = work.unit, work.unit.first_seed, threading.Event()

        def on_progress(searched: int, finds: "list[Find]") -> None:
            if is_full.is_set():
                return
            new = tuple((seed - first_seed, cards, is_loop) for seed, cards, is_loop in finds)
            work.progress = Progress(searched, work.progress.finds + new).within_limits()
            if work.progress.searched < searched:  # one result can hold no more, so the rest goes back
                is_full.set()
                self.drop(work)
                self._on_result(work, work.as_result())

        def on_done(seconds: float) -> None:
            if not is_full.is_set():
                seconds = min(seconds * _FAMILY_SHARE, _FAMILY_SECONDS)
                relatives = best_relatives(unit, work.progress.finds, seconds, lambda: work in self._jobs)
                self.drop(work)
                self._on_result(work, work.as_result(relatives))

        searcher = self._searcher = best_searcher(unit.setup)
        return Job(
            searcher, first_seed, unit.count, unit.threshold, on_progress, on_done, work.progress.searched
        )
