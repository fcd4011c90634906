"""The sizes that a unit of random deals may have, and the threshold that goes with each."""

from math import exp, pow, sqrt

from beggar.game.cards import STANDARD
from beggar.game.rules import CLASSIC, Setup
from beggar.game.tail import Tail
from beggar.protocol.messages import MAX_REPLAY_CARDS
from beggar_coordinator.kinds.kind import CANDIDATES

_ALLOWED_DRIFT = 0.01  # the standard error that extrapolating may add to `expected`
_ORDINARY_SIZE = 10**10  # larger units have more candidates...
_LARGEST_SIZE = 10**15  # ...and this one's 6,800 leave room in a result for a tail that is too low


def nominal_speed(setup: Setup) -> float:
    """Deals a second on one ordinary core, roughly."""
    if setup.rules == CLASSIC and len(setup.deck.courts) <= len(STANDARD.courts) and setup.deck.size < 64:
        return 15e6
    return 5e5 * min(1.0, (STANDARD.size / setup.deck.size) ** 2)


def least_size(tail: Tail) -> int:
    """A smaller unit would have too few candidates to be checked by their count."""
    return round(CANDIDATES / tail.share(1))


def supported_size(setup: Setup, tail: Tail) -> int:
    """The largest unit whose candidates the sample predicts to about 1%."""
    counted = CANDIDATES / tail.counted_share
    # A small deck's tail ends, and loops that were met only a few times have a rate that is barely known.
    limit = min(setup.deck.distinct_deals // 1000, _LARGEST_SIZE)
    if tail.loops:
        limit = min(limit, round(_ALLOWED_DRIFT * CANDIDATES * tail.deals / sqrt(tail.loops)))
    folds = min(_ALLOWED_DRIFT / tail.scale_error, 50.0) if tail.scale else 0.0
    return round(max(counted, min(counted * exp(folds), limit)))


def _candidates(size: int) -> float:
    """Far out on the tail their number is in doubt, so it takes more to tell a whole search from half of one.

    They also give an audit more to find.
    """
    return CANDIDATES * pow(max(1.0, size / _ORDINARY_SIZE), 1 / 6)


def threshold_for(tail: Tail, size: int) -> int:
    usual = tail.threshold(CANDIDATES / size)
    most = max(CANDIDATES, MAX_REPLAY_CARDS / (2 * usual))  # a large deck's games are long
    return tail.threshold(min(_candidates(size), most) / size)


def fit_unit(tail: Tail, size: int) -> tuple[int, int]:
    """The size and threshold. The size shrinks if a great many games share the threshold's length."""
    threshold = threshold_for(tail, size)
    return min(size, round((_candidates(size) + CANDIDATES) / tail.share(threshold))), threshold
