"""The sieve that passes every game, so that the general player counts them all."""

from collections.abc import Sequence

import numpy as np

from beggar.engine.sieves.interface import Opener, Sieve
from beggar.game.rules import RULE_SETS, Setup

PLAYS = "any deck, under any rules by which the deal fixes the game"


def fits(setup: Setup) -> bool:
    return setup.rules in RULE_SETS


def openers(setup: Setup, in_use: Sequence[str]) -> list[Opener]:
    return [lambda: Sieve("general engine", lambda _start, count, _threshold: np.arange(count), 2**16, 1)]
