"""Volunteers and teams in order of credit."""

import time
from bisect import bisect_right
from collections import Counter

from beggar.protocol.messages import ListedTeam, ListedVolunteer
from beggar_coordinator.store import volunteers
from beggar_coordinator.store.database import Store

_LISTED = 50
_TIME_SHARE = 0.02  # of the store's thread, however many volunteers there are


class Ranking:
    def __init__(self, store: Store) -> None:
        self._credits: Counter[str] = Counter()
        team_credits: Counter[str] = Counter()
        profiles = {}
        for volunteer, name, team, deals in volunteers.every_credit(store):
            self._credits[volunteer] += deals
            team_credits[team] += deals
            profiles[volunteer] = name, team
        del team_credits[""]
        members = Counter(team for _, team in profiles.values())
        self._rising = sorted(self._credits.values())
        self.size = len(self._rising)
        self.volunteers = tuple(
            ListedVolunteer(
                volunteer=each, name=profiles[each][0], team=profiles[each][1], credit=str(credit)
            )
            for each, credit in self._credits.most_common(_LISTED)
        )
        self.teams = tuple(
            ListedTeam(team=team, members=members[team], credit=str(credit))
            for team, credit in team_credits.most_common(_LISTED)
        )

    def rank(self, volunteer: str, credit: int) -> int:
        """From 1. `credit` may be newer than the ranking."""
        return 1 + self.size - bisect_right(self._rising, credit) - (self._credits[volunteer] > credit)


class RankingCache:
    def __init__(self) -> None:
        self._ranking: Ranking | None = None
        self._stale_at = 0.0

    def get(self, store: Store) -> Ranking:
        began = time.monotonic()
        if self._ranking is None or began >= self._stale_at:
            self._ranking = Ranking(store)
            self._stale_at = began + (time.monotonic() - began) / _TIME_SHARE
        return self._ranking
