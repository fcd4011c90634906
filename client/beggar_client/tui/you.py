"""The volunteer's own tab: rank, badges, credit by day, machines and longest games."""

import time
from collections.abc import Iterator, Sequence

from rich.columns import Columns
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from beggar.protocol.messages import ListedMachine, ListedMilestone, OwnFigures, Standing
from beggar.text import counted, short_number, short_time
from beggar_client.tui.days import DaysChart, credit_by_day
from beggar_client.tui.widgets import Board, GameBoard, local_time, number_text
from beggar_client.volunteer.long_games import Haul
from beggar_client.volunteer.volunteer import Volunteer


def _milestone(milestone: ListedMilestone) -> str:
    if milestone.seconds is None:
        return milestone.name
    return f"{milestone.name}, in about {short_time(max(milestone.seconds, 10))}"


def _facts(figures: OwnFigures | Standing) -> Iterator[tuple[str, str]]:
    """A standing serves until the figures come, which they never do from an older project."""
    rank = f", rank {figures.rank:,} of {figures.volunteers:,}" if int(figures.credit) else ""
    yield "Credit", short_number(int(figures.credit)) + rank
    if isinstance(figures, OwnFigures) and (team := figures.team):
        size = counted(team.members, "member")
        rank = f", rank {figures.team_rank:,} of {figures.teams:,}" if int(team.credit) else ""
        yield "Team", f"{team.team}: {short_number(int(team.credit))}{rank}, {size}"
    yield "Badges", "\n".join(f"★ {name}" for name in figures.badges) or "None yet"
    if isinstance(figures, OwnFigures) and figures.milestones:
        yield "Next", "\n".join(map(_milestone, figures.milestones))


def _ago(moment: float) -> str:
    if not moment:
        return "none yet"
    return "just now" if time.time() - moment < 120 else f"{short_time(time.time() - moment)} ago"


class YouPage(VerticalScroll):
    def __init__(self, volunteer: Volunteer) -> None:
        super().__init__()
        self._volunteer = volunteer
        self._facts: list[tuple[str, str]] = []

    def compose(self) -> ComposeResult:
        yield Static("Waiting for the project", id="facts", classes="panel")
        with Horizontal(classes="charts"):
            yield DaysChart("own-days")
            yield DaysChart("team-days")
        with Horizontal(id="own-lists"):
            yield Board(id="machines", classes="panel")
            yield GameBoard(id="own-games", classes="panel")

    def on_mount(self) -> None:
        self.query_one("#own-games").border_title = "Longest found here"

    def follow(self) -> None:
        notices = self._volunteer.notices
        figures = notices.own_figures
        self.query_one("#facts").border_title = Text(notices.status.name or "You")
        if latest := figures or notices.standing:
            self._show_facts(list(_facts(latest)))
        self._show_charts(figures)
        self._show_machines(notices.machines)
        self._show_games(self._volunteer.long_games.hauls)

    def _show_facts(self, facts: list[tuple[str, str]]) -> None:
        if facts != self._facts:
            self._facts, table = facts, Table.grid(padding=(0, 2))
            for label, text in facts:
                badges = Columns(Text(text, "yellow").split(), padding=(0, 2))
                table.add_row(Text(label, "dim"), badges if label == "Badges" else Text(text))
            self.query_one("#facts", Static).update(table)

    def _show_charts(self, figures: OwnFigures | None) -> None:
        own, team = self.query(DaysChart)
        own.display, team.display = bool(figures), bool(figures and figures.team)
        if figures:
            own.show("Your credit by day", credit_by_day(figures.history))
            team.show("Your team's", credit_by_day(figures.team_history))

    def _show_machines(self, machines: Sequence[ListedMachine]) -> None:
        this = self._volunteer.home.machine
        machines = sorted(
            machines, key=lambda each: (each.machine != this, -each.last_result // 3600, each.machine)
        )
        board = self.query_one("#machines", Board)
        board.border_title = f"Your machines: {len(machines)}"
        columns = {
            "Machine": [
                Text("this one", "bold green") if each.machine == this else Text(each.machine.hex()[:8])
                for each in machines
            ],
            "Speed": [
                Text(f"{short_number(each.speed)}/s" if each.speed else "", justify="right")
                for each in machines
            ],
            "Last result": [Text(_ago(each.last_result)) for each in machines],
            "Client": [Text(each.client, "dim") for each in machines],
        }
        board.show(columns, narrowest={"Client": 3, "Last result": 8})

    def _show_games(self, hauls: dict[str, Haul]) -> None:
        rows = [(setup, game) for setup in sorted(hauls) for game in hauls[setup].longest]
        columns = {
            "Cards": [number_text(game.cards) for _, game in rows],
            "Found": [Text(local_time(game.found, "%d %b")) for _, game in rows],
            "Deal": [Text(game.deal) for _, game in rows],
        }
        if len(hauls) > 1:
            columns["Campaign"] = [Text(setup, "dim") for setup, _ in rows]
        board = self.query_one(GameBoard)
        board.games = [game for _, game in rows]
        board.show(columns, narrowest={"Deal": 4, "Campaign": 3, "Found": 2})
