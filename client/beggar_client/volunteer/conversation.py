"""What a volunteer says to a coordinator, and what it makes of the answers. It opens no socket."""

import logging
from collections.abc import Callable, Collection

from beggar.protocol.codec import ProtocolError
from beggar.protocol.messages import (
    Leaders,
    Message,
    OwnFigures,
    Receipt,
    Request,
    Standing,
    Unit,
    Wait,
    Welcome,
)
from beggar_client.network.connection import Identity
from beggar_client.network.dialling import OfflineError
from beggar_client.network.link import Route
from beggar_client.network.retries import LONGEST_WAIT
from beggar_client.settings.layers import Layers
from beggar_client.volunteer.held_unit import HeldUnit
from beggar_client.volunteer.home import Home, Memory
from beggar_client.volunteer.notices import Notices
from beggar_client.volunteer.stock import Stock

log = logging.getLogger(__name__)

_REPORT_SECONDS = 3.0


def _profile(identity: Identity) -> dict[str, str]:
    return {"name": identity.name, "team": identity.team}


class Conversation:
    """The `Speaker` that a `Link` drives. It asks for units, and sends each result until it has a receipt."""

    def __init__(
        self,
        home: Home,
        settings: Layers,
        stock: Stock,
        notices: Notices,
        units_wanted: Callable[[], int],
        on_receipt: Callable[[], None],
    ) -> None:
        self.wanted_reports: Collection[Message] = ()  # the questions whose answers a screen is showing
        # Of "name" and "team", those to send even if sent before: the project may have restored a backup.
        self.insists_on: Collection[str] = ()
        self._home, self._settings, self._stock, self._notices = home, settings, stock, notices
        self._units_wanted, self._on_receipt = units_wanted, on_receipt
        self._start_afresh()

    def _start_afresh(self) -> None:
        """This much lasts only as long as one connection."""
        self._results_sent: set[str] = set()
        self._unanswered_requests = 0
        self._next_request = 0.0
        self._next_reports: dict[str, float] = {}  # by the kind of question

    @property
    def awaits_unit(self) -> bool:
        return self._unanswered_requests > 0

    def route(self) -> Route:
        current = self._settings.current
        return Route(Identity(self._home.key, self._home.machine, current.name, current.team), current.proxy)

    def known_pin(self, url: str) -> str | None:
        return self._home.memory.pins.get(url)

    def resume(self, pin: str) -> None:
        self._stock.open_outbox(pin)

    def hello_fields(self, pin: str | None, identity: Identity) -> tuple[tuple[str, ...], tuple[str, ...]]:
        told = self._home.memory.told.get(pin or "", self._home.memory.imported_profile)
        changed = tuple(
            field
            for field, text in _profile(identity).items()
            if text != told.get(field, "") or field in self.insists_on
        )
        return tuple(self._stock.units), changed

    def connected(self, url: str, pin: str, identity: Identity, welcome: Welcome, is_local: bool) -> None:
        self._start_afresh()
        self.insists_on = ()

        def note(memory: Memory) -> None:
            memory.told[pin] = _profile(identity)
            memory.solo_ran_last = is_local
            if not is_local:
                memory.last_joined, memory.pins[url] = url, pin

        self._home.remember(note)
        self.resume(pin)
        for held in self._stock.unfinished:
            if held.unit.id in welcome.drop:
                log.info("Dropped unit %s, which the coordinator no longer needs.", held.unit.id[:8])
                self._stock.abandon(held)
        self._notices.rewards.pin = pin
        self._notices.went_online(url, welcome)

    def disconnected(self, url: str, offline: OfflineError) -> None:
        if offline.code == "replaced":  # as when a whole disk was cloned
            self._stock.part_with_twin(offline.holding)
            self._home.become_new_machine()
        self._notices.went_offline(url, str(offline))

    def to_send(self, now: float) -> list[Message]:
        """Each message is returned once, and counts as sent."""
        results = {unit: held.result for unit, held in self._stock.units.items() if held.result}
        messages: list[Message] = [results[unit] for unit in results if unit not in self._results_sent]
        self._results_sent = set(results)
        while now >= self._next_request and self._unanswered_requests < self._units_wanted():
            self._unanswered_requests += 1
            messages.append(Request())
        for question in self.wanted_reports:
            if now >= self._next_reports.get(question.kind, 0.0):
                self._next_reports[question.kind] = now + _REPORT_SECONDS
                messages.append(question)
        return messages

    def received(self, message: Message, now: float) -> None:
        if isinstance(message, Unit | Wait):
            self._take_answer(message, now)
        elif isinstance(message, Receipt):
            self._take_receipt(message)
        elif isinstance(message, Standing):
            self._notices.got_standing(message)
        elif isinstance(message, Leaders):
            self._notices.got_leaders(message)
        elif isinstance(message, OwnFigures):
            self._notices.got_own_figures(message)

    def _take_answer(self, answer: Unit | Wait, now: float) -> None:
        if not self._unanswered_requests:
            raise ProtocolError("out_of_order", f"no {answer.kind} was asked for")
        self._unanswered_requests -= 1
        if isinstance(answer, Wait):
            self._next_request = now + min(max(answer.seconds, 0.1), LONGEST_WAIT)
            self._notices.told_to_wait(answer.reason)
        elif answer.id not in self._stock.units:
            self._notices.waiting = ""
            self._stock.take(HeldUnit(answer))

    def _take_receipt(self, receipt: Receipt) -> None:
        if (held := self._stock.units.get(receipt.unit)) and held.result:
            self._stock.forget(held)
            self._next_request = 0.0  # a lease has come free
            self._notices.got_receipt(receipt, held.unit, held.result)
            self._on_receipt()
