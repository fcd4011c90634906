from itertools import pairwise, permutations

import numpy as np
import pytest

from beggar.engine.exact.dealing import as_text
from beggar.engine.exact.study import Study
from beggar.game import trace
from beggar.game.cards import Deck
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of


def by_the_definitions(game):
    sizes = trace.hand_sizes(game)
    ahead = [row.index(max(row)) for row in sizes[1:] if row.count(max(row)) == 1]
    marks = [sizes[game.cards * mark // 100] for mark in (25, 50, 75)]
    comebacks = [row[game.winner - 1] < max(row) for row in marks]
    return game.cards, game.tricks, game.winner, sum(a != b for a, b in pairwise(ahead)), comebacks


@pytest.mark.parametrize(
    "setup",
    [
        Setup(),
        Setup("shuffled"),
        Setup("shuffled", deck=Deck.of("---JQ")),
        *(Setup("knockout", n) for n in (2, 3, 8)),
    ],
    ids=str,
)
def test_every_measure_agrees_with_the_reference_player(setup):
    study = Study(setup, 2**14 + 150, seed=7)
    last = study.batch(study.firsts()[-1])
    for number, (*measures, comebacks, _) in enumerate(last.records.tolist(), last.first):
        seed = study.seed_of(number)
        game = play(deal_of(setup, seed), setup.rules, shuffle_seed=seed)
        assert (*measures, list(comebacks)) == by_the_definitions(game)


def test_an_exhaustive_study_plays_each_deal_once():
    batch = Study(Setup(deck=Deck.of("---JJQA")), None).batch(0)
    assert sorted(map(as_text, batch.rows)) == sorted(set(map("".join, permutations("---JJQA"))))


def test_a_game_that_ends_on_the_limit_is_finished():
    free, limited = (Study(Setup(), 2000, limit=limit).batch(0) for limit in (10_000, 100))
    assert np.array_equal(limited.records["winner"] == 0, free.records["cards"] > 100)
    assert (free.records["cards"] == 100).any() and not limited.records["is_loop"].any()
