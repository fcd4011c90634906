"""The keys, and what the screens' words mean."""

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static

_KEYS = {
    "1": "Dashboard: this machine's speed, unit and long games",
    "2": "Leaders: games, volunteers and teams",
    "3": "Replay: Space plays, ← → step, + - set the speed, PgUp seeks",
    "4": "Settings: name, team, cores and hours. Esc leaves a field",
    "5": "Project: its news, and its fleet's size and speed",
    "6": "You: badges, credit by day, machines and longest games",
    "7": "Challenge: its countdown, standings and result",
    "Tab": "Move between lists; ↑ ↓ choose a game, and Enter watches it",
    "w": "Watch the latest new best game",
    "p": "Pause the search, or resume it",
    "f": "Finish this unit, then quit",
    "q": "Quit now. What is searched so far still counts",
}
_WORDS = {
    "Game": "A deal, played out. Its length is the number of cards played",
    "Loop": "A game that never ends",
    "Unit": "A batch of deals that the project gives this machine",
    "Credit": "One for each deal searched, once the project has checked it",
}


class HelpScreen(ModalScreen[None]):
    def compose(self) -> ComposeResult:
        table = Table.grid(padding=(0, 2))
        for label, meaning in (*_KEYS.items(), ("", ""), *_WORDS.items()):
            table.add_row(Text(label, "bold"), Text(meaning))
        box = Static(table, classes="panel")
        box.border_title, box.border_subtitle = "Help", "q quits · any other key closes this"
        yield box

    def on_key(self, event: events.Key) -> None:
        event.stop()
        if event.key == "q":
            self.app.exit()
        else:
            self.dismiss()

    def on_click(self) -> None:
        self.dismiss()
