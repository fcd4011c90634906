import json
import signal
import subprocess
import sys
from itertools import permutations

import pytest
from click.testing import CliRunner

from beggar.game.cards import cut, read_deal
from beggar.game.records import PUBLISHED, RECORDS, WORLD_RECORD
from beggar.game.reference import CardTable, play
from beggar.game.rules import Setup
from beggar_client.cli import main
from support.finds import games_in
from support.known import CASELLA, SMALL_DECK, ZANOTTO
from support.processes import eventually, run_json


def beggar(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def as_json(*arguments):
    done = beggar(*arguments, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_play_takes_a_deal_that_begins_with_a_dash():
    game = as_json("play", WORLD_RECORD.deal)
    assert game.pop("family").count("/") == 1
    assert game == {
        "deal": WORLD_RECORD.deal,
        "rules": "classic",
        "players": 2,
        "deck": "standard",
        "status": "finished",
        "cards": 8344,
        "tricks": 1164,
        "winner": 2,
        "published": "Nessler 2022",
    }


@pytest.mark.parametrize("words", [["-j-/--q"], ["--/--"], ["--j", "-q-"], ["-J", "--"], ["--jq"]])
def test_no_card_is_taken_for_an_option(words):
    assert as_json("play", *words)["deal"].replace("/", "") == "".join(words).upper().replace("/", "")


def test_a_loop():
    game = as_json("play", CASELLA)
    assert [game[name] for name in ("status", "winner", "cards", "cycle_cards")] == ["loop", None, 474, 440]
    assert "Never ends: 34 cards in 4 tricks, then a cycle of 440 cards" in beggar("play", CASELLA).stdout


def test_a_bad_line_is_named_and_the_others_are_played():
    done = beggar("play", "--file", "-", "--json", input=f"J-/--\nJX/--\n{CASELLA}\n")
    assert [json.loads(line)["cards"] for line in done.stdout.splitlines()] == [5, 474]
    assert (done.exit_code, done.stderr.startswith("Error: line 2: 'X'")) == (2, True)


def test_deal():
    game = as_json("deal", "2^128-1")
    assert (game["seed"], game["deal"]) == (
        str(2**128 - 1),
        "------A-Q--K-----------KJ-/-J------A--QAQK-AJ-QKJ----",
    )
    assert as_json("deal", 7, "--deck", "----JJQ")["deal"] == "-J--/JQ-"
    assert (
        as_json("deal", "1.2345678901234567890123456789012e31")["seed"] == "12345678901234567890123456789012"
    )


def test_family():
    family = as_json("family", RECORDS[3].deal)
    assert (family["best"]["cards"], family["best"]["family"]) == (7225, family["family"])
    assert as_json("family", CASELLA)["even_deals"] == 30


def test_casellas_family_lists_30_deals_each_of_which_loops():
    family = as_json("family", CASELLA, "--list")
    games = [play(read_deal(game["deal"])) for game in family["deals"]]
    assert len({game.deal for game in games}) == 30
    assert all(game.is_loop and Setup().is_even(game.deal) for game in games)
    assert family["deals"] == [game.as_json() for game in sorted(games, key=lambda game: -game.cards)]
    assert beggar("family", CASELLA, "--list").stdout.count(", loop  ") == 30


@pytest.mark.parametrize("command", ["play", "family"])
@pytest.mark.parametrize(
    ("deal", "finder"), [(ZANOTTO, "Zanotto 2017"), (CASELLA, "Casella and others 2024")]
)
def test_published_loops_are_named(command, deal, finder):
    assert f"Its family was published by {finder}." in beggar(command, deal).stdout
    assert as_json(command, deal)["published"] == finder


def test_records_lists_every_published_game_by_cards_and_by_tricks():
    games = as_json("records")["games"]
    assert [(game["published"], game["deal"], game["cards"], game["tricks"]) for game in games] == list(
        PUBLISHED
    )
    by_cards, by_tricks, *_ = beggar("records").stdout.split("\n\n")
    assert by_cards.splitlines()[2].endswith("JorisT78 2026")
    assert by_tricks.splitlines()[2].endswith("Rucklidge 2014")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("play",), "give either a deal"),
        (("play", "--jsno", "J-/--"), "Did you mean '--json'"),
        (("play", "--file", "missing.txt"), "missing.txt"),
        (("play", "J/-/-"), "knockout"),
        (("deal", "-1"), "whole number"),
        (("deal", "1.5"), "whole number"),
        (("deal", 2**128), "seeds run from"),
        (("search", "--start", "2^128-1", "--count", 2), "seeds run from"),
        (("search", "--cores", 0), "--cores"),
        (("search", "--exhaustive"), "can all be played"),
        (("search", "--exhaustive", "--deck", "--JJ", "--count", 5), "leave out"),
        (("search", "--deck", "J" * 300), "at most 208"),
        (("join", "ftp://example.org"), "not a project's URL"),
        (("join", "http://127.0.0.1:1/#abc"), "32 hex digits"),
        (("solo", "--name", "x" * 41), "has 41 characters, and may have 40"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause):
    done = beggar(*arguments)
    assert (done.exit_code, len(done.stderr.splitlines()), done.stdout) == (2, 1, "")
    assert cause in done.stderr


def test_search_lists_games_by_seed_as_deal_shows_them():
    report = as_json("search", "--start", "2**32-500", "--count", "1,001", "--min-cards", 900, "--cores", 2)
    seeds = [int(game["seed"]) for game in report["games"]]
    assert (report["deals"], seeds) == ("1001", sorted(seeds))
    assert report["games"] == [as_json("deal", seed) for seed in seeds] != []


def test_search_reports_loops_whatever_the_threshold():
    games = as_json("search", "--start", 0, "--count", "3e6", "--min-cards", 9999, "--deck", SMALL_DECK)[
        "games"
    ]
    assert {game["status"] for game in games} == {"loop"}


def test_search_by_tricks_misses_no_game():
    search = "search", "--start", 0, "--count", 3000, "--deck", "----JJJQ"  # whose tricks are very short
    games = as_json(*search, "--min-cards", 0)["games"]
    for cards, tricks in ((0, 1), (0, 3), (0, 9), (30, 6)):
        wanted = [g for g in games if not g["winner"] or (g["cards"] >= cards and g["tricks"] >= tricks)]
        both = ("--min-cards", cards) if cards else ()
        assert as_json(*search, "--min-tricks", tricks, *both)["games"] == wanted


def test_whoever_searches_camicia_is_told_who_solved_it():
    assert "solved: N1k06" in beggar("search", "--deck", "camicia", "--count", 1).stderr
    assert "solved" not in beggar("search", "--count", 1).stderr


@pytest.mark.parametrize("rules", ["classic", "knockout"])
def test_an_exhaustive_search_agrees_with_the_reference_player(rules, tmp_path):
    rows = sorted(set(permutations("-----JJQ")))
    games = [play(cut("".join(row), 2), rules) for row in rows]
    search = "search", "--exhaustive", "--deck", "-----JJQ", "--rules", rules, "--min-cards", 25
    report = as_json(*search, "--output", tmp_path / "finds")
    wanted = [game.as_json() for game in games if game.is_loop or game.cards >= 25]
    assert sorted(report["games"], key=lambda game: game["deal"]) == wanted
    assert games_in((tmp_path / "finds").read_text()) == report["games"]
    lengths = sorted(((game.cards, game.tricks) for game in games if not game.is_loop), reverse=True)
    assert [(game["cards"], game["tricks"]) for game in report["longest"]] == lengths[:10]
    assert report["deals"] == str(len(games))


@pytest.mark.parametrize("rules", ["classic", "knockout"])
def test_an_exhaustive_search_counts_a_cycle_once_however_it_is_entered(rules):
    report = as_json("search", "--exhaustive", "--deck", "--------JJJJ", "--rules", rules)

    def positions_on_cycle(game):
        table, seen = CardTable(read_deal(game["deal"]), rules), []
        for _ in range(game["tricks"]):
            table.play_trick()
            seen.append(table.position())
        return frozenset(seen[-game["cycle_tricks"] :])

    assert 0 < report["cycles"] == len(set(map(positions_on_cycle, report["games"]))) < len(report["games"])


def test_an_exhaustive_search_gives_the_published_answer_for_a_small_deck():
    text = beggar("search", "--exhaustive", "--deck", SMALL_DECK).stdout
    assert "Played all 3,488,400 deals: 16 loops" in text
    assert "The longest games that end:\n   517 cards" in text


@pytest.mark.parametrize(
    ("end", "kept"), [('{"deal": "--', ""), ('{"de', ""), ("\0\0", ""), ("my note", "my note\n")]
)
def test_a_resumed_search_drops_a_broken_line_and_nothing_else(tmp_path, end, kept):
    file, search = tmp_path / "finds.jsonl", ("search", "--start", 0, "--min-cards", 900)
    as_json(*search, "--count", 500, "--output", file)
    first = file.read_text()
    file.write_text(first + end)
    games = as_json(*search, "--count", 1000, "--output", file)["games"]
    added = file.read_text().removeprefix(first + kept)
    assert games_in(first + added) == games != games_in(first)


def test_a_resumed_search_says_if_its_file_has_lost_finds(tmp_path, caplog):
    file = tmp_path / "finds.jsonl"
    search = "search", "--start", 0, "--min-cards", 900, "--families", "--output", file
    for count in (300, 500, 500, 100):
        as_json(*search, "--count", count)
    assert "no longer" not in caplog.text
    *kept, damaged = file.read_text().splitlines(keepends=True)
    file.write_text("".join(kept) + damaged.replace('"cards"', '"length"'))
    as_json(*search, "--count", 600)
    assert "finds.jsonl no longer has 1 find" in caplog.text


def test_a_search_resumes_from_the_progress_that_release_0_1_noted(tmp_path):
    search = {"rules": "classic", "players": 2, "deck": "standard", "min_cards": 3000, "families": False}
    noted = {"format": 1, "searches": [{"search": search, "start": "5", "searched": "70"}]}
    (tmp_path / "finds.progress").write_text(json.dumps(noted))
    report = as_json("search", "--count", 100, "--output", tmp_path / "finds")
    assert (report["start"], report["deals_resumed"]) == ("5", "70")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_search_resumes_and_writes_each_find_once(processes, tmp_path, how):
    file, search = tmp_path / "finds.jsonl", ("search", "--min-cards", 2700, "--families")
    first = processes.start(*search, "--output", file, "--cores", 1)
    first.says(r"cards .* seed \d+")  # finds show as they come
    eventually(tmp_path.joinpath("finds.jsonl.progress").exists)
    first.popen.send_signal(how)
    first.wait()
    with file.open("a") as torn:
        torn.write('{"deal": "--')
    searched = int(
        json.loads(tmp_path.joinpath("finds.jsonl.progress").read_text())["searches"][0]["searched"]
    )
    count = "--count", searched + 10_000_000
    resumed = run_json(*search, *count, "--output", file)
    whole = run_json(*search, *count, "--start", resumed["start"])
    assert resumed["deals_resumed"] == str(searched) != "0"
    assert resumed["games"] == whole["games"]
    seeds = {game["seed"] for game in whole["games"]}  # which shorter games are walked follows the clock
    relatives = [game for game in whole["relatives"] if game["relative_of"] in seeds]
    assert [game for game in resumed["relatives"] if game["relative_of"] in seeds] == relatives
    lines = list(map(json.dumps, games_in(file.read_text())))
    assert len(lines) == len(set(lines))
    assert set(lines) >= set(map(json.dumps, resumed["games"] + resumed["relatives"]))


def test_bench_says_what_the_speed_means():
    report = as_json("bench", "--seconds", 0.1, "--cores", 1)
    assert list(report["expected_seconds"]) == ["5000", "6000", "7000", "8345"]
    assert report["expected_seconds"]["8345"] * report["deals_per_second"] == pytest.approx(3.5e17, rel=0.1)
    walking = report["walking"]
    gain = walking["gain"]["8345"]
    assert gain == pytest.approx((8345 - walking["threshold"]) / 213, rel=0.02)
    deals = walking["expected_seconds"]["8345"] * walking["deals_per_second"]
    assert deals * gain == pytest.approx(3.5e17, rel=0.1)
    assert "a world record" in beggar("bench", "--seconds", 0.1).stdout


def test_help_and_play_import_nothing_slow():
    script = """import sys
from beggar_client.cli import main
try: main(["play", "J-/--"])
finally: print({"numba", "numpy", "textual", "pydantic", "cryptography", "websockets"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")
