"""Watching a game card by card."""

import asyncio
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Button, Input

from beggar.errors import InputError
from beggar.game import reference, trace
from beggar.game.cards import write_deal
from beggar.game.notation import parse_deal
from beggar.game.outcome import Game
from beggar.game.records import WORLD_RECORD
from beggar.game.rules import CLASSIC, usual_rules
from beggar_client.study.describe import outcome_text
from beggar_client.tui.widgets import Chart, Line, cards_text, round_marks

_SPEEDS = (1, 2, 5, 10, 20, 50, 200, 1000)  # cards a second
_FRAMES_PER_SECOND = 10
_LONGEST_SHOWN = 100_000
_CHART_POINTS = 120
_BUTTONS = {
    "Start": "seek(0)",
    "Back": "step(-1)",
    "Play": "toggle_playing",
    "Step": "step(1)",
    "End": "seek(1)",
    "Slower": "speed(-1)",
    "Faster": "speed(1)",
}


def _load(text: str, rules: str | None) -> tuple[Game, list[trace.Moment]]:
    deal = parse_deal(text)
    game = reference.play(deal, rules or usual_rules(deal))
    if game.cards > _LONGEST_SHOWN:
        raise InputError(f"a replay shows at most {_LONGEST_SHOWN:,} cards, and this game has {game.cards:,}")
    return game, trace.moments(game)


class SeekBar(Line):
    class Clicked(Message):
        def __init__(self, share: float) -> None:
            super().__init__()
            self.share = share

    def show_share(self, share: float) -> None:
        length = max(0, self.size.width - 1)
        before = round(share * length)
        self.show(Text.assemble(("━" * before + "●", "green"), ("─" * (length - before), "dim")))

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(event.x / max(1, self.size.width - 1)))


class Replay(Vertical, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_playing", "Play"),
        Binding("left", "step(-1)", "Step", key_display="←→"),
        Binding("right", "step(1)", show=False),
        Binding("plus,equals_sign", "speed(1)", "Speed", key_display="+-"),
        Binding("minus", "speed(-1)", show=False),
        Binding("pageup", "skip(-0.05)", show=False),
        Binding("pagedown", "skip(0.05)", show=False),
        Binding("home", "seek(0)", show=False),
        Binding("end", "seek(1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        self.card, self.is_playing = 0, False
        self._moments: list[trace.Moment] = []
        self._speed, self._owed = _SPEEDS.index(5), 0.0

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Type or paste any deal, then press Enter", compact=True)
        yield Line(id="outcome")
        yield Line(id="table", classes="panel")
        yield Chart(id="hand-sizes")
        yield SeekBar()
        with Horizontal(id="controls"):
            for label, action in _BUTTONS.items():
                button = Button(label, id=label.lower(), name=action, compact=True)
                button.can_focus = False  # the keys stay with the replay
                yield button
            yield Line(id="rate")

    def on_mount(self) -> None:
        self._timer = self.set_interval(1 / _FRAMES_PER_SECOND, self._advance, pause=True)

    def on_show(self) -> None:
        if self.game is None and not self.query_one(Input).value:
            self.load(WORLD_RECORD.deal, CLASSIC)

    def on_hide(self) -> None:
        self._set_playing(False)

    def on_resize(self) -> None:
        self.call_after_refresh(self._go_to, self.card)

    def load(self, text: str, rules: str | None) -> None:
        self.query_one(Input).value = text
        self._load_in_background(text, rules)

    @work(exclusive=True)
    async def _load_in_background(self, text: str, rules: str | None) -> None:
        try:
            self.game, self._moments = await asyncio.to_thread(_load, text, rules)
        except InputError as error:
            self.query_one("#outcome", Line).show(Text(str(error), "bold red"))
            return
        self.query_one(Input).value = write_deal(self.game.deal)
        self.query_one("#outcome", Line).show(outcome_text(self.game))
        self.query_one("#table").styles.height = len(self.game.deal) + 3
        self._draw_chart()
        self._go_to(0)
        self._set_playing(True)
        self.focus()

    def _draw_chart(self) -> None:
        chart, last, size = (
            self.query_one(Chart),
            len(self._moments) - 1,
            len("".join(self._moments[0].hands)),
        )
        cards = sorted({*range(0, last, max(1, last // _CHART_POINTS)), last})
        chart.plt.clear_data()
        for seat in range(len(self._moments[0].hands)):
            sizes = [len(self._moments[card].hands[seat]) for card in cards]
            chart.plt.plot(cards, sizes, marker="braille", label=f"Seat {seat + 1}")
        chart.plt.ylim(0, size)
        chart.plt.yticks([0, size // 2, size])
        marks = [mark for mark in round_marks(0, last, 1, most=8) if mark <= last]
        chart.plt.xticks(marks, [f"{mark:,}" for mark in marks])
        chart.redraw()

    def _go_to(self, card: int) -> None:
        if not self.game:
            return
        self.card = min(max(card, 0), self.game.cards)
        moment, lines = self._moments[self.card], []
        for seat, hand in enumerate(moment.hands):
            label = f"Seat {seat + 1} {len(hand):>3} ", "bold green" if seat == moment.seat else ""
            lines.append(Text.assemble(label, cards_text(hand)))
        lines.append(Text.assemble(f"Pile   {len(moment.pile):>3} ", cards_text(moment.pile)))
        table = self.query_one("#table", Line)
        table.show(Text("\n").join(lines))
        table.border_title = f"Card {self.card:,} of {self.game.cards:,}, trick {moment.trick:,}"
        self.query_one(SeekBar).show_share(self.card / self.game.cards)
        self.query_one("#rate", Line).show(f" {_SPEEDS[self._speed]:,} cards/s")

    def _set_playing(self, is_playing: bool) -> None:
        self.is_playing = is_playing
        (self._timer.resume if is_playing else self._timer.pause)()
        self.query_one("#play", Button).label = "Pause" if is_playing else "Play"

    def _advance(self) -> None:
        cards, self._owed = divmod(self._owed + _SPEEDS[self._speed] / _FRAMES_PER_SECOND, 1)
        if not (self.game and cards):
            return
        card = self.card + int(cards)
        if card > self.game.cards and self.game.is_loop:
            card = self.game.cards - (self.game.cards - card) % self.game.cycle_cards
        elif card >= self.game.cards and not self.game.is_loop:
            self._set_playing(False)
        self._go_to(card)

    def action_toggle_playing(self) -> None:
        if self.game and self.card == self.game.cards and not self.is_playing:
            self._go_to(0)
        self._set_playing(not self.is_playing)

    def action_step(self, cards: int) -> None:
        self._set_playing(False)
        self._go_to(self.card + cards)

    def action_seek(self, share: float) -> None:
        self._go_to(round(share * (len(self._moments) - 1)))

    def action_skip(self, share: float) -> None:
        self._go_to(self.card + (round(share * len(self._moments)) or round(share / abs(share))))

    def action_speed(self, change: int) -> None:
        self._speed = min(max(self._speed + change, 0), len(_SPEEDS) - 1)
        self._go_to(self.card)

    @on(SeekBar.Clicked)
    def _seek_to_click(self, event: SeekBar.Clicked) -> None:
        self.action_seek(event.share)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(str(event.button.name))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.load(event.value, None)
