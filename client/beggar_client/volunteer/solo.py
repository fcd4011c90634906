"""A volunteer's own project: where it listens, and how other machines reach it."""

import logging
import socket
from collections.abc import Callable, Iterator
from dataclasses import replace
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import psutil

from beggar_client.network.address import Address
from beggar_client.volunteer.home import Home, SoloOptions
from beggar_client.volunteer.local_coordinator import LocalCoordinator

if TYPE_CHECKING:  # it is slow to import, and the coordinator should be starting meanwhile
    from beggar_client.volunteer.notices import Notices

log = logging.getLogger(__name__)
_SERVES_PORT = 8344  # so that the project keeps its address if `serve` takes it over
_EVERY_ADDRESS = {"0.0.0.0": socket.AF_INET, "::": socket.AF_INET6}


def _first_port(host: str) -> int:
    try:
        with socket.create_server(
            (host, _SERVES_PORT), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ):
            return _SERVES_PORT
    except OSError:
        return 0


def _own_hosts(family: socket.AddressFamily) -> Iterator[str]:
    """This machine's addresses on its networks, as a URL has them."""
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    for name, addresses in psutil.net_if_addrs().items():
        for own in (ip_address(each.address) for each in addresses if each.family == family):
            if name in working and not (own.is_loopback or own.is_link_local):
                yield f"[{own}]" if own.version == 6 else str(own)


def addresses_for_others(host: str, local: Address) -> list[Address]:
    """`local` is what a coordinator on `host` calls itself, which is loopback if it listens everywhere."""
    if host not in _EVERY_ADDRESS or not local.is_loopback:
        return [local]
    parts = urlsplit(local.url)
    return [
        replace(local, url=f"{parts.scheme}://{own}:{parts.port}") for own in _own_hosts(_EVERY_ADDRESS[host])
    ]


class SoloProject:
    """With a host it keeps its port from run to run, as other machines know it by its URL."""

    def __init__(self, home: Home, options: SoloOptions | None) -> None:
        """`beggar` alone gives no options: it is private, and keeps the last `solo`'s for a service."""
        self._home, self._options = home, options
        host, port = (options.host, options.port) if options else (None, None)
        if host and port is None:
            port = home.memory.solo_port or _first_port(host)
        self._coordinator = LocalCoordinator(home.folder / "coordinator", port or 0, host)

    async def address(self, notices: "Notices", on_failure: Callable[[Exception], None]) -> Address:
        """Wait until it listens. Only then are its options worth remembering."""
        local = await self._coordinator.watch(on_failure)
        if self._options:
            self._home.remember(last_solo=self._options)
        if host := self._options and self._options.host:
            self._home.remember(solo_port=urlsplit(local.url).port or 0)
            notices.invite(addresses_for_others(host, local))
            if not notices.status.invitations:
                log.warning("No other machine can join yet, as this one is on no network.")
        return local

    def stop(self) -> None:
        self._coordinator.stop()
