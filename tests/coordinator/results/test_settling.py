import pytest

from beggar_coordinator.admin.integrity import check
from beggar_coordinator.leasing import ending
from beggar_coordinator.reports import status
from beggar_coordinator.results import intake, penalties, receipts, settling
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import packing, settlement, units
from support.fleet import Fleet, searching
from support.peers import honest_result
from support.project import Project


def pack(project):
    place = packing.BEGINNING
    while place := settling.pack_some(project.store, place, project.now):
        pass
    project.check()


def settle(project):
    while settling.settle_some(project.store, project.now):
        pass
    pack(project)


def test_units_settle_after_a_week_and_leave_one_range_and_a_total_for_each_day():
    fleet = Fleet(unit_seconds=3600)
    members, cheat = [fleet.add(speed) for speed in (1e6, 1e7, 1e8)], fleet.add(reports=searching(0.5))
    fleet.run(cheat, 3)
    fleet.remove(cheat)
    for day_end in [fleet.now + day * DAY for day in range(1, 13)]:
        while fleet.now < day_end:
            fleet.step()
        settle(fleet)
        ((oldest,),) = fleet.sql("SELECT min(judged) FROM packed_units")
        assert oldest >= fleet.now - 7 * DAY
    assert oldest < fleet.now - 6.9 * DAY

    credit = [fleet.credit(member.machine) for member in members]
    fleet.now += 40 * DAY
    for unit in fleet.sql("SELECT id FROM units WHERE state = 'leased'"):
        ending.expire(fleet.store, *unit, fleet.now - 8 * DAY)
    fleet.do_own_audits()
    settle(fleet)
    assert (
        fleet.sql("SELECT 1 FROM units UNION SELECT 1 FROM packed_units UNION SELECT 1 FROM refusals") == []
    )
    assert len(fleet.sql("SELECT * FROM ranges")) <= 2 * len(members) + 1  # each one's last lease is a hole
    assert [fleet.credit(member.machine) for member in members] == credit
    totals, report = settlement.totals(fleet.store, 1), status.status(fleet.store, fleet.now)
    assert (totals.deals, totals.units) == (sum(credit), report["units_credited"])
    assert totals.audit_deals > 0
    assert 11 <= len(fleet.sql("SELECT * FROM daily_totals")) <= 14


def test_a_settled_unit_is_never_paid_again_and_an_open_audit_holds_it_back():
    project = Project(unit_seconds=0.01)
    machine = project.join()
    project.submit(machine, unit := project.lease(machine))
    project.now += 8 * DAY
    settle(project)
    assert project.submit(machine, unit).repeated
    project.store.run("DELETE FROM audits")
    pack(project)
    assert (project.sql("SELECT * FROM units"), project.submit(machine, unit).repeated) == ([], True)
    settle(project)
    assert (project.submit(machine, unit).code, project.credit(machine)) == ("unknown_unit", unit.count)


@pytest.fixture
def packed():
    """Three volunteers' units lie among each other, with audits of them."""
    fleet = Fleet()
    members = [fleet.add() for _ in range(3)]
    fleet.run(members[0], 40)
    fleet.now += settling.PACKING_SECONDS + 1
    pack(fleet)
    return fleet, members[0]


def test_a_packed_unit_keeps_its_receipt_and_can_be_taken_back(packed):
    fleet, member = packed
    assert fleet.sql("SELECT id FROM units WHERE credit AND id NOT IN (SELECT unit FROM audits)") == []
    assert fleet.sql("SELECT count(*) > count(start), min(id) < 0 FROM packed_units") == [(1, 1)]
    for receipt in member.receipts:
        assert receipts.receipt_for(units.get(fleet.store, receipt.unit)) == receipt
    assert units.find(fleet.store, "0" + receipt.unit) is None

    assert penalties.take_back_unsettled(fleet.store, member.machine.volunteer, "", fleet.now) == 40
    assert fleet.credit(member.machine) == 0
    assert {units.get(fleet.store, receipt.unit).code for receipt in member.receipts} == {"taken_back"}
    fleet.check()


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("start = start + 1", "not its alone"),
        ("credit = credit - 1", "but earned"),
        ("start = NULL", "settled"),
    ],
)
def test_check_finds_damage_to_a_packed_unit(packed, damage, problem):
    fleet, _ = packed
    fleet.store.run(f"UPDATE packed_units SET {damage} WHERE start = 0")
    assert problem in " ".join(check(fleet.store).problems)


def test_a_lease_stays_a_week_after_it_ends_however_long_the_server_was_off():
    project = Project(unit_seconds=0.01)
    machine = project.join()
    unit = project.lease(machine)
    project.now += 100 * DAY
    settle(project)
    project.lease(project.join())
    settle(project)
    assert project.submit(machine, unit).credit == unit.count


def test_the_file_shrinks(tmp_path):
    project = Project(path=tmp_path / "beggar.db", unit_seconds=0.01)
    machine = project.join()
    result = honest_result(project.lease(machine), 0)
    intake.admit(project.store, machine.volunteer, result, bytes(20_000_000), project.now)
    ending.discard(project.store, result.unit, "", project.now)
    settle(project)
    project.store.close()
    assert (tmp_path / "beggar.db").stat().st_size < 3_000_000
