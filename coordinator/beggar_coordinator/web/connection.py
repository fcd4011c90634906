"""One machine's websocket, from challenge to close."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager, nullcontext, suppress
from functools import partial

from starlette.websockets import WebSocket, WebSocketDisconnect

from beggar.protocol.codec import JSON_SUBPROTOCOL, Envelope, ProtocolError, encode, encode_json
from beggar.protocol.messages import (
    PROTOCOL,
    AskLeaders,
    AskOwnFigures,
    Challenge,
    Error,
    Hello,
    Message,
    Request,
    Result,
    Software,
    Unit,
    Wait,
    Welcome,
)
from beggar_coordinator.leasing import greeting, issuing
from beggar_coordinator.leasing.greeting import Machine
from beggar_coordinator.reports import about, metrics, standing
from beggar_coordinator.results.intake import Intake
from beggar_coordinator.service import Service
from beggar_coordinator.software import offer
from beggar_coordinator.store import volunteers
from beggar_coordinator.store.database import Store, StoreError
from beggar_coordinator.web.address import project_url
from beggar_coordinator.web.gate import Gate, network_of

log = logging.getLogger(__name__)

# Seconds before a client should try again; it stops on any other code.
_RETRY = {"too_many_connections": 60, "too_many_keys": 600, "slow_hello": 1, "unavailable": 5, "replaced": 5}
_REPORT_SECONDS = 1.0  # asking more often gets no answer

Online = dict[tuple[bytes, bytes], "ClientConnection"]  # by the volunteer's key and the machine's token


@contextmanager
def _on_the_socket() -> Iterator[None]:
    """Starlette and uvicorn raise RuntimeError for a socket that has closed. Anywhere else it is a bug."""
    try:
        yield
    except RuntimeError:
        raise WebSocketDisconnect from None


def _greet(store: Store, hello: Hello, now: float) -> tuple[Machine, Welcome]:
    machine, welcome = greeting.greet(store, hello, now)
    return machine, welcome.model_copy(update={"about": about.as_message(store)})


class ClientConnection:
    def __init__(self, socket: WebSocket, service: Service, gate: Gate, online: Online) -> None:
        self._socket, self._service, self._gate, self._online = socket, service, gate, online
        self._network = network_of(socket.client.host if socket.client else "")
        self.key, self._is_replaced = service.key, False
        self._next_reports: dict[str, float] = {}  # by the kind of message that asks
        self._wants_json = JSON_SUBPROTOCOL in socket.scope["subprotocols"]

    async def run(self) -> None:
        await self.hang_up_on_failure(self._converse())

    async def _converse(self) -> None:
        with _on_the_socket():
            await self._socket.accept(JSON_SUBPROTOCOL if self._wants_json else None)
        with self._gate.connection(self._network):
            hello = await self._admit()
            async with nullcontext() if hello.visiting else self._being_online(hello):
                await self._serve(await self._greet(hello))

    async def hang_up_on_failure(self, work: Awaitable[None]) -> None:
        try:
            await work
        except ProtocolError as error:
            await self._hang_up(error.code, str(error))
        except StoreError:
            await self._hang_up("unavailable", "the coordinator cannot write to its database just now")
        except WebSocketDisconnect:
            pass
        except Exception:
            log.exception("Hung up on a machine after an unexpected error.")
            await self._hang_up("unavailable", "the coordinator met an error of its own")

    async def send(self, message: Message) -> None:
        frame = (encode_json if self._wants_json else encode)(message, self.key)
        with _on_the_socket():
            await self._socket.send_bytes(frame)

    async def _receive(self) -> bytes:
        with _on_the_socket():
            event = await self._socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if event.get("bytes") is None:
            raise ProtocolError("malformed", "messages are binary frames, not text")
        return bytes(event["bytes"])

    async def _hang_up(self, code: str, reason: str, holding: tuple[str, ...] = ()) -> None:
        with suppress(WebSocketDisconnect, TimeoutError):
            async with asyncio.timeout(2):
                await self.send(
                    Error(code=code, reason=reason[:500], retry=_RETRY.get(code), holding=holding)
                )
                with _on_the_socket():
                    await self._socket.close(1008)

    async def _read_hello(self) -> Hello:
        challenge, key, seconds = secrets.token_bytes(16), self.key, self._service.settings.hello_seconds
        await self.send(Challenge(protocols=(PROTOCOL,), coordinator=key.public, challenge=challenge))
        try:
            envelope = Envelope.of(await asyncio.wait_for(self._receive(), seconds))
        except TimeoutError:
            raise ProtocolError("slow_hello", f"no hello came within {seconds:g} seconds") from None
        if envelope.kind == Hello.kind and envelope.fields().get("protocol") != PROTOCOL:
            raise ProtocolError(
                "wrong_protocol", f"this coordinator speaks protocol {PROTOCOL}: upgrade Beggar"
            )
        hello = envelope.read(Hello)
        envelope.check_signature(hello.volunteer)
        if (hello.challenge, hello.coordinator) != (challenge, key.public):
            raise ProtocolError("bad_signature", "the hello answers another challenge or another coordinator")
        return hello

    async def _admit(self) -> Hello:
        hello = await self._read_hello()
        offer.refuse_if_too_old(
            hello, self._service.settings.min_version, self._service.wheel, project_url(self._socket)
        )
        if not await self._service.store.read_first(volunteers.knows, hello):
            self._gate.admit_new_key(self._network)
            self._service.results.lengthening.note_newcomer(time.monotonic())
        return hello

    async def _greet(self, hello: Hello) -> Machine:
        machine, welcome = await self._service.store.write_first(_greet, hello, time.time())
        if wheel := self._service.wheel:
            software = Software(version=wheel.version, url=wheel.path, sha256=wheel.sha256)
            welcome = welcome.model_copy(update={"software": software})
        await self.send(welcome)
        await self.send(
            await self._service.store.read_first(
                standing.first_standing, self.key, machine.volunteer, time.time()
            )
        )
        return machine

    @asynccontextmanager
    async def _being_online(self, hello: Hello) -> AsyncIterator[None]:
        """This precedes the greeting, which frees lost units, so that an older connection leases no more."""
        machine, is_tab = (hello.volunteer, hello.machine), hello.tab
        older, self._online[machine] = self._online.get(machine), self
        self._service.results.lengthening.note_connected(is_tab, 1)
        try:
            if older:
                older._is_replaced = True
                await older._hang_up(
                    "replaced", "another client has connected as this machine", hello.holding
                )
            yield
        finally:
            self._service.results.lengthening.note_connected(is_tab, -1)
            if self._online.get(machine) is self:
                del self._online[machine]

    async def _serve(self, machine: Machine) -> None:
        async with aclosing(Intake(self._service.store, self._service.results, machine, self)) as intake:
            while True:
                await self._handle(machine, intake, await self._receive())
                await self._gate.next_message(self)

    async def _handle(self, machine: Machine, intake: Intake, frame: bytes) -> None:
        envelope, service = Envelope.of(frame), self._service
        if envelope.kind == Request.kind:
            with metrics.request_seconds.time():
                await self.send(await self._lease(machine))
        elif envelope.kind == Result.kind:
            await intake.take(envelope, frame)
        elif envelope.kind == AskLeaders.kind and self._may_ask(envelope.kind):
            await self.send(await service.store.browse(standing.leaders, time.time()))
        elif envelope.kind == AskOwnFigures.kind and self._may_ask(envelope.kind):
            await self.send(await service.store.browse(standing.own_figures, machine.volunteer, time.time()))
        elif envelope.kind == Hello.kind:
            raise ProtocolError("out_of_order", "hello was already said")

    def _may_ask(self, kind: str) -> bool:
        if is_due := time.monotonic() >= self._next_reports.get(kind, 0.0):
            self._next_reports[kind] = time.monotonic() + _REPORT_SECONDS
        return is_due

    async def _lease(self, machine: Machine) -> Unit | Wait:
        service = self._service
        if self._is_replaced:
            raise WebSocketDisconnect
        if seconds := service.results.seconds_to_stay_away():
            metrics.busy_answers.inc()
            return Wait(seconds=seconds, reason="the coordinator is busy replaying results")
        lease = partial(issuing.lease, is_connected=lambda token: (machine.key, token) in self._online)
        return await service.store.write_first(
            lease, service.settings, machine, time.time(), service.lengthening
        )
