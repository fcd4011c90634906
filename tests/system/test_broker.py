"""Verifiers on a real RabbitMQ."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest

from beggar.protocol.messages import Receipt, Request, Wait
from beggar_coordinator.results.broker.connection import SET_ASIDE, TASKS
from support import rabbitmq
from support.ledger import assert_books_balance
from support.peers import honest_result, scripted_client
from support.processes import COORDINATOR, eventually, run


@pytest.fixture
def broker(tmp_path):
    if not rabbitmq.SERVER:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need rabbitmq-server")
    started = rabbitmq.RabbitMQ(tmp_path / "rabbitmq")
    yield started
    started.close()


@pytest.fixture
def verifier(processes, broker, tmp_path):
    def start():
        """Its home does not exist, so it has neither database nor key."""
        options = "--broker", broker.url, "--replay-threads", 1, "--home", tmp_path / "nothing"
        process = processes.start("verifier", *options, program=COORDINATOR)
        process.says("Connected to the broker")
        return process

    return start


def send_results(client, count):
    units = [client.lease() for _ in range(count)]
    for unit in units:
        client.send(honest_result(unit))
    return {unit.id: unit.count for unit in units}


def receipts(client, count):
    return {receipt.unit: receipt.credit for receipt in (client.expect(Receipt) for _ in range(count))}


def test_a_killed_verifier_and_a_restarted_broker_lose_nothing_and_pay_nothing_twice(
    processes, broker, verifier, tmp_path
):
    coordinator = processes.coordinator("--broker", broker.url, unit_seconds=0.01)  # before the broker is up
    first, paid = verifier(), {}
    with scripted_client(coordinator) as client:
        client.greet()

        def stall(process):
            """It holds two jobs that it will never answer, and four more wait in the queue."""
            process.popen.send_signal(signal.SIGSTOP)
            sent = send_results(client, 6)
            eventually(lambda: broker.ready_in(TASKS) == 4)
            paid.update(sent)
            return sent

        sent = stall(first)
        first.kill()
        second = verifier()
        assert receipts(client, 6) == sent
        assert coordinator.output.count("a verifier stopped while it held this result") == 2

        sent = stall(second)
        broker.kill()
        coordinator.says("No connection to the broker", times=2)
        second.popen.send_signal(signal.SIGCONT)
        broker.start()
        assert receipts(client, 6) == sent

        sent = stall(second)
    coordinator.kill()  # the first six verdicts go nowhere, and the jobs are sent again
    coordinator = processes.coordinator("--broker", broker.url, unit_seconds=0.01)
    eventually(lambda: broker.ready_in(TASKS) == 10)
    second.popen.send_signal(signal.SIGCONT)
    eventually(lambda: not coordinator.sql("SELECT 1 FROM inbox"))

    assert dict(coordinator.sql("SELECT id, credit FROM units")) == paid
    status = coordinator.command("status")
    assert (status["deals_searched"], status["units_credited"]) == (str(sum(paid.values())), 18)
    assert (status["refusals"], status["set_aside"]) == ([], [])
    assert coordinator.command("check")["ok"]
    assert_books_balance(coordinator.sql)
    assert second.stop() == coordinator.stop() == 0
    assert not (tmp_path / "nothing").exists()
    assert "secret" not in second.output + coordinator.output


def test_what_keeps_failing_is_set_aside_and_the_rest_goes_on(processes, broker, verifier):
    coordinator = processes.coordinator("--broker", broker.url, "--busy-backlog", 3, unit_seconds=0.01)
    coordinator.says("Verifiers at the broker: 0")
    with scripted_client(coordinator) as client:
        units = [client.greet().lease()] + [client.lease() for _ in range(3)]
        mended, hopeless, honest, false = units
        for unit in (mended, hopeless, honest):
            client.send(honest_result(unit))
        client.send(honest_result(false, candidates=((0, 9999),)))
        client.send(Request())
        busy = client.expect(Wait)
        assert "busy" in busy.reason and 5 <= busy.seconds <= 600
        eventually(lambda: coordinator.command("status")["results_waiting"] == 4)

    def set_frame(unit, frame):
        with closing(sqlite3.connect(coordinator.home / "beggar.db")) as database, database:
            database.execute("UPDATE inbox SET frame = ? WHERE unit = ?", (frame, unit.id))

    ((frame,),) = coordinator.sql("SELECT frame FROM inbox WHERE unit = ?", mended.id)
    assert coordinator.stop() == 0
    set_frame(mended, b"damaged")
    set_frame(hopeless, b"damaged")
    broker.publish(TASKS, b"from nobody")
    coordinator = processes.coordinator("--broker", broker.url, unit_seconds=0.01)
    verifier().says("Moved a message from no coordinator")
    coordinator.says("Set unit .* aside", times=2)
    assert broker.ready_in(SET_ASIDE) == 1
    status = coordinator.command("status")
    assert (status["results_waiting"], status["units_credited"], status["verifiers"]) == (0, 1, 1)
    assert {each["unit"] for each in status["set_aside"]} == {mended.id, hopeless.id}
    assert "not a msgpack map" in coordinator.command("inbox", "list")["set_aside"][0]["error"]

    set_frame(mended, frame)
    for arguments in (("discard", hopeless.id), ("retry",)):
        assert run("inbox", *arguments, "--home", coordinator.home, program=COORDINATOR).returncode == 0
    eventually(lambda: not coordinator.sql("SELECT 1 FROM inbox"))
    codes = dict(coordinator.sql("SELECT id, code FROM units"))
    assert [codes[unit.id] for unit in units] == ["credited", "discarded", "credited", "wrong_length"]
    assert coordinator.command("check")["ok"]

    for command in ("verifier", "serve"):
        wrong = broker.url.replace("secret", "hidden")
        done = run(command, "--broker", wrong, "--home", processes.folder / "other", program=COORDINATOR)
        assert (done.returncode, done.stderr.count("\n"), "hidden" in done.stderr) == (1, 1, False)
        assert "refused the user name or password" in done.stderr
