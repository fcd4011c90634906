"""`volunteer list`, `show`, `rename`, `hide`, `unhide`, `ban`, `unban` and `forget`."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.cli_support.options import Command, Words, json_option
from beggar.errors import InputError
from beggar.text import MAX_NAME, counted, harmless
from beggar_coordinator.commands.options import home_option, log_action, open_store
from beggar_coordinator.commands.status_text import profile_line, volunteer_lines

if TYPE_CHECKING:
    from beggar_coordinator.store.database import Store


def _about_one(command: Command) -> Command:
    return click.argument("who")(home_option(json_option(command)))


@contextmanager
def _change(
    home: Path, who: str, as_json: bool, action: str, detail: str = ""
) -> Iterator[tuple["Store", str]]:
    """Yield the store and the volunteer's id, log the action with the change, and show the outcome."""
    from beggar_coordinator.admin import moderation
    from beggar_coordinator.reports import status
    from beggar_coordinator.store import profiles

    with open_store(home, writes=True) as store:
        chosen = moderation.identify(store, who).id
        yield store, chosen
        log_action(store, f"volunteer {action}", chosen, detail)
        report = status.profile(profiles.get(store, chosen))
    click.echo(json.dumps(report) if as_json else profile_line(report))


@click.group()
def volunteer() -> None:
    """Look after volunteers. WHO is an id, the start of one, or a name."""


@volunteer.command("list")
@home_option
@click.option("--search", default="", help="Only those with this in their id, name or team.")
@click.option("--limit", type=click.IntRange(1), help="The most to show.  [default: all]")
@json_option
def list_(home: Path, search: str, limit: int | None, as_json: bool) -> None:
    """Show volunteers, by credit."""
    from beggar_coordinator.reports import status

    with open_store(home) as store:
        rows = status.profiles_matching(store, search)[:limit]
    text = "\n".join(map(profile_line, rows)) or ("No volunteer matches." if search else "No volunteers yet.")
    click.echo(json.dumps({"volunteers": rows}) if as_json else text)


@volunteer.command()
@_about_one
def show(who: str, home: Path, as_json: bool) -> None:
    """Show a volunteer's credit, machines, best games and refusals."""
    from beggar_coordinator.admin import moderation
    from beggar_coordinator.reports import status

    with open_store(home) as store:
        report = status.volunteer(store, moderation.identify(store, who), time.time())
    click.echo(json.dumps(report) if as_json else "\n".join(volunteer_lines(report)))


@volunteer.command()
@_about_one
@click.argument("name", type=Words(MAX_NAME), required=False)
@click.option("--team", type=Words(MAX_NAME), help="Change their team; '' for none.")
def rename(who: str, name: str | None, team: str | None, home: Path, as_json: bool) -> None:
    """Change a volunteer's name or team. They can change it again."""
    from beggar_coordinator.store import profiles, teams

    if name is None and team is None:
        raise InputError("give a new NAME, or --team")
    with _change(home, who, as_json, "rename") as (store, chosen):
        if name is not None:
            profiles.set_name(store, chosen, name)
        if team is not None:
            teams.join(store, chosen, team, time.time())


@volunteer.command()
@_about_one
def hide(who: str, home: Path, as_json: bool) -> None:
    """Keep their name, team and history from the public, even if they change them."""
    from beggar_coordinator.store import profiles

    with _change(home, who, as_json, "hide") as (store, chosen):
        profiles.hide(store, chosen)


@volunteer.command()
@_about_one
def unhide(who: str, home: Path, as_json: bool) -> None:
    """Show their name, team and history again."""
    from beggar_coordinator.store import profiles

    with _change(home, who, as_json, "unhide") as (store, chosen):
        profiles.unhide(store, chosen)


@volunteer.command()
@_about_one
@click.option("--reason", type=Words(200), default="", help="The volunteer is told this.")
@click.option("--take-back", is_flag=True, help="Also take back the past week's credit, and search it again.")
def ban(who: str, reason: str, take_back: bool, home: Path, as_json: bool) -> None:
    """Refuse a volunteer's key, and free their leases."""
    from beggar_coordinator.admin import moderation

    with _change(home, who, as_json, "ban --take-back" if take_back else "ban", reason) as (store, chosen):
        taken = moderation.ban(store, chosen, reason, take_back, time.time())
    if take_back:
        click.echo(f"Took back {counted(taken, 'unit')}.", err=as_json)


@volunteer.command()
@_about_one
def unban(who: str, home: Path, as_json: bool) -> None:
    """Let a banned volunteer work again."""
    from beggar_coordinator.store import profiles

    with _change(home, who, as_json, "unban") as (store, chosen):
        profiles.set_ban(store, chosen, None)


def _forget_submitter(home: Path, name: str, as_json: bool) -> None:
    from beggar_coordinator.store import erasing, games

    with open_store(home, writes=True) as store:
        if not (name and (changed := games.forget_submitter(store, name))):
            raise InputError(f"no listed game was submitted under the name {name!r}")
        erasing.set_due(store)
        log_action(store, "volunteer forget --submitter", detail=counted(changed, "game"))
    click.echo(
        json.dumps({"games": changed}) if as_json else f"Erased the name from {counted(changed, 'game')}."
    )


@volunteer.command()
@_about_one
@click.option("--submitter", is_flag=True, help="WHO is a name typed into open submissions.")
def forget(who: str, submitter: bool, home: Path, as_json: bool) -> None:
    """Erase a name, team and history for good. Games and credit stay."""
    from beggar_coordinator.home import DATABASE_FILE
    from beggar_coordinator.store import erasing, profiles

    if submitter:
        _forget_submitter(home, harmless(who), as_json)
    else:
        with _change(home, who, as_json, "forget") as (store, chosen):
            profiles.forget(store, chosen, time.time())
    if not erasing.erase(home / DATABASE_FILE):
        click.echo("Another program is reading the old pages, so the server will erase them later.", err=True)
