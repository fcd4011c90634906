from collections import Counter
from itertools import pairwise

import pytest

from beggar.errors import InputError
from beggar.game.cards import CAMICIA, Deck
from beggar.game.rules import Setup
from beggar.protocol.keys import Key
from beggar.protocol.messages import CAMPAIGN_SEEDS, Unit, Wait
from beggar_coordinator.kinds import registry
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import campaigns, finds, games
from support.fleet import Fleet
from support.known import LOOPY
from support.project import Project


@pytest.fixture
def project():
    project = Project(unit_seconds=0.02)
    yield project
    project.check()


def test_ranges_have_no_gap_or_overlap(project):
    machines = [project.join() for _ in range(3)]
    units = [project.lease(machine) for machine in machines * 3]
    assert units[0].first_seed == int(campaigns.get(project.store, 1).base_seed)
    assert all(after.first_seed == before.first_seed + before.count for before, after in pairwise(units))


@pytest.mark.parametrize("speed", [1e6, 2e7, 5e9])
def test_units_grow_at_most_fourfold_to_five_minutes_with_enough_candidates(speed):
    fleet = Fleet()
    fleet.run(fleet.add(speed), 16)
    sizes, expected = zip(*fleet.sql("SELECT count, expected FROM units ORDER BY issued"), strict=True)
    assert all(after <= 4 * before for before, after in pairwise(sizes))
    assert sizes[-1] / speed == pytest.approx(300, rel=0.05)
    assert all(
        800 < each <= 1000 * max(1, size / 1e10) ** (1 / 6)
        for size, each in zip(sizes, expected, strict=True)
    )


def test_a_tab_gets_short_units_and_one_that_it_abandons_is_free_in_minutes():
    project = Project()
    tab, installed = project.join(tab=True), project.join()
    first = project.lease(tab)
    project.now += 100
    assert project.submit(tab, first).credit == first.count < 10e6
    abandoned = project.lease(tab)
    assert abandoned.count == pytest.approx(first.count * 30 / 100, rel=0.01)
    project.now += 301
    taken_over = project.lease(installed)
    assert (taken_over.start, taken_over.seconds) == (abandoned.start, 3 * DAY)
    assert not project.sql("SELECT * FROM refusals")


def test_an_expired_unit_is_reissued_and_then_paid_only_once(project):
    slow, quick = project.join(), project.join()
    lost = project.lease(slow)
    project.now += 4 * DAY
    again = project.lease(quick)
    assert (again.start, again.count) == (lost.start, lost.count)
    assert project.submit(quick, again).credit == lost.count
    late = project.submit(slow, lost)
    assert (late.credit, late.code) == (0, "too_late")
    assert not project.sql("SELECT * FROM refusals WHERE is_fault")


def test_a_late_result_earns_whatever_is_not_yet_credited(project):
    slow, quick = project.join(), project.join()
    lost = project.lease(slow)
    project.now += 4 * DAY
    part = project.submit(quick, project.lease(quick), count=lost.count // 3).credit
    rest = project.lease(quick)
    assert project.submit(slow, lost).credit == lost.count - part > 0
    assert project.submit(quick, rest).code == "too_late"


def test_work_handed_back_is_credited_in_part_and_the_rest_leased_again(project):
    machine = project.join()
    unit = project.lease(machine)
    assert project.submit(machine, unit, count=0).code == "handed_back"
    unit = project.lease(machine)
    assert project.submit(machine, unit, count=100_000).credit == 100_000
    assert project.lease(machine).first_seed == unit.first_seed + 100_000


def test_reconnecting_frees_lost_leases_and_names_useless_ones(project):
    key = Key()
    machine = project.join(key)
    kept, lost, done = (project.lease(machine) for _ in range(3))
    project.submit(machine, done)
    project.join(key, holding=(kept.id, done.id, "f" * 16))
    assert project.welcome.drop == (done.id, "f" * 16)
    assert project.lease(project.join()).start == lost.start


def test_two_machines_of_one_volunteer_keep_their_own_leases(project):
    key = Key()
    first = project.join(key, machine=b"1" * 16)
    unit = project.lease(first)
    second = project.join(key, machine=b"2" * 16)
    other = project.lease(second)
    assert project.submit(first, unit).credit + project.submit(second, other).credit == project.credit(first)
    assert other.first_seed == unit.first_seed + unit.count


@pytest.mark.parametrize("jump", [DAY, -DAY])
def test_a_clock_that_jumps_a_day_changes_nothing(project, jump):
    machine, other = project.join(), project.join()
    unit = project.lease(machine)
    project.now += jump
    assert project.lease(other).start != unit.start
    assert project.submit(machine, unit).credit == unit.count
    assert unit.count / 4 <= project.lease(machine).count <= 4 * unit.count


def test_lease_limits():
    project, key = Project(leases_per_machine=2, leases_per_volunteer=3), Key()
    first, second = project.join(key, machine=b"1" * 16), project.join(key, machine=b"2" * 16)
    answers = [project.lease(machine) for machine in (first, first, first, second, second)]
    assert [type(answer) for answer in answers] == [Unit, Unit, Wait, Unit, Wait]
    assert (answers[2].reason, answers[4].reason) == (
        "a machine may hold 2 units at once",
        "a volunteer may hold 3 units at once",
    )


def test_a_new_weight_counts_at_once_and_a_retired_campaign_pays_only_for_units_already_out():
    project = Project(Setup(), Setup(deck=Deck((35, 4, 4, 4, 4))), unit_seconds=0.001)
    machine = project.join()
    campaigns.change(project.store, 1, weight=0.001)
    out = project.lease(machine)
    assert [out.campaign, *(project.lease(machine).campaign for _ in range(5))] == [1, 2, 2, 2, 2, 2]
    campaigns.change(project.store, 1, weight=1000)
    assert [project.lease(machine).campaign for _ in range(6)].count(1) >= 5
    campaigns.change(project.store, 1, paused=True, retired=True)
    assert {project.lease(machine).campaign for _ in range(5)} == {2}
    assert project.submit(machine, out).credit == out.count


def test_campaigns_share_time_by_weight_and_a_pause_saves_up_nothing():
    project = Project(Setup(), Setup(deck=Deck((35, 4, 4, 4, 4))), unit_seconds=0.001, leases_per_machine=999)
    project.store.run("UPDATE campaigns SET weight = 3 WHERE id = 2")
    machine = project.join()

    def deals_leased():
        deals = Counter()
        for unit in (project.lease(machine) for _ in range(200)):
            deals[unit.campaign] += unit.count
        return deals

    campaigns.change(project.store, 1, paused=True)
    assert set(deals_leased()) == {2}
    campaigns.change(project.store, 1, paused=False)
    deals = deals_leased()
    assert deals[2] / deals[1] == pytest.approx(3, rel=0.1)


def test_a_machine_gets_only_what_it_knows(project):
    assert "upgrade" in project.lease(project.join(rules=("knockout",))).reason
    assert "upgrade" in project.lease(project.join(deal_functions=("beggar-deal-2",))).reason


def test_a_tiny_campaign_keeps_its_loops_apart_and_finishes():
    project = Project(LOOPY)
    machine = project.join()
    while isinstance(unit := project.lease(machine), Unit):
        assert project.submit(machine, unit).credit == unit.count
    assert campaigns.get(project.store, 1).state == "finished"
    assert project.sql("SELECT count(*) > 0, count(winner) FROM loops") == [(1, 0)]
    assert project.sql("SELECT count(*) > 0, min(winner) > 0 FROM personal_bests") == [(1, 1)]
    project.check()


def test_a_burst_of_results_made_offline_leaves_the_unit_size_alone():
    fleet = Fleet()
    member = fleet.add()
    fleet.run(member, 12)
    buffered = [fleet.lease(member.machine) for _ in range(12)]
    assert all(unit.full_size for unit in buffered)
    fleet.now += 12 * 300
    for unit in buffered:
        fleet.finish(member, unit)
    assert 0.3 < fleet.lease(member.machine).count / buffered[0].count < 1.1


@pytest.mark.parametrize("slower", [3, 500, 50_000])
def test_units_shrink_with_the_first_slow_result_and_grow_back(slower):
    fleet = Fleet(lease_seconds=1e8)
    fleet.run(member := fleet.add(1e12), 20)
    fleet.remove(member)
    first, _in_advance = fleet.lease(member.machine), fleet.lease(member.machine)
    fleet.now += first.count / (speed := 1e12 / slower)
    beside_the_result = fleet.lease(member.machine)
    fleet.finish(member, first)
    assert beside_the_result.count / speed < 1000
    assert fleet.lease(member.machine).count / speed == pytest.approx(300, rel=0.05)
    for _ in range(20):
        unit = fleet.lease(member.machine)
        fleet.now += unit.count / 1e12
        fleet.finish(member, unit)
        fleet.store.run("UPDATE units SET state = 'expired' WHERE state = 'leased'")
    assert unit.count / 1e12 == pytest.approx(300, rel=0.2)


def test_a_part_that_a_slowed_machine_hands_back_shrinks_its_units():
    fleet = Fleet()
    fleet.run(member := fleet.add(1e12), 20)
    fleet.remove(member)
    unit = fleet.lease(member.machine)
    fleet.now += unit.planned_seconds / 2
    member.stops_at = 2e7 * 150 / unit.count
    fleet.finish(member, unit)
    assert member.receipts[-1].credit == 2e7 * 150
    assert fleet.lease(member.machine).count == pytest.approx(2e7 * 300)


@pytest.mark.parametrize("setup", [Setup(), Setup(deck=CAMICIA)], ids=["standard", "sampled"])
def test_a_campaign_out_of_seeds_hands_its_games_to_an_heir(setup):
    project = Project(setup, unit_seconds=0.002)
    campaigns.change(project.store, 1, weight=3)
    machine = project.join()
    project.submit(machine, project.lease(machine))
    late, best = project.lease(machine), games.longest(project.store, 1, 1)
    project.store.run("UPDATE campaigns SET frontier = ?1, seeds = ?1", CAMPAIGN_SEEDS)
    unit = project.lease(machine)
    project.store.run("UPDATE campaigns SET frontier = (SELECT max(stop) FROM ranges WHERE campaign = id)")
    spent, heir = campaigns.every(project.store)
    assert (spent.state, heir.state, heir.weight, unit.campaign) == ("retired", "running", 3, 2)
    assert heir.base_seed != spent.base_seed and games.longest(project.store, 2, 1) == best
    assert [project.submit(machine, each).credit for each in (late, unit)] == [late.count, unit.count]
    assert games.personal_best(project.store, 1, machine.volunteer) == 0
    told = [find.game.cards for find in finds.latest(project.store, "best", 9)]
    assert told == sorted(set(told), reverse=True)
    with pytest.raises(InputError, match="campaign 2 already covers"):
        registry.open_campaign(project.store, setup, 1, project.now)
    project.check()
