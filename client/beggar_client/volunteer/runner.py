"""Turning units into results, on the search threads."""

import gc
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from beggar.engine.search.engines import uses_cores
from beggar.engine.search.first_start import compile_aside
from beggar.game.rules import Setup
from beggar.protocol.messages import Result
from beggar.text import counted
from beggar.work.kinds import kind_of
from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.priority import make_thread_idle

if TYPE_CHECKING:
    from beggar.engine.cluster.crew import ClusterThreads
    from beggar.engine.search.job import Job
    from beggar.engine.search.searcher import Find, Searcher
    from beggar.engine.search.threads import SearchThreads


class Runner:
    """Searches the units that it is given, in order.

    Loading or compiling the engine takes seconds, so a thread of its own does that and starts the jobs.
    The callbacks come from other threads.
    """

    def __init__(
        self,
        device: str,
        on_result: Callable[[HeldUnit, Result], None],
        on_error: Callable[[Exception], None],
        cluster: str | None = None,
    ) -> None:
        """`cluster` is the address of a scheduler, whose workers then search in place of this machine."""
        self._pace, self._address = (0, 1.0, device), cluster
        self._searcher: Searcher | None = None  # the latest unit's, once it has passed its self-test
        self._on_result, self._on_error = on_result, on_error
        self._waiting: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._jobs: dict[HeldUnit, Job | None] = {}  # None until the job has started
        self._lock = threading.Lock()
        self._local: SearchThreads | None = None
        self._cluster: ClusterThreads | None = None
        threading.Thread(target=self._start_jobs, name="engine", daemon=True).start()

    @property
    def _threads(self) -> "SearchThreads | ClusterThreads | None":
        return self._local or self._cluster

    @property
    def workers(self) -> list[dict[str, Any]]:
        """A cluster's, with their speeds."""
        return list(self._cluster.as_json()["workers"]) if self._cluster else []

    @property
    def deals(self) -> int:
        return self._threads.deals if self._threads else 0

    def describe(self, cores: int, share: str = "") -> str:
        """What it searches on; empty while the engine loads."""
        if self._cluster:
            return self._cluster.workers
        searcher = next((job.searcher for job in list(self._jobs.values()) if job), self._searcher)
        if not (self._local and searcher):
            return ""
        gpus = len(self._local.gpus_for(searcher.scope))
        on_gpus = counted(gpus, "GPU")
        if not self._local.cores_search(searcher.scope):
            return on_gpus + share
        return f"{f'{on_gpus} and ' if gpus else ''}{counted(cores, 'core')}{share}, {searcher.name}"

    def set_pace(self, cores: int, share: float, device: str) -> None:
        with self._lock:
            threads, before, self._pace = self._threads, self._pace, (cores, share, device)
        if threads and (cores, share, device) != before:  # outside the lock, which their callbacks take
            threads.set_pace(cores, share, device)
        if device != before[2]:
            self._waiting.put(self._add_gpus)

    def seconds_left(self, units: list[HeldUnit], cores: int) -> float:
        """How long these take: huge while no speed is known. A setup not yet timed counts as the slowest."""
        jobs = [self._jobs.get(held) for held in units]
        speeds = [self._threads.speed(job.searcher, cores) if job and self._threads else 0.0 for job in jobs]
        slowest = min(filter(None, speeds), default=1e-9)
        return sum(held.left / (speed or slowest) for held, speed in zip(units, speeds, strict=True))

    def add(self, held: HeldUnit) -> None:
        self._jobs[held] = None
        self._waiting.put(partial(self._start_job, held))

    def drop(self, held: HeldUnit) -> None:
        with self._lock:
            job = self._jobs.pop(held, None)
        if job and self._threads:
            self._threads.drop(job)

    def close(self) -> None:
        """Stop searching. Each unit's progress is final when this returns."""
        with self._lock:
            self._jobs.clear()
        self._waiting.put(None)
        if self._threads:
            self._threads.close()

    def _start_jobs(self) -> None:
        try:
            compile_aside()  # first, as loading numba takes a second
            from beggar.engine.cluster.crew import ClusterThreads
            from beggar.engine.search.choosing import best_searcher
            from beggar.engine.search.gpus import gpu_searchers
            from beggar.engine.search.threads import SearchThreads

            threads: SearchThreads | ClusterThreads
            if self._address is not None:
                threads = self._cluster = ClusterThreads(self._address, self._on_error)
            else:
                searcher, threads = best_searcher(Setup()), SearchThreads(0, self._on_error, make_thread_idle)
                threads.add_gpus(() if uses_cores(self._pace[2]) else gpu_searchers(Setup(), self._pace[2]))
                self._local, self._searcher = threads, searcher
            gc.freeze()  # or each full collection, and the exit, would sweep all of numba's objects
            with self._lock:
                threads.set_pace(*self._pace)
            while task := self._waiting.get():
                task()
        except Exception as error:
            self._on_error(error)

    def _start_job(self, held: HeldUnit) -> None:
        job = self._job_for(held)
        with self._lock:
            if held not in self._jobs or not self._threads:
                return
            self._jobs[held] = job
        self._threads.add(job)
        self._add_gpus()  # afterwards, so that the cores search while a GPU's kernel compiles

    def _add_gpus(self) -> None:
        """A running client goes on without them, even if its device is GPUs alone."""
        from beggar.engine.search.gpus import gpu_searchers

        if self._local and self._searcher:
            self._local.add_gpus(gpu_searchers(self._searcher.scope.setup, self._pace[2], required=False))

    def _job_for(self, held: HeldUnit) -> "Job":
        from beggar.engine.search.job import Job

        unit, first_seed, is_done = held.unit, held.unit.first_seed, threading.Event()
        searcher = self._searcher = kind_of(unit).searcher(unit)
        walker = kind_of(unit).walker(unit, held.progress.finds, held.progress.relatives)

        def on_progress(searched: int, finds: "list[Find]") -> None:
            if is_done.is_set():
                return
            new = tuple((seed - first_seed, cards, is_loop) for seed, cards, is_loop in finds)
            progress = held.progress_with(searched, new)
            held.progress = progress._replace(relatives=walker.relatives(progress.searched) if walker else ())
            is_full = progress.searched < searched  # one result can hold no more, so the rest goes back
            if is_full or searched == unit.count:
                is_done.set()
                self.drop(held)
                self._on_result(held, held.as_result())

        seeds = first_seed, unit.count, unit.threshold
        return Job(searcher, *seeds, on_progress, held.progress.searched, walker, unit.threshold_for)
