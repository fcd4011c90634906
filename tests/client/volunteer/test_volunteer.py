"""A real client, and scripted coordinators."""

import asyncio
import socket
import threading
import time
from itertools import pairwise
from queue import SimpleQueue

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beggar.errors import BeggarError
from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import MAX_CANDIDATES, Receipt, Request, Result, Wait, seed_bytes
from beggar_client.network import retries
from beggar_client.network.address import Address
from beggar_client.network.connection import Identity, open_connection
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.layers import Layers
from beggar_client.volunteer.home import Home
from beggar_client.volunteer.outbox import Outbox
from beggar_client.volunteer.volunteer import Volunteer
from support import hostile
from support.peers import honest_result, scripted_coordinator, unit_for
from support.processes import PATIENCE, eventually


def altered(unit, key):
    return encode(unit, key).replace(unit.start, seed_bytes(5))


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (lambda said, key: encode(unit_for(said), Key()), "signature on the unit is wrong"),
        (lambda said, key: altered(unit_for(said), key), "signature on the unit is wrong"),
        (lambda said, key: encode(unit_for(said, machine=bytes(16)), key), "for another machine"),
        (lambda said, key: encode(unit_for(said, deal_function="other"), key), "deal function"),
        (lambda said, key: encode(unit_for(said, rules="shuffled"), key), "rules"),
        (lambda said, key: encode(unit_for(said, start=b"\xff" * 16), key), "seeds run from"),
        (lambda said, key: encode(unit_for(said, deck=(2**40, 4, 4, 4, 4)), key), "at most 208"),
        (lambda said, key: encode(unit_for(said, deal_function="beggar-loops-1"), key), "1,024 parents"),
    ],
)
def test_a_forged_or_altered_unit_is_refused(processes, frame, cause):
    holding = SimpleQueue()

    def script(peer):
        said = peer.greet()
        holding.put(said.holding)
        peer.expect(Request)
        peer.socket.send(frame(said, peer.key))
        peer.linger()

    with scripted_coordinator(script) as url:
        client = processes.client(url, "wary")
        client.says(f"refused a message, as .*{cause}")
        assert (holding.get(timeout=PATIENCE), holding.get(timeout=PATIENCE)) == ((), ())
        client.kill()


def test_it_holds_the_next_unit_and_resends_a_result_until_the_receipt(processes):
    results, units = SimpleQueue(), []

    def script(peer):
        said = peer.greet()
        if not units:
            peer.expect(Request)
            peer.expect(Request)  # before it has any unit, let alone a result
            units.append(unit_for(said))
            peer.send(units[0])
        results.put(peer.expect(Result))
        if results.qsize() == 3:
            peer.send(Receipt(unit=units[0].id, credit=units[0].count, code="credited"))
            peer.linger()

    with scripted_coordinator(script) as url:
        first = processes.client(url, "patient")
        eventually(lambda: results.qsize() == 1)
        first.kill()
        second = processes.client(url, "patient", "--units", 1)
        assert second.wait() == 0
    sent = [results.get() for _ in range(3)]
    assert sent[0] == sent[1] == sent[2]
    assert sent[0].candidates == honest_result(units[0]).candidates
    assert list(processes.folder.rglob("*.work")) == []


def test_a_killed_client_resumes_from_its_checkpoint(processes, full):
    key, units, results = Key(), [], SimpleQueue()

    def script(peer):
        said = peer.greet()
        if not units:
            peer.expect(Request)
            units.append(unit_for(said, count=10**12, threshold=2800))
            peer.send(units[0])
        results.put(result := peer.expect(Result))
        peer.send(Receipt(unit=result.unit, credit=result.count, code="credited"))
        peer.linger()

    def checkpointed():
        files = list(processes.folder.rglob("*.work"))
        return (
            Outbox(processes.folder / "unlucky", key.fingerprint).load()[0].progress.searched if files else 0
        )

    with scripted_coordinator(script, key) as url:
        for kill in range(8 if full else 1):
            before, client = checkpointed(), processes.client(url, "unlucky", "--cpu-share", 10)
            eventually(lambda before=before: checkpointed() > before)
            time.sleep(kill * 0.9)
            client.kill()
            assert checkpointed() > before
        before, client = checkpointed(), processes.client(url, "unlucky", "--cpu-share", 10)
        client.says("Resuming unit")
        client.says("Searching on")
        assert client.stop() == 0
    result = results.get(timeout=PATIENCE)
    assert result.count > before
    assert result.candidates == honest_result(units[0], result.count).candidates


def test_too_many_candidates_give_a_shorter_result(processes):
    results = SimpleQueue()

    def script(peer):
        said = peer.greet()
        peer.expect(Request)
        peer.send(unit_for(said, count=10**12, threshold=1))
        results.put(peer.expect(Result))
        peer.linger()

    with scripted_coordinator(script) as url:
        client = processes.client(url, "flooded")
        result = results.get(timeout=PATIENCE)
        client.kill()
    assert result.count == len(result.candidates) == MAX_CANDIDATES


@pytest.mark.parametrize("welcomes", [False, True])
def test_it_backs_off_from_a_server_that_accepts_and_hangs_up(processes, welcomes):
    times = []

    def script(peer):
        times.append(time.monotonic())
        if welcomes:
            peer.greet()

    with scripted_coordinator(script) as url:
        client = processes.client(url, "polite")
        eventually(lambda: len(times) >= 4)
        client.kill()
    gaps = [after - before for before, after in pairwise(times)]
    assert all(gap >= least for gap, least in zip(gaps, (0.5, 1, 2), strict=False))


def test_another_protocol_says_who_must_upgrade(processes):
    with scripted_coordinator(lambda peer: peer.greet(protocols=(2, 3))) as url:
        client = processes.client(url, "old")
        assert client.wait() == 1
    assert "speaks protocol 2, 3, not 1: upgrade Beggar here" in client.output


async def test_a_url_that_never_worked_names_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(retries, "backoff", lambda _: 0)
    client = Volunteer(Home(tmp_path), Layers([tmp_path / "settings.toml"]))
    with socket.socket() as deaf, pytest.raises(BeggarError, match="nothing is listening there"):
        deaf.bind(("127.0.0.1", 0))  # which keeps the port from others, and listens to nothing
        await client.run(asyncio.sleep(0, Address(f"http://127.0.0.1:{deaf.getsockname()[1]}")))


def test_hostile_frames_only_end_the_connection(full):
    key, attacks = Key(), SimpleQueue()

    def script(peer):
        after_welcome, frames = attacks.get()
        if after_welcome:
            peer.greet()
        for frame in frames:
            peer.socket.send(frame)

    async def converse(address):
        async with open_connection(address, Identity(Key(), bytes(16)), "none") as connection:
            await connection.greet(None)
            while True:
                await connection.receive()

    @given(st.booleans(), st.lists(hostile.frames(key), min_size=1, max_size=3))
    @settings(max_examples=3000 if full else 200)
    def attack(after_welcome, frames):
        attacks.put((after_welcome, frames))
        with pytest.raises((OfflineError, BeggarError)):
            asyncio.run(converse(Address.parse(url)))

    with scripted_coordinator(script, key) as url:
        attack()


def test_a_flood_of_messages_does_not_grow_the_client(processes):
    key, sent = Key(), SimpleQueue()

    def script(peer):
        said = peer.greet()
        peer.expect(Request)
        peer.send(unit_for(said, count=10**12, threshold=3000))
        sent.get()
        for number in range(2000):
            peer.socket.send(hostile.signed_frame(f"later{number}", bytes(200_000), key))
            peer.send(Receipt(unit=f"{number:016x}", credit=1, code="credited"))
        for _ in range(1000):
            peer.send(unit_for(said))
        peer.linger()

    with scripted_coordinator(script, key) as url:
        client = processes.client(url, "steady", "--cpu-share", 10)
        client.says("Speed")
        memory = psutil.Process(client.popen.pid).memory_info().rss
        sent.put(True)
        client.says("no unit was asked for")
        assert psutil.Process(client.popen.pid).memory_info().rss - memory < 30e6
        sent.put(True)
        client.kill()


def test_a_paused_client_hands_back_a_unit_whose_lease_has_run_out(processes):
    results = SimpleQueue()

    def script(peer):
        said = peer.greet()
        for seconds in (600, 0.5):
            peer.expect(Request)
            peer.send(unit := unit_for(said, seconds=seconds))
        results.put((unit, peer.expect(Result)))
        peer.linger()

    with scripted_coordinator(script) as url:
        client = processes.client(url, "idle", "--paused")
        unit, result = results.get(timeout=PATIENCE)
        client.kill()
    assert (result.unit, result.count) == (unit.id, 0)


async def test_a_unit_that_arrives_while_it_stops_is_handed_back(tmp_path):
    asked, answer, results = threading.Event(), threading.Event(), SimpleQueue()

    def script(peer):
        said = peer.greet()
        peer.expect(Request)
        peer.expect(Request)
        asked.set()
        answer.wait(PATIENCE)
        peer.send(unit := unit_for(said))
        peer.send(Wait(seconds=60, reason=""))
        results.put(peer.expect(Result).count)
        peer.send(Receipt(unit=unit.id, credit=0, code="handed_back"))
        peer.linger()

    with scripted_coordinator(script) as url:
        volunteer = Volunteer(Home(tmp_path), Layers([tmp_path / "settings.toml"]))
        hand_back = volunteer._hand_back

        async def hand_back_before_the_unit_comes():
            asyncio.get_running_loop().call_soon(answer.set)
            await hand_back()

        volunteer._hand_back = hand_back_before_the_unit_comes
        running = asyncio.create_task(volunteer.run(asyncio.sleep(0, Address.parse(url))))
        await asyncio.to_thread(asked.wait, PATIENCE)
        volunteer.stop_in_good_time()
        await running
        assert results.get_nowait() == 0
