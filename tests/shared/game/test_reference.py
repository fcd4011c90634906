import pytest

from beggar.errors import InputError
from beggar.game import reference
from beggar.game.cards import read_deal
from beggar.game.records import RECORDS
from beggar.game.rules import UndecidedError
from support.known import CASELLA, ZANOTTO


def play(text, rules="classic"):
    return reference.play(read_deal(text), rules)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.finder)
def test_published_records(record):
    game = play(record.deal)
    assert (game.cards, game.tricks, game.is_loop) == (record.cards, record.tricks, False)


@pytest.mark.parametrize(
    ("deal", "lead_in", "cycle"), [(CASELLA, (34, 4), (440, 62)), (ZANOTTO, (0, 0), (546, 84))]
)
def test_published_loops(deal, lead_in, cycle):
    game = play(deal)
    assert game.winner is None
    assert (game.cycle_cards, game.cycle_tricks) == cycle
    assert (game.cards - game.cycle_cards, game.tricks - game.cycle_tricks) == lead_in


def test_a_last_card_that_is_a_court_card_can_win_the_pile():
    game = play("-Q-KJAA---KQ--K--JQ--J---Q/----AK-----A-------------J")
    assert (game.cards, game.tricks) == (86, 14)


@pytest.mark.parametrize(
    ("deal", "rules", "cards", "tricks", "winner"),
    [
        ("-/-", "classic", 2, 1, 2),
        ("J-/-", "classic", 2, 1, 1),  # the winner does not lead to an empty hand
        ("Q/--", "classic", 3, 1, 1),
        ("J/--/--", "knockout", 4, 1, 3),
        ("A-/-/--/K---", "knockout", 6, 1, 4),
    ],
)
def test_endings(deal, rules, cards, tricks, winner):
    game = play(deal, rules)
    assert (game.cards, game.tricks, game.winner) == (cards, tricks, winner)


def test_knockout_ends_on_the_last_card_and_names_a_family_by_the_hands_still_in():
    game = play(RECORDS[1].deal, "knockout")
    assert (game.cards, game.tricks) == (5789, 805)
    assert (play("J-/--/-", "knockout").family, play("-/J-/--", "knockout").family) == ("-J-/-/-", "--J-/-")


def test_family_is_the_start_of_the_last_trick_with_the_leader_first():
    assert play("---/J-").family == "--J-/-"


def test_a_loop_ends_at_its_first_repeat_and_is_named_by_its_least_position():
    table = reference.CardTable(read_deal(CASELLA))
    game, positions = play(CASELLA), []
    for _ in range(game.tricks):
        positions.append((table.leader, table.position()))
        table.play_trick()
    assert len(set(positions)) == game.tricks
    assert game.family == min("/".join(hands) for _, hands in positions[4:])


def test_a_game_past_the_limit_is_not_presumed_a_loop(monkeypatch):
    monkeypatch.setattr(reference, "MAX_TRICKS", 100)
    with pytest.raises(UndecidedError):
        play(RECORDS[0].deal)


def test_classic_is_for_two():
    with pytest.raises(InputError, match="knockout"):
        play("J/-/-")
