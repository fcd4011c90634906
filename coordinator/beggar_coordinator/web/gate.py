"""Limits for each address, and for each connection's rate. Addresses are kept in memory only."""

import ipaddress
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from beggar.protocol.codec import ProtocolError
from beggar_coordinator.settings import Settings

_HOUR, _QUARTER = 3600.0, 15.0
_BURST_SECONDS = 2.0


def network_of(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Gate:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._connections: Counter[str] = Counter()
        self._new_keys: Counter[str] = Counter()
        self._hour = 0.0
        self._submissions: Counter[str] = Counter()
        self._period = 0.0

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

    def admit_new_key(self, network: str, now: float) -> None:
        if now // _HOUR != self._hour:
            self._hour, self._new_keys = now // _HOUR, Counter()
        if self._new_keys[network] >= (limit := self._settings.new_keys_per_address):
            raise ProtocolError(
                "too_many_keys", f"one address may bring {limit} new keys or machines an hour"
            )
        self._new_keys[network] += 1

    def wait_to_submit(self, network: str, now: float) -> float:
        """Seconds; 0 admits one. The minute's allowance comes in quarters, so that no wait is long."""
        if now // _QUARTER != self._period:
            self._period, self._submissions = now // _QUARTER, Counter()
        if self._submissions[network] >= self._settings.submissions_per_minute / 4:
            return _QUARTER - now % _QUARTER
        self._submissions[network] += 1
        return 0.0


class Throttle:
    def __init__(self, per_second: float) -> None:
        self._interval, self._due = 1 / per_second, float("-inf")

    def delay(self, now: float) -> float:
        """How long to wait before reading the next message."""
        self._due = max(self._due, now - _BURST_SECONDS) + self._interval
        return max(0.0, self._due - now)
