"""What each release wrote still opens, and the last one's clients still earn credit."""

import json
import os
import subprocess
import time
from contextlib import closing

import msgpack
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from websockets.sync.client import connect

import beggar
from beggar_coordinator.home import open_home
from beggar_coordinator.store import units
from support.ledger import assert_books_balance
from support.old_home import HUNT, SEARCH, last_active, unpack
from support.processes import COORDINATOR, PATIENCE, SET_BACK, eventually, run, run_json
from versions import of_commit

RELEASES = "52f918d", "38cd3f3"
each_release = pytest.mark.parametrize("release", RELEASES)


@each_release
def test_a_released_clients_outbox_is_paid_by_its_upgraded_coordinator(release, processes, tmp_path):
    said, home = unpack(f"pair-{release}", tmp_path), tmp_path / "client"
    then = SET_BACK, str(time.time() - last_active(tmp_path / "coordinator"))  # or the leases would be over
    coordinator = processes.coordinator(program=(*then, "beggar_coordinator"))
    assert coordinator.url  # it has upgraded the database
    assert coordinator.command("status")["deals_searched"] == said["status"]["deals_searched"]
    client = processes.start(
        "join", coordinator.url, "--home", home, "--cores", 1, program=(*then, "beggar_client")
    )
    assert said["results"]
    with closing(open_home(coordinator.home)[1]) as store:
        eventually(
            lambda: all(units.get(store, unit).credit == count for unit, count in said["results"].items()),
            lambda: client.output,
        )
    assert client.stop() == 0
    assert coordinator.sql("SELECT name, team, count(*) FROM volunteers") == [("client", "Aces", 1)]
    assert coordinator.sql("SELECT count(*) FROM machines") == [(1,)]
    assert run_json("settings", "--home", home)["team"] == "Aces"
    assert said["url"] in (home / "client.json").read_text()
    assert coordinator.command("check")["ok"]


@each_release
def test_a_released_backup_restores_and_a_released_export_verifies(release, tmp_path):
    then, home = unpack(f"pair-{release}", tmp_path)["status"], ("--home", tmp_path / "restored")
    assert run("restore", tmp_path / "backup.zip", *home, program=COORDINATOR).returncode == 0
    now = run_json("status", *home, program=COORDINATOR)
    assert (now["deals_searched"], now["best"]["deal"]) == (then["deals_searched"], then["best"]["deal"])
    assert run_json("check", *home, program=COORDINATOR)["ok"]
    assert run_json("verify", tmp_path / "site")["games"] > 0


def test_a_released_statement_verifies_and_a_released_search_and_hunt_resume(tmp_path):
    unpack("pair-38cd3f3", tmp_path)
    verified = run("verify", tmp_path / "statement.json")
    assert (verified.returncode, "8,344" in verified.stdout) == (0, True), verified.stderr

    saved = (finds := tmp_path / "finds.jsonl").read_text()
    resumed, whole = run_json(*SEARCH, 200_000, "--output", finds), run_json(*SEARCH, 200_000)
    assert resumed["deals_resumed"] == "200000" and finds.read_text() == saved
    lines = map(json.loads, saved.splitlines())
    assert {game["seed"] for game in whole["games"]} == {line["seed"] for line in lines if "seed" in line}

    hunt = run(*HUNT, 2, "--output", tmp_path / "loops.jsonl", "--json")
    assert "resuming after round 1" in hunt.stderr
    resumed = json.loads(hunt.stdout)
    assert (resumed["rounds"], len(resumed["games"])) == (2, 9)
    assert len((tmp_path / "loops.jsonl").read_text().splitlines()) == 9


@pytest.fixture(scope="module")
def released():
    """The variables with which a command runs as it was last released."""
    try:
        return of_commit(RELEASES[-1]).variables
    except (subprocess.CalledProcessError, FileNotFoundError):
        pytest.skip("it needs the git history")


def test_the_released_client_earns_credit_until_a_minimum_version_stops_it(processes, released):
    coordinator = processes.coordinator()
    client = processes.client(coordinator.join_url, "old", "--units", 2, env=released)
    assert (client.wait(), coordinator.stop()) == (0, 0), client.output
    assert coordinator.sql("SELECT code FROM units") == [("credited",)] * 2
    assert_books_balance(coordinator.sql)

    coordinator = processes.coordinator("--min-version", beggar.__version__)
    client = processes.client(coordinator.join_url, "old", env=released)
    assert client.wait() == 1
    assert f"needs Beggar {beggar.__version__} or later" in client.output
    assert f"{coordinator.url}/software/" in client.output


class FromTheManual:
    """Protocol 1 as docs/protocol.md first gave it, with none of our own messages or codec."""

    def __init__(self, socket):
        self.socket, self.key, self.coordinator = socket, Ed25519PrivateKey.generate(), None

    def send(self, kind, **fields):
        body = msgpack.packb(fields)
        signature = {"signature": self.key.sign(f"beggar {kind}\n".encode() + body)} if fields else {}
        self.socket.send(msgpack.packb({"type": kind, "body": body, **signature}))

    def expect(self, kind):
        while (frame := msgpack.unpackb(self.socket.recv(PATIENCE)))["type"] != kind:
            assert frame["type"] != "error", frame
        if self.coordinator:
            self.coordinator.verify(frame["signature"], f"beggar {kind}\n".encode() + frame["body"])
        return msgpack.unpackb(frame["body"])


def test_a_client_written_from_the_released_manual_earns_credit(coordinator):
    with connect(f"ws://127.0.0.1:{coordinator.port}/ws", proxy=None) as socket:
        client, machine = FromTheManual(socket), os.urandom(16)
        challenge = client.expect("challenge")
        client.coordinator = Ed25519PublicKey.from_public_bytes(challenge["coordinator"])
        client.send(
            "hello",
            protocol=1,
            volunteer=client.key.public_key().public_bytes_raw(),
            machine=machine,
            coordinator=challenge["coordinator"],
            challenge=challenge["challenge"],
            nonce=os.urandom(16),
            rules=["classic"],
            deal_functions=["beggar-deal-1"],
        )
        client.expect("welcome")
        client.send("request")
        unit = client.expect("unit")
        start, count = int.from_bytes(unit["start"]), unit["count"]
        finds = beggar.search(start, count, unit["threshold"], cores=1, device="cpu")
        candidates = [
            [seed - start, int(cards)] for seed, cards in zip(finds.seeds, finds.cards, strict=True)
        ]
        searched = {"machine": machine, "start": unit["start"], "count": count}
        client.send("result", unit=unit["id"], **searched, candidates=candidates, loops=[])
        receipt = client.expect("receipt")
    assert (receipt["code"], receipt["credit"]) == ("credited", count)
