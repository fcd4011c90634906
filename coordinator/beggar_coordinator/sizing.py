"""How large a unit should be, and what threshold it gets."""

from math import exp, sqrt

from beggar.game.cards import STANDARD
from beggar.game.rules import CLASSIC, Setup
from beggar.game.tail import Tail
from beggar_coordinator.store.volunteers import Pace

CANDIDATES = 1000  # in each unit, loops included
_GROWTH = 4
_FIRST_SECONDS = 2.0
_ALLOWED_DRIFT = 0.01  # the standard error that extrapolating may add to `expected`


def nominal_speed(setup: Setup) -> float:
    """Deals a second on one ordinary core, roughly: the guess for a machine that has returned nothing."""
    if setup.rules == CLASSIC and len(setup.deck.courts) <= len(STANDARD.courts) and setup.deck.size < 64:
        return 15e6
    return 5e5 * min(1.0, (STANDARD.size / setup.deck.size) ** 2)


def speed(setup: Setup, pace: Pace | None) -> float:
    return pace.deals / pace.seconds if pace else nominal_speed(setup)


def wanted_size(setup: Setup, pace: Pace | None, unit_seconds: float) -> int:
    first = nominal_speed(setup) * min(unit_seconds, _FIRST_SECONDS)
    return round(min(speed(setup, pace) * unit_seconds, max(first, _GROWTH * pace.largest if pace else 0)))


def is_growing(pace: Pace, unit_seconds: float) -> bool:
    return _GROWTH * pace.largest < pace.deals / pace.seconds * unit_seconds / 2


def is_backlog(pace: Pace | None, deals: int, seconds: float, age: float) -> bool:
    """Results made offline arrive in a burst, long after their lease, and say nothing of speed."""
    return pace is not None and _GROWTH * seconds < deals * pace.seconds / pace.deals < age / 2


def paced(pace: Pace | None, deals: int, seconds: float, unit_seconds: float) -> Pace:
    """Take one more credited unit into account. A night's sleep counts only as a slow unit."""
    seconds = min(max(seconds, 0.001), _GROWTH * unit_seconds)
    before = pace or Pace(0, 0, 0)
    return Pace(before.deals / 2 + deals, before.seconds / 2 + seconds, max(before.largest, deals))


def least_size(tail: Tail) -> int:
    """A smaller unit would have too few candidates to be checked by their count."""
    return round(CANDIDATES / tail.share(1))


def supported_size(setup: Setup, tail: Tail) -> int:
    """The largest unit whose candidates the sample predicts to about 1%."""
    counted = CANDIDATES / tail.counted_share
    # A small deck's tail ends, and loops that were met only a few times have a rate that is barely known.
    limit = min(setup.deck.distinct_deals // 1000, 2**62)
    if tail.loops:
        limit = min(limit, round(_ALLOWED_DRIFT * CANDIDATES * tail.deals / sqrt(tail.loops)))
    folds = min(_ALLOWED_DRIFT / tail.scale_error, 50.0) if tail.scale else 0.0
    return round(max(counted, min(counted * exp(folds), limit)))


def fit_unit(tail: Tail, size: int) -> tuple[int, int]:
    """The size and threshold. The size shrinks if a great many games share the threshold's length."""
    threshold = tail.threshold(CANDIDATES / size)
    return min(size, round(2 * CANDIDATES / tail.share(threshold))), threshold
