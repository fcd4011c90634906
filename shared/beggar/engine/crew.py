"""Threads that search ranges together, in short slices, on as many cores as asked."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from beggar.engine.searcher import Find, Searcher

_PERIOD = 0.1  # seconds for a slice and its rest: enough to hide Python, and quick to stop
_LEAST_SLICE = 2**8


@dataclass(eq=False)
class Job:
    """A range to search. Its callbacks run on the crew's threads."""

    searcher: Searcher
    start: int
    count: int
    threshold: int
    on_progress: Callable[[int, list[Find]], None]
    """Takes the number of seeds now searched with no gap, and their new finds. Called in order; be brief."""
    on_done: Callable[[float], None] = lambda _: None
    """Takes the core-seconds spent. It may take its time, as the other threads carry on."""
    searched: int = 0
    _handed_out: int = field(init=False)
    _ahead: dict[int, tuple[int, list[Find]]] = field(init=False, default_factory=dict)  # slices past a gap
    _seconds: float = field(init=False, default=0.0)

    def __post_init__(self) -> None:
        self._handed_out = self.searched

    def take_slice(self, size: int) -> range:
        taken = range(self._handed_out, min(self._handed_out + size, self.count))
        self._handed_out = taken.stop
        return taken

    def finish_slice(self, taken: range, finds: list[Find], seconds: float) -> float | None:
        """Return the job's core-seconds if this completes it."""
        self._seconds += seconds
        self._ahead[taken.start] = taken.stop, finds
        while self.searched in self._ahead:
            self.searched, finds = self._ahead.pop(self.searched)
            self.on_progress(self.searched, finds)
        return self._seconds if self.searched == self.count else None


class Crew:
    """Works through jobs in order. A thread that finds no slice left in one job starts on the next."""

    def __init__(
        self, cores: int, on_error: Callable[[Exception], None], on_thread: Callable[[], None] = lambda: None
    ) -> None:
        """Each thread calls `on_thread` as it starts."""
        self.deals = 0  # searched so far, in all jobs
        self._on_error, self._on_thread = on_error, on_thread
        self._jobs: deque[Job] = deque()
        self._core_speeds: dict[Searcher, float] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._threads: list[threading.Thread] = []
        self._cores, self._share = 0, 1.0
        self.set_pace(cores)

    def set_pace(self, cores: int, share: float = 1.0) -> None:
        """Search on this many threads, each for this share of the time. With none, the crew is paused."""
        with self._changed:
            self._cores, self._share = cores, share
            while len(self._threads) < cores and not self._closed:
                self._threads.append(
                    threading.Thread(target=self._work, args=[len(self._threads)], daemon=True)
                )
                self._threads[-1].start()
            self._changed.notify_all()

    def core_speed(self, searcher: Searcher) -> float:
        """Deals a second on one thread while it works; 0 until that has been measured."""
        return self._core_speeds.get(searcher, 0.0)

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

    def _work(self, number: int) -> None:
        try:
            self._on_thread()
            while next_slice := self._take_slice(number):
                began = time.perf_counter()
                self._search(*next_slice)
                self._rest(number, began)
        except Exception as error:
            self._on_error(error)

    def _take_slice(self, number: int) -> tuple[Job, range] | None:
        with self._changed:
            self._changed.wait_for(lambda: (self._jobs and number < self._cores) or self._closed)
            if self._closed:
                return None
            job = self._jobs[0]
            taken = job.take_slice(
                max(_LEAST_SLICE, int(self.core_speed(job.searcher) * _PERIOD * self._share))
            )
            if taken.stop == job.count:
                self._jobs.popleft()
            return job, taken

    def _search(self, job: Job, taken: range) -> None:
        began = time.perf_counter()
        finds = job.searcher.search(job.start + taken.start, len(taken), job.threshold)
        seconds = time.perf_counter() - began
        with self._changed:
            self.deals += len(taken)
            if taken.stop < job.count:  # a job's last slice may be too small to time
                speed = len(taken) / max(seconds, 1e-6)
                self._core_speeds[job.searcher] = (self._core_speeds.get(job.searcher, speed) + speed) / 2
            spent = job.finish_slice(taken, finds, seconds)
        if spent is not None:
            job.on_done(spent)

    def _rest(self, number: int, began: float) -> None:
        """Each thread drifts to its own moment in the period, so the load is level and fans do not surge."""
        with self._changed:
            share, cores = self._share, max(1, self._cores)
            if share < 1:
                due = began + min(time.perf_counter() - began, 2.0) / share
                early = ((number / cores - due / _PERIOD + 0.5) % 1 - 0.5) * _PERIOD
                rest = due + early / 4 - time.perf_counter()
                self._changed.wait_for(lambda: self._closed or self._share != share, max(0.0, rest))


def sweep(
    searcher: Searcher, start: int, count: int, threshold: int, cores: int
) -> Generator[tuple[int, list[Find]], None, None]:
    """Search one range. Yield the number of seeds searched so far and their new finds, in order."""
    steps: SimpleQueue[tuple[int, list[Find]] | Exception] = SimpleQueue()
    room = threading.Semaphore(4 * cores)  # a slow reader holds the crew back, so finds do not pile up

    def on_progress(searched: int, finds: list[Find]) -> None:
        room.acquire()
        steps.put((searched, finds))

    with closing(Crew(cores, steps.put)) as crew:
        try:
            crew.add(Job(searcher, start, count, threshold, on_progress))
            searched = 0
            while searched < count:
                try:
                    step = steps.get(timeout=0.2)  # Windows delivers Ctrl-C only between waits
                except Empty:
                    continue
                if isinstance(step, Exception):
                    raise step
                room.release()
                searched = step[0]
                yield step
        finally:
            room.release(2**16)
