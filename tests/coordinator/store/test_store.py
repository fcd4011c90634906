import sqlite3
from dataclasses import replace

import pytest
from sqlite_utils import Database

from beggar.errors import BeggarError
from beggar.game.cards import read_deal
from beggar.game.records import LOOPS, RECORDS
from beggar.game.reference import play
from beggar_coordinator.home import open_home
from beggar_coordinator.kinds import registry
from beggar_coordinator.results import submissions
from beggar_coordinator.store import campaigns, game_lists, games, progress, tallies, volunteers
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.schema import migrations
from support.known import CASELLA
from support.project import Project

PLAYED = [play(read_deal(record.deal)) for record in RECORDS]
MANN_AND_WU, ANDERSON = PLAYED[3], PLAYED[5]


def keep(project, machine, *kept):
    games.keep_finished(
        project.store, campaigns.get(project.store, 1), machine.volunteer, list(kept), project.now
    )
    return [(listing.game, listing.name) for listing in games.longest(project.store, 1, 99)]


def test_a_family_has_one_row_under_its_first_finder():
    project = Project()
    keep(project, project.join(name="first"), MANN_AND_WU)
    assert keep(project, project.join(name="second"), ANDERSON, MANN_AND_WU) == [(ANDERSON, "first")]


def test_a_stored_length_comes_from_replay_whatever_the_caller_claims():
    project = Project()
    lies = replace(ANDERSON, cards=99_999), replace(ANDERSON, deal=read_deal(CASELLA), family="x")
    assert keep(project, project.join(name="'; DROP TABLE units"), *lies) == [
        (ANDERSON, "'; DROP TABLE units")
    ]


def test_only_the_top_families_and_each_volunteers_best_are_kept(monkeypatch):
    monkeypatch.setattr(games, "LISTED_FAMILIES", 2)
    project = Project()
    humble = project.join()
    keep(project, humble, PLAYED[0])
    assert [game.cards for game, _ in keep(project, project.join(), *PLAYED)] == [8344, 7972]
    assert games.personal_best(project.store, 1, humble.volunteer) == 4791


def submit(project, *submitted):
    for game in submitted:
        submissions.keep(project.store, campaigns.get(project.store, 1), "Eve", game, game, project.now)


def test_submissions_never_push_out_change_or_forestall_a_volunteers_find(monkeypatch):
    monkeypatch.setattr(games, "LISTED_FAMILIES", 2)
    project = Project()
    ann = project.join(name="Ann")
    keep(project, ann, MANN_AND_WU)
    submit(project, ANDERSON, *PLAYED[6:])  # the first is a longer relative of Ann's game
    assert keep(project, ann, PLAYED[0]) == [(MANN_AND_WU, "Ann"), (PLAYED[0], "Ann")]
    assert keep(project, ann, PLAYED[8]) == [(PLAYED[8], "Ann"), (MANN_AND_WU, "Ann")]
    assert project.sql("SELECT cards FROM families WHERE submitter = 'Eve' ORDER BY 1") == [(7972,), (8344,)]
    assert {row.name for row in game_lists.top_of_each_campaign(project.store, 2)} == {"Ann"}


def test_submitted_loops_leave_room_for_volunteers_loops(monkeypatch):
    monkeypatch.setattr(games, "LISTED_FAMILIES", 1)
    project = Project()
    submit(project, play(read_deal(CASELLA)))
    loop = read_deal(next(each.deal for each in LOOPS if each.finder.startswith("Long")))
    games.keep_loops(
        project.store, campaigns.get(project.store, 1), project.join().volunteer, {loop: None}, 0
    )
    assert project.sql("SELECT count(*), count(volunteer) FROM families") == [(2, 1)]


def test_credit_adds_up_past_64_bits():
    project = Project()
    machine = project.join()
    for players in (3, 4, 5):
        campaign = registry.open_campaign(project.store, campaigns.Setup("knockout", players), 1, 0)
        volunteers.add_credit(project.store, machine.volunteer, campaign.id, 2**62 + 1, 1, project.now)
    assert project.credit(machine) == volunteers.all_credit(project.store)[0] == 3 * 2**62 + 3


def test_a_failed_transaction_leaves_nothing():
    project = Project()
    with pytest.raises(ZeroDivisionError), project.store.transaction():
        project.join()
        raise ZeroDivisionError
    assert volunteers.count(project.store) == 0


def test_a_home_reopens_with_the_same_key_and_campaign(tmp_path):
    (key, store), (same_key, same_store) = open_home(tmp_path, create=True), open_home(tmp_path)
    assert (key.public, campaigns.every(store)) == (same_key.public, campaigns.every(same_store))


def test_homes_that_must_not_be_opened(tmp_path):
    with pytest.raises(BeggarError, match="no coordinator's home"):
        open_home(tmp_path)
    open_home(tmp_path, create=True)[1].close()
    with sqlite3.connect(tmp_path / "beggar.db") as database:
        database.execute("INSERT INTO _sqlite_migrations VALUES (99, 'beggar', 'from_the_future', '')")
    database.close()
    with pytest.raises(BeggarError, match="newer Beggar"):
        open_home(tmp_path)
    (tmp_path / "beggar.db").write_bytes(b"rubbish" * 999)
    with pytest.raises(BeggarError, match="not a database"):
        open_home(tmp_path)
    (tmp_path / "coordinator.key").unlink()
    with pytest.raises(BeggarError, match="restore it"):
        open_home(tmp_path)


def test_a_database_of_the_first_schema_opens_whole(tmp_path):
    first, loop = Database(tmp_path / "old.db"), play(read_deal(CASELLA))
    migrations.apply(first, stop_before="m002_index_faults")
    campaign = {"rules": "classic", "players": 2, "deck": campaigns.Setup().deck.cards, "base_seed": "7"}
    first["campaigns"].insert(
        campaign | {"deal_function": "beggar-deal-1", "seeds": 99, "weight": 1, "created": 0}
    )
    first["volunteers"].insert({"id": "v", "key": b"", "name": "Ann", "team": "Aces", "created": 0})
    first["credits"].insert({"volunteer": "v", "campaign": 1, "deals": 2**60 + 1, "units": 3})
    for table, game in (("families", ANDERSON), ("loops", loop)):
        row = {name: value for name, value in vars(game).items() if name not in ("rules", "shuffle_seed")}
        first[table].insert(row | {"deal": "/".join(game.deal), "campaign": 1, "volunteer": "v", "found": 5})
    first.close()
    store = Store(tmp_path / "old.db")
    assert volunteers.all_credit(store) == (2**60 + 1, 3)
    assert [row.credit for row in tallies.volunteers(store, 9) + tallies.teams(store, 9)] == [
        str(2**60 + 1)
    ] * 2
    listed = [
        game_lists.search(store, {"team": "Aces"}, loops, "cards", 9, 0)[0].game for loops in (False, True)
    ]
    assert listed == [ANDERSON, loop]
    assert [step["cards"] for step in progress.milestones(store, 1)] == [7225]
