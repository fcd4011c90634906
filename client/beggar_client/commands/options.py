"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_config_path, user_data_path

from beggar.cli_support.options import Command
from beggar.engine.search.devices import usable_cores
from beggar.engine.search.engines import DEVICES
from beggar_client.settings.preferences import DEVICE_HELP, FLAGS, SETTINGS

if TYPE_CHECKING:
    from beggar_client.settings.layers import Layers

FILE = click.Path(dir_okay=False, path_type=Path)
_SETTINGS_FILE = "settings.toml"


def default_home() -> Path:
    return user_data_path("beggar", appauthor=False)


def _picture_file(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("the name must end in .png or .svg")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    return path


plot_option = click.option("--plot", type=FILE, callback=_picture_file, help="Draw it in a PNG or SVG file.")
output_option = click.option(
    "--output",
    type=FILE,
    help="Append finds to this file as JSON lines. The same command then resumes where it stopped.",
)
cores_option = click.option(
    "--cores",
    type=click.IntRange(1, 1024),
    default=usable_cores,
    help="Threads to search with.  [default: all cores]",
)
device_option = click.option("--device", type=click.Choice(DEVICES, False), default="auto", help=DEVICE_HELP)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Work on this Dask scheduler's workers, in place of this machine."
)
home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_home,
    help="The folder of your key and unsent work.  [default: the platform's data folder]",
)


def setting_options(command: Command) -> Command:
    for flag in reversed(FLAGS):
        command = flag(command)
    return command


def as_flags(settings: dict[str, Any]) -> list[str]:
    """The words of a command line that gives these settings."""
    words = []
    for key, option in SETTINGS.options.items():
        if (value := settings.get(key)) is not None:
            flags = option.secondary_opts if value is False else option.opts
            words += flags if option.is_flag else [*flags, str(value)]
    return words


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in flags.items() if value is not None}


def open_settings(home: Path, flags: dict[str, Any] | None = None) -> "Layers":
    """A home other than the usual one keeps its own settings, on top of the usual ones."""
    from beggar_client.settings.layers import Layers

    files = [user_config_path("beggar", appauthor=False) / _SETTINGS_FILE]
    if home.resolve() != default_home().resolve():
        files.append(home / _SETTINGS_FILE)
    return Layers(files, given(flags or {}))


def save_settings(home: Path, settings: "Layers", changes: dict[str, Any]) -> None:
    """A running client takes them up, even where the file held them already and a flag of its own differs."""
    from beggar_client.volunteer import orders

    settings.save(changes)
    answers = orders.send(home, orders.Order(saved_settings=tuple(changes)))
    if answers.silent:
        click.echo("Saved, but a running client did not answer.", err=True)
    elif answers.obeyed:
        click.echo("Each running client has taken this up.", err=True)
