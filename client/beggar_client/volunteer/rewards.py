"""A volunteer's badges, and the project's challenge: what is new of each, and how it is put in words."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from beggar.protocol.messages import ListedChallenge, ListedPlace
from beggar.text import short_number, short_time
from beggar_client.volunteer.home import Memory, save_change

log = logging.getLogger(__name__)
_MOST_BADGES = 200  # so that no coordinator can fill the disk


def place_in(own: ListedChallenge | ListedPlace) -> str:
    if not own.rank:
        return "You have no credit in it"
    return f"Your rank is {own.rank:,}, with {short_number(int(own.credit))} credit"


def _news_of(challenge: ListedChallenge, now: float) -> tuple[str, str]:
    """A headline, which changes only as it begins and ends, and the details."""
    if now < challenge.start:
        return "A challenge is coming", f"It starts in {short_time(challenge.start - now)}"
    if now < challenge.end:
        return "A challenge is on", f"It ends in {short_time(challenge.end - now)}"
    return "A challenge has ended", place_in(challenge)


class Rewards:
    def __init__(self, home: Path) -> None:
        self.pin = ""  # the project's
        self.new_badges: list[str] = []  # those announced since this client started
        self.challenge: ListedChallenge | None = None  # with the volunteer's own credit and rank
        self._home = home
        self._badges: set[str] = set()
        self._told_of: tuple[int, str] | None = None

    def note(self, badges: Sequence[str], challenge: ListedChallenge | None, project_url: str) -> None:
        if not self._badges.issuperset(badges):
            self._badges = set(badges)
            self._announce(badges)
        self.challenge = challenge
        if challenge:
            headline, details = _news_of(challenge, time.time())
            if self._told_of != (challenge.id, headline):
                self._told_of = challenge.id, headline
                page = f"{project_url}/?view=challenge&id={challenge.id}"
                log.info("%s: %s. %s. See %s", headline, challenge.title, details, page)

    def _announce(self, badges: Sequence[str]) -> None:
        """The home remembers which were announced, for later runs and for clients that share it."""
        new = list(badges)

        def mark(memory: Memory) -> None:
            told = memory.badges.get(self.pin, [])
            new[:] = [name for name in badges if name not in told]
            memory.badges[self.pin] = (told + new)[-_MOST_BADGES:]

        save_change(self._home, mark)
        for name in new:
            if name not in self.new_badges and len(self.new_badges) < _MOST_BADGES:
                self.new_badges.append(name)
                log.info("You earned a badge: %s.", name)
