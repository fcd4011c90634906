"""Each fixture is a home that an earlier commit wrote. `support/old_home.py` makes one."""

import json
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from sqlite_utils import Database

from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar_coordinator import chores, judge, leases
from beggar_coordinator.home import claim_home, open_home
from beggar_coordinator.replay import replay
from beggar_coordinator.settings import DAY, Settings
from beggar_coordinator.store import units
from beggar_coordinator.store.schema import migrations
from support.peers import honest_result

VERSIONS = range(1, 1 + len(migrations.pending(Database(memory=True))))


def unpack(version, home):
    with zipfile.ZipFile(Path(__file__).with_name("homes") / f"{version}.zip") as archive:
        archive.extractall(home)


def rows_of(path, columns=None):
    with closing(Database(sqlite3.connect(path))) as database:
        columns = columns or {table.name: list(table.columns_dict) for table in database.tables}
        select = {table: f"SELECT {', '.join(names)} FROM {table}" for table, names in columns.items()}
        return columns, {table: set(database.execute(sql)) for table, sql in select.items()}


@pytest.mark.parametrize("version", VERSIONS)
def test_a_home_of_each_schema_version_opens_whole_and_works_on(version, tmp_path, report):
    unpack(version, tmp_path)
    said = json.loads((tmp_path / "said.json").read_text())
    columns, before = rows_of(tmp_path / "beggar.db")
    assert len(before["_sqlite_migrations"]) == version
    assert all(before[table] for table in ("units", "families", "loops", "audits", "refusals", "samples"))

    key, store = open_home(tmp_path)
    _, after = rows_of(tmp_path / "beggar.db", columns)
    assert [table for table in before if not before[table] <= after[table]] == []
    assert (key.fingerprint, store.value("PRAGMA auto_vacuum")) == (said["fingerprint"], 2)
    status, then = report("status"), said["status"]
    for field in ("deals_searched", "units_credited", "volunteers", "units_leased", "audits_open"):
        assert status[field] == then[field]
    assert then["best"].items() <= status["best"].items()
    assert report("check")["games"] > 0

    lease = units.get(store, store.value("SELECT id FROM units WHERE state = 'leased'"))
    result, now = honest_result(unit := leases.as_message(store, lease)), time.time()
    with store.transaction():
        leases.receive(store, lease.volunteer, result, encode(result, Key()), now)
        assert (
            judge.judge(store, Settings(), unit.id, replay(unit, result), Random(0), now).credit == unit.count
        )
        chores.next_own_audit(store, Settings(), Random(0), now + 8 * DAY)
        chores.settle_some(store, now + 8 * DAY)
    store.close()
    assert report("status")["units_settled"] == then["units_credited"] + 1
    assert report("check")["ok"]


def test_a_database_is_not_migrated_under_an_older_server(tmp_path, command, processes):
    unpack(1, home := tmp_path / "coordinator")
    with claim_home(home):
        assert "restart it to upgrade" in command("status", home=home).stderr
    assert len(rows_of(home / "beggar.db")[1]["_sqlite_migrations"]) == 1
    server = processes.coordinator()
    assert server.join_url.endswith(json.loads((home / "said.json").read_text())["fingerprint"])
    assert server.command("check")["ok"]
