"""Small parts that several screens use. Other people's text is always a `Text`, never markup."""

import time
from collections.abc import Sequence
from itertools import count
from typing import Any

from rich.text import Text
from textual.app import RenderResult
from textual.geometry import Size
from textual.message import Message
from textual.widgets import DataTable, Static
from textual_plotext import PlotextPlot

from beggar.game.cards import PLAIN
from beggar.game.records import publisher_of_deal
from beggar.protocol.messages import ListedGame
from beggar.text import public_name
from beggar_client.volunteer.long_games import LongGame

TextColumns = dict[str, list[Text]]  # by label
_CARD_STYLES = {PLAIN: "dim", "J": "bold cyan", "Q": "bold magenta", "K": "bold yellow", "A": "bold red"}


def cards_text(cards: str) -> Text:
    return Text.assemble(*((card, _CARD_STYLES.get(card, "")) for card in cards))


def number_text(number: int) -> Text:
    return Text(f"{number:,}", justify="right")


def local_time(moment: float, layout: str) -> str:
    """A coordinator could name any time, and Windows has none after the year 3000."""
    return time.strftime(layout, time.localtime(min(moment, 32e9)))


def name_text(name: str, volunteer: str, own_id: str) -> Text:
    return Text(name or "you", "bold green") if volunteer == own_id else Text(public_name(name, volunteer))


def _finder_text(game: ListedGame, own_id: str) -> Text:
    """A published family is its publisher's, whoever brought it. A deal for more players is its finder's."""
    if game.volunteer:
        volunteer = name_text(game.name, game.volunteer, own_id)
    else:
        volunteer = Text(f"submitted: {game.name} (unverified)" if game.name else "submitted", "dim")
    publisher = publisher_of_deal(game.deal, game.rules)
    if publisher and game.deal.count("/") > 1:
        return Text.assemble(volunteer, (f", into {publisher}'s", "dim"))
    return Text.assemble(publisher, (", again by ", "dim"), volunteer) if publisher else volunteer


def shortened(text: Text, width: int) -> Text:
    text = text.copy()
    text.truncate(width, overflow="ellipsis")
    return text


def round_marks(low: float, high: float, least_step: int, most: int = 4) -> list[float]:
    """Round numbers, evenly spaced, for an axis that must hold both values."""
    steps = (digit * least_step * 10**power for power in count() for digit in (1, 2, 5))
    axes = (range(int(low // step) * step, int(high // step + 1) * step + 1, step) for step in steps)
    return list(next(marks for marks in axes if len(marks) <= most))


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
    """A table that is cut to fit its width, so that no column is ever out of sight."""

    def __init__(self, **options: Any) -> None:
        super().__init__(cursor_type="row", **options)
        self._columns: TextColumns = {}
        self._narrowest: dict[str, int] = {}

    def show(self, columns: TextColumns, narrowest: dict[str, int]) -> None:
        """`narrowest` names the columns that may be cut, in the order of cutting, and how far."""
        if columns != self._columns:
            self._columns, self._narrowest = columns, narrowest
            self._fill()

    def on_resize(self) -> None:
        self._fill()

    def _widths(self) -> dict[str, int]:
        widths = {
            label: max([len(label), *(cell.cell_len for cell in cells)])
            for label, cells in self._columns.items()
        }
        room = self.size.width - 2 * self.cell_padding * len(widths) - self.styles.scrollbar_size_vertical
        for label, least in self._narrowest.items():
            if label in widths:
                excess = max(0, sum(widths.values()) - room)
                widths[label] = max(widths[label] - excess, min(least, widths[label]))
        return widths

    def _fill(self) -> None:
        """The cursor and the scroll position stay where they were."""
        row, scrolled, widths = self.cursor_row, self.scroll_y, self._widths()
        self.clear(columns=True)
        for label, width in widths.items():
            self.add_column(label, width=width)
        for cells in zip(*self._columns.values(), strict=True):
            self.add_row(*map(shortened, cells, widths.values()))
        self.move_cursor(row=row, scroll=False)
        self.call_after_refresh(self.scroll_to, 0, scrolled, animate=False)


class GameBoard(Board):
    class Picked(Message):
        def __init__(self, game: ListedGame | LongGame) -> None:
            super().__init__()
            self.game = game

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.games: Sequence[ListedGame | LongGame] = ()  # by row

    def show_games(self, games: Sequence[ListedGame], own_id: str) -> None:
        self.games = games
        columns = {
            "Cards": [
                Text(f"loop {each.cards:,}", "bold", justify="right")
                if each.is_loop
                else number_text(each.cards)
                for each in games
            ],
            "Found by": [_finder_text(each, own_id) for each in games],
            "Deal": [Text(each.deal) for each in games],
        }
        if len({each.campaign for each in games}) > 1:
            columns["Campaign"] = [Text(each.campaign, "dim") for each in games]
        self.show(columns, narrowest={"Found by": 12, "Campaign": 22, "Deal": 4})

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.cursor_row < len(self.games):
            self.post_message(self.Picked(self.games[event.cursor_row]))
