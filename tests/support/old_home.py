"""Make the fixture for a schema version, with that commit's own coordinator and a throwaway key.

PYTHONPATH=tests .venv/bin/python -m support.old_home COMMIT tests/coordinator/homes/5.zip
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from beggar.protocol.messages import Request, Unit, Wait
from support.known import LOOPY
from support.peers import honest_result, scripted_client
from support.processes import Processes, eventually


def lease(client):
    while True:
        client.send(Request())
        if isinstance(answer := client.expect(Unit, Wait), Unit):
            return answer


def work(coordinator):
    coordinator.command("campaign", "add", "--deck", LOOPY.deck.cards)
    eventually(lambda: coordinator.sql("SELECT 1 FROM samples WHERE campaign = 2"))
    for name, team in (("Ann", "Aces"), ("Bo", "")):
        with scripted_client(coordinator) as client:
            client.greet(name=name, team=team)
            for _ in range(6):
                assert client.submit(honest_result(lease(client))).credit
            assert not client.submit(honest_result(lease(client), candidates=(), loops=())).credit
            lease(client)


def main(commit, fixture):
    with tempfile.TemporaryDirectory() as folder:
        tree = subprocess.run(["git", "archive", commit], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-xC", folder], input=tree, check=True)
        os.environ["PYTHONPATH"] = os.pathsep.join(f"{folder}/{part}" for part in ("shared", "coordinator"))
        coordinator = Processes(Path(folder)).coordinator(unit_seconds=0.01)
        fingerprint = coordinator.join_url.partition("#")[2]
        work(coordinator)
        assert coordinator.stop() == 0
        assert coordinator.sql("SELECT 1 FROM audits"), "the coordinator did every audit itself: try again"
        said = {"commit": commit, "fingerprint": fingerprint, "status": coordinator.command("status")}
        with zipfile.ZipFile(fixture, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in ("coordinator.key", "beggar.db"):
                archive.write(coordinator.home / name, name)
            archive.writestr("said.json", json.dumps(said))


if __name__ == "__main__":
    main(*sys.argv[1:])
