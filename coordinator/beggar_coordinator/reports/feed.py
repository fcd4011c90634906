"""The Atom feed (RFC 4287): news, challenges, new bests and new loops."""

import uuid
from collections.abc import Iterator
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from beggar_coordinator.reports import challenge_reports
from beggar_coordinator.reports.announcements import details, headline, replay_link
from beggar_coordinator.reports.formats import iso_time, xml_text
from beggar_coordinator.store import campaigns, challenges, finds, news, project
from beggar_coordinator.store.challenges import Stage
from beggar_coordinator.store.database import Store

FILE, MEDIA_TYPE = "feed.xml", "application/atom+xml"
_OF_EACH = 50  # of news, of challenges and of each kind of find, so that a run of loops pushes out no record


class _Entry(NamedTuple):
    time: float
    number: int
    category: str
    title: str
    text: str
    link: str


def _challenge_entries(store: Store, now: float) -> Iterator[_Entry]:
    """One for each stage that a challenge has reached, less those that were past when it was added."""
    for each in challenges.every(store)[:_OF_EACH]:
        bounds = (0, each.start), (each.start, each.end), (each.end, inf)
        for stage, (since, until) in zip(Stage, bounds, strict=True):
            if each.created < until and stage <= challenges.stage(store, each, now):
                title, link = challenge_reports.headline(each, stage), challenge_reports.link(each)
                text = "\n".join(challenge_reports.details(store, each, stage))
                yield _Entry(max(since, each.created), each.id, "challenge", title, text, link)


def _entries(store: Store, now: float) -> Iterator[_Entry]:
    yield from _challenge_entries(store, now)
    for item in news.latest(store, _OF_EACH):
        yield _Entry(item.time, item.id, "news", item.title, item.body or item.title, "?view=news")
    for kind in finds.Kind:
        for find in finds.latest(store, kind, _OF_EACH):
            text = "\n".join(details(find))
            yield _Entry(find.found, find.number, kind, headline(find), text, replay_link(find))


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = xml_text(text)


def atom(store: Store, fingerprint: str, site: str, now: float) -> bytes:
    """`site` is the address that links start with. Ids come from the key, so they outlast any address."""

    def urn(name: str) -> str:
        return uuid.uuid5(uuid.UUID(fingerprint), name).urn

    about, entries = project.about(store), sorted(_entries(store, now), reverse=True)
    name, updated = about.name or "Beggar", entries[0].time if entries else campaigns.every(store)[0].created
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, id=urn("feed"), title=name, updated=iso_time(updated))
    _add(
        feed, subtitle=about.description or "News and finds from a hunt for long games of Beggar-My-Neighbour"
    )
    _add(SubElement(feed, "author"), name=name)
    SubElement(feed, "link", href=xml_text(f"{site}/"))
    SubElement(feed, "link", href=xml_text(f"{site}/{FILE}"), rel="self", type=MEDIA_TYPE)
    for each in entries:
        entry = SubElement(feed, "entry")
        # The time is part of the id, as a restored backup gives its numbers out again.
        _add(entry, id=urn(f"{each.category} {each.number} {each.time}"), title=each.title)
        _add(entry, updated=iso_time(each.time), content=each.text)
        SubElement(entry, "category", term=str(each.category))
        SubElement(entry, "link", href=xml_text(f"{site}/{each.link}"))
    indent(feed)
    document: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return document
