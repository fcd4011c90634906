"""A game that replays truly can still be no find, and `verify` must say so."""

import pytest

from beggar.game import reference
from beggar.game.rules import Setup
from beggar.game.seeds import deal_of
from beggar_client.study.export_check import false_in

GAME = reference.play(deal_of(Setup(), 7), seed=7).as_json()


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (GAME, None),
        (GAME | {"seed": "8"}, "it is not the deal of seed 8"),
        (GAME | {"rules": "shuffled"}, "no deal fixes a game under the rules shuffled"),
        (reference.play(("J---", "Q-")).as_json(), "it is not an even deal"),
    ],
)
def test_a_wrong_seed_shuffled_piles_and_uneven_hands_are_named(claim, cause):
    assert false_in(claim) == cause
