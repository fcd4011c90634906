"""Options that several commands take, and the coordinator's table of settings."""

import getpass
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click
from platformdirs import user_data_path

from beggar.cli_support.settings import SettingTable
from beggar.text import harmless
from beggar_coordinator.settings import SETTINGS_FILE

if TYPE_CHECKING:
    from beggar_coordinator.store.database import Store

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
_SETTINGS = SettingTable("BEGGAR_COORDINATOR_")  # those of every command, as they share one file
setting = _SETTINGS.option


class UrlParameter(click.ParamType[str]):
    """A URL. A wrong one is not repeated in the error, as it may hold a password."""

    name = "url"

    def __init__(self, *schemes: str, forbidden: str) -> None:
        self._schemes, self._forbidden = schemes, forbidden

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        text = str(value).strip()
        try:
            parts = urlsplit(text)
            fits = parts.scheme in self._schemes and parts.hostname and parts.port != 0
        except ValueError:
            fits = False
        if not fits or any(letter.isspace() or letter in self._forbidden for letter in text):
            starts = " or ".join(f"{scheme}://" for scheme in self._schemes)
            rule = (
                f"it must begin with {starts}, name a host, and have no space or {' '.join(self._forbidden)}"
            )
            self.fail(
                f"{rule}; escape signs in a password, such as %2F for /" if "@" in text else rule, param, ctx
            )
        return text.rstrip("/") if parts.scheme.startswith("http") else text


WEB_ADDRESS = UrlParameter("http", "https", forbidden="'\"#?")


def _note_place(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """The settings are read once both --home and --config are known, in whichever order they come."""
    places = context.meta.setdefault("places", {})
    places[option.name] = path
    if len(places) == 2:
        context.meta["settings_file"] = places["config"] or places["home"] / SETTINGS_FILE
        written = _SETTINGS.read(context.meta["settings_file"])
        context.default_map = {name: value for name, value in written.items() if value}
    return path


home_option = click.option(
    "--home",
    type=FOLDER,
    default=lambda: user_data_path("beggar-coordinator", appauthor=False),
    envvar=_SETTINGS.variable("home"),
    is_eager=True,
    callback=_note_place,
    help="The folder of the key and the database.  [default: the platform's data folder]",
)
config_option = click.option(
    "--config",
    type=FILE,
    envvar=_SETTINGS.variable("config"),
    is_eager=True,
    expose_value=False,
    callback=_note_place,
    help=f"A TOML file of these options.  [default: {SETTINGS_FILE} in the home]",
)


@contextmanager
def open_store(home: Path, writes: bool = False) -> Iterator["Store"]:
    """In one transaction, which makes it safe beside a running server."""
    from beggar_coordinator.home import open_home

    _, store = open_home(home)
    with closing(store), store.transaction(writes):
        yield store


def log_action(store: "Store", action: str, subject: object = "", detail: str = "") -> None:
    from beggar_coordinator.store import actions

    try:
        operator = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        operator = ""
    actions.add(store, time.time(), *map(harmless, (operator, action, str(subject), detail)))
