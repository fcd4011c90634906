from dataclasses import replace
from math import exp

import pytest

from beggar.engine.exact import general
from beggar.engine.families import family
from beggar.engine.search.choosing import best_searcher
from beggar.game.cards import write_deal
from beggar.game.rules import Setup
from beggar.protocol.messages import MAX_RELATIVES
from beggar.work.random_deals import relatives
from beggar.work.random_deals.relatives import FamilyWalker
from beggar.work.random_deals.walk_threshold import WALK_SHARE, next_threshold
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_coordinator.results.replay import replay
from support.known import SMALL
from support.peers import searched, unit_for

START, SLICE = 2**100, 500_000


@pytest.fixture
def searcher(monkeypatch):
    """Its walk's threshold stays at 1,900 cards, whatever the clock says."""
    engine = replace(best_searcher(Setup()), name="steady")
    monkeypatch.setitem(relatives._thresholds, engine, 1900)
    monkeypatch.setattr(relatives, "next_threshold", lambda threshold, *_: threshold)
    return engine


def best_by_whole_walks(count, least):
    games = [
        general.game_of(Setup(), find.seed) for find in best_searcher(Setup()).search(START, count, least)
    ]
    bests = [(family.walk(game).best, game) for game in games]
    longer = [
        (best.cards, write_deal(best.deal), game.seed - START)
        for best, game in bests
        if best.cards > game.cards
    ]
    return set(sorted(longer)[-MAX_RELATIVES:])


def as_set(found):
    return {(each.cards, each.deal, each.offset) for each in found}


@pytest.mark.parametrize("threshold", [2300, 1500])
def test_slices_in_any_order_give_the_same_finds_and_the_best_relatives(searcher, threshold):
    walker = FamilyWalker(Setup(), START)
    for first in (START + SLICE, START):
        assert walker.search(searcher, first, SLICE, threshold) == searcher.search(first, SLICE, threshold)
    assert as_set(walker.relatives(SLICE)) == best_by_whole_walks(SLICE, 1900)
    walker.search(searcher, START + 2 * SLICE, SLICE, threshold)
    assert as_set(walker.relatives(3 * SLICE)) == best_by_whole_walks(3 * SLICE, 1900) != set()


def test_a_few_loops_are_walked_and_rank_before_longer_games():
    unit = unit_for(deck=SMALL.deck.counts, count=20_000_000, threshold=380)
    finds, walker = searched(unit).progress.finds, FamilyWalker(SMALL, unit.first_seed)
    walker.walk(finds)
    best = walker.relatives(unit.count)
    loops = [offset for offset, _, is_loop in finds if is_loop]
    assert len(loops) > 4 and best[0].offset in loops[:4] and best[0].cards < best[-1].cards
    assert len({each.deal for each in best}) == len(best)
    assert replay(unit, HeldUnit(unit, Progress(unit.count, finds, best)).as_result()).fault is None


@pytest.mark.parametrize(("scale", "start"), [(205, 3900), (205, 1000), (30, 600)])
def test_the_threshold_settles_where_walks_take_their_share(scale, start):
    def walk_seconds(threshold):
        return 40 * exp(-threshold / scale)

    threshold = start
    for _ in range(80):
        threshold = next_threshold(threshold, 0.1, walk_seconds(threshold))
    assert walk_seconds(threshold) / 0.1 == pytest.approx(WALK_SHARE, rel=0.01)


def test_a_machine_that_sleeps_in_a_slice_keeps_a_sound_threshold():
    assert 2000 < next_threshold(2100, 36_000, 0.002) < 2100 < next_threshold(2100, 0.1, 36_000) < 3500
