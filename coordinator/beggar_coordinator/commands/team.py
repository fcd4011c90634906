"""`team list`, `hide`, `unhide` and `rename`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.options import Words, json_option
from beggar.text import MAX_NAME
from beggar_coordinator.commands.options import home_option, log_action, open_store
from beggar_coordinator.commands.status_text import team_line

if TYPE_CHECKING:
    from beggar_coordinator.store.database import Store
    from beggar_coordinator.store.teams import TeamProfile


@contextmanager
def _change(home: Path, name: str, as_json: bool, action: str) -> Iterator[tuple["Store", "TeamProfile"]]:
    """Yield the store and the team, log the action with the change, and show the outcome."""
    from beggar_coordinator.admin import moderation
    from beggar_coordinator.reports import status
    from beggar_coordinator.store import teams

    with open_store(home, writes=True) as store:
        chosen = moderation.identify_team(store, name)
        yield store, chosen
        log_action(store, f"team {action}", f"team {chosen.number}")
        report = status.team(store, teams.get(store, chosen.number))
    click.echo(json.dumps(report) if as_json else team_line(report))


@click.group()
def team() -> None:
    """Look after teams, for all their members, present and future. NAME may be in any capitals."""


@team.command("list")
@home_option
@json_option
def list_(home: Path, as_json: bool) -> None:
    """Show teams, by credit."""
    from beggar_coordinator.reports import status
    from beggar_coordinator.store import teams

    with open_store(home) as store:
        rows = [status.team(store, each) for each in teams.every(store)]
    click.echo(json.dumps({"teams": rows}) if as_json else "\n".join(map(team_line, rows)) or "No teams yet.")


@team.command()
@click.argument("name")
@home_option
@json_option
def hide(name: str, home: Path, as_json: bool) -> None:
    """Keep a team from the public. Its members are shown without it, and still earn for it."""
    from beggar_coordinator.store import teams

    with _change(home, name, as_json, "hide") as (store, chosen):
        teams.set_hidden(store, chosen, True)


@team.command()
@click.argument("name")
@home_option
@json_option
def unhide(name: str, home: Path, as_json: bool) -> None:
    """Show a team again."""
    from beggar_coordinator.store import teams

    with _change(home, name, as_json, "unhide") as (store, chosen):
        teams.set_hidden(store, chosen, False)


@team.command()
@click.argument("name")
@click.argument("new", type=Words(MAX_NAME))
@home_option
@json_option
def rename(name: str, new: str, home: Path, as_json: bool) -> None:
    """Rename a team. Whoever joins under the old name is put in the renamed team."""
    from beggar_coordinator.admin import moderation

    with _change(home, name, as_json, "rename") as (store, chosen):
        moderation.rename_team(store, chosen, new)
