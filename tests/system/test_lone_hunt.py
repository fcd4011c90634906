"""`beggar solo` as a service, with a second machine, and as the start of a public project."""

import plistlib
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest

from beggar_client.network.address import Address
from beggar_client.volunteer.solo import addresses_for_others
from support.processes import COORDINATOR, run, run_json

HOST = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
INVITATION = "Other machines can join with: beggar join '(.+)'"


def service_words(home, *arguments):
    printed = run("service", *arguments, "--for", "launchd", "--home", home)
    return plistlib.loads(printed.stdout.encode())["ProgramArguments"][3:]


def test_a_lone_hunt_takes_a_second_machine_runs_as_a_service_and_goes_public(processes, tmp_path):
    home = tmp_path / "ann"
    solo = processes.start("solo", "--home", home, "--host", HOST, "--port", 0, "--paused", "--cores", 1)
    url = solo.says(INVITATION)
    assert url.startswith(f"http://{HOST}:")
    assert processes.client(url, "bo", "--units", 1).wait() == 0
    assert f"To join    beggar join '{url}'" in run("status", "--home", home).stdout
    words = service_words(home)
    assert (words[:4], words[-2:]) == (["solo", "--headless", "--home", str(home)], ["--host", HOST])
    assert ("--cores" in words, "--paused" in words, solo.stop()) == (True, False, 0)

    bare = processes.start("--home", home, "--paused")
    bare.says("Connected to http://127.0.0.1:")
    assert (bare.stop(), service_words(home)) == (0, words)

    service = processes.start(*words, "--units", 1)
    assert (service.says(INVITATION), service.wait()) == (url, 0)
    credit = int(run_json("status", "--home", home)["credit"])

    backup, public_home = tmp_path / "solo.zip", tmp_path / "coordinator"
    for command, its_home in (("backup", home / "coordinator"), ("restore", public_home)):
        assert run(command, backup, "--home", its_home, program=COORDINATOR).returncode == 0
    public = processes.coordinator()
    assert Address.parse(public.join_url).fingerprint == Address.parse(url).fingerprint
    assert processes.client(public.join_url, "ann", "--units", 1).wait() == 0
    status = run_json("status", "--home", home)
    assert (int(status["credit"]) > credit > 0, status["volunteers"]) == (True, 2)
    assert service_words(home)[:2] == ["join", public.url]
    assert service_words(home, "solo") == words


def test_a_service_follows_solo_once_that_ran_after_a_join(processes, coordinator, tmp_path):
    joined = processes.client(coordinator.url, "ann", "--paused")
    joined.says("Connected")
    joined.stop()
    solo = processes.start("solo", "--home", tmp_path / "ann", "--paused")
    solo.says("Connected")
    words = service_words(tmp_path / "ann")
    assert (words[0], "--host" in words, "can join" in solo.output) == ("solo", False, False)


def test_a_port_that_others_know_is_never_swapped_for_another(tmp_path):
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        (tmp_path / "client.json").write_text(f'{{"solo_port": {port}}}')
        refused = run("solo", "--home", tmp_path, "--host", HOST, "--paused")
    assert (refused.returncode, f"cannot listen on {HOST} port {port}" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("host", "local", "hosts"),
    [("0.0.0.0", "127.0.0.1", ["192.0.2.7"]), ("::", "[::1]", ["[2001:db8::7]"]), ("den", "den", ["den"])],
)
def test_listening_everywhere_names_the_addresses_that_others_can_use(monkeypatch, host, local, hosts):
    cards = {
        "lo": ["127.0.0.1", "::1"],
        "wifi": ["192.0.2.7", "169.254.1.1", "2001:db8::7", "fe80::1%wifi"],
        "unplugged": ["198.51.100.7"],
    }
    addresses = {
        name: [
            SimpleNamespace(address=each, family=socket.AF_INET6 if ":" in each else socket.AF_INET)
            for each in own
        ]
        for name, own in cards.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert addresses_for_others(host, Address(f"http://{local}:8344", "a" * 32)) == [
        Address(f"http://{each}:8344", "a" * 32) for each in hosts
    ]
