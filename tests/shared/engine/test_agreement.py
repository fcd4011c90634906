"""Every compiled player against the reference player."""

import os
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from beggar.engine.exact import general
from beggar.engine.exact.replayer import cards_if_related, fits, replay_seeds
from beggar.engine.families import family
from beggar.engine.jit import lanes
from beggar.engine.search.searcher import Find, searchers
from beggar.engine.sieves import knockout
from beggar.engine.sieves.vector import sieve
from beggar.game import reference
from beggar.game.cards import CAMICIA, STANDARD, Deck, read_deal
from beggar.game.records import RECORDS
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from support.known import CASELLA, LOOPY, SMALL, ZANOTTO
from support.processes import run_json

RANGES = [(0, 1), (12345, 1001), (2**32 - 333, 777), (2**64 - 5, 70), (2**128 - 515, 515), (2**128 - 1, 1)]


def decks(most_plain, most_of_a_rank):
    ranks = [st.integers(0, most_of_a_rank)] * 4
    return st.tuples(st.integers(0, most_plain), *ranks).map(Deck).filter(lambda deck: deck.size >= 2)


def assert_all_agree(setup, start, count):
    """Every engine in the table that fits, at every lane width, even those that this processor lacks."""
    with patch.object(lanes, "host_width", lambda: max(lanes.WIDTHS)):
        engines = searchers(setup)
    games = [reference.play(deal_of(setup, seed), setup.rules, seed) for seed in range(start, start + count)]
    outcomes = general.play_seeds(setup, start, np.arange(count)).tolist()
    assert outcomes == [(g.cards, g.tricks, g.winner or 0, g.cycle_cards, g.cycle_tricks) for g in games]
    assert [general.game_of(setup, game.seed) for game in games[:20]] == games[:20]
    replays = replay_seeds(setup, start, np.arange(count))
    assert list(zip(replays.cards, replays.is_loop, strict=True)) == [(g.cards, g.is_loop) for g in games]
    lengths = sorted(game.cards for game in games)
    for threshold in (0, lengths[count // 2], lengths[count * 9 // 10], lengths[-1], lengths[-1] + 1, 10**9):
        expected = [Find(g.seed, g.cards, g.is_loop) for g in games if g.is_loop or g.cards >= threshold]
        for engine in engines:
            assert engine.search(start, count, threshold) == expected, (engine.name, threshold)


@pytest.mark.parametrize(("start", "count"), RANGES)
def test_standard_deals_at_every_lane_width(start, count):
    assert_all_agree(Setup(), start, count)


@given(decks(50, 6), st.integers(0, 2**128 - 150))
@example(Deck((47, 4, 4, 4, 4)), 0)  # the largest that fits the lanes
@example(Deck((48, 4, 4, 4, 3)), 0)
@example(Deck((62, 0, 0, 0, 1)), 0)
@example(Deck((31, 8, 8, 8, 7)), 0)  # the most that the replayer's masks hold
@example(Deck((60, 1, 0, 0, 1)), 0)  # gaps longer than the replayer can see
@example(Deck((0, 4, 4, 4, 4)), 0)
@example(Deck((9, 0, 0, 0, 0)), 0)
@example(Deck((144, 16, 16, 16, 16)), 0)
@example(LOOPY.deck, 0)
def test_classic_on_random_decks(deck, start):
    assert_all_agree(Setup(deck=deck), start, 150)


@given(decks(50, 6), st.integers(2, 8), st.integers(0, 2**128 - 80))
@example(Deck((47, 4, 4, 4, 4)), 8, 0)  # the largest that fits the lanes
@example(Deck((48, 4, 4, 4, 4)), 3, 0)
@example(Deck((62, 0, 0, 0, 1)), 3, 0)
@example(Deck((0, 16, 16, 16, 15)), 2, 0)  # too many court cards for the vector engine
@example(Deck((9, 0, 0, 0, 0)), 4, 0)
@example(Deck((4, 1, 1, 1, 1)), 8, 0)
@example(Deck((36, 4, 4, 4, 4)), 3, 2**32 - 40)
@example(Deck((8, 2, 0, 0, 0)), 2, 0)
@settings(max_examples=80)
def test_knockout_on_random_decks_and_player_counts(deck, players, start):
    assume(deck.size >= players)
    assert_all_agree(Setup("knockout", players, deck), start, 80)


@pytest.mark.parametrize("deck", [STANDARD, Deck.of("------------JJJ")])
@pytest.mark.parametrize("players", [2, 3, 4, 8])
def test_knockout_through_many_refills(deck, players):
    setup, count = Setup("knockout", players, deck), 20_011
    outcomes = general.play_seeds(setup, 5, np.arange(count))
    loops, threshold = outcomes["winner"] == general.LOOP, int(np.median(outcomes["cards"])) * 2
    assert loops.any() == (deck != STANDARD)
    wanted = np.flatnonzero(loops | (outcomes["cards"] >= threshold)).tolist()
    for width in lanes.WIDTHS:
        assert knockout.sieve(setup, 5, count, threshold, width).tolist() == wanted
    assert [find.seed - 5 for find in searchers(setup)[0].search(5, count, threshold)] == wanted


@pytest.mark.parametrize("deal", [CASELLA, ZANOTTO, *(record.deal for record in RECORDS)])
@pytest.mark.parametrize("rules", ["classic", "knockout"])
def test_the_general_engine_on_published_deals(deal, rules):
    assert general.play_even_deal(read_deal(deal), rules) == reference.play(read_deal(deal), rules)


@pytest.mark.parametrize("width", lanes.WIDTHS)
@pytest.mark.parametrize(("setup", "threshold"), [(Setup(), 900), (Setup(deck=CAMICIA), 700), (SMALL, 250)])
def test_the_sieve_misses_nothing_in_a_million_deals_and_passes_little_else(setup, threshold, width):
    count = 2**20 + 77
    cards, loops = replay_seeds(setup, 5, np.arange(count))
    passed = sieve.sieve(setup.deck, 5, count, threshold, width)
    wanted = np.flatnonzero((cards >= threshold) | loops)
    assert np.isin(wanted, passed).all()
    assert len(set(passed)) == len(passed) < 3 * len(wanted)


@pytest.mark.parametrize("deck", [STANDARD, SMALL.deck, Deck((5, 2, 1, 0, 0)), Deck((31, 8, 8, 8, 7))])
def test_the_replayer_vouches_only_for_true_relatives_and_for_nearly_all_of_long_games(deck):
    setup = Setup(deck=deck)
    assert fits(setup)
    games = sorted((general.game_of(setup, seed) for seed in range(150)), key=lambda game: -game.cards)
    strangers = [(one, other) for one in games[-60:] for other in games[-60:]]
    kin = [(game, family.best_of(game)) for game in games[:40]]
    pairs = kin + strangers
    cards = cards_if_related(setup, 0, [one.seed for one, _ in pairs], [other.deal for _, other in pairs])
    for (one, other), counted in zip(pairs, cards, strict=True):
        assert not counted or (one.family, counted) == (other.family, other.cards)
    assert np.count_nonzero(cards[: len(kin)]) >= 36


def test_a_search_proves_loops_and_carries_on():
    finds = searchers(SMALL)[0].search(0, 3_000_000, 10**6)
    assert len(finds) > 3
    for seed, cards, is_loop in finds:
        game = reference.play(deal_of(SMALL, seed))
        assert (is_loop, game.is_loop, game.cards) == (True, True, cards)


def test_mean_lengths(full):
    deals = 10**8 if full else 2 * 10**6
    cards = sum(
        int(replay_seeds(Setup(), start, np.arange(10**6)).cards.sum()) for start in range(0, deals, 10**6)
    )
    print(f"mean of {deals:,} seeds: {cards / deals:.3f} cards")
    assert cards / deals == pytest.approx(254.7, abs=0.1 if full else 0.5)
    for players, mean in ((3, 325), (4, 360)):
        outcomes = general.play_seeds(Setup("knockout", players), 0, np.arange(100_000))
        assert outcomes["cards"].mean() == pytest.approx(mean, abs=4)


def test_the_fastest_engine_that_fits_comes_first():
    assert searchers(SMALL)[0].name == f"vector engine, {lanes.host_width()} lanes"
    assert searchers(Setup("knockout", 2))[0].name == f"vector engine, {lanes.host_width()} lanes"
    assert searchers(Setup("knockout", 5))[0].name == f"knockout engine, {lanes.host_width()} lanes"
    large = Deck((72, 8, 8, 8, 8))
    assert not knockout.fits(Setup("knockout", 5, large))
    assert [engine.name for engine in searchers(Setup(deck=large))] == ["general engine"]


def test_a_processor_with_no_byte_shuffle_finds_the_same_and_needs_no_cache(tmp_path):
    (tmp_path / "file").touch()
    plain = {
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CPU_FEATURES": "",
        "BEGGAR_CACHE": str(tmp_path / "file" / "x"),
    }
    search = "search", "--start", 0, "--count", 10**5, "--min-cards", 1500
    report = run_json(*search, env=os.environ | plain)
    assert report["engine"] == "vector engine, 16 lanes"
    assert report["games"] == run_json(*search)["games"] != []
