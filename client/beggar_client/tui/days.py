"""Bar charts of a figure for each day."""

import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Sparkline

from beggar.protocol.messages import ListedDay
from beggar.text import short_number
from beggar_client.tui.widgets import Line

_FEWEST_DAYS, _MOST_DAYS = 14, 90
_DAY = 86_400
_SHORTEST_DAY = 600  # just after midnight, a few results would make a wild speed


def _days_until_today() -> list[str]:
    today = datetime.fromtimestamp(time.time(), UTC).date()
    return [str(today - timedelta(ago)) for ago in reversed(range(_MOST_DAYS))]


def credit_by_day(history: Sequence[ListedDay]) -> dict[str, float]:
    return {each.day: float(each.credit) for each in history}


def speed_by_day(history: Sequence[ListedDay]) -> dict[str, float]:
    """In credit a second. Today's is over as much of it as has passed."""
    seconds = {_days_until_today()[-1]: max(time.time() % _DAY, _SHORTEST_DAY)}
    return {day: credit / seconds.get(day, _DAY) for day, credit in credit_by_day(history).items()}


class DaysChart(Vertical):
    """Its days are in UTC, and end with today."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="panel")
        self._shown: tuple[str, list[float]] | None = None

    def compose(self) -> ComposeResult:
        yield Line(classes="peak")
        yield Sparkline()
        with Horizontal():
            yield Line(classes="first")
            yield Line(classes="today")

    def show(self, title: str, figures: Mapping[str, float]) -> None:
        days = _days_until_today()
        first = min(days[-_FEWEST_DAYS], min(figures, default=days[-1]))
        days = [day for day in days if day >= first]
        heights = [figures.get(day, 0.0) for day in days]
        if (title, heights) == self._shown:
            return
        self._shown, self.border_title = (title, heights), Text(title)
        self.query_one(Sparkline).data = [0.0, *heights]  # or the lowest day would have no bar
        self.query_one(".peak", Line).show(
            f"Peak {short_number(max(heights))}" if any(heights) else "None yet"
        )
        self.query_one(".first", Line).show(days[0])
        self.query_one(".today", Line).show(f"today {short_number(heights[-1])}")
