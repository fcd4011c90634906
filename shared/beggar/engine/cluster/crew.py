"""A cluster in place of this machine: as a lone command's `Crew`, and as a volunteer's search threads."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, TypeVar

from beggar.engine.cluster import tasks
from beggar.engine.cluster.dispatch import Assignment, Foreman, hardware
from beggar.engine.cluster.scheduler import Scheduler
from beggar.engine.exact.study import MAX_EXHAUSTIVE
from beggar.engine.search.crew import Crew, LocalCrew, Sweep
from beggar.engine.search.engines import AUTO
from beggar.engine.search.gpus import check_fits
from beggar.engine.search.job import Job
from beggar.engine.search.searcher import Find, Searcher
from beggar.engine.search.slices import Slices
from beggar.engine.search.walker import Walker
from beggar.text import counted

_Batch = TypeVar("_Batch")
_Played = TypeVar("_Played")
_FIRST_SEEDS = 2**14


def _assignment_for(job: Job) -> Assignment:
    def task(taken: range) -> tasks.Task:
        new_walker = job.walker.remote() if job.walker else None
        return partial(tasks.search, job.searcher, *job.seeds_of(taken), new_walker)

    def unpack(result: tuple[list[Find], Any]) -> list[Find]:
        if job.walker:
            job.walker.take_in(result[1])
        return result[0]

    return Assignment(job, job.searcher, _FIRST_SEEDS, task, unpack)


class Cluster:
    """The `Crew` of a Dask scheduler's workers."""

    most_deals = MAX_EXHAUSTIVE

    def __init__(self, cluster: object, device: str = AUTO) -> None:
        """`cluster` is a scheduler's address, or a Dask client."""
        self.deadline, self._scheduler = math.inf, Scheduler(cluster)
        self._foreman = Foreman(self._scheduler, device)

    @property
    def engines(self) -> str:
        return f"the cluster at {self._scheduler.address}"

    @property
    def workers(self) -> str:
        workers = self._foreman.workers
        return (
            f"{counted(len(workers), 'worker')} with {hardware(workers)}"
            if workers
            else "waiting for workers"
        )

    def as_json(self) -> dict[str, Any]:
        workers = [
            {"address": each.address, "cores": each.cores, "gpus": list(each.gpus), "speed": each.speed}
            for each in self._foreman.workers
        ]
        gpus = [gpu for each in self._foreman.workers for gpu in each.gpus]
        return {"engine": self.engines, "gpus": gpus, "workers": workers}

    def prepare(self, searcher: Searcher) -> None:
        """Check only that the device fits, as each worker prepares itself when it joins."""
        check_fits(searcher.scope.setup, self._foreman.device)

    def sweep(
        self, searcher: Searcher, start: int, count: int, threshold: int, walker: Walker | None = None
    ) -> Sweep:
        self.prepare(searcher)
        steps: deque[tuple[int, list[Find]]] = deque()
        job = Job(searcher, start, count, threshold, lambda *step: steps.append(step), walker=walker)
        return self._carry_out(_assignment_for(job), steps)

    def map(
        self,
        play: Callable[[_Batch], _Played],
        batches: Sequence[_Batch],
        merge: Callable[[Iterable[_Played]], _Played] | None = None,
    ) -> Generator[_Played, None, None]:
        def task(taken: range) -> tasks.Task:
            return partial(tasks.play, play, batches[taken.start : taken.stop], merge)

        played: deque[_Played] = deque()
        slices = Slices[_Played](len(batches), lambda _, some: played.extend(some))
        sort = play.func if isinstance(play, partial) else play  # so that a speed outlives a hunt's round
        return self._carry_out(Assignment(slices, sort, 1, task, list), played)

    def close(self) -> None:
        self._foreman.recall()
        self._scheduler.close()

    def _carry_out(self, assignment: Assignment, results: deque[_Played]) -> Generator[_Played, None, None]:
        """The caller's thread dispatches, so a slow reader holds the workers back."""
        self._foreman.assignments = [assignment]
        while assignment.slices.searched < assignment.slices.count and time.perf_counter() <= self.deadline:
            self._foreman.step()
            while results:
                yield results.popleft()


@contextmanager
def open_crew(cores: int, device: str = AUTO, cluster: object = None) -> Iterator[Crew]:
    """The crew for a command: this machine's, unless a cluster is given."""
    if cluster is None:
        yield LocalCrew(cores, device)
    else:
        with closing(Cluster(cluster, device)) as crew:
            yield crew


class ClusterThreads(Cluster):
    """A cluster in the place of `SearchThreads`. A thread of its own dispatches, and calls the jobs back."""

    def __init__(self, cluster: object, on_error: Callable[[Exception], None]) -> None:
        super().__init__(cluster)
        self._assignments: dict[Job, Assignment] = {}
        self._on_error, self._is_paused, self._is_closed = on_error, True, False
        self._thread = threading.Thread(target=self._dispatch, name="cluster", daemon=True)
        self._thread.start()

    @property
    def deals(self) -> int:
        return self._foreman.done

    def set_pace(self, cores: int, share: float, device: str) -> None:
        """Pause, if there are no cores. Otherwise each worker uses all of its own, all the time."""
        self._is_paused, self._foreman.device = not cores, device
        self._foreman.wake()

    def speed(self, searcher: Searcher, cores: int) -> float:
        return sum(pace.speed for each in self._foreman.workers if (pace := each.paces.get(searcher)))

    def add(self, job: Job) -> None:
        self._assignments[job] = _assignment_for(job)
        self._foreman.wake()

    def drop(self, job: Job) -> None:
        self._assignments.pop(job, None)

    def close(self) -> None:
        self._is_closed = True
        self._foreman.wake()
        self._thread.join()

    def _dispatch(self) -> None:
        try:
            while not self._is_closed:
                self._foreman.assignments = () if self._is_paused else list(self._assignments.values())
                self._foreman.step()
        except Exception as error:
            self._on_error(error)
        finally:
            super().close()
