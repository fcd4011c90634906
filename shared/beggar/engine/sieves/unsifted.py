"""The sieve that passes every game, so that the general player counts them all."""

import numpy as np

from beggar.engine.exact.dealing import Numbers
from beggar.engine.sieves.interface import Opener, Sieve
from beggar.game.rules import RULE_SETS, Setup

PLAYS = "any deck, under any rules by which the deal fixes the game"


def fits(setup: Setup) -> bool:
    return setup.rules in RULE_SETS


def _every_offset(_start: int, count: int, _threshold: int) -> Numbers:
    return np.arange(count)


def openers(setup: Setup) -> list[Opener]:
    return [lambda: Sieve("general engine", _every_offset, 2**16, 1)]
