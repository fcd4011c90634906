"""The volunteer's screen. Other people's text is always wrapped in `Text`, so that it is never markup."""

import logging
import time
from collections import deque
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import DataTable, Footer, ProgressBar, RichLog, Sparkline, Static

from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.protocol.messages import Standing
from beggar.text import public_name, short_number, short_time
from beggar_client.news import Speedometer
from beggar_client.tui.events import EventLog
from beggar_client.volunteer import Volunteer

_REFRESH_SECONDS = 0.5
_SPEEDS_SHOWN = 120


class BeggarApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "Beggar"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,ctrl+c", "quit", "Quit", priority=True, key_display="q")
    ]

    def __init__(self, volunteer: Volunteer, events: EventLog) -> None:
        super().__init__()
        self._volunteer, self._events = volunteer, events
        self._speedometer, self._speeds = Speedometer(), deque([0.0] * _SPEEDS_SHOWN, maxlen=_SPEEDS_SHOWN)
        self._standing: Standing | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal(id="figures"):
            with Vertical(id="search", classes="panel"):
                yield Static(id="speed")
                yield Sparkline(summary_function=min)
                yield Static(id="engine")
                yield Static(id="unit")
                yield ProgressBar(total=1, show_eta=False)
            yield Static(id="you", classes="panel")
        yield DataTable(id="games", classes="panel", cursor_type="row", show_cursor=False)
        yield RichLog(id="events", classes="panel", max_lines=200, wrap=True, min_width=20)
        yield Footer()

    def on_mount(self) -> None:
        for panel, title in {
            "search": "Search",
            "you": "You",
            "games": "Longest games",
            "events": "Events",
        }.items():
            self.query_one(f"#{panel}").border_title = title
        self.query_one(DataTable).add_columns("Cards", "Deal", "Found by")
        self._refresh_all()
        self.set_interval(_REFRESH_SECONDS, self._refresh_all)

    def _show(self, name: str, text: Text | str) -> None:
        self.query_one(f"#{name}", Static).update(Text(text) if isinstance(text, str) else text, layout=False)

    def _refresh_all(self) -> None:
        news = self._volunteer.news
        self._show("status", Text.assemble(("Beggar", "bold"), "  ", news.connection))
        self._show_search()
        if news.standing and news.standing is not self._standing:
            self._standing = news.standing
            self._show_standing(news.standing)
        while self._events.records:
            record = self._events.records.popleft()
            when = time.strftime("%H:%M:%S ", time.localtime(record.created))
            style = "yellow" if record.levelno >= logging.WARNING else ""
            self.query_one(RichLog).write(
                Text.assemble((when, "dim"), (record.getMessage(), style)), expand=True
            )

    def _show_search(self) -> None:
        runner = self._volunteer.runner
        speed = self._speedometer.read(runner.deals)
        self._speeds.append(speed)
        self.query_one(Sparkline).data = [0.0, *self._speeds]
        self._show("speed", Text.assemble((short_number(speed), "bold green"), " deals a second"))
        cores = f"{runner.cores} cores" if runner.cores > 1 else "1 core"
        self._show("engine", f"{cores}, {runner.engine}" if runner.engine else "Loading the engine")
        work = next((work for work in self._volunteer.works.values() if work.result is None), None)
        if work:
            left = f", {short_time((work.unit.count - work.progress.searched) / speed)} left" if speed else ""
            self._show("unit", f"Unit of {short_number(work.unit.count)} deals{left}")
        else:
            self._show("unit", self._volunteer.news.waiting.capitalize() or "Waiting for a unit")
        self.query_one(ProgressBar).update(progress=work.progress.searched / work.unit.count if work else 0)

    def _show_standing(self, standing: Standing) -> None:
        best = standing.games[0].cards if standing.games else 0
        figures = {
            "Credit": short_number(int(standing.credit)),
            "Units": f"{standing.units:,}",
            "Your best": f"{standing.personal_best:,} cards",
            "Project best": f"{best:,} cards",
        }
        if standing.campaign == str(Setup()):
            figures["World record"] = f"{WORLD_RECORD.cards:,} cards"
        lines = (Text.assemble((f"{label:<13}", "dim"), (value, "bold")) for label, value in figures.items())
        self._show("you", Text("\n").join(lines))
        table = self.query_one(DataTable).clear()
        loops = f"; {standing.loops:,} loops found" if standing.loops else ""
        table.border_title = Text(f"Longest games: {standing.campaign}{loops}")
        for game in standing.games:
            is_ours = game.volunteer == self._volunteer.news.volunteer
            finder = (
                Text(game.name or "you", "green") if is_ours else Text(public_name(game.name, game.volunteer))
            )
            table.add_row(Text(f"{game.cards:,}", "bold", justify="right"), Text(game.deal), finder)
