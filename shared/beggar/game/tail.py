"""How rare long games are: what thresholds, the count check and expected times are worked out from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, exp, log

LONG_GAME = 3000  # the cards from which a lone search shows a game, unless it is told otherwise
_FITTED_SHARE = 0.01  # the tail is geometric from about the top 1% on
_COUNTED_GAMES = 10_000  # a count this large is good to 1%
_LEAST_SCALE = 0.9888  # of the fitted one, as a tail may bend beyond any count: 203 cards for 205.3


def _fit_top(lengths: Mapping[int, int], most: float) -> tuple[int, float]:
    """Fit the longest games, `most` at most. Return how many those were, and their geometric scale."""
    games = cards_in_all = 0
    fitted = 0, 0.0
    for cards in sorted(lengths, reverse=True):
        games += lengths[cards]
        cards_in_all += lengths[cards] * cards
        if games > most:
            break
        if excess := cards_in_all / games - cards:
            fitted = games, 1 / log(1 + 1 / excess)
    return fitted


@dataclass(frozen=True)
class Tail:
    deals: int  # the size of the sample
    loops: int
    at_least: tuple[tuple[int, int], ...]  # (cards, finished games that long or longer), by rising cards
    scale: float  # past the last of those, games get e times rarer with every `scale` cards; 0 if unknown
    scale_error: float  # as a share of the scale

    @classmethod
    def fit(cls, deals: int, loops: int, lengths: Mapping[int, int]) -> "Tail":
        """`lengths` counts the sample's finished games by cards, from some least length on."""
        at_least, games = [], 0
        for cards in sorted(lengths, reverse=True):
            games += lengths[cards]
            if games >= _COUNTED_GAMES or cards == min(lengths):
                at_least.append((cards, games))
        rows = tuple(reversed(at_least)) or ((1, 0),)
        fitted, scale = _fit_top(lengths, deals * _FITTED_SHARE)
        _, deeper_scale = _fit_top(lengths, deals * _FITTED_SHARE / 10)
        if not (scale and deeper_scale):
            return cls(deals, loops, rows, 0.0, 1.0)
        # A tail that bends shows as two scales. The smaller expects less, which blames nobody.
        error = max(fitted**-0.5, abs(deeper_scale / scale - 1) / 3)
        return cls(deals, loops, rows, min(scale, deeper_scale), error)

    @property
    def counted_share(self) -> float:
        """The smallest share of deals, loops included, that is known by counting alone."""
        return (self.at_least[-1][1] + self.loops) / self.deals

    def share(self, cards: int) -> float:
        """The share of deals that loop or last at least this many cards; too low below the first row."""
        length, games = next((row for row in self.at_least if row[0] >= cards), self.at_least[-1])
        rarer = 1.0 if cards <= length else exp((length - cards) / self.scale) if self.scale else 0.0
        return (games * rarer + self.loops) / self.deals

    def least_share(self, cards: int) -> float:
        """As `share`, but as low as it may well be, given how far past the counted lengths this is."""
        return replace(self, scale=_LEAST_SCALE * self.scale).share(cards)

    def threshold(self, share: float) -> int:
        """A length that about this share of deals reach, and no fewer if the rows allow."""
        wanted = max(share * self.deals - self.loops, share * self.deals / 10)
        cards, games = next((row for row in reversed(self.at_least) if row[1] >= wanted), self.at_least[0])
        if cards == self.at_least[-1][0] and games > wanted:
            return cards + ceil(self.scale * log(games / wanted))
        return cards


STANDARD_TAIL = Tail(deals=2**32, loops=0, at_least=((1000, 42_138_606),), scale=205.3, scale_error=0.0002)
"""Classic rules and the standard deck, from seeds 0 to 2^32 - 1. `benchmarks/tail.py` measures it."""

# Below the tail: the share of 2,000,000 games (`beggar stats --seed 0`) that last at least each length.
_STANDARD_BODY = (
    (33, 1.0000),
    (42, 0.9983),
    (50, 0.9673),
    (60, 0.9352),
    (80, 0.8606),
    (100, 0.7858),
    (150, 0.6164),
    (250, 0.3785),
    (500, 0.1118),
)


def standard_share(cards: int) -> float:
    """The share of random standard deals that last at least this many cards, at any length."""
    tail_begins = STANDARD_TAIL.at_least[0][0]
    for (short, common), (long, rare) in pairwise(
        [*_STANDARD_BODY, (tail_begins, STANDARD_TAIL.share(tail_begins))]
    ):
        if cards < long:
            return float(common * (rare / common) ** (max(0, cards - short) / (long - short)))
    return max(STANDARD_TAIL.share(cards), 1e-300)
