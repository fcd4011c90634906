"""`beggar status`, `projects` and `leave`."""

import json
from pathlib import Path
from typing import Any

import click

from beggar.cli_support.options import json_option
from beggar.text import counted
from beggar_client.commands.options import home_option, open_settings
from beggar_client.network.address import Address


@click.command()
@home_option
@json_option
def status(home: Path, as_json: bool) -> None:
    """Show whether a client is running, and how it is doing."""
    from beggar_client.commands.status_text import status_lines
    from beggar_client.volunteer.inquiry import inquire

    report = inquire(home, open_settings(home).current)
    click.echo(json.dumps(report) if as_json else "\n".join(status_lines(report)))


def _joined(home: Path) -> list[dict[str, Any]]:
    from beggar_client.volunteer import seats
    from beggar_client.volunteer.home import read_memory
    from beggar_client.volunteer.outbox import Outbox

    memory = read_memory(home)
    return [
        {
            "url": url,
            "fingerprint": pin,
            "last_joined": url == memory.last_joined,
            "units": sum(Outbox(seat, pin).count() for seat in seats.every(home)),
        }
        for url, pin in memory.pins.items()
    ]


@click.command()
@home_option
@json_option
def projects(home: Path, as_json: bool) -> None:
    """List the projects that you have joined."""
    joined = _joined(home)
    if as_json:
        return click.echo(json.dumps({"projects": joined}))
    for project in joined:
        notes = ["joined last"] if project["last_joined"] else []
        notes += [f"{counted(project['units'], 'unit')} in hand"] if project["units"] else []
        click.echo(f"{Address(project['url'], project['fingerprint'])}  {', '.join(notes)}".rstrip())
    if not joined:
        click.echo("No project has been joined: see `beggar join`.")
    return None


@click.command()
@click.argument("url")
@home_option
@json_option
def leave(url: str, home: Path, as_json: bool) -> None:
    """Hand a project's work back, and forget the project.

    A client that is working for it stops. Your key stays, and so do your credit and name there.
    """
    from beggar_client.volunteer import leaving

    url = Address.parse(url).url
    departure = leaving.leave(home, url, open_settings(home).current)
    if departure.stopped_client:
        click.echo("The client has stopped. If a service starts it, remove that too.", err=True)
    if departure.failure:
        click.echo(f"No work could be handed back: {departure.failure}.", err=True)
    if departure.unsent:
        click.echo(f"Unsent work stays in {departure.unsent}, in case you join again.", err=True)
    click.echo(json.dumps({"projects": _joined(home)}) if as_json else f"Left {url}.")
