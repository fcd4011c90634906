import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

import pytest

from beggar.engine.search.choosing import best_searcher
from beggar.engine.search.engines import GPU, Engine
from beggar.engine.search.job import Job
from beggar.engine.search.sweep import sweep
from beggar.engine.search.threads import SearchThreads
from beggar.game.rules import Setup
from support.processes import PATIENCE, eventually

CUDA = Engine("cuda", GPU, "")


@pytest.mark.parametrize("cores", [1, 2, 5])
@pytest.mark.parametrize(
    ("start", "count"), [(7, 0), (7, 1), (2**32 - 10**6, 3_000_001), (2**128 - 9999, 9999)]
)
def test_any_number_of_cores_gives_the_same_finds_in_order(cores, start, count):
    searcher = best_searcher(Setup())
    steps = list(sweep(searcher, start, count, 1400, cores))
    assert [find for _, finds in steps for find in finds] == searcher.search(start, count, 1400)
    assert max([0] + [searched for searched, _ in steps]) == count


def test_an_engines_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(sweep(replace(best_searcher(Setup()), sieve=lambda *_: 1 / 0), 0, 10**6, 2000, 2))


def stand_in(name, searched, fails_after=None):
    """The crew knows a GPU only as a searcher."""
    real = best_searcher(Setup())

    def sieve(start, count, threshold):
        if searched[name] and fails_after == name:
            raise RuntimeError("the driver was reset")
        searched[name] += count
        time.sleep(0.01)
        return real.sieve(start, count, threshold)

    return replace(real, engine=real.engine if name == "core" else CUDA, name=name, sieve=sieve)


@pytest.mark.parametrize(
    ("device", "failing", "working"),
    [
        ("auto", None, {"core", "one", "two"}),
        ("cpu", None, {"core"}),
        ("gpu", None, {"one", "two"}),
        ("cuda", "two", {"one", "two"}),
    ],
)
def test_gpus_work_beside_the_cores_and_one_that_fails_loses_nothing(device, failing, working, caplog):
    searched, count = Counter(), 3_000_000
    core, *gpus = (stand_in(name, searched, failing) for name in ("core", "one", "two"))
    finds = [find for _, some in sweep(core, 5, count, 1400, 1, gpus, device) for find in some]
    assert finds == best_searcher(Setup()).search(5, count, 1400)
    assert (set(searched), searched.total()) == (working, count)
    assert ("two failed" in caplog.text) == bool(failing)


def test_the_cores_take_what_no_gpu_can_and_a_pause_stops_the_gpus():
    searched, done = Counter(), SimpleQueue()
    with closing(SearchThreads(0, done.put)) as crew:
        for searcher in (stand_in("core", searched), best_searcher(Setup("knockout"))):
            crew.add(Job(searcher, 0, 5000, 2000, lambda seeds, _: seeds == 5000 and done.put("done")))
        crew.add_gpus([stand_in("gpu", searched, fails_after="gpu")])
        eventually(lambda: crew._changed._waiters)  # the GPU's thread has seen the jobs, and waits
        assert not searched
        crew.set_pace(1, device="cuda")
        assert [done.get(timeout=PATIENCE) for _ in range(2)] == ["done", "done"]
    assert (searched["gpu"] > 0, searched.total(), crew.deals) == (True, 5000, 10_000)
