"""Each fixture is a home that an earlier commit wrote. `support/old_home.py` makes one."""

import sqlite3
import time
from contextlib import closing
from random import Random

import pytest
from sqlite_utils import Database

from beggar.engine.families.family import even_deals
from beggar.errors import InputError
from beggar.game import reference
from beggar.game.cards import read_deal, write_deal
from beggar.game.rules import Setup
from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar_coordinator.home import claim_home, open_home
from beggar_coordinator.leasing import issuing
from beggar_coordinator.reports import daily
from beggar_coordinator.results import auditing, intake, judge, penalties, settling
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import DAY, Settings
from beggar_coordinator.store import (
    achievements,
    campaigns,
    challenges,
    finds,
    game_lists,
    games,
    tallies,
    units,
)
from support.old_home import HOMES, unpack
from support.peers import honest_result

VERSIONS = sorted(int(fixture.stem) for fixture in HOMES.glob("[0-9]*.zip"))


def rows_of(path, columns=None):
    with closing(Database(sqlite3.connect(path))) as database:
        columns = columns or {table.name: list(table.columns_dict) for table in database.tables}
        select = {table: f"SELECT {', '.join(names)} FROM {table}" for table, names in columns.items()}
        return columns, {table: set(database.execute(sql)) for table, sql in select.items()}


def folded_games(store, columns):
    with_teams = "SELECT *, (SELECT team FROM volunteers WHERE id = volunteer) AS team FROM folded_games"
    return set(store.run(f"SELECT {', '.join(columns)} FROM ({with_teams})"))


def told_of(unit):
    """What even a packed unit keeps. `check` holds the ranges to it."""
    kept = "campaign", "volunteer", "machine", "purpose", "state", "judged", "credit", "code", "reason"
    return [unit[field] for field in kept], unit["purpose"] == "search" and unit["start"]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_home_of_each_schema_version_opens_whole_and_works_on(version, tmp_path, report):
    said = unpack(version, tmp_path)
    columns, _ = rows_of(tmp_path / "beggar.db")
    columns = {
        table: [name for name in names if name not in ("family", "hidden_team")]
        for table, names in columns.items()
    }
    _, before = rows_of(tmp_path / "beggar.db", columns)  # `check` holds the families' names to a replay
    assert len(before["_sqlite_migrations"]) == version
    assert all(before[table] for table in ("units", "families", "loops", "audits", "refusals", "samples"))

    key, store = open_home(tmp_path)
    _, after = rows_of(tmp_path / "beggar.db", columns)
    after["families"] |= folded_games(store, columns["families"])
    assert {table for table in before if not before[table] <= after[table]} <= {"units", "ranges"}
    for row in before["units"]:
        was = dict(zip(columns["units"], row, strict=True))
        assert told_of(vars(units.get(store, was["id"]))) == told_of(was)
    assert (key.fingerprint, store.value("PRAGMA auto_vacuum")) == (said["fingerprint"], 2)
    status, then = report("status"), said["status"]
    for field in ("deals_searched", "units_credited", "volunteers", "units_leased", "audits_open"):
        assert status[field] == then[field]
    assert then["best"].items() <= status["best"].items()
    assert report("check")["games"] > 0

    lease = units.get(store, store.value("SELECT id FROM units WHERE state = 'leased'"))
    result, now = honest_result(unit := issuing.as_message(store, lease)), time.time()
    with store.transaction():
        intake.admit(store, lease.volunteer, result, encode(result, Key()), now)
        assert (
            judge.judge(store, Settings(), unit.id, replay(unit, result), Random(0), now).credit == unit.count
        )
        auditing.next_own_audit(store, Settings(), Random(0), now + 8 * DAY)
        settling.settle_some(store, now + 8 * DAY)
    store.close()
    assert report("status")["units_settled"] == then["units_credited"] + 1
    assert report("check")["ok"]


def test_the_upgrade_packs_credited_units_which_can_still_be_taken_back(tmp_path, report):
    unpack(5, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        ((volunteer, paid, last),) = database.execute(
            "SELECT volunteer, count(*), max(judged) FROM units WHERE credit GROUP BY 1 LIMIT 1"
        )
    with closing(open_home(tmp_path)[1]) as store:
        assert store.value("SELECT count(*) FROM units WHERE credit AND volunteer = ?", volunteer) < paid
        assert report("check")["ok"]
        with store.transaction():
            assert penalties.take_back_unsettled(store, volunteer, "", last) == paid
        assert tallies.find(store, volunteer).credit == "0"
    assert report("check")["ok"]


@pytest.mark.parametrize("version", [5, 12])
def test_the_upgrade_leaves_credit_with_the_present_team_even_a_hidden_members(version, tmp_path, report):
    unpack(version, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        people = "SELECT id, team, credit FROM volunteers WHERE name = ?"
        (ann, team, hers), (bo, _, his) = (
            database.execute(people, [name]).fetchone() for name in ("Ann", "Bo")
        )
        database.executescript(
            f"""UPDATE teams SET members = 1, credit = '{hers}', total = {hers};
            DELETE FROM teams WHERE name != '{team}';
            UPDATE volunteers SET team = '' WHERE id != '{ann}';
            UPDATE volunteers SET hidden_name = name, name = '', hidden_team = upper('{team}')
                WHERE id = '{bo}'"""
        )
    assert report("check")["ok"]
    report("volunteer", "rename", ann, "--team", "Elsewhere")
    report("volunteer", "unhide", bo)

    def credits():
        return {each["name"]: int(each["credit"]) for each in report("team", "list")["teams"]}

    assert credits() == {team: int(hers) + int(his), "Elsewhere": 0}
    with closing(open_home(tmp_path)[1]) as store, store.transaction():
        days = daily.of_volunteer(store, tallies.find(store, ann))
        assert sum(int(day["credit"]) for day in days) == int(hers)
        last = store.value(f"SELECT max(judged) FROM ({units.PAID})")
        if store.value("SELECT 1 FROM packed_units"):  # when they were leased is not known
            with pytest.raises(InputError, match="starts too long ago"):
                challenges.add(store, "Cup", 0, 2**32, last + 1)
        else:
            assert challenges.total(store, challenges.add(store, "Cup", 0, 2**32, last + 1).id) >= int(hers)
        penalties.take_back_unsettled(store, ann, "", last)
    assert credits() == {team: int(his), "Elsewhere": 0}
    assert report("check")["ok"]


def test_the_upgrade_gives_old_builders_their_badge_and_an_idle_members_team_goes_with_them(tmp_path, report):
    unpack(12, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        ((campaign, builder),) = database.execute(
            "SELECT campaign, volunteer FROM loops WHERE seed NOT NULL LIMIT 1"
        )
        database.executescript(
            f"""DELETE FROM loops WHERE campaign != {campaign} OR volunteer != '{builder}';
            UPDATE campaigns SET deal_function = 'beggar-loops-1' WHERE id = {campaign};
            INSERT INTO volunteers (id, key, name, team, created, number)
                VALUES ('ab', '', 'Idle', 'Typo', 0, 99);
            INSERT INTO teams (name, caseless, created, members) VALUES ('Typo', 'typo', 0, 1)"""
        )
    report("volunteer", "rename", "Idle", "--team", "")
    assert "Typo" not in str(report("team", "list"))
    with closing(open_home(tmp_path)[1]) as store:
        everyone = (each.id for each in tallies.volunteers(store, -1))
        assert [each for each in everyone if achievements.of(store, each).has_built_loop] == [builder]


def test_campaigns_of_two_kinds_may_share_a_setup_after_the_upgrade(tmp_path):
    unpack(5, tmp_path)
    with closing(open_home(tmp_path)[1]) as store:
        assert campaigns.add(store, "another-kind", Setup(), 100, 1, 0).id == 3
        with pytest.raises(sqlite3.IntegrityError, match="FOREIGN KEY"):
            store.run("DELETE FROM campaigns WHERE id = 1")


def test_the_upgrade_lists_again_the_best_games_that_submissions_had_pushed_out(tmp_path):
    unpack(5, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        database.execute("UPDATE families SET volunteer = NULL, submitter = 'Eve' WHERE campaign = 1")
    with closing(open_home(tmp_path)[1]) as store:
        assert {listing.name for listing in games.longest(store, 1, 9)} == {"Ann", "Bo"}


def test_the_upgrade_merges_teams_that_differ_in_capitals_and_names_the_finders_of_milestones(tmp_path):
    unpack(5, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        database.executescript(
            """DELETE FROM teams;
            UPDATE volunteers SET team = iif(name = 'Ann', 'Éires', 'éIRES') WHERE name IN ('Ann', 'Bo');
            INSERT INTO teams (name, created, members, credit, total, recent)
                SELECT team, name = 'Bo', 1, credit, total, recent
                FROM volunteers WHERE name IN ('Ann', 'Bo')"""
        )
    with closing(open_home(tmp_path)[1]) as store:
        (team,), members = tallies.teams(store, 9), tallies.volunteers(store, 9, team="éires")
        assert (team.name, team.members, {each.team for each in members}) == ("Éires", 2, {"Éires"})
        assert int(team.credit) == sum(int(each.credit) for each in members)
        rates = [tallies.rate(each.recent, members[0].created) for each in (team, *members)]
        assert rates[0] == pytest.approx(rates[1] + rates[2]) != 0
        finder = store.value("SELECT volunteer FROM milestones WHERE campaign = 1 ORDER BY cards DESC")
        assert finder == games.longest(store, 1, 1)[0].volunteer


def test_the_upgrade_makes_finds_of_old_bests_and_loops_and_tells_nobody(tmp_path):
    unpack(5, tmp_path)
    with closing(open_home(tmp_path)[1]) as store:
        best = games.longest(store, 1, 1)[0]
        latest = next(each for each in finds.latest(store, finds.Kind.BEST, 99) if each.campaign == 1)
        assert (latest.game, latest.name, latest.found) == (best.game, best.name, best.found)
        cycles = {
            each.game.family for each in game_lists.search(store, {"submitted": False}, True, "cards", 99, 0)
        }
        assert {each.game.family for each in finds.latest(store, finds.Kind.LOOP, 99)} == cycles != set()
        finds.enrol(store, ["log"])
        assert finds.untold(store, "log") == []


def test_the_upgrade_leaves_one_row_for_a_knockout_family_and_loses_no_game_or_finder(tmp_path, report):
    unpack(12, tmp_path)
    with closing(sqlite3.connect(tmp_path / "beggar.db")) as database, database:
        ((campaign, deal),) = database.execute(
            """SELECT campaign, deal FROM families JOIN campaigns ON id = campaign
            WHERE rules = 'knockout' AND winner ORDER BY cards DESC LIMIT 1"""
        )
        ann, bo = (id for (id,) in database.execute("SELECT id FROM volunteers LIMIT 2"))
        relatives = even_deals(reference.play(read_deal(deal), "knockout")).games[:5]
        finders = [(ann, None), (bo, None), (bo, None), (None, "Eve"), (None, "Eve")]
        database.execute("DELETE FROM families WHERE campaign = ?", [campaign])
        for found, game, (volunteer, submitter) in zip((3, 1, 2, 4, 5), relatives, finders, strict=True):
            text, played = write_deal(game.deal), (game.cards, game.tricks, game.winner)
            row = campaign, volunteer, found, text, text, *played, submitter
            database.execute("INSERT INTO families VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?, 0, 0, ?, NULL)", row)

    with closing(open_home(tmp_path)[1]) as store:

        def listed(**filters):
            rows = game_lists.search(store, {"rules": "knockout", **filters}, False, "cards", 99, 0)
            assert game_lists.count_matching(store, {"rules": "knockout", **filters}, False) == len(rows)
            return [(row.game, row.volunteer or row.name) for row in rows]

        assert listed(submitted=False) == [(relatives[0], ann)]
        assert listed(submitted=True) == [(relatives[3], "Eve")]
        assert set(listed(volunteer=bo)) == {(relatives[1], bo), (relatives[2], bo)}
        assert listed(deal=write_deal(relatives[4].deal)) == [(relatives[4], "Eve")]
        with store.transaction():
            assert games.forget_submitter(store, "Eve") >= 2
        assert listed(deal=write_deal(relatives[4].deal)) == [(relatives[4], "")]
    assert report("check")["ok"]


def test_a_database_is_not_migrated_under_an_older_server(tmp_path, command, processes):
    said = unpack(1, home := tmp_path / "coordinator")
    with claim_home(home):
        assert "restart it to upgrade" in command("status", home=home).stderr
    assert len(rows_of(home / "beggar.db")[1]["_sqlite_migrations"]) == 1
    server = processes.coordinator()
    assert server.join_url.endswith(said["fingerprint"])
    assert server.command("check")["ok"]
