import json
import signal
from collections import Counter

import pytest
from click.testing import CliRunner

import beggar
from beggar.game import reference
from beggar.game.cards import Deck, read_deal
from beggar.game.records import LOOPS
from beggar.game.rules import Setup
from beggar_client.cli import main
from beggar_client.study.journal import Journal
from support.finds import games_in

SMALL = ("--deck", "-----------------JJJJ")


def loops(*arguments):
    return CliRunner().invoke(main, ["loops", "--cores", "2", *map(str, arguments)])


def report(*arguments):
    done = loops("--json", *arguments)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout) | {"seconds": None}


def test_each_find_is_an_even_deal_of_a_different_cycle():
    found = report(*SMALL, "--rounds", 5, "--seed", 1)
    assert len({game["family"] for game in found["games"]}) == len(found["games"]) > 1
    for game in found["games"]:
        played = reference.play(read_deal(game["deal"]))
        assert played.is_loop and list(map(len, played.deal)) == [11, 10]
        assert game.items() > (played.as_json() | {"published": None}).items()
    assert found["full_cycles"] >= len(found["games"])
    assert reference.play(read_deal(found["example"])).family == found["example"]


def test_a_given_deal_names_the_deck_and_a_published_cycle_is_marked():
    done = loops("--from", LOOPS[0].deal.lower().replace("/", " "), "--seconds", 0.001)
    assert "546 cards     84 tricks" in done.stdout
    assert "90 even deals, published by Zanotto 2017" in done.stdout
    assert "camicia deck from 1 deal" in done.stderr and "is solved" in done.stderr
    games = report("--published", "--rounds", 1)["games"]
    assert [game["even_deals"] for game in games if game["published"]] == [30, 19, 72]


def test_a_resumed_hunt_ends_as_an_unbroken_one_and_writes_each_find_once(tmp_path):
    file = tmp_path / "loops.jsonl"
    early = report(*SMALL, "--rounds", 2, "--seed", 3, "--output", file)
    report("--deck", "--------JJJJ", "--rounds", 1, "--output", file)
    resumed = report(*SMALL, "--rounds", 5, "--output", file)
    assert resumed == report(*SMALL, "--rounds", 5, "--seed", 3) != early
    lines = games_in(file.read_text())
    assert [game for game in lines if game["deck"] == SMALL[1]] == resumed["games"]
    assert "resuming" not in loops(*SMALL, "--rounds", 1, "--seed", 4, "--output", file).stderr


def test_ctrl_c_saves_the_hunt_and_still_reports(tmp_path, monkeypatch):
    arguments = (*SMALL, "--seed", 1, "--output", tmp_path / "loops.jsonl")
    presses = [signal.SIGINT]
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", lambda *_: presses and signal.raise_signal(presses.pop()))
        done = loops(*arguments, "--json")
    stopped = json.loads(done.stdout)
    assert done.exit_code == 130 and stopped["games"]
    assert f"resuming after round {stopped['rounds']}" in loops(*arguments, "--rounds", 1).stderr


def test_a_deck_that_cannot_loop_finds_nothing():
    found = report("--deck", "--", "--rounds", 2)
    assert (found["games"], found["full_cycles"], found["example"]) == ([], 0, None)


@pytest.mark.parametrize(
    "saved",
    [
        "{",
        "[]",
        '{"hunts": [3]}',
        '{"hunts": [{"deck": "standard", "from": []}]}',
        pytest.param("[" * 10**6, id="deep"),
    ],
)
def test_a_damaged_save_is_named_and_kept(tmp_path, saved):
    (tmp_path / "out.hunts").write_text(saved)
    done = loops("--rounds", 1, "--output", tmp_path / "out")
    assert done.exit_code == 1 and "out.hunts is damaged" in done.stderr
    assert (tmp_path / "out.hunts").read_text() == saved


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--deck", "camicia", "--from", "A--/-J-"), "from the camicia deck"),
        (("--from", "J-/--/-Q"), "2 players|two hands"),
        (("--deck", "--JJ", "--published"), "no published loop"),
        (("--deck", "-" * 209), "at most 208"),
        (("--seconds", "0"), "--seconds"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    done = loops(*arguments)
    assert done.exit_code == 2 and any(words in done.stderr for words in cause.split("|"))


KNOCKOUT = "--rules", "knockout"


@pytest.mark.parametrize("players", [2, 3, 5, 8])
def test_each_knockout_find_is_an_even_deal_that_never_ends(players):
    found = report(*SMALL, *KNOCKOUT, "--players", players, "--rounds", 2, "--seed", 1)
    assert len({game["family"] for game in found["games"]}) == len(found["games"]) > 1
    setup = Setup("knockout", players, Deck.of(SMALL[1]))
    for game in found["games"]:
        played = reference.play(read_deal(game["deal"]), "knockout")
        assert played.is_loop and setup.is_even(played.deal)
        assert game.items() > played.as_json().items()
    assert (found["rules"], found["players"]) == ("knockout", players)
    assert f"--rules=knockout --players={players}" in found["command"]


def test_the_api_names_a_knockout_hunts_patterns_as_the_command_does():
    found = report(*SMALL, *KNOCKOUT, "--players", 3, "--rounds", 2, "--seed", 1)["games"]
    built = beggar.loops(rounds=2, rules="knockout", players=3, deck=SMALL[1], seed=1)
    assert built.patterns == [game["pattern"] for game in found] != []


def test_a_knockout_hunt_of_a_tiny_deck_finds_every_cycle_that_playing_every_deal_does():
    setup = *KNOCKOUT, "--players", 4, "--deck", "--------JJJJ"
    every = CliRunner().invoke(main, ["search", "--exhaustive", "--json", *map(str, setup)])
    cycles = Counter(game["family"] for game in json.loads(every.stdout)["games"])
    found = report(*setup, "--rounds", 3, "--seed", 1)["games"]
    assert {game["family"]: game["even_deals"] for game in found} == cycles
    assert max(name.count("/") for name in cycles) == 3  # four players stay in


def test_a_knockout_hunt_starts_from_published_loops_or_from_a_deal_of_many_hands():
    done = loops(*KNOCKOUT, "--players", 3, "--published", "--rounds", 1)
    assert "38 cards      6 tricks" in done.stdout
    assert "4 even deals, its cycle published by Long 2026" in done.stdout
    given = "---AK--------/--J-------QA-/K------QQ-AA-/JJ---K---KQJ-"
    first = report(*KNOCKOUT, "--from", given, "--rounds", 1)["games"][0]
    assert (first["players"], first["even_deals"], first["published"]) == (4, 8, "Casella and others 2024")


def test_a_knockout_hunt_resumes_apart_from_the_others_in_its_file(tmp_path):
    file, three = tmp_path / "loops.jsonl", (*SMALL, *KNOCKOUT, "--players", 3, "--seed", 3)
    early = report(*three, "--rounds", 1, "--output", file)
    for other in ((), (*KNOCKOUT, "--players", 4)):
        assert "resuming" not in loops(*SMALL, *other, "--seed", 3, "--rounds", 1, "--output", file).stderr
    resumed = report(*three, "--rounds", 4, "--output", file)
    assert resumed == report(*three, "--rounds", 4) != early
    assert [game for game in games_in(file.read_text()) if game["players"] == 3] == resumed["games"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--players", 3), "use --rules knockout"),
        ((*KNOCKOUT, "--players", 9), "2 to 8"),
        ((*KNOCKOUT, "--players", 2, "--from", "J-/--/-J"), "3 hands"),
        ((*KNOCKOUT, *SMALL, "--from", "J-/--/-A"), "not in the"),
    ],
)
def test_a_knockout_hunt_that_makes_no_sense_is_refused(arguments, cause):
    done = loops(*arguments, "--rounds", 1)
    assert done.exit_code == 2 and cause in done.stderr
