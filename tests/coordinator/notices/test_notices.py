"""A find is told: in the log, the metrics and the feed, and to a server that the test starts."""

import json
import re
from contextlib import closing
from functools import partial
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from beggar.game.cards import read_deal
from beggar.game.records import RECORDS, REGISTER
from beggar.game.reference import play
from beggar.protocol.keys import Key
from beggar.protocol.messages import AskLeaders, Code, Leaders, Standing, Welcome
from beggar_client.cli import main as beggar
from beggar_coordinator.notices import message, notifier
from beggar_coordinator.store import campaigns, finds, games
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.database import Store
from support.known import SMALL
from support.peers import honest_result, scripted_client
from support.processes import CHECKOUT, eventually
from support.project import Project
from support.site import call
from support.webhook import TOKEN, Webhook

ABOUT = {"name": "Kites & <Co>", "description": "One line.\nAnd another.", "contact": "kites@example.org"}


def fetch(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read().decode()


def test_a_record_is_told_through_an_outage_and_a_restart(processes, tmp_path, monkeypatch, command):
    serve = partial(processes.coordinator, program=("-m", "support.low_record"))
    monkeypatch.chdir(CHECKOUT / "tests")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    key = Key()
    with Webhook() as down, Webhook().start() as hanging:
        hanging.may_answer.clear()
        options = ["--notify", down.url, "--notify", hanging.url, "--log-level", "debug"]
        options += [word for name, text in ABOUT.items() for word in (f"--{name}", text)]
        first = serve(*options, unit_seconds=0.01)
        with scripted_client(first, key) as client:
            about = client.greet(name="@everyone").expect(Welcome).about
            assert about.model_dump() == ABOUT | {"description": "One line. And another.", "news": ()}
            assert client.submit(honest_result(client.lease())).credit
            standing = client.expect(Standing)
            eventually(lambda: hanging.notices)
            judged = client.submit(honest_result(client.lease(), 0))  # while that notice hangs
            assert judged.code == Code.HANDED_BACK
            command("news", "add", "A record!", home=first.home)
            client.send(AskLeaders())
            assert [item.title for item in client.expect(Leaders).about.news] == ["A record!"]
        told = f"A new world record: {standing.personal_best:,} cards, found by @everyone"
        first.says(re.escape(f'{told}. The deal is "{standing.best.deal}".'))
        first.says("Could not reach --notify URL number 1")
        eventually(lambda: first.sql("SELECT find FROM told WHERE listener = 'log'") == [(1,)])
        first.kill()

        second = serve(*options)
        second.says("Could not reach --notify URL number 1")
        down.start()
        second.says("Sent a notice to --notify URL number 1")
        (notice,) = down.notices
        assert notice["title"] == f"Kites & <Co>: {told}".replace("@", "@\N{ZERO WIDTH SPACE}")
        assert all(part in notice["message"] for part in (standing.best.deal, REGISTER, second.url))
    assert "world record" not in second.output and TOKEN not in first.output + second.output
    assert 'beggar_finds_total{kind="record"} 1.0' in fetch(f"{second.url}/metrics")
    titles = ElementTree.fromstring(fetch(f"{second.url}/feed.xml")).findall(".//{*}title")
    assert [title.text for title in titles] == [ABOUT["name"], "A record!", told]
    assert "<title>Kites &amp; &lt;Co&gt;: the hunt" in fetch(second.url)

    project = call(f"{second.url}/api/project")[1]
    assert ABOUT.items() <= project.items()
    assert standing.statements == tuple(each["statement"] for each in project["world_records"]) != ()
    (file := tmp_path / "record.json").write_text(standing.statements[0], encoding="utf-8")
    checked = CliRunner().invoke(beggar, ["verify", str(file), "--fingerprint", project["fingerprint"]])
    assert checked.exit_code == 0 and f"Found by @everyone (volunteer {key.fingerprint})" in checked.stdout

    submit = ["submit", second.url, RECORDS[0].deal, "--name", "Ann", "--json"]
    answer, again = (json.loads(CliRunner().invoke(beggar, submit).stdout) for _ in range(2))
    (saved,) = (tmp_path / "data").rglob("record-*.json")
    assert saved.read_text(encoding="utf-8") == answer["statement"] == again["statement"]
    checked = CliRunner().invoke(beggar, ["verify", str(saved)]).stdout
    assert "Submitted by Ann (name unverified) at Kites & <Co>" in checked and REGISTER in checked


async def test_waiting_finds_share_a_message_and_more_loops_wait_for_a_best(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    project = Project(path=tmp_path / "beggar.db")
    store, volunteer = project.store, project.join(name="Ann").volunteer
    standard, small = campaigns.get(store, 1), campaigns.add(store, "any", SMALL, 9, 1, 0)
    loop = play(read_deal("------K-J-/-J--K-Q-Q-"))

    def find_games(*records):
        for record in records:
            games.keep_finished(store, standard, volunteer, [play(read_deal(record.deal))], 0)

    with Webhook().start() as server, closing(store), closing(Access(Store(store.path))) as access:
        sender = notifier.Notifier(server.url, 1)
        finds.enrol(store, ["a mistyped address"])
        find_games(*RECORDS[:4])
        finds.note_loop(store, small, finds.Finder(volunteer), loop, 0)
        finds.enrol(store, [])  # served once without --notify
        finds.enrol(store, [sender.listener])
        await sender.tell(access)
        (notice,) = server.notices
        assert notice["title"] == "Beggar: A new project best: 7,157 cards, found by Ann"
        assert "And 2 other finds" in notice["message"] and len(notice["message"]) < 2000

        finds.note_loop(store, small, finds.Finder(volunteer), play(read_deal("J--/-J-")), 0)
        await sender.tell(access)
        assert len(server.notices) == 1
        find_games(RECORDS[4])
        await sender.tell(access)
        await sender.tell(access)
        assert len(server.notices) == 2 and "A new loop" in server.notices[1]["message"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("[Replay](https://x.example)", "(Replay)(https:|//x.|example)"),
        ("<!channel> <@U1> @here", "(!channel) (@|U1) @|here"),
        ("Zoë O'Neil", "Zoë O'Neil"),
    ],
)
def test_a_name_makes_no_link_or_mention(name, shown):
    project = Project()
    store, volunteer = project.store, project.join(name=name).volunteer
    games.keep_finished(store, campaigns.get(store, 1), volunteer, [play(read_deal(RECORDS[0].deal))], 0)
    for text in message.compose(store, finds.latest(store, "best", 1)):
        assert f"found by {shown}" in text.replace("\N{ZERO WIDTH SPACE}", "|")


def test_a_challenges_start_and_result_are_each_told_once_even_across_a_restart(processes, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Webhook().start() as webhook:

        def told():
            return [each for each in webhook.notices if "challenge" in each["title"]]

        first = processes.coordinator("--notify", webhook.url, unit_seconds=0.01)
        assert first.url
        first.command("challenge", "add", "Cup", "--start", "1971-01-01", "--end", "2990-01-01")
        with scripted_client(first, Key()) as client:
            client.greet(name="Ann", team="@everyone").expect(Welcome)
            assert client.submit(honest_result(client.lease())).credit
        first.says("A challenge has begun: Cup")
        eventually(lambda: first.sql("SELECT count(*) FROM challenges_told") == [(2,)])
        first.kill()
        with closing(Store(first.home / "beggar.db")) as store, store.transaction():
            store.run("UPDATE challenges SET end = (SELECT CAST(max(returned) AS INTEGER) + 1 FROM units)")

        second = processes.coordinator("--notify", webhook.url)
        second.says("A challenge is over: Cup")
        eventually(lambda: second.sql("SELECT min(stage) FROM challenges_told") == [(2,)])
        begun, over = told()
        assert (begun["title"], over["title"]) == (
            "Beggar: A challenge has begun: Cup",
            "Beggar: A challenge is over: Cup",
        )
        assert "1. @\N{ZERO WIDTH SPACE}everyone" in over["message"] and "1. Ann" in over["message"]
        assert over["message"].endswith("/?view=challenge&id=1")
        assert second.command("check")["ok"]
