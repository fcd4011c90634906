from dataclasses import replace

import pytest

from beggar.engine.search import choosing, selftest
from beggar.engine.search.searcher import searchers
from beggar.errors import BeggarError
from beggar.game.reference import play
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from support.known import SMALL


def test_the_known_answer_is_the_reference_players():
    games = (play(deal_of(Setup(), selftest.START + offset)) for offset in range(selftest.COUNT))
    long_games = {
        offset: game.cards for offset, game in enumerate(games) if game.cards >= selftest.KNOWN_THRESHOLD
    }
    assert long_games == selftest.KNOWN_GAMES


def forgetful(searcher):
    return replace(searcher, name="forgetful engine", sieve=lambda *range_: searcher.sieve(*range_)[::2])


@pytest.mark.parametrize("setup", [Setup(), SMALL, Setup("knockout", 3)])
def test_a_wrong_or_broken_engine_gives_way_with_a_warning(setup, caplog):
    fast, *_, slow = searchers(setup)
    broken = replace(fast, name="broken engine", sieve=lambda *_: 1 / 0)
    assert choosing.first_correct(setup, [forgetful(fast), broken, slow]) is slow
    assert "forgetful engine gave a wrong answer" in caplog.text
    assert "broken engine failed" in caplog.text
    assert choosing.first_correct(setup, [fast, slow]) is fast


def test_with_no_correct_engine_nothing_is_searched():
    with pytest.raises(BeggarError, match="self-test"):
        choosing.first_correct(Setup(), [forgetful(searchers(Setup())[0])])
