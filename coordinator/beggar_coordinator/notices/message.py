"""A notice's words. All waiting finds share one, so that a burst or an outage ends in no flood."""

import re
from typing import NamedTuple

from beggar.text import counted
from beggar_coordinator.reports import challenge_reports
from beggar_coordinator.reports.announcements import details, headline, replay_link
from beggar_coordinator.store import project
from beggar_coordinator.store.challenges import Stage, StoredChallenge
from beggar_coordinator.store.database import Store
from beggar_coordinator.store.finds import Kind, NotableFind

_IN_FULL = 3  # more would pass the 2,000 characters that some chat services allow
_BRACKETS = str.maketrans("<>[]", "()()")


class Notice(NamedTuple):
    title: str
    body: str


def _inert(text: str) -> str:
    """Text in which no chat service finds a link, or a mention such as @everyone or <!channel>."""
    return re.sub(r"(@|[.:](?=\S))", "\\1\N{ZERO WIDTH SPACE}", text).translate(_BRACKETS)


def compose(store: Store, untold: list[NotableFind]) -> Notice:
    """The most important find leads, and of equals the latest."""
    url, name = project.public_url(store), project.about(store).name
    ordered = sorted(untold, key=lambda find: (list(Kind).index(find.kind), -find.number))
    paragraphs = [
        "\n".join([f"{_inert(headline(find))}.", *details(find), f"{url}/{replay_link(find)}"])
        for find in ordered[:_IN_FULL]
    ]
    if more := len(ordered[_IN_FULL:]):
        paragraphs.append(f"And {counted(more, 'other find')}: {url}/feed.xml")
    return Notice(f"{name or 'Beggar'}: {_inert(headline(ordered[0]))}", "\n\n".join(paragraphs))


def of_challenge(store: Store, challenge: StoredChallenge, stage: Stage) -> Notice:
    url, name = project.public_url(store), project.about(store).name
    title = _inert(challenge_reports.headline(challenge, stage))
    told = map(_inert, challenge_reports.details(store, challenge, stage))
    body = "\n".join([title, *told, f"{url}/{challenge_reports.link(challenge)}"])
    return Notice(f"{name or 'Beggar'}: {title}", body)
