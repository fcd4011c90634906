"""A unit's slices, searched as a worker searches them. tests/system/test_cluster.py has the real Dask."""

import pickle

import pytest

from beggar import __version__
from beggar.engine.cluster import tasks
from beggar.engine.cluster.crew import _assignment_for
from beggar.engine.loops.starts import published_loops
from beggar.engine.search.job import Job
from beggar.game.cards import STANDARD, write_deal
from beggar.work.kinds import kind_of
from beggar.work.loops import LOOPS_FUNCTION
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_coordinator.results.replay import replay
from support.known import SMALL
from support.peers import unit_for

PARENTS = tuple(map(write_deal, published_loops(STANDARD)))


@pytest.mark.parametrize(
    "fields",
    [
        {"count": 1_000_000, "threshold": 1900},
        {"deck": SMALL.deck.counts, "count": 20_000_000, "threshold": 380},
        {"deal_function": LOOPS_FUNCTION, "parents": PARENTS, "count": 20_000, "threshold": 6},
    ],
)
def test_a_unit_of_any_kind_gets_its_finds_and_relatives_from_workers(fields):
    unit, found = unit_for(**fields), []
    searcher, walker = kind_of(unit).searcher(unit), kind_of(unit).walker(unit, (), ())
    job = Job(
        searcher, unit.first_seed, unit.count, unit.threshold, lambda _, new: found.extend(new), 0, walker
    )
    assignment = _assignment_for(job)
    for taken in reversed([job.take_slice(unit.count // 4) for _ in range(4)]):
        answer = tasks.run(__version__, pickle.dumps(assignment.task(taken)), "a worker", 2, "cpu")
        job.finish_slice(taken, assignment.unpack(pickle.loads(answer.result)))
    assert found == searcher.search(unit.first_seed, unit.count, unit.threshold) != []
    finds = tuple((seed - unit.first_seed, cards, is_loop) for seed, cards, is_loop in found)
    result = HeldUnit(unit, Progress(unit.count, finds, walker.relatives(unit.count))).as_result()
    assert replay(unit, result).fault is None
    assert len({relative.offset * 4 // unit.count for relative in result.relatives}) > 1
    assert len({offset for offset, _ in result.loops} & {each.offset for each in result.relatives}) <= 4
