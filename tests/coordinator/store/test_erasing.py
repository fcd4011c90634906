"""A forgotten name leaves the files, and no two connections write or checkpoint at once."""

import sqlite3
from contextlib import closing
from random import Random

from beggar.files import is_claimed
from beggar.protocol.keys import Key
from beggar.protocol.messages import Standing
from beggar_coordinator.store import erasing, profiles, volunteers
from support.peers import scripted_client
from support.processes import eventually
from support.project import Project


def copies(home, name):
    return sum(path.read_bytes().count(name.encode()) for path in home.glob("beggar.db*"))


def test_copies_that_sqlite_left_in_other_pages_are_erased(tmp_path, command):
    Key.load_or_create(tmp_path / "coordinator.key")
    project = Project(path=tmp_path / "beggar.db")
    names = [f"Name {Random(number).random()} here" for number in range(1000)]
    with closing(project.store), project.store.transaction():
        joined = [project.join(name=name).volunteer for name in names]
        for digits in (2, 7, 12):  # rows grow with their credit, and so move
            for volunteer in joined:
                volunteers.add_credit(project.store, volunteer, 1, 10**digits, 1, project.now)
    stored = (tmp_path / "beggar.db").read_bytes()
    name = max(names, key=lambda name: stored.count(name.encode()))
    assert copies(tmp_path, name) > 2, "more than its row and its index"
    assert command("volunteer", "forget", name).exit_code == 0
    assert copies(tmp_path, name) == 0


def test_the_server_erases_a_name_that_its_volunteer_withdrew(coordinator):
    key = Key()
    for hello in ({"name": "Malvolio"}, {"forget": True}):
        with scripted_client(coordinator, key) as client:
            client.greet(**hello).expect(Standing)
        assert "forget" in hello or copies(coordinator.home, "Malvolio")
    eventually(lambda: not copies(coordinator.home, "Malvolio"))


def test_erasing_stays_due_while_a_reader_needs_the_old_pages(tmp_path):
    project = Project(path=tmp_path / "beggar.db")
    profiles.forget(project.store, project.join(name="Malvolio").volunteer, 1)
    with project.store.transaction(writes=False):
        assert (erasing.is_due(project.store), erasing.erase(project.store.path)) == (True, False)
    assert (erasing.is_due(project.store), erasing.erase(project.store.path)) == (True, True)
    assert (erasing.is_due(project.store), copies(tmp_path, "Malvolio")) == (False, 0)


def test_every_write_commit_and_checkpoint_holds_the_lock(tmp_path, command, monkeypatch):
    Key.load_or_create(tmp_path / "coordinator.key")
    Project(path=tmp_path / "beggar.db").join(name="Malvolio")
    connect, locked = sqlite3.connect, {}

    def note(sql):
        if sql.startswith(("BEGIN IMMEDIATE", "COMMIT", "VACUUM", "PRAGMA wal_checkpoint")):
            locked.setdefault(sql, set()).add(is_claimed(tmp_path / "beggar.db.lock"))

    def traced(path, *arguments, **options):
        connection = connect(path, *arguments, **options)
        if ":memory:" not in str(path):
            connection.set_trace_callback(note)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    assert command("volunteer", "forget", "Malvolio").exit_code == 0
    assert list(locked.values()) == [{True}] * 4, locked


def test_too_old_a_sqlite_is_named(command, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    done = command("serve", "--port", 0)
    assert (done.exit_code, "needs SQLite 3.35 or later" in done.stderr) == (1, True)
