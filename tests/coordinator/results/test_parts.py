"""Stopping early in a unit: honest work is paid for, and a cheat gains nothing."""

from contextlib import closing
from queue import SimpleQueue
from statistics import mean

import pytest

from beggar.game.cards import CAMICIA
from beggar.game.rules import Setup
from beggar.protocol.messages import MAX_CANDIDATES
from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.runner import Runner
from beggar_coordinator.results import auditing
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import units, volunteers
from support.fleet import Fleet, searching
from support.peers import honest_result
from support.processes import eventually
from support.project import Project


def own_audits(project):
    project.now += DAY
    while own := auditing.next_own_audit(project.store, project.settings, project.chance, project.now):
        auditing.finish_own_audit(project.store, own, own.search(), project.now)


@pytest.mark.parametrize("setup", [Setup(), Setup(deck=CAMICIA)], ids=["standard", "camicia"])
def test_a_small_part_is_paid_in_full_and_passes_its_audit(setup):
    project = Project(setup, unit_seconds=0.05)
    project.lease(project.join())
    project.sample()  # as much as units of that size call for
    unit = project.lease(machine := project.join())
    assert project.submit(machine, unit, unit.count // 50).credit == unit.count // 50
    own_audits(project)
    assert project.sql("SELECT * FROM refusals") == []
    project.check()


def test_a_client_that_stops_within_a_second_of_a_days_unit_is_paid():
    project, errors = Project(), SimpleQueue()
    project.lengthening = 200
    held = HeldUnit(project.lease(machine := project.join()))
    with closing(Runner("cpu", errors.put, errors.put)) as runner:
        runner.set_pace(1, 1.0, "cpu")
        runner.add(held)
        eventually(lambda: held.progress.searched > 5e6)
    result = held.as_result()
    assert result.count < held.unit.count / 1000 and errors.empty()
    assert result.candidates == honest_result(held.unit, result.count).candidates
    assert project.judge(machine, result, replay(held.unit, result)).credit == result.count


def test_a_game_left_out_of_a_part_fails_its_audit():
    project = Project(unit_seconds=0.5)
    unit = project.lease(machine := project.join())
    assert project.submit(machine, unit, unit.count // 50).credit
    project.store.run("UPDATE audits SET offsets = '[]'")  # as if the part had none in the slice
    own_audits(project)
    assert project.sql("SELECT code FROM refusals") == [("failed_audit",)] and not project.credit(machine)


@pytest.mark.parametrize(
    "claim", ["nothing", "one game", "half", "the unit's own", "games too short to weigh"]
)
def test_a_part_without_enough_proof_earns_nothing(claim):
    project = Project()
    unit = project.lease(machine := project.join())
    count = unit.count // 100
    games = honest_result(unit, count).candidates
    short = honest_result(unit.model_copy(update={"threshold": 1}), MAX_CANDIDATES).candidates
    claims = {
        "nothing": (),
        "one game": games[:1],
        "half": games[: len(games) // 2],
        "the unit's own": tuple(each for each in games if each[1] >= unit.threshold),
        "games too short to weigh": short,
    }
    assert project.submit(machine, unit, count, candidates=claims[claim]).code == "handed_back"


@pytest.mark.parametrize("skipped", [0, 0.1, 0.2, 0.3])
def test_fresh_keys_that_stop_early_earn_no_more_than_they_search(skipped, full):
    fleet, earnings = Fleet(), []
    fleet.lengthening = 10
    for turn in range(2000 if full else 250):
        fleet.store.run("DELETE FROM ranges")  # or what was handed back would make the next unit small
        member = fleet.add(reports=searching(1 - skipped))
        member.stops_at = 0.03 / (1 + turn % 30)
        fleet.run(member, 1)
        fleet.remove(member)
        fleet.now += DAY
        fleet.do_own_audits()
        claimed = round(member.stops_at * units.get(fleet.store, member.receipts[0].unit).count)
        earnings.append(fleet.credit(member.machine) / ((1 - skipped) * claimed))
    print(
        f"fresh keys stopping early and skipping {skipped:.0%}: {mean(earnings):.3f} for each deal searched"
    )
    assert mean(earnings) < 1 if skipped else 0.99 < mean(earnings) <= 1


def test_cheap_parts_do_not_make_up_for_a_shortfall():
    fleet = Fleet()
    member = fleet.add()
    fleet.run(member, 5)
    volunteers.set_shortfall(fleet.store, member.machine.volunteer, 290)
    member.stops_at = 0.001
    fleet.run(member, 3)
    assert {receipt.code for receipt in member.receipts} == {"credited"}
    assert volunteers.shortfall(fleet.store, member.machine.volunteer) > 280
