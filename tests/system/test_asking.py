"""Commands that ask, steer or stand in for a client in the same home."""

import plistlib
import shlex
import sqlite3
from contextlib import closing

import pytest

from beggar.game import reference
from beggar.game.cards import read_deal
from support.processes import Processes, eventually, run, run_json

LIGHTLY = "--cpu-share", 10


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """For the tests that can share one."""
    processes = Processes(tmp_path_factory.mktemp("asking"))
    yield processes.coordinator()
    processes.kill_all()


@pytest.fixture
def home(tmp_path):
    return "--home", tmp_path / "ann"


def units_of(project, home, state):
    volunteer = run("identity", "show", *home).stdout.split()[1]
    return project.sql("SELECT count(*) FROM units WHERE volunteer = ? AND state = ?", volunteer, state)[0][0]


def test_the_status_of_a_home_that_was_never_used(home):
    status = run_json("status", *home)
    fields = "running", "paused", "project", "credit", "deals_per_second", "best", "machines"
    assert [status[field] for field in fields] == [False, None, None, "0", 0, None, []]
    assert "not running" in run(*home, "status").stdout
    assert (run_json("projects", *home), home[1].exists()) == ({"projects": []}, False)


def test_a_client_with_no_screen_tells_how_it_does(processes, project, home):
    client = processes.client(project.url, "ann", *LIGHTLY)
    client.says(r"Speed: .* This unit is \d+% done.* Your credit: .* Your best: ")
    client.says("A new personal best: .* [-JQKA]{26}/")
    status = run_json("status", *home)
    assert (status["running"], status["paused"], status["project"]) == (True, None, project.url)
    assert int(status["credit"]) > 0
    assert client.says("Your page: (.+)") == f"{project.url}/?view=volunteer&id={status['volunteer']}"
    eventually(lambda: run_json("status", *home)["deals_per_second"] > 0)
    run("settings", "--paused", *home)
    assert "paused: you asked for it" in run("status", *home).stdout
    assert client.stop() == 0

    status = run_json("status", *home)
    ((credit,),) = project.sql("SELECT sum(credit) FROM units WHERE volunteer = ?", status["volunteer"])
    ((deal,),) = project.sql("SELECT deal FROM personal_bests WHERE volunteer = ?", status["volunteer"])
    assert (status["running"], status["paused"], status["deals_per_second"]) == (False, None, 0)
    assert (status["credit"], status["best"]) == (str(credit), reference.play(read_deal(deal)).as_json())
    assert [(each["this"], each["last_result"] > 0) for each in status["machines"]] == [(True, True)]


def test_a_saved_setting_beats_a_flag_even_if_the_file_held_it_already(processes, project, home):
    run("settings", "--unpaused", *home)
    client = processes.client(project.url, "ann", "--paused", *LIGHTLY)
    client.says("Paused")
    assert "has taken this up" in run("settings", "--unpaused", *home).stderr
    client.says("Resumed")


def test_a_service_keeps_the_flags_of_the_last_join(processes, project, home):
    client = processes.client(project.url, "ann", "--paused", "--hours", "9am-5pm", "--low-priority")
    eventually(
        lambda: (home[1] / "client.json").exists() and project.url in (home[1] / "client.json").read_text()
    )
    client.kill()
    job = plistlib.loads(run("service", "--for", "launchd", *home).stdout.encode())
    assert (
        shlex.join(job["ProgramArguments"][8:])
        == "--cores 1 --low-priority --run-on-battery --hours 09:00-17:00"
    )
    assert job["ProcessType"] == "Interactive"
    assert "\nCPUWeight=1\n" in run("service", "--for", "systemd", *home).stdout


def test_the_bare_command_resumes_in_another_home(processes, project, home):
    assert processes.client(project.url, "ann", "--units", 1).wait() == 0
    client = processes.start(*home, "--paused")
    assert client.says("Connected to (.+)\\.") == project.url
    assert "after `status`" in run("--cores", 1, "status").stderr


def test_a_rename_beside_a_running_client_adds_no_machine(processes, coordinator, home):
    processes.client(coordinator.url, "ann", "--paused").says("Connected")
    assert run("identity", "rename", "Annie", *home).returncode == 0
    assert coordinator.sql("SELECT name, (SELECT count(*) FROM machines) FROM volunteers") == [("Annie", 1)]


def test_an_imported_identity_has_its_name_and_undoes_no_later_rename(processes, project, home, tmp_path):
    processes.client(project.url, "ann", "--name", "Zoë", "--team", "Aces", "--paused").says("Connected")
    there = "--home", tmp_path / "there"
    run("identity", "export", tmp_path / "key", *home)
    run("identity", "rename", "Zed", *home)
    run("identity", "import", tmp_path / "key", *there)
    _, volunteer, _, name, _, team = run("identity", "show", *there).stdout.split()
    assert (name, team) == ("Zoë", "Aces")
    processes.start("join", project.url, *there, "--paused").says("Connected")
    assert project.sql("SELECT name FROM volunteers WHERE id = ?", volunteer) == [("Zed",)]
    assert [each["this"] for each in run_json("status", *there)["machines"]].count(False) == 1


@pytest.mark.parametrize("is_running", [True, False])
def test_leaving_hands_work_back(processes, project, home, is_running):
    client = processes.client(project.url, "ann", "--paused")
    eventually(lambda: len(list(home[1].rglob("*.work"))) == 2)
    if not is_running:
        client.kill()
    assert [(each["url"], each["units"]) for each in run_json("projects", *home)["projects"]] == [
        (project.url, 2)
    ]
    assert run_json("leave", project.join_url, *home) == {"projects": []}
    assert client.wait() == 0 or not is_running
    assert (units_of(project, home, "leased"), list(home[1].rglob("*.work"))) == (0, [])
    assert run_json("status", *home)["project"] is None
    assert "was not joined" in run("leave", project.url, *home).stderr


def test_a_dead_project_is_left_while_the_client_works_for_another(processes, project, coordinator, home):
    first = processes.client(coordinator.url, "ann", "--paused")
    eventually(lambda: list(home[1].rglob("*.work")))
    first.kill()
    coordinator.kill()
    second = processes.client(project.url, "ann", "--paused")
    second.says("Connected")
    left = run("leave", coordinator.url, *home)
    assert (left.returncode, "nothing is listening" in left.stderr, "work stays in" in left.stderr) == (
        0,
        True,
        True,
    )
    assert (run_json("status", *home)["running"], second.stop()) == (True, 0)
    assert [each["url"] for each in run_json("projects", *home)["projects"]] == [project.url]


def test_a_name_and_team_that_are_given_replace_those_of_a_restored_backup(processes, coordinator):
    for _ in range(2):
        client = processes.client(coordinator.url, "ann", "--team", "Aces", "--paused")
        client.says("Connected")
        client.stop()
        assert coordinator.sql("SELECT name, team FROM volunteers") == [("ann", "Aces")]
        with closing(sqlite3.connect(coordinator.home / "beggar.db")) as database, database:
            database.execute("UPDATE volunteers SET name = 'older', team = ''")
