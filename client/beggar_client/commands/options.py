"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_config_path, user_data_path

from beggar.cli_support.options import Command
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.engines import DEVICES

if TYPE_CHECKING:
    from beggar_client.settings.layers import Settings

_SETTINGS_FILE = "settings.toml"


def default_home() -> Path:
    return user_data_path("beggar", appauthor=False)


def _picture_file(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("the name must end in .png or .svg")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_picture_file,
    help="Draw it in a PNG or SVG file.",
)
cores_option = click.option(
    "--cores",
    type=click.IntRange(1, 1024),
    default=usable_cores,
    help="Threads to search with.  [default: all cores]",
)
_DEVICE_HELP = "Cores and GPUs, cores alone, GPUs alone, or GPUs with one engine.  [default: auto]"
device_option = click.option("--device", type=click.Choice(DEVICES, False), default="auto", help=_DEVICE_HELP)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Work on this Dask scheduler's workers, in place of this machine."
)
home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_home,
    help="The folder of your key and unsent work.  [default: the platform's data folder]",
)

# Each is a field of `Preferences`, which checks it. None means that it was not given.
_SETTINGS = (
    ("--name", "TEXT", "Your public name. It is remembered."),
    ("--team", "TEXT", "Your public team. It is remembered."),
    ("--cores", "N", "Threads to search with.  [default: all cores]"),
    ("--device", "|".join(DEVICES), _DEVICE_HELP),
    ("--cpu-share", "PERCENT", "How much of the time each core and GPU works.  [default: 100]"),
    ("--low-priority/--normal-priority", None, "Let every other program go first.  [default: low]"),
    ("--paused/--unpaused", None, "Search nothing for now."),
    ("--pause-on-battery/--run-on-battery", None, "What to do when unplugged.  [default: pause]"),
    ("--pause-when-busy", "PERCENT", "Pause while other programs use this much CPU.  [default: 0, never]"),
    ("--hours", "FROM-TO", "Search only then, such as 22:00-07:00.  [default: always]"),
    ("--buffer-hours", "HOURS", "Work to keep in hand for going offline, up to 24.  [default: 0]"),
    ("--proxy", "system|none|URL", "How to reach the project.  [default: system]"),
)


def setting_options(command: Command) -> Command:
    for flag, metavar, help_text in reversed(_SETTINGS):
        option: Callable[[Command], Command] = click.option(
            flag, metavar=metavar, default=None, help=help_text
        )
        command = option(command)
    return command


def as_flags(settings: dict[str, Any]) -> list[str]:
    """The words of a command line that gives these settings."""
    words = []
    for flags, _, _ in _SETTINGS:
        on, _, off = flags.partition("/")
        if (value := settings.get(on.removeprefix("--").replace("-", "_"))) is not None:
            words += [on if value else off] if off else [on, str(value)]
    return words


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flags.items() if value is not None}


def open_settings(home: Path, flags: dict[str, Any] | None = None) -> "Settings":
    """A home other than the usual one keeps its own settings, on top of the usual ones."""
    from beggar_client.settings.layers import Settings

    files = [user_config_path("beggar", appauthor=False) / _SETTINGS_FILE]
    if home.resolve() != default_home().resolve():
        files.append(home / _SETTINGS_FILE)
    return Settings(files, given(flags or {}))


def save_settings(home: Path, settings: "Settings", changes: dict[str, Any]) -> None:
    """A running client takes them up, even where the file held them already and a flag of its own differs."""
    from beggar_client.volunteer import orders
    from beggar_client.volunteer.home import is_in_use

    settings.save(changes)
    if orders.send(home, orders.Order(saved_settings=tuple(changes))):
        click.echo("The running client has taken this up.", err=True)
    elif is_in_use(home):
        click.echo("Saved, but the running client did not answer.", err=True)
