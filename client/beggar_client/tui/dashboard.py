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
from beggar_client.tui.events import EventLog, EventsPanel
from beggar_client.tui.widgets import Chart, GameBoard, Line, round_marks
from beggar_client.volunteer.held_unit import HeldUnit, Progress
from beggar_client.volunteer.volunteer import Volunteer

_SPEEDS_SHOWN = 60
_PLOT_SECONDS = 5.0
_PLOTTED = 300


def _length(cards: int) -> str:
    return f"{cards:,} cards" if cards else "none yet"


def longest_since(before: Progress, now: Progress) -> int:
    """In cards, loops aside; 0 if there is none. Relatives count, as the longest games usually are."""
    loops = {offset for offset, _, is_loop in now.finds if is_loop}
    games = [(offset, cards) for offset, cards, _ in now.finds[len(before.finds) :]]
    games += [(each.offset, each.cards) for each in now.relatives if each not in before.relatives]
    return max((cards for offset, cards in games if offset not in loops), default=0)


class FindsPlot(Chart):
    """The longest game of each few seconds, for the campaign being searched."""

    def __init__(self) -> None:
        super().__init__(id="plot", classes="panel")
        self._points: dict[int, deque[tuple[float, int]]] = {}  # by campaign
        self._seen: dict[HeldUnit, Progress] = {}
        self._longest: dict[int, int] = {}  # since the last point
        self._began = self._plotted = time.monotonic()
        self.plt.frame(False)

    def note(self, units: list[HeldUnit]) -> None:
        units = [held for held in units if kind_of(held.unit).candidates_are_games]
        latest = {held: held.progress for held in (*units, *self._seen)}  # search threads replace it
        for held, progress in latest.items():
            if cards := longest_since(self._seen.get(held, Progress()), progress):
                self._longest[held.unit.campaign] = max(self._longest.get(held.unit.campaign, 0), cards)
        self._seen = {held: latest[held] for held in units}
        now = time.monotonic()
        if self._longest and (now - self._plotted >= _PLOT_SECONDS or not self._points):
            for campaign, cards in self._longest.items():
                points = self._points.setdefault(campaign, deque(maxlen=_PLOTTED))
                points.append(((now - self._began) / 60, cards))
            self._longest, self._plotted = {}, now
            self._draw(points)

    def _draw(self, points: deque[tuple[float, int]]) -> None:
        minutes, cards = zip(*points, strict=True)
        times, lengths = round_marks(minutes[0], minutes[-1], 1), round_marks(min(cards), max(cards), 100)
        self.plt.clear_data()
        self.plt.scatter(minutes, cards, marker="dot")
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
        with Horizontal(id="figures"):
            with Vertical(id="search", classes="panel"):
                yield Line(id="speed")
                yield Sparkline(list(self._speeds))
                yield Line(id="engine")
                yield Line(id="unit")
                yield Line(id="progress")
            yield Line(id="you", classes="panel")
        with Horizontal(id="finds"):
            yield FindsPlot()
            yield GameBoard(id="longest", classes="panel")
        yield EventsPanel(self._events)

    def on_mount(self) -> None:
        titles = {
            "search": "Search",
            "you": "You",
            "plot": "Your long games",
            "longest": "The project's longest",
        }
        for panel, title in (titles | {"events": "Events"}).items():
            self.query_one(f"#{panel}").border_title = title

    def _show(self, name: str, text: Text | str) -> None:
        self.query_one(f"#{name}", Line).show(text)

    def follow(self) -> None:
        self._show_search()
        self.query_one(FindsPlot).note(self._volunteer.stock.unfinished[:2])
        if standing := self._volunteer.notices.standing:
            self._show_standing(standing)
        self.query_one(EventsPanel).follow()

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
        self._show("you", Text("\n").join(lines))
        if (panel := self.query_one("#you")).border_title != (title := Text(standing.name or "You")).markup:
            panel.border_title = title
        self.query_one(GameBoard).show_games(standing.games, self._volunteer.notices.volunteer)
