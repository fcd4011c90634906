"""How many games a unit must be expected to hold, where the tail is only an extrapolation.

At first it is the fewest that the tail may well give. Results then bear out more, up to what it predicts:
a game cannot be made up, so a count can be too low by cheating, but too high only by luck.
"""

from beggar.game.tail import Tail
from beggar_coordinator.kinds.kind import CANDIDATES
from beggar_coordinator.store import campaigns
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.units import Lease

_BAND = 200  # cards; thresholds this close learn from each other
# How far one result draws the figure toward its own. A few who skip seeds can then hardly lower it.
_PULL_UP, _PULL_DOWN = 0.1, 0.02


def share(store: Store, campaign: int, tail: Tail, threshold: int) -> float:
    """The share of deals that an honest search can be relied on to find at this threshold."""
    borne_out = campaigns.borne_out(store, campaign, threshold - threshold % _BAND)
    return max(tail.least_share(threshold), borne_out * tail.share(threshold))


def learn(store: Store, tail: Tail, unit: Lease, searched: int, found: int) -> None:
    """From a credited result. A part is left out, as its sender could choose to stop while ahead."""
    predicted = tail.share(unit.threshold)
    if searched == unit.count and searched * predicted >= CANDIDATES / 2:
        before, now = share(store, unit.campaign, tail, unit.threshold), found / searched
        after = before + (now - before) * (_PULL_UP if now > before else _PULL_DOWN)
        band = unit.threshold - unit.threshold % _BAND
        campaigns.set_borne_out(store, unit.campaign, band, min(1.0, after / predicted))
