"""The `volunteer` and `team` commands."""

import gzip
import json
import time

import pytest

from beggar.game.cards import read_deal
from beggar.game.records import WORLD_RECORD
from beggar.protocol.codec import ProtocolError
from beggar.protocol.keys import Key
from beggar_coordinator.export.snapshot import snapshot
from beggar_coordinator.reports import standing
from beggar_coordinator.results import intake, submissions
from beggar_coordinator.store import campaigns, challenges
from support.peers import honest_result
from support.project import Project

KEY = Key()


@pytest.fixture
def project(tmp_path):
    Key.load_or_create(tmp_path / "coordinator.key")
    project = Project(path=tmp_path / "beggar.db", unit_seconds=0.01)
    project.now = time.time()
    project.mal = project.join(KEY, name="Malvolio", team="Stockings")
    for machine in (project.mal, project.mal, project.join(name="Viola")):
        project.submit(machine, project.lease(machine))
    yield project
    project.check()
    project.store.close()


def published(project):
    files = snapshot(project.store, Key(), None, time.time())
    files["leaders"] = standing.leaders(project.store, project.now).model_dump_json().encode()
    return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}


def showing(project, word):
    return [name for name, data in published(project).items() if word.encode() in data]


def team_credits(project):
    return {team["name"]: int(team["credit"]) for team in json.loads(published(project)["teams.json"])}


def test_volunteers_are_listed_found_and_shown(project, command, report):
    assert [each["name"] for each in report("volunteer", "list")["volunteers"]] == ["Malvolio", "Viola"]
    assert len(report("volunteer", "list", "--search", "STOCK")["volunteers"]) == 1
    project.join(name=KEY.fingerprint)
    for who in (
        "Malvolio",
        " Malvolio ",
        KEY.fingerprint,
        KEY.fingerprint[:8].upper(),
        f"volunteer {KEY.fingerprint[:8]}",
    ):
        shown = report("volunteer", "show", who)
        assert (shown["id"], shown["units_credited"], shown["rank"]) == (KEY.fingerprint, 2, 1)
    assert shown["best"][0]["deal"] in command("volunteer", "show", "Malvolio").stdout
    project.join(name="Viola")
    for who, cause in (
        ("Viola", "fits 2"),
        ("Feste", "no volunteer"),
        ("", "no volunteer"),
        ("%", "no volunteer"),
    ):
        done = command("volunteer", "ban", who)
        assert (done.exit_code, cause in done.stderr) == (2, True)
    assert report("actions") == {"actions": []}


def test_renaming(project, command, report):
    assert report("volunteer", "rename", "Malvolio", "\x1b[31mSteward", "--team", "")["name"] == "[31mSteward"
    project.join(KEY, name="Malvolio", team="Stockings")  # a client that reconnects changes nothing
    assert showing(project, "Malvolio") == []
    assert set(showing(project, "Stockings")) == {
        "teams.json",
        "stats/team.gz",
        "leaders",
    }  # it keeps its credit
    assert "games.json" in showing(project, "Steward")
    assert command("volunteer", "rename", KEY.fingerprint, "x" * 41).exit_code == 2
    assert command("volunteer", "rename", KEY.fingerprint).exit_code == 2


def test_hiding_outlasts_a_change_of_name_and_is_undone_whole(project, report):
    before = project.credit(project.mal)
    assert (
        report("volunteer", "hide", "Malvolio")["hidden"]
        and report("volunteer", "hide", "Malvolio")["hidden"]
    )
    assert showing(project, "Malvolio") + showing(project, "Stockings") == []
    project.join(KEY, name="Rude", team="Ruder", changed=("name", "team"))
    assert project.submit(project.mal, project.lease(project.mal)).credit
    assert showing(project, "Rude") == []
    assert report("volunteer", "unhide", "Rude")["team"] == "Ruder"
    assert {"games.json", "teams.json", "stats/user.gz", "leaders"} <= set(showing(project, "Rude"))
    assert team_credits(project) == {"Stockings": before, "Ruder": project.credit(project.mal) - before}


@pytest.mark.parametrize("hidden", [False, True])
def test_forgetting_erases_the_name_keeps_the_games_and_lists_the_deletion(project, report, tmp_path, hidden):
    before = report("volunteer", "show", "Malvolio")
    report("volunteer", "hide" if hidden else "unhide", "Malvolio")
    report("volunteer", "forget", "Malvolio")
    project.join(KEY, name="Malvolio", team="Stockings")
    after = report("volunteer", "show", KEY.fingerprint)
    assert (after["name"], after["team"], after["forgotten"]) == ("", "", True)
    assert (after["best"], after["credit"]) == (before["best"], before["credit"])
    files = showing(project, KEY.fingerprint)
    assert {"games.json", "stats/user_deleted.gz"} <= set(files) and "stats/user.gz" not in files
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("beggar.db*")).lower()
    assert b"malvolio" not in stored and b"stockings" not in stored


def test_a_team_that_others_earned_for_outlasts_the_hiding_and_forgetting_of_a_member(project, report):
    key = Key()
    feste = project.join(key, name="Feste", team="Stockings")
    assert project.submit(feste, project.lease(feste)).credit
    project.join(key, team="Fools", changed=("team",))
    before = team_credits(project)
    assert before == {"Stockings": project.credit(project.mal) + project.credit(feste)}
    for action in ("hide", "forget"):
        report("volunteer", action, KEY.fingerprint)
        assert team_credits(project) == before
    report("volunteer", "forget", "Feste")
    assert report("team", "list") == {"teams": []}


def test_a_hidden_team_is_hidden_for_later_members_too_and_earns_meanwhile(project, command, report):
    challenges.add(project.store, "Cup", 0, 2**32, project.now)
    assert "challenges.json" in showing(project, "Stockings")
    assert report("team", "hide", "STOCKINGS")["hidden"]
    feste = project.join(name="Feste", team="stockings")
    assert project.submit(feste, project.lease(feste)).credit
    assert showing(project, "tockings") == []
    assert "hidden      2 members  Stockings" in command("team", "list").stdout
    project.check()
    report("team", "unhide", "Stockings")
    assert team_credits(project) == {"Stockings": project.credit(project.mal) + project.credit(feste)}
    assert {"games.json", "volunteers.csv", "challenges.json"} <= set(showing(project, "Stockings"))


def test_a_hidden_name_stays_hidden_after_its_team_is_erased(project, report):
    report("team", "hide", "Stockings")
    project.join(KEY, forget=True)
    project.join(KEY, team="Stockings", changed=("team",))
    assert project.submit(project.mal, project.lease(project.mal)).credit
    assert showing(project, "Stockings") == []


def test_a_renamed_team_takes_in_whoever_joins_under_an_old_name(project, command, report):
    project.join(team="Fools")
    report("team", "rename", "Stockings", "Garters")
    report("team", "rename", "garters", "Stewards")
    for old_name in ("STOCKINGS", "Garters", "stewards"):
        project.join(KEY, team=old_name, changed=("team",))
        project.join(team=old_name)
    assert [(each["name"], each["members"]) for each in report("team", "list")["teams"]] == [
        ("Stewards", 4),
        ("Fools", 1),
    ]
    assert showing(project, "Stockings") + showing(project, "Garters") == []
    assert "games.json" in showing(project, "Stewards")
    assert "Stewards" not in str(report("actions"))
    for names, cause in (
        (("Stockings", "Socks"), "no team has"),
        (("Stewards", "FOOLS"), "cannot be merged"),
        (("Stewards", " "), "is empty"),
        (("Stewards", "x" * 41), "may have 40"),
    ):
        done = command("team", "rename", *names)
        assert (done.exit_code, cause in done.stderr) == (2, True)


def test_a_submitters_name_is_forgotten_too(project, command, report):
    played = submissions.play(read_deal(WORLD_RECORD.deal), "classic")
    submissions.keep(project.store, campaigns.get(project.store, 1), "Feste", *played, project.now)
    assert showing(project, "Feste")
    assert report("volunteer", "forget", "--submitter", "Feste") == {"games": 1}
    assert (showing(project, "Feste"), command("volunteer", "forget", "--submitter", "Feste").exit_code) == (
        [],
        2,
    )


@pytest.mark.parametrize("take_back", [False, True])
def test_a_ban_frees_leases_refuses_the_key_and_is_logged(project, report, take_back):
    credit, held, returned = (
        project.credit(project.mal),
        project.lease(project.mal),
        project.lease(project.mal),
    )
    intake.admit(project.store, KEY.fingerprint, honest_result(returned), b"", project.now)
    banned = report("volunteer", "ban", "Malvolio", "--reason", "rude", *["--take-back"] * take_back)
    assert (banned["banned"], banned["credit"]) == (True, "0" if take_back else str(credit))
    status = report("status")
    assert (status["units_leased"], status["results_waiting"]) == (0, 0)
    for attempt in (
        lambda: project.join(KEY),
        lambda: project.lease(project.mal),
        lambda: project.submit(project.mal, held),
    ):
        with pytest.raises(ProtocolError, match="banned this volunteer: rude"):
            attempt()
    project.join(KEY, forget=True)
    assert report("volunteer", "unban", KEY.fingerprint)["forgotten"]
    assert project.submit(project.mal, held).credit == held.count
    logged = [
        (each["action"].split()[1], each["subject"], each["detail"]) for each in report("actions")["actions"]
    ]
    assert logged == [("unban", KEY.fingerprint, ""), ("ban", KEY.fingerprint, "rude")]
