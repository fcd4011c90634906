"""`beggar solo`, `join`, `settings` and `service`."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from beggar.cli_support.options import Command, Finite, json_option
from beggar.errors import InputError
from beggar_client.commands.options import (
    as_flags,
    cluster_option,
    given,
    home_option,
    open_settings,
    save_settings,
    setting_options,
)
from beggar_client.network.address import Address
from beggar_client.volunteer import service_files


def volunteer_options(command: Command) -> Command:
    headless = click.option("--headless", is_flag=True, help="Log lines, as when there is no terminal.")
    units = click.option("--units", type=click.IntRange(1), help="Exit once this many units are credited.")
    seconds = click.option(
        "--seconds",
        type=Finite(0.1, 1e9),
        metavar="S",
        help="Send what is searched and exit after this long.",
    )
    return home_option(headless(units(seconds(cluster_option(setting_options(command))))))


def _volunteer(
    project: Address | int,
    home: Path,
    headless: bool,
    units: int | None,
    seconds: float | None,
    cluster: str | None = None,
    is_join: bool = False,
    **flags: Any,
) -> None:
    """`project` is a coordinator's address, or the port for one on this machine."""
    import asyncio

    from beggar_client.volunteer.home import Home
    from beggar_client.volunteer.local_coordinator import LocalCoordinator
    from beggar_client.volunteer.priority import lower_priority

    headless = headless or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    settings = open_settings(home, flags)
    # Batch jobs share a home. At a terminal, a second client is more likely a slip.
    opened = Home(home, may_share=headless and isinstance(project, Address))
    if profile := given({key: flags[key] for key in ("name", "team")}):
        settings.save(profile)
    if is_join:
        opened.remember(last_flags=settings.overrides, last_cluster=cluster)
    if settings.current.low_priority:
        lower_priority()
    # The coordinator starts before the slow imports, so that both load at the same time.
    joined = project if isinstance(project, Address) else LocalCoordinator(home / "coordinator", project)

    from beggar_client.commands.session import SessionPlan, run_session

    plan = SessionPlan(headless, units, seconds, profile, cluster)
    asyncio.run(run_session(opened, settings, joined, plan))


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The coordinator's.  [default: a free one]"
)
@volunteer_options
def solo(port: int, **options: Any) -> None:
    """Run a coordinator and a volunteer on this machine."""
    _volunteer(port, **options)


@click.command()
@click.argument("url")
@volunteer_options
def join(url: str, **options: Any) -> None:
    """Volunteer for a project.

    URL is its web address, and may end in #FINGERPRINT of its key.
    """
    _volunteer(Address.parse(url), is_join=True, **options)


def resume(home: Path, **options: Any) -> None:
    from beggar_client.volunteer.home import read_memory

    url = read_memory(home).last_joined
    _volunteer(Address.parse(url) if url else 0, home, **options)


@click.command("settings")
@home_option
@setting_options
@json_option
def settings_command(home: Path, as_json: bool, **flags: Any) -> None:
    """Show your settings, and save any that are given.

    A running client takes them up at once, in place of its own flags.
    """
    settings = open_settings(home, flags)
    if changes := given(flags):
        save_settings(home, settings, changes)
    values = vars(settings.current)
    lines = [
        f"# {settings.file}",
        *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()),
    ]
    click.echo(json.dumps(values) if as_json else "\n".join(lines))


@click.command()
@click.argument("url", required=False)
@home_option
@click.option(
    "--for",
    "manager",
    type=click.Choice(list(service_files.WRITERS)),
    default=service_files.usual_manager,
    help="The service manager.  [default: this platform's]",
)
def service(url: str | None, home: Path, manager: str) -> None:
    """Print what starts Beggar in the background.

    It joins URL, or the project last joined, with the settings that `join` was last given.
    How to install it goes to standard error.
    """
    from beggar_client.volunteer.home import read_memory

    memory = read_memory(home)
    if not (url := url or memory.last_joined):
        raise InputError("name a project's URL, or join one first")
    command = [sys.executable, "-m", "beggar_client", "join", str(Address.parse(url))]
    flags = memory.last_flags | {"paused": None}  # or it would never search
    command += ["--headless", "--home", str(home.resolve()), *as_flags(flags)]
    command += ["--cluster", memory.last_cluster] if memory.last_cluster else []
    text, advice = service_files.WRITERS[manager](command, open_settings(home, flags).current.low_priority)
    click.echo(text)
    click.echo(advice, err=True)


COMMANDS = (solo, join, settings_command, service)
