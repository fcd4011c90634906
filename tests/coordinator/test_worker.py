"""The store's thread, and verification over it."""

import asyncio
import sqlite3
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar_coordinator import leases, verification
from beggar_coordinator.replayers import Threads
from beggar_coordinator.store import inbox, project, worker
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.database import Store, StoreError
from support.peers import honest_result
from support.processes import PATIENCE
from support.project import Project


@pytest.fixture
async def access(tmp_path):
    with closing(Access(Store(tmp_path / "beggar.db"))) as opened:
        yield opened


def note(store, name, error=None):
    store.run("INSERT INTO project VALUES (?, '')", name)
    if error:
        raise error
    return name


async def piled_up(access, *submits):
    """They all wait behind one slow write."""
    started, gate = threading.Event(), threading.Event()
    slow = access.write(lambda _: (started.set(), gate.wait()))
    started.wait()
    answers = [submit() for submit in submits]
    gate.set()
    return (await asyncio.gather(slow, *answers, return_exceptions=True))[1:]


def noted(store):
    return [name for (name,) in store.run("SELECT name FROM project ORDER BY rowid")]


async def test_a_failure_undoes_only_itself_and_urgent_work_goes_first(access, monkeypatch):
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: 0.0))
    error = ValueError()
    answers = await piled_up(
        access,
        lambda: access.write(note, "a"),
        lambda: access.write(note, "b", error),
        lambda: access.write_first(note, "c"),
    )
    assert (answers, await access.browse(noted)) == (["a", error, "c"], ["c", "a"])


async def test_nothing_is_acknowledged_that_the_database_lost(access):
    def lose_the_transaction(store):
        store.run("ROLLBACK")
        raise sqlite3.OperationalError("database or disk is full")

    submits = [
        lambda: access.write(note, "a"),
        lambda: access.write(lose_the_transaction),
        lambda: access.write(note, "b"),
    ]
    answers = await piled_up(access, *submits)
    assert isinstance(answers[1], StoreError)
    assert [answer for answer in answers if isinstance(answer, str)] == await access.browse(noted)
    assert await access.read(project.public_url) is None


async def test_a_result_that_keeps_failing_in_threads_is_set_aside_until_the_operator_acts(
    access, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(verification, "_RETRY_SECONDS", 0.01)
    beside = Project(path=tmp_path / "beggar.db", unit_seconds=0.01)
    machine = beside.join()
    bad, good = (honest_result(beside.lease(machine)) for _ in range(2))
    for result, frame in ((bad, b"damaged"), (good, encode(good, Key()))):
        leases.receive(beside.store, machine.volunteer, result, frame, beside.now)
    verifying = verification.Verification(access, beside.settings, Threads(1))
    running, stuck = asyncio.create_task(verifying.run()), verifying.receipt(bad.unit)
    async with asyncio.timeout(PATIENCE):
        assert (await verifying.receipt(good.unit)).credit == good.count
        while not await access.read(inbox.is_set_aside, bad.unit):
            await asyncio.sleep(0.01)
        await access.write(leases.discard, bad.unit, "", beside.now)
        while not stuck.done():
            await verifying.follow_inbox()
            await asyncio.sleep(0.01)
    running.cancel()
    assert (stuck.result().code, caplog.text.count("Could not check")) == ("discarded", verification.TRIES)
    beside.check()


async def test_urgent_work_does_not_hold_up_other_work_for_ever(access):
    def later():
        time.sleep(0.3)
        return access.write_first(note, "urgent")

    await piled_up(access, lambda: access.write(note, "old"), later)
    assert await access.browse(noted) == ["old", "urgent"]
