"""The line on a terminal that tells how far a lone command has got."""

import shutil
import sys
import time
from typing import TYPE_CHECKING

import click

from beggar.cli_support.logs import CLEAR_LINE
from beggar.text import short_number

if TYPE_CHECKING:
    from beggar.engine.search.crew import Crew

_SECONDS = 0.1  # between changes


class ProgressLine:
    """A line that is rewritten in place. It shows nothing unless standard error is a terminal."""

    def __init__(self, crew: "Crew", resumed: int = 0) -> None:
        self._crew, self._resumed, self._began = crew, resumed, time.monotonic()
        self._is_terminal, self._due = sys.stderr.isatty(), 0.0

    def show(self, text: str) -> None:
        if self._is_terminal and time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS
            line = f"{text}; {self._crew.workers}" if self._crew.workers else text
            click.echo(CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1], err=True, nl=False)

    def show_share(self, verb: str, done: int, size: int, things: str) -> None:
        speed = (done - self._resumed) / max(time.monotonic() - self._began, _SECONDS)
        self.show(f"{verb} {done / size:.0%} of the {things}, {short_number(speed)} a second")

    def close(self) -> None:
        """Clear it, as before anything else is printed. `show` brings it back."""
        if self._is_terminal:
            self._due = 0.0
            click.echo(CLEAR_LINE, err=True, nl=False)
