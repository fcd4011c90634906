"""What runs on a worker. A task has all of its cores and GPUs, so a worker's tasks take turns."""

import pickle
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import beggar
from beggar.engine.search import selftest
from beggar.engine.search.crew import LocalCrew
from beggar.engine.search.engines import CPU, fits
from beggar.engine.search.searcher import Find, Searcher, general_searcher
from beggar.engine.search.walker import Walker
from beggar.errors import BeggarError, InputError
from beggar.game.rules import Setup

Task = Callable[[LocalCrew], Any]
_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)  # by worker, as some may share a process


class Answer(NamedTuple):
    """What a worker sends back for a task."""

    result: bytes  # pickled, so that its size is known
    seconds: float  # not counting the wait for its turn
    gpus: tuple[str, ...]


@cache
def prove_general_player() -> None:
    if not selftest.passes(general_searcher(Setup())):
        raise BeggarError("it failed its self-test")


def run(version: str, task: bytes, worker: str, cores: int, device: str) -> Answer:
    """The first two arguments keep their meaning in every version, so that any version can refuse another."""
    if version != beggar.__version__:
        raise BeggarError(f"it has Beggar {beggar.__version__}, not {version}")
    with _turns[worker]:
        prove_general_player()
        began, crew = time.perf_counter(), LocalCrew(cores, device)
        try:
            result = pickle.dumps(pickle.loads(task)(crew))
        except InputError as error:  # its subclasses do not come through pickling whole
            raise InputError(str(error)) from None
        return Answer(result, time.perf_counter() - began, tuple(gpu.name for gpu in crew.gpus))


def search(
    searcher: Searcher,
    start: int,
    count: int,
    threshold: int,
    new_walker: Callable[[], Walker] | None,
    crew: LocalCrew,
) -> tuple[list[Find], Any]:
    """A slice's finds, and its walker's haul."""
    if not fits(searcher.scope.setup, crew.device):  # as on one machine, the cores take what no GPU can
        crew.device = CPU
    walker = new_walker() if new_walker else None
    finds = [find for _, some in crew.sweep(searcher, start, count, threshold, walker) for find in some]
    return finds, walker.haul() if walker else None


def play(
    play_one: Callable[[Any], Any],
    batches: Sequence[Any],
    merge: Callable[[Iterable[Any]], Any] | None,
    crew: LocalCrew,
) -> list[Any]:
    played = crew.map(play_one, batches)
    return [merge(played)] if merge else list(played)
