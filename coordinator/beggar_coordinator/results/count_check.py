"""Whether a result has about as many candidates as a real search would. docs/trust.md gives the odds."""

from math import sqrt

_TOLERATED_SHARE = 0.92
_SHORTFALL_LIMIT = 300
_DEVIATIONS = 5


def check_count(shortfall: float, expected: float, found: int, worth: float = 1.0) -> tuple[float, bool]:
    """Return the volunteer's new shortfall, and whether the result passes.

    `worth` is that of each candidate, in its unit's own, or cheap ones could make up for skipping dear ones.
    """
    lacking = _TOLERATED_SHARE * expected - found
    shortfall = max(0.0, shortfall + worth * lacking)
    # The square root of a count has a standard deviation of a half, even if the count is small.
    deviations = 2 * (sqrt(_TOLERATED_SHARE * expected) - sqrt(found + 1))
    passes = shortfall <= _SHORTFALL_LIMIT and deviations <= _DEVIATIONS
    return min(shortfall, _SHORTFALL_LIMIT), passes  # capped, so that honest work passes again at once
