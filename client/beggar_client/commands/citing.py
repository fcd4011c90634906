"""What a reader needs to repeat a search or a hunt: Beggar's version, and a command line."""

import shlex
from collections.abc import Iterator
from typing import Any

import click

from beggar import __version__
from beggar.game.cards import Deck

_CHANGE_NO_FIND = {"--output", "--cores", "--device", "--cluster", "--seconds", "--json"}


def _words(flag: str, value: Any) -> Iterator[str]:
    for each in value if isinstance(value, tuple) else [value]:
        if each is True:
            yield flag
        elif each is not None and each is not False:
            yield f"{flag}={each.name if isinstance(each, Deck) else each}"  # as a deal may begin with a dash


def citation(**settled: object) -> dict[str, str]:
    """The running command's. `settled` has the options that the run chose for itself, such as its seed."""
    context = click.get_current_context()
    values, words = context.params | settled, ["beggar", str(context.command.name)]
    for option in context.command.params:
        if option.opts[0] not in _CHANGE_NO_FIND:
            words += _words(option.opts[0], values[str(option.name)])
    return {"version": __version__, "command": shlex.join(words)}


def citation_line(cited: dict[str, str]) -> str:
    return f"To repeat this with Beggar {cited['version']}: {cited['command']}"
