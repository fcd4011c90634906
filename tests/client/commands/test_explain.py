"""`play --explain`, and what `search` and `loops` record so that they can be repeated."""

import json
import shlex
from math import lcm

import pytest
from click.testing import CliRunner

import beggar
from beggar.engine.loops.explaining import explain, pattern_of
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar_client.cli import main
from beggar_client.study.loop_plot import rows_of

CASELLA = "---K---Q-KQAJ-----AAJ--J--/----------Q----KQ-J-----KA"
LONGEST_CYCLE = "----------J--------Q-K-KQK/--------J--KQ-AAQAAJ--J---"
SHORTEST_CYCLE = "A---QK-A-----Q---Q-A---QK-/-----J----J-K-J--AK-----J-"
FOUR_INTO_CASELLA = "---AK--------/--J-------QA-/K------QQ-AA-/JJ---K---KQJ-"


def beggar_says(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)))
    assert done.exit_code == 0, done.output
    return done


def report(*arguments):
    return json.loads(beggar_says(*arguments, "--json").stdout)


@pytest.mark.parametrize("deal", [CASELLA, LONGEST_CYCLE])
def test_the_pieces_loop_alone_and_together_make_the_cycle(deal):
    game = report("play", deal, "--explain", "--trace")
    pieces = game["pieces"]
    row = "".join(piece["cards"] for piece in pieces)
    assert set(game["trace"][game["pieces_trick"] - 1]["hands"].split("/")) == {f"{row}-", "J-"}
    alone = [beggar.play(f"{piece['cards']}-/J-") for piece in pieces]
    assert all(each.cycle_tricks == each.tricks for each in alone)
    pass_tricks = [each.cycle_tricks / piece["passes"] for each, piece in zip(alone, pieces, strict=True)]
    assert sum(pass_tricks) * lcm(*(piece["passes"] for piece in pieces)) == game["cycle_tricks"]
    assert [piece._asdict() for piece in beggar.play(deal).pieces] == pieces


def test_the_smallest_cycle_is_one_piece():
    assert report("play", "--J-/J-", "--explain")["pieces"] == [
        {"cards": "--J", "passes": 1, "forms": ["--J"]}
    ]


def test_a_cycle_without_pieces_and_a_game_that_ends_say_so():
    assert report("play", SHORTEST_CYCLE, "--explain")["pieces"] == []
    assert "begins with trick 2, and trick 8" in beggar_says("play", SHORTEST_CYCLE, "--explain").stdout
    assert "pieces" not in report("play", "J-/--", "--explain")
    assert "no cycle" in beggar_says("play", "J-/--", "--explain").stdout


def test_a_loop_of_four_players_has_the_pieces_of_the_cycle_that_it_enters():
    four, two = beggar.play(FOUR_INTO_CASELLA, rules="knockout"), beggar.play(CASELLA)
    assert sorted(sorted(piece.forms) for piece in four.pieces) == sorted(sorted(p.forms) for p in two.pieces)


def test_the_trace_marks_where_the_cycle_begins():
    lines = beggar_says("play", CASELLA, "--trace").stdout.splitlines()
    assert "The cycle begins here" in lines[4] and lines[5].split()[0] == "5"
    assert [trick.pile for trick in beggar.play(CASELLA).trace] == [
        trick["pile"] for trick in report("play", CASELLA, "--trace")["trace"]
    ]


@pytest.mark.parametrize(("deal", "steps"), [(LONGEST_CYCLE, 12), (SHORTEST_CYCLE, 6)])
def test_the_plot_draws_each_card_until_it_comes_round(deal, steps, tmp_path):
    loop = reference.play(read_deal(deal))
    rows = rows_of(loop, explain(loop))
    assert rows[0] == rows[-1] != rows[1] and len(rows) == steps + 1
    beggar_says("play", deal, "--explain", "--plot", tmp_path / "loop.svg")
    assert (tmp_path / "loop.svg").read_text().count("<!-- A -->") == 4 * len(rows)


def test_loops_groups_the_cycles_that_differ_only_in_their_court_cards():
    twin = "----------JAA-KQ-KAQAQJ--J/-----------Q-J--------K-K-"
    found = report("loops", "--from", twin, "--from", LONGEST_CYCLE, "--from", CASELLA, "--rounds", 1)
    patterns = {game["family"]: game["pattern"] for game in found["games"]}
    first, second, other = (reference.play(read_deal(deal)) for deal in (twin, LONGEST_CYCLE, CASELLA))
    assert first.family != second.family
    assert patterns[first.family] == patterns[second.family] != patterns[other.family] == pattern_of(other)
    assert sum(group["cycles"] for group in found["groups"]) == len(patterns) > len(found["groups"])


@pytest.mark.parametrize(
    "arguments",
    [
        (
            "search",
            "--count",
            20_000,
            "--min-cards",
            900,
            "--rules",
            "knockout",
            "--players",
            3,
            "--deck",
            "camicia",
        ),
        ("search", "--exhaustive", "--deck", "--------JJJJ", "--min-tricks", 20),
        ("loops", "--seconds", 0.001, "--from", "--J-/J-", "--deck", "--------JJJJ"),
    ],
    ids=["search", "exhaustive", "loops"],
)
def test_a_report_and_each_line_of_a_file_give_the_command_that_repeats_them(arguments, tmp_path):
    first = report(*arguments, "--output", tmp_path / "finds")
    line = json.loads((tmp_path / "finds").read_text().splitlines()[-1])
    assert first["version"] == line["version"] == beggar.__version__
    assert report(*shlex.split(first["command"])[1:])["games"] == first["games"] != []
    assert line["deal"] in [game["deal"] for game in report(*shlex.split(line["command"])[1:])["games"]]


def test_an_exhaustive_search_in_python_needs_no_minimum_and_gives_the_longest():
    finds = beggar.search(exhaustive=True, deck="--------JJJJ")
    longest = report("search", "--exhaustive", "--deck", "--------JJJJ")["longest"]
    assert [(game.deal, game.cards) for game in finds.longest] == [(g["deal"], g["cards"]) for g in longest]
    assert len(longest) == 10 and finds.is_loop.sum() == len(finds.deals) == 38
