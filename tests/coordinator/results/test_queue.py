import asyncio
import pickle

import psutil
import pytest

from beggar.errors import BeggarError
from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar_coordinator.leasing import ending
from beggar_coordinator.results import intake, pool, queue
from beggar_coordinator.results.pool import LocalPool
from beggar_coordinator.results.replay import ReplayTask
from beggar_coordinator.store import inbox
from support.peers import honest_result, unit_for
from support.processes import PATIENCE
from support.project import Project


async def test_a_result_that_keeps_failing_in_threads_is_set_aside_until_the_operator_acts(
    access, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(queue, "_RETRY_SECONDS", 0.01)
    beside = Project(path=tmp_path / "beggar.db", unit_seconds=0.01)
    machine = beside.join()
    bad, good = (honest_result(beside.lease(machine)) for _ in range(2))
    for result, frame in ((bad, b"damaged"), (good, encode(good, Key()))):
        intake.admit(beside.store, machine.volunteer, result, frame, beside.now)
    verifying = queue.ResultQueue(access, beside.settings, LocalPool(1))
    running, stuck = asyncio.create_task(verifying.run()), verifying.add(bad.unit)
    async with asyncio.timeout(PATIENCE):
        assert (await verifying.add(good.unit)).credit == good.count
        while not await access.read(inbox.all_set_aside):
            await asyncio.sleep(0.01)
        await access.write(ending.discard, bad.unit, "", beside.now)
        while not stuck.done():
            await verifying.follow_inbox()
            await asyncio.sleep(0.01)
    running.cancel()
    assert (stuck.result().code, caplog.text.count("Could not check")) == ("discarded", queue.TRIES)
    beside.check()


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_result_is_credited_once_the_machines_fault_has_passed(
    access, tmp_path, monkeypatch, restarts
):
    monkeypatch.setattr(queue, "_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(queue, "_REST_SECONDS", (PATIENCE if restarts else 0,) * 2, raising=False)
    beside = Project(path=tmp_path / "beggar.db", unit_seconds=0.01)
    result = honest_result(beside.lease(machine := beside.join()))
    intake.admit(beside.store, machine.volunteer, result, encode(result, Key()), beside.now)

    async def serve(verifying, until):
        running = asyncio.create_task(verifying.run())
        async with asyncio.timeout(PATIENCE):
            while not until():
                await verifying.follow_inbox()
                await asyncio.sleep(0.01)
        return running

    first, second = (queue.ResultQueue(access, beside.settings, LocalPool(1)) for _ in range(2))
    with monkeypatch.context() as fault:
        fault.setattr(ReplayTask, "run", lambda _: pickle.loads(b""))  # as a truncated compile cache does
        before = await serve(first, lambda: first.problem)
        assert [each.unit for each in inbox.all_set_aside(beside.store)] == [result.unit]
    later = second if restarts else first
    after = await serve(later, lambda: beside.credit(machine))
    before.cancel(), after.cancel()
    assert (beside.credit(machine), later.problem) == (result.count, None)
    assert inbox.all_set_aside(beside.store) == []


async def test_a_busy_pool_replays_in_a_child_and_goes_on_without_it_when_it_is_killed(monkeypatch):
    monkeypatch.setattr(pool, "_BUSY_TASKS", 2)
    unit, others, replays = unit_for(), set(psutil.Process().children()), LocalPool(1)
    task = ReplayTask(unit, encode(honest_result(unit), Key()), 10**6)
    verdict = task.run()
    async with asyncio.timeout(PATIENCE), replays.running():
        assert (await replays.replay(task), set(psutil.Process().children())) == (verdict, others)
        await asyncio.gather(replays.replay(task), replays.replay(task))
        while not replays._processes[0].is_ready:
            await asyncio.sleep(0.05)
        bad = task._replace(frame=b"damaged")
        failure, answer = await asyncio.gather(*map(replays.replay, (bad, task)), return_exceptions=True)
        assert (str(failure), answer) == ("the frame is not a msgpack map", verdict)

        (child,) = set(psutil.Process().children()) - others
        child.kill()
        with pytest.raises(BeggarError, match="ended"):
            await replays.replay(task)
        assert await replays.replay(task) == verdict
