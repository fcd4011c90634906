"""One connection to a coordinator: the handshake, and messages checked against its key."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from beggar import __version__
from beggar.cli_support.installing import installed_extras
from beggar.errors import BeggarError, InputError
from beggar.game.rules import RULE_SETS
from beggar.game.seeds import check_range
from beggar.protocol.codec import Envelope, ProtocolError, encode
from beggar.protocol.keys import Key, fingerprint
from beggar.protocol.messages import (
    MAX_HELD_UNITS,
    PROTOCOL,
    Challenge,
    Error,
    Hello,
    Leaders,
    Message,
    OwnFigures,
    Receipt,
    Standing,
    Unit,
    Wait,
    Welcome,
)
from beggar.work.kinds import KINDS
from beggar_client.network.address import Address
from beggar_client.network.dialling import OfflineError, cause_of, dial

_SIGNED = {message.kind: message for message in (Unit, Wait, Receipt, Standing, Leaders, OwnFigures)}
_ANSWER_SECONDS = 30.0


class Identity(NamedTuple):
    key: Key
    machine: bytes
    name: str = ""
    team: str = ""


class RefusedError(BeggarError):
    """The coordinator will not have this client, and trying again cannot help."""


class Connection:
    def __init__(self, websocket: ClientConnection, address: Address, identity: Identity) -> None:
        self._websocket, self.address, self.identity = websocket, address, identity
        self.coordinator = b""  # its public key

    async def send(self, message: Message) -> None:
        await self._websocket.send(encode(message, self.identity.key))

    async def _next(self) -> Envelope:
        envelope = Envelope.of(await self._websocket.recv())
        if envelope.kind != Error.kind:
            return envelope
        error = envelope.read(Error)
        if error.retry is None:
            raise RefusedError(f"the coordinator refused this client: {error.reason}")
        offline = OfflineError(error.reason, error.code, error.retry)
        offline.holding = error.holding
        raise offline

    async def greet(self, pin: str | None, holding: Iterable[str] = (), **purpose: Any) -> Welcome:
        """Say hello. `purpose` has any of the hello's `changed`, `forget` and `visiting`."""
        challenge = (await asyncio.wait_for(self._next(), _ANSWER_SECONDS)).read(Challenge)
        if PROTOCOL not in challenge.protocols:
            older = "Beggar here" if min(challenge.protocols, default=0) > PROTOCOL else "the coordinator"
            spoken = ", ".join(map(str, challenge.protocols))
            raise RefusedError(f"the coordinator speaks protocol {spoken}, not {PROTOCOL}: upgrade {older}")
        if pin not in (None, offered := fingerprint(challenge.coordinator)):
            raise BeggarError(
                f"the key at {self.address.url} has the fingerprint {offered}, not {pin}. "
                "It may be an impostor. "
                f"If the operator confirms the new key, run: beggar join '{self.address.url}/#{offered}'"
            )
        self.coordinator = challenge.coordinator
        hello = Hello(
            protocol=PROTOCOL,
            volunteer=self.identity.key.public,
            machine=self.identity.machine,
            coordinator=challenge.coordinator,
            challenge=challenge.challenge,
            nonce=secrets.token_bytes(16),
            name=self.identity.name,
            team=self.identity.team,
            rules=RULE_SETS,
            deal_functions=tuple(KINDS),
            holding=tuple(holding)[:MAX_HELD_UNITS],
            client=f"beggar {__version__}",
            extras=tuple(sorted(installed_extras())),
            **purpose,
        )
        await self.send(hello)
        welcome = (await asyncio.wait_for(self._next(), _ANSWER_SECONDS)).verify(Welcome, self.coordinator)
        if welcome.nonce != hello.nonce:
            raise ProtocolError("bad_signature", "the welcome answers another hello")
        return welcome

    def _check_unit(self, unit: Unit) -> None:
        if (unit.volunteer, unit.machine) != (self.identity.key.fingerprint, self.identity.machine):
            raise ProtocolError("bad_unit", "the unit is for another machine")
        if unit.deal_function not in KINDS or unit.rules not in RULE_SETS:
            raise ProtocolError("bad_unit", "the unit's rules or deal function cannot be searched here")
        try:
            check_range(unit.first_seed, unit.count)
            _ = unit.setup
            KINDS[unit.deal_function].check_unit(unit)
        except InputError as error:
            raise ProtocolError("bad_unit", f"the unit cannot be searched: {error}") from None

    async def receive(self) -> Message | None:
        """None for a kind of message that this version does not know."""
        envelope = await self._next()
        if envelope.kind not in _SIGNED:
            return None
        message: Message = envelope.verify(_SIGNED[envelope.kind], self.coordinator)
        if isinstance(message, Unit):
            self._check_unit(message)
        return message


@asynccontextmanager
async def open_connection(address: Address, identity: Identity, proxy: str) -> AsyncIterator[Connection]:
    """Whatever goes wrong on the network inside this block becomes an OfflineError."""
    try:
        async with await dial(address, proxy) as websocket:
            yield Connection(websocket, address, identity)
    except ProtocolError as error:
        raise OfflineError(f"refused a message, as {error}") from None
    except (WebSocketException, TimeoutError) as error:
        raise OfflineError(cause_of(error)) from None
