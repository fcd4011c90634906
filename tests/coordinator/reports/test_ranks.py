import pytest

from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import (
    MAX_MESSAGE_BYTES,
    MAX_TEXT,
    About,
    Leaders,
    ListedChallenge,
    ListedDay,
    ListedGame,
    ListedPlace,
    ListedTeam,
    ListedVolunteer,
    NewsItem,
)
from beggar_coordinator.reports import about, downloads, standing
from beggar_coordinator.store import tallies, teams, volunteers
from support.project import Project


def test_volunteers_and_teams_by_credit():
    project, ids = Project(), {}
    for name, team, credit in (("a", "x", 5), ("b", "y", 7), ("c", "x", 4), ("d", "", 9), ("e", "z", 0)):
        ids[name] = project.join(name=name, team=team).volunteer
        volunteers.add_credit(project.store, ids[name], 1, credit, 1, project.now)
    leaders = standing.leaders(project.store, project.now)
    assert [each.name for each in leaders.volunteers] == ["d", "b", "a", "c"]
    assert [(each.team, each.members, each.credit) for each in leaders.teams] == [
        ("x", 2, "9"),
        ("y", 1, "7"),
    ]
    assert [standing.standing(project.store, Key(), ids[name], None, 0).rank for name in "abcde"] == [
        3,
        2,
        4,
        1,
        5,
    ]
    teams.join(project.store, ids["b"], "x", project.now)
    assert [(each.name, each.members, each.credit) for each in tallies.teams(project.store, 9)] == [
        ("x", 3, "9"),
        ("y", 0, "7"),
    ]


def test_recent_credit_is_deals_a_day_and_halves_in_an_idle_week():
    project, day = Project(), 86_400
    steady, early = project.join(team="t").volunteer, project.join().volunteer
    volunteers.add_credit(project.store, early, 1, 10**7, 1, project.now)
    for hour in range(24 * 70):
        volunteers.add_credit(project.store, steady, 1, 1000, 1, project.now + hour * 3600)
    assert [each.id for each in tallies.volunteers(project.store, 9)] == [early, steady]
    first, team = tallies.volunteers(project.store, 9, sort="recent")[0], tallies.teams(project.store, 1)[0]
    rates = [tallies.rate(row.recent, project.now + days * day) for row in (first, team) for days in (70, 77)]
    assert (first.id, rates) == (steady, pytest.approx([24_000, 12_000] * 2, rel=0.01))


def test_a_machine_with_old_settings_undoes_no_rename():
    project, key = Project(), Key()
    machine = project.join(key, name="old", team="crew")
    project.join(key, name="new", changed=("name",), machine=bytes(16))
    project.join(key, name="old", team="crew")
    assert project.sql("SELECT name, team FROM volunteers") == [("new", "crew")]
    project.join(key, name="new", forget=True)
    project.join(key, name="old", team="crew")
    assert project.sql("SELECT id, name, team, forgotten FROM volunteers") == [
        (machine.volunteer, "", "", 1e9)
    ]


def test_the_largest_leaderboards_fit_a_message():
    name, anyone, credit = "\U0001f0a1" * 40, "0" * 32, "9" * 40
    game = ListedGame(
        campaign="-" * 230,
        rules="knockout",
        is_loop=False,
        deal="-" * 215,
        cards=2**31,
        tricks=2**31,
        volunteer=anyone,
        name=name,
    )
    text = "\U0001f0a1" * MAX_TEXT
    item = NewsItem(time=0, title=text, body=text)
    leaders = Leaders(
        about=About(name=text, description=text, contact=text, news=(item,) * about._NEWS_ON_THE_WIRE),
        games=(game,) * standing._BOARD_CAMPAIGNS * (standing._BOARD_ROWS + standing._SHOWN),
        volunteers=(ListedVolunteer(volunteer=anyone, name=name, team=name, credit=credit),) * 50,
        teams=(ListedTeam(team=name, members=2**40, credit=credit),) * 50,
        history=(ListedDay(day="2030-01-01", credit=credit, volunteers=2**40),) * standing._DAYS_SHOWN,
        challenge=ListedChallenge(id=2**40, title=text, start=2**40, end=2**40, credit=credit),
        challenge_volunteers=(place := ListedPlace(rank=9, name=name, credit=credit, volunteer=anyone),) * 10,
        challenge_teams=(place,) * 10,
        challenge_best=game,
    )
    assert len(encode(leaders, Key())) < MAX_MESSAGE_BYTES


def test_a_large_projects_ranks_are_at_most_seconds_old(monkeypatch):
    monkeypatch.setattr("beggar_coordinator.reports.ranks.LARGE", 2)
    project = Project()
    first, second = (project.join().volunteer for _ in range(2))

    def rank_of_first(seconds):
        return standing.standing(project.store, Key(), first, None, project.now + seconds).rank

    for volunteer, deals, rank in ((first, 10, 1), (second, 5, 1), (second, 50, 1)):
        volunteers.add_credit(project.store, volunteer, 1, deals, 1, project.now)
        assert rank_of_first(0) == rank
    assert rank_of_first(5) == 2


def test_a_team_is_one_in_any_capitals_and_keeps_its_first_spelling():
    project, founder = Project(), Key()

    def listed():
        return [(each.name, each.members, each.credit) for each in tallies.teams(project.store, 9)]

    volunteers.add_credit(project.store, project.join(founder, team="red kites").volunteer, 1, 5, 1, 0)
    project.join(founder, team="Red Kites", changed=("team",))
    assert listed() == [("Red Kites", 1, "5")]
    volunteers.add_credit(project.store, project.join(team="RED KITES").volunteer, 1, 2, 1, 0)
    project.join(founder, team="red KITES", changed=("team",))
    assert listed() == [("Red Kites", 2, "7")]
    assert len(tallies.volunteers(project.store, 9, team=" red  kites")) == 2


def test_only_a_long_download_is_served_again_and_for_a_minute(monkeypatch):
    monkeypatch.setattr(downloads, "_LONG", 2)
    project, rows = Project(), []
    for now in (0, 1, 2, 61):
        volunteers.add_credit(project.store, project.join().volunteer, 1, 5, 1, project.now)
        rows.append(downloads.read(project.store, "volunteers.csv", now).count(b"\n") - 1)
    assert rows == [1, 2, 2, 4]
