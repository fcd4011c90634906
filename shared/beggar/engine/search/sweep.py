"""Searching one range from start to end, for callers that read the finds as they come."""

import threading
from collections.abc import Generator, Sequence
from contextlib import closing
from queue import Empty, SimpleQueue

from beggar.engine.search.engines import AUTO
from beggar.engine.search.job import Job
from beggar.engine.search.searcher import Find, Searcher
from beggar.engine.search.threads import SearchThreads
from beggar.engine.search.walker import Walker


def sweep(
    searcher: Searcher,
    start: int,
    count: int,
    threshold: int,
    cores: int,
    gpus: Sequence[Searcher] = (),
    device: str = AUTO,
    walker: Walker | None = None,
) -> Generator[tuple[int, list[Find]], None, None]:
    """Search one range. Yield the number of seeds searched so far and their new finds, in order."""
    steps: SimpleQueue[tuple[int, list[Find]] | Exception] = SimpleQueue()
    # A slow reader holds the threads back, so that finds do not pile up.
    room = threading.Semaphore(4 * (cores + len(gpus)))

    def on_progress(searched: int, finds: list[Find]) -> None:
        room.acquire()
        steps.put((searched, finds))

    with closing(SearchThreads(cores, steps.put)) as threads:
        try:
            threads.add_gpus(gpus)
            threads.set_pace(cores, device=device)
            threads.add(Job(searcher, start, count, threshold, on_progress, walker=walker))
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
