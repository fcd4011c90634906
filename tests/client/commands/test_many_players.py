"""`family` and `search --families` under `knockout`, and the games that the manual lists."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import beggar
from beggar.game.cards import read_deal
from beggar.game.records import WORLD_RECORD
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar_client.cli import main
from beggar_client.study.export_check import false_in

FOR_THREE = "-------QQ----K----/-----AJJKQ---A---/--Q---KJA----K-AJ"


def knockout(*arguments, players):
    return CliRunner().invoke(main, [*map(str, arguments), "--rules", "knockout", "--players", str(players)])


@pytest.mark.parametrize(
    "text", [WORLD_RECORD.deal, WORLD_RECORD.deal.replace("/", " "), FOR_THREE, FOR_THREE.replace("/", "")]
)
def test_a_deal_of_as_many_hands_or_fewer_leads_to_the_best_for_three(text):
    report = json.loads(knockout("family", text, "--json", players=3).stdout)
    assert (report["best"]["deal"], report["best"]["cards"], report["complete"]) == (FOR_THREE, 8391, True)
    assert (report["published"], report["budget"]) == ("Nessler 2022", 600_000_000)
    walked = beggar.family(text, rules="knockout", players=3)
    assert (walked.best.deal, walked.even_deals) == (FOR_THREE, report["even_deals"])


def test_a_walk_says_whose_game_it_runs_into_and_when_its_budget_ran_out():
    said = knockout("family", FOR_THREE, "--budget", "1e6", players=5).stdout
    assert "was not whole" in said and "--budget of 1,000,000 steps" in said
    assert "It runs into a classic game published by Nessler 2022." in said
    walked = beggar.family(FOR_THREE, rules="knockout", players=5, budget=1e6)
    assert (walked.complete, len(walked.deals), walked.deals[0]) == (
        False,
        walked.even_deals,
        walked.best.deal,
    )
    assert walked.best.deal in said


def test_too_many_hands_or_players_are_refused():
    assert "3 hands, but --players is 2" in knockout("family", FOR_THREE, players=2).stderr
    done = CliRunner().invoke(main, ["family", WORLD_RECORD.deal, "--players", "3"])
    assert (done.exit_code, "use --rules knockout" in done.stderr) == (2, True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_search_shows_longer_relatives_of_its_games(players):
    seeds = "--start", 0, "--count", 100_000, "--min-cards", 1900, "--device", "cpu"
    report = json.loads(knockout("search", "--families", *seeds, "--json", players=players).stdout)
    assert report["relatives"]
    for relative in report["relatives"]:
        own = beggar.play(beggar.deal(relative["relative_of"], players=players), rules="knockout")
        assert play(read_deal(relative["deal"]), "knockout").as_json().items() <= relative.items()
        assert (relative["family"], relative["players"]) == (own.family, players)
        assert relative["cards"] > own.cards


def test_an_earlier_export_may_name_a_knockout_family_by_its_deal_but_not_by_another():
    game = play(read_deal(FOR_THREE), "knockout").as_json()
    assert false_in(game) is false_in(game | {"family": FOR_THREE}) is None
    assert "family" in false_in(game | {"family": WORLD_RECORD.deal})
    classic = play(read_deal(WORLD_RECORD.deal)).as_json()
    assert "family" in false_in(classic | {"family": WORLD_RECORD.deal})


def test_the_table_of_findings_is_true():
    findings = (Path(__file__).parents[3] / "docs" / "findings.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d) \| ([\d,]+) \| `(\S+)` \| `(\S+)` \|$", findings, re.MULTILINE)
    assert [int(players) for players, *_ in rows] == list(range(2, 9))
    for players, cards, *deals in rows:
        longest, endless = (play(read_deal(deal), "knockout") for deal in deals)
        assert all(Setup("knockout", int(players)).is_even(game.deal) for game in (longest, endless))
        assert (f"{longest.cards:,}", longest.is_loop, endless.is_loop) == (cards, False, True)
