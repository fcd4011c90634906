"""The threads that search: one for each core asked for, and one for each GPU."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from beggar.engine.search.engines import AUTO, uses_cores
from beggar.engine.search.job import Job
from beggar.engine.search.searcher import Scope, Searcher
from beggar.engine.sieves.interface import BusyError

log = logging.getLogger(__name__)

_PERIOD = 0.1  # seconds for a slice and its rest: enough to hide Python, and quick to stop
_LEAST_SLICE = 2**8


class SearchThreads:
    """Threads that take jobs in order, a short slice at a time, and start the next as one runs out."""

    def __init__(
        self, cores: int, on_error: Callable[[Exception], None], on_thread: Callable[[], None] = lambda: None
    ) -> None:
        """Each core's thread calls `on_thread` as it starts."""
        self.deals = 0  # searched so far, in all jobs
        self._on_error, self._on_thread = on_error, on_thread
        self._jobs: deque[Job] = deque()
        self._speeds: dict[Searcher, float] = {}
        self._gpus: dict[Scope, tuple[Searcher, ...]] = {}
        self._failed: set[Searcher] = set()
        self._have_rested: set[Searcher] = set()
        self._changed = threading.Condition()
        self._closed = False
        self._threads: list[threading.Thread] = []
        self._cores, self._cores_started, self._share, self._device = 0, 0, 1.0, AUTO
        self.set_pace(cores)

    def set_pace(self, cores: int, share: float = 1.0, device: str = AUTO) -> None:
        """Each thread works for this share of the time. With no cores, the GPUs are paused too.

        If the device is GPUs alone, the cores search only what no GPU can.
        """
        with self._changed:
            self._cores, self._share, self._device = cores, share, device
            for number in range(self._cores_started, cores):
                self._start(partial(self._work_on_core, number))
            self._cores_started = max(self._cores_started, cores)
            self._changed.notify_all()

    def add_gpus(self, gpus: Sequence[Searcher]) -> None:
        """These take the jobs of their scope, in place of any earlier ones. One that has failed stays out."""
        with self._changed:
            for gpu in gpus:
                self._gpus[gpu.scope] = tuple(other for other in gpus if other.scope == gpu.scope)
                if gpu not in self._speeds:
                    self._speeds[gpu] = 0.0
                    self._start(partial(self._work_on_gpu, gpu))
            self._changed.notify_all()

    def gpus_for(self, scope: Scope) -> tuple[Searcher, ...]:
        sound = (gpu for gpu in self._gpus.get(scope, ()) if gpu not in self._failed)
        return tuple(gpu for gpu in sound if gpu.engine.is_for(self._device))

    def cores_search(self, scope: Scope) -> bool:
        return uses_cores(self._device) or not self.gpus_for(scope)

    def speed(self, searcher: Searcher, cores: int) -> float:
        """Deals a second on this many cores and the GPUs, while they work; 0 until that has been measured."""
        on_cores = cores * self._speeds.get(searcher, 0.0) * self.cores_search(searcher.scope)
        return on_cores + sum(self._speeds[gpu] for gpu in self.gpus_for(searcher.scope))

    def add(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._changed.notify_all()

    def drop(self, job: Job) -> None:
        """Start no more slices of this job."""
        with self._changed:
            if job in self._jobs:
                self._jobs.remove(job)

    def close(self) -> None:
        """Finish the slices in hand, and stop."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._on_error(error)

    def _start(self, work: Callable[[], None]) -> None:
        if not self._closed:
            self._threads.append(threading.Thread(target=self._guarded, args=[work], daemon=True))
            self._threads[-1].start()

    def _work_on_core(self, number: int) -> None:
        def searcher_for(job: Job) -> Searcher | None:
            return job.searcher if number < self._cores and self.cores_search(job.searcher.scope) else None

        self._on_thread()
        while next_slice := self._take_slice(searcher_for):
            began = time.perf_counter()
            self._search(*next_slice)
            self._rest(number, began)

    def _work_on_gpu(self, gpu: Searcher) -> None:
        def searcher_for(job: Job) -> Searcher | None:
            return gpu if self._cores and gpu in self.gpus_for(job.searcher.scope) else None

        while next_slice := self._take_slice(searcher_for):
            began = time.perf_counter()
            try:
                self._search(*next_slice)
            except BusyError as busy:
                self._give_way(*next_slice, busy.seconds)
            except Exception as error:  # whatever it is, the cores can do without this GPU
                return self._retire(*next_slice, error)
            else:
                self._rest(0, began)
        return None

    def _give_way(self, job: Job, gpu: Searcher, taken: range, seconds: float) -> None:
        if gpu not in self._have_rested:
            log.info(
                "%s has slowed, as if another program wants it. It rests whenever that happens.", gpu.name
            )
        with self._changed:
            self._have_rested.add(gpu)
            self._speeds[gpu] = 0.0
            job.give_back(taken)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed, seconds)

    def _retire(self, job: Job, gpu: Searcher, taken: range, error: Exception) -> None:
        log.warning(
            "%s failed, and the search goes on without it: %s", gpu.name, " ".join(str(error).split())
        )
        with self._changed:
            self._failed.add(gpu)
            job.give_back(taken)
            self._changed.notify_all()

    def _take_slice(
        self, searcher_for: Callable[[Job], Searcher | None]
    ) -> tuple[Job, Searcher, range] | None:
        with self._changed:
            while not self._closed:
                for job in self._jobs:
                    if job.has_slices and (searcher := searcher_for(job)):
                        size = int(self._speeds.get(searcher, 0.0) * _PERIOD * self._share)
                        return job, searcher, job.take_slice(max(_LEAST_SLICE, size))
                self._changed.wait()
            return None

    def _search(self, job: Job, searcher: Searcher, taken: range) -> None:
        began = time.perf_counter()
        finds = job.search(searcher, taken)
        seconds = time.perf_counter() - began
        with self._changed:
            self.deals += len(taken)
            if taken.stop < job.count:  # a job's last slice may be too small to time
                speed = len(taken) / max(seconds, 1e-6)
                self._speeds[searcher] = ((self._speeds.get(searcher) or speed) + speed) / 2
            job.finish_slice(taken, finds)
            if job.searched == job.count:
                self.drop(job)

    def _rest(self, number: int, began: float) -> None:
        """Rest for the share. Each thread drifts to its own moment in the period, so fans do not surge."""
        with self._changed:
            share, cores = self._share, max(1, self._cores)
            if share < 1:
                due = began + min(time.perf_counter() - began, 2.0) / share
                early = ((number / cores - due / _PERIOD + 0.5) % 1 - 0.5) * _PERIOD
                rest = due + early / 4 - time.perf_counter()
                self._changed.wait_for(lambda: self._closed or self._share != share, max(0.0, rest))
