"""What counts as a find, and how the feed and a signed statement give it."""

import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from beggar.game import records
from beggar.game.cards import read_deal
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.protocol.keys import Key
from beggar.protocol.statements import read_signed, sign
from beggar_client.cli import main as beggar
from beggar_coordinator.reports import feed, scoreboard, statements
from beggar_coordinator.results import submissions
from beggar_coordinator.store import campaigns, finds, games, news, profiles
from support.known import CASELLA, LOOPY
from support.project import Project

KEY = Key()
PAULHUS, KLEBER, COLLINS, MANN = (play(read_deal(record.deal)) for record in records.RECORDS[:4])
LOOP = play(read_deal("J--/-J-"))


@pytest.fixture
def project(monkeypatch):
    monkeypatch.setattr(records, "WORLD_RECORD", records.RECORDS[1])
    project = Project()
    campaigns.add(project.store, "any", LOOPY, 9, 1, 0)
    project.ann = project.join(name="Ann <b>\ufffe").volunteer
    return project


def find(project, game, campaign=1):
    project.now += 1
    where = project.store, campaigns.get(project.store, campaign), project.ann
    if game.is_loop:
        games.keep_loops(*where, {game.deal: None}, project.now)
    else:
        games.keep_finished(*where, [game], project.now)


def submit(project, game, name="Eve"):
    project.now += 1
    submissions.keep(project.store, campaigns.get(project.store, 1), name, game, game, project.now)
    return statements.of_submission(project.store, KEY, name, game, project.now)


def entries(project):
    root = ElementTree.fromstring(
        feed.atom(project.store, KEY.fingerprint, "https://example.org", project.now)
    )
    assert root.tag == "{http://www.w3.org/2005/Atom}feed"
    for element in (root, *root.findall("{*}entry")):
        assert all(element.findtext(f"{{*}}{needed}") for needed in ("id", "title", "updated"))
    return {each.findtext("{*}id"): each.findtext("{*}title") for each in root.findall("{*}entry")}


def test_a_milestone_names_the_publisher_of_a_family_found_again():
    project = Project()
    project.ann = project.join().volunteer
    for game in (play(deal_of(Setup(), 0)), PAULHUS):
        find(project, game)
    steps = scoreboard.project_json(project.store, KEY, project.now)["campaigns"][0]["milestones"]
    assert [step["published"] for step in steps] == [None, "Paulhus 1999"]


def test_the_feed_has_news_and_each_new_best_loop_and_record_once(project):
    assert entries(project) == {}
    for game in (PAULHUS, KLEBER, PAULHUS, KLEBER):
        find(project, game)
    for game in (KLEBER, play(read_deal(CASELLA)), MANN, COLLINS):
        submit(project, game)
    find(project, COLLINS)
    find(project, LOOP, 2)
    other = campaigns.add(project.store, "other", LOOPY, 9, 1, 0)
    finds.note_loop(project.store, other, finds.Finder(None), LOOP, 0)
    news.add(project.store, "a]]>b & c", "", project.now + 1)
    before = entries(project)
    assert list(before.values()) == [
        "a]]>b & c",
        f"A new loop: a cycle of {LOOP.cycle_cards} cards in {LOOP.cycle_tricks} tricks "
        "(classic, ----JJ deck), found by Ann <b>",
        "A new project best: 6,913 cards, found by Ann <b>",
        "A new world record: 7,157 cards, submitted by Eve (name unverified)",
        "A new project best: 5,790 cards, found by Ann <b>",
        "A new project best: 4,791 cards, found by Ann <b>",
    ]
    profiles.forget(project.store, project.ann, project.now)
    games.forget_submitter(project.store, "Eve")
    after = entries(project)
    assert list(after) == list(before) and not any(
        "Ann" in title or "Eve" in title for title in after.values()
    )


def test_only_the_first_to_bring_a_record_has_a_statement_of_one(project):
    find(project, COLLINS)
    (statement,) = map(read_signed, statements.of_volunteer(project.store, KEY, project.ann))
    assert (statement.world_record, statement.date) == (True, "2001-09-09T01:46:41Z")
    assert statements.of_volunteer(project.store, KEY, project.join().volunteer) == ()
    answers = [submit(project, COLLINS), submit(project, MANN), submit(project, MANN, "Copycat")]
    assert [read_signed(each["statement"]).world_record for each in answers] == [False, True, False]
    assert submit(project, MANN) == answers[1]


def test_verify_takes_a_statement_however_it_was_saved_and_names_any_change(project, tmp_path):
    def verify(text, *options, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return CliRunner().invoke(beggar, ["verify", str(tmp_path / "file"), *options])

    text = submit(project, PAULHUS, "Zoë")["statement"]
    assert (
        "Submitted by Zoë (name unverified)" in verify(text.replace("\n", "\r\n"), encoding="utf-16").stdout
    )
    checked = json.loads(verify(json.dumps(json.loads(text), sort_keys=True), "--json").stdout)
    assert (checked["fingerprint"], checked["statement"]["published"]) == (KEY.fingerprint, "Paulhus 1999")
    honest = read_signed(text)
    for done, status, cause in (
        (verify(text.replace("Zoë", "Eve")), 1, "has been changed"),
        (verify(text.replace("2001-", "1991-")), 1, "has been changed"),
        (verify(text.replace('"signature"', '"note": "a record", "signature"')), 1, "has been changed"),
        (verify(text, "--fingerprint", "0" * 32), 1, f"signed by the key {KEY.fingerprint}"),
        (
            verify(sign(honest.model_copy(update={"game": honest.game | {"cards": 9000}}), KEY)),
            1,
            "gives 4791",
        ),
        (verify(sign(honest.model_copy(update={"game": {}}), KEY)), 1, "has no cards"),
        (verify(text[:-40]), 2, "no Beggar statement"),
        (verify("[]"), 2, "no Beggar statement"),
    ):
        assert (done.exit_code, done.stdout) == (status, "") and cause in done.stderr
