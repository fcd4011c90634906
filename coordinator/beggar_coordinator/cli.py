"""The `beggar-coordinator` command. Each subcommand imports what it needs, so that help is quick."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_data_path

from beggar import __version__
from beggar.commands import Command, Commands, Finite, json_option, log_to_stderr, setup_options
from beggar.errors import InputError
from beggar.game.rules import Setup
from beggar_coordinator.settings import Settings
from beggar_coordinator.status_text import campaign_lines, status_lines

if TYPE_CHECKING:
    from beggar_coordinator.store.database import Store

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("beggar-coordinator", appauthor=False),
    help="The folder of the key and the database.  [default: the platform's data folder]",
)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_CAMPAIGN = click.IntRange(1, 2**31)


def _web_address(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://[^\s'\"#?]+", url):
        raise InputError(
            "--public-url must begin with http:// or https://, and have no spaces, quotes, # or ?"
        )
    return url and url.rstrip("/")


def _setting(name: str, kind: click.ParamType[Any], help_text: str) -> Callable[[Command], Command]:
    default = getattr(Settings, name.replace("-", "_"))
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=help_text)


@contextmanager
def _store(home: Path, writes: bool = False, create: bool = False) -> Iterator["Store"]:
    from beggar_coordinator.home import open_home

    _, store = open_home(home, create)
    with store.transaction(writes):
        yield store
    store.close()


@click.group(cls=Commands)
@click.version_option(__version__)
def main() -> None:
    """Run a Beggar project: lease seeds to volunteers, check what they find, and credit them."""


@main.command()
@home_option
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to other machines.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8344, show_default=True, help="0 takes a free one."
)
@click.option("--public-url", callback=_web_address, help="The address that volunteers use, if not this one.")
@click.option("--tls-cert", type=_FILE, help="Serve HTTPS with this PEM certificate chain.")
@click.option("--tls-key", type=_FILE, help="The certificate's private key.")
@click.option("--trusted-proxy", multiple=True, metavar="ADDRESS", help="Believe X-Forwarded-For from here.")
@_setting("unit-seconds", Finite(0.01, 86_400), "How long a full-sized unit should take.")
@_setting("lease-seconds", Finite(0.01, 1e8), "How long before a unit is given to someone else.")
@_setting("leases-per-volunteer", click.IntRange(1), "Units that one key may hold at once.")
@_setting("connections-per-address", click.IntRange(1), "Connections at once from one address.")
@_setting("new-keys-per-address", click.IntRange(1), "New keys or machines an hour from one address.")
@_setting("submissions-per-minute", click.IntRange(1), "Deals that one address may submit.")
@click.option("--export", "export_to", type=_FOLDER, help="Keep an export of the public site in this folder.")
@click.option("--export-minutes", type=Finite(0.01, 1e6), default=60, show_default=True, help="How often.")
@click.option("--stop-with-stdin", is_flag=True, hidden=True)
def serve(
    home: Path,
    host: str,
    port: int,
    public_url: str | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    trusted_proxy: tuple[str, ...],
    export_to: Path | None,
    export_minutes: float,
    stop_with_stdin: bool,
    **settings: Any,
) -> None:
    """Run the coordinator. A new home gets a key, a database and a classic campaign."""
    import ipaddress

    from beggar.files import claim
    from beggar_coordinator.export.folder import check_replaceable
    from beggar_coordinator.export.schedule import Schedule
    from beggar_coordinator.home import open_home
    from beggar_coordinator.service import Service
    from beggar_coordinator.web import server

    if tls_key and not tls_cert:
        raise InputError("--tls-key needs --tls-cert")
    if export_to:
        check_replaceable(export_to)
    for proxy in trusted_proxy:
        try:
            ipaddress.ip_network(proxy)
        except ValueError:
            raise InputError(f"--trusted-proxy takes an IP address or network, not {proxy!r}") from None
    log_to_stderr(with_time=True)
    lock = claim(
        home / "serve.lock", f"a coordinator is already serving {home}: stop it, or use another --home"
    )
    with lock:
        listening = server.Listening(
            host, port, public_url, tls_cert, tls_key, trusted_proxy, stop_with_stdin
        )
        exports = Schedule(home, export_to, 60 * export_minutes) if export_to else None
        server.serve(Service(*open_home(home, create=True), Settings(**settings)), listening, exports)


@main.command()
@home_option
@json_option
def status(home: Path, as_json: bool) -> None:
    """Show the project's progress, its best games and the latest refusals."""
    from beggar_coordinator import reports

    with _store(home) as store:
        report = reports.status(store)
    click.echo(json.dumps(report) if as_json else "\n".join(status_lines(report)))


@main.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@home_option
@click.option(
    "--public-url", callback=_web_address, help="The coordinator's.  [default: the one last served]"
)
def export(folder: Path, home: Path, public_url: str | None) -> None:
    """Write the public site to DIR, for any static host."""
    from contextlib import closing

    from beggar_coordinator.export.folder import replace
    from beggar_coordinator.export.snapshot import snapshot
    from beggar_coordinator.home import open_home

    key, store = open_home(home)
    with closing(store), store.transaction(writes=False):
        files = snapshot(store, key, public_url, time.time())
    replace(folder, files)
    click.echo(f"Wrote {len(files)} files to {folder}, signed by {key.fingerprint}.")


@main.group()
def campaign() -> None:
    """Add, list, pause and resume campaigns. A running coordinator follows at once."""


def _show_campaigns(store: "Store", as_json: bool, only: int | None = None) -> str:
    from beggar_coordinator import reports
    from beggar_coordinator.store import campaigns

    shown = [
        reports.campaign_report(store, each) for each in campaigns.every(store) if only in (None, each.id)
    ]
    if as_json:
        return json.dumps(shown[0] if only else {"campaigns": shown})
    return "\n".join(line for report in shown for line in campaign_lines(report))


@campaign.command()
@home_option
@setup_options
@click.option(
    "--weight", type=Finite(0.001, 1e6), default=1, show_default=True, help="Its share of the time."
)
@json_option
def add(home: Path, setup: Setup, weight: float, as_json: bool) -> None:
    """Start a campaign on another rule set or deck."""
    from beggar_coordinator.store import campaigns

    with _store(home, writes=True, create=True) as store:
        text = _show_campaigns(store, as_json, campaigns.add(store, setup, weight, time.time()).id)
    click.echo(text)


@campaign.command("list")
@home_option
@json_option
def list_(home: Path, as_json: bool) -> None:
    """Show each campaign's progress, longest game and loops."""
    with _store(home) as store:
        click.echo(_show_campaigns(store, as_json))


def _set_paused(home: Path, number: int, paused: bool, as_json: bool) -> None:
    from beggar_coordinator.store import campaigns

    with _store(home, writes=True) as store:
        text = _show_campaigns(store, as_json, campaigns.set_paused(store, number, paused).id)
    click.echo(text)


@campaign.command()
@click.argument("number", type=_CAMPAIGN)
@home_option
@json_option
def pause(number: int, home: Path, as_json: bool) -> None:
    """Lease no more of a campaign. Units already out are still credited."""
    _set_paused(home, number, True, as_json)


@campaign.command()
@click.argument("number", type=_CAMPAIGN)
@home_option
@json_option
def resume(number: int, home: Path, as_json: bool) -> None:
    """Lease a paused campaign again."""
    _set_paused(home, number, False, as_json)
