"""Small parts that several screens use. Other people's text is always a `Text`, never markup."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich.text import Text
from textual.app import RenderResult
from textual.geometry import Size
from textual.message import Message
from textual.widgets import DataTable, Static
from textual_plotext import PlotextPlot

from beggar.game.cards import PLAIN
from beggar.protocol.messages import ListedGame
from beggar.text import public_name

_CARD_STYLES = {PLAIN: "dim", "J": "bold cyan", "Q": "bold magenta", "K": "bold yellow", "A": "bold red"}


def cards_text(cards: str) -> Text:
    return Text.assemble(*((card, _CARD_STYLES.get(card, "")) for card in cards))


def number_text(number: int) -> Text:
    return Text(f"{number:,}", justify="right")


def name_text(name: str, volunteer: str, own_id: str) -> Text:
    return Text(name or "you", "bold green") if volunteer == own_id else Text(public_name(name, volunteer))


class Line(Static):
    """Text of a fixed size, redrawn only when it changes, so that an idle screen costs nothing."""

    _shown: Text | None = None

    def show(self, text: Text | str) -> None:
        text = Text(text) if isinstance(text, str) else text
        if text != self._shown:
            self._shown = text
            self.update(text, layout=False)


class Chart(PlotextPlot):
    """Drawing a plot takes as long as all the rest of a screen, so it is kept until it changes."""

    _drawn: tuple[Size, RenderResult] | None = None

    def redraw(self) -> None:
        self._drawn = None
        self.refresh()

    def render(self) -> RenderResult:
        if self._drawn is None or self._drawn[0] != self.size:
            self._drawn = self.size, super().render()
        return self._drawn[1]


class Board(DataTable[Text]):
    def __init__(self, *columns: str, **options: Any) -> None:
        super().__init__(cursor_type="row", **options)
        self._labels = columns
        self._cells: list[Sequence[Text]] | None = None

    def show(self, rows: Iterable[Sequence[Text]]) -> None:
        """The cursor and the scroll position stay where they were."""
        if (cells := list(rows)) == self._cells:
            return
        self._cells, row, (x, y) = cells, self.cursor_row, self.scroll_offset
        self.clear(columns=True).add_columns(*self._labels)
        self.add_rows(cells)
        self.move_cursor(row=row, scroll=False)
        self.call_after_refresh(self.scroll_to, x, y, animate=False)


class GameBoard(Board):
    class Picked(Message):
        def __init__(self, game: ListedGame) -> None:
            super().__init__()
            self.game = game

    def __init__(self, **options: Any) -> None:
        super().__init__("Cards", "Found by", "Deal", "Campaign", **options)
        self._games: Sequence[ListedGame] = ()

    def show_games(self, games: Sequence[ListedGame], own_id: str) -> None:
        if games == self._games and self._cells is not None:
            return
        self._games, rows = games, []
        for game in games:
            finder = name_text(game.name, game.volunteer, own_id)
            finder.truncate(18, overflow="ellipsis")
            cards = Text("loop", "bold", justify="right") if game.is_loop else number_text(game.cards)
            rows.append((cards, finder, Text(game.deal), Text(game.campaign, "dim")))
        self.show(rows)

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.cursor_row < len(self._games):
            self.post_message(self.Picked(self._games[event.cursor_row]))
