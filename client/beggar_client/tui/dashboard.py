"""The first screen: what this machine is doing, and what it has found."""

import time
from collections import deque

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Sparkline

from beggar.game.records import WORLD_RECORD
from beggar.game.rules import Setup
from beggar.protocol.messages import Standing
from beggar.text import short_number, short_time
from beggar.work.kinds import kind_of
from beggar_client.tui.challenge import countdown
from beggar_client.tui.events import EventLog, EventsPanel
from beggar_client.tui.widgets import Chart, GameBoard, Line, round_marks, shortened
from beggar_client.volunteer.long_games import SECONDS_PER_POINT
from beggar_client.volunteer.volunteer import Volunteer

_SPEEDS_SHOWN = 60


def _length(cards: int) -> str:
    return f"{cards:,} cards" if cards else "none yet"


class FindsPlot(Chart):
    """The longest game of each few seconds of searching, in this run and those before it."""

    def __init__(self) -> None:
        super().__init__(id="plot", classes="panel")
        self._points: list[int] = []
        self.plt.frame(False)

    def show(self, points: list[int]) -> None:
        """The last point is still rising, so it is drawn only once it is final, or if it is alone."""
        if (points := points[:-1] or points[:]) == self._points:
            return
        self._points, minutes = points, [number * SECONDS_PER_POINT / 60 for number in range(len(points))]
        times, lengths = round_marks(0, minutes[-1], 1), round_marks(min(points), max(points), 100)
        self.plt.clear_data()
        self.plt.scatter(minutes, points, marker="dot")
        self.plt.xlim(times[0], times[-1])
        self.plt.xticks(times, [f"{mark:,} min" for mark in times])
        self.plt.ylim(lengths[0], lengths[-1])
        self.plt.yticks(lengths, [f"{mark:,} " for mark in lengths])
        self.redraw()


class Dashboard(Vertical):
    def __init__(self, volunteer: Volunteer, events: EventLog) -> None:
        super().__init__()
        self._volunteer, self._events = volunteer, events
        self._speeds = deque([0.0] * _SPEEDS_SHOWN, maxlen=_SPEEDS_SHOWN)

    def compose(self) -> ComposeResult:
        yield Line(id="contest-line")
        with Horizontal(id="figures"):
            with Vertical(id="search", classes="panel"):
                yield Line(id="speed")
                yield Sparkline(list(self._speeds))
                yield Line(id="engine")
                yield Line(id="unit")
                yield Line(id="progress")
            yield Line(id="standing", classes="panel")
        with Horizontal(id="finds"):
            yield FindsPlot()
            yield GameBoard(id="longest", classes="panel")
        yield EventsPanel(self._events)

    def on_mount(self) -> None:
        titles = {
            "search": "Search",
            "standing": "You",
            "plot": "Your long games",
            "longest": "The project's longest",
        }
        for panel, title in (titles | {"events": "Events"}).items():
            self.query_one(f"#{panel}").border_title = title

    def _show(self, name: str, text: Text | str) -> None:
        self.query_one(f"#{name}", Line).show(text)

    def follow(self) -> None:
        self._show_search()
        self._show_challenge()
        if (latest := next(reversed(self._volunteer.long_games.hauls.values()), None)) and latest.points:
            self.query_one(FindsPlot).show(latest.points)
        if standing := self._volunteer.notices.standing:
            self._show_standing(standing)
        self.query_one(EventsPanel).follow()

    def _show_challenge(self) -> None:
        challenge, line = self._volunteer.notices.rewards.challenge, self.query_one("#contest-line", Line)
        line.display = bool(challenge)
        if challenge:
            rank = f" · Your rank: {challenge.rank:,}" if challenge.rank else ""
            news = f" · {countdown(challenge, time.time())}{rank} · See 7"
            title = shortened(Text(challenge.title, "bold"), max(10, self.size.width - len(news) - 2))
            line.show(Text.assemble(title, news))

    def _show_search(self) -> None:
        notices, stock, preferences = (
            self._volunteer.notices,
            self._volunteer.stock,
            self._volunteer.settings.current,
        )
        speed = notices.status.deals_per_second
        if notices.status.paused:
            self._show("speed", Text(f"Paused: {notices.status.paused}", "bold yellow"))
        else:
            self._speeds.append(speed)
            self.query_one(Sparkline).data = [0.0, *self._speeds]
            self._show(
                "speed",
                Text.assemble((short_number(speed), "bold green"), f" {notices.status.counts} a second"),
            )
        share = f" at {preferences.cpu_share}%" if preferences.cpu_share < 100 else ""
        engines = stock.runner.describe(preferences.cores, share)
        self._show("engine", engines or "Loading the engine")
        done = 0.0
        if unfinished := stock.unfinished:
            held = unfinished[0]
            done, left = (
                1 - held.left / held.unit.count,
                f", {short_time(held.left / speed)} left" if speed else "",
            )
            self._show("unit", f"Unit of {short_number(held.unit.count)} {kind_of(held.unit).counts}{left}")
            self.query_one("#search").border_title = Text(
                f"Search: {kind_of(held.unit).title(held.unit.setup)}"
            )
        else:
            self._show("unit", notices.waiting.capitalize() or "Waiting for a unit")
        width = max(0, self.query_one("#progress").size.width - 5)
        filled = round(done * width)
        self._show(
            "progress",
            Text.assemble(("━" * filled, "green"), ("─" * (width - filled), "dim"), f"{done:5.0%}"),
        )

    def _show_standing(self, standing: Standing) -> None:
        figures = {
            "Credit": short_number(int(standing.credit)),
            "Rank": f"{standing.rank:,} of {standing.volunteers:,}",
        }
        lists_loops = any(game.is_loop for game in standing.games)
        self.query_one(
            "#longest"
        ).border_title = f"The project's {'latest loops' if lists_loops else 'longest'}"
        if not lists_loops:
            figures["Your best"] = _length(standing.personal_best)
            label = "Project best" if standing.campaign == str(Setup()) else "Longest here"
            figures[label] = _length(standing.games[0].cards if standing.games else 0)
        if standing.campaign == str(Setup()):
            figures["World record"] = f"{WORLD_RECORD.cards:,} cards"
        else:
            figures["Loops found"] = f"{standing.loops:,}"
        lines = (Text.assemble((f"{label:<13}", "dim"), (value, "bold")) for label, value in figures.items())
        self._show("standing", Text("\n").join(lines))
        if (panel := self.query_one("#standing")).border_title != (
            title := Text(standing.name or "You")
        ).markup:
            panel.border_title = title
        self.query_one(GameBoard).show_games(standing.games, self._volunteer.notices.volunteer)
