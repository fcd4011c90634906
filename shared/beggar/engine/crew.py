"""Threads that search ranges together, in short slices, on as many cores as asked."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from types import TracebackType

from beggar.engine.searcher import Find, Searcher

_SLICE_SECONDS = 0.1  # long enough to hide Python's share, short enough to stop at once
_FIRST_SLICE = 2**10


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

    def __init__(self, cores: int, on_error: Callable[[Exception], None]) -> None:
        self.deals = 0  # searched so far, in all jobs
        self._on_error = on_error
        self._jobs: deque[Job] = deque()
        self._slice_sizes: dict[Searcher, int] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._work, name="search", daemon=True) for _ in range(cores)
        ]
        for thread in self._threads:
            thread.start()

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

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()

    def _work(self) -> None:
        try:
            while self._search_slice():
                pass
        except Exception as error:
            self._on_error(error)

    def _search_slice(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closed)
            if self._closed:
                return False
            job = self._jobs[0]
            size = self._slice_sizes.get(job.searcher, _FIRST_SLICE)
            taken = job.take_slice(size)
            if taken.stop == job.count:
                self._jobs.popleft()
        count, began = taken.stop - taken.start, time.perf_counter()
        finds = job.searcher.search(job.start + taken.start, count, job.threshold)
        seconds = time.perf_counter() - began
        with self._changed:
            self.deals += count
            if count == size:
                self._slice_sizes[job.searcher] = max(
                    1, int(size * _SLICE_SECONDS / max(seconds, _SLICE_SECONDS / 8))
                )
            spent = job.finish_slice(taken, finds, seconds)
        if spent is not None:
            job.on_done(spent)
        return True


def sweep(
    searcher: Searcher, start: int, count: int, threshold: int, cores: int
) -> Generator[tuple[int, list[Find]], None, None]:
    """Search one range. Yield the number of seeds searched so far and their new finds, in order."""
    steps: SimpleQueue[tuple[int, list[Find]] | Exception] = SimpleQueue()
    room = threading.Semaphore(4 * cores)  # a slow reader holds the crew back, so finds do not pile up

    def on_progress(searched: int, finds: list[Find]) -> None:
        room.acquire()
        steps.put((searched, finds))

    with Crew(cores, steps.put) as crew:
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
