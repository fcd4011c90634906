import pytest

from beggar.engine.families.family import walk
from beggar.engine.search import selftest
from beggar.errors import BeggarError
from beggar.game.records import WORLD_RECORD
from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import Relative, seed_bytes
from beggar.work.random_deals.checking import prove_replayer
from beggar_coordinator.results import wire
from beggar_coordinator.results.replay import ReplayTask, replay
from support.known import SMALL
from support.peers import honest_result, searched, unit_for, walked

UNIT = unit_for()


@pytest.fixture(scope="module")
def result():
    return walked(searched(UNIT)).as_result()


def fault(result, **changes):
    return replay(UNIT, result.model_copy(update=changes)).fault[0]


def test_an_honest_result_gives_the_best_deal_of_each_family(result):
    verdict = replay(UNIT, result)
    assert (verdict.fault, verdict.searched, verdict.found) == (None, UNIT.count, dict(result.candidates))
    assert len({game.family for game in verdict.games}) == len(verdict.games) >= len(result.relatives) > 0
    assert all(walk(game).best == game for game in verdict.games)


def test_false_candidates(result):
    (offset, cards), *others = result.candidates
    assert fault(result, candidates=((offset, cards + 1), *others)) == "wrong_length"
    assert fault(result, candidates=((offset, 10), *others)) == "below_threshold"
    assert fault(result, candidates=((offset, cards), *result.candidates)) == "not_rising"
    assert fault(result, candidates=result.candidates[::-1]) == "not_rising"
    assert fault(result, count=result.candidates[-1][0]) == "outside_range"
    assert fault(result, count=UNIT.count + 1) == fault(result, start=seed_bytes(1)) == "wrong_range"
    assert fault(result, loops=((offset, cards),)) == "wrong_length"
    assert fault(result, candidates=((offset, 2**31),)) == "too_large"


def test_false_relatives(result):
    true = result.relatives[0]

    def relative(**changes):
        return fault(result, relatives=(Relative(**true.model_dump() | changes),))

    assert relative(cards=true.cards + 1) == "wrong_length"
    assert relative(deal=WORLD_RECORD.deal, cards=WORLD_RECORD.cards) == "wrong_relative"
    assert relative(deal="J-/--") == relative(deal="///") == relative(offset=UNIT.count) == "wrong_relative"


def test_a_relative_needs_no_candidate_but_its_seed_must_be_related_and_searched(result):
    best = result.relatives[0]
    alone = result.model_copy(update={"candidates": (), "relatives": (best,), "count": best.offset + 1})
    assert [game.cards for game in replay(UNIT, alone).games] == [best.cards]
    assert fault(alone, count=best.offset) == "wrong_relative"
    assert fault(alone, relatives=(best.model_copy(update={"offset": best.offset - 1}),)) == "wrong_relative"


def test_a_loop_is_never_a_very_long_game():
    unit = unit_for(deck=SMALL.deck.counts, count=2_000_000, threshold=1)
    loops = honest_result(unit.model_copy(update={"threshold": 600}))
    verdict = replay(unit, loops)
    assert (verdict.games, set(verdict.found.values()), len(verdict.loops) > 0) == ([], {None}, True)
    assert (
        "is a loop"
        in replay(unit, loops.model_copy(update={"candidates": loops.loops, "loops": ()})).fault[1]
    )


def test_games_that_cannot_be_listed_are_left_out_but_for_the_longest(result):
    (longest,) = replay(UNIT, result, least_listed=10**6).games
    assert longest.cards == max(game.cards for game in replay(UNIT, result).games)


def test_jobs_and_verdicts_cross_the_broker_unchanged(result):
    small = unit_for(deck=SMALL.deck.counts, count=2_000_000, threshold=400)
    for unit, sent in ((UNIT, result), (small, honest_result(small)), (small, result)):
        job = wire.unpack_task(wire.pack_task(ReplayTask(unit, encode(sent, Key()), 7)))
        assert wire.unpack_answer(wire.pack_answer(job.run())) == replay(unit, sent, 7)


def test_a_replayer_that_is_wrong_on_this_machine_gives_no_verdict(result, monkeypatch):
    monkeypatch.setitem(selftest.KNOWN_GAMES, 550, 1214)
    prove_replayer.cache_clear()
    with pytest.raises(BeggarError, match="self-test"):
        ReplayTask(UNIT, encode(result, Key()), 1).run()
