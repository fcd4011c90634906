"""Games, volunteers and teams, live from the coordinator."""

from collections.abc import Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from beggar.protocol.messages import Leaders
from beggar.text import short_number
from beggar_client.tui.widgets import Board, GameBoard, TextColumns, name_text, number_text


def _ranking(credits: Iterable[str]) -> TextColumns:
    """Equal credits share a rank, as on the project's page."""
    totals = list(map(int, credits))
    return {
        "#": [number_text(totals.index(total) + 1) for total in totals],
        "Credit": [Text(short_number(total), justify="right") for total in totals],
    }


class Leaderboards(Vertical):
    _leaders: Leaders | None = None

    def compose(self) -> ComposeResult:
        yield GameBoard(id="games", classes="panel")
        with Horizontal():
            yield Board(id="volunteers", classes="panel")
            yield Board(id="teams", classes="panel")

    def on_mount(self) -> None:
        for board in self.query(Board):
            board.border_title = str(board.id).capitalize()
        self.query_one(GameBoard).border_subtitle = "Enter watches a game"

    def show(self, leaders: Leaders, own_id: str) -> None:
        if leaders is self._leaders:
            return
        self._leaders = leaders
        self.query_one(GameBoard).show_games(leaders.games + leaders.submitted_loops, own_id)
        people, teams = leaders.volunteers, leaders.teams
        self.query_one("#volunteers", Board).show(
            _ranking(each.credit for each in people)
            | {
                "Name": [name_text(each.name, each.volunteer, own_id) for each in people],
                "Team": [Text(each.team) for each in people],
            },
            narrowest={"Team": 6, "Name": 6},
        )
        self.query_one("#teams", Board).show(
            _ranking(each.credit for each in teams)
            | {
                "Team": [Text(each.team) for each in teams],
                "Size": [number_text(each.members) for each in teams],
            },
            narrowest={"Team": 6},
        )
