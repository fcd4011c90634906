from random import Random

import pytest

from beggar.engine.search.choosing import best_searcher
from beggar.game.cards import CAMICIA, Deck
from beggar.game.rules import Setup
from beggar.game.tail import STANDARD_TAIL, Tail
from beggar_coordinator.kinds.random_deals import sampling, thresholds
from beggar_coordinator.store import campaigns
from support.known import SMALL
from support.project import Project


def real_over_expected(setup, tail, units):
    size, threshold = thresholds.fit_unit(tail, min(thresholds.supported_size(setup, tail), 10 * tail.deals))
    return len(best_searcher(setup).search(2**90, units * size, threshold)) / (
        units * size * tail.share(threshold)
    )


def test_the_standard_tail_that_ships_is_what_the_engine_finds():
    finds = best_searcher(Setup()).search(2**100, 40_000_000, 1400)
    for cards in (1400, 1700):
        found = sum(find.cards >= cards for find in finds)
        assert found / 40_000_000 == pytest.approx(STANDARD_TAIL.share(cards), rel=0.03)
    assert thresholds.supported_size(Setup(), STANDARD_TAIL) == 10**15


@pytest.mark.parametrize(
    "setup",
    [Setup(deck=CAMICIA), SMALL, Setup(deck=Deck((20, 4, 0, 0, 0))), Setup("knockout", 8)],
    ids=str,
)
def test_the_largest_unit_that_a_sample_supports_is_predicted_well(setup):
    sample, chance = campaigns.Sample(), Random(0)
    for _ in range(2):
        sample = sampling.grow_sample(setup, sample, chance)
    tail = Tail.fit(sample.deals, sample.loops, sample.lengths)
    assert 0.9 < real_over_expected(setup, tail, units=5) < 1.2


def test_a_small_decks_tail_is_counted_and_never_extrapolated():
    lengths = {cards: round(1e6 * 0.98**cards) for cards in range(200, 500)}
    tail = Tail.fit(10**8, 0, lengths)
    assert (
        thresholds.supported_size(SMALL, tail) <= tail.deals / 10 < thresholds.supported_size(Setup(), tail)
    )


def test_work_starts_small_and_the_sample_grows_only_as_machines_need():
    project = Project(Setup(deck=CAMICIA), unit_seconds=0.1)
    machine, first_sample = project.join(), campaigns.get(project.store, 1).sampled
    small = project.lease(machine)
    project.sample()
    assert small.count < 100_000 < project.lease(machine).count == 1_500_000
    assert first_sample < campaigns.get(project.store, 1).sampled < 50_000_000
