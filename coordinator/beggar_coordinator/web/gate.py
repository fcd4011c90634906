"""Limits for each address, and for each connection's rate. Addresses are kept in memory only."""

import asyncio
import ipaddress
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from throttled import MemoryStore, Quota, Throttled, per_hour, per_min, per_sec

from beggar.protocol.codec import ProtocolError
from beggar_coordinator.settings import Settings

_REMEMBERED = 2**16  # addresses or connections, for each limit


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _limiter(quota: Quota) -> Throttled:
    """This algorithm goes by the monotonic clock."""
    return Throttled(using="gcra", quota=quota, store=MemoryStore(options={"MAX_SIZE": _REMEMBERED}))


class Gate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._connections: Counter[str] = Counter()
        self._new_keys = _limiter(per_hour(settings.new_keys_per_address))
        self._submissions = _limiter(per_min(rate := settings.submissions_per_minute, burst=-(-rate // 4)))
        self._messages = _limiter(per_sec(rate := settings.messages_per_second, burst=2 * rate))

    @contextmanager
    def connection(self, network: str) -> Iterator[None]:
        if self._connections[network] >= (limit := self._settings.connections_per_address):
            raise ProtocolError("too_many_connections", f"one address may have {limit} connections at once")
        self._connections[network] += 1
        try:
            yield
        finally:
            self._connections[network] -= 1
            if not self._connections[network]:
                del self._connections[network]

    def admit_new_key(self, network: str) -> None:
        if self._new_keys.limit(network).limited:
            most = self._settings.new_keys_per_address
            raise ProtocolError("too_many_keys", f"one address may bring {most} new keys or machines an hour")

    def wait_to_submit(self, network: str) -> float:
        """Seconds; 0 admits one."""
        return self._submissions.limit(network).state.retry_after

    async def next_message(self, connection: object) -> None:
        """Wait until it may be read. Even with no wait, other connections get a turn."""
        await asyncio.sleep(0)
        while seconds := self._messages.limit(str(id(connection))).state.retry_after:
            await asyncio.sleep(seconds)
