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
    project: Address | None,
    home: Path,
    headless: bool,
    units: int | None,
    seconds: float | None,
    cluster: str | None = None,
    is_resumed: bool = False,
    host: str | None = None,
    port: int | None = None,
    **flags: Any,
) -> None:
    """`project` is a coordinator's address, or None for one on this machine, at `host` and `port`."""
    import asyncio

    from beggar_client.volunteer.home import Home, SoloOptions
    from beggar_client.volunteer.priority import lower_priority
    from beggar_client.volunteer.solo import SoloProject

    headless = headless or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    settings = open_settings(home, flags)
    # Batch jobs share a home. At a terminal, a second client is more likely a slip.
    opened = Home(home, may_share=headless and project is not None)
    if profile := given({key: flags[key] for key in ("name", "team")}):
        settings.save(profile)
    if project and not is_resumed:
        opened.remember(last_flags=settings.overrides, last_cluster=cluster)
    if settings.current.low_priority:
        lower_priority()
    # The coordinator starts before the slow imports, so that both load at the same time.
    options = SoloOptions(host=host, port=port, flags=settings.overrides, cluster=cluster)
    joined = project or SoloProject(opened, None if is_resumed else options)

    from beggar_client.commands.session import SessionPlan, run_session

    plan = SessionPlan(headless, units, seconds, profile, cluster)
    asyncio.run(run_session(opened, settings, joined, plan))


@click.command()
@click.option("--host", help="Let other machines join at this address; 0.0.0.0 is all.  [default: 127.0.0.1]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="The coordinator's.  [default: a free one; with --host, the same each time]",
)
@volunteer_options
def solo(**options: Any) -> None:
    """Run a coordinator and a volunteer on this machine."""
    _volunteer(None, **options)


@click.command()
@click.argument("url")
@volunteer_options
def join(url: str, **options: Any) -> None:
    """Volunteer for a project.

    URL is its web address, and may end in #FINGERPRINT of its key.
    """
    _volunteer(Address.parse(url), **options)


def resume(home: Path, **options: Any) -> None:
    from beggar_client.volunteer.home import read_memory

    url = read_memory(home).last_joined
    _volunteer(Address.parse(url) if url else None, home, is_resumed=True, **options)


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

    It joins URL, or runs `solo` if URL is that word; with neither, it does whichever you did last.
    It keeps the options that you last gave that command. How to install it goes to standard error.
    """
    from beggar_client.volunteer.home import read_memory

    memory = read_memory(home)
    if not url and (memory.solo_ran_last or not memory.last_joined) and (home / "coordinator").exists():
        url = "solo"
    if url == "solo":
        last = memory.last_solo
        words, flags = ["solo"], last.flags
        options = {"--host": last.host, "--port": last.port, "--cluster": last.cluster}
    elif url := url or memory.last_joined:
        words, flags = ["join", str(Address.parse(url))], memory.last_flags
        options = {"--cluster": memory.last_cluster}
    else:
        raise InputError("name a project's URL, or `solo` for your own; or run `join` or `solo` first")
    flags = flags | {"paused": None}  # or it would never search
    command = [sys.executable, "-m", "beggar_client", *words, "--headless", "--home", str(home.resolve())]
    command += as_flags(flags)
    command += [word for flag, value in options.items() if value for word in (flag, str(value))]
    text, advice = service_files.WRITERS[manager](command, open_settings(home, flags).current.low_priority)
    click.echo(text)
    click.echo(advice, err=True)
