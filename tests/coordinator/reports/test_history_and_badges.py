"""A volunteer's page: history, badges and the next milestones."""

import json

import pytest

from beggar.game import records, reference
from beggar.game.cards import CAMICIA, read_deal
from beggar.protocol.keys import Key
from beggar_coordinator.reports import daily, downloads, ranks, scoreboard, standing
from beggar_coordinator.results import penalties
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import campaigns, games, history, profiles, tallies, volunteers
from support.project import Project


@pytest.fixture
def project():
    project = Project(unit_seconds=0.01)
    project.ann, project.bo = project.join(name="Ann", team="Red"), project.join(name="Bo", team="Red")
    return project


def earn(project, machine, deals, day):
    volunteers.add_credit(project.store, machine.volunteer, 1, deals, 1, day * DAY + 5)


def page(project, machine):
    row, ranked = tallies.find(project.store, machine.volunteer), ranks.current(project.store, project.now)
    return scoreboard.volunteer_page(project.store, row, ranked, project.now)


def team_history(project):
    return daily.of_team(project.store, tallies.find_team(project.store, "red"))


def test_credit_is_shown_by_day_and_what_is_taken_back_leaves_its_own_day(project):
    for machine, deals, day in (
        (project.ann, 5, 0),
        (project.ann, 2, 31),
        (project.ann, 1, 0),
        (project.bo, 4, 0),
    ):
        earn(project, machine, deals, day)
    first, last = {"day": "1970-01-01"}, {"day": "1970-02-01", "credit": "2"}
    assert page(project, project.ann)["history"] == [first | {"credit": "6"}, last]
    assert team_history(project) == [first | {"credit": "10"}, last]
    assert [(each["credit"], each["volunteers"]) for each in daily.of_fleet(project.store)] == [
        ("10", 2),
        ("2", 1),
    ]
    earn(project, project.bo, -4, 0)
    earn(project, project.ann, -2, 31)
    assert daily.of_fleet(project.store) == [first | {"credit": "6", "volunteers": 1}]


def test_history_is_bounded_and_still_adds_up_past_64_bits(project):
    for day in range(2 * history.DAYS_KEPT):
        tallies.add(project.store, project.ann.volunteer, None, 2**62 + day, day * DAY, day * DAY)
    rows = project.sql("SELECT credit FROM history WHERE NOT is_team")
    shown = page(project, project.ann)
    assert len(shown["history"]) == len(team_history(project)) == len(rows) - 1 == history.DAYS_KEPT
    assert sum(int(credit) for (credit,) in rows) == int(shown["credit"])


def test_a_long_list_holds_fewer_days_of_each_history(project, monkeypatch):
    monkeypatch.setattr(downloads, "_MOST_DAYS", 4)
    for day in range(5):
        earn(project, project.ann, 1, day)
        earn(project, project.bo, 1, day)
    rows = json.loads(downloads.read(project.store, "volunteers.json", 0))
    assert [[each["day"][-1] for each in row["history"]] for row in rows] == [["4", "5"]] * 2


def test_hiding_keeps_a_history_from_the_public_and_forgetting_erases_it(project):
    store, ann = project.store, project.ann
    credit = project.submit(ann, project.lease(ann)).credit
    before = page(project, ann)["history"]
    profiles.hide(store, ann.volunteer)
    assert page(project, ann)["history"] == []
    profiles.unhide(store, ann.volunteer)
    assert page(project, ann)["history"] == before == [{"day": "2001-09-09", "credit": str(credit)}]
    profiles.forget(store, ann.volunteer, project.now)
    assert project.sql("SELECT day FROM history WHERE NOT is_team") == [(history.EARLIER,)]
    assert (page(project, ann)["history"], team_history(project)) == ([], before)
    project.check()
    assert project.submit(ann, project.lease(ann)).credit
    assert penalties.take_back_unsettled(store, ann.volunteer, "", project.now) == 2
    assert project.sql("SELECT * FROM history") == []
    project.check()


def names(project, kind):
    return [each["name"] for each in page(project, project.ann)["badges"] if each["kind"] == kind]


def test_badges_for_credit_and_the_time_to_the_next(project):
    assert [each["seconds"] for each in page(project, project.ann)["next_milestones"]] == [None, None]
    volunteers.note_result(project.store, project.ann.id, project.now)
    volunteers.set_pace(project.store, project.ann.id, 1, 2e8, 10, 1)
    earn(project, project.ann, 10**10 - 1, 0)
    assert names(project, "credit") == ["1 billion credit"]
    earn(project, project.ann, 1, 0)
    assert names(project, "credit") == ["1 billion credit", "10 billion credit"]
    credit, record = page(project, project.ann)["next_milestones"]
    assert (credit["credit"], credit["seconds"]) == (str(10**11), 4500)
    assert record["name"] == "Passed Paulhus 1999 (4,791 cards)" and 10 < record["seconds"] < 100
    project.now += 8 * DAY
    assert page(project, project.ann)["next_milestones"][0]["seconds"] is None


def test_a_record_is_passed_only_by_a_longer_standard_game(project):
    campaign = campaigns.get(project.store, 1)
    for passed, record in enumerate(records.RECORDS):
        game = reference.play(read_deal(record.deal))
        games.keep_finished(project.store, campaign, project.ann.volunteer, [game], project.now)
        assert len(names(project, "record")) == passed
        assert record.finder in page(project, project.ann)["next_milestones"][1]["name"]
    told = standing.standing(project.store, Key(), project.ann.volunteer, None, project.now)
    assert list(told.badges) == names(project, "record")
    project.store.run("UPDATE campaigns SET deck = ?", CAMICIA.cards)
    assert names(project, "record") == []


def test_a_loop_is_built_by_whoever_first_brings_an_unpublished_cycle(project):
    campaign, published = campaigns.get(project.store, 1), reference.play(read_deal(records.LOOPS[1].deal))
    games.keep_cycle(project.store, campaign, project.ann.volunteer, published, project.now)
    assert names(project, "loop") == []
    for machine in (project.ann, project.bo):
        games.keep_cycle(project.store, campaign, machine.volunteer, reference.play(read_deal("J--/-J-")), 0)
    assert (names(project, "loop"), page(project, project.bo)["badges"]) == (["Built a loop"], [])
