"""The project in its operator's words, and the volunteer's place in it."""

import time
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from beggar.protocol.messages import About
from beggar_client.tui.days import DaysChart, speed_by_day
from beggar_client.volunteer import statements
from beggar_client.volunteer.notices import Notices


def _labelled(label: str, text: str) -> Text:
    return Text.assemble((f"{label:<11}", "dim"), text)


def _news(about: About) -> Iterator[Text]:
    yield Text("News", "bold underline") if about.news else Text("There is no news.", "dim")
    for item in about.news:
        day = time.strftime("%Y-%m-%d", time.localtime(min(item.time, time.time())))
        yield Text.assemble((f"{day} ", "dim"), (item.title, "bold"), f"\n{item.body}" if item.body else "")


def _paragraphs(notices: Notices, home: Path) -> Iterator[Text]:
    about, status = notices.about, notices.status
    yield Text(about.name or "A Beggar project", "bold")
    if about.description:
        yield Text(about.description)
    facts = {"Address": status.project, "Contact": about.contact, "Your page": notices.own_page}
    yield Text("\n").join(_labelled(label, text) for label, text in facts.items() if text)
    if status.invitations:
        yield Text.assemble(("Other machines can join with:\n", "dim"), "\n".join(status.invitations))
    if status.upgrade:
        yield Text(status.upgrade, "yellow")
    yield from (Text(statements.advice(path), "bold green") for path in statements.saved(home))


class ProjectPage(VerticalScroll):
    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, Text] = {}

    def compose(self) -> ComposeResult:
        yield Static(id="about")
        with Horizontal(classes="charts"):
            yield DaysChart("fleet-size")
            yield DaysChart("fleet-speed")
        yield Static(id="news")

    def show(self, notices: Notices, home: Path) -> None:
        for name, paragraphs in (("#about", _paragraphs(notices, home)), ("#news", _news(notices.about))):
            if (text := Text("\n\n").join(paragraphs)) != self._shown.get(name):
                self._shown[name] = text
                self.query_one(name, Static).update(text)
        history = notices.leaders.history if notices.leaders else ()
        self.query_one(Horizontal).display = bool(history)
        size, speed = self.query(DaysChart)
        size.show("Volunteers by day", {each.day: each.volunteers or 0 for each in history})
        speed.show("Their average credit a second", speed_by_day(history))
