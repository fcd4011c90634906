"""`serve` and `verifier`: the commands that keep running."""

import ipaddress
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from packaging.version import InvalidVersion, Version

from beggar import __version__
from beggar.cli_support.options import Command, Finite, Words
from beggar.engine.search.devices import usable_cores
from beggar.errors import BeggarError, InputError
from beggar_coordinator.commands.logs import start_logging
from beggar_coordinator.commands.options import (
    FILE,
    FOLDER,
    WEB_ADDRESS,
    UrlParameter,
    config_option,
    home_option,
    setting,
)
from beggar_coordinator.settings import Settings

if TYPE_CHECKING:
    from beggar_coordinator.notices.notifier import Notifier
    from beggar_coordinator.results.pool import ReplayPool

_USEFUL_THREADS = 4  # Python's own share of a replay keeps more from helping


def _limit(name: str, kind: click.ParamType[Any], help_text: str) -> Callable[[Command], Command]:
    default = getattr(Settings, name.replace("-", "_"))
    return setting(f"--{name}", type=kind, default=default, show_default=True, help=help_text)


def _choice(flag: str, default: str, words: list[str], help_text: str) -> Callable[[Command], Command]:
    return setting(flag, type=click.Choice(words, False), default=default, show_default=True, help=help_text)


def _networks(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    networks = tuple(" ".join(given).replace(",", " ").split())
    for network in networks:
        try:
            ipaddress.ip_network(network)
        except ValueError:
            raise click.BadParameter(f"{network!r} is no IP address or network") from None
    return networks


def _version(_context: click.Context, _option: click.Parameter, given: str | None) -> Version | None:
    if not given:
        return None
    try:
        version = Version(given)
    except InvalidVersion:
        raise click.BadParameter(f"{given!r} is no version, such as {__version__}") from None
    if version > Version(__version__):
        raise click.BadParameter(f"{version} is later than {__version__}, which this coordinator offers")
    return version


def _shared_options(command: Command) -> Command:
    for option in (
        _choice("--log-level", "info", ["debug", "info", "warning", "error"], "debug logs every unit."),
        _choice("--log-format", "text", ["text", "json"], "json gives an object a line."),
        setting(
            "--replay-threads",
            type=click.IntRange(1, 256),
            default=lambda: min(usable_cores(), _USEFUL_THREADS),
            help=f"Results to replay at once.  [default: the cores, up to {_USEFUL_THREADS}]",
        ),
        setting(
            "--broker",
            type=UrlParameter("amqp", "amqps", forbidden="#"),
            metavar="AMQP_URL",
            help="The RabbitMQ through which results go to verifiers.",
        ),
        config_option,
        home_option,
    ):
        command = option(command)
    return command


def _need_extra(extra: str, library: str) -> None:
    """An extra is named after its option."""
    if not find_spec(library):
        raise BeggarError(
            f"--{extra} needs the {extra} extra: in Beggar's folder, run pip install '.[{extra}]'"
        )


def _notifiers(urls: tuple[str, ...]) -> list["Notifier"]:
    if not (wanted := dict.fromkeys(filter(None, map(str.strip, urls)))):
        return []
    _need_extra("notify", "apprise")
    from beggar_coordinator.notices.notifier import Notifier

    return [Notifier(url, number) for number, url in enumerate(wanted, start=1)]


def _replay_pool(broker: str | None, threads: int) -> "ReplayPool":
    from beggar_coordinator.results.pool import LocalPool

    if not broker:
        return LocalPool(threads)
    _need_extra("broker", "aio_pika")
    from beggar_coordinator.results.broker.dispatcher import Dispatcher

    return Dispatcher(broker)


@click.command()
@_shared_options
@setting(
    "--name", type=Words(80), default="", help="The project's name, for the page and volunteers' screens."
)
@setting("--description", type=Words(2000, has_lines=True), default="", help="Who runs it, and why.")
@setting("--contact", type=Words(200), default="", help="How to reach you, such as a mail or web address.")
@setting(
    "--notify", multiple=True, metavar="URL", help="Send each find to this apprise URL. It may be repeated."
)
@setting("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to other machines.")
@setting("--port", type=click.IntRange(0, 65535), default=8344, show_default=True, help="0 takes a free one.")
@setting("--public-url", type=WEB_ADDRESS, help="The address that volunteers use, if not this one.")
@setting("--tls-cert", type=FILE, help="Serve HTTPS with this PEM certificate chain.")
@setting("--tls-key", type=FILE, help="The certificate's private key.")
@setting(
    "--trusted-proxy",
    multiple=True,
    callback=_networks,
    metavar="ADDRESS",
    help="Believe X-Forwarded-For from here.",
)
@_limit("unit-seconds", Finite(0.01, 86_400), "How long a full-sized unit should take.")
@_limit("lease-seconds", Finite(0.01, 1e8), "How long before a unit is given to someone else.")
@_limit("leases-per-volunteer", click.IntRange(1), "Units that one key may hold at once.")
@_limit("connections-per-address", click.IntRange(1), "Connections at once from one address.")
@_limit("new-keys-per-address", click.IntRange(1), "New keys or machines an hour from one address.")
@_limit("submissions-per-minute", click.IntRange(1), "Deals that one address may submit.")
@_limit("busy-backlog", click.IntRange(1), "Lease nothing while this many results wait for replay.")
@setting("--min-version", callback=_version, metavar="VERSION", help="Tell older clients to upgrade.")
@setting("--export", "export_to", type=FOLDER, help="Keep an export of the public site in this folder.")
@setting("--export-minutes", type=Finite(0.01, 1e6), default=60, show_default=True, help="How often.")
@click.option("--solo", is_flag=True, hidden=True)  # for `beggar solo`, which shows our log and its own finds
def serve(
    home: Path,
    broker: str | None,
    replay_threads: int,
    log_format: str,
    log_level: str,
    name: str,
    description: str,
    contact: str,
    notify: tuple[str, ...],
    host: str,
    port: int,
    public_url: str | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    trusted_proxy: tuple[str, ...],
    export_to: Path | None,
    export_minutes: float,
    solo: bool,
    **settings: Any,
) -> None:
    """Run the coordinator. A new home gets a key, a database and a classic campaign.

    Each option can also be set in the environment, as in BEGGAR_COORDINATOR_PORT=80, or in a TOML file.
    """
    from beggar_coordinator.export.folder import check_replaceable
    from beggar_coordinator.export.schedule import ScheduledExport
    from beggar_coordinator.home import claim_home, is_new, open_home
    from beggar_coordinator.notices import logbook
    from beggar_coordinator.service import Chore, Service
    from beggar_coordinator.store import finds, project
    from beggar_coordinator.web import server

    if tls_key and not tls_cert:
        raise InputError("--tls-key needs --tls-cert")
    if export_to:
        check_replaceable(export_to)
    pool, notifiers = _replay_pool(broker, replay_threads), _notifiers(notify)
    start_logging(log_format, log_level)
    is_new(home)  # it refuses a broken home, before the claim leaves a lock file there
    with claim_home(home):
        key, store = open_home(home, create=True, is_claimed=True)
        about = project.Description(name, description, contact)
        with store.transaction():  # before any result is judged, so that every listener hears of its finds
            project.set_about(store, about)
            finds.enrol(store, [logbook.LISTENER, *(each.listener for each in notifiers)])
        service = Service(key, store, Settings(**settings), pool)
        chores = [Chore("send a notice", partial(each.tell, service.store), 0.5) for each in notifiers]
        if not solo:
            chores.append(Chore("log finds", partial(logbook.log_finds, service.store), 0.5))
            chores.append(Chore("log challenges", partial(logbook.log_challenges, service.store), 1))
        if export_to:
            chores.append(Chore("export", ScheduledExport(home, export_to).run_once, 60 * export_minutes))
        listening = server.Listening(host, port, public_url, tls_cert, tls_key, trusted_proxy, solo)
        server.serve(service, listening, about, chores, shows_install=log_format == "text" and not solo)


@click.command()
@_shared_options
def verifier(home: Path, broker: str | None, replay_threads: int, log_format: str, log_level: str) -> None:
    """Replay results for a coordinator that has the same --broker.

    It needs neither the database nor the key, and reads only settings from a home.
    """
    import asyncio

    if not broker:
        raise InputError("a verifier needs --broker AMQP_URL, the same as its coordinator's")
    _need_extra("broker", "aio_pika")
    from beggar_coordinator.results.broker.verifier import run

    start_logging(log_format, log_level)
    asyncio.run(run(broker, replay_threads))
