"""Challenges: what counts, what is kept, and who is told."""

import json
from collections import Counter
from xml.etree import ElementTree

import pytest

from beggar.errors import InputError
from beggar.protocol.keys import Key
from beggar_coordinator.admin.integrity import check
from beggar_coordinator.reports import challenge_reports, downloads, feed, standing
from beggar_coordinator.results import intake, judge, penalties, settling
from beggar_coordinator.results.replay import replay
from beggar_coordinator.settings import DAY
from beggar_coordinator.store import challenges, packing, profiles
from beggar_coordinator.store.challenges import Stage
from support.peers import honest_result
from support.project import Project

START, END = 10**9 + 100, 10**9 + 200


class Contest(Project):
    def __init__(self, **options):
        super().__init__(unit_seconds=0.01, **options)
        self.keys = {name: Key() for name in ("Ann", "Bo")}
        self.ann, self.bo = self.enter("Ann", "Red"), self.enter("Bo", "Blue")

    def enter(self, name, team):
        return self.join(self.keys[name], name=name, team=team, changed=("team",))

    def add(self, start=START, end=END):
        return challenges.add(self.store, "Red against Blue", start, end, self.now)

    def send(self, machine, leased, returned):
        """Return a function that judges the result, and gives its credit and its longest game's cards."""
        self.now = leased
        self.store.run("DELETE FROM paces")  # so that units stay small
        self.store.run("DELETE FROM audits")
        result = honest_result(unit := self.lease(machine))
        intake.admit(self.store, machine.volunteer, result, b"", returned)

        def finish(judged=returned):
            self.now, verdict = judged, replay(unit, result, least_listed=10_000)
            receipt = judge.judge(self.store, self.settings, unit.id, verdict, self.chance, judged)
            assert receipt.credit
            return receipt.credit, max(game.cards for game in verdict.games)

        return finish

    def pack(self):
        self.store.run("DELETE FROM audits")
        assert packing.pack_some(self.store, packing.BEGINNING, 2e9, 99) is None
        assert not self.sql("SELECT 1 FROM units WHERE credit")

    def page(self, challenge):
        return challenge_reports.page(self.store, challenge, self.now)

    def standings(self, challenge):
        page = self.page(challenge)
        return {row["name"]: int(row["credit"]) for row in page["volunteers"] + page["teams"]}


@pytest.mark.parametrize("added", ["before", "after", "after packing"])
def test_only_units_both_leased_and_returned_within_count_however_late_they_are_judged(added):
    contest = Contest()
    challenge = added == "before" and contest.add()
    contest.send(contest.ann, START - 0.1, START + 1)()
    first = contest.send(contest.ann, START, START + 2)()
    waiting = contest.send(contest.bo, START + 3, END - 0.1)
    contest.send(contest.ann, START + 4, END)()
    last = waiting(judged=END + 50)
    if added == "after packing":
        contest.pack()
    challenge = challenge or contest.add()
    assert contest.standings(challenge) == {"Ann": first[0], "Red": first[0], "Bo": last[0], "Blue": last[0]}
    page = contest.page(challenge)
    assert (page["credit"], page["best"]["cards"]) == (str(first[0] + last[0]), max(first[1], last[1]))
    contest.check()


@pytest.mark.parametrize("packed", [False, True])
def test_credit_stays_with_the_team_of_its_result_and_leaves_that_team_when_taken_back(packed):
    contest = Contest()
    whole, late = contest.add(), contest.add(start=START + 5)
    for_red = contest.send(contest.ann, START, START + 1)
    contest.enter("Ann", "Blue")  # while her result waits for replay
    red, blue = for_red()[0], contest.send(contest.ann, START + 5, START + 6)()[0]
    bo = contest.send(contest.bo, START + 7, START + 8)()[0]
    assert contest.standings(whole) == {"Ann": red + blue, "Bo": bo, "Red": red, "Blue": blue + bo}
    assert contest.standings(late) == {"Ann": blue, "Bo": bo, "Blue": blue + bo}
    contest.check()
    if packed:
        contest.pack()
    contest.enter("Ann", "Green")
    assert penalties.take_back_unsettled(contest.store, contest.ann.volunteer, "", END + DAY) == 2
    assert contest.standings(whole) == contest.standings(late) == {"Bo": bo, "Blue": bo}
    assert contest.sql("SELECT name, credit FROM teams") == [("Red", "0"), ("Blue", str(bo)), ("Green", "0")]
    contest.check()


def test_the_result_is_kept_after_its_units_settle_and_no_challenge_can_then_start_so_early():
    contest = Contest()
    challenge = contest.add()
    contest.send(contest.ann, START, START + 1)()
    contest.now += 9 * DAY
    before = contest.page(challenge)
    contest.pack()
    settling.settle_some(contest.store, contest.now)
    assert contest.sql("SELECT count(*) FROM packed_units") == [(0,)]
    assert json.loads(downloads.read(contest.store, "challenges.json", contest.now)) == [before]
    contest.check()
    with pytest.raises(InputError, match="starts too long ago"):
        contest.add()
    profiles.forget(contest.store, contest.ann.volunteer, contest.now)
    after = contest.page(challenge)
    assert after["credit"] == before["credit"] and "Ann" not in str(after) and "Red'" not in str(after)
    contest.check()


def test_ties_share_a_rank_and_sums_may_pass_64_bits():
    contest = Contest()
    challenge, third = contest.add(), contest.join(name="Cy")
    for number, credit in ((1, 2**62), (1, 2**62 + 1), (2, 2**63 + 1), (3, 7)):
        challenges.add_credit(contest.store, challenge.id, challenges.Owner(False, number), credit)
    rows = contest.page(challenge)["volunteers"]
    assert [(row["rank"], int(row["credit"])) for row in rows] == [(1, 2**63 + 1), (1, 2**63 + 1), (3, 7)]
    assert rows[2]["id"] == third.volunteer


def test_the_start_and_the_result_are_told_once_and_the_result_waits_for_replay():
    contest = Contest()
    challenge = contest.add()

    def told(now):
        untold = challenges.untold(contest.store, "log", now)
        for each, stage in untold:
            challenges.mark_told(contest.store, "log", each.id, stage)
        atom = ElementTree.fromstring(feed.atom(contest.store, "0" * 32, ".", now))
        entries = [each for each in atom.iterfind("{*}entry") if "challenge" in each.findtext("{*}title")]
        assert max(Counter(each.findtext("{*}id") for each in entries).values()) == 1
        return [stage for _, stage in untold], [each.findtext("{*}content") for each in entries]

    announced = ["It runs from 2001-09-09 01:48 UTC to 2001-09-09 01:50 UTC."]
    assert told(START - 1) == ([], announced)
    assert told(START) == ([Stage.BEGUN], announced * 2)
    waiting = contest.send(contest.bo, START, END - 1)
    assert told(END + 60) == ([], announced * 2)
    cards = waiting(END + 61)[1]
    stages, (result, *_) = told(END + 62)
    assert stages == [Stage.OVER] and told(END + 63)[0] == []
    assert all(words in result for words in ("Teams: 1. Blue", "Volunteers: 1. Bo", f"{cards:,} cards"))
    challenges.remove(contest.store, challenge.id)
    contest.check()


def test_volunteers_hear_of_the_running_challenge_or_the_next_or_the_last():
    contest = Contest()
    first, long, later = contest.add(), contest.add(START + 10, END + 10), contest.add(END + 50, END + 60)
    times = START - 1, START + 20, END, END + 10, END + 70, END + 8 * DAY
    assert [challenges.nearest(contest.store, now) for now in times] == [
        first,
        first,
        long,
        later,
        later,
        None,
    ]


def test_the_wire_carries_a_volunteers_place_the_leaders_and_the_history():
    contest = Contest()
    challenge = contest.add()
    ann = sum(contest.send(contest.ann, START + n, START + n + 1)()[0] for n in range(2))
    assert (
        standing.standing(contest.store, Key(), contest.bo.volunteer, None, contest.now).challenge.rank == 0
    )
    bo = contest.send(contest.bo, START + 5, START + 6)()[0]
    own = standing.first_standing(contest.store, Key(), contest.bo.volunteer, contest.now)
    assert own.challenge.model_dump() == challenge_reports.summary(challenge) | {"rank": 2, "credit": str(bo)}
    figures = standing.own_figures(contest.store, contest.bo.volunteer, contest.now)
    assert [(day.day, day.credit) for day in figures.history] == [("2001-09-09", str(bo))]
    assert (figures.challenge, figures.team_history, own.badges) == (own.challenge, figures.history, ())
    assert (figures.team.team, figures.team_rank, figures.teams) == ("Blue", 2, 2)
    leaders = standing.leaders(contest.store, contest.now)
    assert leaders.challenge.credit == leaders.history[0].credit == str(ann + bo)
    places = leaders.challenge_volunteers + leaders.challenge_teams
    assert [(each.rank, each.name) for each in places] == [(1, "Ann"), (2, "Bo"), (1, "Red"), (2, "Blue")]


@pytest.mark.parametrize(
    ("settled", "damage", "problem"),
    [
        (False, "UPDATE standings SET credit = credit + 1", "challenge 1 shows volunteer"),
        (False, "UPDATE standings SET owner = 2 WHERE is_team", "challenge 1 shows team Blue"),
        (False, "DELETE FROM standings", "but its units earned"),
        (False, f"UPDATE challenges SET end = {START + 1}", "but its units earned 0"),
        (True, "UPDATE standings SET credit = credit + 1 WHERE is_team", "but its teams"),
        (True, "UPDATE standings SET credit = credit + 1", "were credited since its start"),
        (True, "UPDATE challenge_bests SET cards = cards + 1", "challenge bests is stored with cards"),
        (False, "UPDATE history SET day = day - 1 WHERE NOT is_team", "lacks"),
        (False, "UPDATE units SET team = 2", "the history of team Blue lacks"),
        (True, "UPDATE history SET day = day + 1 WHERE is_team", "deals on day"),
        (True, "UPDATE history SET credit = credit + 1 WHERE NOT is_team", "but its history has"),
        (True, "UPDATE history SET owner = 2 WHERE is_team", "team Red is shown with"),
        (True, "INSERT INTO history VALUES (1, 0, -1, 5)", "the teams' histories have"),
        (True, "UPDATE fleet_days SET credit = credit - 1", "is shown with"),
        (True, "UPDATE fleet_days SET volunteers = 0", "but 1 earned on it"),
        (True, "UPDATE memberships SET credit = credit + 1", "but its members earned"),
        (True, "UPDATE teams SET members = 2", "is shown with 2 members"),
        (True, "UPDATE volunteers SET team = 'Blue'", "a team that they do not earn for"),
    ],
)
def test_check_finds_tampering_with_teams_history_and_challenges(settled, damage, problem):
    contest = Contest()
    contest.add()
    contest.send(contest.ann, START, START + 1)()
    if settled:
        contest.pack()
        settling.settle_some(contest.store, END + 9 * DAY)
    contest.check()
    assert contest.store.run(damage).rowcount
    assert problem in "\n".join(check(contest.store).problems)


def test_the_commands_read_times_in_utc_unless_told_otherwise_and_refuse_bad_ones(tmp_path, command, report):
    Key.load_or_create(tmp_path / "coordinator.key")
    Contest(path=tmp_path / "beggar.db").store.close()
    added = report(
        "challenge", "add", "\x1bCup", "--start", "2990-01-01", "--end", "2990-01-01 03:00:00.5+02:00"
    )
    assert (added["title"], added["start"] % DAY, added["end"] - added["start"]) == ("Cup", 0, 3600)
    assert report("challenge", "list") == {"challenges": [added]}
    assert "2990-01-01 01:00 UTC  coming" in command("challenge", "list").stdout
    for title, start, end, cause in (
        ("Cup", "Saturday", "2990-01-01", "no ISO 8601 time"),
        ("Cup", "2990-01-01T00:00Z", "2990-01-01", "must end after"),
        ("Cup", "2990-01-01", "9999-12-31", "the year must be"),
        (" ", "2990-01-01", "2990-01-02", "TITLE is empty"),
    ):
        done = command("challenge", "add", title, "--start", start, "--end", end)
        assert (done.exit_code, cause in done.stderr) == (2, True)
    assert report("challenge", "remove", added["id"])["title"] == "Cup"
    assert "no challenge 1" in command("challenge", "remove", 1).stderr
    assert [each["action"] for each in report("actions")["actions"]] == ["challenge remove", "challenge add"]
