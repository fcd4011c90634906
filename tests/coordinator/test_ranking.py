from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import MAX_MESSAGE_BYTES, Leaders, ListedGame, ListedTeam, ListedVolunteer
from beggar_coordinator import reports
from beggar_coordinator.ranking import Ranking
from beggar_coordinator.store import volunteers
from support.project import Project


def test_volunteers_and_teams_by_credit():
    project, ids = Project(), {}
    for name, team, credit in (("a", "x", 5), ("b", "y", 7), ("c", "x", 4), ("d", "", 9), ("e", "z", 0)):
        ids[name] = project.join(name=name, team=team).volunteer
        volunteers.add_credit(project.store, ids[name], 1, credit, 1)
    ranking = Ranking(project.store)
    assert [each.name for each in ranking.volunteers] == ["d", "b", "a", "c"]
    assert [(each.team, each.members, each.credit) for each in ranking.teams] == [
        ("x", 2, "9"),
        ("y", 1, "7"),
    ]
    assert [ranking.rank(ids["a"], credit) for credit in (5, 8, 99, 1)] == [3, 2, 1, 4]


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
    leaders = Leaders(
        games=(game,) * reports._BOARD_CAMPAIGNS * (reports._BOARD_ROWS + reports._SHOWN),
        volunteers=(ListedVolunteer(volunteer=anyone, name=name, team=name, credit=credit),) * 50,
        teams=(ListedTeam(team=name, members=2**40, credit=credit),) * 50,
    )
    assert len(encode(leaders, Key())) < MAX_MESSAGE_BYTES
