from urllib.parse import urlencode

import pytest

from beggar.errors import InputError
from beggar.game.cards import CAMICIA, read_deal
from beggar.game.notation import Hints
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.protocol.submitting import read_submission

DEAL = WORLD_RECORD.deal
SETUPS = [Setup(deck=CAMICIA), Setup(), Setup("knockout", 2), Setup("knockout", 3)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DEAL[3:], "standard: 3 plain cards are missing; hand 1 is short, with 23 of 26"),
        (DEAL[3:].replace("/", ""), "standard: 3 plain cards are missing; the deal is short, with 49 of 52"),
        (f"Mine: {DEAL[3:]}", "hand 1 is short, with 23 of 26"),
        ("J-/--", "no campaign plays classic for 2 with a deck of 4 cards"),
    ],
)
def test_a_short_deal_is_compared_with_the_nearest_campaigns_deck(text, cause):
    with pytest.raises(InputError, match=cause):
        read_submission(text, SETUPS, Hints())


@pytest.mark.parametrize("rules", ["classic", "knockout"])
def test_a_replay_link_gives_its_deal_and_its_rules(rules):
    link = "http://127.0.0.1:8000/?" + urlencode({"view": "game", "rules": rules, "deal": DEAL})
    assert read_submission(link, SETUPS, Hints()) == (Setup(rules), read_deal(DEAL))


def test_a_project_that_takes_no_deals_says_so():
    with pytest.raises(InputError, match="no campaign takes submitted deals"):
        read_submission(DEAL, [], Hints())
