"""Homes that earlier commits wrote, with throwaway keys. Make one with that commit's own commands:

    PYTHONPATH=tests:benchmarks .venv/bin/python -m support.old_home coordinator COMMIT NAME
    PYTHONPATH=tests:benchmarks .venv/bin/python -m support.old_home pair COMMIT NAME

A `coordinator` is named for its schema version. A `pair` is a coordinator's home, its backup and export,
and the home of a client that was cut off from it with a result in its outbox. It also holds a statement,
and a search and a hunt that were stopped part way.
"""

import json
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from beggar.game.records import WORLD_RECORD
from beggar.protocol.messages import Request, Unit, Wait
from beggar_client.volunteer.outbox import Outbox
from support.known import LOOPY
from support.peers import honest_result, scripted_client
from support.processes import COORDINATOR, Processes, eventually, run, run_json
from versions import of_commit

HOMES = Path(__file__).with_name("homes")
SEARCH = "search", "--start", 0, "--min-cards", 2000, "--families", "--cores", 1, "--count"
HUNT = "loops", "--deck", "camicia", "--published", "--seed", 1, "--cores", 1, "--rounds"


def unpack(name, folder):
    """Return what was noted when the fixture was made."""
    with zipfile.ZipFile(HOMES / f"{name}.zip") as archive:
        archive.extractall(folder, set(archive.namelist()) - {"said.json"})
        return json.loads(archive.read("said.json"))


def last_active(home):
    """The time at which a fixture's coordinator last judged a unit."""
    with closing(sqlite3.connect(home / "beggar.db")) as database:
        return database.execute("SELECT max(judged) FROM units").fetchone()[0]


def lease(client):
    while True:
        client.send(Request())
        if isinstance(answer := client.expect(Unit, Wait), Unit):
            return answer


def work(coordinator):
    assert coordinator.port
    coordinator.command("campaign", "add", "--deck", LOOPY.deck.cards)
    coordinator.command("campaign", "add", "--rules", "knockout", "--players", 3)
    coordinator.command("news", "add", "A start", "--body", "Thanks to everyone.")
    eventually(
        lambda: coordinator.sql("SELECT count(DISTINCT campaign) FROM samples WHERE campaign > 1") == [(2,)]
    )
    for name, team in (("Ann", "Aces"), ("Bo", "")):
        with scripted_client(coordinator) as client:
            client.greet(name=name, team=team)
            for _ in range(9):
                assert client.submit(honest_result(lease(client))).credit
            assert not client.submit(honest_result(lease(client), candidates=(), loops=())).credit
            lease(client)


def make_coordinator(processes, env):
    coordinator = processes.coordinator(unit_seconds=0.01, env=env)
    fingerprint = coordinator.join_url.partition("#")[2]
    work(coordinator)
    assert coordinator.stop() == 0
    assert coordinator.sql("SELECT 1 FROM audits"), "the coordinator did every audit itself: try again"
    return coordinator.home, {"fingerprint": fingerprint, "status": coordinator.command("status")}


def make_pair(processes, env):
    coordinator = processes.coordinator(unit_seconds=0.5, env=env)
    client = processes.client(coordinator.join_url, "client", "--team", "Aces", env=env)
    client.says("credited", times=3)
    answer = run_json("submit", coordinator.url, WORLD_RECORD.deal, "--name", "Ann", env=env)
    (processes.folder / "statement.json").write_text(answer["statement"])
    assert coordinator.stop() == 0
    outbox = Outbox(processes.folder / "client", coordinator.join_url.partition("#")[2])
    eventually(lambda: [held for held in outbox.load() if held.result])
    assert client.stop() == 0
    for command, name in (("backup", "backup.zip"), ("export", "site")):
        done = run(command, processes.folder / name, "--home", coordinator.home, program=COORDINATOR, env=env)
        assert done.returncode == 0, done.stderr
    for arguments, name in ((*SEARCH, 200_000), "finds.jsonl"), ((*HUNT, 1), "loops.jsonl"):
        run_json(*arguments, "--output", processes.folder / name, env=env)
    results = {held.unit.id: held.result.count for held in outbox.load() if held.result}
    return processes.folder, {
        "url": coordinator.url,
        "results": results,
        "status": coordinator.command("status"),
    }


def main(what, commit, name):
    with tempfile.TemporaryDirectory() as folder:
        make = {"coordinator": make_coordinator, "pair": make_pair}[what]
        made, said = make(Processes(Path(folder)), of_commit(commit).variables)
        with zipfile.ZipFile(HOMES / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in made.rglob("*"):
                if file.is_file() and file.suffix != ".lock":
                    archive.write(file, file.relative_to(made))
            archive.writestr("said.json", json.dumps(said | {"commit": commit}))


if __name__ == "__main__":
    main(*sys.argv[1:])
