"""`challenge add`, `list` and `remove`."""

import json
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from beggar.cli_support.options import Words, json_option
from beggar.errors import InputError
from beggar_coordinator.commands.options import home_option, log_action, open_store
from beggar_coordinator.commands.status_text import challenge_line

_YEARS = range(1971, 3000)  # within what every system and browser can show


class IsoTime(click.ParamType[int]):
    """A time in ISO 8601, as whole Unix seconds."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            moment = datetime.fromisoformat(str(value).strip().upper())
        except ValueError:
            self.fail(
                f"{value!r} is no ISO 8601 time, such as 2030-06-01T18:00 or 2030-06-01T20:00+02:00",
                param,
                ctx,
            )
        if moment.year not in _YEARS:
            self.fail(f"the year must be from {_YEARS[0]} to {_YEARS[-1]}", param, ctx)
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


@click.group()
def challenge() -> None:
    """Run contests. A unit counts if it is both leased and returned between the start and the end."""


@challenge.command()
@click.argument("title", type=Words(200))
@click.option("--start", type=IsoTime(), required=True, help="ISO 8601, in UTC unless it says otherwise.")
@click.option(
    "--end", type=IsoTime(), required=True, help="Likewise. A date alone is the midnight that begins it."
)
@home_option
@json_option
def add(title: str, start: int, end: int, home: Path, as_json: bool) -> None:
    """Announce a challenge. A running coordinator shows it at once."""
    from beggar_coordinator.reports import status
    from beggar_coordinator.store import challenges

    if not title:
        raise InputError("the TITLE is empty")
    with open_store(home, writes=True) as store:
        added = challenges.add(store, title, start, end, now := time.time())
        log_action(store, "challenge add", added.id)
        report = status.challenge(store, added, now)
    click.echo(json.dumps(report) if as_json else challenge_line(report))


@challenge.command("list")
@home_option
@json_option
def list_(home: Path, as_json: bool) -> None:
    """Show every challenge with its id, the latest first."""
    from beggar_coordinator.reports import status
    from beggar_coordinator.store import challenges

    with open_store(home) as store:
        rows = [status.challenge(store, each, time.time()) for each in challenges.every(store)]
    click.echo(
        json.dumps({"challenges": rows}) if as_json else "\n".join(map(challenge_line, rows)) or "None yet."
    )


@challenge.command()
@click.argument("number", metavar="ID", type=click.IntRange(1, 2**31))
@home_option
@json_option
def remove(number: int, home: Path, as_json: bool) -> None:
    """Take a challenge down, with its standings. Everyone keeps their credit."""
    from beggar_coordinator.reports.challenge_reports import summary
    from beggar_coordinator.store import challenges

    with open_store(home, writes=True) as store:
        removed = challenges.remove(store, number)
        log_action(store, "challenge remove", number)
    click.echo(json.dumps(summary(removed)) if as_json else f"Removed challenge {number}: {removed.title}")
