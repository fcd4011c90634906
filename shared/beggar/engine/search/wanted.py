"""Which games a lone search keeps: by cards, which the sieves count, or by tricks, which they do not."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from beggar.engine.exact import general
from beggar.engine.search.searcher import SieveSearcher

_LONGER_THAN_ANY_GAME = 2**62  # and it fits a kernel's integers


@dataclass(frozen=True)
class Wanted:
    """Every loop, and every game with at least this many cards and this many tricks."""

    cards: int = 0
    tricks: int = 0

    @property
    def threshold(self) -> int:
        """The fewest cards that such a game can have, which is what a sieve is asked for.

        Every trick but the last holds a court card and at least one card paid for it.
        """
        return min(max(self.cards, 2 * self.tricks - 1, 0), _LONGER_THAN_ANY_GAME)

    def among(self, outcomes: general.Outcomes) -> NDArray[np.bool_]:
        is_long = (outcomes["cards"] >= self.cards) & (outcomes["tricks"] >= self.tricks)
        return np.asarray(is_long | (outcomes["winner"] == general.LOOP))

    def narrow(self, searcher: SieveSearcher) -> SieveSearcher:
        """The same engine, which drops games of too few tricks on its own threads."""
        return replace(searcher, least_tricks=min(self.tricks, _LONGER_THAN_ANY_GAME))
