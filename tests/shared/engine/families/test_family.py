from collections import defaultdict
from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from beggar.engine.exact import general
from beggar.engine.exact.dealing import as_debts, as_text
from beggar.engine.families.classic import survey_cycles
from beggar.engine.families.family import best_of, even_deals, longer_relatives, walk
from beggar.errors import InputError
from beggar.game.cards import Deck, cut, read_deal, write_deal
from beggar.game.records import RECORDS
from beggar.game.reference import play
from beggar.game.rules import Setup
from support.known import CASELLA, ZANOTTO

MANN_AND_WU, ANDERSON = RECORDS[3], RECORDS[5]


def test_mann_and_wu_lead_to_anderson():
    family = walk(play(read_deal(MANN_AND_WU.deal)))
    assert (write_deal(family.best.deal), family.best.cards, family.complete) == (ANDERSON.deal, 7225, True)


@pytest.mark.parametrize(("deal", "count"), [(CASELLA, 30), (ZANOTTO, 90)])
def test_the_families_of_published_loops(deal, count):
    game = play(read_deal(deal))
    family = walk(game)
    assert (family.even_deals, family.best.family, family.best.is_loop) == (count, game.family, True)
    games, complete = even_deals(game)
    assert (len({each.deal for each in games}), complete) == (count, True)
    assert {each.family for each in games} == {game.family}


@cache
def families_by_forward_play(cards):
    families = defaultdict(list)
    for row in map("".join, sorted(set(permutations(cards)))):
        for size in range(1, len(row)):
            game = play((row[:size], row[size:]))
            families[game.family].append(game)
    return list(families.values())


@pytest.mark.parametrize("cards", ["----JJ", "-----JJQ", "----JJQQ", "-----JQKA", "------JJK"])
def test_no_position_of_a_tiny_deck_is_missed_or_invented(cards):
    for games in families_by_forward_play(cards):
        even = [game for game in games if cut("".join(game.deal), 2) == game.deal]
        even.sort(key=lambda game: (-game.cards, -game.tricks, game.deal))
        best = even[0] if even else None
        family = walk(games[0])
        assert (family.positions, family.even_deals, family.best) == (len(games), len(even), best)
        assert even_deals(games[0]) == (even, True)
        assert best_of(games[0]) == (best or games[0])
        if games[0].is_loop:
            leading, other = read_deal(games[0].family)
            padded = as_debts(leading + other + "JJ")[None]
            unevenness = min(abs(len(game.deal[0]) - (len(cards) + 1) // 2) for game in games)
            survey = survey_cycles(padded, np.array([len(leading)]), np.array([len(cards)]), 10**6)
            assert survey.tolist() == [[len(games), len(even), unevenness]]


@given(st.permutations("-" * 36 + "JQKA" * 4), st.integers(1, 51))
def test_whatever_the_walk_reaches_plays_forward_into_the_same_family(row, size):
    game = play(("".join(row[:size]), "".join(row[size:])))
    for limit in (3, 50, 1000, 10**7):  # a walk cut short ends on other predecessors
        family = walk(game, limit)
        if family.best:
            assert family.best == play(family.best.deal)
            assert family.best.family == game.family
    assert size != 26 or family.best.cards >= game.cards


@pytest.mark.parametrize("deck", [(36, 4, 4, 4, 4), (19, 2, 2, 2, 2), (48, 5, 1, 0, 1)])
def test_walks_that_want_only_the_best_agree_with_whole_ones(deck):
    setup = Setup(deck=Deck(deck))
    outcomes = general.play_seeds(setup, 0, range(20_000))
    seeds = np.argsort(-outcomes["cards"] * (outcomes["winner"] != general.LOOP))[:150]
    games = [general.game_of(setup, seed) for seed in seeds.tolist()]
    bests = [walk(game).best for game in games]
    assert list(map(best_of, games)) == bests

    to_beat = games[50].cards
    cards, rows = longer_relatives(setup, 0, seeds, outcomes["cards"][seeds], to_beat)
    found = [general.play_even_deal(cut(as_text(row), 2), "classic") for row in rows[cards > 0]]
    related = [game for game, length in zip(games, cards, strict=True) if length]
    assert [each.cards for each in found] == cards[cards > 0].tolist()
    for relative, game in zip(found, related, strict=True):
        assert relative.family == game.family and relative.cards > max(game.cards, to_beat)
    longer = {best for best, game in zip(bests, games, strict=True) if best.cards > max(game.cards, to_beat)}
    assert len(longer & set(found)) > 0.8 * len(longer) > 30  # these games are short, so some join late


def test_a_walk_cut_short_says_so_and_keeps_the_game_it_was_given():
    game = play(read_deal(MANN_AND_WU.deal))
    family = walk(game, budget=100)
    assert (family.complete, family.positions, family.best) == (False, 100, game)
    games, complete = even_deals(game, budget=100)
    assert (games[0], complete) == (game, False)


def test_shuffled_games_have_no_families():
    with pytest.raises(InputError, match="no families"):
        walk(play(("J-", "--"), "shuffled"))
