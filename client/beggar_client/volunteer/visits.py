"""Short connections that commands make: to change a profile, to read a standing, and to leave."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from beggar.protocol.keys import Key
from beggar.protocol.messages import Receipt, Standing
from beggar_client.network.address import Address
from beggar_client.network.connection import Connection, Identity, open_connection
from beggar_client.network.dialling import OfflineError
from beggar_client.settings.preferences import Preferences
from beggar_client.volunteer.home import KEY_FILE, read_memory
from beggar_client.volunteer.outbox import Outbox

_SECONDS, _SECONDS_FOR_STANDING = 30.0, 3.0


class Visitor:
    """A command's caller, which needs no lock on the home. A failure raises OfflineError or BeggarError."""

    def __init__(self, home: Path, preferences: Preferences, seat: Path | None = None) -> None:
        self._memory, self._proxy = read_memory(home), preferences.proxy
        self._seat = seat or home
        key, machine = Key.load(home / KEY_FILE), bytes.fromhex(read_memory(self._seat).machine)
        self._identity = Identity(key, machine, preferences.name, preferences.team)

    @asynccontextmanager
    async def _connect(self, url: str, seconds: float) -> AsyncIterator[Connection]:
        try:
            async with (
                asyncio.timeout(seconds),
                open_connection(Address(url), self._identity, self._proxy) as opened,
            ):
                yield opened
        except TimeoutError:
            raise OfflineError("it did not answer in time") from None

    async def change_profile(self, url: str, changed: tuple[str, ...], forget: bool) -> None:
        async with self._connect(url, _SECONDS) as connection:
            await connection.greet(self._memory.pins[url], changed=changed, forget=forget, visiting=True)

    async def read_standing(self, url: str) -> Standing:
        async with self._connect(url, _SECONDS_FOR_STANDING) as connection:
            await connection.greet(self._memory.pins[url], visiting=True)
            while not isinstance(message := await connection.receive(), Standing):
                pass
            return message

    async def hand_back(self, url: str, pin: str, if_any: bool = False) -> int:
        """Send what the seat searched, and return how many units that was.

        The hello frees the machine's other leases, by not naming them. With `if_any`, no units take no hello.
        """
        outbox, identity = Outbox(self._seat, pin), self._identity
        units = {held.unit.id: held for held in outbox.load_own(identity.key.fingerprint, identity.machine)}
        if if_any and not units:
            return 0
        async with self._connect(url, _SECONDS) as connection:
            await connection.greet(pin, holding=units)
            for unit, held in units.items():
                await connection.send(held.result or held.as_result())
                while not (isinstance(answer := await connection.receive(), Receipt) and answer.unit == unit):
                    pass
                outbox.remove(held)
        return len(units)
