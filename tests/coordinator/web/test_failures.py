"""What the server does about a damaged database, an error of its own, and being stopped."""

import asyncio
import socket
from contextlib import ExitStack, closing

import pytest

from beggar.protocol.messages import Error, Request
from beggar_coordinator import service
from beggar_coordinator.home import open_home
from beggar_coordinator.store.database import DamagedError, Store, StoreError, UnavailableError
from beggar_coordinator.store.health import Health
from support.peers import scripted_client
from support.processes import CHECKOUT, Coordinator
from support.site import call


def test_health_fails_on_a_corrupt_page_before_any_volunteer_meets_it(processes, tmp_path):
    with closing(open_home(tmp_path / "coordinator", create=True)[1]) as store:
        page = store.value("SELECT rootpage FROM sqlite_master WHERE name = 'machines'")
        size = store.value("PRAGMA page_size")
    with (tmp_path / "coordinator" / "beggar.db").open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    coordinator = processes.coordinator(env={"BEGGAR_HEARTBEAT": str(tmp_path / "alive")})
    assert call(f"{coordinator.url}/health")[:2] == (
        503,
        {"status": "failing", "error": "the database is damaged"},
    )
    for _ in range(3):
        with scripted_client(coordinator) as client:
            assert client.greet().expect(Error).code == "unavailable"
    assert (coordinator.stop(), (tmp_path / "alive").exists()) == (0, False)
    assert (coordinator.output.count("malformed"), "restore" in coordinator.output) == (1, True)


def test_only_the_machines_troubles_are_taken_as_passing(tmp_path):
    store = Store(tmp_path / "beggar.db")
    with pytest.raises(StoreError, match="no such table") as wrong, store.transaction():
        store.run("SELECT * FROM absent")
    assert type(wrong.value) is StoreError
    store.run("PRAGMA max_page_count = 1")
    with pytest.raises(UnavailableError, match="full"), store.transaction():
        store.run("INSERT INTO project VALUES ('large', zeroblob(1000000))")


def test_a_failure_is_logged_once_and_passes_but_damage_stays(caplog):
    health = Health()
    for second in range(100):
        health.note_failure(UnavailableError("the disk is full"), second)
    assert (len(caplog.records), bool(health.problem(100)), health.problem(200)) == (1, True, None)
    health.note_failure(DamagedError("malformed"), 200)
    assert health.problem(1e9)


async def test_a_chore_that_raises_is_logged_and_runs_again(caplog, monkeypatch):
    monkeypatch.setattr(service, "_RETRY_SECONDS", 0)
    errors = [asyncio.CancelledError, RuntimeError("unforeseen")]

    async def step():
        raise errors.pop()

    with pytest.raises(asyncio.CancelledError):
        await service.Chore("export", step, 0).repeat()
    assert "Could not export" in caplog.text and "Traceback" in caplog.text


def test_an_error_in_a_conversation_is_logged_and_the_machine_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(CHECKOUT / "tests")
    coordinator = Coordinator(tmp_path / "home", program=("-m", "support.faulty_coordinator"))
    try:
        with scripted_client(coordinator) as client:
            client.greet().send(Request())
            assert client.expect(Error).retry
        coordinator.says("RuntimeError: unforeseen")
    finally:
        coordinator.kill()


def test_stopping_with_half_sent_submissions_is_quiet(coordinator):
    with ExitStack() as stack:
        senders = [
            stack.enter_context(socket.create_connection(("127.0.0.1", coordinator.port))) for _ in range(20)
        ]
        for sender in senders:
            sender.sendall(b"POST /api/games HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{")
        assert call(f"{coordinator.url}/health")[0] == 200
        before = coordinator.output.count("\n")
        assert coordinator.stop() == 0
        assert senders[0].recv(99).startswith(b"HTTP/1.1 503")
    assert coordinator.output.count("\n") - before <= 3, coordinator.output
