"""Many clients in one home, as a cluster's batch jobs are."""

from contextlib import suppress
from functools import partial

import pytest

from beggar.protocol.keys import Key
from beggar.protocol.messages import Welcome
from beggar_client.volunteer import outbox
from beggar_client.volunteer.home import read_memory
from support.peers import scripted_client
from support.processes import eventually, run, run_json

LIGHTLY = "--cpu-share", 20


@pytest.fixture
def home(tmp_path):
    return tmp_path / "ann"


def count(coordinator, rows):
    return coordinator.sql(f"SELECT count(*) FROM {rows}")[0][0]


def test_jobs_that_start_at_once_earn_for_one_volunteer_and_end_cleanly(processes, coordinator, home):
    jobs = [processes.client(coordinator.url, "ann", *LIGHTLY) for _ in range(3)]
    for job in jobs:
        job.says("credited")
    status = run_json("status", "--home", home)
    assert (status["clients"], [each["this"] for each in status["machines"]]) == (3, [True] * 3)
    assert (
        run("identity", "import", home.parent / "coordinator/coordinator.key", "--home", home).returncode == 1
    )
    assert jobs[0].stop() == 0  # as a scheduler ends it
    assert processes.client(coordinator.url, "ann", "--seconds", 2, *LIGHTLY).wait() == 0
    run("leave", coordinator.url, "--home", home)
    assert [job.wait() for job in jobs] == [0] * 3
    assert [count(coordinator, rows) for rows in ("volunteers", "machines", "refusals")] == [1, 3, 0]
    assert (count(coordinator, "units WHERE state = 'leased'"), list(home.rglob("*.work"))) == (0, [])


def test_one_job_sends_what_several_killed_ones_had_searched(processes, home):
    coordinator, seats = processes.coordinator(unit_seconds=300), [home / "seats/2", home / "seats/3"]
    jobs = [processes.client(coordinator.url, "ann", "--cpu-share", 2) for _ in range(3)]

    def begun(seat):
        with suppress(FileNotFoundError):
            saved = map(outbox._read, seat.rglob("*.work"))
            return {held.unit.id for held in saved if held.progress.searched > held.unit.count / 200}

    left = set().union(*(eventually(partial(begun, seat)) for seat in seats))
    for job in jobs:
        job.kill()
    processes.client(coordinator.url, "ann", "--paused").says("Sent .* that another client left", times=2)
    assert left <= {unit for (unit,) in coordinator.sql("SELECT id FROM units WHERE credit")}
    leased = coordinator.sql(
        "SELECT token FROM units JOIN machines ON machines.id = machine WHERE state = 'leased'"
    )
    assert {token.hex() for (token,) in leased} <= {read_memory(home).machine}


def test_the_leases_of_killed_jobs_never_lock_out_the_next(processes):
    coordinator = processes.coordinator("--leases-per-volunteer", 2)
    killed = processes.client(coordinator.url, "ann", "--paused")
    eventually(lambda: count(coordinator, "units WHERE state = 'leased'") == 2)
    following = processes.client(coordinator.url, "ann", "--units", 1)
    following.says("a volunteer may hold 2 units")
    killed.kill()
    assert following.wait() == 0


def test_a_clone_that_connects_keeps_the_units_that_it_holds(processes, coordinator, home):
    original = processes.client(coordinator.url, "ann", "--paused")
    eventually(lambda: len(list(home.rglob("*.work"))) == 2)
    shared, own = (path.stem for path in home.rglob("*.work"))
    with scripted_client(coordinator, Key.load(home / "volunteer.key")) as clone:
        clone.greet(machine=bytes.fromhex(read_memory(home).machine), holding=(shared,)).expect(Welcome)
        original.says(f"Unit {own[:8]} handed back")
        assert original.stop() == 0
    assert coordinator.sql("SELECT id FROM units WHERE state = 'leased' AND id IN (?, ?)", shared, own) == [
        (shared,)
    ]


def test_clients_of_two_projects_keep_each_others_pins(processes, coordinator, home):
    urls = coordinator.url, processes.coordinator(home="other").url
    for client in [processes.client(url, "ann", "--paused") for url in urls]:
        client.says("Connected")
    assert set(read_memory(home).pins) == set(urls)
