"""The settings form."""

from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Checkbox, Input, Label

from beggar.errors import InputError
from beggar_client.tui.widgets import Line
from beggar_client.volunteer.volunteer import Volunteer

_FIELDS = {
    "name": ("Name", "public"),
    "team": ("Team", "public"),
    "cores": ("Cores", "threads to search with"),
    "device": ("Device", "auto, cpu, or gpu (no cores)"),
    "cpu_share": ("CPU share", "1 to 100%"),
    "pause_when_busy": ("Pause when busy", "% used by others; 0 is never"),
    "hours": ("Working hours", "like 22:00-07:00, or always"),
    "buffer_hours": ("Offline buffer", "hours of work, up to 24"),
    "proxy": ("Proxy", "system, none, or a URL"),
}
_SWITCHES = {
    "pause_on_battery": "Pause on battery",
    "low_priority": "Lowest priority (turning it off needs a restart)",
}


def save_settings(volunteer: Volunteer, values: dict[str, Any]) -> Text:
    """Return what to tell the user."""
    try:
        volunteer.settings.save(values)
    except InputError as error:
        return Text(str(error), "bold red")
    except OSError as error:
        return Text(f"Could not save {volunteer.settings.file}: {error.strerror}", "bold red")
    volunteer.follow_settings()
    return Text(f"Saved and applied: {volunteer.settings.file}", "green")


class SettingsForm(VerticalScroll, can_focus=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(self, volunteer: Volunteer) -> None:
        super().__init__()
        self._volunteer = volunteer
        self._shown: dict[str, Any] = {}

    def compose(self) -> ComposeResult:
        for key, (label, hint) in _FIELDS.items():
            with Horizontal(classes="field"):
                yield Label(label)
                yield Input(id=key, compact=True)
                yield Label(hint, classes="hint")
        for key, label in _SWITCHES.items():
            yield Checkbox(label, id=key, compact=True)
        yield Line("Enter saves a field, and so does leaving it. Esc leaves the form.", id="saved")

    def on_show(self) -> None:
        values = vars(self._volunteer.settings.current)
        self._shown = {key: str(values[key]) for key in _FIELDS} | {key: values[key] for key in _SWITCHES}
        for key in _FIELDS:
            self.query_one(f"#{key}", Input).value = self._shown[key]
        for key in _SWITCHES:
            self.query_one(f"#{key}", Checkbox).value = self._shown[key]

    def _save(self, key: str | None, value: Any) -> None:
        if key in self._shown and value != self._shown[key]:
            self._shown[key] = value
            self.query_one(Line).show(save_settings(self._volunteer, {key: value}))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._save(event.input.id, event.value)

    def on_input_blurred(self, event: Input.Blurred) -> None:
        self._save(event.input.id, event.value)

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        self._save(event.checkbox.id, event.value)
