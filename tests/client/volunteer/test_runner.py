"""The runner, on real threads and the real engine."""

from contextlib import closing
from queue import SimpleQueue

import pytest

from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.runner import Runner
from beggar_coordinator.results.replay import replay
from support.peers import honest_result, searched, unit_for, walked
from support.processes import PATIENCE, eventually


@pytest.fixture
def outcomes():
    return SimpleQueue()


@pytest.fixture
def runner(outcomes):
    with closing(Runner("cpu", lambda _, result: outcomes.put(result), outcomes.put)) as started:
        started.set_pace(1, 1.0, "cpu")
        yield started


def test_units_are_searched_in_order_and_from_their_checkpoint(runner, outcomes):
    fresh, resumed = HeldUnit(unit_for()), searched(unit_for(), 60_000)
    for held in (fresh, resumed):
        runner.add(held)
    for held in (fresh, resumed):
        assert outcomes.get(timeout=PATIENCE).model_copy(update={"relatives": ()}) == honest_result(held.unit)
    assert runner.deals == 140_000


def test_a_dropped_unit_gives_way_and_what_it_searched_is_still_a_result(runner, outcomes):
    endless, short = HeldUnit(unit_for(count=10**15, threshold=2500)), HeldUnit(unit_for())
    for held in (endless, short):
        runner.add(held)
    eventually(lambda: endless.progress.finds)
    runner.drop(endless)
    assert outcomes.get(timeout=PATIENCE).unit == short.unit.id
    part = endless.as_result()
    assert part.candidates == honest_result(endless.unit, part.count).candidates != ()


def test_a_unit_in_progress_holds_relatives_of_games_too_short_to_be_candidates(runner):
    held = HeldUnit(unit_for(count=10**15, threshold=3400))
    runner.add(held)
    eventually(
        lambda: {each.offset for each in held.progress.relatives} - {find[0] for find in held.progress.finds}
    )
    runner.drop(held)
    result = held.as_result()
    assert replay(held.unit, result).fault is None
    assert result.candidates == honest_result(held.unit, result.count).candidates


def test_a_resumed_unit_has_its_earlier_relatives_whether_or_not_they_were_saved(runner, outcomes):
    unsaved = searched(unit_for(), 99_000)
    saved = walked(unsaved)
    best = saved.progress.relatives[0]
    for held in (saved, unsaved):
        runner.add(held)
        assert best in outcomes.get(timeout=PATIENCE).relatives


def test_an_engine_that_cannot_start_is_reported(runner, outcomes):
    runner.add(HeldUnit(unit_for(rules="shuffled")))
    assert "cannot be searched" in str(outcomes.get(timeout=PATIENCE))
