"""`beggar solo` and `join`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from platformdirs import user_data_path

from beggar.commands import Command
from beggar.errors import InputError
from beggar.text import MAX_NAME, harmless
from beggar_client.address import Address
from beggar_client.options import cores_option


def _default_home() -> Path:
    return user_data_path("beggar", appauthor=False)


def _public_text(_context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if text is not None and len(text := harmless(text)) > MAX_NAME:
        raise InputError(f"{option.opts[0]} has at most {MAX_NAME} characters")
    return text


def _volunteer_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option(
            "--home",
            type=click.Path(file_okay=False, path_type=Path),
            default=_default_home,
            help="The folder of your key and unsent work.  [default: the platform's data folder]",
        ),
        click.option("--name", callback=_public_text, help="Your public name. It is remembered."),
        click.option("--team", callback=_public_text, help="Your public team. It is remembered."),
        cores_option,
        click.option(
            "--headless", is_flag=True, help="Log lines instead of a screen, as when there is no terminal."
        ),
        click.option("--units", type=click.IntRange(1), help="Exit once this many units are credited."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _volunteer(
    project: Address | int,
    home: Path,
    name: str | None,
    team: str | None,
    cores: int,
    headless: bool,
    units: int | None,
) -> None:
    """`project` is a coordinator's address, or the port for one on this machine."""
    from beggar_client.solo import LocalCoordinator

    # The coordinator starts first, so that both load at the same time.
    joined = project if isinstance(project, Address) else LocalCoordinator(home / "coordinator", project)

    import asyncio

    from beggar_client.home import Home
    from beggar_client.session import run_session

    opened = Home(home)
    opened.memory.name, opened.memory.team = name or opened.memory.name, team or opened.memory.team
    opened.save()
    has_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    asyncio.run(run_session(opened, joined, cores, units, headless or not has_terminal))


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The coordinator's.  [default: a free one]"
)
@_volunteer_options
def solo(port: int, **options: Any) -> None:
    """Run the whole system on this machine: a coordinator on loopback, and a volunteer."""
    _volunteer(port, **options)


@click.command()
@click.argument("url")
@_volunteer_options
def join(url: str, **options: Any) -> None:
    """Volunteer for the project at URL, which may end in #FINGERPRINT of its key."""
    _volunteer(Address.parse(url), **options)


def resume(context: click.Context) -> None:
    from beggar_client.home import read_memory

    if url := read_memory(_default_home()).last_joined:
        context.invoke(join, url=url)
    else:
        context.invoke(solo)
