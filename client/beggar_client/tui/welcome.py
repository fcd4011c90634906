"""The first run's question."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from beggar.text import MAX_NAME


class _NameField(Input):
    """It has the focus without being asked, so `q` quits until the user shows that they mean to type."""

    _is_wanted = False

    def on_key(self, event: events.Key) -> None:
        if event.key == "q" and not (self._is_wanted or self.value):
            event.prevent_default()
            self.app.exit()
        self._is_wanted = True

    def on_click(self) -> None:
        self._is_wanted = True


class WelcomeScreen(ModalScreen[dict[str, str]]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss({})"), Binding("q", "app.quit")]

    def compose(self) -> ComposeResult:
        with Vertical(classes="panel") as box:
            box.border_title, box.border_subtitle = "Welcome to Beggar", "Esc skips this · q or Ctrl-C quits"
            yield Static(
                "The search is starting. A name and a team are optional, and [b]both are public[/b]."
            )
            yield _NameField(
                placeholder="Name (press → first if it starts with q)", id="name", max_length=MAX_NAME
            )
            yield Input(placeholder="Team", id="team", max_length=MAX_NAME)
            yield Button("Continue", variant="primary")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input.id == "name":
            self.query_one("#team").focus()
        else:
            self.on_button_pressed()

    def on_button_pressed(self) -> None:
        self.dismiss({str(field.id): field.value for field in self.query(Input) if field.value.strip()})
