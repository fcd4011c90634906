"""Ranks, for every report: a volunteer's is one more than the number who have more credit.

Counting a large project's volunteers for every result would cost more than judging it,
so a large project's ranks may be a few seconds old.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from beggar.protocol.messages import ListedGame
from beggar_coordinator.store import challenges, tallies, volunteers
from beggar_coordinator.store.challenges import StoredChallenge
from beggar_coordinator.store.database import Store

LARGE = 500  # volunteers, with credit or still without
_KEPT_SECONDS = 5.0


@dataclass(frozen=True)
class Ranks:
    totals: list[float]  # of everyone with credit, rising
    read_at: float
    is_large: bool = False
    longest: dict[int, tuple[ListedGame, ...]] = field(default_factory=dict)  # by campaign, once asked for
    challenge: StoredChallenge | None = None  # the one that volunteers are told of
    challenge_ranks: dict[int, "Ranks"] = field(default_factory=dict)  # by challenge, once asked for

    def rank(self, credit: int) -> int:
        return 1 + len(self.totals) - bisect_right(self.totals, float(credit))


_latest: WeakKeyDictionary[Store, Ranks] = WeakKeyDictionary()


def current(store: Store, now: float) -> Ranks:
    ranks = _latest.get(store)
    if ranks is None or not ranks.is_large or abs(now - ranks.read_at) >= _KEPT_SECONDS:
        is_large, challenge = volunteers.count(store) >= LARGE, challenges.nearest(store, now)
        ranks = _latest[store] = Ranks(tallies.rising_totals(store), now, is_large, challenge=challenge)
    return ranks


def of_teams(store: Store, now: float) -> Ranks:
    return Ranks(tallies.rising_totals(store, "teams"), now)


def in_challenge(store: Store, kept: Ranks, challenge: int) -> Ranks:
    """Of its volunteers, and as old as `kept`."""
    if challenge not in kept.challenge_ranks:
        kept.challenge_ranks[challenge] = Ranks(challenges.rising_totals(store, challenge), kept.read_at)
    return kept.challenge_ranks[challenge]
