"""A real coordinator process, and scripted clients."""

import json
import socket
from contextlib import ExitStack, suppress
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from beggar.protocol.codec import Envelope, encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import (
    MAX_CANDIDATES,
    MAX_MESSAGE_BYTES,
    Challenge,
    Error,
    Receipt,
    Relative,
    Request,
    Standing,
    Wait,
    Welcome,
)
from beggar_coordinator.settings import Settings
from beggar_coordinator.web.gate import Gate, network_of
from support import hostile
from support.ledger import assert_books_balance
from support.peers import honest_result, scripted_client
from support.processes import COORDINATOR, PATIENCE, eventually, run


def test_false_results_earn_nothing_and_both_sides_are_told_why(coordinator):
    with scripted_client(coordinator) as client:
        unit = client.greet().lease()
        (offset, cards), *others = honest_result(unit).candidates
        receipt = client.submit(honest_result(unit, candidates=((offset, cards + 1), *others)))
        assert (receipt.credit, receipt.code) == (0, "wrong_length")
        assert (
            receipt.reason
            == f"seed {unit.first_seed + offset} is a game of {cards} cards, not a game of {cards + 1} cards"
        )
        assert client.expect(Standing).refusals[0].reason == receipt.reason
        again = client.lease()
        assert again.start == unit.start
        outside = client.submit(honest_result(again, candidates=((again.count, 5000),)))
        assert (outside.credit, outside.code) == (0, "outside_range")
    status = coordinator.command("status")
    assert (status["deals_searched"], status["best"]) == ("0", None)
    assert [refusal["reason"] for refusal in status["refusals"]] == [outside.reason, receipt.reason]
    assert receipt.reason in run("status", "--home", coordinator.home, program=COORDINATOR).stdout


def test_another_volunteers_unit_and_a_result_sent_twice_earn_nothing_more(coordinator):
    with scripted_client(coordinator) as owner, scripted_client(coordinator) as thief:
        unit = owner.greet().lease()
        result = honest_result(unit)
        stolen = thief.greet(machine=unit.machine).submit(result.model_copy(update={"candidates": ()}))
        assert (stolen.credit, stolen.code) == (0, "not_yours")
        assert thief.submit(result.model_copy(update={"unit": "0" * 16})).code == "unknown_unit"
        thief.socket.send(encode(result, owner.key))
        assert thief.expect(Error).code == "bad_signature"

        owner.send(result)
        owner.send(result)
        receipts = owner.expect(Receipt), owner.expect(Receipt), owner.submit(result)
        assert sorted(receipt.repeated for receipt in receipts) == [False, True, True]
        assert "earns nothing more" in receipts[2].reason
    status = coordinator.command("status")
    assert (status["deals_searched"], status["units_credited"], status["refusals"]) == (
        str(unit.count),
        1,
        [],
    )


def test_a_result_must_name_its_units_machine_but_a_copied_home_may_bring_it(coordinator):
    with scripted_client(coordinator, key := Key()) as first:
        result = honest_result(unit := first.greet().lease())
    with scripted_client(coordinator, key) as copy:
        copy.greet(machine=b"c" * 16, holding=(unit.id,))
        wrong = copy.submit(result.model_copy(update={"machine": b"c" * 16}))
        assert (wrong.code, "machine" in wrong.reason) == ("not_yours", True)
        assert copy.submit(result).credit == unit.count
    assert coordinator.sql("SELECT * FROM refusals") == []


def test_a_visit_adds_no_machine_disturbs_none_and_lists_them(coordinator):
    with scripted_client(coordinator, key := Key()) as working:
        unit = working.greet(client="beggar 9").lease()
        for machine in (unit.machine, bytes(16)):
            with scripted_client(coordinator, key) as visitor:
                visitor.greet(visiting=True, machine=machine, name="Ann", changed=("name",))
                standing = visitor.expect(Standing)
                visitor.send(Request())
                assert visitor.expect(Error).code == "out_of_order"
            listed = [(each.machine, each.client) for each in standing.machines]
            assert (standing.name, listed) == ("Ann", [(unit.machine, "beggar 9")])
        assert coordinator.sql("SELECT state FROM units") == [("leased",)]
        assert working.submit(honest_result(unit)).credit
        assert working.expect(Standing).machines == ()


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"protocol": 2}, "wrong_protocol"),
        ({"challenge": bytes(16)}, "bad_signature"),
        ({"coordinator": Key().public}, "bad_signature"),
        ({"volunteer": Key().public}, "bad_signature"),
    ],
)
def test_a_bad_hello(coordinator, changes, code):
    with scripted_client(coordinator) as client:
        error = client.greet(**changes).expect(Error)
    assert (error.code, error.retry, coordinator.sql("SELECT * FROM volunteers")) == (code, None, [])


def test_limits_on_messages_and_on_the_time_to_say_hello(coordinator):
    with scripted_client(coordinator) as silent:
        with scripted_client(coordinator) as client:
            relative = Relative(offset=0, deal="J-/--", cards=1)
            units = client.greet().lease(), client.lease()
            excesses = {"candidates": ((1, 1),) * (MAX_CANDIDATES + 1)}, {"relatives": (relative,) * 17}
            for unit, excess, limit in zip(units, excesses, ("10,000 games", "16 relatives"), strict=True):
                receipt = client.submit(honest_result(unit, 0, **excess))
                assert (receipt.code, limit in receipt.reason) == ("too_large", True)
        with scripted_client(coordinator) as client, pytest.raises(ConnectionClosed, match="1009"):
            client.greet().socket.send(bytes(MAX_MESSAGE_BYTES + 1))
            client.expect(Error)
        with scripted_client(coordinator) as client:
            client.send(Request())
            assert client.expect(Error).code == "out_of_order"
        silent.expect(Challenge)
        assert silent.expect(Error).code == "slow_hello"


def behind(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


@pytest.mark.parametrize("is_trusted", [True, False])
def test_limits_for_an_address_believe_only_a_trusted_proxy(processes, is_trusted):
    limits = "--connections-per-address", 2, "--new-keys-per-address", 1
    coordinator, key = processes.coordinator(*limits, *(("--trusted-proxy", "127.0.0.1") * is_trusted)), Key()
    with ExitStack() as stack:
        first, second, third = (
            stack.enter_context(scripted_client(coordinator, **behind("192.0.2.1"))) for _ in "123"
        )
        assert third.expect(Error).code == "too_many_connections"
        first.key = key
        first.greet().expect(Welcome)
        error = second.greet().expect(Error)
        assert (error.code, error.retry) == ("too_many_keys", 600)
        with scripted_client(coordinator, **behind("192.0.2.1, 192.0.2.2")) as elsewhere:
            assert elsewhere.greet().expect(Welcome if is_trusted else Error)
        with scripted_client(coordinator, key, **behind("192.0.2.1")) as returning:
            returning.greet().expect(Welcome)
            assert first.expect(Error).code == "replaced"


def test_a_replaced_connection_is_leased_nothing(processes):
    coordinator, key = processes.coordinator("--connections-per-address", 2), Key()

    def older_has_ended():
        with scripted_client(coordinator) as third:
            return Envelope.of(third.socket.recv(PATIENCE)).kind == Challenge.kind

    with scripted_client(coordinator, key) as older, scripted_client(coordinator, key) as newer:
        older.greet().expect(Standing)
        ignored = Frame(Opcode.BINARY, encode(Wait(seconds=1, reason=""), key)).serialize(mask=True)
        request = Frame(Opcode.BINARY, encode(Request(), key)).serialize(mask=True)
        older.socket.socket.sendall(ignored * 300 + request)  # in one piece; the last waits for a second
        newer.greet().expect(Welcome)
        eventually(older_has_ended)
        assert coordinator.sql("SELECT id FROM units WHERE state = 'leased'") == []


def test_a_classroom_behind_one_address_all_get_work(coordinator):
    with ExitStack() as stack:
        class_ = [stack.enter_context(scripted_client(coordinator)).greet() for _ in range(100)]
        assert len({client.lease().start for client in class_}) == 100


def test_an_ipv6_customer_is_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::ffff") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1")


async def test_a_flood_is_slowed_to_the_rate_after_a_burst_and_slows_no_other(monkeypatch):
    gate, clock = Gate(Settings()), [5.0]

    async def sleep(seconds):
        clock[0] += seconds and seconds + 1e-9

    monkeypatch.setattr("throttled.utils.now_mono_f", lambda: clock[0])
    monkeypatch.setattr("asyncio.sleep", sleep)
    for connection, messages, waited in (("flood", 200, 0), ("flood", 300, 3), ("other", 200, 3)):
        for _ in range(messages):
            await gate.next_message(connection)
        assert clock[0] - 5 == pytest.approx(waited, abs=0.02)


def test_hostile_frames_neither_crash_nor_grow_it_and_honest_work_goes_on(processes, full):
    coordinator, key = processes.coordinator("--replay-threads", 1), Key()
    honest = processes.client(coordinator.url, "honest", "--cpu-share", 10)
    honest.says("credited", times=3)
    process = psutil.Process(coordinator.popen.pid)
    memory, threads = process.memory_info().rss, process.num_threads()

    @given(st.booleans(), st.lists(hostile.frames(key), min_size=1, max_size=3))
    @settings(max_examples=3000 if full else 200)
    def attack(after_hello, frames):
        with scripted_client(coordinator, key) as client, suppress(ConnectionClosed):
            if after_hello:
                client.greet().expect(Welcome)
            for frame in [*frames, b"the end"]:
                client.socket.send(frame)
            client.expect(Error)

    attack()
    honest.says("credited", times=honest.output.count("credited") + 2)
    print(f"the coordinator grew by {(process.memory_info().rss - memory) / 1e6:.1f} MB")
    assert process.memory_info().rss - memory < 40e6
    assert process.num_threads() <= threads + 1
    assert "No connection" not in honest.output
    assert (honest.stop(), coordinator.stop(), coordinator.sql("SELECT * FROM refusals")) == (0, 0, [])
    assert_books_balance(coordinator.sql)


def test_it_listens_on_loopback_and_serves_its_page(coordinator):
    get = build_opener(ProxyHandler({})).open
    assert b"<title>Beggar" in get(coordinator.url, timeout=PATIENCE).read()
    assert json.load(get(f"{coordinator.url}/health", timeout=PATIENCE)) == {"status": "ok"}
    listening = [
        each.laddr.ip for each in psutil.Process(coordinator.popen.pid).net_connections() if not each.raddr
    ]
    assert listening == ["127.0.0.1"]


def test_a_home_or_port_in_use_is_one_clear_line(coordinator, tmp_path):
    assert coordinator.port
    same_home = run("serve", "--home", coordinator.home, "--port", 0, program=COORDINATOR)
    assert (same_home.returncode, "already serving" in same_home.stderr) == (1, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        same_port = run("serve", "--home", tmp_path / "other", "--port", port, program=COORDINATOR)
    assert same_port.stderr.startswith(f"Error: cannot listen on 127.0.0.1 port {port}: ")
