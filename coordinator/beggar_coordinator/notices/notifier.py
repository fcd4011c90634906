"""Sending finds and challenges to one `--notify` URL. The database keeps what each has been told."""

import asyncio
import hashlib
import logging
import time
from concurrent.futures import ThreadPoolExecutor

from apprise import Apprise, NotifyFormat

from beggar.errors import InputError
from beggar_coordinator.notices.message import Notice, compose, of_challenge
from beggar_coordinator.store import challenges, finds
from beggar_coordinator.store.access import Access
from beggar_coordinator.store.finds import Kind

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 1.0, 300.0  # seconds, after a failure
_BETWEEN_LOOPS = 600.0  # a small deck or a loop hunt can bring new loops by the hundred


class Notifier:
    """The URL holds a password or a token, so it is never shown or stored."""

    def __init__(self, url: str, number: int) -> None:
        if not (service := Apprise.instantiate(url)):
            raise InputError(
                f"--notify URL number {number} is none that apprise knows, "
                "such as ntfys://ntfy.sh/TOPIC, mailtos://USER:PASSWORD@HOST or jsons://HOST/PATH"
            )
        self.listener = hashlib.sha256(url.encode(errors="replace")).hexdigest()
        self._apprise, self._name = Apprise(service), f"--notify URL number {number} ({service.service_name})"
        self._thread = ThreadPoolExecutor(1, "notify")
        self._wait, self._loops_due = 0.0, 0.0

    def _send(self, message: Notice) -> bool:
        return bool(self._apprise.notify(message.body, message.title, body_format=NotifyFormat.TEXT))

    async def _deliver(self, message: Notice) -> bool:
        """Return whether it was sent. After a failure, this first waits."""
        if await asyncio.wrap_future(self._thread.submit(self._send, message)):
            self._wait = 0.0
            log.info("Sent a notice to %s.", self._name, extra={"event": "notice_sent"})
            return True
        self._wait = min(max(2 * self._wait, _FIRST_WAIT), _LONGEST_WAIT)
        event = {"event": "notice_failed"}
        log.warning("Could not reach %s, and will try again in %g s.", self._name, self._wait, extra=event)
        await asyncio.sleep(self._wait)
        return False

    async def tell(self, store: Access) -> None:
        """Send what is waiting. It is marked afterwards, so a crash can repeat a message but lose none."""
        await self._tell_finds(store)
        for challenge, stage in await store.read(challenges.untold, self.listener, time.time()):
            if not await self._deliver(await store.browse(of_challenge, challenge, stage)):
                return
            await store.write(challenges.mark_told, self.listener, challenge.id, stage)

    async def _tell_finds(self, store: Access) -> None:
        kinds = await store.read(finds.untold_kinds, self.listener)
        if not kinds or (kinds == {Kind.LOOP} and time.monotonic() < self._loops_due):
            return
        untold = await store.browse(finds.untold, self.listener)
        if not await self._deliver(await store.read(compose, untold)):
            return
        if Kind.LOOP in kinds:
            self._loops_due = time.monotonic() + _BETWEEN_LOOPS
        await store.write(finds.mark_told, self.listener, untold[-1].number)
