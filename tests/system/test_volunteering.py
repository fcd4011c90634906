"""A volunteer's life, with real processes."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from beggar.game.records import WORLD_RECORD
from beggar.protocol.keys import Key
from beggar_client.network.address import Address
from support.ledger import assert_books_balance
from support.processes import COORDINATOR, eventually, run
from support.relay import Proxy, SocksProxy
from support.site import static_host


def test_one_key_earns_on_two_machines_at_once_and_is_renamed_and_forgotten(processes, coordinator, tmp_path):
    first = processes.client(coordinator.url, "Annabel", "--team", "Aardvarks")
    first.says("credited")
    here, there, file = ("--home", tmp_path / "Annabel"), ("--home", tmp_path / "there"), tmp_path / "key.pem"
    assert run("identity", "export", file, *here).returncode == 0
    assert run("identity", "export", file, *here).returncode == 2
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))  # by way of Notepad
    assert run("identity", "import", file, *there).returncode == 0
    assert processes.start("join", coordinator.url, *there, "--units", 2).wait() == 0
    assert coordinator.sql(
        "SELECT count(DISTINCT machine), count(DISTINCT volunteer) FROM units WHERE credit"
    ) == [(2, 1)]
    assert coordinator.sql("SELECT name, team FROM volunteers") == [("Annabel", "Aardvarks")]

    assert run("identity", "rename", "Beatrix", *there).returncode == 0
    assert coordinator.sql("SELECT name, team FROM volunteers") == [("Beatrix", "Aardvarks")]
    assert run("identity", "forget", *there, input="n\n").returncode != 0
    assert run("identity", "forget", *there, "--yes").returncode == 0
    assert first.stop() == 0
    assert processes.start("join", coordinator.url, *here, "--units", 1).wait() == 0
    status = coordinator.command("status")
    assert (status["best"]["name"], status["leaders"][0]["team"], status["refusals"]) == ("", "", [])
    assert coordinator.stop() == 0
    tables = coordinator.sql("SELECT name FROM sqlite_master WHERE type = 'table'")
    stored = str([coordinator.sql(f"SELECT * FROM {table}") for (table,) in tables])
    assert not [word for word in ("Annabel", "Beatrix", "Aardvarks") if word in stored]
    assert "could not tell" in run("identity", "rename", "Cleo", *there).stderr


def test_importing_a_key_keeps_the_one_that_was_there(tmp_path):
    old, new = Key.load_or_create(tmp_path / "volunteer.key"), Key.load_or_create(tmp_path / "new.pem")
    assert run("identity", "import", Path(__file__), "--home", tmp_path).returncode == 2
    assert run("identity", "import", tmp_path / "new.pem", "--home", tmp_path).returncode == 0
    assert new.fingerprint in run("identity", "show", "--home", tmp_path).stdout
    assert Key.load(tmp_path / f"volunteer-{old.fingerprint}.key").public == old.public


def test_a_buffer_keeps_it_working_offline_and_results_go_when_the_network_returns(processes):
    coordinator = processes.coordinator(unit_seconds=0.2)
    client = processes.client(coordinator.url, "roaming", "--buffer-hours", 4 / 3600)
    eventually(lambda: coordinator.sql("SELECT count(*) >= 10 FROM units WHERE state = 'leased'") == [(1,)])
    coordinator.kill()
    leased = coordinator.sql("SELECT id FROM units WHERE state = 'leased'")
    assert len(leased) < 100
    client.says("keeps its results")
    assert client.stop() == 0
    client = processes.client(coordinator.url, "roaming")
    client.says("Speed")
    back = processes.coordinator(unit_seconds=0.2, port=coordinator.port)
    eventually(
        lambda: len(set(leased) & set(back.sql("SELECT id FROM units WHERE credit"))) >= len(leased) - 2
    )
    assert client.output.count("No connection") == 1
    assert client.stop() == back.stop() == 0
    assert_books_balance(back.sql)


def test_the_systems_proxy_is_used_and_can_be_overridden(processes, coordinator, monkeypatch):
    system, chosen = Proxy(coordinator.port), Proxy(coordinator.port)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("http_proxy", system.url)
    url = "http://project.invalid"  # only the proxies can reach it
    assert processes.client(url, "ann", "--units", 1).wait() == 0
    assert processes.client(url, "ann", "--units", 1, "--proxy", chosen.url).wait() == 0
    assert system.requests == chosen.requests == ["project.invalid:80"]
    assert Address(url).proxy("none") is Address(coordinator.url).proxy("system") is None
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{unused.getsockname()[1]}"
        processes.client(url, "ann", "--proxy", dead).says("nothing is listening there .through a proxy")


def test_an_export_is_reached_through_a_socks_proxy(coordinator, tmp_path, monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    assert coordinator.url  # the export names it only once it listens
    run("export", tmp_path / "site", "--home", coordinator.home, program=COORDINATOR)
    with static_host(tmp_path / "site") as url:
        host = urlsplit(url)
        monkeypatch.setenv("http_proxy", f"socks5://{SocksProxy(host.port).host}")
        hidden = f"http://export.invalid{host.path}"  # only the proxy can reach it
        commands = (
            ("verify", hidden),
            ("submit", hidden, WORLD_RECORD.deal),
            ("join", hidden, "--cores", 1, "--units", 1),
        )
        failures = [done.stderr for command in commands if (done := run(*command)).returncode]
    assert failures == []


@pytest.mark.skipif(os.name != "posix", reason="nice values")
def test_it_takes_the_lowest_priority_by_default(processes, coordinator, tmp_path):
    client = processes.start(
        "join", coordinator.url, "--home", tmp_path / "home", env={"BEGGAR_LOW_PRIORITY": ""}
    )
    eventually(lambda: psutil.Process(client.popen.pid).nice() == 19)


def test_it_follows_its_settings_while_running(processes, coordinator, tmp_path):
    home = "--home", tmp_path / "home"
    client = processes.start("join", coordinator.url, *home, "--cores", 1)
    client.says("credited")
    run("settings", *home, "--paused")
    client.says("Paused: you asked for it")
    credited = client.output.count("credited")
    (tmp_path / "home" / "settings.toml").write_text("cores = lots")
    client.says("The settings stay as they were")
    (tmp_path / "home" / "settings.toml").write_text("cpu_share = 50")
    client.says("credited", times=credited + 3)  # more than the two units that it held
    if psutil.LINUX:
        run("settings", *home, "--low-priority")
        threads = psutil.Process(client.popen.pid).threads
        eventually(lambda: {psutil.Process(thread.id).nice() for thread in threads()} == {19})


def test_memory_is_flat_over_many_units(processes, full):
    coordinator, units = processes.coordinator(unit_seconds=0.01), 1000 if full else 150
    client = processes.client(coordinator.url, "steady")
    client.says("credited", times=150)  # the allocator takes about a hundred to settle
    before = psutil.Process(client.popen.pid).memory_info().rss
    for more in range(50, units + 1, 50):
        client.says("credited", times=150 + more)
    after = psutil.Process(client.popen.pid).memory_info().rss
    print(f"over {units} units: {before / 1e6:.1f} MB to {after / 1e6:.1f} MB")
    assert after - before < 5e6


@pytest.mark.skipif(os.name != "posix", reason="pseudo-terminals")
@pytest.mark.parametrize("key", [b"q", b"\x03"])
def test_quitting_restores_a_real_terminal_and_sums_up(tmp_path, key):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before, output = termios.tcgetattr(theirs), bytearray()
    command = (
        sys.executable,
        "-m",
        "beggar_client",
        "solo",
        "--home",
        tmp_path,
        "--name",
        "Ann",
    )
    client = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)

    def read():
        while b"Its longest game had" not in output:
            output.extend(os.read(ours, 65536))

    threading.Thread(target=read, daemon=True).start()
    try:
        eventually(lambda: b"credited" in output, output.decode)
        os.write(ours, key)
        assert client.wait(60) == 0
    finally:
        client.kill()
    eventually(lambda: b"Its longest game had" in output)
    assert b"Beggar ran for" in output.partition(b"\x1b[?1049l")[2]  # after the alternate screen
    assert termios.tcgetattr(theirs) == before
