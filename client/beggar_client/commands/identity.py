"""`beggar identity`: the key that is a volunteer, and the name that goes with it."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beggar.errors import BeggarError, InputError
from beggar_client.commands.options import FILE, given, home_option, open_settings, save_settings

if TYPE_CHECKING:
    from beggar.protocol.keys import Key
    from beggar_client.settings.preferences import Preferences


def _existing_key(home: Path) -> "Key":
    from beggar.protocol.keys import Key
    from beggar_client.volunteer.home import KEY_FILE

    if not (home / KEY_FILE).exists():
        raise BeggarError(f"{home} has no key yet: `beggar join` or `beggar solo` makes one")
    return Key.load(home / KEY_FILE)


def _tell_projects(
    home: Path, preferences: "Preferences", changed: tuple[str, ...], forget: bool = False
) -> None:
    import asyncio

    from beggar_client.network.dialling import OfflineError
    from beggar_client.volunteer.home import read_memory
    from beggar_client.volunteer.visits import Visitor

    failures = []
    for url in read_memory(home).pins:
        try:
            asyncio.run(Visitor(home, preferences).change_profile(url, changed, forget))
            click.echo(f"Done at {url}.")
        except (OfflineError, BeggarError) as error:
            failures.append(f"{url} ({error})")
    if failures:
        raise BeggarError(f"saved here, but could not tell {', '.join(failures)}: run this again later")


@click.group()
def identity() -> None:
    """Move your key, change your name, or be forgotten."""


@identity.command()
@home_option
def show(home: Path) -> None:
    """Show your volunteer id, name and team."""
    key, preferences = _existing_key(home), open_settings(home).current
    click.echo(f"Volunteer  {key.fingerprint}\nName       {preferences.name}\nTeam       {preferences.team}")


@identity.command()
@click.argument("file", type=FILE)
@home_option
def export(file: Path, home: Path) -> None:
    """Write your key and name to FILE, for another machine or a backup."""
    from beggar_client.volunteer.key_files import export_identity

    if file.exists() or not file.parent.is_dir():
        raise InputError(f"{file} exists already" if file.exists() else f"there is no folder {file.parent}")
    export_identity(_existing_key(home), open_settings(home), file)
    click.echo(f"Wrote {file}. Keep it secret: whoever has it is you.")


@identity.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@home_option
def import_(file: Path, home: Path) -> None:
    """Earn for the volunteer whose key is in FILE."""
    from beggar_client.volunteer.key_files import import_identity

    key, kept = import_identity(file, home, open_settings(home))
    if kept:
        click.echo(f"The key that was here is now {kept}.")
    click.echo(f"This machine now earns for volunteer {key.fingerprint}.")


@identity.command()
@click.argument("name", required=False)
@click.option("--team", help='Change your team; "" leaves it.')
@home_option
def rename(name: str | None, team: str | None, home: Path) -> None:
    """Change your public name in every project that you have joined."""
    if not (changes := given({"name": name, "team": team})):
        raise InputError("give a new name, or --team")
    settings = open_settings(home)
    save_settings(home, settings, changes)
    _tell_projects(home, settings.current, tuple(changes))


@identity.command()
@home_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(home: Path, yes: bool) -> None:
    """Erase your name and team from every project that you have joined."""
    if not yes:
        click.confirm("Your games and credit stay, with no name or team. Go on?", abort=True)
    settings = open_settings(home)
    save_settings(home, settings, {"name": "", "team": ""})
    _tell_projects(home, settings.current, (), forget=True)
