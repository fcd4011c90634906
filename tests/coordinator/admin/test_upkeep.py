"""`check`, `backup` and `restore`."""

import errno
import json
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from beggar.files import claim
from beggar.protocol.keys import Key
from beggar_coordinator.admin.backup import back_up_into
from beggar_coordinator.home import open_home
from beggar_coordinator.results import settling
from beggar_coordinator.store import packing, units
from support.old_home import unpack
from support.processes import CHECKOUT, run

FIRST_RANGE = "campaign = 1 AND start = 0"


@pytest.fixture(autouse=True)
def home(tmp_path):
    """With whole units, packed ones and settled ones."""
    unpack(5, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        database.execute("UPDATE units SET judged = 1 WHERE campaign = 2 AND credit")
    _, store = open_home(tmp_path)
    with closing(store), store.transaction():
        store.run("DELETE FROM audits")
        first = store.value(f"SELECT volunteer FROM ({units.PACKED}) WHERE {FIRST_RANGE}")
        packing.unpack(store, first, since=2)
        settling.settle_some(store, 1e6)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (f"DELETE FROM ranges WHERE {FIRST_RANGE}", "a gap from offset 0"),
        (f"UPDATE ranges SET stop = stop + 1 WHERE {FIRST_RANGE}", "an overlap"),
        (f"UPDATE ranges SET stop = stop + 1 WHERE {FIRST_RANGE}", "outside its own range"),
        (f"UPDATE ranges SET state = 'leased' WHERE {FIRST_RANGE}", "leased to no live unit"),
        (f"UPDATE ranges SET unit = 'nobody' WHERE {FIRST_RANGE}", "names a missing row of units"),
        ("UPDATE campaigns SET frontier = frontier + 1", "but has leased up to"),
        ("UPDATE campaigns SET covered = covered + 1", "as covered"),
        ("UPDATE campaigns SET searched = searched + 1", "deals, but its volunteers have"),
        ("UPDATE units SET credit = credit + 1 WHERE credit", "was paid"),
        ("UPDATE units SET state = 'returned' WHERE state = 'leased'", "agree with the inbox"),
        ("UPDATE credits SET units = units + 1", "but earned"),
        ("UPDATE daily_totals SET audit_deals = 1", "settled seeds"),
        ("UPDATE daily_totals SET units = units + 1", "settled units"),
        ("UPDATE volunteers SET credit = '1'", "is shown with 1 deals"),
        ("UPDATE teams SET credit = '1'", "team Aces"),
        ("UPDATE families SET cards = cards + 1", "families is stored with cards"),
        ("UPDATE loops SET winner = 1", "loops is stored with winner 1"),
        ("UPDATE personal_bests SET family = 'J/Q'", "personal bests is stored with family"),
        ("UPDATE personal_bests SET seed = '5'", "not the deal of its seed"),
        ("UPDATE milestones SET deal = 'x/J'", "no even deal"),
    ],
)
def test_check_finds_each_kind_of_damage(tmp_path, command, damage, problem):
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        assert database.execute(damage).rowcount
    done = command("check", "--json")
    assert (done.exit_code, json.loads(done.stdout)["ok"]) == (1, False)
    assert problem in done.stdout


def test_check_passes_a_sound_home(command):
    done = command("check")
    assert (done.exit_code, "Credit adds up" in done.stdout) == (0, True)


def test_a_backup_restores_key_settings_and_books(tmp_path, command, report):
    (tmp_path / "settings.toml").write_text("port = 1\n")
    backup, new = tmp_path / "a b.zip", tmp_path / "new" / "home"
    assert command("backup", backup).exit_code == command("backup", backup).exit_code == 0
    assert command("restore", backup, home=new).exit_code == 0
    for name in ("coordinator.key", "settings.toml"):
        assert (new / name).read_bytes() == (tmp_path / name).read_bytes()
    assert report("volunteer", "list", home=new) == report("volunteer", "list")
    assert report("check", home=new) == report("check")
    assert [each["action"] for each in report("actions", home=new)["actions"][:2]] == ["restore", "backup"]
    assert sorted(path.name for path in tmp_path.glob(".*")) == []


def test_nothing_is_overwritten(tmp_path, command):
    before = (tmp_path / "coordinator.key").read_bytes()
    assert "is no backup" in command("backup", tmp_path / "coordinator.key").stderr
    assert "no folder" in command("backup", tmp_path / "missing" / "b.zip").stderr
    command("backup", tmp_path / "b.zip")
    assert "already holds" in command("restore", tmp_path / "b.zip").stderr
    with claim(tmp_path / "serve.lock", ""):
        assert "already serving" in command("restore", tmp_path / "b.zip").stderr
    (tmp_path / "beggar.db").rename(tmp_path / "beggar.db.old")
    assert command("restore", tmp_path / "b.zip").exit_code == 0  # the key there is the backup's own
    assert (tmp_path / "coordinator.key").read_bytes() == before
    (tmp_path / "beggar.db").unlink()
    Key().save(tmp_path / "coordinator.key")
    assert "holds another coordinator.key" in command("restore", tmp_path / "b.zip").stderr


def test_a_damaged_backup_restores_nothing(tmp_path, command):
    backup, new = tmp_path / "b.zip", tmp_path / "new"
    command("backup", backup)
    whole = backup.read_bytes()
    for damaged in (whole[:-200], whole[:2000] + bytes(50) + whole[2050:], b"", b"text"):
        backup.write_bytes(damaged)
        done = command("restore", backup, home=new)
        assert (done.exit_code > 0, done.stderr.count("\n"), str(backup) in done.stderr) == (True, 1, True)
        assert {path.name for path in new.glob("*")} <= {"serve.lock"}
        shutil.rmtree(new, ignore_errors=True)


def test_an_encrypted_backup_is_named_as_such_and_left_alone(tmp_path, command):
    command("backup", backup := tmp_path / "b.zip")
    data = bytearray(backup.read_bytes())
    data[data.rindex(b"PK\x01\x02") + 8] |= 1  # the last entry's flag
    backup.write_bytes(data)
    for done in (command("restore", backup, home=tmp_path / "new"), command("backup", backup)):
        assert (done.exit_code, "is encrypted" in done.stderr) == (2, True)
    assert backup.read_bytes() == data


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("action", ["backup", "export", "restore"])
def test_a_killed_command_leaves_no_draft_or_none_that_outlasts_the_next(
    tmp_path, command, monkeypatch, action
):
    monkeypatch.chdir(CHECKOUT / "tests")
    (out := tmp_path / "out").mkdir()
    command("backup", tmp_path / "b.zip")
    path, home = {"backup": (out, tmp_path), "export": (out / "site", tmp_path)}.get(
        action, (tmp_path / "b.zip", out)
    )
    for number, drafts in ((signal.SIGTERM, 0), (signal.SIGKILL, 1)):
        killed = ("-m", "support.killed_coordinator", str(int(number)))
        assert run(action, path, "--home", home, program=killed).returncode in (-number, 128 + number)
        assert len(list(out.glob(".*"))) == drafts
    assert command(action, path, home=home).exit_code == 0
    assert list(out.glob(".*")) == []


def contents(home):
    return {path.name: path.read_bytes() for path in home.iterdir()}


@pytest.mark.parametrize("loss", ["deleted", "emptied", "without its tables"])
def test_a_home_that_has_lost_its_books_is_refused_untouched_until_it_is_restored(
    tmp_path, command, report, loss
):
    credit, backup, database = (
        report("status")["deals_searched"],
        tmp_path / "daily.zip",
        tmp_path / "beggar.db",
    )
    command("backup", backup)
    database.unlink()
    if loss != "deleted":
        database.touch()
    if loss == "without its tables":
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("CREATE TABLE other (x)")
    before = contents(tmp_path)
    for arguments in (
        ("serve", "--port", 0),
        *(("check",), ("status",), ("backup", backup), ("export", tmp_path / "site")),
        *(("campaign", "add", "--deck", "camicia"), ("volunteer", "list"), ("inbox", "list")),
    ):
        done = command(*arguments)
        assert (done.exit_code, "beggar-coordinator restore" in done.stderr) == (1, True), arguments
    assert contents(tmp_path) == before
    if loss == "without its tables":
        assert "move it away" in command("restore", backup).stderr
        database.unlink()
    assert command("restore", backup).exit_code == 0
    assert report("status")["deals_searched"] == credit != "0"


def test_a_home_that_was_left_half_made_is_still_new(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("beggar_coordinator.kinds.registry.open_campaign", lambda *_, **__: 1 / 0)
        open_home(tmp_path / "new", create=True)
    open_home(tmp_path / "new", create=True)[1].close()
    assert sorted(contents(tmp_path / "new")) == ["beggar.db", "beggar.db.lock", "coordinator.key"]


def test_a_folder_keeps_the_latest_backups_and_another_projects_are_left_alone(tmp_path, command):
    (folder := tmp_path / "backups").mkdir()
    with closing(open_home(tmp_path / "other", create=True)[1]) as store:
        others = back_up_into(store, tmp_path / "other", folder, 1, now=0)
    with closing(open_home(tmp_path)[1]) as store:
        older = [back_up_into(store, tmp_path, folder, None, now) for now in (1, 2, 3)]
    assert command("backup", folder, "--keep", 2).exit_code == 0
    assert [file.exists() for file in (others, *older)] == [True, False, False, True]
    assert len(contents(folder)) == 3
    assert "another project's backup" in command("backup", others).stderr
    assert "needs a folder" in command("backup", folder / "b.zip", "--keep", 2).stderr


def test_a_write_that_fails_names_its_file(tmp_path, command, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    command("backup", tmp_path / "b.zip")
    for name in ("zipfile.ZipFile.write", "pathlib.Path.write_bytes", "shutil.copyfileobj"):
        monkeypatch.setattr(name, fail)
    for arguments, home, named in (
        (("backup", tmp_path / "b.zip"), tmp_path, "b.zip"),
        (("export", tmp_path / "site"), tmp_path, "site"),
        (("restore", tmp_path / "b.zip"), tmp_path / "new", "new"),
    ):
        told = command(*arguments, home=home).stderr
        assert (str(tmp_path / named) in told, "No space" in told) == (True, True), told
