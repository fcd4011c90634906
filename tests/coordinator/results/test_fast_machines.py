"""GPUs and clusters in a simulated fleet. `--full -s` prints their figures in docs/trust.md."""

from dataclasses import replace
from statistics import median

import pytest

from beggar.game.tail import STANDARD_TAIL
from beggar.protocol.codec import encode_json
from beggar.protocol.keys import Key
from beggar.protocol.messages import MAX_CANDIDATES, MAX_MESSAGE_BYTES, MAX_REPLAY_CARDS, Result
from beggar_coordinator.results import auditing
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import volunteers
from support.fleet import Fleet, searching, thinning

SPEEDS = pytest.mark.parametrize("speed", [1e10, 1e12], ids="{:.0e}".format)


@pytest.fixture(autouse=True)
def own_audits_in_few_steps(monkeypatch):
    """The coordinator searches as much, in steps that are quicker to simulate."""
    monkeypatch.setattr(auditing, "_OWN_AUDIT_SECONDS", 60.0)


def with_tail(scale=STANDARD_TAIL.scale, seed=0):
    return Fleet(seed=seed, true_shares={1: replace(STANDARD_TAIL, scale=scale).share})


def audit_share(fleet, member):
    sql = "SELECT total(credit * (purpose = 'audit')) / total(credit) FROM units WHERE machine = ?"
    return fleet.store.value(sql, member.machine.id)


@SPEEDS
@pytest.mark.parametrize("scale", [203, 207])
def test_no_honest_fault_and_little_auditing_whatever_the_tail(speed, scale, full):
    fleet = with_tail(scale)
    slow, fast = fleet.add(), fleet.add(speed)
    searches = f"SELECT count(*) FROM units WHERE purpose = 'search' AND machine = {fast.machine.id}"
    while fleet.store.value(searches) <= (10_000 if full else 120):
        fleet.run(fast, 100 if full else 10)
    shares = [audit_share(fleet, member) for member in (slow, fast)]
    print(
        f"{speed:.0e}, scale {scale}: {fleet.store.value(searches):,} units; audits {shares[0]:.2%} of a peer"
    )
    assert fleet.sql("SELECT * FROM refusals") == []
    assert 0.03 < shares[0] < 0.05 and shares[1] < 0.05
    fleet.check()


@pytest.mark.parametrize("speed", [2e7, 1e10, 1e12, 1e14])
@pytest.mark.parametrize("scale", [203, 207])
def test_half_a_range_earns_nothing_even_in_a_projects_first_such_unit(speed, scale, full):
    fleet = with_tail(scale)
    member = fleet.add(speed)
    fleet.run(member, 15)
    member.reports = thinning(0.5)
    for _ in range(200 if full else 10):
        fleet.remove(member)
        for table in ("borne_out", "refusals"):
            fleet.store.run(f"DELETE FROM {table}")
        volunteers.set_shortfall(fleet.store, member.machine.volunteer, 0)
        fleet.finish(member, unit := fleet.lease(member.machine))
        assert (member.receipts[-1].code, unit.count > min(100 * speed, 5e14)) == ("too_few", True)


@SPEEDS
def test_results_teach_the_tail_so_that_skipping_15_percent_is_soon_caught(speed):
    fleet = with_tail()
    fleet.run(member := fleet.add(speed), 50)
    member.reports = searching(0.85)
    fleet.run(member, 5)
    assert "too_few" in fleet.faults(member)


def test_audits_catch_a_skip_that_the_count_allows(full):
    for speed, peers, most_days in [(1e10, 0, 1), (1e12, 0, 20), (1e12, 10, 5)][: 3 if full else 1]:
        assert days_until_caught(speed, peers, most_days, trials=9 if full else 3) < most_days


def days_until_caught(speed, peers, most_days, trials):
    days = []
    for seed in range(trials):
        fleet = with_tail(seed=seed)
        for _ in range(peers):
            fleet.add()
        fleet.run(cheat := fleet.add(speed), 40)
        began, cheat.reports, cheat.cheats_as_auditor = fleet.now, thinning(0.95), False
        while not fleet.faults(cheat) and fleet.now < began + most_days * DAY:
            fleet.step()
        days.append((fleet.now - began) / DAY)
    print(
        f"5% skipped at {speed:.0e} beside {peers} peers: caught in a median of {24 * median(days):.0f} hours"
    )
    return median(days)


def test_a_fast_machines_slices_hold_up_no_audit_of_a_slow_one():
    fleet = with_tail()
    peers = [fleet.add() for _ in range(4)]
    fleet.add(1e12)
    fleet.run(peers[0], 150)
    sql = "SELECT count(*) FROM audits JOIN units ON units.id = unit WHERE machine <= 4 AND judged < ?"
    assert fleet.store.value(sql, fleet.now - 3600) == 0
    assert fleet.sql("SELECT count(*) > 10 FROM audits") == [(1,)]


def test_the_largest_unit_fits_in_a_result_even_if_the_tail_is_fat():
    fleet = with_tail(207)
    fleet.run(member := fleet.add(1e15), 18)
    unit = fleet.lease(member.machine)
    games = 1.1 * unit.count * fleet.true_shares[1](unit.threshold)
    assert unit.count < 2**53, "a browser's numbers are exact"
    assert games < MAX_CANDIDATES and games * (unit.threshold + 207) < MAX_REPLAY_CARDS
    candidates = ((unit.count - 1, unit.threshold),) * round(games)
    result = Result(unit=unit.id, machine=unit.machine, start=unit.start, count=1, candidates=candidates)
    assert len(encode_json(result, Key())) < MAX_MESSAGE_BYTES
