"""Keeping a cluster's workers supplied with slices, as they come and go.

Each worker has a task in hand and another waiting, sized by its own speed. So a worker that is lost costs a
few seconds of work, which go to the others.
"""

import logging
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from statistics import median_low
from typing import Any, NamedTuple

import beggar
from beggar.engine.cluster import tasks
from beggar.engine.cluster.scheduler import Scheduler
from beggar.engine.search.slices import Slices
from beggar.errors import InputError
from beggar.text import brief, counted, harmless

log = logging.getLogger(__name__)

_TASKS_IN_HAND = 2
_LEAST_TASK_SECONDS = 2.0
_TASKS_A_SECOND = 50  # in all; a large cluster's tasks are longer, so that the scheduler keeps up
_MOST_RESULT_BYTES = 2**22
_MOST_GROWTH = 16  # from one task to the next
_LEAST_SHARE = 1 / 32  # of a task's time; a shorter one would be mostly overhead
_MOST_AHEAD = 16  # finished slices for each worker, behind one that is late
_OVERDUE_SECONDS = 120.0  # past a task's time; its slice then goes to another worker
_ROLL_CALL_SECONDS = 1.0


class Assignment(NamedTuple):
    """Work for the cluster."""

    slices: Slices[Any]
    sort: object  # work of one sort goes at one speed
    first_size: int  # of a slice for one core, which takes a moment
    task: Callable[[range], tasks.Task]
    unpack: Callable[[Any], list[Any]]  # from a task's result to what its slice found


class _Pace(NamedTuple):
    """How fast a worker is at one sort of work; 0 until it has been timed."""

    size: int = 0  # of the next slice
    speed: float = 0.0


@dataclass(eq=False)
class Worker:
    """A Dask worker, and how it has done."""

    address: str
    cores: int
    gpus: tuple[str, ...] = ()
    speed: float = 0.0  # lately
    paces: dict[object, _Pace] = field(default_factory=dict)  # for each sort that it has been tried on
    in_hand: "set[_Sent]" = field(default_factory=set)
    is_left_out: bool = False


@dataclass(eq=False)
class _Sent:
    """A task on its way."""

    worker: Worker
    assignment: Assignment
    taken: range | None  # None if its result counts for nothing: it is a trial, or was overdue
    answer: Future[tasks.Answer]
    due: float


class Foreman:
    """The dispatcher of `assignments`. One thread keeps calling `step`; any may read, or `wake` it."""

    def __init__(self, scheduler: Scheduler, device: str) -> None:
        self.assignments: Sequence[Assignment] = ()  # the first comes first
        self.device, self.done = device, 0
        self._scheduler, self._roll_call_due, self._has_said_waiting = scheduler, 0.0, False
        self._known: dict[str, Worker] = {}
        self._answered: SimpleQueue[_Sent | None] = SimpleQueue()

    @property
    def workers(self) -> list[Worker]:
        """The workers that have passed a trial."""
        return [each for each in list(self._known.values()) if each.paces and not each.is_left_out]

    def wake(self) -> None:
        self._answered.put(None)

    def step(self) -> None:
        """Send what tasks there is room for, and take in the answers that come within a moment."""
        if time.monotonic() >= self._roll_call_due:
            self._call_the_roll()
        usable = [each for each in self._known.values() if not each.is_left_out]
        for held in range(_TASKS_IN_HAND):  # so that a little work is shared among many
            for worker in usable:
                if len(worker.in_hand) == held:
                    self._send_to(worker, len(usable))
        with suppress(Empty):
            sent = self._answered.get(timeout=0.2)  # Windows delivers Ctrl-C only between waits
            for each in (sent, *(self._answered.get() for _ in range(self._answered.qsize()))):
                if each and each in each.worker.in_hand:
                    self._take_in(each)

    def recall(self) -> None:
        """Give up every task that is on its way."""
        for worker in self._known.values():
            self._recall_from(worker)

    @property
    def _task_seconds(self) -> float:
        return max(_LEAST_TASK_SECONDS, len(self._known) / _TASKS_A_SECOND)

    def _call_the_roll(self) -> None:
        present, now = self._scheduler.workers(), time.monotonic()
        self._roll_call_due = now + _ROLL_CALL_SECONDS
        for address in self._known.keys() - present.keys():
            self._recall_from(gone := self._known.pop(address))
            if not gone.is_left_out:
                log.info("Worker %s has left.", address)
        for address, cores in present.items():
            worker = self._known.setdefault(address, Worker(address, cores))
            for sent in worker.in_hand:
                if now > sent.due:  # it keeps its place in the hand, so a hung worker gets no more
                    self._give_back(sent)
        is_waiting = all(each.is_left_out for each in self._known.values())
        if is_waiting and not self._has_said_waiting:
            log.info("Waiting for workers to join the scheduler at %s.", self._scheduler.address)
        self._has_said_waiting = is_waiting

    def _give_back(self, sent: _Sent) -> None:
        if sent.taken is not None:
            sent.assignment.slices.give_back(sent.taken)
        sent.taken = None

    def _recall_from(self, worker: Worker) -> None:
        while worker.in_hand:
            sent = worker.in_hand.pop()
            sent.answer.cancel()
            self._give_back(sent)

    def _send_to(self, worker: Worker, workers: int) -> None:
        assignment = next((each for each in self.assignments if each.slices.has_slices), None)
        if not assignment or assignment.slices.is_held_up(_MOST_AHEAD * workers):
            return
        if assignment.sort in worker.paces:
            taken = assignment.slices.take_slice(self._size_for(worker, assignment, _TASKS_IN_HAND * workers))
        elif worker.in_hand:
            return
        else:  # a trial, so that no slice waits while the worker compiles and tests its engines
            taken = None
        task = pickle.dumps(assignment.task(range(1) if taken is None else taken))
        arguments = beggar.__version__, task, worker.address, worker.cores, self.device
        answer = self._scheduler.call(worker.address, tasks.run, *arguments)
        due = time.monotonic() + _TASKS_IN_HAND * self._task_seconds + _OVERDUE_SECONDS
        worker.in_hand.add(sent := _Sent(worker, assignment, taken, answer, due))
        answer.add_done_callback(lambda _: self._answered.put(sent))

    def _size_for(self, worker: Worker, assignment: Assignment, tasks_at_once: int) -> int:
        """Small work is shared among many, and the last slices shrink so that the workers finish together."""
        pace, slices = worker.paces[assignment.sort], assignment.slices
        if not pace.speed:  # it starts well below what the others' cores manage
            paces = [(each.paces.get(assignment.sort), each.cores) for each in self._known.values()]
            sizes = [other.size // cores for other, cores in paces if other and other.speed]
            return max(assignment.first_size, median_low(sizes or [0]) // _MOST_GROWTH) * worker.cores
        share = (slices.left if assignment is self.assignments[-1] else slices.count) // tasks_at_once
        return min(pace.size, 1 + max(share, int(pace.speed * self._task_seconds * _LEAST_SHARE)))

    def _take_in(self, sent: _Sent) -> None:
        worker, assignment = sent.worker, sent.assignment
        try:
            answer = sent.answer.result()
        except InputError:  # any worker would say the same
            raise
        except Exception as error:
            return self._leave_out(worker, error)
        worker.in_hand.remove(sent)
        worker.gpus = answer.gpus
        if not worker.paces:
            log.info("Worker %s has joined, with %s.", worker.address, hardware([worker]))
        pace = worker.paces.setdefault(assignment.sort, _Pace())
        if sent.taken is not None:
            worker.paces[assignment.sort] = pace = self._next_pace(pace, len(sent.taken), answer)
            worker.speed, self.done = pace.speed, self.done + len(sent.taken)
            assignment.slices.finish_slice(sent.taken, assignment.unpack(pickle.loads(answer.result)))
        return None

    def _next_pace(self, pace: _Pace, size: int, answer: tasks.Answer) -> _Pace:
        speed = size / max(answer.seconds, 1e-6)
        if 4 * size < pace.size and speed < pace.speed:  # a range's last slice may be too small to time
            return pace
        most = min(size * _MOST_RESULT_BYTES / len(answer.result), max(size, pace.size) * _MOST_GROWTH)
        return _Pace(max(1, int(min(speed * self._task_seconds, most))), speed)

    def _leave_out(self, worker: Worker, error: Exception) -> None:
        self._recall_from(worker)
        worker.is_left_out = True
        if worker.address in self._scheduler.workers():  # which raises if the scheduler is the one at fault
            is_missing = isinstance(error, ImportError) and (error.name or "").startswith("beggar")
            reason = f"it does not have Beggar {beggar.__version__}" if is_missing else harmless(brief(error))
            log.warning("Worker %s is left out: %s.", worker.address, reason)


def hardware(workers: Sequence[Worker]) -> str:
    cores, gpus = sum(each.cores for each in workers), sum(len(each.gpus) for each in workers)
    return counted(cores, "core") + (f" and {counted(gpus, 'GPU')}" if gpus else "")
