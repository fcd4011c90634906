import json
import re
from urllib.parse import urlencode

import pytest

from beggar.game.cards import read_deal, write_deal
from beggar.game.records import RECORDS
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar.game.tail import STANDARD_TAIL
from support.known import CASELLA, ZANOTTO
from support.processes import run
from support.site import FIRST_DAY, NAMES, TEAMS, call


def games(live, **query):
    status, body, _ = call(f"{live.url}/api/games?{urlencode({'limit': 1000} | query)}")
    assert status == 200, body
    return body["games"]


def test_games_are_filtered_sorted_and_paged(live):
    every = games(live)
    assert [game["cards"] for game in every] == sorted((game["cards"] for game in every), reverse=True)
    assert len({(game["rules"], game["family"]) for game in every}) == len(every) > 100
    assert play(read_deal(every[0]["deal"]), every[0]["rules"]).as_json().items() <= every[0].items()
    ann = next(game["volunteer"] for game in every if game["name"] == "Ann")
    for query, keeps in (
        ({"volunteer": ann}, lambda game: game["name"] == "Ann"),
        ({"volunteer": NAMES[3]}, lambda game: game["name"] == NAMES[3]),
        ({"team": TEAMS[0]}, lambda game: game["team"] == TEAMS[0]),
        ({"rules": "knockout"}, lambda game: game["rules"] == "knockout"),
        ({"players": 2, "deck": "standard"}, lambda game: (game["players"], game["deck"]) == (2, "standard")),
        ({"min_cards": 2000}, lambda game: game["cards"] >= 2000),
        ({"since": "2025-06-16", "until": "2025-06-16"}, lambda game: game["name"] == NAMES[1]),
        ({"until": FIRST_DAY + 1}, lambda game: game["name"] == NAMES[0]),
    ):
        assert games(live, **query) == list(filter(keeps, every)) != [], query
    assert games(live, limit=7, offset=14) == every[14:21]
    assert [game["tricks"] for game in games(live, sort="tricks")] == sorted(
        (g["tricks"] for g in every), reverse=True
    )
    assert {game["status"] for game in games(live, status="loop")} == {"loop"}


def test_volunteers_teams_and_progress(live):
    volunteers = call(f"{live.url}/api/volunteers")[1]["volunteers"]
    assert [each["name"] for each in volunteers] == NAMES[::-1]
    project = call(f"{live.url}/api/project")[1]
    teams = call(f"{live.url}/api/teams")[1]["teams"]
    totals = [sum(int(each["credit"]) for each in rows) for rows in (volunteers, teams)]
    assert totals == [int(project["deals_searched"])] * 2
    page = call(f"{live.url}/api/volunteers/{volunteers[1]['id']}")[1]
    assert (page["rank"], page["best"][0]["name"]) == (2, NAMES[3])
    standard = project["campaigns"][0]
    assert standard["milestones"][-1]["cards"] == games(live, rules="classic")[0]["cards"]
    assert standard["tail"][0]["share"] == pytest.approx(
        STANDARD_TAIL.share(standard["tail"][0]["cards"]), rel=0.1
    )


def test_every_list_says_how_long_it_is(live):
    for route, name in (
        ("games?", "games"),
        ("games?finder=ann", "games"),
        ("volunteers?", "volunteers"),
        ("teams?", "teams"),
    ):
        total = len(call(f"{live.url}/api/{route}&limit=1000")[1][name])
        for offset in (0, total - 1, total + 5):
            page = call(f"{live.url}/api/{route}&limit=1&offset={offset}")[1]
            assert (page["total"], page["more"]) == (total, offset == 0), (route, offset)


def test_etags_and_errors(live):
    url = f"{live.url}/api/games"
    tag = call(url)[2]["ETag"]
    assert call(url, **{"If-None-Match": tag})[0] == 304
    call(url, {"deal": RECORDS[0].deal})
    assert call(url, **{"If-None-Match": tag})[0] == 200
    for query in (
        "limit=0",
        "limit=1001",
        "offset=-1",
        f"min_cards={10**30}",
        "since=soon",
        "since=nan",
        "deck=x",
        "colour=red",
    ):
        status, body, _ = call(f"{url}?{query}")
        assert (status, body["code"], query.partition("=")[0] in body["error"]) == (400, "bad_input", True)
    assert call(f"{url}?until=9999-12-31")[0] == 400
    assert [call(f"{live.url}/api/{path}")[0] for path in ("volunteers/nobody", "nothing")] == [404, 404]


def test_a_submission_is_marked_earns_nothing_and_takes_no_family(live):
    url, before = f"{live.url}/api/games", live.command("status")
    _, game, _ = call(url, {"deal": RECORDS[3].deal.lower(), "name": "<i>Eve\x1b", "cards": 99_999})
    assert (game["cards"], game["published"]) == (7157, "Mann and Wu 2007; Nessler 2012; Anderson 2013")
    call(url, {"deal": RECORDS[5].deal, "name": "Later"})
    top = games(live)[0]
    assert [top[field] for field in ("cards", "name", "volunteer", "submitted")] == [
        7225,
        "<i>Eve",
        None,
        True,
    ]
    theirs = games(live, volunteer="Ann", rules="classic")[0]
    assert call(url, {"deal": theirs["deal"], "name": "Thief"})[1]["listing"] == theirs
    assert call(url, {"deal": CASELLA})[1]["listing"] in games(live, status="loop")
    assert live.command("status") == before


def test_bad_submissions(live):
    url, uneven = f"{live.url}/api/games", RECORDS[0].deal.replace("-/", "/-")
    for body, status, cause in (
        ({"deal": uneven}, 400, "must be even"),
        ({"deal": ZANOTTO}, 400, "no campaign"),
        ({"deal": RECORDS[0].deal, "rules": "knockout"}, 400, "no campaign"),
        ({"deal": "hello"}, 400, "is no card"),
        ({"deal": 5}, 400, "deal"),
        ({"deal": CASELLA, "name": "x" * 41}, 400, "name"),
        (b"{", 400, "JSON"),
        (b"[" * 4000, 400, "JSON"),
        (b" " * 5000, 413, "at most"),
    ):
        answer = call(url, body)
        assert (answer[0], cause in answer[1]["error"]) == (status, True), answer[1]


def test_the_record_is_read_by_the_campaigns_deck_or_its_slip_is_named(live, tmp_path):
    url, record = f"{live.url}/api/games", RECORDS[-1].deal
    in_thirteens = " ".join(re.findall(".{13}", record.replace("/", "")))
    assert call(url, {"deal": in_thirteens})[1]["cards"] == 8344
    (file := tmp_path / "deals.txt").write_text(f"{record}\n")
    for given in ((in_thirteens,), in_thirteens.split(), ("--file", file)):
        assert "8,344 cards" in run("submit", live.url, *given).stdout
    for slip, causes in (
        (record[:-1], ("1 plain card is missing", "hand 2 is short")),
        (record.replace("A", "", 1), ("1 A is missing", "hand 1 is short")),
        (f"J{record}", ("1 J is extra", "hand 1 is long")),
        (in_thirteens[1:], ("1 plain card is missing", "hand 1 is short")),
        ("2 3 2/3 2 2", ("could be",)),
    ):
        told = call(url, {"deal": slip})[1]["error"]
        assert all(cause in told for cause in causes) and not re.search("--[a-z]", told), told
    assert "hand 2 is short" in run("submit", live.url, record[:-1]).stderr


def test_submit_waits_its_turn_and_sends_a_whole_list(processes, tmp_path):
    coordinator, file = processes.coordinator("--submissions-per-minute", 12), tmp_path / "deals.txt"
    deals = [write_deal(deal_of(Setup(), seed)) for seed in range(2)]
    file.write_text(f"{deals[0]}\nJ-/--\n{deals[1]}")
    answers = [call(f"{coordinator.url}/api/games", b"{}") for _ in range(7)]
    assert 1 <= min(int(headers["Retry-After"]) for status, _, headers in answers if status == 429) <= 15
    done = run("submit", coordinator.url, "--file", file, "--name", "Zed", "--json")
    assert [json.loads(line)["deal"] for line in done.stdout.splitlines()] == deals
    assert (done.returncode, "Error: line 2: no campaign" in done.stderr) == (2, True)


def test_a_team_a_challenge_and_the_history_are_served_as_they_are_exported(home, report, processes, export):
    added = report("challenge", "add", "Cup", "--start", "2025-06-17", "--end", "2025-06-19", home=home)
    live = processes.coordinator()
    assert live.url
    summary = {key: added[key] for key in ("id", "title", "start", "end")}
    assert call(f"{live.url}/api/challenges")[1] == {"challenges": [summary]}
    challenge, site = call(f"{live.url}/api/challenges/{added['id']}")[1], export(live.home)
    assert json.loads((site / "challenges.json").read_text()) == [challenge]
    assert [each["name"] for each in challenge["volunteers"]] == [NAMES[3], NAMES[2]]
    assert [(each["rank"], each["name"]) for each in challenge["teams"]] == [(1, TEAMS[1]), (2, TEAMS[0])]
    team = call(f"{live.url}/api/team?{urlencode({'name': TEAMS[0].upper()})}")[1]
    assert [each["day"] for each in team["history"]] == ["2025-06-15", "2025-06-17", "2025-06-19"]
    assert team["history"][1]["credit"] == challenge["teams"][1]["credit"]
    assert json.loads((site / "teams.json").read_text())[0]["history"] == team["history"]
    members = call(f"{live.url}/api/volunteers?{urlencode({'team': TEAMS[0]})}")[1]["volunteers"]
    assert sum(int(each["team_credit"]) for each in members) == int(team["credit"])
    project = call(f"{live.url}/api/project")[1]
    assert sum(int(each["credit"]) for each in project["history"]) == int(project["credit"])
    for missing in ("challenges/2", "challenges/x", f"challenges/{10**30}", "team?name=none"):
        assert call(f"{live.url}/api/{missing}")[1]["code"] == "not_found"
