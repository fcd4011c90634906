"""Games, volunteers and teams, live from the coordinator."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from beggar.protocol.messages import Leaders
from beggar.text import short_number
from beggar_client.tui.widgets import Board, GameBoard, name_text, number_text


def _credit(credit: str) -> Text:
    return Text(short_number(int(credit)), justify="right")


class Leaderboards(Vertical):
    _leaders: Leaders | None = None

    def compose(self) -> ComposeResult:
        yield GameBoard(id="games", classes="panel")
        with Horizontal():
            yield Board("#", "Deals", "Name", "Team", id="volunteers", classes="panel")
            yield Board("#", "Deals", "Team", "Members", id="teams", classes="panel")

    def on_mount(self) -> None:
        for board in self.query(Board):
            board.border_title = str(board.id).capitalize()
        self.query_one(GameBoard).border_subtitle = "Enter watches a game"

    def show(self, leaders: Leaders, own_id: str) -> None:
        if leaders is self._leaders:
            return
        self._leaders = leaders
        self.query_one(GameBoard).show_games(leaders.games, own_id)
        self.query_one("#volunteers", Board).show(
            (
                number_text(rank),
                _credit(each.credit),
                name_text(each.name, each.volunteer, own_id),
                Text(each.team),
            )
            for rank, each in enumerate(leaders.volunteers, start=1)
        )
        self.query_one("#teams", Board).show(
            (number_text(rank), _credit(each.credit), Text(each.team), number_text(each.members))
            for rank, each in enumerate(leaders.teams, start=1)
        )
