from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from beggar.engine.exact import general
from beggar.engine.exact.dealing import as_text
from beggar.engine.families.family import best_of, even_deals, longer_relatives, walk
from beggar.errors import InputError
from beggar.game import trace
from beggar.game.cards import cut, read_deal
from beggar.game.records import WORLD_RECORD
from beggar.game.reference import play
from beggar.game.rules import KNOCKOUT, Setup
from support.known import CASELLA

RECORD = play(read_deal(WORLD_RECORD.deal), KNOCKOUT)


@cache
def rows_of(cards):
    return [card + row for card in set(cards) for row in rows_of(cards.replace(card, "", 1))] or [""]


@cache
def every_family(cards, players):
    families = defaultdict(list)
    for row in rows_of(cards):
        game = play(cut(row, players), KNOCKOUT)
        families[game.family].append(game)
    return [
        sorted(games, key=lambda game: (-game.cards, -game.tricks, game.deal)) for games in families.values()
    ]


def most_out_in_a_won_trick(game):
    players_in = [sum(map(bool, trick.hands)) for trick in trace.tricks(game)]
    return max((before - after for before, after in pairwise(players_in)), default=0)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("cards", ["----JJ", "-----JJQQ", "-----JQKA", "--------JJJJ"])
def test_a_whole_walk_gives_exactly_the_even_deals_that_playing_every_deal_does(cards, players):
    for games in every_family(cards, players):
        family = walk(games[-1])
        assert (family.even_deals, family.best, family.complete) == (len(games), games[0], True)
        assert even_deals(games[-1]) == (games, True)
        assert best_of(games[-1]) == games[0]


@pytest.mark.parametrize("players", [3, 4, 5])
def test_those_decks_have_loops_and_tricks_that_put_out_all_but_two_players(players):
    games = [game for games in every_family("-----JJQQ", players) for game in games]
    assert any(game.is_loop for game in games)
    assert max(map(most_out_in_a_won_trick, games)) == players - 2


def test_those_decks_have_a_cycle_in_which_four_players_stay_in():
    assert any(
        games[0].is_loop and games[0].family.count("/") == 3 for games in every_family("--------JJJJ", 4)
    )


@pytest.mark.parametrize(("players", "cards"), [(2, 8344), (3, 8391), (4, 8451)])
def test_the_record_leads_to_longer_games_for_more_players(players, cards):
    family = walk(RECORD, players=players)
    assert (family.best.cards, family.best.family, family.complete) == (cards, RECORD.family, True)
    assert family.best == play(family.best.deal, KNOCKOUT)
    assert Setup(KNOCKOUT, players).is_even(family.best.deal)


def test_a_walk_that_runs_out_of_budget_has_looked_at_the_deepest_part_and_repeats():
    family = walk(RECORD, 3_000_000, 6)
    assert (family.complete, family.budget, len(family.best.deal)) == (False, 3_000_000, 6)
    assert play(family.best.deal, KNOCKOUT).cards > RECORD.cards
    assert walk(RECORD, 3_000_000, 6) == family
    games, complete = even_deals(RECORD, 3_000_000, 6)
    assert (len(games), games[0], complete) == (family.even_deals, family.best, False)


def test_a_published_loop_can_be_dealt_to_four():
    loop = play(read_deal(CASELLA), KNOCKOUT)
    games, complete = even_deals(loop, players=4)
    assert read_deal("---AK--------/--J-------QA-/K------QQ-AA-/JJ---K---KQJ-") in [
        game.deal for game in games
    ]
    assert ({game.family for game in games}, complete) == ({loop.family}, True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_search_s_quick_walks_find_most_of_what_whole_ones_do(players):
    setup = Setup(KNOCKOUT, players)
    lengths = general.play_seeds(setup, 0, range(20_000))["cards"]
    found = missed = 0
    for seed in np.argsort(-lengths)[:20].tolist():
        game = general.game_of(setup, seed)
        (cards,), (row,) = longer_relatives(setup, 0, [seed], [game.cards], 0)
        if cards:
            relative = play(cut(as_text(row), players), KNOCKOUT)
            assert (relative.cards, relative.family) == (cards, game.family) and cards > game.cards
        found, missed = found + bool(cards), missed + (walk(game).best.cards > max(cards, game.cards))
    assert found >= 10 and missed <= 4  # these games are short, so some join late


@pytest.mark.parametrize(
    ("deal", "asked", "cause"),
    [
        ("J-/--/-Q", {"players": 2}, "too many for 2"),
        ("J-/--", {"players": 5}, "a card each"),
        ("J-/--", {"players": 9}, "2 to 8"),
        ("J-/--", {"budget": 0}, "budget"),
        ("J" * 150 + "/" + "-" * 150, {}, "at most 208"),
    ],
)
def test_a_walk_that_makes_no_sense_is_refused(deal, asked, cause):
    with pytest.raises(InputError, match=cause):
        walk(play(read_deal(deal), KNOCKOUT), **asked)
