import pytest

from beggar.game.cards import CAMICIA, Deck, read_deal
from beggar.game.records import (
    LOOPS,
    OTHER_LONG_GAMES,
    PUBLISHED,
    WORLD_RECORD,
    publication_text,
    publisher_of,
    publisher_of_deal,
    solution_of,
)
from beggar.game.reference import play
from beggar.game.rules import Setup


@pytest.mark.parametrize("record", OTHER_LONG_GAMES + LOOPS, ids=lambda record: record.deal)
def test_a_published_game_plays_as_listed_and_names_its_finder(record):
    game = play(read_deal(record.deal))
    assert (game.cards, game.tricks, game.is_loop) == (record.cards, record.tricks, record in LOOPS)
    assert Setup(deck=Deck.of(record.deal)).is_even(game.deal)
    assert publisher_of(game) == record.finder


def test_camicia_is_solved_with_nine_distinct_cycles():
    solution = solution_of(Setup(deck=CAMICIA))
    games = {game.family: game for game in (play(read_deal(loop.deal)) for loop in solution.cycles)}
    assert sorted((game.cycle_cards, game.cycle_tricks) for game in games.values()) == [
        (156, 20),
        (188, 36),
        *[(232, 33)] * 4,
        *[(233, 33)] * 2,
        (546, 84),
    ]
    assert "N1k06 2026 played all 193,584,473,082,000 deals" in str(solution)


def test_other_setups_are_open_and_other_games_unpublished():
    assert solution_of(Setup()) is solution_of(Setup("knockout", deck=CAMICIA)) is None
    assert publisher_of(play(read_deal(WORLD_RECORD.deal), "shuffled")) is None
    assert publisher_of(play(read_deal(WORLD_RECORD.deal[::-1]))) is None


@pytest.mark.parametrize("record", PUBLISHED, ids=lambda record: record.finder)
def test_a_published_game_has_the_same_family_under_knockout(record):
    assert play(read_deal(record.deal), "knockout").family == play(read_deal(record.deal)).family


@pytest.mark.parametrize(
    ("deal", "text"),
    [
        ("-------QQ----K----/-----AJJKQ---A---/--Q---KJA----K-AJ", "game published by Nessler 2022."),
        ("QJK-----------A--A/--AKQ---Q----QK--/A-J-KJ-J---------", "loop published by Long 2026."),
    ],
)
def test_a_game_of_many_players_that_runs_into_a_published_one_says_whose(deal, text):
    assert publication_text(play(read_deal(deal), "knockout")) == f"It runs into a classic {text}"
    assert publisher_of_deal(deal, "knockout") in text
