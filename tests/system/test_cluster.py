"""Each command on a real Dask scheduler with worker processes."""

import json
import socket
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner
from distributed import Client

import beggar
from beggar.engine.cluster import dispatch
from beggar.errors import BeggarError
from beggar_client.cli import main
from support.dask_cluster import DaskCluster
from support.finds import games_in
from support.known import SMALL_DECK
from support.ledger import assert_books_balance
from support.processes import eventually, run_json

SEARCH = "search", "--start", 2**32 - 10**6, "--min-cards", 2200
EXHAUSTIBLE = "10,3,1,1,0"  # several batches, and some loops


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with closing(DaskCluster(tmp_path_factory.mktemp("dask"))) as started:
        started.add_worker(cores=1)
        started.add_worker(cores=2)
        started.worker_addresses()
        yield started


@pytest.fixture
def dask(cluster):
    with Client(cluster.address, set_as_default=False) as client:
        yield client


def invoke(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def report(*arguments):
    """Without the fields that tell how it was run."""
    done = invoke(*arguments, "--json")
    assert done.exit_code == 0, done.output
    fields = json.loads(done.stdout).items()
    return {name: value for name, value in fields if name not in ("seconds", "engine", "gpus", "workers")}


def tasks_running(dask):
    return {worker for worker, tasks in dask.processing().items() if tasks}


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ((*SEARCH, "--count", 5_000_000), "games"),
        ((*SEARCH, "--count", 2_000_000, "--min-cards", 0, "--min-tricks", 300), "games"),
        ((*SEARCH, "--count", 300_000, "--rules", "knockout", "--players", 3), "games"),
        (("search", "--exhaustive", "--deck", EXHAUSTIBLE, "--min-cards", 150), "games"),
        (("stats", "--games", 150_000, "--seed", 3, "--rules", "shuffled", "--first", "coin"), "cards"),
        (("stats", "--exhaustive", "--deck", EXHAUSTIBLE), "cards"),
        (("loops", "--rounds", 3, "--seed", 1, "--published"), "games"),
        (
            ("loops", "--rounds", 2, "--seed", 1, "--published", "--rules", "knockout", "--players", 3),
            "games",
        ),
    ],
)
def test_a_command_gives_what_it_gives_alone(cluster, command, found):
    alone = report(*command)
    assert report(*command, "--cluster", cluster.address) == alone
    assert alone[found]


def test_a_csv_file_is_the_same(cluster, tmp_path):
    for name, where in (("alone", ()), ("shared", ("--cluster", cluster.address))):
        report("stats", "--games", 40_000, "--seed", 1, "--csv", tmp_path / name, *where)
    assert (tmp_path / "shared").read_bytes() == (tmp_path / "alone").read_bytes()


def test_workers_walk_their_own_long_games(cluster):
    """Which short games are walked follows the clock, but every game that is shown is walked."""
    command = *SEARCH, "--count", 10_000_000, "--min-cards", 2800, "--families"
    alone, shared = report(*command), report(*command, "--cluster", cluster.address)
    shown = {game["seed"] for game in alone["games"]}
    theirs, ours = (
        [game for game in each["relatives"] if game["relative_of"] in shown] for each in (shared, alone)
    )
    assert (shared["games"], theirs) == (alone["games"], ours)
    assert len(shared["relatives"]) > len(theirs) > 0


def test_python_takes_a_dask_client_and_leaves_it_open(cluster, dask):
    assert list(beggar.search(0, 10**6, 2000, cluster=dask).seeds) == list(
        beggar.search(0, 10**6, 2000).seeds
    )
    assert (beggar.simulate(40_000, cluster=dask).cards == beggar.simulate(40_000).cards).all()
    hunts = [beggar.loops(rounds=2, published=True, cluster=where) for where in (None, cluster.address)]
    assert hunts[0].full_cycles == hunts[1].full_cycles > 0
    eventually(lambda: not dask.who_has() and not tasks_running(dask))


def spoil(fault):
    """What a worker runs to become faulty, and with no fault to be mended. It is sent as source."""

    def on_worker():
        import beggar
        from beggar.engine.cluster import tasks
        from beggar.engine.search import selftest

        beggar.__version__ = beggar.__version__.removesuffix(".1.2") + ".1.2" * (fault == "version")
        selftest.KNOWN_THRESHOLD = 1 if fault == "engine" else 1200
        selftest.answer.cache_clear()
        tasks.prove_general_player.cache_clear()

    return on_worker


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("version", f"it has Beggar {beggar.__version__}.1.2, not"), ("engine", "it failed its self-test")],
)
def test_a_faulty_worker_is_named_and_left_out(cluster, dask, processes, fault, reason):
    sound, faulty = cluster.worker_addresses()
    dask.run(spoil(fault), workers=[faulty])
    try:
        search = processes.start("search", "--min-cards", 9000, "--cluster", cluster.address, "--json")
        search.says(f"Worker {faulty} is left out: {reason}")
        search.says(f"Worker {sound} has joined, with 1 core")
        search.stop()
    finally:
        dask.run(spoil(None), workers=[faulty])
    assert [each["address"] for each in json.loads(search.says(r"\{.*\}"))["workers"]] == [sound]


def test_a_hung_workers_slices_go_to_another(cluster, dask, monkeypatch):
    def hang(is_hung):
        from beggar.engine.cluster import tasks

        (tasks._turns[hung].acquire if is_hung else tasks._turns[hung].release)()

    hung, send, took = cluster.worker_addresses()[0], dispatch.Foreman._send_to, []

    def send_and_hang(foreman, worker, workers):
        if worker.address == hung and worker.paces and not took:
            took.append(dask.run(hang, True, workers=[hung]))
            send(foreman, worker, workers)
            for sent in worker.in_hand:
                sent.due = 0
        elif took:
            worker.address == hung or send(foreman, worker, workers)
        elif not worker.paces:
            send(foreman, worker, workers)

    monkeypatch.setattr(dispatch.Foreman, "_send_to", send_and_hang)
    try:
        shared = beggar.search(0, 10**6, 2000, cluster=dask)
    finally:
        dask.run(hang, False, workers=[hung])
    assert list(shared.seeds) == list(beggar.search(0, 10**6, 2000).seeds)


def test_workers_come_and_go_and_a_lost_scheduler_loses_nothing(processes, coordinator, tmp_path):
    file, deck = tmp_path / "finds.jsonl", ("--deck", SMALL_DECK, "--min-cards", 600)
    with closing(DaskCluster(tmp_path)) as cluster, Client(cluster.address, set_as_default=False) as dask:
        search = processes.start(
            "search", "--start", 0, *deck, "--output", file, "--cluster", cluster.address
        )
        ann = processes.client(coordinator.join_url, "ann", "--cluster", cluster.address)
        for command in (search, ann):
            command.says("Waiting for workers")
        cluster.add_worker()
        (first,) = cluster.worker_addresses()
        ann.says("credit", times=2)
        eventually(lambda: file.stat().st_size and first in tasks_running(dask))
        cluster.add_worker()
        cluster.workers[0].kill()
        for command in (search, ann):
            command.says(f"Worker {first} has left")
        found, credited = file.stat().st_size, coordinator.command("status")["units_credited"]
        eventually(lambda: file.stat().st_size > found)
        eventually(lambda: coordinator.command("status")["units_credited"] > credited + 2)
        (worker,) = run_json("status", "--home", tmp_path / "ann")["workers"]
        assert (worker["address"], worker["speed"] > 0) == (cluster.worker_addresses()[1], True)
        dask.close()
        cluster.scheduler.kill()
        for command in (search, ann):
            command.says(f"Error: the connection to the scheduler at {cluster.address} was lost")
            assert command.wait() == 1
    searched = int(search.says(r"Searched ([\d,]+) deals").replace(",", ""))
    whole = "search", "--start", 0, "--count", searched + 10**6, *deck
    assert report(*whole, "--output", file)["deals_resumed"] == str(searched)
    assert games_in(file.read_text()) == report(*whole)["games"]
    assert not coordinator.sql("SELECT code FROM refusals WHERE is_fault")
    assert not coordinator.sql("SELECT id FROM units WHERE state = 'leased'")
    assert_books_balance(coordinator.sql)


def test_an_address_where_nothing_listens_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("beggar.engine.cluster.scheduler._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        for command in ("search", "stats", "loops"):
            done = invoke(command, "--cluster", address)
            assert (done.exit_code, f"no Dask scheduler answers at {address}" in done.stderr) == (1, True)


@pytest.mark.parametrize("address", ["", " ", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:port"])
def test_what_is_no_address_is_refused(address):
    done = invoke("search", "--cluster", address)
    assert (done.exit_code, "address" in done.stderr) == (2, True)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BeggarError, match=r"pip install '.\[cluster\]'"):
        beggar.simulate(1, cluster="127.0.0.1:1")
